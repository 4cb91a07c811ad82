"""Streams the records of a JSON Lines file in bounded memory, however long its lines are."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from catalog_plugin.support.errors import CatalogError

_PIECE = 2**20
"""Characters. A longer line is read in pieces, and its long strings are shortened."""
_KEPT_OF_A_STRING = 2**15
_LONGEST_SHORTENED_LINE = 2**22
_LONGEST_ESCAPE = len(r"\u0000")
_STRING_CONTENT = re.compile(r'(?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+')
# Noncharacters, which Unicode reserves for a program's internal use.
_OMISSION = re.compile("\ufdd0([0-9]{1,15})\ufdd1")


class Damage(NamedTuple):
    cause: str
    start: str
    """Enough of the line to tell what it held."""


def records(path: Path) -> Iterator[tuple[int, dict[str, Any] | Damage]]:
    """Each with its line number."""
    try:
        if not path.is_file():  # a broken link, or a pipe that would never end
            yield 1, Damage("not a regular file", "")
            return
        with path.open(encoding=_encoding(path), errors="replace") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(_PIECE), ""), 1):
                # Files joined with `cat` have a byte order mark in the middle too.
                if _goes_on(line) or line.strip("\ufeff \t\n"):
                    yield number, _record(line, stream)
    except OSError as error:
        raise CatalogError(f"Cannot read {path}: {error.strerror}.") from None


def restored_length(text: str) -> int:
    """The characters that the text had in the file."""
    return len(text) + sum(int(mark[1]) - len(mark[0]) for mark in _OMISSION.finditer(text))


def is_shortened(text: str) -> bool:
    return _OMISSION.search(text) is not None


def _encoding(path: Path) -> str:
    with path.open("rb") as stream:  # PowerShell's `>` writes UTF-16
        return "utf-16" if stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8"


def _goes_on(piece: str) -> bool:
    return len(piece) == _PIECE and not piece.endswith("\n")


def _pieces(first: str, stream: TextIO) -> Iterator[str]:
    piece = first
    yield piece
    while _goes_on(piece):
        yield (piece := stream.readline(_PIECE))


def _record(line: str, stream: TextIO) -> dict[str, Any] | Damage:
    pieces = _pieces(line, stream)
    try:
        record = json.loads((_shortened(pieces) if _goes_on(line) else line).lstrip("\ufeff"))
        cause = "not a JSON object"
    except OverflowError:
        record, cause = None, "too large a record to read"
    except (ValueError, RecursionError):
        record, cause = None, "cut off or not JSON"
    for _ in pieces:  # the rest of a line that failed early
        pass
    return record if isinstance(record, dict) else Damage(cause, line[:1000])


def _shortened(pieces: Iterator[str]) -> str:
    """The line, with the end of each long string replaced by a mark that says how long it was."""
    kept: list[str] = []
    kept_length = string_length = omitted = 0
    in_string, text = False, ""
    for piece in pieces:
        text, position = text + piece, 0
        while position < len(text):
            if not in_string:
                end = text.find('"', position) + 1
                in_string, string_length, omitted = end > 0, 0, 0
                part = text[position : end or None]
                position += len(part)
            else:
                match = _STRING_CONTENT.match(text, position, position + _KEPT_OF_A_STRING)
                part = match[0] if match else ""
                position += len(part)
                if string_length >= _KEPT_OF_A_STRING:
                    omitted += len(json.loads(f'"{part}"'))
                string_length += len(part)
                if not part and text[position] == '"':
                    part = f'\ufdd0{omitted}\ufdd1"' if omitted else '"'
                    in_string, position = False, position + 1
                elif not part and len(text) - position < _LONGEST_ESCAPE:
                    break  # the next piece has the rest of this escape
                elif not part:
                    raise ValueError("invalid escape")
                elif omitted:
                    continue
            kept.append(part)
            kept_length += len(part)
            if kept_length > _LONGEST_SHORTENED_LINE:
                raise OverflowError
        text = text[position:]
    return "".join(kept)
