"""All the catalog's pages and files."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import TemplateError, TemplateSyntaxError

from catalog_plugin.config.options import GUIDES
from catalog_plugin.config.project import Project
from catalog_plugin.markdown.fragment import Fragment, Heading
from catalog_plugin.model import Agent, Catalog, Plugin, Skill
from catalog_plugin.rules.registry import rule, rule_names
from catalog_plugin.scan.repository import Scan
from catalog_plugin.site import documents, manual
from catalog_plugin.site.arrivals import Arrivals
from catalog_plugin.site.bodies import Bodies, Place
from catalog_plugin.site.hosting import Hosting
from catalog_plugin.site.links import Links
from catalog_plugin.site.pages import Content, PageSpec
from catalog_plugin.site.search import SearchShares, search_html
from catalog_plugin.site.templating import TEMPLATES, environment
from catalog_plugin.site.views import View
from catalog_plugin.support.errors import CatalogError

if TYPE_CHECKING:
    from catalog_plugin.changes import Changes

ASSETS = Path(__file__).with_name("assets")

_ENOUGH_TOC_ENTRIES = 3


class Site:
    def __init__(
        self,
        project: Project,
        scan: Scan,
        catalog: Catalog,
        arrivals: Arrivals,
        *,
        hosting: Hosting,
        replaced_guides: Mapping[str, str],
        template_overrides: Path | None,
        changes: "Changes | None",
    ) -> None:
        options = project.options
        self.project, self.catalog, self._hosting, self._changes = project, catalog, hosting, changes
        self._documents, self._supporting = documents.collect(
            catalog, scan.tree, supporting_pages=options.supporting_pages
        )
        paths = [*(entry.path for entry in catalog.entries), *(item.file.path for item in self._supporting)]
        jobs = [(self._documents[path].text, self._documents[path].first_line) for path in paths]
        self._arrivals = arrivals
        arrivals.order(dict(zip(paths, jobs, strict=True)))
        texts, entries = [text for text, _ in jobs], len(catalog.entries)
        self._search = SearchShares(
            [entry.description for entry in catalog.entries], texts[:entries], texts[entries:]
        )
        self.view = View(catalog, options)
        listed = {file.path for skill in catalog.skills for file in skill.files}
        self.bodies = Bodies(scan, self._documents, listed, hosting)
        self._guide_urls = {
            name: replaced_guides.get(name) or project.page_url(f"guides/{name}")
            for name in GUIDES
            if options.guides.get(name) is not False
        }
        self._env = environment(options, template_overrides)
        self._env.globals.update(
            catalog=catalog,
            view=self.view,
            hosting=hosting,
            documents=self._documents,
            image_url=self.bodies.image_url,
            changes=changes,
            marks={c.after.path: c.status for c in changes.entries if c.after} if changes else {},
            guides={name: manual.read_guide(name) for name in self._guide_urls},
        )

    def links(self, to_site: str, to_catalog: str | None = None) -> Links:
        to_catalog = to_site + self.project.file_url("") if to_catalog is None else to_catalog
        return Links(
            to_catalog, to_site, "" if self.project.directory_urls else "index.html", self._guide_urls
        )

    def _links_from(self, page: str) -> Links:
        up = "../" * (page.count("/") + 1 if page else 0)
        return self.links(up + "../" * self.project.file_url("").count("/"), up)

    def has_anchor(self, page: str, anchor: str) -> bool:
        paths = (path for path, document in self._documents.items() if document.page == page)
        return anchor in _SECTIONS or any(
            self.bodies.known_anchor(path, anchor) == f"#{anchor}" for path in paths
        )

    def html(self, template: str, links: Links, **values: Any) -> str:
        try:
            return self._env.get_template(template).render(links=links, **values)
        except TemplateError as error:
            where = f"{error.name}:{error.lineno}" if isinstance(error, TemplateSyntaxError) else template
            raise CatalogError(f"Template {where}: {error.message}") from error

    def pages(self) -> Iterator[PageSpec]:
        """Those of the navigation come first, in its order."""
        yield self._summary("", "Catalog", "index.html")
        if self.catalog.plugins:
            yield self._summary("plugin", "Plugins", "plugins.html")
        yield self._summary("budget", "Context budget", "budget.html")
        yield self._summary("health", "Health", "health.html")
        if self._changes:
            yield self._summary("changes", "What changed", "changes.html")
        if self._guide_urls:
            yield self._summary("guides", "Choose how to run it", "guides.html")
        for name in GUIDES:
            if name not in self.project.options.guides:
                title, summary, text = manual.read_guide(name)
                content = partial(self._own_text, f"guides/{name}", "guide.html", title, summary, text)
                yield PageSpec(f"guides/{name}", title, manual.GUIDE_FILES / f"{name}.md", content)
        yield self._summary("rules", "Rules", "rules.html", parent="health")
        for shown in map(rule, rule_names()):
            page = f"rules/{shown.name}"
            content = partial(self._own_text, page, "rule.html", shown.name, shown.summary, shown.markdown)
            yield PageSpec(page, shown.name, shown.file, content, "health")
        for plugin in self.catalog.plugins:
            if plugin.page:
                yield self._from_file(
                    plugin.page, plugin.name, plugin.manifest, partial(self._plugin, plugin), "plugin"
                )
        for entry in self.catalog.entries:
            yield self._from_file(entry.page, entry.label, entry.path, partial(self._entry, entry))
        for item in self._supporting:
            page, title = self._documents[item.file.path].page, f"{item.skill.name}: {item.file.name}"
            yield self._from_file(page, title, item.file.path, partial(self._supporting_page, item))

    def _summary(self, page: str, title: str, template: str, parent: str | None = None) -> PageSpec:
        def content() -> Content:
            return Content(self.html(template, self._links_from(page)), search=search_html(title))

        return PageSpec(page, title, TEMPLATES / template, content, parent)

    def _from_file(
        self, page: str, title: str, path: str, content: partial[Content], parent: str = ""
    ) -> PageSpec:
        return PageSpec(page, title, self.project.root / path, content, parent, self._hosting.edit_url(path))

    def _own_text(self, page: str, template: str, title: str, summary: str, text: str) -> Content:
        links = self._links_from(page)
        body, headings, terms = manual.own_html(
            text, links, lambda name, argument: self.html(f"guides/{name}.html", links, argument=argument)
        )
        html = self.html(template, links, title=title, body=body)
        return Content(
            html,
            headings,
            search_html(summary.replace("`", ""), terms if "guides/" in page else ""),
        )

    def _plugin(self, plugin: Plugin) -> Content:
        html = self.html("plugin.html", self._links_from(plugin.page), plugin=plugin)
        return Content(html, search=search_html(plugin.description[:500]))

    def _fragment(self, path: str) -> Fragment:
        document = self._documents[path]
        return self._arrivals.take(path, document.text, document.first_line)

    def _place(self, path: str, owner: Skill | Agent, links: Links) -> Place:
        plugin = self.view.plugins.get(owner.plugins[0]) if owner.plugins else None
        file_list = f"{links.page(owner.page)}#sc-files" if isinstance(owner, Skill) and owner.files else None
        return Place(path, posixpath.dirname(owner.path), plugin.root if plugin else None, links, file_list)

    def _entry(self, entry: Skill | Agent) -> Content:
        links, text = self._links_from(entry.page), self._fragment(entry.path)
        body = self.bodies.html(text, self._place(entry.path, entry, links))
        template = "skill.html" if isinstance(entry, Skill) else "agent.html"
        html = self.html(template, links, entry=entry, body=body, anchor_at=text.anchor_at)
        toc = []
        for anchor, title in _SECTIONS.items():
            if f' id="{anchor}"' in html:
                toc.append(Heading(1, anchor, title))
                toc += _outline(text.headings, levels=1) if anchor == "sc-body" else ()
        return Content(
            html,
            toc,
            self._search.entry(entry.label, entry.description, entry.source.readable_body, text.terms),
            is_entry=True,
        )

    def _supporting_page(self, item: documents.Supporting) -> Content:
        path = item.file.path
        links, text = self._links_from(self._documents[path].page), self._fragment(path)
        body = self.bodies.html(text, self._place(path, item.skill, links))
        html = self.html("file.html", links, file=item.file, skill=item.skill, body=body)
        title = text.headings[0].text[:200] if text.headings else ""
        return Content(
            html,
            _outline(text.headings, levels=2),
            self._search.supporting(title, self._documents[path].text, text.terms),
        )


_SECTIONS = {
    "sc-findings": "Findings",
    "sc-fork": "Should it fork?",
    "sc-cost": "What a run costs",
    "sc-details": "Details",
    "sc-body": "Instructions",
    "sc-files": "Supporting files",
}


def _outline(headings: Sequence[Heading], levels: int) -> list[Heading]:
    """The top level, without a lone title above it, and further ones only if it is sparse."""
    if len(headings) > 1 and all(heading.level > headings[0].level for heading in headings[1:]):
        headings = headings[1:]
    shown = sorted({heading.level for heading in headings})[:levels]
    chosen = [heading for heading in headings if heading.level in shown]
    top = [heading for heading in chosen if heading.level == shown[0]]
    return chosen if len(top) < _ENOUGH_TOC_ENTRIES else top
