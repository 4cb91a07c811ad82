"""GitHub's Markdown: quotations of a repository's text, and tables that are shortened to fit a comment.

In a code span, a text cannot format, link or mention anyone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from catalog_plugin.core.terminal import one_line
from catalog_plugin.core.words import clipped

LONGEST = 200
_LONGEST_SENTENCE = 400
_FIRST_ROWS = 5
_MOST_LINES = 20
_FRAME_BYTES = 400  # a table's title and header, and the line that counts what it omits
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u200b\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
_BACKTICKS = re.compile("`+")
_SPAN_OR_WORD = re.compile(r"`([^`]+)`([.,:;?)]*)|\S+")
_HARMLESS_WORD = re.compile(r"\(?(?:[A-Za-z]+(?:['-][A-Za-z]+)*|\d+(?:,\d+)*)[).,:;?]*")


def visible(text: str) -> str:
    """Returns it with the characters spelt out that can make a line read otherwise than it runs."""
    return _INVISIBLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)


def code(text: str, most: int = LONGEST) -> str:
    """Returns a code span that is safe in a table's cell."""
    text = clipped(" ".join(one_line(text).split()), most)
    if not text:
        return ""
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    gap = " " if len(fence) > 1 else ""
    # Parsers disagree on `\\|`, so a zero-width space parts the text's own backslash from ours.
    text = text.replace("\\|", "\\\u200b|").replace("|", "\\|")
    return f"{fence}{gap}{text}{gap}{fence}"


def sentence(text: str) -> str:
    """Returns a message with only its plain words and numbers outside code spans."""

    def piece(match: re.Match[str]) -> str:
        if match[1]:
            return code(match[1]) + match[2]
        return match[0] if _HARMLESS_WORD.fullmatch(match[0]) else code(match[0])

    return " ".join(map(piece, _SPAN_OR_WORD.finditer(clipped(text, _LONGEST_SENTENCE))))


def short_difference(path: str, lines: Sequence[str]) -> str:
    """Returns the first edited lines of git's hunks, as a block of code."""
    # Each line starts with its sign, so none can close the fence or pass for a workflow command.
    edited = [line for line in lines if line[0] in "@+-"]
    shown = [clipped(one_line(visible(line.expandtabs(4))), LONGEST) for line in edited[:_MOST_LINES]]
    if rest := edited[_MOST_LINES:]:
        shown.append(f"@@ {len(rest):,} more lines: see git diff @@")
    added, removed = (sum(line[0] == sign for line in edited) for sign in "+-")
    title = f"{code(path)}: {added:,} added, {removed:,} removed"
    return (
        "\n".join([title, "", "```diff", *shown, "```", ""])
        if edited
        else f"{code(path)}: only a hidden value differs.\n"
    )


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    """Without any, the items are blocks of Markdown."""
    items: Sequence[str]
    """Each is one or more rows that stay together."""
    count: int | None = None
    """For the title, if not that of the items."""
    is_vital: bool = False
    """It gets its room before the others."""


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def fitted(tables: Sequence[Table], room: int) -> list[str]:
    # `room` is in bytes. Every table gets its first rows; the rest goes to the tables in their order.
    tables = [table for table in tables if table.items]
    room -= _FRAME_BYTES * len(tables)
    shown = [0] * len(tables)
    for most in (1, _FIRST_ROWS, None):
        for number, table in sorted(enumerate(tables), key=lambda item: not item[1].is_vital):
            for item in table.items[shown[number] : most]:
                size = len(item.encode(errors="replace")) + 1
                if size > room:
                    break
                room -= size
                shown[number] += 1
    return [_written(table, count) for table, count in zip(tables, shown, strict=True)]


def _written(table: Table, count: int) -> str:
    lines = [f"### {table.title} ({table.count or len(table.items):,})", ""]
    lines += [row(*table.columns), row(*["---"] * len(table.columns))] if table.columns else []
    lines += table.items[:count]
    if omitted := len(table.items) - count:
        command = "skills-catalog diff --format json" if table.columns else "git diff"
        lines += ["", f"{omitted:,} more not shown. `{command}` has them all."]
    return "\n".join(lines).rstrip()
