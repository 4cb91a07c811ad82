"""Finds the files at a path, and streams the records of a JSON Lines file, gzipped or not."""

import codecs
import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.words import counted

_LONGEST_LINE = 250_000_000
"""Characters. A transcript's line can hold a PDF of tens of megabytes twice, in base64."""
TOO_LONG = f"longer than the limit of {_LONGEST_LINE:,} characters a line"
_GZIP_MARK = b"\x1f\x8b"
_GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)
_DAMAGE_LISTED = 10
_START_KEPT = 1000
_PIECE = 2**20
_BLANK = "\ufeff \t\n"  # Files joined with `cat` have a byte order mark in the middle too.


class Damage(NamedTuple):
    cause: str
    start: str
    """Enough of the line to tell what it held."""


@dataclass
class DamageReport:
    """The lines of one file that could not be read."""

    first_damaged: list[tuple[int, str]] = field(default_factory=list)
    damaged: int = 0

    def note_damage(self, line: int, cause: str) -> None:
        self.damaged += 1
        if self.damaged <= _DAMAGE_LISTED or cause == TOO_LONG:
            self.first_damaged.append((line, cause))

    def notes(self, file: Path) -> Iterator[str]:
        yield from (f"{file}:{line}: passed over: {cause}." for line, cause in self.first_damaged)
        if more := self.damaged - len(self.first_damaged):
            yield f"{file}: passed over {counted(more, 'more damaged line')}."


def records(path: Path) -> Iterator[tuple[int, dict[str, Any] | Damage]]:
    """Yields each record, or what is wrong with its line, with the line's number."""
    number = 0
    try:
        if not path.is_file():  # a broken link, or a pipe that would never end
            yield 1, Damage("not a regular file", "")
            return
        # PowerShell's `>` writes UTF-16.
        is_wide = first_bytes(path, 2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with io.TextIOWrapper(_opened(path), "utf-16" if is_wide else "utf-8", "replace") as stream:
            while line := stream.readline(_LONGEST_LINE + 1):
                if len(line) > _LONGEST_LINE and not line.endswith("\n"):
                    yield number + 1, Damage(TOO_LONG, line[:_START_KEPT])
                    while line and not line.endswith("\n"):
                        line = stream.readline(_PIECE)
                elif line := line.lstrip(_BLANK):
                    yield number + 1, _record(line)
                number += 1
    except _GZIP_ERRORS:
        yield number + 1, Damage("the gzip data is cut off or corrupt from here on", "")
    except OSError as error:
        _fail(error, path)


def first_bytes(path: Path, count: int) -> bytes:
    """Returns them unpacked. Damage is left for `records` to report."""
    try:
        with _opened(path) as stream:
            return stream.read(count)
    except _GZIP_ERRORS:
        return b""
    except OSError as error:
        _fail(error, path)


def _opened(path: Path) -> io.BufferedReader | gzip.GzipFile:
    with path.open("rb") as stream:
        is_gzipped = stream.read(len(_GZIP_MARK)) == _GZIP_MARK
    return gzip.open(path) if is_gzipped else path.open("rb")


def _record(line: str) -> dict[str, Any] | Damage:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return Damage("cut off or not JSON", line[:_START_KEPT])
    return record if isinstance(record, dict) else Damage("not a JSON object", line[:_START_KEPT])


def files_at(path: Path, wanted: str) -> list[Path]:
    """Returns the file, or all files below the folder. `wanted` says what the user should have named."""
    try:
        if path.is_file():
            return [path]
        if path.is_dir():
            return list(files_below(path))
        cause = "is neither a file nor a folder" if path.exists() else "does not exist"
    except OSError as error:
        _fail(error)
    raise CatalogError(f"{path} {cause}. Name {wanted} or a folder of them.")


def distinct(files: Iterable[Path]) -> list[Path]:
    """Returns each file once, by the first path that leads to it."""
    return [paths[0] for paths in grouped((os.path.realpath(file), file) for file in files).values()]


def files_below(folder: Path) -> Iterator[Path]:
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=_fail, followlinks=True):
        real = os.path.realpath(parent)
        folders[:] = [] if real in visited else sorted(folders)
        visited.add(real)
        yield from (Path(parent, name) for name in sorted(names))


def _fail(error: OSError, path: Path | None = None) -> NoReturn:
    raise CatalogError(f"Cannot read {path or error.filename}: {error.strerror}.") from None
