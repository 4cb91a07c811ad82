"""The pages that show one repository's files: its skills, agents, plugins, supporting files and scripts."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from catalog_plugin.analysis.addresses import PROJECT_PAGE, below
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.language import speaking
from catalog_plugin.core.messages import say, say_counted
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.project import Mermaid
from catalog_plugin.core.source import SupportFile
from catalog_plugin.scan.publicity import PluginDocuments
from catalog_plugin.site.bodies import Body
from catalog_plugin.site.fragment import Fragment, Heading
from catalog_plugin.site.highlight import code_block
from catalog_plugin.site.pages import Overview
from catalog_plugin.site.places import Places, PluginText
from catalog_plugin.site.search import Findable
from catalog_plugin.site.templating import Templates
from catalog_plugin.site.values import MANY_PAGES, SECTIONS, SitePage, packed

_RANKS = {"skill": 1.0, "command": 1.0, "agent": 0.7, "file": 0.5}
_SIDELINED = 0.5
_INTERNAL_RANK = 0.3  # below that of any other page
_ENOUGH_HEADINGS = 3
_ID = re.compile(r' id="(sc-\w+)"')


@dataclass(frozen=True)
class RepositoryPages:
    places: Places
    templates: Templates
    mermaid: Mermaid
    index: list[Findable]

    def __iter__(self) -> Iterator[SitePage]:
        places, catalog = self.places, self.places.catalog
        # These come first, since the other pages link to their lines.
        yield from map(self._entry, catalog.entries)
        yield from (self._supporting_file(file, skill) for file, skill in places.supporting)
        yield from map(self._plugin_text, places.plugin_texts)
        for plugin in catalog.plugins:
            if plugin.root is not None:
                yield self._plugin(plugin, places.files.plugin_documents[plugin.root])
        yield from map(self._source, places.sources)
        if catalog.repository and catalog.has_project_setup:
            yield self._project(catalog.repository)

    def _page(
        self, path: str, address: str, title: str, html: str, parent: str = "", **rest: Any
    ) -> SitePage:
        file, edit_url = self.places.root / path, self.places.hosting.edit_url(path)
        held = packed(html, tightly=len(self.places.documents) > MANY_PAGES)
        return SitePage(address, title, file, held, parent=parent, edit_url=edit_url, **rest)

    def _body(self, path: str, page: str, holder: Skill | Agent | Plugin) -> tuple[Markup, Fragment]:
        """Returns a file's text as it stands on that page, and as it was rendered."""
        places, links = self.places, self.templates.links_from(page)
        text = places.rendering.take(path, as_readme=isinstance(holder, Plugin))
        folder = posixpath.dirname(path if isinstance(holder, Plugin) else holder.path)
        plugin_root = holder.root if isinstance(holder, Plugin) else holder.plugin_root
        if path in places.cited and places.documents[path].page == page:
            places.line_anchors[path] = text.anchor_at
        file_list = (
            f"{links.page(holder.page)}#sc-files" if isinstance(holder, Skill) and holder.files else None
        )
        with speaking(self.templates.language):
            return Body(text, path, folder, plugin_root, file_list, links, places, self.mermaid).html(), text

    def _entry(self, entry: Skill | Agent) -> SitePage:
        body, text = self._body(entry.path, entry.page, entry)
        template = "skill.html" if isinstance(entry, Skill) else "agent.html"
        html = self.templates.page(entry.page, template, entry=entry, body=body, anchor_at=text.anchor_at)
        self.index.append(
            Findable(
                (*entry.names, entry.name),
                self.templates.href(entry.page),
                entry.kind,
                f"{entry.description} {entry.source.intent.when_to_use}",
                _rank(entry),
                " ".join([*entry.plugins, *entry.tags, entry.category, entry.source.intent.name]),
                " ".join(heading.text for heading in text.headings),
                text.words,
                entry.repository,
            )
        )
        return self._page(
            entry.path,
            entry.page,
            entry.label,
            html,
            search_text=entry.description,
            toc=list(_page_outline(html, "sc-body", text.headings)),
            is_entry=True,
            description=entry.description or say("{name}, for Claude Code.", name=entry.label),
        )

    def _supporting_file(self, file: SupportFile, skill: Skill) -> SitePage:
        page, title = self.places.documents[file.path].page, f"{skill.name}: {file.name}"
        body, text = self._body(file.path, page, skill)
        heading = text.headings[0].text[:200] if text.headings else ""
        names, href = (title, posixpath.basename(file.path)), self.templates.href(page)
        rank = _RANKS["file"] * (_INTERNAL_RANK if skill.is_internal else 1)
        self.index.append(
            Findable(names, href, "file", heading, rank, body=text.words, repository=skill.repository)
        )
        return self._page(
            file.path,
            page,
            title,
            self.templates.page(page, "file.html", file=file, skill=skill, body=body),
            search_text=heading,
            toc=_outline(text.headings, levels=2),
            is_supporting=True,
            description=say(
                "{title}: a supporting file of the skill {name}.",
                title=heading or file.name,
                name=skill.label,
            ),
        )

    def _plugin(self, plugin: Plugin, texts: PluginDocuments) -> SitePage:
        readme, text = Markup(), Fragment(())
        if texts.readme in self.places.rendering.plugin_texts and not texts.is_shared:
            readme, text = self._body(texts.readme, plugin.page, plugin)
        html = self.templates.page(plugin.page, "plugin.html", plugin=plugin, readme=readme, texts=texts)
        return self._page(
            plugin.manifest,
            plugin.page,
            plugin.label,
            html,
            parent="plugin",
            search_text=plugin.description[:500],
            toc=list(_page_outline(html, "sc-readme", text.headings)),
            description=plugin.description or say("{name}, for Claude Code.", name=plugin.label),
        )

    def _plugin_text(self, text: PluginText) -> SitePage:
        page = self.places.documents[text.path].page
        body, rendered = self._body(text.path, page, text.plugins[0])
        labels = [plugin.label for plugin in text.plugins]
        whose = say_counted("{count} plugin", "{count} plugins", len(labels)) if labels[1:] else labels[0]
        title = (
            say("README of {name}", name=whose) if text.is_readme else say("Changelog of {name}", name=whose)
        )
        html = self.templates.page(page, "plugin_text.html", title=title, text=text, body=body)
        return self._page(
            text.path, page, title, html, parent="plugin", toc=_outline(rendered.headings, levels=1)
        )

    def _source(self, path: str) -> SitePage:
        page, text = self.places.documents[path]
        code = Markup(code_block(text, posixpath.splitext(path)[1][1:]))
        html = self.templates.page(page, "source.html", path=path, body=code)
        return self._page(path, page, path, html, description=say("The text of {path}.", path=path))

    def _project(self, name: str) -> SitePage:
        title = say("Set-up of {name}", name=name)
        description = say("What Claude Code reads, runs and allows in {name}.", name=name)
        overview = Overview(below(name, PROJECT_PAGE), title, "project.html", description, parent="")
        return overview.page(self.templates, catalog=self.places.catalog)


def _rank(entry: Skill | Agent) -> float:
    if entry.is_internal:
        return _INTERNAL_RANK
    return _RANKS[entry.kind] * (_SIDELINED if entry.deprecation or entry.not_loaded_because else 1)


def _outline(headings: Sequence[Heading], levels: int) -> list[Heading]:
    """Returns the top level, without a lone title above it, and further ones only if it is sparse."""
    headings = [heading for heading in headings if heading.text]
    if len(headings) > 1 and all(heading.level > headings[0].level for heading in headings[1:]):
        headings = headings[1:]
    shown = sorted({heading.level for heading in headings})[:levels]
    chosen = [heading for heading in headings if heading.level in shown]
    top = [heading for heading in chosen if heading.level == shown[0]]
    return chosen if len(top) < _ENOUGH_HEADINGS else top


def _page_outline(html: str, holder: str, headings: Sequence[Heading]) -> Iterator[Heading]:
    """Yields the sections in the page's order, which a template can change. `holder` has the headings."""
    for anchor in filter(SECTIONS.__contains__, dict.fromkeys(_ID.findall(html))):
        yield Heading(1, anchor, SECTIONS[anchor])
        yield from _outline(headings, levels=1) if anchor == holder else ()
