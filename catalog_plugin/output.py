"""MkDocs empties its output folder, so the folder has to be one that may be emptied."""

import os
from collections.abc import Iterable
from pathlib import Path

from catalog_plugin.errors import CatalogError
from catalog_plugin.scan.clutter import SITE_MARKER, is_built_site


def is_free(folder: Path) -> bool:
    """Absent, an earlier build, or with nothing but hidden files, which MkDocs leaves alone."""
    if not folder.is_dir():
        return not folder.exists()
    names = os.listdir(folder)
    return is_built_site(names) or all(name.startswith(".") for name in names)


def refuse_other_files(folder: Path) -> None:
    if not is_free(folder):
        raise CatalogError(
            f"{folder} holds files that no site build made, and a build would delete them. "
            "Choose another output folder, or empty this one."
        )


def refuse_sources_inside(folder: Path, root: Path, paths: Iterable[str]) -> None:
    folder = folder.resolve()
    below = folder.relative_to(root).as_posix() + "/" if folder.is_relative_to(root) else None
    if root.is_relative_to(folder) or (below and any(path.startswith(below) for path in paths)):
        raise CatalogError(
            f"{folder} holds the sources, and a build would delete them. Choose another output folder."
        )


def mark_as_site(folder: Path) -> None:
    """Written first, so that the next build knows even an interrupted one as its own."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / SITE_MARKER).write_text("This folder is a built site. The next build empties it.\n")
    except OSError as error:
        raise CatalogError(
            f"Cannot write to {folder}: {error.strerror}. Choose another output folder."
        ) from None
