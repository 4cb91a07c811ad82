"""What to scan and with which options, read from mkdocs.yml without loading MkDocs."""

from dataclasses import dataclass, field
from pathlib import Path

from catalog_plugin.config.options import Options
from catalog_plugin.support.errors import CatalogError


@dataclass(frozen=True)
class Exported:
    """Marks a tree copied out of a commit, where every file is tracked and git cannot be asked."""

    unfetched_submodules: tuple[str, ...]


@dataclass(frozen=True)
class Project:
    root: Path
    """The scanned folder, resolved."""
    options: Options = field(default_factory=Options)
    config_file: Path | None = None
    """The mkdocs.yml that enables the plugin."""
    directory_urls: bool = True
    export: Exported | None = None

    def source_uri(self, page: str) -> str:
        """The Markdown path by which MkDocs knows a page of the catalog."""
        return self.file_url(f"{page}/index.md" if page else "index.md")

    def page_url(self, page: str) -> str:
        """From the site's root."""
        return self.source_uri(page).removesuffix("index.md") + ("" if self.directory_urls else "index.html")

    def file_url(self, name: str) -> str:
        return f"{self.options.url_prefix}/{name}" if self.options.url_prefix else name


def configured_project(config_file: Path, options: Options, *, directory_urls: bool) -> Project:
    root = (config_file.parent / options.root).resolve()
    if not root.is_dir():
        raise CatalogError(f"{config_file}: `root: {options.root}` is not a folder (looked for {root}).")
    return Project(root, options, config_file, directory_urls)
