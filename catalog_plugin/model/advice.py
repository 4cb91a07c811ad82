"""Whether a skill suits a fork, and what to do about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from catalog_plugin.model.findings import RuleName
from catalog_plugin.model.source import Quote

Verdict = Literal["recommended", "possible", "unsuitable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Obstacle = Literal["reference", "interactive", "history", "continuity"]
OBSTACLES: tuple[Obstacle, ...] = get_args(Obstacle)
Basis = Literal["author", "review", "estimate"]


class Sign(NamedTuple):
    """A sentence that shows something about a skill."""

    path: str
    line: int
    text: str
    sure: bool = True
    """False for wording that is enough to hold advice back, but not to warn."""
    via: Quote | None = None
    """If it stands in another file, the skill's own sentence that sends Claude there."""


@dataclass(frozen=True)
class Needs:
    """What a skill needs from wherever it runs. The verdict, the advice and the rules all read this."""

    asks: Sign | None = None
    conversation: Sign | None = None
    lasting: Sign | None = None
    """It has to go on steering the conversation."""
    request: Sign | None = None
    """It answers a question that nothing passes to it."""
    writes: Sign | None = None
    agents: Sign | None = None
    acts: Sign | None = None
    """It builds, posts or runs something that is not known to only read."""
    tools: Mapping[str, Sign] = field(default_factory=dict)
    """Those that it declares or is told to use."""
    only_reads: Sign | None = None
    """The evidence for that, where nothing speaks against it."""


@dataclass(frozen=True)
class Evidence:
    line: int
    text: str
    label: str
    """What it shows, in plain words."""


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
    basis: Basis = "estimate"
    overruled: Verdict | None = None
    """The review's or the estimate's verdict, where the author set one."""

    @property
    def is_settled(self) -> bool:
        """Only the author or a sure review can carry an order."""
        return self.basis != "estimate" and self.sure


Action = Literal[
    "fork", "candidate", "stay-inline", "seems-inline", "may-fork", "check-first", "make-subagent",
    "hold-back", "keep-fork", "unconfirmed-fork", "mend-fork", "check-fork", "check-agent", "stop-forking",
    "doubt-fork",
]  # fmt: skip
Caveat = Literal[
    "interactive", "history", "continuity", "ruled-out", "may-preload", "only-reads", "wait-for-edits",
    "wait-for-tool", "pass-request", "agent-lacks-tool", "own-agent-lacks-tool", "model-goes-inline",
    "pass-input", "loses-tool",
]  # fmt: skip


@dataclass(frozen=True)
class Edit:
    """To a frontmatter. It is empty where the skill should stay as it is."""

    set: Mapping[str, str | bool] = field(default_factory=dict)
    remove: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.set or self.remove)


@dataclass(frozen=True)
class Plan:
    """The decision behind a piece of advice."""

    action: Action
    edit: Edit = field(default_factory=Edit)
    agent: str | None = None
    """The one that would run it as a fork; None for the default."""
    caveats: tuple[Caveat, ...] = ()
    lacking: tuple[str, ...] = ()
    """Tools that its present agent lacks."""
    lost: tuple[str, ...] = ()
    """Tools that it names, and would not have after the edit."""
    passed: str = ""
    """What a fork would have to be passed, in a review's words."""
    blocked_by: tuple[RuleName, ...] = ()
    """Warnings that stand against its fork, or would after the edit."""


@dataclass(frozen=True)
class Advice:
    """A plan in words. Code reads the plan."""

    plan: Plan
    outcome: Literal["inline", "fork", "fork-with-agent", "subagent"]
    headline: str
    frontmatter: str
    """The lines that the edit sets."""
    notes: tuple[str, ...]
    questions: tuple[str, ...]
    """To settle before the edit is made."""
