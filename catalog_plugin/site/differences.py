"""Differences as HTML: git's line numbers, wrapped lines, and the changed words marked."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, zip_longest

from markupsafe import Markup

from catalog_plugin.core.entries import Entry
from catalog_plugin.core.git import GitError, hunks
from catalog_plugin.core.words import counted, word_edits
from catalog_plugin.diff.github_markdown import visible

MOST_LINES = 1500
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)\S* @@")
_MOST_MARKED_SHARE = 0.7
_CLASSES = {"+": "sc-ins", "-": "sc-del"}


def _visible(text: str) -> str:
    return escape(visible(text))


def marked_pair(old: str, new: str) -> tuple[Markup, Markup]:
    """Returns both with their changed words marked, unless nearly all differs: marks would say nothing."""
    edits = word_edits(old, new) if old and new else []
    changed = sum(edit.old_end - edit.old_start + edit.new_end - edit.new_start for edit in edits)
    edits = edits if changed <= _MOST_MARKED_SHARE * (len(old) + len(new)) else []
    return _marked(old, [edit[:2] for edit in edits], "del"), _marked(
        new, [edit[2:] for edit in edits], "ins"
    )


def _marked(text: str, spans: Sequence[tuple[int, int]], tag: str) -> Markup:
    parts, position = [], 0
    for start, end in spans:
        if start < end:
            parts += [_visible(text[position:start]), f"<{tag}>{_visible(text[start:end])}</{tag}>"]
            position = end
    return Markup("".join([*parts, _visible(text[position:])]))


def _texts(lines: Sequence[str]) -> Iterator[str]:
    """Yields each line's HTML. A removed line is compared with the added one in the same place."""
    for _, group in groupby(lines, key=lambda line: line[0] in _CLASSES):
        run = list(group)
        # Git puts the added lines of a run last. An unchanged line is an old one with none to compare with.
        old, new = [line[1:] for line in run if line[0] != "+"], [line[1:] for line in run if line[0] == "+"]
        olds, news = zip(*(marked_pair(*pair) for pair in zip_longest(old, new, fillvalue="")), strict=True)
        yield from (*olds[: len(old)], *news[: len(new)])


def numbered_difference(lines: Sequence[str]) -> Markup:
    rows, old, new = [], 0, 0
    for line, text in zip(lines, _texts(lines[:MOST_LINES]), strict=False):
        sign = line[0]
        if hunk := _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[2])
            rows.append(f'<div class="sc-hunk">{hunk[0]}</div>')
        elif sign == "\\":
            rows.append('<div class="sc-hunk">No line break at the end of the file</div>')
        else:
            numbers = f"<i>{old if sign != '+' else ''}</i><i>{new if sign != '-' else ''}</i>"
            rows.append(
                f'<div class="{_CLASSES.get(sign, "")}">{numbers}<b>{sign}</b><span>{text}</span></div>'
            )
            old += 0 if sign == "+" else 1
            new += 0 if sign == "-" else 1
    if rest := lines[MOST_LINES:]:
        rows.append(f'<div class="sc-hunk">{counted(len(rest), "more line")} not shown: see git diff</div>')
    return Markup(f'<div class="sc-diff">{"".join(rows)}</div>')


def drifts(pairs: Sequence[tuple[Entry, Entry]]) -> list[tuple[str, ...]]:
    """Returns the difference from each original to its copy. Without git there are no lines."""
    try:
        return hunks([(_shown_text(original), _shown_text(copy)) for original, copy in pairs])
    except GitError:
        return [() for _ in pairs]


def _shown_text(entry: Entry) -> str:
    source = entry.source
    return (f"---\n{source.frontmatter}\n---\n" if source.frontmatter else "") + source.readable_body
