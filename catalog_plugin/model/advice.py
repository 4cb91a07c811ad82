"""Whether a skill suits a fork, and what to do about it."""

from dataclasses import dataclass
from typing import Literal, get_args

Verdict = Literal["recommended", "possible", "unsuitable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Obstacle = Literal["reference", "interactive", "history", "continuity"]
Action = Literal["fork", "keep-fork", "may-fork", "check-first", "stay-inline", "preload", "make-subagent"]
Caveat = Literal[
    "interactive", "history", "continuity", "ruled-out", "hides-steps", "needs-conversation", "steers",
    "pass-arguments", "wait-for-edits", "no-questions", "beyond-rewind",
]  # fmt: skip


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
class Plan:
    """The decision behind a piece of advice."""

    action: Action
    agent: str | None = None
    """To fork into; None for the default."""
    waits: bool = False
    forks_now: bool = False
    name: str = ""
    """The skill's."""
    arguments: str = ""
    caveats: tuple[Caveat, ...] = ()


@dataclass(frozen=True)
class Advice:
    """A plan in words. Code reads the plan."""

    plan: Plan
    outcome: Literal["inline", "fork", "fork-with-agent", "subagent"]
    headline: str
    frontmatter: str
    notes: tuple[str, ...]
