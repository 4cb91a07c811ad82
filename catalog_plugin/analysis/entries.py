"""From a scan to entries: what each skill and agent does, and costs."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from catalog_plugin.analysis import addresses, scripts
from catalog_plugin.analysis.costs import FileCosts
from catalog_plugin.analysis.execution import agent_tools, model_of, resolve
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.claude import claude_code, listing
from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.catalog import Settings
from catalog_plugin.core.entries import (
    Agent,
    Call,
    Cost,
    Deprecation,
    Entry,
    EntryFile,
    Execution,
    ForkStart,
    Listed,
    Measured,
    Preload,
    Registration,
    ShellCommand,
    Skill,
)
from catalog_plugin.core.messages import say
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.usage_figures import Usage
from catalog_plugin.core.words import clipped
from catalog_plugin.core.workers import Workers
from catalog_plugin.scan.repository import Scan


class Runs(Protocol):
    """What the saved measurements and usage say of an entry."""

    def measured(self, file: EntryFile) -> tuple[Measured, ...]: ...
    def usage(self, file: EntryFile) -> Usage | None: ...


class Analysis:
    """One repository's entries and plugins. The fork part of its skills is left to a later stage."""

    def __init__(
        self, scan: Scan, survey: Survey, calls: Mapping[str, tuple[Call, ...]], runs: Runs, workers: Workers
    ) -> None:
        self.scan, self.survey, self.lookup = scan, survey, survey.lookups[scan.repository]
        self.costs = FileCosts(scan, survey.count, workers)
        self._calls, self._runs, self._scripts = calls, runs, scripts.Scripts(scan)
        self._plugins_by_id = {plugin.id: plugin for plugin in scan.plugins}
        self._pages = addresses.Addresses()
        # Where two files want one page, a skill keeps it.
        files = sorted(scan.files, key=lambda file: file.kind != "skill")
        entries = [self._agent(file) if file.kind == "agent" else self._skill(file) for file in files]
        self.skills_and_agents = sorted(entries, key=lambda entry: (entry.name.casefold(), entry.path))
        placed = map(self._placed, scan.plugins)
        self.plugins = tuple(sorted(placed, key=lambda plugin: plugin.name.casefold()))
        self.programs = self._scripts.followed(scan.programs, scripts.PROJECT)

    def _claim_page(self, page: str, identity: str) -> str:
        return self._pages.claim(addresses.below(self.scan.repository, page), identity)

    def _placed(self, plugin: Plugin) -> Plugin:
        if plugin.root is None:
            return plugin
        return replace(
            plugin,
            page=self._claim_page(f"plugin/{addresses.segment(plugin.name)}", plugin.root),
            programs=self._scripts.followed(plugin.programs, scripts.plugin_surroundings(plugin.root)),
            has_namesake=self.survey.plugin_names[plugin.name] > 1,
        )

    def _entry(self, file: EntryFile) -> Entry:
        read = file.source.intent
        plugin = self._plugins_by_id[file.plugin_ids[0]] if file.plugin_ids else None
        return Entry(
            **vars(file),
            description=read.description or listing.fallback_description(file.source.readable_body),
            page=self._claim_page(addresses.page_of(file.path), file.path),
            programs=self._scripts.followed(
                scripts.declared_by(file).programs, scripts.hook_surroundings(file)
            ),
            calls=self._calls[file.key],
            measured=self._runs.measured(file),
            usage=self._runs.usage(file),
            owner=read.owner or self.scan.owners.of(file.path) or (plugin.owner if plugin else ""),
            version=read.version or (plugin.version if plugin else ""),
            category=read.category or (plugin.category if plugin else ""),
            tags=read.tags,
            last_changed=self._last_changed(file.path),
            deprecation=self._deprecation(file),
            copy_of=self.survey.copies.get(file.key),
        )

    def _last_changed(self, path: str) -> str | None:
        dates, beside = self.scan.dates, self.scan.support.get(path, ())
        return max([dates[path], *(dates.get(file.path, "") for file in beside)]) if path in dates else None

    def _deprecation(self, file: EntryFile) -> Deprecation | None:
        read = file.source.intent
        if read.deprecated is None:
            return None
        found = self.lookup.replacement(read.replaced_by, file) if read.replaced_by else None
        return Deprecation(read.deprecated, read.replaced_by, found.key if found else None)

    def _agent(self, file: EntryFile) -> Agent:
        tools, preloads = agent_tools(file), self.lookup.preloads(file)
        line = listing.agent_line(file.label, file.source.effect.description, tools)
        return Agent(
            **vars(self._entry(file)),
            model=model_of(file.source.effect),
            tools=tools,
            preloads=preloads,
            preload_tokens=self._preload_tokens(preloads),
            always_on=self.survey.count(line) if file.registrations else 0,
            always_on_if_loaded=0 if file.not_loaded_because else self.survey.count(line),
            prompt_tokens=self.survey.inspections[file.key].tokens,
        )

    def _skill(self, file: EntryFile) -> Skill:
        source, read = file.source, file.source.effect
        inspection = self.survey.inspections[file.key]
        listed, unlisted_because = _listed_lines(file, self.scan.settings, self.survey.count)
        overrides = {listing.override(given, self.scan.settings) for given in file.registrations}
        attachments = self.costs.attachments(file, inspection.at_paths)
        folder_line = claude_code.BASE_DIRECTORY_LINE + posixpath.dirname(source.path)
        added = self.survey.count(folder_line) if file.kind == "skill" else 0
        added += sum(attachment.tokens for attachment in attachments)
        always_on = listed[0].tokens if listed else 0
        execution = resolve(file, self.lookup)
        return Skill(
            **vars(self._entry(file)),
            user_invocable=read.user_invocable and overrides != {"off"},
            model_invocable=self.lookup.claude_may_invoke(file),
            listed=listed,
            unlisted_because=unlisted_because,
            argument_hint=source.intent.argument_hint,
            arguments=read.arguments,
            allowed_tools=read.allowed_tools,
            disallowed_tools=read.disallowed_tools,
            shell_commands=tuple(
                ShellCommand(line, text, self._scripts.of(text, scripts.body_surroundings(file)))
                for line, text in inspection.shell_commands
            ),
            attachments=attachments,
            files=self.scan.support.get(source.path, ()),
            execution=execution,
            fork_start=self._fork_start(file, execution),
            cost=Cost(
                always_on=0 if file.scope == "library" else always_on,
                always_on_if_loaded=always_on,
                body=inspection.tokens,
                on_invoke=inspection.tokens + added,
            ),
            similar=self.survey.similar[file.key],
        )

    def _preload_tokens(self, preloads: tuple[Preload, ...]) -> int:
        loaded = {preload.key for preload in preloads if preload.key and not preload.skipped_because}
        return sum(self.survey.inspections[key].tokens for key in loaded)

    def _fork_start(self, skill: EntryFile, execution: Execution) -> ForkStart:
        # A plugin or a library is used in other projects, whose instruction files are not known.
        reads_memory = skill.scope in ("project", "nested") and execution.reads_instructions
        return ForkStart(
            agent_prompt=self.survey.inspections[execution.agent_key].tokens if execution.agent_key else None,
            preloads=self._preload_tokens(execution.preloads),
            memory=self.costs.memory if reads_memory else 0,
        )


def _listed_lines(
    file: EntryFile, settings: Settings, count: TokenCounter
) -> tuple[tuple[Listed, ...], str | None]:
    """Returns the file's lines in the skill listing, or why it has none."""
    if file.not_loaded_because:
        return (), say("Claude Code does not load it")
    whole = listing.full_text(file.source)
    text = clipped(whole, listing.text_cap(settings))
    lines, reasons = [], []
    once_copied = Registration("library", file.name, alias=listing.alias(file.name, file.alias or ""))
    for registration in file.registrations or (once_copied,):
        if reason := _unlisted_because(file, registration, settings):
            reasons.append(reason)
        else:
            shown = "" if listing.override(registration, settings) == "name-only" else text
            name = listing.label(registration) if shown else registration.name
            uncapped = whole if registration.scope == "plugin" else shown
            added = (
                listing.characters(name, said) - listing.characters(name, "") for said in (shown, uncapped)
            )
            lines.append(Listed(registration, name, shown, count(listing.line(name, shown)), *added))
    return tuple(lines), None if lines else reasons[0]


def _unlisted_because(file: EntryFile, registration: Registration, settings: Settings) -> str | None:
    read = file.source.effect
    if not read.model_invocable:
        return say("`disable-model-invocation` is on")
    if (state := listing.override(registration, settings)) in ("off", "user-invocable-only"):
        return say("`skillOverrides` sets it to `{state}`", state=state)
    if registration.plugin and not read.description:
        return say("it is in a plugin and has no description")
    if file.kind == "skill" and read.paths:
        return say("`paths` holds it back until Claude touches a matching file")
    return None
