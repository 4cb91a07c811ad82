"""Renders Material's frame once for all pages of one shape, and fills in what differs.

The frame is the same header, navigation and footer on thousands of pages, and costs more than their content.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from copy import copy

from jinja2 import ChoiceLoader, DictLoader, Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils.templates import TemplateContext

from catalog_plugin.plugin.pages import CatalogPage

_TEMPLATE = "skills-catalog-framed.html"
_CONTENTS_ITEM = "partials/toc-item.html"
_GAP = re.compile("\ue000(\\d+)\ue001")
_FILLED = ("title", "content", "edit_url", "canonical_url")
_STOCK_CONTEXT = frozenset(TemplateContext.__annotations__)
_CONTENT_START = '<div class="sc"><h1'  # Material adds a heading to content that has none
_LEAVE_THE_FRAME_ALONE = (
    "catalog_plugin.plugin",
    "material.plugins.search",
    "material.plugins.offline",
    "mkdocs.contrib.search",
)


def _is_stock(config: MkDocsConfig) -> bool:
    """Whether it is stock Material, the one theme known to print a page's values without computing on them.

    Any hook or other plugin could add a template, or change what the theme reads between two pages.
    """
    theme = config.theme
    return (
        theme.name == "material"
        and not theme.custom_dir
        and "content.action.view" not in (theme.get("features") or ())
        and all(
            type(plugin).__module__.startswith(_LEAVE_THE_FRAME_ALONE) for plugin in config.plugins.values()
        )
    )


class Frames:
    def __init__(self, pages: Iterable[CatalogPage], env: Environment, config: MkDocsConfig) -> None:
        self._env = env
        self._frames: dict[Hashable, list[str]] = {}
        self._items: dict[int, list[str]] = {}
        """Of the table of contents, by their number of links."""
        if env.loader and _is_stock(config):
            env.loader = ChoiceLoader([env.loader, DictLoader({_TEMPLATE: "{{ framed }}"})])
            for page in pages:
                if page.spec.parent is not None and not (page.next_page or page.previous_page):
                    page.meta.setdefault("template", _TEMPLATE)

    def fill(self, page: CatalogPage, context: TemplateContext) -> None:
        if page.meta.get("template") != _TEMPLATE:
            return
        values = [getattr(page, name) for name in _FILLED]
        # Outside the table of contents, the link that skips to the content leads to its first item.
        values += ["".join(map(self._contents_item, page.toc)), next((top.id for top in page.toc), "")]
        shape = (
            page.url.count("/"),
            id(page.parent),
            tuple(map(bool, values)),
            repr([page.meta, *(item for item in context.items() if item[0] not in _STOCK_CONTEXT)]),
        )
        if shape not in self._frames:
            self._frames[shape] = self._frame(page, context)
        context["framed"] = _filled(self._frames[shape], values)  # type: ignore[typeddict-unknown-key]

    def _contents_item(self, top: AnchorLink) -> str:
        links = (top, *top.children)
        if len(links) not in self._items:
            blank, *children = (
                AnchorLink(_gap(2 * n), _gap(2 * n + 1), link.level) for n, link in enumerate(links)
            )
            blank.children = children
            self._items[len(links)] = _GAP.split(self._rendered_item(blank))
        return _filled(self._items[len(links)], [value for link in links for value in (link.title, link.id)])

    def _rendered_item(self, link: AnchorLink) -> str:
        return self._env.get_template(_CONTENTS_ITEM).render(toc_item=link)

    def _frame(self, page: CatalogPage, context: TemplateContext) -> list[str]:
        """Returns text and the numbers of the values between it, in turn."""
        blank = copy(page)
        for number, name in enumerate(_FILLED):
            stand_in_text = _CONTENT_START + _gap(number) if name == "content" else _gap(number)
            setattr(blank, name, getattr(page, name) and stand_in_text)
        stand_in = AnchorLink("", _gap(len(_FILLED) + 1), 2)
        blank.toc = TableOfContents([stand_in] if page.toc else [])
        blank.file = copy(page.file)
        # From folders that no other page is in, every link goes through the root, and so suits any page.
        blank.file.url = "\ue002/" * page.url.count("/")
        frame = self._env.get_template("main.html").render(context, page=blank)
        frame = frame.replace(self._rendered_item(stand_in), _gap(len(_FILLED)))
        return _GAP.split(frame.replace(_CONTENT_START, ""))


def _gap(number: int) -> str:
    return f"\ue000{number}\ue001"


def _filled(pieces: list[str], values: Sequence[str]) -> str:
    pieces = pieces.copy()
    pieces[1::2] = [values[int(number)] for number in pieces[1::2]]
    return "".join(pieces)
