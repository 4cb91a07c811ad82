"""Builds into one folder take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from catalog_plugin.scan.clutter import SITE_MARKER

# It lies in the folder, the one place that two builds are sure to share. Removing it would be a race.
_LOCK_FILE = ".skills-catalog-lock"


def has_been_used(folder: Path) -> bool:
    return (folder / _LOCK_FILE).exists() or (folder / SITE_MARKER).exists()


@contextmanager
def own_turn(folder: Path) -> Iterator[None]:
    """Waits until no other build is writing there. The system frees the lock of a killed one."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK_FILE):
        yield
