"""Shortens tables until the whole fits a size, and says what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

_FIRST_ROWS = 5
_FRAME_BYTES = 400  # a table's title and header, and the line that counts what it omits


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    items: Sequence[str]
    """Each is one or more rows that stay together."""
    count: int | None = None
    """For the title, if not that of the items."""


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def fitted(tables: Sequence[Table], room: int) -> list[str]:
    """`room` is in bytes. Every table gets its first rows; the rest goes to the tables in their order."""
    tables = [table for table in tables if table.items]
    room -= _FRAME_BYTES * len(tables)
    shown = [0] * len(tables)
    for most in (1, _FIRST_ROWS, None):
        for number, table in enumerate(tables):
            for item in table.items[shown[number] : most]:
                size = len(item.encode(errors="replace")) + 1
                if size > room:
                    break
                room -= size
                shown[number] += 1
    return [_written(table, count) for table, count in zip(tables, shown, strict=True)]


def _written(table: Table, count: int) -> str:
    lines = [f"### {table.title} ({table.count or len(table.items):,})", ""]
    lines += [row(*table.columns), row(*["---"] * len(table.columns)), *table.items[:count]]
    if omitted := len(table.items) - count:
        lines += ["", f"{omitted:,} more not shown. `skills-catalog diff --format json` has them all."]
    return "\n".join(lines)
