"""What a skill needs, and whether it should run with `context: fork`."""
