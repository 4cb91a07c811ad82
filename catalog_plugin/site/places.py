"""Where the site shows a repository's files, their lines and its images."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from catalog_plugin.analysis.addresses import Addresses, below, mirror, page_of
from catalog_plugin.core import limits
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.project import Project
from catalog_plugin.core.source import Source, SupportFile
from catalog_plugin.privacy.credentials import WITHHELD_KEYS
from catalog_plugin.privacy.public_files import PublicFiles
from catalog_plugin.site.fragment import LineAnchors, Writer, render
from catalog_plugin.site.hosting import find_hosting
from catalog_plugin.site.links import Links
from catalog_plugin.site.readme import ReadmeWriter
from catalog_plugin.site.rendering import Rendering
from catalog_plugin.site.values import SiteFile

_RASTER_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")
_RASTER_START = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftypavi", re.DOTALL)


class ShownFile(NamedTuple):
    page: str
    text: str


class PluginText(NamedTuple):
    """A changelog, or a README that plugins share. It has a page of its own."""

    is_readme: bool
    path: str
    plugins: tuple[Plugin, ...]


def entry_anchor(source: Source, line: int, anchor_at: LineAnchors) -> str | None:
    if line >= source.body_line:
        return anchor_at(line)
    if not source.frontmatter:
        return None
    is_shown = 2 <= line <= source.frontmatter.count("\n") + 2 and not source.lost_frontmatter
    return f"sc-line-{line}" if is_shown else "sc-frontmatter"


def frontmatter_lines(source: Source) -> dict[str, str]:
    """Returns them by anchor."""
    lines = source.frontmatter.split("\n") if source.frontmatter else []
    return {f"sc-line-{number}": text for number, text in enumerate(lines, 2)}


class Places:
    """Of one repository."""

    def __init__(self, project: Project, files: PublicFiles, catalog: Catalog, rendering: Rendering) -> None:
        self.root, self.files, self.catalog, self.rendering = project.root, files, catalog, rendering
        self.hosting = find_hosting(project)
        self.documents = {
            entry.path: ShownFile(entry.page, entry.source.readable_body)
            for entry in reversed(catalog.entries)
        }
        """The files that have a page, by path."""
        plugin_pages = tuple(plugin.page for plugin in catalog.plugins)
        self._addresses = Addresses((*(entry.page for entry in catalog.entries), *plugin_pages))
        self.supporting = list(self._place_supporting_files())
        self.sources = list(self._place_sources()) if project.options.source_pages else []
        self.plugin_texts = list(self._place_plugin_texts(Addresses(plugin_pages)))
        self._manifest_pages = {
            path: plugin.page for plugin in catalog.plugins for path in plugin.declared_in
        }
        self._entry_sources = {entry.path: entry.source for entry in catalog.entries}
        self.line_anchors: dict[str, LineAnchors] = {}
        """Of the `cited` files, by path. They are known only once a file's text is rendered."""
        abilities = (ability for abilities in catalog.abilities.values() for ability in abilities)
        self.cited = {ability.path for ability in abilities} | {found.path for found in catalog.findings}
        self.heading_anchors = cache(self._heading_anchors)
        self.listed = {file.path for skill in catalog.skills for file in skill.files}
        """The paths of all supporting files."""
        self.images: dict[str, SiteFile] = {}
        """Those that a page has asked for, by path."""
        self._image_addresses = Addresses()

    @property
    def template_values(self) -> dict[str, object]:
        return {
            "hosting": self.hosting,
            "documents": self.documents,
            "places": self,
            "image_url": self.image_url,
        }

    def _place(self, path: str, wanted: str, text: str, addresses: Addresses) -> None:
        self.documents[path] = ShownFile(addresses.claim(below(self.catalog.repository, wanted), path), text)

    def _place_supporting_files(self) -> Iterator[tuple[SupportFile, Skill]]:
        texts = self.rendering.supporting_texts
        for skill in self.catalog.skills:
            for file in skill.files:
                if file.path in texts and file.path not in self.documents and file.tokens is not None:
                    self._place(file.path, page_of(file.path), texts[file.path], self._addresses)
                    yield file, skill

    def _place_sources(self) -> Iterator[str]:
        """Yields the path of each script and other text file that gets a page."""
        files = (file for skill in self.catalog.skills for file in skill.files)
        supporting = {file.path for file in files if file.kind in ("script", "text")}
        for path in sorted({*self.catalog.script_paths, *supporting} - self.documents.keys()):
            text = self.files.text(path) or ""
            has_withheld_values = path.endswith(".json") and any(f'"{key}"' in text for key in WITHHELD_KEYS)
            if text and not has_withheld_values:
                self._place(path, mirror(path), text, self._addresses)
                yield path

    def _place_plugin_texts(self, addresses: Addresses) -> Iterator[PluginText]:
        """Yields the READMEs and changelogs that need a page made. A plugin's page shows any other README."""
        texts = self.rendering.plugin_texts
        sharing = grouped((plugin.root, plugin) for plugin in self.catalog.plugins)
        for root, found in self.files.plugin_documents.items():
            for path in found.paths:
                if path not in texts or path in self.documents:
                    continue
                if path == found.readme and not found.is_shared:
                    self.documents[path] = ShownFile(sharing[root][0].page, texts[path])
                else:
                    # Below a reserved name, so that it meets no page of a skill or of the host.
                    self._place(path, f"plugin/{page_of(path)}", texts[path], addresses)
                    yield PluginText(path == found.readme, path, tuple(sharing[root]))

    def _is_image(self, path: str) -> bool:
        files = self.files
        is_fit = path.lower().endswith(_RASTER_SUFFIXES) and files.shows(path)
        return bool(
            is_fit and files.size(path) <= limits.IMAGE_BYTES and _RASTER_START.match(files.first_bytes(path))
        )

    def image_url(self, path: str, links: Links) -> str | None:
        """Returns None for what is no raster image. Any other file is published from now on."""
        if path not in self.images and self._is_image(path):
            stem, suffix = posixpath.splitext(path)
            name = f"catalog-assets/images/{below(self.catalog.repository, mirror(stem))}{suffix}"
            self.images[path] = SiteFile(self._image_addresses.claim(name, path, suffix), self.root / path)
        return links.file(self.images[path].name) if path in self.images else None

    def _heading_anchors(self, path: str) -> frozenset[str]:
        is_readme = path in self.rendering.plugin_texts and path not in self.listed
        writer = ReadmeWriter if is_readme else Writer
        return render(self.documents[path].text, any_language=False, writing=writer).anchors

    def page_of(self, path: str, links: Links) -> str | None:
        page = self.documents[path].page if path in self.documents else self._manifest_pages.get(path)
        return None if page is None else links.page(page)

    def line_of(self, path: str, line: int, links: Links) -> str | None:
        source, anchor_at = self._entry_sources.get(path), self.line_anchors.get(path, LineAnchors())
        if anchor := entry_anchor(source, line, anchor_at) if source else anchor_at(line):
            return f"{self.page_of(path, links)}#{anchor}"
        return self.hosting.source_url(path, line)
