"""Reads a site's configuration file without loading MkDocs, and finds the plugin's entry in it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, BinaryIO

import yaml
from yaml_env_tag import construct_env_tag

from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.options import PLUGIN_NAME, Options
from catalog_plugin.core.project import Host, Mermaid
from catalog_plugin.core.suggestions import Spellings

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
_MOST_PARENTS = 16
_NEAR_MISS = 0.8
_OUR_NAMES = Spellings([PLUGIN_NAME, f"mkdocs-{PLUGIN_NAME}"])
_OPTIONS_WITH_A_MAPPING = ("guides", "limits")

Opener = Callable[[Path], BinaryIO]


class _ConfigLoader(yaml.SafeLoader):
    """Knows `!ENV`. Other tags name Python objects, which reading options must not import."""


_ConfigLoader.add_constructor("!ENV", construct_env_tag)
_ConfigLoader.add_multi_constructor("", lambda loader, tag, node: None)


def from_disk(file: Path) -> BinaryIO:
    return file.open("rb")


def read_config(file: Path, open_file: Opener = from_disk, parents: int = 0) -> dict[str, Any]:
    try:
        with open_file(file) as stream:
            config = yaml.load(stream, _ConfigLoader)
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise CatalogError(f"Cannot read {file}: {error}") from None
    if not isinstance(config, dict):
        return {}
    if parents > _MOST_PARENTS:
        raise CatalogError(f"{file}: `INHERIT` goes round in a circle.")
    parent = config.pop("INHERIT", None)
    return (
        _merged(read_config(file.parent / str(parent), open_file, parents + 1), config) if parent else config
    )


def _merged(parent: Any, child: Any) -> Any:
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}


def config_files(folder: Path) -> list[Path]:
    return [folder / name for name in CONFIG_NAMES if (folder / name).is_file()]


def _plugin_entries(config: dict[str, Any]) -> list[tuple[str, object]]:
    """Returns each plugin's name and its options."""
    return [(str(name).removeprefix("/"), item[name]) for item in _items(config) for name in item]


def enabled_plugins(config: dict[str, Any]) -> list[str]:
    return [name for name, options in _plugin_entries(config) if is_enabled(options)]


def is_enabled(options: object) -> bool:
    return not (isinstance(options, dict) and options.get("enabled") is False)


def our_entry(file: Path, config: dict[str, Any]) -> object:
    """Returns the options as written, or None if it is not listed. A slip that drops them is an error."""
    entries = _plugin_entries(config)
    ours = [options for name, options in entries if name == PLUGIN_NAME]
    if PLUGIN_NAME in config:
        raise _slip(file, PLUGIN_NAME, "does nothing at the top level. Put it under `plugins:`.")
    if len(ours) > 1:
        raise _slip(file, PLUGIN_NAME, "is listed twice. Keep one entry, with all its options.")
    if not ours:
        for name, _ in entries:
            if _OUR_NAMES.closest(name, _NEAR_MISS):
                raise _slip(file, name, f"is no plugin. Did you mean `{PLUGIN_NAME}`?")
        return None
    # Another plugin can have an option's name, but its own options are a mapping.
    stray = [
        name
        for name, value in entries
        if name in ("enabled", *(option.name for option in fields(Options)))
        and (name in _OPTIONS_WITH_A_MAPPING or not isinstance(value, dict | None))
    ]
    if isinstance(config["plugins"], list):
        stray += [
            name for item in _items(config) if PLUGIN_NAME in item for name in item if name != PLUGIN_NAME
        ]
    stray += [name for name in ("include", "exclude") if name in config and not ours[0]]
    if stray:
        cause = f"is not indented below `{PLUGIN_NAME}`, so it is not one of its options."
        fix = "Indent options further than the plugin's name, and give each plugin its own item."
        raise _slip(file, str(stray[0]), f"{cause} {fix}")
    return ours[0] or {}


def _items(config: dict[str, Any]) -> list[dict[Any, Any]]:
    plugins = config.get("plugins")
    items = plugins if isinstance(plugins, list) else [plugins]
    return [{item: None} if isinstance(item, str) else item for item in items if isinstance(item, str | dict)]


def _slip(file: Path, word: str, message: str) -> CatalogError:
    text = file.read_text("utf-8", "replace") if file.is_file() else ""  # it may be a commit's
    found = re.search(rf"^[ \t-]*{re.escape(word)}(?![\w-])", text, re.MULTILINE)
    line = text.count("\n", 0, found.end()) + 1 if found else None
    return CatalogError(f"{file}{f':{line}' if line else ''}: `{word}` {message}")


def host_of(file: Path, config: dict[str, Any]) -> Host:
    def text(*keys: str) -> str | None:
        return next((value for value in map(config.get, keys) if value and isinstance(value, str)), None)

    return Host(
        # The offline plugin turns directory URLs off.
        config.get("use_directory_urls") is not False and "offline" not in enabled_plugins(config),
        text("repo_url"),
        text("edit_uri", "edit_uri_template"),
        (file.parent / (text("docs_dir") or "docs")).resolve(),
        _mermaid(config),
        site_url=text("site_url"),
        language=theme_language(config.get("theme")),
    )


def theme_language(theme: object) -> str:
    """Material calls it `language`, and MkDocs's own themes `locale`."""
    settings = theme if isinstance(theme, Mapping) else {}
    return str(settings.get("language") or settings.get("locale") or "en")


def _mermaid(config: dict[str, Any]) -> Mermaid:
    if "'mermaid'" in str(config.get("markdown_extensions")):
        return "fence"
    has_plugin = "mermaid2" in enabled_plugins(config)
    return "script" if has_plugin or "mermaid" in str(config.get("extra_javascript")) else None
