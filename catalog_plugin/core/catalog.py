"""Everything that is known of a repository, or of several."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from catalog_plugin.core.advice import Edit
from catalog_plugin.core.entries import Agent, Mention, Skill
from catalog_plugin.core.findings import Finding
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Ability, Plugin, PluginId, Programs
from catalog_plugin.core.repositories import InRepository, key_of

GapKind = Literal[
    "internal",
    "misnamed",
    "untracked",
    "not-checked-out",
    "lfs-pointer",
    "too-large",
    "credential",
    "unsearchable",
    "plugin-part",
    "file",
    "entry",
    "left-out",
    "excluded",
]


class DownloadGap(NamedTuple):
    """What keeps a download from being safe or whole."""

    kind: GapKind
    subject: str = ""


class Pack(NamedTuple):
    archive: bytes
    installer_name: str
    installer_refusal: str | None
    """Why `npx skills add` would pass it over."""
    runnable: tuple[str, ...]
    lacks: tuple[DownloadGap, ...]
    """What it may well do without."""


class Section(NamedTuple):
    title: str
    first_line: int
    last_line: int
    tokens: int
    move_to: str = ""
    """A supporting file's path from the skill's folder, where a move is drafted."""


@dataclass(frozen=True)
class Saving(InRepository):
    kind: Literal["fork", "description", "body", "trim", "instructions"]
    path: str
    tokens: int
    per: Literal["run", "conversation"]
    basis: Literal["measured", "assumed", "counted", "target"]
    """With `target` no edit is drafted: the tokens are those above a size to aim for."""
    edit: Edit = field(default_factory=Edit)
    sections: tuple[Section, ...] = ()
    """To move out of the body."""
    heaviest: tuple[Section, ...] = ()
    """Where to start, if no edit is drafted."""
    tokens_a_week: int | None = None
    """For a saving on each run, where the runs are known."""

    @property
    def key(self) -> str:
        return key_of(self.repository, self.path)


def ranked(savings: Iterable[Saving]) -> tuple[Saving, ...]:
    # The two units are kept apart. A skill that is known to be unused comes after those of unknown use.

    def place(saving: Saving) -> tuple[bool, int, bool, int, str]:
        weekly = saving.tokens_a_week
        return saving.per != "run", -(weekly or 0), weekly == 0, -saving.tokens, saving.key

    return tuple(sorted(savings, key=place))


@dataclass(frozen=True)
class Skipped(InRepository):
    path: str
    reason: str
    private: bool = False
    """Ignored or excluded, so even its name stays off the site."""
    unread: bool = False
    """Out of reach rather than left out by choice: it may hold skills."""

    @property
    def key(self) -> str:
        return key_of(self.repository, self.path)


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
    enabled_plugins: Mapping[str, bool] = field(default_factory=dict)
    rules: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Unlike `permissions`, which pages show, these include an excluded file's."""
    disables_shell: bool | None = None
    """Whether `disableSkillShellExecution` is true, if it is set."""


class Instruction(NamedTuple):
    """A file that Claude reads unasked: CLAUDE.md, a rule, or what they import."""

    path: str
    at_start: bool
    tokens: int
    digest: str
    paths: tuple[str, ...] = ()
    """If not at the start, the files whose use brings it in."""
    imported_by: str | None = None


@dataclass(frozen=True)
class Checkup(InRepository):
    """What `check` learns of one repository, which takes far less work than its catalog."""

    findings: tuple[Finding, ...]
    entry_count: int
    plugin_count: int
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    """How this machine limited the scan. For the terminal, never for the site."""
    paths: frozenset[str]
    """The files that were checked."""


@dataclass(frozen=True)
class Catalog(Checkup):
    skills: tuple[Skill, ...]
    agents: tuple[Agent, ...]
    plugins: tuple[Plugin, ...]
    settings: Settings
    programs: Programs
    """The project's own hooks and servers."""
    instructions: tuple[Instruction, ...]
    savings: tuple[Saving, ...]
    """In the order of `ranked`."""
    mentions: tuple[Mention, ...]
    """Every call that finds its target is among them."""
    abilities: Mapping[PluginId, tuple[Ability, ...]]
    """Of each plugin whose files are here."""
    members: tuple["Catalog", ...] = ()
    """Under `sources`, each repository's. Only those have settings, hooks, instructions, notes and paths."""

    @property
    def parts(self) -> tuple["Catalog", ...]:
        """One for each repository."""
        return self.members or (self,)

    @cached_property
    def by_key(self) -> Mapping[str, Skill | Agent]:
        return {entry.key: entry for entry in reversed(self.entries)}

    @property
    def unread(self) -> tuple[Skipped, ...]:
        return tuple(item for item in self.skipped if item.unread and not item.private)

    @cached_property
    def callers(self) -> Mapping[str, list[Skill | Agent]]:
        """By the key of the skill or agent that they call, in vain or not."""
        pairs = (
            (key, entry)
            for entry in self.entries
            for key in dict.fromkeys(call.key for call in entry.calls if call.key)
        )
        return dict(grouped(pairs))

    @cached_property
    def mentions_of(self) -> Mapping[str, list[Mention]]:
        """By the key of the entry that they name."""
        by_path = sorted(self.mentions, key=lambda mention: mention.path)
        return dict(grouped((mention.key, mention) for mention in by_path))

    @cached_property
    def mentions_by(self) -> Mapping[str | None, list[Mention]]:
        """By the key of the entry whose files hold them."""
        return dict(grouped((mention.by, mention) for mention in self.mentions))

    @property
    def has_project_setup(self) -> bool:
        return bool(self.instructions or self.programs or self.settings.permissions)

    @property
    def script_paths(self) -> list[str]:
        """Of every hook and server: the project's, the plugins' and the entries'."""
        programs = (
            self.programs,
            *(owner.programs for owner in self.plugins),
            *(owner.programs for owner in self.entries),
        )
        return [path for group in programs for path in group.script_paths]

    @property
    def instruction_tokens(self) -> int:
        return sum(file.tokens for file in self.instructions if file.at_start)

    @property
    def entries(self) -> tuple[Skill | Agent, ...]:
        return (*self.skills, *self.agents)


def merged(parts: Sequence[Catalog]) -> Catalog:
    if not parts[0].repository:
        return parts[0]

    def by_name(entry: Skill | Agent | Plugin) -> str:
        return entry.name.casefold()

    savings = (saving for part in parts for saving in part.savings)
    return Catalog(
        skills=tuple(sorted((skill for part in parts for skill in part.skills), key=by_name)),
        agents=tuple(sorted((agent for part in parts for agent in part.agents), key=by_name)),
        plugins=tuple(sorted((plugin for part in parts for plugin in part.plugins), key=by_name)),
        findings=tuple(finding for part in parts for finding in part.findings),
        skipped=tuple(item for part in parts for item in part.skipped),
        settings=Settings(),
        programs=Programs(),
        instructions=(),
        savings=ranked(savings),
        notes=(),
        paths=frozenset(),
        entry_count=sum(part.entry_count for part in parts),
        plugin_count=sum(part.plugin_count for part in parts),
        mentions=tuple(mention for part in parts for mention in part.mentions),
        abilities={plugin: part.abilities[plugin] for part in parts for plugin in part.abilities},
        members=tuple(parts),
    )
