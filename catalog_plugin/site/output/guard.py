"""Which folders a site may be built into."""

import os
from collections.abc import Iterable
from pathlib import Path

from catalog_plugin.config.project import Project
from catalog_plugin.model import Catalog
from catalog_plugin.scan.clutter import SITE_MARKER
from catalog_plugin.site.output.record import read_record
from catalog_plugin.support.errors import CatalogError


def is_free(folder: Path) -> bool:
    """Absent, built into before, or with nothing but hidden files."""
    if not folder.is_dir():
        return not os.path.lexists(folder)
    return _holds_only_hidden_files(folder) or os.path.lexists(folder / SITE_MARKER)


def _holds_only_hidden_files(folder: Path) -> bool:
    return all(name.startswith(".") for name in os.listdir(folder))


def refuse_unwritable(folder: Path) -> None:
    existing = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not existing.is_dir() or not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        cause = "is read-only" if existing.is_dir() else "is not a folder"
        raise CatalogError(f"Cannot write the site: {existing} {cause}. Choose another output folder.")


def refuse_unrecorded(folder: Path) -> None:
    is_marked = os.path.lexists(folder / SITE_MARKER)
    if is_marked and read_record(folder) is None and not _holds_only_hidden_files(folder):
        raise CatalogError(
            f"{folder} holds a site with no usable list of its files, so the catalog cannot tell them from "
            "yours. Move out anything that you added, such as a CNAME, delete the folder, and build again."
        )


def refuse_unusable(folder: Path) -> None:
    refuse_unwritable(folder)
    refuse_unrecorded(folder)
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
