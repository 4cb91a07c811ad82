"""The full names of plugins' tools and agents, and the tool names that cannot match their server."""

import re
from collections.abc import Iterable, Iterator

from catalog_plugin.claude import claude_code
from catalog_plugin.claude.programs import tool_prefix
from catalog_plugin.core.entries import EntryFile
from catalog_plugin.core.findings import Problem, unplaced
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Plugin, PluginId

_SERVER_PART = re.compile(r"mcp__[\w-]+?(?=__|[\s|)]|$)")


class FullNames:
    """A server that is not declared here may be the user's, so only near misses are known to be wrong."""

    def __init__(self, plugins: Iterable[Plugin], files: Iterable[EntryFile]) -> None:
        agents = [file for file in files if file.kind == "agent"]
        taken = {*claude_code.BUILT_IN_AGENTS, *(file.name for file in agents if file.scope == "project")}
        self.agents = grouped(
            (full.plugin_id, (file.name, full.name))
            for file in agents
            for full in file.registrations
            if full.plugin_id and file.name not in taken
        )
        """By plugin, each short name that means no other agent, with the full one."""
        self._by_bare_name: dict[PluginId, dict[str, str]] = {}
        self._by_start: dict[str, tuple[str, tuple[str, ...]]] = {}
        self._known: set[str] = set()
        for plugin in plugins:
            servers = plugin.programs.servers
            full = {tool_prefix(server.name): tool_prefix(server.name, plugin.name) for server in servers}
            self._by_bare_name[plugin.id] = full
            self._known.update(full.values())
            if servers and all(server.kind != "bundle" for server in servers):
                self._by_start[tool_prefix("", plugin.name)] = plugin.name, tuple(full.values())

    def mistakes(self, written: Iterable[str], plugin: PluginId | None) -> Iterator[Problem]:
        """Yields an unplaced problem for each wrong start of a name. They are written in `plugin`."""
        full = self._by_bare_name.get(plugin, {}) if plugin else {}
        prefixes = dict.fromkeys(prefix for text in written for prefix in _SERVER_PART.findall(text))
        for prefix in prefixes:
            if prefix in self._known or (prefix in full and full[prefix] in prefixes):
                continue
            starts = (prefix[: at + 1] for at, character in enumerate(prefix) if character == "_")
            if prefix in full:
                message = "`{subject}` matches no tool: the names of a plugin's tools hold the plugin's too."
                yield unplaced(
                    "unknown-mcp-tool", message, "Write `{meant}` in its place.", prefix, meant=full[prefix]
                )
            elif start := next((start for start in starts if start in self._by_start), None):
                name, known = self._by_start[start]
                message = "`{subject}` matches no tool: the plugin `{plugin}` has no such server."
                fix = "Use one of `{known}`."
                yield unplaced("unknown-mcp-tool", message, fix, prefix, plugin=name, known=known)
