"""The mkdocs.yml for a repository that has none, and the lines for one that has."""

import os
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path

import yaml

from catalog_plugin.config.default_site import default_config
from catalog_plugin.config.file import read_config
from catalog_plugin.config.options import PLUGIN_NAME
from catalog_plugin.scan.clutter import SITE_MARKER


def new_site(repo: Path, site_url: str | None) -> dict[Path, bytes]:
    # A repository's own docs/ would be published and could fail a strict build; its site/ would be emptied.
    docs = _unused(repo, "catalog-docs", lambda folder: False)
    site = _unused(repo, "site", lambda folder: (folder / SITE_MARKER).is_file())
    config = {"site_name": repo.name, **({"site_url": site_url} if site_url else {})}
    config |= {"docs_dir": docs, "site_dir": site, **default_config(repo.name)}
    text = f"# Pages of your own go in {docs}/. The site is built into {site}/.\n"
    text += yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    return {repo / "mkdocs.yml": text.encode(), repo / docs / ".gitkeep": b""}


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
