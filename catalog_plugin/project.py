"""What to scan and with which options, read from mkdocs.yml without loading MkDocs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from catalog_plugin.errors import CatalogError
from catalog_plugin.options import PLUGIN_NAME, Options, parse_options

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_MOST_PARENTS = 16


@dataclass(frozen=True)
class Project:
    root: Path
    """The scanned folder, resolved."""
    options: Options = field(default_factory=Options)
    config_file: Path | None = None
    """The mkdocs.yml that enables the plugin."""
    directory_urls: bool = True
    honour_gitignore: bool = True
    """False for a tree exported from git, where every file is tracked."""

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


def find_config(folder: Path) -> Path | None:
    return next((folder / name for name in CONFIG_NAMES if (folder / name).is_file()), None)


def open_project(repo: Path) -> Project:
    if not repo.is_dir():
        raise CatalogError(f"{repo} is not a folder. Name the repository that holds the skills.")
    repo = repo.resolve()
    config_file = find_config(repo)
    config = read_config(config_file) if config_file else {}
    written = _plugin_options(config.get("plugins"))
    if config_file is None or written is None:
        return Project(repo, Options(url_prefix=""))  # the built-in site is the catalog alone
    try:
        options = parse_options(written)
    except CatalogError as error:
        raise CatalogError(f"{config_file}: {error}") from None
    offline = _plugin_options(config.get("plugins"), "offline") is not None  # it turns directory URLs off
    directory_urls = config.get("use_directory_urls") is not False and not offline
    return configured_project(config_file, options, directory_urls=directory_urls)


def _plugin_options(plugins: object, name: str = PLUGIN_NAME) -> object:
    """None unless the plugin is enabled."""
    for item in plugins if isinstance(plugins, list) else [plugins]:
        if item == name:
            return {}
        if isinstance(item, dict) and name in item:
            written = item[name] or {}
            return None if isinstance(written, dict) and written.get("enabled") is False else written
    return None


class _ConfigLoader(yaml.SafeLoader):
    """Knows `!ENV`. Other tags name Python objects, which reading options must not import."""


_ConfigLoader.add_constructor("!ENV", construct_env_tag)
_ConfigLoader.add_multi_constructor("", lambda loader, tag, node: None)


def read_config(file: Path, parents: int = 0) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            config = yaml.load(stream, _ConfigLoader)
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise CatalogError(f"Cannot read {file}: {error}") from None
    if not isinstance(config, dict):
        return {}
    if parents > _MOST_PARENTS:
        raise CatalogError(f"{file}: `INHERIT` goes round in a circle.")
    parent = config.pop("INHERIT", None)
    return _merged(read_config(file.parent / str(parent), parents + 1), config) if parent else config


def _merged(parent: Any, child: Any) -> Any:
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
