"""The catalog inside hand-written pages: checked links and tables."""

import re
import shlex
from collections.abc import Callable, Iterable
from functools import cached_property
from html import escape, unescape
from urllib.parse import unquote

from catalog_plugin.core.advice import VERDICTS
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.suggestions import Spellings, did_you_mean, hint
from catalog_plugin.site.links import Links
from catalog_plugin.site.templating import Templates
from catalog_plugin.site.values import SECTIONS, SitePage
from catalog_plugin.site.views import View

# Both are matched in the page's HTML, where examples in code are already escaped.
_LINK = re.compile(r'(<a\b[^<>]*?)\shref="(skill|agent|plugin):([^"]*)"')
_TABLE = re.compile(r"<!--\s*skills-catalog\b:?([^<>]*?)-->")
_FILTERS: dict[str, tuple[str, ...] | None] = {
    "source": None,
    "plugin": None,
    "agent": None,
    "tag": None,
    "category": None,
    "owner": None,
    "kind": ("skill", "command", "agent"),
    "scope": ("project", "plugin", "nested", "library"),
    "mode": ("inline", "fork", "background", "awaited"),
    "badge": VERDICTS,
    "findings": ("yes", "no"),
}


class Embedder:
    def __init__(self, view: View, templates: Templates, pages: Iterable[SitePage]) -> None:
        self._view, self._templates = view, templates
        self._by_address = {page.address: page for page in pages}

    @cached_property
    def _pages(self) -> dict[str, dict[str, list[str]]]:
        """Each scheme's names and their pages. A full name beats a bare one."""
        catalog = self._view.catalog
        local = [plugin for plugin in catalog.plugins if plugin.page]
        by_name = grouped(
            (name, plugin.page)
            for plugin in local
            for name in {plugin.name, key_of(plugin.repository, plugin.name)}
        )
        pages: dict[str, dict[str, list[str]]] = {
            "plugin": {plugin.folder: [plugin.page] for plugin in local if plugin.has_namesake} | by_name
        }
        for scheme, entries in (("skill", catalog.skills), ("agent", catalog.agents)):
            # A name may stand with its repository or without.
            homes = [(repository, entry) for entry in entries for repository in {"", entry.repository}]
            bare = grouped((key_of(home, entry.name), entry.page) for home, entry in homes)
            full = grouped(
                (key_of(home, name), entry.page)
                for home, entry in homes
                for name in {*entry.names, entry.path}
            )
            pages[scheme] = {**bare, **full}
        return pages

    @cached_property
    def _spellings(self) -> dict[str, Spellings]:
        return {scheme: Spellings(pages) for scheme, pages in self._pages.items()}

    @cached_property
    def _values(self) -> dict[str, list[str]]:
        """What each open filter can be. An agent that no skill forks into yet is no misspelling."""
        catalog = self._view.catalog
        facets = map(self._view.facets, catalog.entries)
        values = grouped((key, value) for held in facets for key in held for value in held[key])
        values["plugin"] += (name for p in catalog.plugins if p.page for name in (p.name, p.label))
        values["source"] += (part.repository for part in catalog.members)
        values["agent"] += self._view.agent_names
        return values

    def embed(self, html: str, to_site: str, warn: Callable[[str], None]) -> str:
        """`to_site` leads from the page to the site's root."""
        links = self._templates.links(to_site)
        html = _LINK.sub(lambda found: self._link(found, links, warn), html)
        return _TABLE.sub(lambda found: self._table(found[1], links, warn), html)

    def _link(self, found: re.Match[str], links: Links, warn: Callable[[str], None]) -> str:
        tag, scheme = found[1], found[2]
        name, hash_sign, anchor = unquote(unescape(found[3])).partition("#")
        pages = self._pages[scheme].get(name, [])
        if len(pages) == 1:
            if anchor and anchor not in SECTIONS and f' id="{anchor}"' not in self._by_address[pages[0]].html:
                warn(f"links to `{scheme}:{name}#{anchor}`, but that page has no such heading.")
            return f'{tag} href="{escape(links.page(pages[0]) + hash_sign + anchor)}"'
        if pages:
            way = f", or its source, as in `{scheme}:SOURCE/{name}`" if self._view.catalog.members else ""
            warn(f"links to `{scheme}:{name}`, a name of {len(pages)} files. Use the full name or path{way}.")
        else:
            meant = self._spellings[scheme].closest(name)
            warn(f"links to `{scheme}:{name}`, which is not in the catalog.{hint(meant)}")
        return tag

    def _table(self, written: str, links: Links, warn: Callable[[str], None]) -> str:
        try:
            wanted = self._filters(written)
        except ValueError as error:
            warn(f"embeds a table of skills, but {error}")
            return ""
        view = self._view
        entries = [
            entry
            for entry in view.catalog.entries
            if all(values.intersection(view.facets(entry).get(key, ())) for key, values in wanted.items())
        ]
        return self._templates.html("table.html", links, entries=entries)

    def _filters(self, written: str) -> dict[str, set[str]]:
        wanted = {"kind": {"skill", "command"}}
        for word in shlex.split(written):
            key, _, listed = word.partition("=")
            if key not in _FILTERS:
                raise ValueError(f"there is no filter `{key}`. Use {', '.join(_FILTERS)}.")
            known = _FILTERS[key] or self._values[key]
            values = listed.split(",")
            wanted[key] = set(map(self._view.owners.spelling, values) if key == "owner" else values)
            for value in sorted(wanted[key]):
                if value not in known:
                    raise ValueError(f"`{key}` has no value `{value}`.{did_you_mean(value, known)}")
        return wanted
