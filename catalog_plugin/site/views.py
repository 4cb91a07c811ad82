"""The catalog, indexed the ways that pages look things up."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Mention, Skill
from catalog_plugin.core.findings import SEVERITIES, Finding, worst_first
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.repositories import key_of
from catalog_plugin.scan.tree import folders_above
from catalog_plugin.site.call_diagram import Diagram, call_diagram
from catalog_plugin.site.differences import drifts
from catalog_plugin.site.owners import owners_of
from catalog_plugin.site.use_and_cost import UseAndCost

if TYPE_CHECKING:
    from catalog_plugin.diff.model import Changes


class View:
    def __init__(self, catalog: Catalog, options: Options, changes: "Changes | None") -> None:
        self.catalog, self._options, self.changes = catalog, options, changes
        self.owners, self.usage = owners_of(catalog), UseAndCost(catalog)
        self.skills = {skill.key: skill for skill in catalog.skills}
        self.agents = {agent.key: agent for agent in catalog.agents}
        self.entries = catalog.by_key
        changed = (*(change.after for change in changes.entries), *changes.setup) if changes else ()
        self._changed_pages = {thing.page for thing in changed if thing}
        self._plugins = {plugin.id: plugin for plugin in catalog.plugins}
        self.severities = Counter(finding.severity for finding in catalog.findings)
        ordered = worst_first(catalog.findings)
        self.findings_by_rule = grouped((finding.rule, finding) for finding in ordered)
        self._parts = grouped(
            (key, (finding, parts))
            for finding in ordered
            for key, parts in grouped((part.key, part) for part in finding.with_effects).items()
        )
        self.findings = {key: [finding for finding, _ in pairs] for key, pairs in self._parts.items()}
        self._contents = grouped((plugin, entry) for entry in catalog.entries for plugin in entry.plugin_ids)
        self.forking_into = grouped((skill.execution.agent_key, skill) for skill in catalog.skills)
        self.preloaded_by = grouped(
            (item.key, agent)
            for agent in catalog.agents
            for item in agent.preloads
            if not item.skipped_because
        )
        self.copies = grouped((entry.copy_of.key, entry) for entry in catalog.entries if entry.copy_of)
        """By the key of their original."""

    def plugins_of(self, entry: Skill | Agent) -> list[Plugin]:
        return [self._plugins[plugin] for plugin in entry.plugin_ids]

    def contents_of(self, plugin: Plugin) -> list[Skill | Agent]:
        return self._contents[plugin.id]

    def kin_of(self, entry: Skill | Agent) -> list[Skill | Agent]:
        """Returns its original, or its copies."""
        return [self.entries[entry.copy_of.key]] if entry.copy_of else self.copies.get(entry.key, [])

    def drifted(self) -> list[tuple[Skill | Agent, Skill | Agent, tuple[str, ...]]]:
        """Returns each original with a copy that differs, and the lines of the difference."""
        pairs = [
            (self.entries[entry.copy_of.key], entry)
            for entry in self.catalog.entries
            if entry.copy_of and not entry.copy_of.is_same
        ]
        return [(*pair, lines) for pair, lines in zip(pairs, drifts(pairs), strict=True)]

    def call_diagram(self, plugin: Plugin) -> Diagram:
        return call_diagram(self.contents_of(plugin), self.entries)

    def findings_about(self, plugin: Plugin, texts: Iterable[str] = ()) -> list[Finding]:
        """Returns those of its files and of its entry in the marketplace, short of those that stop it."""
        stops = {stop.identity for stop in plugin.stopped_by}
        path, lines = plugin.entry_lines or ("", range(0))
        files = (*plugin.declared_in, *texts)
        findings = [
            found for file in files for found in self.findings.get(key_of(plugin.repository, file), ())
        ]
        findings += (
            found for found in self.findings.get(key_of(plugin.repository, path), ()) if found.line in lines
        )
        return [found for found in findings if found.identity not in stops]

    def findings_above(self, entry: Skill | Agent) -> list[tuple[Finding, list[Finding]]]:
        """Returns those for the top of its page, each with its parts that lie in this entry.

        The advice to fork has a section of its own.
        """
        return [pair for pair in self._parts.get(entry.key, ()) if pair[0].rule != "fork-recommended"]

    def finding_facets(self, finding: Finding) -> Mapping[str, Collection[str]]:
        """Returns the values by which the health page narrows. A finding counts for all that it affects."""
        plugins = (plugin for part in finding.with_effects for plugin in self._plugins_with(part))
        owners = (name for part in finding.with_effects for name in self.owners.named_in(part.owner))
        return _facets(source=[finding.repository], plugin=(plugin.label for plugin in plugins), owner=owners)

    def _plugins_with(self, finding: Finding) -> list[Plugin]:
        if entry := self.entries.get(finding.key):
            return self.plugins_of(entry)
        homes = self._plugins_by_place
        places = ((finding.key, finding.line), (finding.key, 0))
        folders = (
            (key_of(finding.repository, folder), 0) for folder in folders_above(finding.path) if folder
        )
        return next((homes[place] for place in (*places, *folders) if place in homes), [])

    @cached_property
    def _plugins_by_place(self) -> dict[tuple[str, int], list[Plugin]]:
        """By a line of its marketplace entry, or with line 0 by its folder and its own files."""
        homes = defaultdict(list)
        for plugin in self.catalog.plugins:
            manifest, lines = plugin.entry_lines or ("", range(0))
            paths = filter(None, (plugin.root, *plugin.declared_in))
            for path, line in (*((path, 0) for path in paths), *((manifest, line) for line in lines)):
                homes[key_of(plugin.repository, path), line].append(plugin)
        return homes

    def only_mentioned_by(self, entry: Skill | Agent) -> list[Mention]:
        """Returns what its files name, short of what it calls."""
        called = {call.key for call in entry.calls}
        return [
            mention for mention in self.catalog.mentions_by.get(entry.key, ()) if mention.key not in called
        ]

    def only_mentioning(self, entry: Skill | Agent) -> list[Mention]:
        """Returns the files that name it, short of its callers'."""
        callers = {caller.key for caller in self.catalog.callers.get(entry.key, ())}
        return [
            mention for mention in self.catalog.mentions_of.get(entry.key, ()) if mention.by not in callers
        ]

    def agents_only_mentioned_by(self, entry: Skill) -> list[Agent]:
        keys = dict.fromkeys(mention.key for mention in self.only_mentioned_by(entry))
        return [self.agents[key] for key in keys if key in self.agents]

    @cached_property
    def agent_names(self) -> set[str]:
        names = (name for agent in self.catalog.agents for name in agent.names)
        return {*claude_code.BUILT_IN_AGENTS, *self._options.external_agents, *names}

    @cached_property
    def in_index_order(self) -> list[Skill | Agent]:
        """What people can use comes first, each group by name."""

        def place(entry: Skill | Agent) -> tuple[bool, bool, bool]:
            is_for_claude = isinstance(entry, Skill) and not entry.user_invocable
            return bool(entry.deprecation or entry.not_loaded_because), entry.kind == "agent", is_for_claude

        return sorted(self.catalog.entries, key=place)

    def _in_preview(self, thing: Skill | Agent | Plugin) -> tuple[str, ...]:
        if not self.changes or not thing.page:
            return ()
        return ("changed" if thing.page in self._changed_pages else "unchanged",)

    def severity_of_plugin(self, plugin: Plugin) -> str | None:
        return _worst(self.findings_about(plugin)) if plugin.installs else "error"

    def plugin_facets(self, plugin: Plugin) -> Mapping[str, tuple[str, ...]]:
        return _facets(
            source=[plugin.repository],
            plugin=[plugin.name, plugin.label] if plugin.page else [],
            category=[plugin.category],
            owner=self.owners.named_in(plugin.owner),
            kind=["plugin"] if plugin.page else ["plugin", "remote plugin"],
            diff=self._in_preview(plugin),
            findings=["yes"] if self.severity_of_plugin(plugin) else ["no"] if plugin.page else [],
        )

    def severity_of(self, key: str) -> str | None:
        return _worst(self.findings.get(key, ()))

    def facets(self, entry: Skill | Agent) -> Mapping[str, tuple[str, ...]]:
        """Returns the values by which the index and embedded tables filter."""
        facets = _facets(
            source=[entry.repository],
            plugin=[*entry.plugins, *(plugin.label for plugin in self.plugins_of(entry))],
            category=[entry.category],
            tag=entry.tags,
            owner=self.owners.named_in(entry.owner),
            kind=[entry.kind],
            scope=[entry.scope],
            diff=self._in_preview(entry),
            findings=["yes" if self.severity_of(entry.key) else "no"],
        )
        if isinstance(entry, Skill):
            runs, fork = entry.execution, entry.fork
            facets |= _facets(
                mode=[runs.mode, runs.style], agent=[runs.agent], badge=[fork.verdict], basis=[fork.basis]
            )
        return facets


def _worst(findings: Iterable[Finding]) -> str | None:
    """Returns the highest severity, notes aside."""
    severities = (finding.severity for finding in findings if finding.severity != "info")
    return min(severities, key=SEVERITIES.index, default=None)


def _facets(**values: Iterable[str | None]) -> dict[str, tuple[str, ...]]:
    return {name: tuple(dict.fromkeys(filter(None, held))) for name, held in values.items()}
