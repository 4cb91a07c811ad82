"""Skills that are alike. Only those that share a rare word are ever compared."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from heapq import nlargest

from catalog_plugin.markdown.terms import words_in
from catalog_plugin.model import Likeness, Source
from catalog_plugin.support.workers import Workers

MOST_SIMILAR = 4
_SIMILAR, _INDISTINCT = 0.3, 0.9
_RARE_WORDS, _MOST_SHARING, _MOST_WEIGHED = 12, 40, 10
_SHORTEST_COPY, _FEWEST_WORDS, _DESCRIPTION_CHARACTERS = 200, 4, 1536
# In a small catalog every word is rare.
_EMPTY_WORDS = frozenset({
    "a", "an", "and", "any", "are", "as", "asked", "asks", "at", "be", "by", "for", "from", "in", "into",
    "is", "it", "its", "of", "on", "or", "should", "skill", "that", "the", "this", "to", "use", "used",
    "user", "users", "uses", "using", "wants", "when", "with", "you", "your",
})  # fmt: skip


def similar_skills(sources: Mapping[str, Source], workers: Workers) -> dict[str, tuple[Likeness, ...]]:
    """Both by key."""
    copies = _twins((path, s.body.strip()) for path, s in sources.items() if len(s.body) >= _SHORTEST_COPY)
    # Apart from the bodies, so that editing one under `serve` compares no descriptions again.
    described_alike = workers.once(
        _described_alike, *((path, source.intent.description) for path, source in sources.items())
    )
    return {
        path: _first_of_each([*(Likeness(other, "copy") for other in copies.get(path, ())), *alike])
        for path, alike in described_alike.items()
    }


def _described_alike(*descriptions: tuple[str, str]) -> dict[str, tuple[Likeness, ...]]:
    words = {
        path: frozenset(words_in(text[:_DESCRIPTION_CHARACTERS])) - _EMPTY_WORDS
        for path, text in descriptions
    }
    holders: dict[str, list[str]] = defaultdict(list)
    for path, own in words.items():
        for word in own:
            holders[word].append(path)
    weights = {word: math.log(1 + len(words) / len(paths)) ** 2 for word, paths in holders.items()}
    sizes = {path: math.sqrt(math.fsum(weights[word] for word in own)) for path, own in words.items()}
    namesakes = _twins((path, own) for path, own in words.items() if len(own) >= _FEWEST_WORDS)

    def closest(path: str) -> Iterable[Likeness]:
        yield from (Likeness(other, "indistinct") for other in namesakes.get(path, ()))
        scores = (
            (
                math.fsum(weights[word] for word in words[path] & words[other]) / sizes[path] / sizes[other],
                other,
            )
            for other in _candidates(path, words[path], holders)
        )
        for score, other in sorted(scores, reverse=True):
            if score >= _SIMILAR and len(words[path] & words[other]) > 1:
                # Alike but for "PDF" and "Word" is distinct enough, and such a word is in the path too.
                is_indistinct = (
                    score >= _INDISTINCT
                    and len(words[path]) >= _FEWEST_WORDS
                    and (words[path] ^ words[other]).isdisjoint(words_in(f"{path} {other}"))
                )
                yield Likeness(other, "indistinct" if is_indistinct else "similar")

    return {path: _first_of_each(closest(path)) for path in words}


def _candidates(path: str, own: frozenset[str], holders: Mapping[str, list[str]]) -> list[str]:
    shared = sorted((len(holders[word]), word) for word in own if 1 < len(holders[word]) <= _MOST_SHARING)
    votes = Counter(other for _, word in shared[:_RARE_WORDS] for other in holders[word] if other != path)
    return nlargest(_MOST_WEIGHED, votes, key=votes.__getitem__)


def _twins(keyed: Iterable[tuple[str, Hashable]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path, key in keyed:
        groups[key].append(path)
    return {
        path: [other for other in group[: MOST_SIMILAR + 1] if other != path]
        for group in groups.values()
        for path in group
    }


def _first_of_each(likenesses: Iterable[Likeness]) -> tuple[Likeness, ...]:
    first: dict[str, Likeness] = {}
    for likeness in likenesses:
        first.setdefault(likeness.path, likeness)
    return tuple(first.values())[:MOST_SIMILAR]
