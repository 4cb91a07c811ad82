"""Keeps the text that GitHub drops from a table's row. Claude reads all of it."""

import re
from collections.abc import Iterable

_CODE_SPAN = re.compile(rb"``(?:[^`]|`(?!`)){1,2000}``|`[^`]{1,2000}`")
_PIPE = re.compile(rb"(?<!\\)\|")


def mended_row(row: bytes, columns: int) -> bytes:
    """With the pipes in its code escaped, and those that would open a cell too many."""
    if b"`" in row:
        row = _CODE_SPAN.sub(lambda span: _PIPE.sub(rb"\|", span[0]), row)
    if row.count(b"|") < columns:
        return row
    inner = [pipe.start() for pipe in _PIPE.finditer(row, 1, len(row.rstrip()) - 1)]
    if len(inner) < columns:
        return row
    start, end = inner[columns - 1], inner[-1] + 1
    return row[:start] + _PIPE.sub(rb"\|", row[start:end]) + row[end:]


def with_rows(data: bytes, rows: Iterable[tuple[int, int, bytes]]) -> str:
    """Each row comes with the bytes that it replaces, in order."""
    parts, position = [], 0
    for start, end, row in rows:
        parts += [data[position:start], row]
        position = end
    return b"".join([*parts, data[position:]]).decode()
