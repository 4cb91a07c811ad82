"""The frozen values that pass between the stages. Paths are POSIX and relative to the scanned root."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
Scope = Literal["project", "plugin", "nested", "library"]
Kind = Literal["skill", "command", "agent"]
Mode = Literal["inline", "fork"]
Verdict = Literal["recommended", "possible", "unsuitable"]
Obstacle = Literal["reference", "interactive", "history", "continuity"]
Tokenizer = Literal["current", "legacy"]
Fields = Mapping[str, object]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
VERDICTS: tuple[Verdict, ...] = ("recommended", "possible", "unsuitable")


@dataclass(frozen=True)
class Problem:
    """What a check saw. Its rule gives it a severity."""

    rule: str
    path: str
    line: int
    message: str
    fix: str


@dataclass(frozen=True)
class Finding(Problem):
    severity: Severity


@dataclass(frozen=True)
class Source:
    """A skill, command or agent file."""

    path: str
    digest: str
    """Of the file's bytes, with line ends normalised."""
    fields: Fields = field(default_factory=dict)
    """The frontmatter as Claude Code reads it."""
    declared: Fields = field(default_factory=dict)
    """The frontmatter as its author meant it, as far as that can be recovered."""
    key_lines: Mapping[str, int] = field(default_factory=dict)
    frontmatter: str = ""
    body: str = ""
    """What Claude receives."""
    readable_body: str = ""
    """The body for people: in its real encoding, and without a misplaced frontmatter."""
    body_line: int = 1
    """The file's line on which `readable_body` starts."""
    problems: tuple[Problem, ...] = ()
    lost_frontmatter: bool = False

    def __hash__(self) -> int:
        return hash((self.path, self.digest))

    def line_of(self, key: str) -> int:
        return self.key_lines.get(key, 1)


class Quote(NamedTuple):
    line: int
    text: str


@dataclass(frozen=True)
class SupportFile:
    path: str
    name: str
    """Its path from the skill's folder."""
    kind: Literal["markdown", "text", "script", "image", "binary"]
    size: int
    tokens: int | None = None
    """None for files that Claude runs or cannot read."""


@dataclass(frozen=True)
class Registration:
    """One name under which Claude Code loads a file."""

    scope: Scope
    name: str
    plugin: str | None = None
    folder: str = ""
    """For a nested `.claude/`, the folder that holds it."""


@dataclass(frozen=True)
class Evidence:
    line: int
    text: str
    signal: str


@dataclass(frozen=True)
class ForkVerdict:
    verdict: Verdict
    reason: Obstacle | None
    """Set exactly when the verdict is `unsuitable`."""
    summary: str
    """Why, in one sentence."""
    evidence: tuple[Evidence, ...] = ()
    sure: bool = True
    """False where evidence is thin or the language is not understood."""
    clear: bool = False
    """Unsuitable on evidence strong enough to warn about a skill that forks."""
    edits_files: bool = False
    is_role: bool = False
    """The text describes someone to be, not a procedure to follow."""
    overruled: Verdict | None = None
    """The computed verdict, where the author set another."""


@dataclass(frozen=True)
class Advice:
    outcome: Literal["inline", "fork", "fork-with-agent", "subagent"]
    headline: str
    frontmatter: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ToolSet:
    only: tuple[str, ...] | None = None
    """None stands for every tool of the conversation."""
    without: tuple[str, ...] = ()

    def has(self, tool: str) -> bool:
        return tool not in self.without and (self.only is None or tool in self.only)


@dataclass(frozen=True)
class Preload:
    name: str
    path: str | None
    skipped_because: str | None = None


@dataclass(frozen=True)
class Execution:
    mode: Mode
    agent: str | None = None
    agent_path: str | None = None
    background: bool | None = None
    model: str | None = None
    """None stands for the conversation's."""
    tools: ToolSet = ToolSet()
    preloads: tuple[Preload, ...] = ()


@dataclass(frozen=True)
class Attachment:
    """An `@path` in a body."""

    line: int
    written: str
    path: str | None
    tokens: int = 0


@dataclass(frozen=True)
class Cost:
    """In tokens."""

    always_on: int
    always_on_if_loaded: int
    body: int
    on_invoke: int
    on_demand: int


@dataclass(frozen=True)
class ForkStart:
    """Tokens that a fork reads before its task."""

    agent_prompt: int | None
    """None for an agent whose prompt is in no file here."""
    preloads: int
    memory: int


@dataclass(frozen=True)
class Measured:
    """Medians, in tokens, over the complete recorded runs of one skill or agent in one mode."""

    mode: Literal["inline", "fork", "subagent"]
    runs: int
    first_date: str
    last_date: str
    instructions: int
    steps: int
    answer: int
    in_main: int
    in_main_range: tuple[int, int]
    in_fork: int
    changed_since: bool


@dataclass(frozen=True)
class Entry:
    """What skills, commands and agents have in common."""

    kind: Kind
    name: str
    description: str
    page: str
    """Its page's folder below the catalog's URL prefix."""
    scope: Scope
    plugins: tuple[str, ...]
    registrations: tuple[Registration, ...]
    not_loaded_because: str | None
    """Set where the file looks meant to load and does not."""
    source: Source
    hooks: tuple[str, ...]
    measured: tuple[Measured, ...]

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(registration.name for registration in self.registrations))

    @property
    def label(self) -> str:
        return self.registrations[0].name if self.registrations else self.name


@dataclass(frozen=True)
class Listed:
    """One line of the skill listing. Empty text lists the name alone."""

    registration: Registration
    text: str
    tokens: int


@dataclass(frozen=True)
class Skill(Entry):
    alias: str | None
    user_invocable: bool
    model_invocable: bool
    listed: tuple[Listed, ...]
    """For a library skill, the line it would get once copied into a project."""
    unlisted_because: str | None
    argument_hint: str
    arguments: tuple[str, ...]
    allowed_tools: tuple[str, ...]
    disallowed_tools: tuple[str, ...]
    shell_commands: tuple[Quote, ...]
    attachments: tuple[Attachment, ...]
    files: tuple[SupportFile, ...]
    execution: Execution
    cost: Cost
    fork_start: ForkStart
    fork: ForkVerdict
    advice: Advice
    owner: str
    version: str
    tags: tuple[str, ...]

    @property
    def listing(self) -> str | None:
        return self.listed[0].text if self.listed and self.registrations else None


@dataclass(frozen=True)
class Agent(Entry):
    model: str | None
    tools: ToolSet
    preloads: tuple[Preload, ...]
    always_on: int
    prompt_tokens: int
    preload_tokens: int


@dataclass(frozen=True)
class Plugin:
    name: str
    manifest: str
    root: str | None
    """None for a remote plugin."""
    description: str = ""
    version: str = ""
    owner: str = ""
    install_id: str | None = None
    """`PLUGIN@MARKETPLACE`, if a marketplace offers it."""
    marketplace_root: str = ""
    remote: str | None = None
    installs: bool = True
    page: str = ""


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
    notes: tuple[str, ...]
    """How this machine limited the scan. For the terminal, never for the site."""

    @property
    def unread(self) -> tuple[Skipped, ...]:
        return tuple(item for item in self.skipped if item.unread and not item.private)

    @property
    def entries(self) -> tuple[Skill | Agent, ...]:
        return (*self.skills, *self.agents)
