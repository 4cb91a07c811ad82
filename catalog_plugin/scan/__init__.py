"""Finds and reads the files of a repository as Claude Code does."""
