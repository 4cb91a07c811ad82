"""Picks the lines that decided a verdict, and quotes them as the file has them."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from catalog_plugin.fork.reading import Hit
from catalog_plugin.fork.signals import Seen
from catalog_plugin.model import Evidence, Source

_MOST_QUOTES = 4
_QUOTE_CHARACTERS = 200
_LEAD_IN_CHARACTERS = 60
_MARKER = re.compile(r"\s*+(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s++){0,3}")
_FIELD_LINES = 12


def quotes(source: Source, seen: Mapping[str, Seen], names: Sequence[str]) -> tuple[Evidence, ...]:
    """A line for each of the named signals, most telling first, before any signal gets a second."""
    body = source.readable_body.split("\n")
    found: dict[int, Evidence] = {}
    for hits in zip_longest(*(seen[name].hits[:_MOST_QUOTES] for name in names)):
        for name, hit in zip(names, hits, strict=True):
            if hit is None or len(found) == _MOST_QUOTES:
                continue
            line, written = _in_frontmatter(source, hit) if hit.field else _in_body(source, body, hit)
            if line not in found and (text := _excerpt(written, hit.words)):
                found[line] = Evidence(line, text, name)
    return tuple(found.values())


def _in_body(source: Source, body: Sequence[str], hit: Hit) -> tuple[int, str]:
    index = hit.line - source.body_line
    # A code span that wraps hides a line break from the outline, so the words may stand a little lower.
    return _holding(hit, hit.line, body[index : index + 3])


def _in_frontmatter(source: Source, hit: Hit) -> tuple[int, str]:
    """A field's value may run over several lines."""
    lines = source.frontmatter.split("\n")
    for index, line in enumerate(lines):
        if line.startswith(f"{hit.field}:") and hit.field in source.key_lines:
            value = [line]
            for more in lines[index + 1 : index + _FIELD_LINES]:
                if more[:1] not in " \t-":
                    break
                value.append(more)
            return _holding(hit, hit.line, value)
    return hit.line, ""


def _holding(hit: Hit, first: int, lines: Sequence[str]) -> tuple[int, str]:
    first_word = hit.words.strip().partition(" ")[0]
    for words in (hit.words, first_word) if hit.field else (first_word,):
        for number, line in enumerate(lines, first):
            if words in line.lower():
                return number, line
    return first, lines[0] if lines else ""


def _excerpt(line: str, words: str) -> str:
    marker = _MARKER.match(line)
    text = line[marker.end() if marker else 0 :].rstrip()
    if len(text) <= _QUOTE_CHARACTERS:
        return text
    lower = text.lower()
    at = lower.find(words)
    at = at if at >= 0 else max(lower.find(words.partition(" ")[0]), 0)
    start = 0
    if at + len(words) > _QUOTE_CHARACTERS - 20:
        earliest = max(at - _LEAD_IN_CHARACTERS, 0)
        sentence = text.rfind(". ", earliest, at)
        start = sentence + 2 if sentence >= 0 else max(text.find(" ", earliest, at) + 1, earliest)
    end = start + _QUOTE_CHARACTERS
    space = text.rfind(" ", end - 30, end + 1) if end < len(text) else -1
    return text[start : space if space > 0 else end].strip()
