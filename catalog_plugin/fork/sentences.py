"""Quotes the whole sentence around some wording, as the file has it."""

import re
from collections.abc import Sequence

from catalog_plugin.fork.reading import Hit
from catalog_plugin.model import Quote, Source

_LONGEST = 240
_LEAD_IN = 60
_WRAPPED_LINES = 4
_MARKER = re.compile(r"\s*+(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)]|\[[ x]\])\s++){0,3}")
_STANDS_ALONE = re.compile(r"\s*(?:$|#|\||```|~~~|<|---|\*\*[^*]+\*\*:?\s*$)")
_OPENS_ITEM = re.compile(r"\s*(?:(?:[-*+>]|\d{1,3}[.)])\s|\*\*[^*]{1,40}(?::\*\*|\*\*:))")
_BOUNDARY = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][*\"”)]{0,3}\s+|[。！？]|\s?\|\s")


class Sentences:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._known: dict[Hit, Quote] = {}
        self._lines = source.readable_body.split("\n")

    def is_prose(self, hit: Hit) -> bool:
        """Not a heading, a table's row or a field other than the description."""
        if hit.field:
            return hit.field == "description"
        return not _STANDS_ALONE.match(self._line(hit.line - self._source.body_line))

    def around(self, hit: Hit) -> Quote:
        if hit not in self._known:
            self._known[hit] = self._around(hit)
        return self._known[hit]

    def _around(self, hit: Hit) -> Quote:
        if hit.field == "description":
            return _sentence(hit.words, hit.line, [" ".join(self._source.intent.description.split())], 0)
        if hit.field:
            return Quote(hit.line, hit.words)
        index = first = last = hit.line - self._source.body_line
        while index - first < _WRAPPED_LINES and self._continues(first):
            first -= 1
        while last - index < _WRAPPED_LINES and self._continues(last + 1):
            last += 1
        lines = [_MARKER.sub("", self._line(number), count=1).rstrip() for number in range(first, last + 1)]
        return _sentence(hit.words, first + self._source.body_line, lines, index - first)

    def _line(self, index: int) -> str:
        return self._lines[index] if 0 <= index < len(self._lines) else ""

    def _continues(self, index: int) -> bool:
        line, above = self._line(index), self._line(index - 1)
        return not (_STANDS_ALONE.match(line) or _STANDS_ALONE.match(above) or _OPENS_ITEM.match(line))


def _sentence(words: str, first_line: int, lines: Sequence[str], own: int) -> Quote:
    text = " ".join(lines)
    own_start = sum(len(line) + 1 for line in lines[:own])
    lower = text.lower()
    places = (lower.find(part, own_start) for part in (words, words.strip().partition(" ")[0]))
    at = next((place for place in places if place >= 0), own_start)
    start, end = max(at - 2 * _LONGEST, 0), min(at + 2 * _LONGEST, len(text))
    for boundary in _BOUNDARY.finditer(text, start, end):
        if boundary.end() > at:
            end = boundary.end()
            break
        start = boundary.end()
    if at + len(words) - start > _LONGEST - 20 and at - _LEAD_IN > start:
        start = max(text.find(" ", at - _LEAD_IN, at) + 1, at - _LEAD_IN)
    if end - start > _LONGEST:
        space = text.rfind(" ", start + _LONGEST - 30, start + _LONGEST + 1)
        end = space if space > 0 else start + _LONGEST
    line = first_line + sum(len(" ".join(lines[:number])) < start for number in range(1, len(lines)))
    return Quote(line, text[start:end].strip(" |"))
