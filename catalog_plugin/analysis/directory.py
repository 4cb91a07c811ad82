"""Looks up the agent or skill that a name means, from the place of the file that uses it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from catalog_plugin import claude_code
from catalog_plugin.model import Preload, Settings
from catalog_plugin.options import Options
from catalog_plugin.scan import fields
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.tree import is_within


def own_plugin(file: Named) -> str | None:
    return file.plugins[0] if file.scope == "plugin" else None


def alias_of(file: Named) -> str | None:
    name = fields.text(file.source.fields.get("name"))
    differs = file.kind == "skill" and name != file.name
    return name if differs and claude_code.ALIAS_NAME.fullmatch(name) else None


class Directory:
    def __init__(self, files: Iterable[Named], settings: Settings, options: Options) -> None:
        self.external_agents = options.external_agents
        self._external_skills = options.external_skills
        self._overrides = settings.overrides
        self._agents: dict[str, list[Named]] = defaultdict(list)
        self._skills: dict[str, list[Named]] = defaultdict(list)
        self.agent_files = []
        for file in files:
            if file.kind == "agent":
                self.agent_files.append(file)
            for name in self._names(file):
                (self._agents if file.kind == "agent" else self._skills)[name].append(file)

    @staticmethod
    def _names(file: Named) -> list[str]:
        plugin = own_plugin(file)
        names = [registration.name for registration in file.registrations]
        names = names or [f"{plugin}:{file.name}" if plugin else file.name]
        if alias := alias_of(file):
            names.append(f"{plugin}:{alias}" if plugin else alias)
        return names

    def agent(self, name: str, user: Named) -> Named | None:
        return _nearest(self._agents.get(name, ()), user)

    def agent_names(self, user: Named) -> list[str]:
        found = [name for name in self._agents if self.agent(name, user)]
        return [*claude_code.BUILT_IN_AGENTS, *self.external_agents, *found]

    def skill_names(self) -> Collection[str]:
        return self._skills.keys()

    def preloads(self, agent: Named) -> tuple[Preload, ...]:
        return tuple(self._preload(name, agent) for name in fields.words(agent.source.fields.get("skills")))

    def _preload(self, name: str, agent: Named) -> Preload:
        plugin = own_plugin(agent)
        spellings = [name, f"{plugin}:{name}"] if plugin else [name]
        skill = next(filter(None, (_nearest(self._skills.get(s, ()), agent) for s in spellings)), None)
        if skill is None:
            return Preload(
                name, None, None if name in self._external_skills else "no skill here has that name"
            )
        if fields.boolean(skill.source.fields, "disable-model-invocation", default=False):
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
        return bool(user.not_loaded_because and file.plugins and file.plugins == user.plugins)
    if file.scope == "library":
        return user.scope == "library"  # kept to be copied together
    return is_within(user.source.path, _folder(file))
