"""Read-only questions to git."""

from catalog_plugin.git.runner import GitError, ask, default_branch, prefix_from, records, run, top_level

__all__ = ["GitError", "ask", "default_branch", "prefix_from", "records", "run", "top_level"]
