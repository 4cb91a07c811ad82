"""Places in JSON or in a frontmatter, and the smallest edit that changes one key or value there."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple, Protocol

from catalog_plugin.core.findings import Correction, Problem, Replacement
from catalog_plugin.core.grouping import grouped

Trail = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_PRIVATE_KEYS = frozenset({"env", "headers"})
# In a flow collection such a text can stand without quotes only if it has no braces or commas either.
_PLAIN_IN_YAML = re.compile(r"(?!.*(?:: | #))[\w.$^/(].*[^\s:]")


class Token(NamedTuple):
    """A key or a scalar as it is written, with its quotes."""

    line: int
    column: int
    text: str


class StructuredFile(Protocol):
    @property
    def path(self) -> str: ...

    def line_at(self, trail: Trail) -> int:
        """Returns where the value starts; for one that is absent, where its container does."""

    def value_at(self, trail: Trail) -> object: ...

    def token_at(self, trail: Trail, *, of_key: bool = False) -> Token | None:
        """Returns None for what is absent, holds other values, or takes several lines."""


class Change(NamedTuple):
    trail: Trail
    kind: Literal["value", "key", "quotes"]
    new: object = None
    is_safe: bool = True


def items_in(value: object, trail: Trail) -> list[tuple[Trail, object]]:
    """Returns those of a list, each with its trail, and none for anything else."""
    return [((*trail, index), item) for index, item in enumerate(value)] if isinstance(value, list) else []


def one_or_more(value: object, trail: Trail) -> list[tuple[Trail, object]]:
    return items_in(value, trail) if isinstance(value, list) else [(trail, value)]


def correction_for(document: StructuredFile, change: Change | None) -> Correction | None:
    if change is None or not _PRIVATE_KEYS.isdisjoint(change.trail[:-1]):
        return None
    key = document.token_at(change.trail, of_key=True)
    token = key if change.kind == "key" else document.token_at(change.trail)
    new = token and _spelt(document, change, token.text)
    if not token or not new:
        return None
    shown = f"{new}: …" if change.kind == "key" else f"{key.text}: {new}" if key else new
    return Correction((Replacement(*token, new, shown),), is_safe=change.is_safe)


def _spelt(document: StructuredFile, change: Change, written: str) -> str | None:
    """Returns the new key or value in the old one's style, or None if that would respell more of it."""
    old = change.trail[-1] if change.kind == "key" else document.value_at(change.trail)
    if change.kind == "quotes":
        return f'"{written}"'
    if not isinstance(change.new, str):
        return json.dumps(change.new)
    if (
        written == old
        and _PLAIN_IN_YAML.fullmatch(change.new)
        and _flow_marks(change.new) == _flow_marks(written)
    ):
        return change.new
    if written in (old, _single_quoted(str(old))):
        return _single_quoted(change.new)
    for is_ascii in (False, True):
        if written == json.dumps(old, ensure_ascii=is_ascii):
            return json.dumps(change.new, ensure_ascii=is_ascii)
    return None


def _flow_marks(text: str) -> bool:
    return any(mark in text for mark in "{}[],")


def _single_quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def value_in(value: object, trail: Trail) -> object:
    for step in trail:
        if isinstance(value, list) and isinstance(step, int):
            value = value[step]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def said_once(problems: Iterable[Problem]) -> list[Problem]:
    """Returns those of one file that are worded alike as one, with all their lines and edits."""
    alike = grouped(((one.rule, one.path, one.message, one.fix), one) for one in problems)
    return [_joined(group) if group[1:] else group[0] for group in alike.values()]


def _joined(problems: list[Problem]) -> Problem:
    joined = problems[0].at(problems[0].path, (problem.line for problem in problems))
    corrections = [problem.correction for problem in problems if problem.correction]
    if not corrections:
        return joined
    edits = tuple(sorted({edit for correction in corrections for edit in correction.replacements}))
    is_safe = all(correction.is_safe for correction in corrections)
    return replace(joined, correction=replace(corrections[0], replacements=edits, is_safe=is_safe))
