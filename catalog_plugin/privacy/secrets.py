"""Hides what the search found in any text, and in any value that holds text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Entry
from catalog_plugin.core.findings import Correction, Replacement
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import Message
from catalog_plugin.core.plugins import Declaration
from catalog_plugin.core.source import Source
from catalog_plugin.core.words import HIDDEN
from catalog_plugin.privacy import looks
from catalog_plugin.privacy.credentials import WITHHELD_KEYS, Secret, in_document, marked_public
from catalog_plugin.privacy.setup_text import is_only_a_variable, without_values
from catalog_plugin.privacy.slots import slots_in

T = TypeVar("T")
Span = tuple[int, int]

_PIECE = 8
_LONGEST_CUT_VALUE, _LONGEST_IN_PIECES = 200, 4096
_ALPHANUMERIC = re.compile(rf"[A-Za-z0-9+/]{{{_PIECE},}}")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]*|\d+")


class Secrets:
    """A credential is hidden wherever it stands whole. All else is hidden only in its file's text."""

    def __init__(self, values: Iterable[Secret], paths: Iterable[str], public: Iterable[str] = ()) -> None:
        """`paths` are public as the addresses of pages, so no part of one is hidden."""
        self._paths, self._public = tuple(paths), frozenset(public)
        self.values = frozenset(secret for secret in values if secret.value not in self._public)
        self._credentials = _Needles(secret.value for secret in self.values if secret.why == "credential")
        by_path = grouped((path, secret.value) for secret in self.values for path in (secret.path, None))
        self._traces = cache(lambda path: _Traces(by_path[path]))
        self._in_paths = {path[start:end] for path in self._paths for start, end in self._spans(path, None)}

    def plus(self, values: Iterable[Secret]) -> "Secrets":
        more = set(values) - self.values
        return Secrets(self.values | more, self._paths, self._public) if more else self

    def with_those_in(self, texts: Iterable[str], path: str = "") -> "Secrets":
        """Adds the credentials in texts that the search did not read."""
        found = ((in_document(text), marked_public(text)) for text in texts)
        return self.plus(
            item._replace(path=path) for items, public in found for item in items if item.value not in public
        )

    def hidden(self, value: T) -> T:
        """Returns a copy in which every text is safe to show, whichever field holds it."""
        if not self.values and self._withholds_nothing(value):
            return value  # Most repositories have nothing to hide, and a copy takes time.
        copy: T = _Copier(self, None).copy(value)
        return copy

    def _withholds_nothing(self, value: object) -> bool:
        if isinstance(value, Catalog):
            return all(self.hidden(entry.source) == entry.source for entry in value.entries)
        if isinstance(value, Source) and not value.lost_frontmatter:
            text = f"{value.frontmatter} {value.fields} {value.declared}"
            return not any(key in text for key in WITHHELD_KEYS)
        return False

    def hidden_in(self, text: str, path: str | None = None) -> str:
        """`path` is the file that the text comes from. Without one, it may come from any."""
        spans = [
            (start, end) for start, end in self._spans(text, path) if text[start:end] not in self._in_paths
        ]
        spans += self._traces(path).in_slots(text)
        parts, position = [], -1
        for start, end in sorted(spans):
            if start > position:
                parts += [text[max(position, 0) : start], HIDDEN]
            position = max(position, end)
        return "".join([*parts, text[position:]]) if parts else text

    def has(self, value: str, path: str | None) -> bool:
        return value in self._traces(path).values

    def _spans(self, text: str, path: str | None) -> list[Span]:
        return [*self._credentials.spans(text), *self._traces(path).pieces.spans(text)]


class _Traces:
    """What is left of a file's values in a quotation, which may have cut them or put them in lower case."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = frozenset(values)
        self.pieces = _Needles(
            piece for value in self.values if looks.is_random(value) for piece in _pieces(value)
        )
        self._starts = {value[:end] for value in self.values for end in (*range(1, _LONGEST_CUT_VALUE), None)}

    def in_slots(self, text: str) -> Iterator[Span]:
        """An ordinary word is hidden only where a credential would stand."""
        for slot in slots_in(text) if self.values else ():
            is_cut = slot.value.endswith((HIDDEN, "...")) or slot.start + len(slot.value) == len(text)
            if slot.value.rstrip(HIDDEN + ".") in self._starts if is_cut else slot.value in self.values:
                yield slot.start, slot.start + len(slot.value)


def _pieces(value: str) -> Iterator[str]:
    yield value
    for run in _ALPHANUMERIC.findall(value[:_LONGEST_IN_PIECES]):
        for start in range(len(run) - _PIECE + 1):
            piece = run[start : start + _PIECE]
            if not _PLAIN_WORD.fullmatch(piece):
                yield from (piece, piece.lower())


class _Needles:
    """Finds any number of words in a text, in a time that grows only with the text."""

    def __init__(self, needles: Iterable[str]) -> None:
        self._by_start = grouped((needle[:_PIECE], needle) for needle in set(needles))
        # Texts share most of their words, so each word is searched only once.
        self._is_in_word = cache(lambda word: len(word) >= _PIECE and any(self._in(word)))

    def spans(self, text: str) -> Iterable[Span]:
        return self._in(text) if self._by_start and any(map(self._is_in_word, text.split())) else ()

    def _in(self, text: str) -> Iterator[Span]:
        by_start = self._by_start
        for start in [at for at in range(len(text) - _PIECE + 1) if text[at : at + _PIECE] in by_start]:
            for needle in by_start[text[start : start + _PIECE]]:
                if text.startswith(needle, start):
                    yield start, start + len(needle)


class _Copier:
    def __init__(self, secrets: Secrets, path: str | None) -> None:
        self._secrets, self._path = secrets, path
        self._copies: dict[int, tuple[object, Any]] = {}
        """By `id`. Each holds its original too, so that no other object can get that `id`."""

    def copy(self, value: object) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        if id(value) not in self._copies:
            path = value.path if isinstance(value, Entry | Source) else self._path
            copier = self if path == self._path else _Copier(self._secrets, path)
            self._copies[id(value)] = value, copier._new(value)
        return self._copies[id(value)][1]

    def _new(self, value: Any) -> Any:
        match value:
            case str():
                shown = self._secrets.hidden_in(value, self._path)
                if isinstance(value, Message) and shown != value:
                    masked = Message(value.forms, self.copy(value.values))
                    return masked if masked == shown else shown
                return shown
            case Mapping():
                return {self.copy(key): self._under([key], item) for key, item in value.items()}
            case list():
                return [self._under([], item) for item in value]
            case Correction():
                return self._correction(value)
            case tuple() | frozenset():
                items = [self.copy(item) for item in value]
                return value._make(items) if hasattr(value, "_make") else type(value)(items)
        if not is_dataclass(value) or isinstance(value, type):
            return value
        copies = {field.name: self.copy(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, Declaration):
            copies["value"] = self._under(list(value.keys), value.value)
        elif isinstance(value, Source):
            copies["frontmatter"] = without_values(copies["frontmatter"])
            if value.lost_frontmatter:  # What was meant as one may be shown as the body.
                copies |= {name: without_values(copies[name]) for name in ("body", "readable_body")}
        return replace(value, **copies)

    def _correction(self, correction: Correction) -> Correction:
        edits = tuple(
            Replacement(line, column, *(self.copy(without_values(text)) for text in texts))
            for line, column, *texts in correction.replacements
        )
        pairs = zip(correction.replacements, edits, strict=True)
        is_masked = any((edit.old, edit.new) != (shown.old, shown.new) for edit, shown in pairs)
        return replace(correction, replacements=edits, is_masked=is_masked or correction.is_masked)

    def _under(self, keys: list[str], value: object) -> Any:
        """In parsed JSON or YAML, a value stands apart from the name or flag that gave it away."""
        is_a_line_number = type(value) is int
        if any(key in WITHHELD_KEYS for key in keys) and not is_a_line_number:
            if isinstance(value, Mapping):
                return {name: self._under(keys, item) for name, item in value.items()}
            return value if isinstance(value, str) and is_only_a_variable(value) else HIDDEN
        return HIDDEN if isinstance(value, str) and self._secrets.has(value, self._path) else self.copy(value)
