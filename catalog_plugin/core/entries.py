"""Skills, commands and agents: how each runs, whose it is, and which others it names."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from catalog_plugin.core.advice import NOT_ASSESSED, Advice, ForkVerdict, Needs, Review
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.plugins import PluginId, Programs, Script
from catalog_plugin.core.repositories import InRepository, key_of
from catalog_plugin.core.source import Source, SupportFile
from catalog_plugin.core.usage_figures import Usage

_HANDLES = re.compile(r"\S*@\S+(?:,? \S*@\S+)*")


def owners_in(written: str) -> tuple[str, ...]:
    """Returns each of a list of handles or mail addresses. A name with a comma in it is one owner."""
    if _HANDLES.fullmatch(written):
        return tuple(dict.fromkeys(written.replace(",", " ").split()))
    return (written,) if written else ()


CallFault = Literal["absent", "misnamed", "closed"]


@dataclass(frozen=True)
class Call:
    """A mention that plainly orders its target. That is a judgement of the wording."""

    kind: Literal["skill", "agent"]
    name: str
    """As written."""
    lines: tuple[int, ...]
    key: str | None = None
    """None for one that is built in, comes from elsewhere or is absent."""
    fault: CallFault | None = None
    meant: str | None = None
    """For a name that fails, the one that would work."""
    failing_lines: tuple[int, ...] = ()

    @property
    def target(self) -> tuple[str, str]:
        """The same for all calls of one skill or agent, however they spell it."""
        return self.kind, self.key or self.name


@dataclass(frozen=True)
class Mention(InRepository):
    """The fact that a file names an entry."""

    path: str
    """Of the file."""
    lines: tuple[int, ...]
    name: str
    """As first written."""
    key: str
    """Of the entry."""
    by: str | None
    """The key of the entry that the file is part of, if any."""
    plugin_ids: tuple[PluginId, ...]
    """Those that the file comes with."""

    @property
    def file_key(self) -> str:
        return key_of(self.repository, self.path)


Scope = Literal["project", "plugin", "nested", "library"]
Kind = Literal["skill", "command", "agent"]
Mode = Literal["inline", "fork"]
Tokenizer = Literal["current", "legacy"]


@dataclass(frozen=True)
class Registration:
    """One name under which Claude Code loads a file."""

    scope: Scope
    name: str
    plugin_id: PluginId | None = None
    folder: str = ""
    """For a nested `.claude/`, the folder that holds it."""
    alias: str | None = None
    """The second name that the listing shows beside it."""

    @property
    def plugin(self) -> str | None:
        return self.plugin_id.name if self.plugin_id else None


@dataclass(frozen=True)
class ToolSet:
    only: tuple[str, ...] | None = None
    """None stands for every tool of the conversation."""
    without: tuple[str, ...] = ()

    def has(self, tool: str) -> bool:
        def names_it(rule: str) -> bool:
            # An MCP server's name, or a pattern, stands for its tools.
            return tool == rule or tool.startswith(f"{rule}__") or ("*" in rule and fnmatchcase(tool, rule))

        return not any(map(names_it, self.without)) and (self.only is None or any(map(names_it, self.only)))


class Preload(NamedTuple):
    name: str
    key: str | None
    skipped_because: str | None = None


@dataclass(frozen=True)
class Execution:
    mode: Mode
    agent: str | None = None
    agent_key: str | None = None
    background: bool | None = None
    model: str | None = None
    """None stands for the conversation's."""
    tools: ToolSet = ToolSet()
    preloads: tuple[Preload, ...] = ()
    reads_instructions: bool = True
    """Whether it gets CLAUDE.md and the other instruction files."""

    @property
    def style(self) -> Literal["inline", "background", "awaited"]:
        return "inline" if self.mode == "inline" else "background" if self.background else "awaited"


class Attachment(NamedTuple):
    """An `@path` in a body."""

    line: int
    written: str
    path: str | None
    tokens: int = 0


@dataclass(frozen=True)
class ShellCommand:
    """A `!` command in a body."""

    line: int
    text: str
    scripts: tuple[Script, ...]


@dataclass(frozen=True)
class Cost:
    """In tokens. `check` does not count the files around a skill, and leaves their figures at 0."""

    always_on: int
    always_on_if_loaded: int
    body: int
    on_invoke: int
    on_demand: int = 0
    must_read: int = 0
    """The files that every run reads, whether or not they lie in its folder."""


class ForkStart(NamedTuple):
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
class Deprecation:
    reason: str
    replaced_by: str
    """As written. Either can be empty."""
    replacement_key: str | None


class Likeness(NamedTuple):
    """How one skill resembles another."""

    key: str
    kind: Literal["copy", "indistinct", "similar"]


class Copy(NamedTuple):
    """Says that an entry is a copy of one in a repository that `sources` names earlier."""

    key: str
    is_same: bool
    share: float
    """Of the longer text, how much is in lines that both have."""


@dataclass(frozen=True)
class EntryFile(InRepository):
    """The file of a skill, command or agent as it was read, with the names that Claude Code gives it."""

    source: Source
    kind: Kind
    name: str
    alias: str | None
    scope: Scope
    plugin_ids: tuple[PluginId, ...]
    registrations: tuple[Registration, ...]
    not_loaded_because: str | None
    """Set where the file looks meant to load and does not."""
    stopped_by: Problem | None
    """What keeps it from loading."""

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def key(self) -> str:
        return key_of(self.repository, self.source.path)

    @property
    def shadowed_by(self) -> str | None:
        """The key of the file that has taken its name."""
        problem = self.stopped_by
        if problem and problem.rule in ("shadowed-name", "duplicate-name") and problem.path == self.path:
            return key_of(self.repository, str(problem.data["holder"]))
        return None

    @property
    def is_internal(self) -> bool:
        return self.source.intent.is_internal

    @property
    def plugins(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(plugin.name for plugin in self.plugin_ids))

    @property
    def home_plugin(self) -> PluginId | None:
        """The plugin that it is judged as part of. None if the project loads it too."""
        return self.plugin_ids[0] if self.scope == "plugin" else None

    @property
    def plugin_root(self) -> str | None:
        return self.plugin_ids[0].root if self.plugin_ids else None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(registration.name for registration in self.registrations))

    @property
    def label(self) -> str:
        return self.registrations[0].name if self.registrations else self.name


@dataclass(frozen=True)
class Entry(EntryFile):
    """What skills, commands and agents have in common. Any other frontmatter field is read from `source`."""

    description: str
    page: str
    """Its page's folder below the catalog's URL prefix."""
    programs: Programs
    calls: tuple[Call, ...]
    measured: tuple[Measured, ...]
    usage: Usage | None
    """None without a usage file, and for an entry whose name runs another file."""
    owner: str
    """The frontmatter's, else CODEOWNERS', else its plugin's. The next two fall back to the plugin's too."""
    version: str
    category: str
    tags: tuple[str, ...]
    last_changed: str | None
    """An ISO date, where git knows it."""
    deprecation: Deprecation | None
    copy_of: Copy | None

    @property
    def hooks(self) -> tuple[str, ...]:
        return tuple(f"{hook.name}: {hook.action}" for hook in self.programs.hooks)


@dataclass(frozen=True)
class Listed:
    """One line of the skill listing. Empty text lists the name alone."""

    registration: Registration
    label: str
    """What stands before the text: the name, and any alias in brackets."""
    text: str
    tokens: int
    text_characters: int
    """What its text adds to the line."""
    uncapped_characters: int
    """A plugin's text is capped by the settings of the repository in which one works."""


@dataclass(frozen=True)
class Skill(Entry):
    """A skill or a command."""

    user_invocable: bool
    model_invocable: bool
    listed: tuple[Listed, ...]
    """For a library skill, the line it would get once copied into a project."""
    unlisted_because: str | None
    argument_hint: str
    arguments: tuple[str, ...]
    allowed_tools: tuple[str, ...]
    disallowed_tools: tuple[str, ...]
    shell_commands: tuple[ShellCommand, ...]
    attachments: tuple[Attachment, ...]
    files: tuple[SupportFile, ...]
    execution: Execution
    cost: Cost
    fork_start: ForkStart
    similar: tuple[Likeness, ...]
    """The closest first."""

    # The fork part. `check` fills it in only where a skill's keys, its author or a review speak of a fork.
    fork: ForkVerdict = NOT_ASSESSED
    needs: Needs = field(default_factory=Needs)
    review: Review | None = None
    has_ended_review: bool = False
    """It had a review, but the text has changed since."""
    callers: tuple[str, ...] = ()
    """The names of the skills and agents that call it."""
    required_files: tuple[str, ...] = ()
    """The paths of the files that it seems to have Claude read on every run."""
    advice: Advice = field(default_factory=lambda: Advice("check-first"))

    @property
    def listing(self) -> str | None:
        return self.listed[0].text if self.listed and self.registrations else None


@dataclass(frozen=True)
class Agent(Entry):
    model: str | None
    tools: ToolSet
    preloads: tuple[Preload, ...]
    always_on: int
    always_on_if_loaded: int
    prompt_tokens: int
    preload_tokens: int
