"""What a model said of a skill, having read it."""

from dataclasses import dataclass
from typing import Literal, get_args

from catalog_plugin.model.advice import ForkVerdict, Needs, Obstacle, Plan, Verdict

Need = Literal["asks", "conversation", "writes", "agents", "commands"]
NEEDS: tuple[Need, ...] = get_args(Need)


@dataclass(frozen=True)
class Review:
    """Its words are a model's, and stay text."""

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


@dataclass(frozen=True)
class Fit:
    """How a skill fits a fork, as its frontmatter stands."""

    needs: Needs
    verdict: ForkVerdict
    plan: Plan
    review: Review | None
