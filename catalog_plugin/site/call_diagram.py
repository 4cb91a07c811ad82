"""Lays out a plugin's calls: callers on the left, what they call on the right."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from catalog_plugin.core.entries import Agent, Call, Skill

MOST_ROWS = 12
_LONGEST_LABEL = 30


class Box(NamedTuple):
    label: str
    page: str | None
    is_agent: bool


class Arrow(NamedTuple):
    start: int
    end: int
    """Both are rows."""
    is_broken: bool


class Diagram(NamedTuple):
    callers: list[Box]
    callees: list[Box]
    arrows: list[Arrow]
    left_out: int
    """Calls for which there was no room."""


def call_diagram(entries: Sequence[Skill | Agent], by_key: Mapping[str, Skill | Agent]) -> Diagram:
    """The busiest callers go first. Callees stand in the order of their first arrow, so that few cross."""
    busiest, keys = sorted(entries, key=lambda entry: -len(entry.calls)), {entry.key for entry in entries}
    targets = {call.target: call for caller in busiest[:MOST_ROWS] for call in caller.calls}
    rows = dict(zip(targets, range(MOST_ROWS), strict=False))
    callers = [entry for entry in busiest if any(call.target in rows for call in entry.calls)][:MOST_ROWS]
    arrows = [
        Arrow(row, rows[call.target], call.fault is not None)
        for row, caller in enumerate(callers)
        for call in caller.calls
        if call.target in rows
    ]

    def callee(call: Call) -> Box:
        if call.key is None:
            return _box(call.name, None, call.kind)
        entry = by_key[call.key]
        return _box(entry.name if entry.key in keys else entry.label, entry.page, entry.kind)

    return Diagram(
        callers=[_box(caller.name, caller.page, caller.kind) for caller in callers],
        callees=[callee(targets[target]) for target in rows],
        arrows=arrows,
        left_out=sum(len(entry.calls) for entry in entries) - len(arrows),
    )


def _box(name: str, page: str | None, kind: str) -> Box:
    label = name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]
    return Box(label, page, kind == "agent")
