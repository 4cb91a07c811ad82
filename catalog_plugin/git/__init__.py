"""Read-only questions to git."""

from catalog_plugin.git.runner import GitError, ask, prefix_from, top_level

__all__ = ["GitError", "ask", "prefix_from", "top_level"]
