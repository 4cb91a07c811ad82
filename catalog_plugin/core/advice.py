"""Whether a skill suits a fork, and what to do about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from catalog_plugin.core.findings import RuleName

Verdict = Literal["recommended", "possible", "unsuitable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Obstacle = Literal["reference", "interactive", "history", "continuity"]
OBSTACLES: tuple[Obstacle, ...] = get_args(Obstacle)
Basis = Literal["author", "review", "estimate"]


class Sign(NamedTuple):
    """What shows that a skill needs something."""

    line: int
    """It is 0 where the text as a whole shows it."""
    text: str
    """The sentence, if there is one to quote."""
    sure: bool = True
    """False for what is enough to hold advice back, but not to warn."""


@dataclass(frozen=True)
class Needs:
    """What a skill needs from wherever it runs. The verdict, the advice and the rules all read this."""

    asks: Sign | None = None
    conversation: Sign | None = None
    request: Sign | None = None
    """It works on something that the caller has to name."""
    writes: Sign | None = None
    agents: Sign | None = None
    conventions: bool = False
    """It speaks of CLAUDE.md or of a project's conventions."""
    tools: Mapping[str, Sign] = field(default_factory=dict)
    """Those that it declares or is told to use."""
    only_reads: bool = False
    """There is evidence for that, and none against it."""


class Evidence(NamedTuple):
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
    """False where the evidence is thin."""
    clear: bool = False
    """Unsuitable on evidence strong enough to warn about a skill that forks."""
    is_assessed: bool = True
    """False where the estimate cannot read the text, so that `possible` says nothing."""
    basis: Basis = "estimate"
    overruled: Verdict | None = None
    """The review's or the estimate's verdict, where the author set one."""

    @property
    def is_settled(self) -> bool:
        """Only the author or a sure review can carry an order."""
        return self.basis != "estimate" and self.sure


class Estimate(NamedTuple):
    verdict: ForkVerdict
    needs: Needs


Action = Literal[
    "fork", "candidate", "stay-inline", "seems-inline", "may-fork", "check-first",
    "hold-back", "keep-fork", "unconfirmed-fork", "mend-fork", "check-fork", "check-agent", "stop-forking",
    "doubt-fork", "meant-fork",
]  # fmt: skip
Caveat = Literal[
    "interactive", "history", "continuity", "ruled-out", "may-preload", "only-reads", "wait-for-edits",
    "wait-for-tool", "pass-request", "agent-lacks-tool", "custom-agent-lacks-tool", "model-goes-inline",
    "pass-input", "loses-tool", "wait-for-caller", "needs-conventions", "skips-conventions", "may-write",
    "delegates", "takes-no-input",
]  # fmt: skip


@dataclass(frozen=True)
class Edit:
    """To a frontmatter. It is empty where the skill should stay as it is."""

    set: Mapping[str, str | bool] = field(default_factory=dict)
    remove: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.set or self.remove)


@dataclass(frozen=True)
class Advice:
    """What to do about a verdict. Code reads the decision, and people read its wording."""

    action: Action
    edit: Edit = field(default_factory=Edit)
    agent: str | None = None
    """The one that would run it as a fork; None for the default."""
    caveats: tuple[Caveat, ...] = ()
    lacking: tuple[str, ...] = ()
    """Tools that its present agent lacks."""
    lost: tuple[str, ...] = ()
    """Tools that it names, and would not have after the edit."""
    blocked_by: tuple[RuleName, ...] = ()
    """Warnings that stand against its fork, or would after the edit."""

    # The wording is added once the decision has been tried.
    outcome: Literal["inline", "fork", "fork-with-agent"] = "inline"
    headline: str = ""
    frontmatter: str = ""
    """The lines that the edit sets."""
    notes: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    """To settle before the edit is made."""


NOT_ASSESSED = ForkVerdict("possible", None, "", sure=False, is_assessed=False)


Need = Literal["asks", "conversation", "writes", "agents", "commands"]
NEEDS: tuple[Need, ...] = get_args(Need)


@dataclass(frozen=True)
class Review:
    """What a model said of a skill, having read it. Its words stay text."""

    model: str
    verdict: Verdict
    reason: Obstacle | None
    sure: bool
    summary: str
    quotes: tuple[str, ...]
    needs: tuple[Need, ...]
    tools: tuple[str, ...]
    calls: tuple[str, ...]
    """The mentions in its body that are calls, as written."""
    argument_hint: str
    """What a fork would have to be passed. It is empty where a fork needs nothing."""
    description: str
    """A shorter one. It is empty unless the skill's is overlong."""
