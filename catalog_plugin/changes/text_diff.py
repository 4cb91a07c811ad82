"""Unified diffs in bounded time. On its own, difflib can take minutes over a long, repetitive file."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

_CONTEXT_LINES = 3
# Pairs of lines that difflib may weigh in one file. A stretch beyond that is shown as replaced.
_MOST_PAIRS = 500_000


def unified_lines(before: str, after: str) -> tuple[str, ...]:
    if before == after:
        return ()
    old, new = _lines(before), _lines(after)
    lines = []
    for hunk in _AnchoredMatcher(old, new).get_grouped_opcodes(_CONTEXT_LINES):
        first, last = hunk[0], hunk[-1]
        lines.append(f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            if tag != "equal":
                lines += ["+" + line for line in new[new_start:new_end]]
    return tuple(lines)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


class _AnchoredMatcher(SequenceMatcher[str]):
    """Pins the lines that occur once on each side, and leaves difflib only the gaps between them."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for block in self._blocks():
            last = blocks[-1] if blocks else None
            if last and (last.a + last.size, last.b + last.size) == (block.a, block.b):
                blocks[-1] = Match(last.a, last.b, last.size + block.size)
            elif block.size:
                blocks.append(block)
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _blocks(self) -> Iterator[Match]:
        pairs_left, a, b = _MOST_PAIRS, 0, 0
        for anchor in [*_anchors(self._old, self._new), Match(len(self._old), len(self._new), 0)]:
            old, new = self._old[a : anchor.a], self._new[b : anchor.b]
            head = shared_start(old, new)
            tail = shared_start(old[head:][::-1], new[head:][::-1])
            old, new = old[head : len(old) - tail], new[head : len(new) - tail]
            yield Match(a, b, head)
            if 0 < len(old) * len(new) <= pairs_left:
                pairs_left -= len(old) * len(new)
                for block in SequenceMatcher(None, old, new).get_matching_blocks():
                    yield Match(a + head + block.a, b + head + block.b, block.size)
            yield Match(anchor.a - tail, anchor.b - tail, tail + anchor.size)
            a, b = anchor.a + 1, anchor.b + 1


def shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """The longest run of unique lines that keeps its order, by patience sorting."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: b for b, line in enumerate(new) if old_counts[line] == new_counts[line] == 1}
    tops: list[Match] = []
    previous: dict[Match, Match | None] = {}
    for a, line in enumerate(old):
        if line in places:
            match = Match(a, places[line], 1)
            pile = bisect_left(tops, match.b, key=lambda top: top.b)
            previous[match] = tops[pile - 1] if pile else None
            tops[pile : pile + 1] = [match]
    run, last = [], tops[-1] if tops else None
    while last:
        run.append(last)
        last = previous[last]
    return run[::-1]
