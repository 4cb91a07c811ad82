"""Everything that is known of a repository."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from catalog_plugin.model.entries import Agent, Skill
from catalog_plugin.model.findings import Finding
from catalog_plugin.model.plugins import Plugin
from catalog_plugin.model.running import Runs, Value
from catalog_plugin.model.savings import Saving


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str
    private: bool = False
    """Ignored or excluded, so even its name stays off the site."""
    unread: bool = False
    """Out of reach rather than left out by choice: it may hold skills."""


@dataclass(frozen=True)
class Settings:
    """What `.claude/settings.json` says that bears on skills."""

    overrides: Mapping[str, str] = field(default_factory=dict)
    budget_fraction: float | None = None
    budget_characters: int | None = None
    description_characters: int | None = None
    permissions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By key, such as `allow` or `defaultMode`."""
    excluded_instructions: tuple[str, ...] = ()
    others: Mapping[str, Value] = field(default_factory=dict)
    """Every key but `hooks` and `permissions`, as `KEY` or `KEY.INNER`."""


@dataclass(frozen=True)
class Instruction:
    """A file that Claude reads unasked: CLAUDE.md, a rule, or what they import."""

    path: str
    at_start: bool
    tokens: int
    digest: str
    paths: tuple[str, ...] = ()
    """If not at the start, the files whose use brings it in."""
    imported_by: str | None = None


@dataclass(frozen=True)
class Catalog:
    skills: tuple[Skill, ...]
    agents: tuple[Agent, ...]
    plugins: tuple[Plugin, ...]
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    settings: Settings
    runs: Runs
    """The project's own hooks and servers."""
    instructions: tuple[Instruction, ...]
    savings: tuple[Saving, ...]
    """The largest first."""
    notes: tuple[str, ...]
    """How this machine limited the scan. For the terminal, never for the site."""

    @property
    def unread(self) -> tuple[Skipped, ...]:
        return tuple(item for item in self.skipped if item.unread and not item.private)

    @cached_property
    def callers(self) -> Mapping[str, list[Skill | Agent]]:
        """By the path of the skill or agent that they call, in vain or not."""
        callers: dict[str, list[Skill | Agent]] = {}
        for entry in self.entries:
            for path in dict.fromkeys(call.path for call in entry.calls if call.path):
                callers.setdefault(path, []).append(entry)
        return callers

    @property
    def has_project_setup(self) -> bool:
        return bool(self.instructions or self.runs or self.settings.permissions)

    @property
    def script_paths(self) -> list[str]:
        """Of every hook and server: the project's, the plugins' and the entries'."""
        runs = (self.runs, *(owner.runs for owner in self.plugins), *(owner.runs for owner in self.entries))
        return [path for own in runs for path in own.script_paths]

    @property
    def instruction_tokens(self) -> int:
        return sum(file.tokens for file in self.instructions if file.at_start)

    @property
    def entries(self) -> tuple[Skill | Agent, ...]:
        return (*self.skills, *self.agents)
