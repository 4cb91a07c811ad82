"""Joins the catalog to the host's navigation. Skills stay out of it: the sidebar is on every page."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from catalog_plugin.core.messages import say, translated
from catalog_plugin.core.options import Options
from catalog_plugin.plugin.pages import CatalogPage
from catalog_plugin.site.values import Site


def join_navigation(
    nav: Navigation,
    site: Site,
    options: Options,
    pages: Mapping[str, CatalogPage],
    replacements: Mapping[str, Page],
    written_nav: object,
) -> None:
    """Where the host's `nav:` names the catalog's index, the section takes that place."""
    index, titles = pages[""], dict(_titles_in(written_nav))
    title = translated(options.title, site.language)
    for page in pages.values():
        if page is not index and page.file.src_uri in titles:
            page.retitle(titles[page.file.src_uri])
    placed = {id(page) for page in _pages_in(nav.items)} - {id(index)}
    overviews = [pages[address] for address in site.navigation]
    guides = [replacements.get(address) or pages[address] for address in site.guides]
    items: list[StructureItem] = [page for page in overviews if id(page) not in placed]
    if unplaced := [page for page in guides if id(page) not in placed]:
        items.append(_section(translated(say("Guides"), site.language), unplaced))
    siblings = index.parent.children if index.parent else nav.items
    marker = next((position for position, item in enumerate(siblings) if item is index), None)
    if not nav.items:
        nav.items.extend(items)  # the catalog is the whole site
    elif marker is not None:
        parent = index.parent
        siblings[marker] = _section(titles.get(index.file.src_uri, title), items)
        siblings[marker].parent = parent
    else:
        position = len(nav.items) if options.nav_position is None else options.nav_position
        nav.items.insert(position, _section(title, items))
    nav.pages[:] = _pages_in(nav.items)
    for before, after in pairwise(nav.pages):
        before.next_page, after.previous_page = after, before
    if nav.homepage is None and index.file.url in ("./", "index.html"):
        nav.homepage = index
    for page in pages.values():
        if page.spec.parent is not None and id(page) not in placed:
            page.parent = pages[page.spec.parent].parent  # for tabs and breadcrumbs


def _titles_in(written: object) -> Iterator[tuple[str, str]]:
    """By path. MkDocs drops the title of a page that a plugin has made."""
    for item in written if isinstance(written, list) else [written]:
        for title, target in item.items() if isinstance(item, dict) else ():
            if isinstance(target, str):
                yield posixpath.normpath(target.lstrip("/")), str(title)
            else:
                yield from _titles_in(target)


def _section(title: str, children: Sequence[StructureItem]) -> Section:
    section = Section(title, list(children))
    for child in children:
        child.parent = section
    return section


def _pages_in(items: Sequence[StructureItem]) -> Iterator[Page]:
    for item in items:
        if isinstance(item, Page):
            yield item
        elif isinstance(item, Section):
            yield from _pages_in(item.children)
