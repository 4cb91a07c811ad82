"""The MkDocs plugin."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.templates import TemplateContext

from catalog_plugin.check import report
from catalog_plugin.core.config_choice import configured_project
from catalog_plugin.core.config_file import host_of, read_config, theme_language
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.language import language_for
from catalog_plugin.core.memory import collect_garbage_seldom
from catalog_plugin.core.options import BASE_VARIABLE, PLUGIN_NAME, REPO_VARIABLE, Options, parse_options
from catalog_plugin.core.progress import Progress
from catalog_plugin.core.project import Project
from catalog_plugin.core.terminal import one_line
from catalog_plugin.core.workers import Workers
from catalog_plugin.pipeline import build_site
from catalog_plugin.plugin.frames import Frames
from catalog_plugin.plugin.languages import Languages
from catalog_plugin.plugin.navigation import join_navigation
from catalog_plugin.plugin.pages import CatalogPage, add_site, log, with_preview
from catalog_plugin.plugin.serving import Watcher, reload_when_found
from catalog_plugin.scan import installer
from catalog_plugin.scan.report import scan_notes
from catalog_plugin.site.compiling import CompiledTemplates
from catalog_plugin.site.output import (
    mark_as_site,
    record_all,
    refuse_scanned_inside,
    remove_recorded,
    take_turn,
)
from catalog_plugin.site.values import SCRIPT, STYLE, Site

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

_MATERIALS_404 = "<h1>404 - Not found</h1>"  # a host's own 404 page lacks it, and stays as it is


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except CatalogError as error:
        raise PluginError(f"{PLUGIN_NAME}: {error}") from None


class SkillsCatalogPlugin(BasePlugin[LegacyConfig]):
    _site: Site

    def __init__(self) -> None:
        self._workers = Workers()
        self._serving = False
        self._assets: set[str] = set()
        self._watcher: Watcher | None = None
        self._fills_folder_alone = False
        self._final_folder: Path | None = None
        self._receive: Callable[[Site], None] | None = None
        self._turn = ExitStack()
        """What a build holds until it ends: the output folder, or the watcher."""

    def stage_for(self, folder: Path, receive: Callable[[Site], None] | None) -> None:
        """Says that `site_dir` is temporary, and that the caller will move the site to this folder.

        A caller that receives the site judges its findings itself, so `fail_on` does not stop the build.
        """
        self._final_folder, self._receive = folder, receive

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            self._options = parse_options(options)
        except CatalogError as error:
            raise ValidationError(str(error)) from None
        return super().load_config({}, config_file_path)  # MkDocs has nothing left to check.

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # Having this hook also keeps the plugin, and with it the results, alive between rebuilds.
        self._serving = command == "serve"
        self._fills_folder_alone = not (self._serving or dirty)
        collect_garbage_seldom()

    # After the offline plugin has turned directory URLs off.
    @event_priority(-50)
    @_reported()
    def on_config(self, config: MkDocsConfig) -> None:
        file = Path(config.config_file_path or "mkdocs.yml").absolute()
        self._languages = Languages(config)
        self._workers.remembers = bool(self._serving or self._languages or os.environ.get(BASE_VARIABLE))
        host = replace(
            host_of(file, read_config(file) if file.is_file() else {}),
            directory_urls=config.use_directory_urls,
            repo_url=config.repo_url,
            site_url=config.site_url,
            language=self._languages.current or theme_language(config.theme),
        )
        here = os.environ.get(REPO_VARIABLE)
        self._project = configured_project(file, self._options, host, Path(here) if here else None)
        # On every page, since instant navigation never loads a later page's assets.
        style, script = (self._languages.folder + self._project.file_url(name) for name in (STYLE, SCRIPT))
        self._assets |= {style, script}  # some plugins build one configuration many times
        config.extra_css = [style, *(name for name in config.extra_css if name not in self._assets)]
        scripts = (name for name in config.extra_javascript if str(name) not in self._assets)
        config.extra_javascript = [*scripts, script]

    @_reported()
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Before MkDocs empties the output folder, which might hold the sources."""
        if self._languages.is_repeat:
            if self._site.language is not language_for(self._project.host.language):
                self._site = self._build_site()
            return
        self._turn.close()
        if self._watcher:
            self._turn.enter_context(self._watcher.lock)
            gc.collect()  # Earlier builds' pages refer to each other, and would pile up.
        site_dir = Path(config.site_dir)
        self._site = self._build_site()
        refuse_scanned_inside(self._final_folder or site_dir, self._project, self._site.catalog)
        if self._receive:
            self._receive(self._site)
        _report(self._site, self._options, stop=not (self._serving or self._receive))
        try:
            if self._final_folder is None and not self._serving:
                self._turn.enter_context(take_turn(site_dir))
            mark_as_site(site_dir)
            if self._serving:  # The folder is then a temporary one, and has no record.
                (site_dir / installer.INDEX_FILE).unlink(missing_ok=True)
            remove_recorded(site_dir, installer.INDEX_FILE)
        except OSError as error:
            if self._final_folder:
                raise
            raise PluginError(f"{PLUGIN_NAME}: Cannot write to {site_dir}: {error.strerror}.") from None

    def _build_site(self) -> Site:
        return build_site(self._project, os.environ.get(BASE_VARIABLE), self._workers)

    # After other plugins have added their files, so that a clash with those is seen too.
    @event_priority(-40)
    def _files_without_languages(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if not self._languages:
            self._add_files(files, config)

    @event_priority(-110)
    def _files_with_languages(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if self._languages:
            self._add_files(files, config)

    on_files = CombinedEvent(_files_without_languages, _files_with_languages)

    @_reported()
    def _add_files(self, files: Files, config: MkDocsConfig) -> None:
        folder = self._languages.folder
        urls = {
            path: file.url.removeprefix(folder) for _, path, file in _replaced_guides(self._project, files)
        }
        if any(self._project.host.page_url(path) != url for path, url in urls.items()):
            self._project = replace(self._project, host=replace(self._project.host, page_urls=urls))
            self._site = self._build_site()  # another plugin has moved a page that replaces a guide
        self._pages = add_site(files, self._site, self._project, config, folder)
        self._languages.adopt(page.file for page in self._pages.values())
        self._writing = Progress("Writing", len(self._pages))

    # After plugins that rebuild the navigation, which would drop the section.
    @event_priority(-60)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        replaced = _replaced_guides(self._project, files)
        replacements = {f"guides/{name}": file.page for name, _, file in replaced if file.page}
        before = set(map(id, nav.items))
        join_navigation(nav, self._site, self._options, self._pages, replacements, config.nav)
        self._languages.keep(nav, [item for item in nav.items if id(item) not in before])

    @_reported()
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str | None:
        if isinstance(page, CatalogPage):
            return None
        to_site = get_relative_url(self._languages.folder or ".", page.url).rstrip("/") + "/"
        return self._site.embed(
            html,
            "" if to_site == "./" else to_site,
            lambda message: log.warning(f"`{page.file.src_uri}` {message}"),
        )

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """All pages are rendered now, and none is written yet."""
        env.bytecode_cache = env.bytecode_cache or CompiledTemplates.shared("theme")
        env.optimized = False  # Folding constants takes longer than it saves.
        self._frames = Frames(self._pages.values(), env, config)

    # Search plugins read the page at priority 0. They get one short entry instead of the whole page.
    @event_priority(50)
    def _before_search(self, context: TemplateContext, /, *, page: Page, **_: object) -> None:
        if isinstance(page, CatalogPage):
            page.is_being_searched = True

    @event_priority(-50)
    def _after_search(self, context: TemplateContext, /, *, page: Page, **_: object) -> None:
        if isinstance(page, CatalogPage):
            page.is_being_searched = False

    # Last, when other plugins have added what they want the theme to show.
    @event_priority(-200)
    def _frame(self, context: TemplateContext, /, *, page: Page, **_: object) -> None:
        if isinstance(page, CatalogPage):
            self._frames.fill(page, context)
            self._writing.step()

    on_page_context = CombinedEvent(_before_search, _after_search, _frame)

    # After other plugins have added their own tags.
    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str | None:
        if isinstance(page, CatalogPage):
            return with_preview(output, page.spec, config.site_name, page.canonical_url)
        return None

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str | None:
        if template_name == "404.html" and not self._options.url_prefix:
            return output.replace(_MATERIALS_404, self._site.missing_page, 1)
        return None

    # After other plugins have written their files.
    @event_priority(-200)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self._fills_folder_alone and self._final_folder is None:
            record_all(Path(config.site_dir), [installer.INDEX_FILE] if self._site.installer_index else [])
        if self._watcher:
            self._watcher.follow(self._project, self._site.catalog)
        self._turn.close()

    def on_build_error(self, *, error: Exception) -> None:
        self._turn.close()

    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: object) -> None:
        self._watcher = Watcher(self._project, self._site.catalog)
        server.watch(self._watcher.signal_folder.name)
        self._watcher.start()
        reload_when_found(server)
        if self._project.templates:
            server.watch(str(self._project.templates))

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()


def _replaced_guides(project: Project, files: Files) -> Iterator[tuple[str, str, File]]:
    """Yields each one's name, and the path and file of the host's page."""
    for name, path in project.options.guides.items():
        if isinstance(path, str):
            file = files.get_file_from_path(path)
            if file is None or not file.is_documentation_page():
                raise CatalogError(
                    f"The guide `{name}` is replaced by `{path}`, which is no page in the docs folder."
                )
            yield name, path, file


def _report(site: Site, options: Options, *, stop: bool) -> None:
    # All is `info`, because `--strict` fails on warnings and only `fail_on` may fail a build.
    catalog = site.catalog
    for note in (*scan_notes(catalog.parts), *site.notes):
        log.info(one_line(note))
    # The log of a preview is about its branch.
    findings = site.changes.new_findings if site.changes else catalog.findings
    judged = catalog.findings if stop else findings
    failing = report.at_or_above(judged, options.fail_on) if options.fail_on else []
    for finding in failing or report.at_or_above(findings, "warning"):
        log.info(report.finding_line(finding))
    log.info(report.tally(catalog) + (" Only new ones are listed." if findings != catalog.findings else ""))
    if stop and (failure := report.failure(catalog, options.fail_on)):
        raise PluginError(f"{PLUGIN_NAME}: {failure}")
