"""The pages that show a file of the repository: skills, agents, and supporting files."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from catalog_plugin.markdown.fragment import Fragment, Heading
from catalog_plugin.model import Agent, Skill
from catalog_plugin.site.bodies import Bodies, Document, Place
from catalog_plugin.site.documents import Supporting
from catalog_plugin.site.hosting import Hosting
from catalog_plugin.site.links import Links
from catalog_plugin.site.places import Places
from catalog_plugin.site.rendering import Rendering
from catalog_plugin.site.search import Findable, SearchIndex, search_html
from catalog_plugin.site.templating import Templates
from catalog_plugin.site.values import SECTIONS, SitePage

_ENOUGH_TOC_ENTRIES = 3
_RANKS = {"skill": 1.0, "command": 1.0, "agent": 0.7, "file": 0.5}
_SIDELINED = 0.5


class FilePages:
    def __init__(
        self,
        root: Path,
        documents: Mapping[str, Document],
        bodies: Bodies,
        templates: Templates,
        hosting: Hosting,
        places: Places,
        index: SearchIndex,
    ) -> None:
        self._root, self._documents, self._bodies = root, documents, bodies
        self._templates, self._hosting, self._places = templates, hosting, places
        self._index = index

    def pages(
        self, entries: Sequence[Skill | Agent], supporting: Sequence[Supporting], rendering: Rendering
    ) -> Iterator[SitePage]:
        for entry in entries:
            yield self._entry(entry, rendering.take(entry.path))
        for item in supporting:
            yield self._supporting(item, rendering.take(item.file.path))

    def _href(self, page: str) -> str:
        return self._templates.links_from("").page(page)

    def _entry(self, entry: Skill | Agent, text: Fragment) -> SitePage:
        self._places.note_anchors(entry.path, text.anchor_at)
        links = self._templates.links_from(entry.page)
        body = self._bodies.html(text, _place(entry.path, entry, links))
        template = "skill.html" if isinstance(entry, Skill) else "agent.html"
        html = self._templates.html(template, links, entry=entry, body=body, anchor_at=text.anchor_at)
        self._index.add(
            Findable(
                (*entry.names, entry.name),
                self._href(entry.page),
                entry.kind,
                f"{entry.description} {entry.source.intent.when_to_use}",
                _RANKS[entry.kind] * (_SIDELINED if entry.deprecation or entry.not_loaded_because else 1),
                " ".join([*entry.plugins, *entry.tags, entry.category, entry.source.intent.name]),
                " ".join(heading.text for heading in text.headings),
                text.words,
                entry.repository,
            )
        )
        toc = []
        for anchor, title in SECTIONS.items():
            if f' id="{anchor}"' in html:
                toc.append(Heading(1, anchor, title))
                toc += _outline(text.headings, levels=1) if anchor == "sc-body" else ()
        return SitePage(
            entry.page,
            entry.label,
            self._root / entry.path,
            html.encode(),
            search_html(entry.description),
            toc,
            parent="",
            edit_url=self._hosting.edit_url(entry.path),
            is_entry=True,
        )

    def _supporting(self, item: Supporting, text: Fragment) -> SitePage:
        path = item.file.path
        document = self._documents[path]
        self._places.note_anchors(path, text.anchor_at)
        links = self._templates.links_from(document.page)
        body = self._bodies.html(text, _place(path, item.skill, links))
        title = text.headings[0].text[:200] if text.headings else ""
        names = (f"{item.skill.name}: {item.file.name}", posixpath.basename(path))
        self._index.add(
            Findable(
                names,
                self._href(document.page),
                "file",
                title,
                _RANKS["file"],
                body=text.words,
                repository=item.skill.repository,
            )
        )
        return SitePage(
            document.page,
            f"{item.skill.name}: {item.file.name}",
            self._root / path,
            self._templates.html("file.html", links, file=item.file, skill=item.skill, body=body).encode(),
            search_html(title),
            _outline(text.headings, levels=2),
            parent="",
            edit_url=self._hosting.edit_url(path),
        )


def _place(path: str, owner: Skill | Agent, links: Links) -> Place:
    file_list = f"{links.page(owner.page)}#sc-files" if isinstance(owner, Skill) and owner.files else None
    return Place(path, posixpath.dirname(owner.path), owner.plugin_root, links, file_list)


def _outline(headings: Sequence[Heading], levels: int) -> list[Heading]:
    """The top level, without a lone title above it, and further ones only if it is sparse."""
    if len(headings) > 1 and all(heading.level > headings[0].level for heading in headings[1:]):
        headings = headings[1:]
    shown = sorted({heading.level for heading in headings})[:levels]
    chosen = [heading for heading in headings if heading.level in shown]
    top = [heading for heading in chosen if heading.level == shown[0]]
    return chosen if len(top) < _ENOUGH_TOC_ENTRIES else top
