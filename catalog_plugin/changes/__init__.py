"""What the working tree changes in the catalog, compared with a git ref."""

from catalog_plugin.changes.compare import changes_since
from catalog_plugin.changes.model import Changes, Detail, EntryChange, FileChange, Grant, Status

__all__ = ["Changes", "Detail", "EntryChange", "FileChange", "Grant", "Status", "changes_since"]
