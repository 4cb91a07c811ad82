"""What skills and agents really cost, read from Claude Code's transcripts."""
