"""What signals are made of."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from catalog_plugin.fork.reading import Hit, Reading


class Seen(NamedTuple):
    strength: float
    hits: Sequence[Hit] = ()


Signal = Callable[[Reading], Seen]

SIGNALS: dict[str, Signal] = {}
NOTHING = Seen(0.0)
ORDER_CUES = ("investigate", "edit", "operate", "proceed")


def signal(function: Signal) -> Signal:
    SIGNALS[function.__name__] = function
    return function


def counted(hits: Sequence[Hit], full: int) -> Seen:
    """The first hit counts most; `full` hits give full strength."""
    return Seen(min(math.log1p(len(hits)) / math.log1p(full), 1.0), hits) if hits else NOTHING


def varied(hits: Sequence[Hit], full: int) -> Seen:
    return counted(list({hit.words: hit for hit in reversed(hits)}.values())[::-1], full)


def share(hits: Sequence[Hit], total: int, full: float) -> Seen:
    return Seen(min(len(hits) / max(total, 1) / full, 1.0), hits)


def prose_size(skill: Reading) -> int:
    """In characters of English: the same text is less than half as long in Japanese or Chinese."""
    return len(skill.prose_text) * (2 if skill.language in ("japanese", "chinese") else 1)


def sentence_count(skill: Reading) -> int:
    text = skill.prose_text.rstrip("。")
    return len(skill.prose) + text.count(". ") + text.count("。") - text.count("。\n")
