"""Judges whether a skill should run with `context: fork`."""

from catalog_plugin.fork.verdict import judge

__all__ = ["judge"]
