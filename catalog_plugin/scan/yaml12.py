"""A frontmatter's YAML, read by the 1.2 core schema, within limits, with the lines of its file."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from catalog_plugin.claude.claude_code import FRONTMATTER_LINE
from catalog_plugin.claude.fields import Numeral
from catalog_plugin.claude.structured_files import Trail
from catalog_plugin.core import limits

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CONSTANTS: dict[str, object] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+", re.ASCII)
# PyYAML follows YAML 1.1, which rejects these or takes them for line ends. They wait in a private plane.
_AWKWARD = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffd]")
_TOO_DEEP = f"nests more than {limits.YAML_DEPTH} levels deep"
_PRIVATE_PLANE = 0xF0000
_PARKED = re.compile("[\U000f0000-\U000ffffd]")


class NotReadError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class YamlError(NotReadError):
    """The text is not valid."""


class YamlLimitError(NotReadError):
    """The YAML may be valid, so nothing tries to repair it."""


def load(text: str) -> "Loaded":
    try:
        return Loaded(text)
    except yaml.MarkedYAMLError as error:
        in_scalar = error.context and ("simple key" in error.context or "quoted scalar" in error.context)
        mark = error.context_mark if in_scalar else error.problem_mark
        line, cause = FRONTMATTER_LINE + (mark.line if mark else 0), error.problem or "not valid YAML"
        if "nesting depth" in cause:  # libyaml's own limit, met while it looks ahead
            raise YamlLimitError(line, _TOO_DEEP) from error
        raise YamlError(line, cause) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise YamlError(FRONTMATTER_LINE, str(error).partition("\n")[0]) from error


class Loaded:
    def __init__(self, text: str) -> None:
        text, self._parked = _AWKWARD.subn(lambda found: chr(_PRIVATE_PLANE + ord(found[0])), text)
        self.value: object = None
        self.keys: list[tuple[str, int]] = []
        """Top-level keys with their lines, duplicates included."""
        self.places: dict[Trail, tuple[Any, Any]] = {}
        """The parser's events for each key and its value. An item of a list is its own key."""
        self._events: Iterator[Any] = yaml.parse(text, Loader=LOADER)
        self._lines = text.split("\n")
        self._anchors: dict[str, tuple[object, int, int]] = {}
        self._values = self._deepest = 0
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                self.value = self._node(next(self._events), ())

    def _node(self, event: Any, trail: Trail) -> object:
        depth = len(trail)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise YamlError(line_of(event), f"`*{event.anchor}` names no anchor")
            value, size, height = self._anchors[event.anchor]
            self._count(event, size, depth + height)
            return value
        values_before, deepest_before, self._deepest = self._values, self._deepest, depth
        self._count(event, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._member((*trail, index), item, item) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(trail)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - values_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _count(self, event: Any, size: int, depth: int) -> None:
        self._values += size
        self._deepest = max(self._deepest, depth)
        if depth > limits.YAML_DEPTH:
            raise YamlLimitError(line_of(event), _TOO_DEEP)
        if self._values > limits.YAML_VALUES:
            raise YamlLimitError(line_of(event), f"expands to more than {limits.YAML_VALUES:,} values")

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any) -> object:
        value: str = event.value
        if self._parked:
            value = _PARKED.sub(lambda found: chr(ord(found[0]) - _PRIVATE_PLANE), value)
        if event.style:
            return value
        return Numeral(value) if _NUMBER.fullmatch(value) else _CONSTANTS.get(value, value)

    def _mapping(self, trail: Trail) -> dict[str, object]:
        result: dict[str, object] = {}
        for key_event in self._children():
            key = str(self._node(key_event, (*trail, -1)))  # No value's trail leads into a key.
            result[key] = self._member((*trail, key), key_event, next(self._events))
            if not trail:
                self.keys.append((key, line_of(key_event)))
        return result

    def _member(self, trail: Trail, key_event: Any, event: Any) -> object:
        self.places[trail] = key_event, event
        return self._node(event, trail)

    def rest_of_line(self, mark: Any) -> str:
        return self._lines[mark.line][mark.column :] if mark.line < len(self._lines) else ""

    def comment_after(self, key: str) -> tuple[int, str] | None:
        """Returns the line and the text of a comment that ends a top-level key's unquoted value, if any."""
        event = self.places[key,][1]
        is_plain = isinstance(event, yaml.ScalarEvent) and not event.style
        rest = self.rest_of_line(event.end_mark).strip()
        return (FRONTMATTER_LINE + event.end_mark.line, rest) if is_plain and rest.startswith("#") else None


def line_of(event: Any) -> int:
    return FRONTMATTER_LINE + int(event.start_mark.line)


def is_a(kind: type, text: str) -> bool:
    """Returns whether the text is valid, and its value of that type."""
    try:
        return isinstance(load(text).value, kind)
    except NotReadError:
        return False
