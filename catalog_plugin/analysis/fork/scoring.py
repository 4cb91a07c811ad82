"""Turns signals into a verdict: five logistic questions, and rules for skills of a few lines."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from catalog_plugin.analysis.fork.observation import Observation
from catalog_plugin.analysis.fork.signals.brief import brevity
from catalog_plugin.model import Obstacle, Verdict

Question = Literal["reference", "interactive", "history", "continuity", "payoff"]
Weights = Mapping[Question, Mapping[str, float]]

BIAS = "bias"
OBSTACLES: tuple[Obstacle, ...] = ("history", "continuity", "interactive", "reference")
STATED_BY: Mapping[Obstacle, tuple[str, ...]] = {
    "continuity": ("lasts_beyond_task", "demands_tests_first"),
    "history": ("works_on_conversation",),
    "interactive": ("waits_for_user", "asks_user", "uses_question_tool"),
}
"""The signals that state an obstacle outright."""

_UNSUITABLE_FROM = 0.5
_TOSS_UP = 0.15
_CLEAR_FROM = 0.85
_PAYS_FROM = 0.45
# A wrong "recommended" breaks a skill, so it keeps further from unsuitable than "possible" does.
_RECOMMENDED_BELOW = 0.42
_RECOMMENDED_DESPITE_OBSTACLE_BELOW = 0.25


class Decision(NamedTuple):
    verdict: Verdict
    reason: Obstacle | None = None
    sure: bool = True
    clear: bool = False


def decide(seen: Observation, weights: Weights) -> Decision:
    stated = [reason for reason, names in STATED_BY.items() if any(seen[name].strength for name in names)]
    # A few lines give the weights too little to add up, and one sentence is a large part of them.
    if stated and brevity(seen.skill) > 0.5:
        return Decision("unsuitable", stated[0], clear=True)
    if seen["brief_assignment"].strength == 1:
        pays = seen["brief_inquiry"].strength == 1 or _chance(seen, weights["payoff"]) >= _PAYS_FROM
        return Decision("recommended" if pays else "possible")
    chances = {obstacle: _chance(seen, weights[obstacle]) for obstacle in OBSTACLES}
    risk = 1 - math.prod(1 - chance for chance in chances.values())
    sure = abs(risk - _UNSUITABLE_FROM) > _TOSS_UP
    if risk >= _UNSUITABLE_FROM:
        reason = max(OBSTACLES, key=chances.__getitem__)
        # A way of working also reads as reference; the narrower reason says more.
        if reason == "reference" and chances["continuity"] >= 0.5:
            reason = "continuity"
        return Decision("unsuitable", reason, sure, clear=max(chances.values()) >= _CLEAR_FROM)
    if seen["brief_rules"].strength == 1:
        return Decision("unsuitable", "reference", sure=False)
    safe = risk < (_RECOMMENDED_DESPITE_OBSTACLE_BELOW if stated else _RECOMMENDED_BELOW)
    payoff = _chance(seen, weights["payoff"])
    if payoff < _PAYS_FROM:
        return Decision("possible", sure=sure)
    return Decision("recommended") if safe else Decision("possible", sure=False)


def _chance(seen: Observation, weights: Mapping[str, float]) -> float:
    score = sum(
        [weight if name == BIAS else weight * seen[name].strength for name, weight in weights.items()]
    )
    return 1 / (1 + math.exp(-score))
