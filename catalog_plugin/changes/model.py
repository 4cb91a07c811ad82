"""The result of a comparison. Every string is plain text from the repository: escape it where it is shown."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from catalog_plugin.changes.text_diff import unified_lines
from catalog_plugin.model import Agent, Finding, Skill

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
    }
)


class Detail(NamedTuple):
    """One fact that differs. A side is empty where there is nothing to say."""

    fact: Fact
    before: str
    after: str

    @property
    def label(self) -> str:
        return self.fact.value


class Grant(NamedTuple):
    """Something that now runs without anyone being asked."""

    kind: Literal["tool", "hook", "shell command", "permission mode"]
    text: str


@dataclass(frozen=True)
class FileChange:
    """A supporting file."""

    status: Literal["added", "removed", "changed"]
    name: str
    """Its path from the skill's folder."""
    before: str = ""
    after: str = ""
    """Both texts are empty for a binary or oversized file."""

    def diff_lines(self) -> tuple[str, ...]:
        return unified_lines(self.before, self.after)


@dataclass(frozen=True)
class EntryChange:
    status: Status
    before: Skill | Agent | None
    after: Skill | Agent | None
    details: tuple[Detail, ...] = ()
    """Empty for an added or removed entry."""
    grants: tuple[Grant, ...] = ()
    files: tuple[FileChange, ...] = ()
    """Empty for an added or removed entry."""

    @property
    def entry(self) -> Skill | Agent:
        """As it is now, or as it last was."""
        entry = self.after or self.before
        assert entry is not None
        return entry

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
        """Hunks without file headers: each line starts with `@@`, `+`, `-` or a space."""
        return unified_lines(_text(self.before), _text(self.after))


@dataclass(frozen=True)
class Changes:
    base: str
    """The ref as it was given."""
    commit: str
    """Its merge base with HEAD."""
    entries: tuple[EntryChange, ...]
    """Added, removed, renamed, then changed."""
    new_findings: tuple[Finding, ...]
    fixed_findings: tuple[Finding, ...]
    """With the paths and lines of the base."""
    always_on_before: int
    always_on_after: int
    """Tokens of every skill and agent that loads, before the listing's budget."""
    fell_off: tuple[Skill, ...]
    """Skills whose description the listing's budget now cuts."""
    returned: tuple[Skill, ...]
    notes: tuple[str, ...] = ()
    """What could not be compared."""

    @property
    def is_empty(self) -> bool:
        return not (
            self.entries or self.new_findings or self.fixed_findings or self.fell_off or self.returned
        )


def _text(entry: Skill | Agent | None) -> str:
    if entry is None:
        return ""
    frontmatter, body = entry.source.frontmatter.strip("\n"), entry.source.readable_body
    return f"---\n{frontmatter}\n---\n{body}" if frontmatter else body
