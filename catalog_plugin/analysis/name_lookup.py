"""Looks up the agent or skill that a name means, from the place of the file that uses it."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from catalog_plugin.claude import claude_code, listing
from catalog_plugin.core.catalog import Settings
from catalog_plugin.core.entries import EntryFile, Preload
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import say
from catalog_plugin.core.options import Options
from catalog_plugin.core.suggestions import Spellings
from catalog_plugin.scan.tree import is_within


def offered_elsewhere(files: Iterable[EntryFile]) -> list[EntryFile]:
    """Returns the files as another repository sees them: only through their plugins."""
    return [
        replace(file, scope="plugin", registrations=names)
        for file in files
        if (names := tuple(name for name in file.registrations if name.plugin_id))
    ]


class NameLookup:
    def __init__(self, files: Sequence[EntryFile], settings: Settings, options: Options) -> None:
        self.settings, self.options = settings, options
        self._by_key = {file.key: file for file in files}
        agents = [file for file in files if file.kind == "agent"]
        self._agents = grouped((name, file) for file in agents for name in _names(file))
        self._folded_agents = grouped(
            (_as_agent_type(name), file) for file in agents for name in _names(file)
        )
        self.skills = grouped((name, file) for file in files if file.kind != "agent" for name in _names(file))
        self._by_short_name = grouped(
            ((file.kind == "agent", name), file) for file in files for name in short_names(file)
        )
        loading = (file for file in files if file.kind == "skill" and file.registrations)
        self._by_name_field = grouped(
            (name, file) for file in loading if (name := file.source.effect.name) in (file.name, file.alias)
        )

    def agent(self, name: str, user: EntryFile) -> EntryFile | None:
        return _nearest(self._agents.get(name, ()), user)

    def started_agent(self, name: str, user: EntryFile) -> EntryFile | None:
        """Returns the agent that the Agent tool starts. It is more lenient than the `agent` field."""
        return self.agent(name, user) or _nearest(self._folded_agents.get(_as_agent_type(name), ()), user)

    def agent_from_elsewhere(self, name: str) -> str | None:
        known = (*claude_code.AGENT_TOOL_TYPES, *self.options.external_agents)
        return next((agent for agent in known if _as_agent_type(agent) == _as_agent_type(name)), None)

    def invoked_skill(self, name: str, user: EntryFile) -> EntryFile | None:
        """Returns what the Skill tool loads. A plugin skill's bare name works only if `name` gives it."""
        exact = _nearest(self.skills.get(name, ()), user)
        return exact or _preferring_same_plugin(self._by_name_field.get(name, ()), user)

    def by_short_name(
        self, kind: str, written: str, user: EntryFile, *, is_sole: bool = True
    ) -> EntryFile | None:
        """Returns the file for a name with no plugin or a wrong one. `is_sole` never picks among several."""
        plugin, _, short = written.rpartition(":")
        files = [
            file
            for file in self._by_short_name.get((kind == "agent", short), ())
            if file.registrations or (file.plugin_ids and _is_visible(file, user))
        ]
        if plugin and is_sole:
            files = [file for file in files if plugin.rstrip(":") in (of.name for of in file.plugin_ids)]
        files = [file for file in files if file.repository == user.repository] or files
        file = _preferring_same_plugin(files, user)
        is_in_doubt = file and file.plugin_ids != user.plugin_ids and len(files) > 1
        return None if is_sole and is_in_doubt else file

    def replacement(self, name: str, user: EntryFile) -> EntryFile | None:
        """Returns the skill or agent, of either kind, that the name means beyond doubt."""
        skill = self.skill(name, user) or self.by_short_name("skill", name, user)
        agent = self.agent(name, user) or self.by_short_name("agent", name, user)
        found = (agent, skill) if user.kind == "agent" else (skill, agent)
        return next((file for file in found if file and file.key != user.key), None)

    def at(self, key: str) -> EntryFile | None:
        """Returns None for a file that only another repository loads."""
        return self._by_key.get(key)

    def not_loading(self, kind: str, name: str, user: EntryFile) -> EntryFile | None:
        """Returns the file that would have the name, if it loaded."""
        known = self._agents if kind == "agent" else self.skills
        files = (file for spelling in _spellings(name, user) for file in known.get(spelling, ()))
        return next((file for file in files if file.stopped_by), None)

    def claude_may_invoke(self, skill: EntryFile) -> bool:
        states = {listing.override(registration, self.settings) for registration in skill.registrations}
        is_turned_off = states and states <= {"off", "user-invocable-only"}
        return skill.source.effect.model_invocable and not is_turned_off

    def meant_call(self, written: str) -> str | None:
        return self._skill_spellings.closest(written, cutoff=0.85, is_usable=self._loads)

    def _loads(self, skill: str) -> bool:
        return any(not file.not_loaded_because for file in self.skills.get(skill, ()))

    def meant_agent(self, written: str, user: EntryFile) -> str | None:
        """Returns the likely name, for one that leads to no agent."""
        if agent := self.by_short_name("agent", written, user, is_sole=False):
            return full if (full := _names(agent)[0]) != written else None
        elsewhere = (*claude_code.BUILT_IN_AGENTS, *self.options.external_agents)
        return self._agent_spellings.closest(
            written, is_usable=lambda name: self.agent(name, user) or name in elsewhere
        )

    def meant_skill(self, written: str, agent: EntryFile) -> str | None:
        """Returns the likely name as the agent would write it: in a plugin, without the plugin's name."""
        prefix = f"{agent.plugin_ids[0].name}:" if agent.plugin_ids else ""
        name = self._skill_spellings.closest(
            written, is_usable=lambda name: self._loads(prefix + name) or self._loads(name)
        )
        return name and name.removeprefix(prefix)

    @cached_property
    def preloaded(self) -> set[str | None]:
        """The keys of the skills that some agent lists."""
        agents = (agent for namesakes in self._agents.values() for agent in namesakes)
        return {preload.key for agent in agents for preload in self.preloads(agent)}

    @cached_property
    def _agent_spellings(self) -> Spellings:
        return Spellings([*claude_code.BUILT_IN_AGENTS, *self.options.external_agents, *self._agents])

    @cached_property
    def _skill_spellings(self) -> Spellings:
        return Spellings([*(name.partition(":")[2] or name for name in self.skills), *self.skills])

    def preloads(self, agent: EntryFile) -> tuple[Preload, ...]:
        return tuple(self._preload(name, agent) for name in agent.source.effect.skills)

    def skill(self, name: str, user: EntryFile) -> EntryFile | None:
        """Returns the nearest skill of that name. Inside a plugin, a bare name can mean one of its skills."""
        found = (_nearest(self.skills.get(spelling, ()), user) for spelling in _spellings(name, user))
        return next(filter(None, found), None)

    def _preload(self, name: str, agent: EntryFile) -> Preload:
        skill = self.skill(name, agent)
        if skill is None and name in self.options.external_skills:
            return Preload(name, None)
        if skill is None and self.not_loading("skill", name, agent):
            return Preload(name, None, say("its file does not load"))
        if skill is None and ":" not in name:
            # Unlike the Skill tool, preloading takes the bare name of any installed plugin's skill.
            bearers = (*self._by_short_name.get((False, name), ()), *self._by_name_field.get(name, ()))
            skill = _nearest((file for file in bearers if file.home_plugin), agent)
        if skill is None:
            return Preload(name, None, say("no skill here has that name"))
        if not skill.source.effect.model_invocable:
            return Preload(name, skill.key, say("it sets `disable-model-invocation`"))
        if skill.scope == "project" and self.settings.overrides.get(skill.name) == "off":
            return Preload(name, skill.key, say("`skillOverrides` turns it off"))
        return Preload(name, skill.key)


def short_names(file: EntryFile) -> set[str]:
    stem = posixpath.basename(file.path)[:-3] if file.kind == "agent" else file.name.rpartition(":")[2]
    return {file.name, stem}


def _names(file: EntryFile) -> list[str]:
    """Returns those that it loads under, or would."""
    prefix = f"{file.home_plugin.name}:" if file.home_plugin else ""
    names = list(file.names) or [prefix + file.name]
    return [*names, prefix + file.alias] if file.alias else names


def _spellings(name: str, user: EntryFile) -> list[str]:
    return [name, f"{user.home_plugin.name}:{name}"] if user.home_plugin else [name]


def _as_agent_type(name: str) -> str:
    return re.sub(r"[ _-]", "", name).lower()


def _preferring_same_plugin(candidates: Iterable[EntryFile], user: EntryFile) -> EntryFile | None:
    return max(candidates, key=lambda file: file.plugin_ids == user.plugin_ids, default=None)


def _nearest(candidates: Iterable[EntryFile], user: EntryFile) -> EntryFile | None:
    def nearness(file: EntryFile) -> tuple[bool, bool, int]:
        return file.repository == user.repository, file.scope == user.scope, len(_folder(file))

    return max((file for file in candidates if _is_visible(file, user)), key=nearness, default=None)


def _folder(file: EntryFile) -> str:
    return file.registrations[0].folder if file.registrations else ""


def _is_visible(file: EntryFile, user: EntryFile) -> bool:
    if file.not_loaded_because:
        # In a plugin that does not install, its own names are not a second fault.
        return bool(user.not_loaded_because and file.plugin_ids and file.plugin_ids == user.plugin_ids)
    if file.home_plugin and user.home_plugin and file.home_plugin.name == user.home_plugin.name:
        return user.home_plugin in file.plugin_ids  # a namesake is installed instead of it, not beside it
    if file.scope == "library":
        return user.scope == "library"  # kept to be copied together
    return is_within(user.path, _folder(file))
