"""Everything that is known of a repository."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from catalog_plugin.model.entries import Agent, Skill
from catalog_plugin.model.findings import Finding
from catalog_plugin.model.plugins import Plugin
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
    """What `.claude/settings.json` says about the listing."""

    overrides: Mapping[str, str] = field(default_factory=dict)
    budget_fraction: float | None = None
    budget_characters: int | None = None
    description_characters: int | None = None


@dataclass(frozen=True)
class Catalog:
    skills: tuple[Skill, ...]
    agents: tuple[Agent, ...]
    plugins: tuple[Plugin, ...]
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    settings: Settings
    savings: tuple[Saving, ...]
    """The largest first."""
    notes: tuple[str, ...]
    """How this machine limited the scan. For the terminal, never for the site."""

    @property
    def unread(self) -> tuple[Skipped, ...]:
        return tuple(item for item in self.skipped if item.unread and not item.private)

    @property
    def entries(self) -> tuple[Skill | Agent, ...]:
        return (*self.skills, *self.agents)
