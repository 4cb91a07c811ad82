"""Places in JSON or in a frontmatter, and the smallest edit that changes one key or value there."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Protocol

from catalog_plugin.core.findings import Correction, Problem, Replacement
from catalog_plugin.core.grouping import grouped

Trail = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_PRIVATE_KEYS = frozenset({"env", "headers"})
_PLAIN_IN_YAML = re.compile(r"(?!.*(?:: | #))[\w.$^/(].*[^\s:]")
_FLOW_MARKS = frozenset("{}[],")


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
    return Correction(tuple(_word_by_word(token, new, shown)))


def _word_by_word(token: Token, new: str, shown: str) -> Iterator[Replacement]:
    """An edit that repeated a whole command would be withheld for a credential anywhere in it."""
    olds, news, column = token.text.split(" "), new.split(" "), token.column
    for old_word, new_word in zip(olds, news, strict=True) if len(olds) == len(news) else [(token.text, new)]:
        if old_word != new_word:
            yield Replacement(token.line, column, old_word, new_word, shown)
        column += len(old_word) + 1


def _spelt(document: StructuredFile, change: Change, written: str) -> str | None:
    """Returns the new key or value in the old one's style, or None if that would respell more of it."""
    if change.kind == "quotes":
        return f'"{written}"'
    old, new = change.trail[-1] if change.kind == "key" else document.value_at(change.trail), change.new
    if not isinstance(new, str) or written == json.dumps(old, ensure_ascii=written.isascii()):
        return json.dumps(new, ensure_ascii=written.isascii())
    # A text without quotes may stand in a flow collection, unless it already has braces or commas.
    fits_its_place = _FLOW_MARKS.isdisjoint(new) or not _FLOW_MARKS.isdisjoint(written)
    if written == old and _PLAIN_IN_YAML.fullmatch(new) and fits_its_place:
        return new
    return _single_quoted(new) if written in (old, _single_quoted(str(old))) else None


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
    edits = {edit for one in problems if one.correction for edit in one.correction.replacements}
    return joined.corrected_by(*sorted(edits))
