"""Puts edits that are not saved yet to the gate. It needs no commit, and so no git."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import Risk
from catalog_plugin.core.plugins import Plugin, PluginId
from catalog_plugin.diff import sides
from catalog_plugin.diff.declarations import SetupFiles
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.scan.json_file import JsonReader
from catalog_plugin.scan.tree import Tree


class Side(NamedTuple):
    """A repository, with its edits or without."""

    reader: JsonReader
    entries: Mapping[str, Skill | Agent]
    """By path."""
    plugins: Sequence[Plugin] = ()
    setup_files: Collection[str] = ()


def risks(before: Side, after: Side) -> dict[str, Risk]:
    """Returns them by file. What a plugin grants as it starts to load counts against what stopped it."""
    old, new = (
        SetupFiles(side.reader, side.plugins, side.setup_files, lambda _: True) for side in (before, after)
    )
    granting = [
        path
        for folder in {*old.projects, *new.projects}
        for path in _granting(sides.project_sides(folder, old, new))
    ]
    found: dict[str, Risk] = {}
    with_grants: set[PluginId] = set()
    for path, entry in after.entries.items():
        earlier = before.entries.get(path)
        if _granting(sides.entry_sides(earlier, entry)):
            granting.append(path)
            with_grants.update(entry.plugin_ids)
        if isinstance(earlier, Agent) and not earlier.not_loaded_because and _tools(earlier) != _tools(entry):
            found[path] = "fewer-tools"
    for was, now in sides.plugin_pairs(before.plugins, after.plugins):
        paths = _granting(sides.plugin_sides((was, now), old, new))
        if was and now and now.installs and (paths or now.id in with_grants):
            paths += (stop.path for stop in was.stopped_by)
        granting += paths
    return {**dict.fromkeys(granting, "grant"), **found}


def foreseen_risks(now: Side, contents: Mapping[str, bytes]) -> dict[str, Risk]:
    """To spare a second scan, it takes for granted that whatever a fault in these files stopped will load."""
    reader = JsonReader(Tree(now.reader.tree.root, contents), now.reader.ignoring, [])
    if contents.keys() <= now.entries.keys():
        entries = {path: now.entries[path] for path in contents}
        edited = {
            path: replace(entry, source=read_source(path, contents[path]), not_loaded_because=None)
            for path, entry in entries.items()
        }
        return risks(Side(now.reader, entries), Side(reader, edited))
    mended = {plugin.id for plugin in now.plugins if any(stop.path in contents for stop in plugin.stopped_by)}
    plugins = [replace(plugin, stopped_by=()) if plugin.id in mended else plugin for plugin in now.plugins]
    loading = {
        path: replace(entry, not_loaded_because=None)
        for path, entry in now.entries.items()
        if not mended.isdisjoint(entry.plugin_ids)
    }
    return risks(now, Side(reader, loading, plugins, now.setup_files))


def _granting(owner: sides.Sides) -> list[str]:
    return [found.declaration.path for found in owner.differences() if found.power]


def _tools(agent: Skill | Agent) -> object:
    return agent.source.effect.tools, agent.source.effect.withheld_tools
