"""Works beside mkdocs-static-i18n, which builds the site once for each language and drops generated pages."""

from collections.abc import Iterable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation, Section


class Languages:
    """Each language gets a whole copy of the catalog, so that its relative links stay in that language."""

    def __init__(self, config: MkDocsConfig) -> None:
        found = (
            plugin
            for plugin in config.plugins.values()
            if type(plugin).__module__.startswith("mkdocs_static_i18n")
        )
        self._plugin: Any = next(found, None)

    def __bool__(self) -> bool:
        return self._plugin is not None

    @property
    def is_repeat(self) -> bool:
        """Whether another language has just been built from the same files."""
        return bool(self and self._plugin.building)

    @property
    def current(self) -> str | None:
        """The language being built. Before the first build, the plugin has chosen none."""
        return (self._plugin.current_language or self._plugin.default_language) if self else None

    @property
    def folder(self) -> str:
        """Of the language being built, with a slash. Empty for the default one."""
        return self._folder_of(self._plugin.current_language) if self else ""

    def _folder_of(self, language: str | None) -> str:
        return "" if language in (None, self._plugin.default_language) else f"{language}/"

    def adopt(self, pages: Iterable[File]) -> None:
        """Gives pages what the language switch and the sitemap read."""
        for file in pages if self else ():
            path, language = file.dest_uri.removeprefix(self.folder), self._plugin.current_language
            alternates = {
                other: _alternate(file, self._folder_of(other) + path)
                for other in self._plugin.build_languages
            }
            vars(file).update(locale=language, locale_alternate_of=language, alternates=alternates)
            self._plugin.i18n_files_per_language[language].append(file)

    def keep(self, nav: Navigation, items: list[StructureItem]) -> None:
        """With a folder for each language, it keeps of the navigation only what is in those folders."""
        if self and self._plugin.config.docs_structure == "folder":
            names = {self._plugin.current_language.capitalize(), self._plugin.default_language.capitalize()}
            homes = [item for item in nav.items if isinstance(item, Section) and item.title in names]
            for home in homes[:1]:
                home.children += items


def _alternate(file: File, dest_uri: str) -> File:
    return File(file.src_uri, None, file.dest_dir, file.use_directory_urls, dest_uri=dest_uri)
