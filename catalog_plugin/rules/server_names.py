"""Tool names that cannot match the MCP server that they were meant for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from catalog_plugin.client.programs import tool_prefix
from catalog_plugin.model import Plugin, PluginId
from catalog_plugin.support.suggestions import Spellings

_SERVER_PART = re.compile(r"mcp__[\w-]+?(?=__|[\s|)]|$)")


class Mistake(NamedTuple):
    prefix: str
    """The wrong start of a tool's name."""
    plugin: str | None
    """The one that it names. None where it leaves out its own plugin's name."""
    meant: str | None
    known: tuple[str, ...]


class ServerNames:
    """A server that is not declared here may be the user's own, so only near misses are known to be wrong."""

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        self._by_bare_name: dict[PluginId, dict[str, str]] = {}
        self._by_start: dict[str, tuple[str, list[str]]] = {}
        self._known: set[str] = set()
        for plugin in plugins:
            servers = plugin.programs.servers
            full = {tool_prefix(server.name): tool_prefix(server.name, plugin.name) for server in servers}
            self._by_bare_name[plugin.id] = full
            self._known.update(full.values())
            if servers and all(server.kind != "bundle" for server in servers):
                self._by_start[tool_prefix("", plugin.name)] = plugin.name, [*full.values()]

    def mistakes(self, written: Iterable[str], plugin: PluginId | None) -> Iterator[Mistake]:
        own = self._by_bare_name.get(plugin, {}) if plugin else {}
        prefixes = dict.fromkeys(prefix for text in written for prefix in _SERVER_PART.findall(text))
        for prefix in prefixes:
            if prefix in self._known or (prefix in own and own[prefix] in prefixes):
                continue
            starts = (prefix[: at + 1] for at, character in enumerate(prefix) if character == "_")
            if prefix in own:
                yield Mistake(prefix, None, own[prefix], ())
            elif start := next((start for start in starts if start in self._by_start), None):
                name, known = self._by_start[start]
                meant = Spellings(known).closest(prefix, cutoff=0.9)
                yield Mistake(prefix, name, meant, tuple(known))
