"""Words that the terminal, the comparison and the site share, and small operations on any text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

_PIECE = r"(?s)[A-Za-z0-9_\u00c0-\u052f]+|\s+|."  # Most runs never compile it.
_MOST_PIECES = 6000
_SHORTEST_GAP = 4


class WordEdit(NamedTuple):
    """In characters."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def word_edits(old: str, new: str, gap: int = _SHORTEST_GAP) -> list[WordEdit]:
    """Returns the edits, joined where less than `gap` characters apart. Very long texts are one edit."""
    from rapidfuzz.distance import Indel  # most runs compare nothing

    sides = re.findall(_PIECE, old), re.findall(_PIECE, new)
    if max(map(len, sides)) > _MOST_PIECES:
        return [WordEdit(0, len(old), 0, len(new))]
    olds, news = (list(accumulate(map(len, pieces), initial=0)) for pieces in sides)
    edits: list[WordEdit] = []
    for step in Indel.opcodes(*sides):
        if step.tag != "equal":
            edit = WordEdit(
                olds[step.src_start], olds[step.src_end], news[step.dest_start], news[step.dest_end]
            )
            if edits and edit.old_start - edits[-1].old_end < gap:
                edit = edits.pop()._replace(old_end=edit.old_end, new_end=edit.new_end)
            edits.append(edit)
    return edits


MOST_LISTED = 10
MODE_LABELS = {"inline": "inline", "background": "fork, background", "awaited": "fork, awaited"}
SETUP_KINDS = {
    "plugin": "plugin",
    "project": "settings",
    "instructions": "instruction file",
    "options": "catalog options",
}
CALL_FAULTS = {"absent": "not found", "misnamed": "misnamed", "closed": "closed to Claude"}

HIDDEN = "…"
"""Stands in the place of a credential."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rounded(tokens: int) -> int:
    """Returns two significant figures, since an estimate has no more."""
    return round(tokens, 2 - len(str(tokens))) if tokens >= 100 else tokens


def first_few(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:MOST_LISTED])) + (", ..." if len(items) > MOST_LISTED else "")


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Returns the text with edits that do not overlap, each a start, an end and the new text."""
    pieces, position = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def numbered(matches: Iterable[re.Match[str]], line: int = 1) -> Iterator[tuple[int, re.Match[str]]]:
    """Yields each match after its line's number. `line` is that of the text's first line."""
    position = 0
    for match in matches:
        line += match.string.count("\n", position, match.start())
        position = match.start()
        yield line, match
