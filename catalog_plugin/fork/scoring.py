"""One logistic model, which turns the signals into a chance for each outcome."""

import math
from collections.abc import Mapping
from typing import Literal, get_args

Outcome = Literal["recommended", "possible", "reference", "interactive", "history", "continuity"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
Weights = Mapping[str, tuple[float, ...]]
"""For each signal, a weight for each outcome."""
BIAS = "bias"


def chances(strengths: Mapping[str, float], weights: Weights) -> dict[Outcome, float]:
    scores = list(weights[BIAS])
    for name, strength in strengths.items():
        if strength:
            scores = [score + strength * weight for score, weight in zip(scores, weights[name], strict=True)]
    odds = [math.exp(score) for score in scores]
    return {outcome: own / sum(odds) for outcome, own in zip(OUTCOMES, odds, strict=True)}
