"""The finished site, for a generator to write. Nothing here leads back to the scanned files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from catalog_plugin.markdown.fragment import Heading
from catalog_plugin.model import Catalog

if TYPE_CHECKING:
    from catalog_plugin.site.embedding import Embedder

STYLES = ("catalog-assets/catalog.css", "catalog-assets/pages.css")
SCRIPTS = tuple(
    f"catalog-assets/{name}.js" for name in ("catalog", "words", "ranking", "index", "header", "budget")
)


@dataclass(frozen=True)
class SitePage:
    address: str
    """Its folder below the URL prefix."""
    title: str
    """In plain text."""
    made_from: Path
    html: bytes
    """In UTF-8: all pages are held at once, and one emoji makes a Python string four times as large."""
    search: str
    """HTML for the search index."""
    toc: Sequence[Heading] = ()
    parent: str | None = None
    """The page that stands for it in the navigation; None if it is there itself."""
    edit_url: str | None = None
    is_entry: bool = False
    """Skills and agents rank above the pages around them."""


@dataclass(frozen=True)
class SiteFile:
    name: str
    """Below the URL prefix."""
    content: Path | bytes
    """A file to copy, or what to write."""


@dataclass(frozen=True)
class SiteNavigation:
    """The catalog's section, by page address."""

    title: str
    position: int | None
    pages: tuple[str, ...]
    guides: tuple[str, ...]
    """The host has a page of its own for one that it replaces."""


@dataclass(frozen=True)
class Site:
    catalog: Catalog
    pages: tuple[SitePage, ...]
    files: tuple[SiteFile, ...]
    catalog_json: str
    navigation: SiteNavigation
    embedder: "Embedder"
    """Puts links and tables into the host's own pages."""
    notes: tuple[str, ...]
    """For the build's log."""
