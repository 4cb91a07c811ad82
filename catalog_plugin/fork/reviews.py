"""The saved reviews, and the digests and quotations that tie each to what was read."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import asdict
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from catalog_plugin.core.advice import Review
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.saved_files import converted, load_saved
from catalog_plugin.core.source import Quote, Source

if TYPE_CHECKING:
    from catalog_plugin.fork.review_format import Digests

_FEWEST_CHARACTERS = 8


def _bare_lines(text: str) -> list[str]:
    lines = text.replace("*", "").replace("`", "").split("\n")
    return list(map("".join, map(str.split, lines)))


class Quotable:
    """Wrapping and emphasis make no difference. The words do."""

    def __init__(self, text: str, first_line: int) -> None:
        lines = _bare_lines(text)
        self._text, self._first_line = "".join(lines), first_line
        self._ends = list(accumulate(map(len, lines)))

    def find(self, quote: str) -> Quote | None:
        bare = "".join(_bare_lines(quote))
        start = self._text.find(bare)
        if start < 0 or not bare or len(bare.encode()) < min(_FEWEST_CHARACTERS, len(self._text)):
            return None
        return Quote(self._first_line + bisect_right(self._ends, start), " ".join(quote.split()))


SCHEMA = 1
"""A release that raises it must go on reading every earlier one."""


def digest(text: str) -> str:
    """Returns a hash to which line ends and other white space make no difference."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def body_digest(source: Source) -> str:
    return digest(f"{source.intent.when_to_use} {source.readable_body}")


class SavedReview(NamedTuple):
    path: str
    read: "Digests"
    review: Review

    @property
    def descriptions(self) -> set[str]:
        """The digests of the one that it read, and of any that it wrote."""
        shorter = self.review.description
        return {self.read.description, digest(shorter)} if shorter else {self.read.description}


class Reviews:
    def __init__(self, saved: Iterable[SavedReview] = (), problems: tuple[Problem, ...] = ()) -> None:
        self.problems = problems
        # A merge in git can leave two reviews of one skill, and the one that still holds is used.
        self.saved = tuple(dict.fromkeys(saved))
        self._by_path = grouped((item.path, item) for item in self.saved)
        self._by_body = grouped((item.read.body, item) for item in self.saved)

    def about(self, source: Source) -> list[SavedReview]:
        """Returns the reviews of this file, then those of its text anywhere. Any of them may have ended."""
        if not self.saved:
            return []
        return [*self._by_path.get(source.path, ()), *self._by_body.get(body_digest(source), ())]

    def text(self) -> str:
        from msgspec import to_builtins

        ordered = sorted(self.saved, key=lambda item: (item.path, item.read))
        written = ({"path": it.path, **asdict(it.review), "read": to_builtins(it.read)} for it in ordered)
        # A comma has a line of its own, so that git merges changes to neighbouring skills.
        lines = ",\n".join(json.dumps(review, ensure_ascii=False) + "\n" for review in written)
        return f'{{"schema": {SCHEMA}, "reviews": [\n{lines}]}}\n'


def load_reviews(data: bytes) -> Reviews:
    """Returns the file's reviews, or raises CatalogError with the cause, to be put after the file's name."""
    from catalog_plugin.fork.review_format import ReviewsFile, SavedAnswer

    file = load_saved(data, ReviewsFile, "a file of reviews", "schema", SCHEMA)
    answers = (
        converted(item, SavedAnswer, f"review {number}") for number, item in enumerate(file.reviews, 1)
    )
    return Reviews(
        SavedReview(answer.path, answer.read, answer.review_by(answer.model)) for answer in answers
    )
