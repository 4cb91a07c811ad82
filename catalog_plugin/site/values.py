"""The finished site, for a generator to write. Nothing here leads back to the scanned files."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.language import Language
from catalog_plugin.core.messages import say, translated
from catalog_plugin.core.words import clipped
from catalog_plugin.site.fragment import Heading

if TYPE_CHECKING:
    from catalog_plugin.diff.model import Changes

CATALOG_JSON, LLMS_TXT = "catalog.json", "llms.txt"
STYLE, SCRIPT = "catalog-assets/catalog.css", "catalog-assets/catalog.js"
_SUMMARY_CHARACTERS, SEARCHED_CHARACTERS = 300, 1600
MANY_PAGES = 2000
"""Above that, memory is dearer than time."""
_WITHOUT_CHECKSUM = -zlib.MAX_WBITS
SECTIONS = {
    "sc-findings": say("Findings"),
    "sc-similar": say("Similar skills"),
    "sc-fork": say("Should it fork?"),
    "sc-cost": say("What a run costs"),
    "sc-details": say("Details"),
    "sc-body": say("Instructions"),
    "sc-files": say("Supporting files"),
    "sc-abilities": say("What it may do on your machine"),
    "sc-contents": say("Contents"),
    "sc-runs": say("What it runs"),
    "sc-calls": say("Who calls whom"),
    "sc-readme": say("README"),
}
"""The anchor and the title of each part of a skill's or a plugin's page."""


def inert(text: str) -> str:
    """Returns HTML that is safe even where a theme or plugin unescapes it: in titles and search results."""
    return escape(text.replace("<", "‹").replace(">", "›"))


def packed(html: str, *, tightly: bool = False) -> bytes:
    """All pages are held at once, and one emoji makes a Python string four times as large."""
    level = zlib.Z_BEST_SPEED if tightly else zlib.Z_NO_COMPRESSION
    return zlib.compress(html.encode(), level, _WITHOUT_CHECKSUM)


def unpacked(html: bytes) -> str:
    return zlib.decompress(html, _WITHOUT_CHECKSUM).decode()


def nested(headings: Sequence[Heading]) -> list[tuple[Heading, list[Heading]]]:
    """Returns the two levels of a table of contents."""
    tops: list[tuple[Heading, list[Heading]]] = []
    for heading in headings:
        if tops and heading.level > tops[-1][0].level:
            tops[-1][1].append(heading)
        else:
            tops.append((heading, []))
    return tops


@dataclass(frozen=True)
class SitePage:
    address: str
    """Its folder below the URL prefix."""
    title: str
    """In plain text."""
    made_from: Path
    packed_html: bytes
    search_text: str = ""
    """All that the theme's search is told, in plain text."""
    toc: Sequence[Heading] = ()
    parent: str | None = None
    """The page that stands for it in the navigation; None if it is there itself."""
    edit_url: str | None = None
    is_entry: bool = False
    """Skills and agents rank above the pages around them."""
    is_supporting: bool = False
    description: str = ""
    """In plain text of any length, for link previews and search engines."""

    def in_language(self, language: Language) -> "SitePage":
        """Returns it with the messages in its title, description and contents translated."""
        return replace(
            self,
            title=translated(self.title, language),
            search_text=translated(self.search_text, language),
            description=translated(self.description, language),
            toc=[Heading(item.level, item.anchor, translated(item.text, language)) for item in self.toc],
        )

    @property
    def html(self) -> str:
        return unpacked(self.packed_html)

    @property
    def search_html(self) -> str:
        return f"<p>{inert(self.search_text[:SEARCHED_CHARACTERS])}</p>"

    @property
    def summary(self) -> str:
        """The description as one short line. A page without one has its title."""
        words = " ".join((self.description.strip() or self.title)[: 2 * _SUMMARY_CHARACTERS].split())
        return clipped("".join(filter(str.isprintable, words)), _SUMMARY_CHARACTERS)


@dataclass(frozen=True)
class SiteFile:
    name: str
    """Below the URL prefix."""
    content: Path | bytes
    """A file to copy, or what to write."""

    def read(self) -> bytes:
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content


@dataclass(frozen=True)
class Site:
    catalog: Catalog
    language: Language
    pages: tuple[SitePage, ...]
    files: tuple[SiteFile, ...]
    catalog_json: bytes
    llms_txt: Callable[[str], str]
    """Takes the folder that it is published in, from the site's root."""
    navigation: tuple[str, ...]
    """The addresses of the pages in the catalog's section."""
    guides: tuple[str, ...]
    """Those of the guides, their list first. The host has a page for one that it replaces."""
    embed: Callable[[str, str, Callable[[str], None]], str]
    """Puts links and tables into a host's page. Takes its HTML, its way to the site's root, and a log."""
    notes: tuple[str, ...]
    """For the build's log."""
    changes: "Changes | None"
    redirects: tuple[SiteFile, ...]
    """Each gives way to any file of the host."""
    missing_page: str
    """The HTML for a 404 page, where the catalog is the whole site."""
    installer_index: bytes | None = None
    """It belongs at the site's root, whatever the URL prefix."""
