"""What Claude Code does with the files, as of the version in `claude_code`."""
