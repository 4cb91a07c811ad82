"""The MkDocs plugin."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.templates import TemplateContext

from catalog_plugin.analysis.addresses import on_any_disk
from catalog_plugin.analysis.catalog import analyse
from catalog_plugin.client import claude_code
from catalog_plugin.config.file import read_config
from catalog_plugin.config.options import BASE_VARIABLE, GUIDES, PLUGIN_NAME, Options, parse_options
from catalog_plugin.config.project import Project, configured_project
from catalog_plugin.plugin.config import SCHEME
from catalog_plugin.plugin.frames import Frames
from catalog_plugin.plugin.navigation import join_navigation
from catalog_plugin.plugin.page import CatalogFile, CatalogPage
from catalog_plugin.plugin.reporting import log, report_findings, reported
from catalog_plugin.plugin.watching import Watcher, watched_folders
from catalog_plugin.report.catalog_json import catalog_json
from catalog_plugin.scan.repository import scan
from catalog_plugin.site.arrivals import Arrivals
from catalog_plugin.site.builder import ASSETS, Site
from catalog_plugin.site.embedding import Embedder
from catalog_plugin.site.hosting import find_hosting
from catalog_plugin.site.output.guard import refuse_sources_inside
from catalog_plugin.site.output.record import mark_as_site, record_all
from catalog_plugin.site.templating import CompiledTemplates
from catalog_plugin.support.errors import CatalogError
from catalog_plugin.support.progress import Progress
from catalog_plugin.support.workers import Workers

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from catalog_plugin.changes import Changes


_STYLES = ("catalog.css", "pages.css")
_SCRIPTS = ("catalog.js", "index.js", "budget.js")


class SkillsCatalogPlugin(BasePlugin[LegacyConfig]):
    config_scheme = SCHEME

    def __init__(self) -> None:
        self._options = Options()
        self._workers = Workers()
        self._serving = False
        self._watcher: Watcher | None = None
        self._fills_folder_alone = False
        self._final_folder: Path | None = None

    def stage_for(self, folder: Path) -> None:
        """Says that `site_dir` is temporary, and that the caller will move the site to this folder."""
        self._final_folder = folder

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            self._options = parse_options(options)
        except CatalogError as error:
            raise ValidationError(str(error)) from None
        return super().load_config(options, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # Having this hook also keeps the plugin, and with it the results, alive between rebuilds.
        self._serving = command == "serve"
        self._fills_folder_alone = not (self._serving or dirty)
        self._workers = Workers(remember=self._serving)

    # After the offline plugin has turned directory URLs off.
    @event_priority(-50)
    def on_config(self, config: MkDocsConfig) -> None:
        config_file = Path(config.config_file_path or "mkdocs.yml").absolute()
        with reported():
            self._project = configured_project(
                config_file, self._options, directory_urls=config.use_directory_urls
            )
            self._templates = _template_folder(config_file.parent, self._options)
        # On every page, since instant navigation never loads a later page's assets.
        if self._asset_uri(_STYLES[0]) not in config.extra_css:  # some plugins build one config many times
            config.extra_css[:0] = [self._asset_uri(name) for name in _STYLES]
            config.extra_javascript += [self._asset_uri(name) for name in _SCRIPTS]

    def _asset_uri(self, name: str) -> str:
        return self._project.file_url(f"catalog-assets/{name}")

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Scans before MkDocs empties the output folder, which might hold the sources."""
        self._workers.workers = self._options.workers
        self._workers.start_round()
        if self._watcher:
            self._watcher.building = True
        with reported():
            self._scan = scan(self._project, self._workers)
            refuse_sources_inside(
                self._final_folder or Path(config.site_dir),
                self._project.root,
                (f.source.path for f in self._scan.files),
            )
            self._catalog = analyse(self._project, self._scan, self._workers, meanwhile=self._order_bodies)
            self._changes = self._compare_with_base()
        report_findings(self._catalog, self._options, stop=not self._serving)
        try:
            mark_as_site(Path(config.site_dir))
        except OSError as error:
            if self._final_folder:
                raise
            raise PluginError(
                f"{PLUGIN_NAME}: Cannot write to {config.site_dir}: {error.strerror}."
            ) from None

    def _compare_with_base(self) -> "Changes | None":
        if base := os.environ.get(BASE_VARIABLE):
            from catalog_plugin.changes import changes_since

            return changes_since(self._project, self._catalog, base)
        return None

    def _order_bodies(self) -> None:
        files = sorted(self._scan.files, key=lambda file: (file.kind == "agent", file.name.casefold()))
        self._arrivals = Arrivals(self._workers)
        self._arrivals.order({f.source.path: (f.source.readable_body, f.source.body_line) for f in files})

    # After other plugins have added their files, so that a clash with those is seen too.
    @event_priority(-40)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        project = self._project
        with reported():
            self._site = self._make_site(files, config)
        self._embedder = Embedder(self._site)
        self._host_files = {file.dest_uri: file for file in files if file.inclusion.is_included()}
        self._host_files_on_any_disk = {on_any_disk(uri): file for uri, file in self._host_files.items()}
        self._pages: dict[str, CatalogPage] = {}
        for spec in self._site.pages():
            file = self._add(files, config, project.source_uri(spec.page), spec.file)
            self._pages[spec.page] = CatalogPage(spec, file, config)
        for name in (*_STYLES, *_SCRIPTS):
            self._add(files, config, self._asset_uri(name), ASSETS / name)
        uri = project.file_url("catalog.json") if "catalog.json" in self._host_files else "catalog.json"
        self._add(files, config, uri, None).content_string = catalog_json(self._catalog, project)
        self._rendering = Progress("Rendering", len(self._pages))
        self._writing = Progress("Writing", len(self._pages))

    def _make_site(self, files: Files, config: MkDocsConfig) -> Site:
        project = self._project
        config_file = project.config_file or project.root / "mkdocs.yml"
        written = read_config(config_file) if config_file.is_file() else {}
        edit_uri = written.get("edit_uri") or written.get("edit_uri_template")
        return Site(
            project,
            self._scan,
            self._catalog,
            self._arrivals,
            hosting=find_hosting(
                project.root,
                config_file.parent.resolve(),
                config.repo_url,
                edit_uri,
            ),
            replaced_guides={name: file.url for name, file in _replaced_guides(project, files).items()},
            template_overrides=self._templates,
            changes=self._changes,
        )

    def _add(self, files: Files, config: MkDocsConfig, uri: str, source: Path | None) -> File:
        # A real path, since git plugins fail on a page that has none.
        file = CatalogFile.generated(
            config, uri, abs_src_path=str(source), inclusion=InclusionLevel.NOT_IN_NAV
        )
        if other := self._host_files.get(file.dest_uri):
            raise PluginError(
                f"{PLUGIN_NAME}: `{other.src_uri}` and the catalog both want `{file.dest_uri}`. "
                "Move that file, or set the plugin's `url_prefix` to a folder that is free."
            )
        if other := self._host_files_on_any_disk.get(on_any_disk(file.dest_uri)):
            log.info(
                f"`{other.src_uri}` and the catalog's `{file.dest_uri}` are one file on macOS and Windows."
            )
        if excluded := files.src_uris.get(uri):
            files.remove(excluded)
        files.append(file)
        return file

    # After plugins that rebuild the navigation, which would drop the section.
    @event_priority(-60)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        replaced = {
            f"guides/{name}": file.page for name, file in _replaced_guides(self._project, files).items()
        }
        names = ("guides", *(f"guides/{name}" for name in GUIDES))
        guides = [page for name in names if (page := self._pages.get(name) or replaced.get(name))]
        join_navigation(nav, self._pages, guides, self._options)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str | None:
        if isinstance(page, CatalogPage):
            self._rendering.step()
            return None
        to_site = get_relative_url(".", page.url).rstrip("/") + "/"
        links = self._site.links("" if to_site == "./" else to_site)
        with reported():
            return self._embedder.embed(
                html, links, lambda message: log.warning(f"`{page.file.src_uri}` {message}")
            )

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """All pages are rendered now, and none is written yet."""
        self._workers.close()
        for path, name in self._site.bodies.images.items():
            self._add(files, config, self._project.file_url(name), self._project.root / path)
        for file in files.documentation_pages():
            for target in (file.page.links_to_anchors or ()) if file.page else ():
                if isinstance(target.page, CatalogPage):
                    target.page.find_anchors()
        env.bytecode_cache = env.bytecode_cache or CompiledTemplates.shared("theme")
        self._frames = Frames(self._pages.values(), env, config)

    # Search plugins read the page at priority 0. They get one short entry instead of the whole page.
    @event_priority(50)
    def _before_search(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, CatalogPage):
            self._shown, page.content = page.content, page.search_html

    @event_priority(-50)
    def _after_search(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, CatalogPage):
            page.content, page.search_html = self._shown, ""

    # Last, when other plugins have added what they want the theme to show.
    @event_priority(-200)
    def _frame(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, CatalogPage):
            self._frames.fill(page, context)
            self._writing.step()

    on_page_context = CombinedEvent(_before_search, _after_search, _frame)

    # After other plugins have written their files.
    @event_priority(-200)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self._fills_folder_alone and self._final_folder is None:
            record_all(Path(config.site_dir))
        if self._watcher:
            self._watcher.follow(self._project.root, watched_folders(self._catalog))
            self._watcher.building = False

    def on_build_error(self, *, error: Exception) -> None:
        self._workers.close()
        if self._watcher:
            self._watcher.building = False

    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: object) -> None:
        def rebuild() -> None:
            with server._rebuild_cond:  # the server has no public way to ask
                server._want_rebuild = True
                server._rebuild_cond.notify_all()

        root = self._project.root
        files = {
            root / name for name in (*claude_code.MEMORY_FILES, ".gitignore", self._options.measurements)
        }
        self._watcher = Watcher(root, watched_folders(self._catalog), files | {root / "SKILL.md"}, rebuild)
        self._watcher.start()
        if self._templates:
            server.watch(str(self._templates))

    def on_shutdown(self) -> None:
        self._workers.close()
        if self._watcher:
            self._watcher.stopped.set()


def _template_folder(config_folder: Path, options: Options) -> Path | None:
    folder = config_folder / options.templates if options.templates else None
    if folder and not folder.is_dir():
        raise CatalogError(f"`templates: {options.templates}` is not a folder (looked for {folder}).")
    return folder


def _replaced_guides(project: Project, files: Files) -> dict[str, File]:
    replaced = {}
    for name, path in project.options.guides.items():
        if isinstance(path, str):
            file = files.get_file_from_path(path)
            if file is None or not file.is_documentation_page():
                raise CatalogError(
                    f"The guide `{name}` is replaced by `{path}`, which is no page in the docs folder."
                )
            replaced[name] = file
    return replaced
