"""The search index: for each word, the pages that have it and its weight there. assets/ranking.js ranks."""

import json
import struct
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate, filterfalse
from pathlib import Path
from typing import NamedTuple

from catalog_plugin.core.terms import WordCounts, words_in
from catalog_plugin.core.words import clipped
from catalog_plugin.site.values import SEARCHED_CHARACTERS

INDEX_FILE = "catalog-assets/search-index.js"
OTHER_RANK = 0.6
"""Of guides and plugins."""
_VOCABULARY = Path(__file__).with_name("assets") / "vocabulary.js"

# Each field's weight, and the length in words at which a word has just that weight.
_NAME, _DESCRIPTION, _LABELS, _HEADINGS, _BODY = (3.0, 3), (2.0, 35), (0.7, 5), (0.5, 50), (0.15, 400)
_LENGTH_EFFECT = 0.5
_STEPS, _HEAVIEST = 20, 255
# Every reader of the index downloads it. The first limit bounds its words, the second the rest.
_MOST_BODY_WORDS, _MOST_POSTINGS = 800_000, 450_000
_TEASER_CHARACTERS = 140


class Findable(NamedTuple):
    names: tuple[str, ...]
    """The first is shown, and the last is its own, without a plugin's."""
    href: str
    """From the catalog's folder."""
    kind: str
    description: str
    rank: float = 1.0
    """Below 1 for what readers seldom want first."""
    labels: str = ""
    """Its plugin, tags and category."""
    headings: str = ""
    body: WordCounts = ()
    repository: str = ""


def index_script(home: str, *pages: Findable) -> bytes:
    """Returns a script, since a page opened as a file may not fetch JSON. `home` is the index page."""
    words_a_body = _MOST_BODY_WORDS // max(sum(bool(page.body) for page in pages), 1)
    # A posting is a page's number, then the weight in the lowest byte.
    postings: dict[str, list[int]] = defaultdict(list)
    prominent: set[str] = set()
    for number, page in enumerate(pages):
        outside_body, by_weight = _weighed(page, words_a_body)
        prominent.update(outside_body)
        for weight, words in by_weight.items():
            posting = number << 8 | min(int(weight * _STEPS) + 1, _HEAVIEST)
            for word in words:
                postings[word].append(posting)
    words, common = sorted(postings), _too_common(postings)
    data = {
        "home": home,
        "steps": _STEPS,
        "pages": [*map(_result, pages)],
        "words": " ".join(words),
        "prominent": "".join("1" if word in prominent else "0" for word in words),
        "counts": [len(postings[word]) for word in words],
        "postings": " ".join(_packed(postings[word], only_heavy=word in common) for word in words),
    }
    # Part by part, since one emoji makes a Python string four times as large.
    compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    parts = (f"{key}:{compact(value)}".encode(errors="replace") for key, value in data.items())
    return b"%sskillsCatalog.searchIndex = {%s};\n" % (_VOCABULARY.read_bytes(), b",".join(parts))


def _result(page: Findable) -> tuple[object, ...]:
    teaser = clipped(" ".join(page.description[:SEARCHED_CHARACTERS].split()), _TEASER_CHARACTERS)
    return page.names, page.href, page.kind, teaser, page.rank, *filter(None, [page.repository])


def _too_common(postings: Mapping[str, list[int]]) -> set[str]:
    """Returns the words that say least. Past the limit, they count only where they stand out."""
    rarest_first = sorted(postings, key=lambda word: len(postings[word]))
    totals = accumulate(len(postings[word]) for word in rarest_first)
    return {word for word, total in zip(rarest_first, totals, strict=True) if total > _MOST_POSTINGS}


def _weighed(page: Findable, words_a_body: int) -> tuple[Iterable[str], Mapping[float, list[str]]]:
    """Returns the words outside its body, and all its words by weight."""
    fields = (
        (_NAME, page.names[-1]),
        (_DESCRIPTION, page.description[:SEARCHED_CHARACTERS]),
        (_LABELS, page.labels),
        (_HEADINGS, page.headings),
    )
    weights: dict[str, float] = {}
    for field, text in fields:
        counts = words_in(text)
        unit = _unit(field, counts.total())
        for word, times in counts.items():
            weights[word] = weights.get(word, 0) + times * unit
    by_weight: dict[float, list[str]] = defaultdict(list)
    groups = [(times, words.split()) for times, words in page.body]
    unit, room = _unit(_BODY, sum(len(words) for _, words in groups)), words_a_body
    for times, words in groups:
        taken, room = words[:room], max(room - len(words), 0)
        by_weight[times * unit] += filterfalse(weights.__contains__, taken)
        for word in [*filter(weights.__contains__, taken)]:
            weights[word] += times * unit
    for word, weight in weights.items():
        by_weight[weight].append(word)
    return weights, by_weight


def _unit(field: tuple[float, int], length: int) -> float:
    weight, usual_length = field
    return weight / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / usual_length)


def _packed(postings: list[int], *, only_heavy: bool) -> str:
    """Returns four bytes each, the lowest first. Unlike digits, this takes no step for each posting."""
    kept = [posting for posting in postings if posting & 255 > _STEPS] if only_heavy else postings
    return b64encode(struct.pack(f"<{len(kept)}I", *kept)).decode()
