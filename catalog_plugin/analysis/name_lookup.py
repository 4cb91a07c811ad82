"""Looks up the agent or skill that a name means, from the place of the file that uses it."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.model import PluginId, Preload, Settings
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.tree import is_within
from catalog_plugin.support.suggestions import Spellings


class NameLookup:
    def __init__(self, files: Iterable[Named], settings: Settings, options: Options) -> None:
        self.external_agents = options.external_agents
        self._external_skills = options.external_skills
        self._overrides = settings.overrides
        self._agents: dict[str, list[Named]] = defaultdict(list)
        self._skills: dict[str, list[Named]] = defaultdict(list)
        self._by_short_name: dict[tuple[str, tuple[PluginId, ...] | None], Named] = {}
        for file in files:
            if file.kind == "agent" and file.registrations:
                for short in (file.name, posixpath.basename(file.source.path)[:-3]):
                    self._by_short_name.setdefault((short, file.plugin_ids), file)
                    self._by_short_name.setdefault((short, None), file)
            for name in self._names(file):
                (self._agents if file.kind == "agent" else self._skills)[name].append(file)

    @staticmethod
    def _names(file: Named) -> list[str]:
        plugin = file.own_plugin and file.own_plugin.name
        names = [registration.name for registration in file.registrations]
        names = names or [f"{plugin}:{file.name}" if plugin else file.name]
        if alias := file.alias:
            names.append(f"{plugin}:{alias}" if plugin else alias)
        return names

    def agent(self, name: str, user: Named) -> Named | None:
        return _nearest(self._agents.get(name, ()), user)

    def meant_agent(self, written: str, user: Named) -> str | None:
        """For a name that leads to no agent."""
        short = written.rpartition(":")[2]
        if agent := self._by_short_name.get((short, user.plugin_ids)) or self._by_short_name.get(
            (short, None)
        ):
            return agent.registrations[0].name if agent.registrations[0].name != written else None
        elsewhere = (*claude_code.BUILT_IN_AGENTS, *self.external_agents)
        return self._agent_spellings.closest(
            written, is_usable=lambda name: self.agent(name, user) or name in elsewhere
        )

    def meant_skill(self, written: str, agent: Named) -> str | None:
        """As the agent would write it, which in a plugin is without the plugin's name."""
        own = f"{agent.plugin_ids[0].name}:" if agent.plugin_ids else ""
        name = self._short_skill_spellings.closest(written, is_usable=lambda name: own + name in self._skills)
        name = name or self._skill_spellings.closest(written)
        return name and name.removeprefix(own)

    @cached_property
    def preloaded(self) -> set[str | None]:
        """The paths of the skills that some agent lists."""
        return {
            preload.path
            for agents in self._agents.values()
            for agent in agents
            for preload in self.preloads(agent)
        }

    @cached_property
    def _agent_spellings(self) -> Spellings:
        return Spellings([*claude_code.BUILT_IN_AGENTS, *self.external_agents, *self._agents])

    @cached_property
    def _skill_spellings(self) -> Spellings:
        return Spellings(self._skills)

    @cached_property
    def _short_skill_spellings(self) -> Spellings:
        return Spellings(name.partition(":")[2] or name for name in self._skills)

    def skill_names(self) -> Collection[str]:
        return self._skills.keys()

    def preloads(self, agent: Named) -> tuple[Preload, ...]:
        return tuple(self._preload(name, agent) for name in agent.source.effect.skills)

    def skill(self, name: str, user: Named) -> Named | None:
        """Inside a plugin, a bare name can mean one of its own skills."""
        spellings = [name, f"{user.own_plugin.name}:{name}"] if user.own_plugin else [name]
        return next(filter(None, (_nearest(self._skills.get(s, ()), user) for s in spellings)), None)

    def _preload(self, name: str, agent: Named) -> Preload:
        skill = self.skill(name, agent)
        if skill is None:
            return Preload(
                name, None, None if name in self._external_skills else "no skill here has that name"
            )
        if not skill.source.effect.model_invocable:
            return Preload(name, skill.source.path, "it sets `disable-model-invocation`")
        if skill.scope == "project" and self._overrides.get(skill.name) == "off":
            return Preload(name, skill.source.path, "`skillOverrides` turns it off")
        return Preload(name, skill.source.path)


def _nearest(candidates: Iterable[Named], user: Named) -> Named | None:
    visible = [file for file in candidates if _is_visible(file, user)]
    return max(visible, key=lambda file: (file.scope == user.scope, len(_folder(file))), default=None)


def _folder(file: Named) -> str:
    return file.registrations[0].folder if file.registrations else ""


def _is_visible(file: Named, user: Named) -> bool:
    if file.not_loaded_because:
        # In a plugin that does not install, its own names are not a second fault.
        return bool(user.not_loaded_because and file.plugin_ids and file.plugin_ids == user.plugin_ids)
    if file.own_plugin and user.own_plugin and file.own_plugin.name == user.own_plugin.name:
        return user.own_plugin in file.plugin_ids  # a namesake is installed instead of it, not beside it
    if file.scope == "library":
        return user.scope == "library"  # kept to be copied together
    return is_within(user.source.path, _folder(file))
