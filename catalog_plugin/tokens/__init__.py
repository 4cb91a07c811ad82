"""Counts Claude's tokens offline."""

from catalog_plugin.tokens.counter import TokenCounter

__all__ = ["TokenCounter"]
