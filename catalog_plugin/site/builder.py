"""Puts all the catalog's pages and files together."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from catalog_plugin.analysis.addresses import PROJECT_PAGE
from catalog_plugin.config.options import GUIDES
from catalog_plugin.config.project import Project
from catalog_plugin.markdown.fragment import Heading
from catalog_plugin.markdown.highlight import code_block
from catalog_plugin.markdown.terms import word_counts
from catalog_plugin.model import RULE_NAMES, Catalog, Plugin
from catalog_plugin.report.catalog_json import catalog_json
from catalog_plugin.rules.registry import rule
from catalog_plugin.scan.repository import Scan
from catalog_plugin.site import documents, manual
from catalog_plugin.site.bodies import Bodies, Document
from catalog_plugin.site.embedding import Embedder
from catalog_plugin.site.file_pages import FilePages
from catalog_plugin.site.hosting import Hosting, find_hosting
from catalog_plugin.site.images import Images
from catalog_plugin.site.places import Places
from catalog_plugin.site.search import INDEX_FILE, Findable, SearchIndex, search_html
from catalog_plugin.site.templating import TEMPLATES, Templates
from catalog_plugin.site.values import SCRIPTS, STYLES, Site, SiteFile, SiteNavigation, SitePage
from catalog_plugin.site.views import View
from catalog_plugin.support.workers import Workers

if TYPE_CHECKING:
    from catalog_plugin.changes.model import Changes

_ASSETS = Path(__file__).with_name("assets")
_OTHER_RANK = 0.6


def assemble(
    project: Project, scan: Scan, catalog: Catalog, changes: "Changes | None", workers: Workers
) -> Site:
    options, hosting, images = project.options, find_hosting(project), Images()
    texts, supporting = documents.collect(catalog, scan.tree, supporting_pages=options.supporting_pages)
    sources = documents.add_sources(texts, catalog, scan.tree) if options.source_pages else []
    listed = {file.path for skill in catalog.skills for file in skill.files}
    for path in sorted(listed):
        images.admit(scan.tree, path)
    view = View(catalog, options)
    index = SearchIndex(len(catalog.entries) + len(supporting))
    places = Places(catalog, texts, hosting)
    templates = Templates(
        project,
        catalog=catalog,
        view=view,
        hosting=hosting,
        documents=texts,
        places=places,
        image_url=images.url,
        changes=changes,
        marks={c.after.path: c.status for c in changes.entries if c.after} if changes else {},
        change_anchors={c.path: c.anchor for c in changes.entries if c.after} if changes else {},
    )
    file_pages = FilePages(
        project.root,
        texts,
        Bodies(scan, texts, listed, hosting, images, project.host.mermaid),
        templates,
        hosting,
        places,
        index,
    )
    # First, since the other pages link to their lines.
    of_files = tuple(file_pages.pages(catalog.entries, supporting, workers))
    overviews = tuple(_overviews(templates, catalog, has_changes=changes is not None))
    pages = (
        *overviews,
        *_guides(templates, project, index),
        *_rules(templates),
        *_plugins(templates, project, catalog, hosting),
        *of_files,
        *(_source_page(templates, project, hosting, path, texts[path]) for path in sources),
    )
    for plugin in catalog.plugins:
        index.add(_findable(plugin, templates))
    files = (
        SiteFile(INDEX_FILE, index.script(templates.links_from("").page(""))),
        *(SiteFile(name, _ASSETS / posixpath.basename(name)) for name in (*STYLES, *SCRIPTS)),
        *(SiteFile(name, project.root / path) for path, name in images.shown.items()),
    )
    guides = ("guides", *(f"guides/{name}" for name in templates.guides)) if templates.guides else ()
    return Site(
        catalog,
        pages,
        files,
        catalog_json(catalog, project),
        SiteNavigation(
            options.title, options.nav_position, tuple(page.address for page in overviews), guides
        ),
        Embedder(view, templates, pages),
        notes=(hosting.why_no_links,) if hosting.why_no_links else (),
    )


def _findable(plugin: Plugin, templates: Templates) -> Findable:
    kind = "plugin" if plugin.page else "remote plugin"
    href = templates.links_from("").plugin(plugin)
    return Findable((plugin.label, plugin.name), href, kind, plugin.description, _OTHER_RANK, plugin.category)


def _source_page(
    templates: Templates, project: Project, hosting: Hosting, path: str, source: Document
) -> SitePage:
    code = Markup(code_block(source.text, posixpath.splitext(path)[1][1:]))
    html = templates.html("source.html", templates.links_from(source.page), path=path, body=code)
    return SitePage(
        source.page,
        path,
        project.root / path,
        html.encode(),
        search_html(""),
        parent="",
        edit_url=hosting.edit_url(path),
    )


def _overviews(templates: Templates, catalog: Catalog, *, has_changes: bool) -> Iterator[SitePage]:
    """A later page goes below a name that is already reserved, so that no skill's page has to move for it."""
    yield _summary(templates, "", "Catalog", "index.html")
    if catalog.plugins:
        yield _summary(templates, "plugin", "Plugins", "plugins.html")
    if catalog.has_project_setup:
        yield _summary(templates, PROJECT_PAGE, "Project set-up", "project.html")
    yield _summary(templates, "budget", "Context budget", "budget.html")
    yield _summary(templates, "budget/savings", "Savings", "savings.html")
    yield _summary(templates, "health", "Health", "health.html")
    if has_changes:
        yield _summary(templates, "changes", "What changed", "changes.html")


def _summary(
    templates: Templates, address: str, title: str, template: str, parent: str | None = None
) -> SitePage:
    html = templates.html(template, templates.links_from(address))
    return SitePage(address, title, TEMPLATES / template, html.encode(), search_html(title), parent=parent)


def _guides(templates: Templates, project: Project, index: SearchIndex) -> Iterator[SitePage]:
    if templates.guides:
        yield _summary(templates, "guides", "Choose how to run it", "guides.html")
    for name in GUIDES:
        if name not in project.options.guides:
            title, summary, text = templates.guides[name]
            html, headings = _own_text(templates, f"guides/{name}", "guide.html", title, text)
            summary, href = summary.replace("`", ""), templates.links_from("").page(f"guides/{name}")
            index.add(Findable((title,), href, "guide", summary, _OTHER_RANK, body=word_counts(text)))
            file = manual.GUIDE_FILES / f"{name}.md"
            yield SitePage(f"guides/{name}", title, file, html, search_html(summary), headings)


def _rules(templates: Templates) -> Iterator[SitePage]:
    yield _summary(templates, "rules", "Rules", "rules.html", parent="health")
    for shown in map(rule, RULE_NAMES):
        address = f"rules/{shown.name}"
        html, headings = _own_text(templates, address, "rule.html", shown.name, shown.markdown)
        yield SitePage(
            address,
            shown.name,
            shown.file,
            html,
            search_html(shown.summary.replace("`", "")),
            headings,
            "health",
        )


def _own_text(
    templates: Templates, address: str, template: str, title: str, text: str
) -> tuple[bytes, list[Heading]]:
    links = templates.links_from(address)
    body, headings = manual.own_html(
        text, links, lambda name, argument: templates.html(f"guides/{name}.html", links, argument=argument)
    )
    return templates.html(template, links, title=title, body=body).encode(), headings


def _plugins(
    templates: Templates, project: Project, catalog: Catalog, hosting: Hosting
) -> Iterator[SitePage]:
    for plugin in catalog.plugins:
        if plugin.page:
            yield SitePage(
                plugin.page,
                plugin.label,
                project.root / plugin.manifest,
                templates.html("plugin.html", templates.links_from(plugin.page), plugin=plugin).encode(),
                search_html(plugin.description[:500]),
                parent="plugin",
                edit_url=hosting.edit_url(plugin.manifest),
            )
