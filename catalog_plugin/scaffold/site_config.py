"""The mkdocs.yml for a repository that has none, and the lines for one that has."""

import os
from collections.abc import Callable, Mapping
from itertools import chain, count
from pathlib import Path

import yaml

from catalog_plugin.config.default_site import default_config
from catalog_plugin.config.file import read_config
from catalog_plugin.config.options import PLUGIN_NAME
from catalog_plugin.scan.clutter import SITE_MARKER

NEW_FILE = "mkdocs.yml"


def folders(home: Path, config: Mapping[str, object] | None) -> tuple[Path, Path]:
    """For the pages, and for the built site."""
    if config is not None:
        return home / str(config.get("docs_dir") or "docs"), home / str(config.get("site_dir") or "site")
    # A repository's own docs/ would be published and could fail a strict build; its site/ would be emptied.
    return (
        home / _unused(home, "catalog-docs", lambda folder: False),
        home / _unused(home, "site", lambda folder: (folder / SITE_MARKER).is_file()),
    )


def new_site(repo: Path, docs: Path, site: Path, site_url: str | None) -> dict[Path, bytes]:
    config = {"site_name": repo.name, **({"site_url": site_url} if site_url else {})}
    config |= {"docs_dir": docs.name, "site_dir": site.name, **default_config(repo.name)}
    text = f"# Pages of your own go in {docs.name}/. The site is built into {site.name}/.\n"
    text += yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    return {repo / NEW_FILE: text.encode(), docs / ".gitkeep": b""}


def _unused(repo: Path, name: str, is_ours: Callable[[Path], bool]) -> str:
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(name for name in names if not os.path.lexists(repo / name) or is_ours(repo / name))


def lines_to_add(config_file: Path) -> str:
    plugins = read_config(config_file).get("plugins")
    if isinstance(plugins, dict):
        return f"plugins:\n  {PLUGIN_NAME}: {{}}"
    # Naming any plugin turns off the search that MkDocs has by default.
    names = ["search", PLUGIN_NAME] if plugins is None else [PLUGIN_NAME]
    return "\n".join(["plugins:", *(f"  - {name}" for name in names)])
