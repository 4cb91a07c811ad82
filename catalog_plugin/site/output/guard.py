"""Which folders a site may be built into."""

import os
from collections.abc import Iterable
from pathlib import Path

from catalog_plugin.config.project import Project
from catalog_plugin.model import Catalog
from catalog_plugin.scan.clutter import SITE_MARKER
from catalog_plugin.support.errors import CatalogError


def is_free(folder: Path) -> bool:
    """Absent, built into before, or with nothing but hidden files."""
    if not folder.is_dir():
        return not os.path.lexists(folder)
    names = os.listdir(folder)
    return SITE_MARKER in names or all(name.startswith(".") for name in names)


def refuse_unwritable(folder: Path) -> None:
    existing = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not existing.is_dir() or not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        cause = "is read-only" if existing.is_dir() else "is not a folder"
        raise CatalogError(f"Cannot write the site: {existing} {cause}. Choose another output folder.")


def refuse_unusable(folder: Path) -> None:
    refuse_unwritable(folder)
    if not is_free(folder):
        raise CatalogError(
            f"{folder} holds files that no site build made, as far as the catalog knows. "
            "Choose another output folder, or empty this one."
        )


def refuse_sources_inside(folder: Path, root: Path, paths: Iterable[str]) -> None:
    folder = folder.resolve()
    below = folder.relative_to(root).as_posix() + "/" if folder.is_relative_to(root) else None
    if root.is_relative_to(folder) or (below and any(path.startswith(below) for path in paths)):
        raise CatalogError(f"{folder} holds the sources. Choose another output folder.")


def refuse_scanned_inside(folder: Path, project: Project, catalog: Catalog) -> None:
    for part, own in zip(project.parts, catalog.parts, strict=True):
        refuse_sources_inside(folder, part.root, (entry.path for entry in own.entries))
