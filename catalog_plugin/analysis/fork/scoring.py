"""Turns signal strengths into a verdict: five logistic questions, then a few rules."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from catalog_plugin.model import Obstacle, Verdict

Question = Literal["reference", "interactive", "history", "continuity", "payoff"]
Strengths = Mapping[str, float]
Weights = Mapping[Question, Mapping[str, float]]

BIAS = "bias"
OBSTACLES: tuple[Obstacle, ...] = ("history", "continuity", "interactive", "reference")
DECISIVE: Mapping[Obstacle, tuple[str, ...]] = {
    "history": ("works_on_conversation",),
    "continuity": ("lasts_beyond_task",),
    "interactive": ("waits_for_user", "asks_user", "uses_question_tool"),
}
"""Signals that state an obstacle outright. In a brief skill one such sentence settles the matter."""

_UNSUITABLE_FROM = 0.5
# A wrong "recommended" breaks a skill, so it needs more room from unsuitable than "possible" does.
_RECOMMENDED_BELOW = 0.42
_CLEAR_FROM = 0.88
_SETTLED = 0.95
_TOSS_UP = 0.1


class Decision(NamedTuple):
    verdict: Verdict
    reason: Obstacle | None
    sure: bool
    clear: bool
    risk: float
    """The estimated chance that a fork would break the skill."""


def decide(strengths: Strengths, brevity: float, weights: Weights) -> Decision:
    chances = {obstacle: _chance(strengths, weights[obstacle]) for obstacle in OBSTACLES}
    stated = [obstacle for obstacle, names in DECISIVE.items() if any(strengths[name] for name in names)]
    if stated and brevity > 0.5:
        return Decision("unsuitable", stated[0], sure=True, clear=True, risk=_SETTLED)
    risk = 1 - math.prod(1 - chance for chance in chances.values())
    sure = abs(risk - _UNSUITABLE_FROM) > _TOSS_UP
    if risk >= _UNSUITABLE_FROM:
        reason = max(OBSTACLES, key=chances.__getitem__)
        # A way of working also reads as reference; the narrower reason says more.
        if reason == "reference" and chances["continuity"] >= 0.5:
            reason = "continuity"
        return Decision("unsuitable", reason, sure, max(chances.values()) >= _CLEAR_FROM, risk)
    pays = _chance(strengths, weights["payoff"]) >= 0.5
    if pays and risk < _RECOMMENDED_BELOW:
        return Decision("recommended", None, sure=True, clear=False, risk=risk)
    return Decision("possible", None, sure, clear=False, risk=risk)


def _chance(strengths: Strengths, weights: Mapping[str, float]) -> float:
    score = sum([weight * (1.0 if name == BIAS else strengths[name]) for name, weight in weights.items()])
    return 1 / (1 + math.exp(-score))
