"""Puts all the catalog's pages and files together."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from catalog_plugin.core.catalog import Catalog, DownloadGap, Pack
from catalog_plugin.core.language import Language
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.project import Project
from catalog_plugin.core.terms import word_counts
from catalog_plugin.core.workers import Workers
from catalog_plugin.privacy.public_files import PublicFiles
from catalog_plugin.site.budget_view import BudgetView
from catalog_plugin.site.catalog_json import catalog_json
from catalog_plugin.site.downloads import Downloads
from catalog_plugin.site.embedding import Embedder
from catalog_plugin.site.fork_view import ForkView
from catalog_plugin.site.llms_txt import llms_txt
from catalog_plugin.site.manual import guides_in_use, manual_pages
from catalog_plugin.site.pages import GUIDE_LIST, NAVIGATION, OVERVIEWS, OWNER
from catalog_plugin.site.places import Places
from catalog_plugin.site.redirects import earlier_addresses, read_histories, redirect_files
from catalog_plugin.site.rendering import Rendering
from catalog_plugin.site.repository_pages import RepositoryPages
from catalog_plugin.site.search import INDEX_FILE, OTHER_RANK, Findable, index_script
from catalog_plugin.site.templating import Templates
from catalog_plugin.site.values import MANY_PAGES, SCRIPT, STYLE, Site, SiteFile
from catalog_plugin.site.views import View

if TYPE_CHECKING:
    from catalog_plugin.diff.model import Changes


_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("catalog.css", "index.css", "entry.css", "costs.css", "guides.css", "changes.css")
_SCRIPTS = (
    "catalog.js",
    "words.js",
    "ranking.js",
    "index.js",
    "header.js",
    "budget.js",
    "health.js",
    "missing.js",
)


def assemble(
    project: Project,
    public: Sequence[PublicFiles],
    catalog: Catalog,
    changes: "Changes | None",
    renderings: Sequence[Rendering],
    workers: Workers,
    packs: Mapping[str, Pack | DownloadGap],
) -> Site:
    options, view = project.options, View(catalog, project.options, changes)
    repositories = {
        part.name: Places(part, files, contents, rendering)
        for part, files, contents, rendering in zip(
            project.parts, public, catalog.parts, renderings, strict=True
        )
    }
    index: list[Findable] = []
    histories = read_histories(project, workers)
    changed = {change.after.key: change for change in changes.entries if change.after} if changes else {}
    downloads = Downloads(project, catalog, packs, is_preview=changes is not None)
    guides = guides_in_use(options)
    templates = Templates(
        project,
        catalog=catalog,
        view=view,
        budget=BudgetView(view, options),
        forks=ForkView(view, options),
        owners=view.owners,
        usage=view.usage,
        downloads=downloads,
        guides=guides,
        repositories=repositories,
        changes=changes,
        marks={key: change.status for key, change in changed.items()},
        change_anchors={key: change.anchor for key, change in changed.items()},
        repository="",
        **next(iter(repositories.values())).template_values,
    )
    # These need no body, so the workers get a start.
    pages = list(manual_pages(templates, options, index))
    assets = _bundles(templates.language)
    for name, places in repositories.items():
        its_templates = templates.sharing(repository=name, **places.template_values) if name else templates
        pages += RepositoryPages(places, its_templates, project.host.mermaid, index)
    index += (_findable(plugin, repositories[plugin.repository], templates) for plugin in catalog.plugins)
    moved = [pair for name, history in histories for pair in earlier_addresses(repositories[name], history)]
    if len(index) > MANY_PAGES:
        workers.stop()  # Sending so large an index to a worker would take 150 MiB more.
    # A worker, if there is one, makes the index while this process makes the overviews.
    scripts = workers.each(index_script, [(templates.href(""), *index)])
    index.clear()
    for owner in view.owners.values():
        pages.append(OWNER._replace(address=owner.page, title=owner.label).page(templates, owner=owner))
        moved += [(address, owner.page) for address in owner.other_pages]
    pages[:0] = (overview.page(templates) for overview in OVERVIEWS if overview.is_needed(view))
    images = (image for places in repositories.values() for image in places.images.values())
    at_top = {page.address for page in pages if page.parent is None}
    link_notes = (places.hosting.why_no_links(name) for name, places in repositories.items())
    as_json = BytesIO()  # joining the pieces would hold the document twice
    as_json.writelines(piece.encode() for piece in catalog_json(catalog, project))
    return Site(
        catalog,
        templates.language,
        tuple(page.in_language(templates.language) for page in pages),
        (SiteFile(INDEX_FILE, next(scripts)), *assets, *downloads.files(), *images),
        as_json.getvalue(),
        partial(llms_txt, catalog, project),
        navigation=tuple(address for address in NAVIGATION if address in at_top),
        guides=(GUIDE_LIST.address, *(f"guides/{name}" for name in guides)) if guides else (),
        embed=Embedder(view, templates, pages).embed,
        notes=(*filter(None, link_notes), *downloads.notes()),
        changes=changes,
        redirects=tuple(redirect_files(moved, pages, templates)),
        missing_page=templates.page("", "missing.html", script=SCRIPT),
        installer_index=downloads.index(),
    )


def _findable(plugin: Plugin, places: Places, templates: Templates) -> Findable:
    readme = None if plugin.root is None else places.files.plugin_documents[plugin.root].readme
    kind = "plugin" if plugin.page else "remote plugin"
    href = templates.links_from("").plugin(plugin)
    return Findable(
        (plugin.label, plugin.name),
        href,
        kind,
        plugin.description,
        OTHER_RANK,
        plugin.category,
        body=word_counts(places.rendering.plugin_texts.get(readme or "", "")),
        repository=plugin.repository,
    )


def _bundles(language: Language) -> tuple[SiteFile, SiteFile]:
    """Returns the one style sheet and the one script that every page loads."""
    styles, scripts = (
        b"".join((_ASSETS / name).read_bytes() for name in names) for names in (_STYLES, _SCRIPTS)
    )
    words = json.dumps(dict(language.script_words), ensure_ascii=False)
    plural = f"(n) => {language.plural_rule}"
    spoken = f'const LANGUAGE = {{ code: "{language.code}", plural: {plural}, words: {words} }};'
    # In an export, instant navigation runs the script again. Its first run already serves every page.
    script = b"if (!window.skillsCatalog) {\n%s\n%s}\n" % (spoken.encode(), scripts)
    return SiteFile(STYLE, styles), SiteFile(SCRIPT, script)
