"""Turns signals into a verdict: five logistic questions, and rules for skills of a few lines."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from catalog_plugin.fork.observation import Observation
from catalog_plugin.fork.signals.brief import brevity
from catalog_plugin.model import Obstacle, Verdict

Question = Literal["reference", "interactive", "history", "continuity", "payoff"]
Weights = Mapping[Question, Mapping[str, float]]

BIAS = "bias"
STATED_BY: Mapping[Obstacle, tuple[str, ...]] = {
    "continuity": ("lasts_beyond_task", "demands_tests_first"),
    "history": ("works_on_conversation",),
    "interactive": ("waits_for_user", "asks_user"),
}
"""The signals that state an obstacle outright."""

_SHOW_A_RESULT = (
    "ends_in_report",
    "output_heading",
    "takes_arguments",
    "step_headings",
    "brief_inquiry",
    "named_for_inquiry",
)

_BRIEF_FROM = 0.5
_MAY_BE_A_GUIDE = 0.25
_UNSUITABLE_FROM = 0.6
_TOSS_UP = 0.15
_NARROWER_FROM = 0.6
_CLEAR_FROM = 0.85
_BEYOND_DOUBT = 0.95
_PAYS_FROM = 0.42
# A wrong "recommended" breaks a skill, so it keeps further from unsuitable than "possible" does.
_RECOMMENDED_BELOW = 0.5


class Decision(NamedTuple):
    verdict: Verdict
    reason: Obstacle | None = None
    sure: bool = True
    clear: bool = False


def decide(seen: Observation, weights: Weights) -> Decision:
    if seen["looks_up_in_files"].strength and not any(
        seen[name].strength for names in STATED_BY.values() for name in names
    ):
        return Decision("recommended")
    # Most skills are plain guides, and reading them for further obstacles would change no verdict.
    reference = _chance(seen, weights["reference"])
    if reference >= _BEYOND_DOUBT and not brevity(seen.skill):
        return Decision("unsuitable", "reference", clear=True)
    stated = [reason for reason, names in STATED_BY.items() if any(seen[name].strength for name in names)]
    # A few lines give the weights too little to add up, and one sentence is a large part of them.
    if stated and brevity(seen.skill) > _BRIEF_FROM:
        return Decision("unsuitable", stated[0], clear=True)
    if seen["brief_assignment"].strength > _BRIEF_FROM:
        pays = seen["brief_inquiry"].strength > _BRIEF_FROM or _chance(seen, weights["payoff"]) >= _PAYS_FROM
        return Decision("recommended" if pays else "possible")
    chances = {reason: _chance(seen, weights[reason]) for reason in STATED_BY}
    chances["reference"] = reference
    risk = 1 - math.prod(1 - chance for chance in chances.values())
    sure = abs(risk - _UNSUITABLE_FROM) > _TOSS_UP
    if risk >= _UNSUITABLE_FROM:
        # A mode or an interview also reads as reference; the narrower reason says more.
        narrower: list[Obstacle] = [reason for reason in STATED_BY if chances[reason] >= _NARROWER_FROM]
        reason = max(narrower or chances, key=chances.__getitem__)
        return Decision("unsuitable", reason, sure, clear=chances[reason] >= _CLEAR_FROM)
    if seen["brief_rules"].strength == 1:
        return Decision("unsuitable", "reference", sure=False)
    safe = risk < _RECOMMENDED_BELOW
    payoff = _chance(seen, weights["payoff"])
    if payoff < _PAYS_FROM:
        return Decision("possible", sure=sure)
    delivers = any(seen[name].strength for name in _SHOW_A_RESULT)
    # A text that may well be a guide needs a payoff beyond doubt.
    safe &= reference < _MAY_BE_A_GUIDE or payoff >= 1 - _MAY_BE_A_GUIDE
    return Decision("recommended") if safe and delivers else Decision("possible", sure=False)


def may_be_recommended(seen: Observation, weights: Weights) -> bool:
    """The cheapest of the conditions in `decide`, which most skills fail."""
    if seen["looks_up_in_files"].strength or seen["brief_assignment"].strength > _BRIEF_FROM:
        return True
    return (
        any(seen[name].strength for name in _SHOW_A_RESULT)
        and _chance(seen, weights["reference"]) < _RECOMMENDED_BELOW
        and _chance(seen, weights["payoff"]) >= _PAYS_FROM
    )


def _chance(seen: Observation, weights: Mapping[str, float]) -> float:
    score = sum(
        [weight if name == BIAS else weight * seen[name].strength for name, weight in weights.items()]
    )
    return 1 / (1 + math.exp(-score))
