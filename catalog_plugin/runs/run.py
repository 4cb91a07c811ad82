"""One run of a skill or subagent, and its figures: how large each part is, and in which conversation."""

import hashlib
import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import add
from pathlib import Path
from typing import Literal, NamedTuple

from catalog_plugin.core.entries import Entry

RunMode = Literal["inline", "fork", "subagent"]
Unit = Literal["characters", "current", "legacy"]

MODES: tuple[RunMode, ...] = ("inline", "fork", "subagent")
STEPS = ("tool_calls", "tool_results", "commentary", "nested")
PARTS = ("invocation", "instructions", *STEPS, "answer")


class Size(NamedTuple):
    """Characters, and tokens by each tokenizer."""

    characters: int = 0
    current: int = 0
    legacy: int = 0


Parts = Mapping[str, tuple[int, int, int]]
"""The `Size` of each part. Empty parts are left out."""


def amount(parts: Parts, unit: Unit, names: Iterable[str] = PARTS) -> int:
    return sum(parts[name][Size._fields.index(unit)] for name in names if name in parts)


def figures(runs: Sequence[tuple[Parts, Parts | None]], unit: Unit) -> dict[str, list[int]]:
    """Returns each figure of the runs, which are given by their parts in main and in their fork."""
    worked_in = [main if fork is None else fork for main, fork in runs]
    return {
        "instructions": [amount(parts, unit, ["instructions"]) for parts in worked_in],
        "steps": [amount(parts, unit, STEPS) for parts in worked_in],
        "answer": [amount(main, unit, ["answer"]) for main, _ in runs],
        "in_main": [amount(main, unit) for main, _ in runs],
        "in_fork": [amount(fork or {}, unit) for _, fork in runs],
    }


def median(values: list[int]) -> int:
    return math.ceil(statistics.median(values))


def opaque(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode("utf-8", "surrogatepass")).hexdigest()[:16]


@dataclass(slots=True, eq=False)
class Run:
    id: str
    name: str
    mode: RunMode
    file: Path
    line: int
    started: datetime | None
    invoked_by: Literal["user", "model"] | None
    """None where the invocation was not found. Such a run has no lasting identity."""
    main: dict[str, Size] = field(default_factory=dict)
    """In the conversation that invoked it."""
    fork: dict[str, Size] | None = None
    gap: str | None = None
    """Why it is incomplete."""
    within: str | None = None
    """The fork or subagent that invoked it."""
    images: int = 0
    entry: Entry | None = None
    same_body: bool | None = None
    """Whether the recorded instructions are the entry's body; None if there is no telling."""
    session_id: str = ""
    prompt_id: str = ""
    agent_id: str = ""
    """Telemetry has these three as well. They, and the rest, also lead to a fork's or subagent's file."""
    call_id: str = ""
    task: str = ""
    """A hash of the prompt that it was given."""
    returned: datetime | None = None
    may_be_built_in: bool = False
    """It is then no run, unless a fork's file belongs to it."""

    @property
    def date(self) -> str | None:
        return self.started.date().isoformat() if self.started else None

    def add(self, part: str, size: Size) -> None:
        if size.characters:
            self.main[part] = Size(*map(add, self.main.get(part, Size()), size))

    def lacks(self, gap: str | None) -> None:
        # The first cause is the one to report.
        self.gap = self.gap or gap

    @property
    def complete(self) -> bool:
        return self.gap is None


def fullness(complete: bool, main: Parts, fork: Parts | None) -> tuple[bool, int]:
    """Returns a key that orders two readings of the same run."""
    return complete, amount(main, "characters") + amount(fork or {}, "characters")
