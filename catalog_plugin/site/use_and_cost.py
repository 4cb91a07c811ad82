"""Use set against cost, as the pages show it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.usage_figures import Usage

_LABELLED, _NARROW = 5, 20
# Percentages of the plot's height. Skills without a run lie in a band of their own.
_TOP, _FEWEST, _NEVER = 6.0, 76.0, 92.0
_LABEL_HEIGHT = 7


class Counted(NamedTuple):
    entry: Skill | Agent
    usage: Usage

    @property
    def always_on(self) -> int:
        """What it costs whoever has installed it, or copied it from a library."""
        return (self.entry.cost if isinstance(self.entry, Skill) else self.entry).always_on_if_loaded

    @property
    def each_run(self) -> int:
        return self.entry.cost.on_invoke if isinstance(self.entry, Skill) else self.entry.prompt_tokens


class Dot(NamedTuple):
    """Its place is in percent."""

    counted: Counted
    tokens: int
    x: float
    y: float


class Plot(NamedTuple):
    dots: list[Dot]
    labelled: list[Dot]
    x_ticks: dict[int, float]
    y_ticks: dict[int, float]


class UseAndCost:
    def __init__(self, catalog: Catalog) -> None:
        every = [Counted(entry, entry.usage) for entry in catalog.entries if entry.usage]
        self.period = every[0].usage.period if every else None
        """Of the first usage file. None if there is none."""
        self.has_one_period = all(row.usage.period == self.period for row in every)
        self.hidden_runs = sum({row.entry.kind == "agent": row.usage.hidden_runs for row in every}.values())
        self.unknown = [row for row in every if row.usage.unknown_because]
        known = (row for row in every if not row.usage.unknown_because)
        self.known = sorted(known, key=lambda row: (-(row.usage.runs_a_week or 0), -row.always_on))
        """The most used first."""
        self.used = [row for row in self.known if row.usage.runs]
        self.unused = [row for row in self.known if row.usage.is_unused]
        # A run without a name, or without a starter, may have been Claude's choice.
        self.never_chosen = [
            row
            for row in self.used
            if isinstance(row.entry, Skill) and row.entry.listed and row.usage.had_fair_trial
            if row.usage.typed == row.usage.runs and not row.usage.hidden_runs
        ]

    def plot(self, cost: str) -> Plot:
        """`cost` names a property of `Counted`. Both scales are logarithmic."""
        costs = [(row, getattr(row, cost)) for row in self.known if getattr(row, cost)]
        x_of, x_ticks = _scale([tokens for _, tokens in costs], 3, 97)
        y_of, y_ticks = _scale([row.usage.runs for row in self.used], _FEWEST, _TOP)
        dots = [
            Dot(row, tokens, x_of(tokens), y_of(row.usage.runs) if row.usage.runs else _NEVER)
            for row, tokens in costs
        ]
        labelled: list[Dot] = []
        for dot in sorted(dots, key=lambda dot: -dot.tokens * dot.counted.usage.runs)[: _LABELLED * 2]:
            is_free = all(abs(dot.y - at.y) > _LABEL_HEIGHT for at in labelled)
            labelled += [dot] if is_free and dot.counted.usage.runs and len(labelled) < _LABELLED else []
        return Plot(dots, labelled, x_ticks, y_ticks | {0: _NEVER})


def _scale(
    values: Sequence[int], start: float, end: float
) -> tuple[Callable[[int], float], dict[int, float]]:
    """Returns where a value lies, and the places of the round numbers that enclose the values."""
    least, most = min(values, default=1), max(values, default=1)
    steps = (1, 2, 5) if most < least * _NARROW else (1,)
    round_numbers = [step * 10**power for power in range(len(str(most)) + 1) for step in steps]
    first = bisect_right(round_numbers, least) - 1
    ticks = round_numbers[first : max(bisect_left(round_numbers, most), first + 1) + 1]

    def place(value: int) -> float:
        return round(start + (end - start) * math.log(value / ticks[0], ticks[-1] / ticks[0]), 1)

    return place, {tick: place(tick) for tick in ticks}
