"""Asks the user's own Claude Code for reviews. Only `skills-catalog review` comes here."""
