"""The parts from which the tables of Claude Code's fields are made. A shape yields a value's faults."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from catalog_plugin.claude import fields
from catalog_plugin.claude.structured_files import Change, StructuredFile, Trail, correction_for, items_in
from catalog_plugin.core.findings import Problem, RuleName
from catalog_plugin.core.source import Fields
from catalog_plugin.core.suggestions import plainly_meant

_DECIMAL = re.compile(r"(?:0|[1-9][0-9]{0,11})(?:\.[0-9]{1,12})?")
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


class Fault(NamedTuple):
    trail: Trail
    cause: str
    fix: str
    rule: RuleName = "invalid-manifest"
    change: Change | None = None

    def in_(self, document: StructuredFile, effect: str, subject: str) -> Problem:
        line, message = document.line_at(self.trail), f"{self.cause}, so {effect}."
        edit = correction_for(document, self.change)
        return Problem(self.rule, document.path, line, message, self.fix, subject=subject, correction=edit)


Shape = Callable[[object, Trail], Iterator[Fault]]


def is_text(value: object) -> bool:
    return isinstance(value, str) and not fields.is_number(value)


def is_url(value: object) -> bool:
    try:
        address = urlsplit(value if isinstance(value, str) else "")
        _ = address.port  # It raises unless the port is a number.
    except ValueError:
        return False
    return bool(address.scheme)


def amount_of(numeral: object) -> float:
    word = str(numeral)
    return float(int(word[:99], 0)) if word.startswith(("0x", "0o")) else float(word)


def _named(trail: Trail) -> str:
    key = next((step for step in reversed(trail) if isinstance(step, str)), "")
    return f"`{key}`" if trail[-1:] == (key,) else f"`{key}` has an item that"


def scalar(
    accepts: Callable[[object], object], name: str, example: str, choices: Iterable[str] = ()
) -> Shape:
    def shape(value: object, trail: Trail) -> Iterator[Fault]:
        if accepts(value):
            return
        cause, word = f"{_named(trail)} is not {name}", fields.text(value)
        bare = json.loads(word) if _DECIMAL.fullmatch(word) else _BOOLEANS.get(word.lower())
        if is_text(value) and bare is not None and accepts(bare):
            fix = f"Write `{fields.text(bare)}`, without quotes."
            yield Fault(trail, cause, fix, change=Change(trail, "value", bare))
        elif fields.is_number(value) and accepts(word):
            yield Fault(trail, cause, "Put it in quotes.", change=Change(trail, "quotes"))
        elif choices and (meant := plainly_meant(word, choices)):
            yield Fault(trail, cause, f"Write `{meant}`.", change=Change(trail, "value", meant))
        else:
            yield Fault(trail, cause, f"Write it as {example}.")

    return shape


def number(name: str, accepts: Callable[[float], bool]) -> Shape:
    def is_one(value: object) -> bool:
        return fields.is_number(value) and math.isfinite(amount_of(value)) and accepts(amount_of(value))

    return scalar(is_one, name, f"{name}, without quotes")


def matching(pattern: str, name: str) -> Shape:
    return scalar(lambda value: is_text(value) and re.fullmatch(pattern, str(value), re.DOTALL), name, name)


def one_of(*choices: str) -> Shape:
    example = f"one of `{'`, `'.join(choices)}`"
    return scalar(lambda value: value in choices, "a value that Claude Code knows", example, choices)


def anything(value: object, trail: Trail) -> Iterator[Fault]:
    return iter(())


TEXT = scalar(is_text, "text", "one string, in quotes")
FILLED = scalar(lambda value: is_text(value) and value, "a filled-in text", "one string that is not empty")
URL = scalar(is_url, "a URL", "an address that starts with `https://`")
BOOLEAN = scalar(lambda value: isinstance(value, bool), "true or false", "`true` or `false`, without quotes")
OBJECT = scalar(lambda value: isinstance(value, dict), "an object", "an object, in braces")
LIST = scalar(lambda value: isinstance(value, list), "a list", "a list, in square brackets")
POSITIVE = number("a number above 0", lambda amount: amount > 0)
COUNT = number("a whole number above 0", lambda amount: amount > 0 and amount.is_integer())


def list_of(item_shape: Shape) -> Shape:
    def shape(value: object, trail: Trail) -> Iterator[Fault]:
        yield from LIST(value, trail)
        for at, item in items_in(value, trail):
            yield from item_shape(item, at)

    return shape


def map_of(item_shape: Shape, key_pattern: str = ".*", key_fix: str = "") -> Shape:
    def shape(value: object, trail: Trail) -> Iterator[Fault]:
        yield from OBJECT(value, trail)
        for key, item in fields.mapping(value).items():
            if not re.fullmatch(key_pattern, key, re.DOTALL):
                yield Fault((*trail, key), f"`{key}` cannot be a key of `{trail[-1]}`", key_fix)
            yield from item_shape(item, (*trail, key))

    return shape


def either(otherwise: Shape, *, if_list: Shape | None = None, if_object: Shape | None = None) -> Shape:
    def shape(value: object, trail: Trail) -> Iterator[Fault]:
        chosen = if_list if isinstance(value, list) else if_object if isinstance(value, dict) else None
        return (chosen or otherwise)(value, trail)

    return shape


def demanding(parts: Shape, holds: Callable[[Fields], object], cause: str, fix: str) -> Shape:
    """Returns a shape that also makes a demand of an object as a whole."""

    def shape(value: object, trail: Trail) -> Iterator[Fault]:
        yield from parts(value, trail)
        if isinstance(value, dict) and not holds(value):
            yield Fault(trail, f"{_named(trail)} {cause}", fix)

    return shape


TEXTS, TEXT_BY_NAME = list_of(TEXT), map_of(TEXT)


@dataclass(frozen=True)
class Record:
    """An object with known keys."""

    required: Mapping[str, Shape] = field(default_factory=dict)
    optional: Mapping[str, Shape] = field(default_factory=dict)
    is_closed: bool = False
    """Whether an unknown key is a fault."""

    def __call__(self, value: object, trail: Trail) -> Iterator[Fault]:
        if not isinstance(value, dict):
            yield from OBJECT(value, trail)
            return
        shapes = {**self.required, **self.optional}
        renamed = self._renamed(value, shapes if self.is_closed else self.required)
        for key, item in value.items():
            if key in shapes:
                yield from shapes[key](item, (*trail, key))
            elif key in renamed:
                yield _misspelt((*trail, key), renamed[key])
            elif self.is_closed:
                yield Fault((*trail, key), f"`{key}` is not a key that Claude Code takes there", "Remove it.")
        for key in self.required:
            if key not in value and key not in renamed.values():
                yield Fault((*trail, key), f"`{key}` is missing", f"Add `{key}`.")

    def slips(self, value: Fields, trail: Trail) -> Iterator[Fault]:
        """Yields the misspelt keys that Claude Code passes over."""
        for key, meant in self._renamed(value, self.optional).items():
            yield _misspelt((*trail, key), meant)._replace(rule="misspelt-key")

    def _renamed(self, value: Fields, among: Mapping[str, Shape]) -> dict[str, str]:
        """Returns the absent key that each unknown one means. No two get the same."""
        absent = among.keys() - value.keys()
        unknown = (key for key in value if absent and key not in self.required and key not in self.optional)
        written = {plainly_meant(key, absent): key for key in unknown}
        return {key: meant for meant, key in written.items() if meant}


def _misspelt(trail: Trail, meant: str) -> Fault:
    cause = f"`{trail[-1]}` is not a key that Claude Code knows"
    return Fault(trail, cause, f"Write `{meant}`.", change=Change(trail, "key", meant))


@dataclass(frozen=True)
class Kinds:
    """An object whose other keys depend on the value of one."""

    key: str
    records: Mapping[str, Record]
    default: str | None = None

    def __call__(self, value: object, trail: Trail) -> Iterator[Fault]:
        written = fields.mapping(value)
        fitting = [kind for kind, record in self.records.items() if record.required.keys() <= written.keys()]
        record = self.records.get(str(written.get(self.key, self.default)))
        if record and (self.key in written or self.default in fitting or not fitting):
            yield from record(value, trail)
            return
        for fault in Record({self.key: one_of(*self.records)})(value, trail):
            fix = f"Set `{self.key}` to `{fitting[0]}`." if fitting and not fault.change else fault.fix
            yield fault._replace(fix=fix)

    def slips(self, value: Fields, trail: Trail) -> Iterator[Fault]:
        """`value` has no fault."""
        return self.records[str(value.get(self.key, self.default))].slips(value, trail)
