"""The result of a comparison. Every string is plain text from the repository: escape it where it is shown."""

import hashlib
import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from catalog_plugin.model import Agent, Finding, Skill, key_of

Status = Literal["added", "removed", "renamed", "changed"]
STATUSES: tuple[Status, ...] = ("added", "removed", "renamed", "changed")


class Fact(Enum):
    """What can differ about an entry. The values are the labels."""

    NAME = "Name"
    PATH = "Path"
    KIND = "Kind"
    SCOPE = "Scope"
    HOOKS = "Hooks"
    DESCRIPTION = "Description"
    MODE = "Mode"
    AGENT = "Agent"
    FORK_BADGE = "Fork badge"
    INVOKED_BY = "Invoked by"
    LISTED = "Listed"
    MODEL = "Model"
    FORK_TOOLS = "Fork's tools"
    FORK_PRELOADS = "Fork's preloads"
    ALWAYS_ON_TOKENS = "Always-on tokens"
    ON_INVOKE_TOKENS = "On-invoke tokens"
    ON_DEMAND_TOKENS = "On-demand tokens"
    AGENT_PROMPT_TOKENS = "Agent's prompt tokens"
    PRE_APPROVED_TOOLS = "Pre-approved tools"
    DISALLOWED_TOOLS = "Disallowed tools"
    SHELL_COMMANDS = "Shell commands"
    ARGUMENTS = "Arguments"
    TOOLS = "Tools"
    PERMISSION_MODE = "Permission mode"
    PRELOADS = "Preloads"
    PROMPT_TOKENS = "Prompt tokens"
    SUPPORTING_FILES = "Supporting files"
    RUN_COST = "Cost of a run"
    DEPRECATED = "Deprecated"
    CALLS = "Calls"
    SERVERS = "MCP servers"
    LOADS = "Loads"
    VERSION = "Version"
    DEPENDENCIES = "Needs"
    INSTALLED_AS = "Installed as"
    TOKENS = "Tokens"
    PERMISSIONS = "Permissions"
    SETTING = "Setting"
    OPTION = "Option"
    FILE = "File"
    SCRIPT = "Script"


_BEHAVIOUR = frozenset(
    {
        Fact.MODE,
        Fact.AGENT,
        Fact.SCOPE,
        Fact.INVOKED_BY,
        Fact.LISTED,
        Fact.FORK_TOOLS,
        Fact.TOOLS,
        Fact.FORK_BADGE,
        Fact.HOOKS,
        Fact.SERVERS,
        Fact.CALLS,
    }
)


class Detail(NamedTuple):
    """One fact that differs. A side is empty where there is nothing to say."""

    fact: Fact
    before: str
    after: str
    key: str = ""
    """Which of many, such as the name of a setting. It comes from the repository."""

    @property
    def label(self) -> str:
        return self.fact.value

    @property
    def is_about_files(self) -> bool:
        return self.fact in (Fact.FILE, Fact.SUPPORTING_FILES)


class Grant(NamedTuple):
    """Something that now runs without anyone being asked."""

    kind: Literal[
        "tool", "hook", "shell command", "permission mode", "MCP server", "changed script", "permission",
        "lifted restriction", "setting", "folder out of sight",
    ]  # fmt: skip
    text: str
    place: tuple[str, int] | None = None
    """Its file and line, where that is not simply the file that changed."""


@dataclass(frozen=True)
class FileChange:
    status: Literal["added", "removed", "changed"]
    name: str
    """For a supporting file its path from the skill's folder, else from the root."""
    path: str
    texts: tuple[str, str] | None
    """Before and after, with secrets hidden. None where they may not, or cannot, be shown."""
    lines: tuple[str, ...] = ()
    """Git's hunks for the texts."""

    def diff_lines(self) -> tuple[str, ...]:
        """Overrides of changes.html call it."""
        return self.lines


@dataclass(frozen=True)
class EntryChange:
    status: Status
    before: Skill | Agent | None
    after: Skill | Agent | None
    details: tuple[Detail, ...] = ()
    """Empty for an added or removed entry."""
    grants: tuple[Grant, ...] = ()
    files: tuple[FileChange, ...] = ()
    """Its supporting files, and other scripts that it runs."""
    own_file: FileChange | None = None
    is_excluded: bool = False
    """By this very change. So it has no page, and its text is not shown."""

    @property
    def entry(self) -> Skill | Agent:
        """As it is now, or as it last was."""
        entry = self.after or self.before
        assert entry is not None
        return entry

    @property
    def name(self) -> str:
        return self.entry.label

    @property
    def kind(self) -> str:
        return self.entry.kind

    @property
    def path(self) -> str:
        return self.entry.path

    @property
    def repository(self) -> str:
        return self.entry.repository

    @property
    def page(self) -> str | None:
        return self.after.page if self.after and not self.is_excluded else None

    @property
    def anchor(self) -> str:
        return _anchor(self.name, self.kind, key_of(self.repository, self.path))

    @property
    def is_indirect(self) -> bool:
        """Whether the cause lies in other files, such as a renamed agent."""
        if self.before is None or self.after is None or self.files:
            return False
        return (self.before.path, self.before.source.digest) == (self.after.path, self.after.source.digest)

    @property
    def changes_behaviour(self) -> bool:
        return any(detail.fact in _BEHAVIOUR for detail in self.details)

    def diff_lines(self) -> tuple[str, ...]:
        """Overrides of changes.html call it."""
        return self.own_file.lines if self.own_file else ()


@dataclass(frozen=True)
class SetupChange:
    """To something other than a skill or an agent."""

    status: Status
    kind: Literal["plugin", "project", "instructions", "options"]
    name: str
    path: str = ""
    page: str | None = None
    details: tuple[Detail, ...] = ()
    grants: tuple[Grant, ...] = ()
    files: tuple[FileChange, ...] = ()
    notes: tuple[str, ...] = ()
    is_excluded: bool = False
    repository: str = ""

    @property
    def anchor(self) -> str:
        return _anchor(self.name, self.kind, key_of(self.repository, self.path))


@dataclass(frozen=True)
class Changes:
    base: str
    """The ref as it was given."""
    commit: str
    """Its merge base with HEAD."""
    setup: tuple[SetupChange, ...]
    entries: tuple[EntryChange, ...]
    """Added, removed, renamed, then changed."""
    new_findings: tuple[Finding, ...]
    fixed_findings: tuple[Finding, ...]
    """With the paths and lines of the base."""
    always_on_before: int
    always_on_after: int
    """Tokens of every skill, agent and instruction file that loads, before the listing's budget."""
    fell_off: tuple[Skill, ...]
    """Skills whose description the listing's budget now cuts."""
    returned: tuple[Skill, ...]
    notes: tuple[str, ...] = ()
    """What could not be compared."""
    not_compared: tuple[str, ...] = ()
    """The sources that lie in other repositories."""

    @property
    def is_empty(self) -> bool:
        findings = self.new_findings or self.fixed_findings
        return not (self.setup or self.entries or findings or self.fell_off or self.returned)

    @property
    def grants(self) -> list[tuple[Grant, SetupChange | EntryChange]]:
        """What runs unprompted comes before what merely may."""
        changes: list[SetupChange | EntryChange] = [*self.setup, *self.entries]
        grants = [(grant, change) for change in changes for grant in change.grants]
        return sorted(grants, key=lambda item: item[0].kind in ("tool", "permission"))


def _anchor(name: str, kind: str, path: str) -> str:
    digest = hashlib.sha256(f"{kind} {name} {path}".encode()).hexdigest()[:6]
    return "-".join([*re.findall(r"[a-z0-9]+", name.lower())[:8], digest])
