"""The catalog's pages as MkDocs's, with their HTML set directly.

Skill text must never be a page's Markdown or `meta`: snippets, macros and attr_list would act on it.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from html import escape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from catalog_plugin.analysis.addresses import on_any_disk
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.options import PLUGIN_NAME
from catalog_plugin.core.project import Project
from catalog_plugin.scan import installer
from catalog_plugin.site.fragment import Heading
from catalog_plugin.site.values import CATALOG_JSON, LLMS_TXT, Site, SitePage, inert, nested, packed, unpacked

_ID = re.compile(r' id="([^"]+)"')

log = get_plugin_logger(PLUGIN_NAME)

_META = re.compile(r"""<meta\s(?:[^>"']++|"[^"]*"|'[^']*')*+>""", re.IGNORECASE)
_META_NAME = re.compile(r"""\s(?:name|property)=["']?([\w:]+)""", re.IGNORECASE)
_HEAD_END = re.compile(r"</head\s*>", re.IGNORECASE)
# The host never learns a page's description, so what it writes under these names is about the whole site.
_REPLACED = ("description", "og:description", "twitter:description")


class CatalogFile(File):
    def is_modified(self) -> bool:
        return True  # a page depends on more than its own file, so `--dirty` must not skip it


class CatalogPage(Page):
    _html: bytes | None = None
    is_being_searched = False
    """Its content is then one short entry, and what a search plugin makes of that is not kept."""

    def __init__(self, spec: SitePage, file: File, config: MkDocsConfig) -> None:
        # Macros evaluates titles too, so one that comes from the repository is set later, in `render`.
        super().__init__(inert(spec.title) if spec.parent is None else "Catalog", file, config)
        self.spec, self._final_title = spec, inert(spec.title)
        self.edit_url = spec.edit_url

    # MkDocs holds every page until the end.
    @property
    def content(self) -> str | None:
        if self.is_being_searched:
            return self.spec.search_html
        return None if self._html is None else unpacked(self._html)

    @content.setter
    def content(self, html: str | None) -> None:
        # MkDocs sets it again after each event, which must not leave a second copy of every page.
        if html is None:
            self._html = None
        elif not self.is_being_searched:
            self._html = self.spec.packed_html if html == self.spec.html else packed(html)

    def retitle(self, title: str) -> None:
        self.title = self._final_title = title

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown, self.meta = "", {}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.title = self._final_title
        self._html = self.spec.packed_html
        self.toc = _table_of_contents(self.spec.toc)
        if not self.spec.is_entry:
            self.meta["search"] = {"boost": 0.2}
        if not self.spec.toc:
            self.meta["hide"] = ["toc"]

    @cached_property
    def present_anchor_ids(self) -> set[str]:  # type: ignore[override]
        """MkDocs asks for them last, and only where another page links to one."""
        return set(_ID.findall(self.content or ""))


def _table_of_contents(headings: Sequence[Heading]) -> TableOfContents:
    links = []
    for top, children in nested(headings):
        links.append(AnchorLink(escape(top.text), top.anchor, 2))
        links[-1].children = [AnchorLink(escape(child.text), child.anchor, 3) for child in children]
    return TableOfContents(links)


def add_site(
    files: Files, site: Site, project: Project, config: MkDocsConfig, language_folder: str
) -> dict[str, CatalogPage]:
    """Adds the catalog's pages and assets to the host's files, and returns the pages by address."""
    taken = {file.dest_uri: file for file in files if file.inclusion.is_included()}
    taken_on_any_disk = {on_any_disk(uri): file for uri, file in taken.items()}

    def add(uri: str, content: Path | bytes) -> File:
        # A real path, since git plugins fail on a page that has none.
        file = CatalogFile.generated(
            config,
            uri,
            abs_src_path=str(content if isinstance(content, Path) else None),
            inclusion=InclusionLevel.NOT_IN_NAV,
        )
        if isinstance(content, bytes):
            file.content_bytes = content
        file.dest_uri = language_folder + file.dest_uri
        if other := taken.get(file.dest_uri):
            raise CatalogError(
                f"`{other.src_uri}` and the catalog both want `{file.dest_uri}`. "
                "Move that file, or set the plugin's `url_prefix` to a folder that is free. "
                "A site needs the plugin or an export, not both."
            )
        if other := taken_on_any_disk.get(on_any_disk(file.dest_uri)):
            log.info(
                f"`{other.src_uri}` and the catalog's `{file.dest_uri}` are one file on macOS and Windows."
            )
        if excluded := files.src_uris.get(uri):
            files.remove(excluded)
        files.append(file)
        return file

    pages = {
        page.address: CatalogPage(page, add(project.source_uri(page.address), page.made_from), config)
        for page in site.pages
    }
    for asset in site.files:
        add(project.file_url(asset.name), asset.content)
    for redirect in site.redirects:
        uri = project.file_url(redirect.name)
        if on_any_disk(language_folder + uri) not in taken_on_any_disk:
            add(uri, redirect.content)
    if language_folder:  # The files for programs are written once, with the default language.
        return pages
    folder = project.file_url("") if CATALOG_JSON in taken else ""
    add(folder + CATALOG_JSON, site.catalog_json)
    if taken.keys().isdisjoint((LLMS_TXT, folder + LLMS_TXT)):
        add(folder + LLMS_TXT, site.llms_txt(folder).encode())
    if site.installer_index:
        if installer.INDEX_FILE in taken:
            raise CatalogError(
                f"The site has a `{installer.INDEX_FILE}` of its own, and `downloads: true` writes one. "
                "Remove that file, or turn the option off."
            )
        add(installer.INDEX_FILE, site.installer_index)
    return pages


def with_preview(html: str, page: SitePage, site_name: str, url: str | None) -> str:
    """Returns a page's finished HTML with its description and Open Graph tags, so that any theme has them.

    The host's other tags stay, and are not repeated.
    """
    end = _HEAD_END.search(html)
    if end is None:
        return html
    present = set()

    def kept(tag: re.Match[str]) -> str:
        name = found[1].lower() if (found := _META_NAME.search(tag[0])) else ""
        present.add(name)
        return "" if name in _REPLACED else tag[0]

    head, summary = _META.sub(kept, html[: end.start()]), page.summary
    values = {
        "description": summary,
        "og:type": "website",
        "og:site_name": site_name,
        "og:title": page.title,
        "og:description": summary,
        "og:url": url,
        "twitter:description": summary if "twitter:description" in present else None,
    }
    tags = (
        f'<meta {"property" if name.startswith("og:") else "name"}="{name}" content="{escape(value)}">\n'
        for name, value in values.items()
        if value and (name in _REPLACED or name not in present)
    )
    return "".join([head, *tags, html[end.start() :]])
