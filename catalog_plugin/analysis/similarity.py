"""Skills that are alike. Only those that share a rare word are ever compared."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain

from catalog_plugin.core.entries import Likeness
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.source import Source
from catalog_plugin.core.terms import words_in
from catalog_plugin.core.workers import Workers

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
    """Returns the closest skills of each, by the keys of `sources`."""
    copies = _twins((key, s.body.strip()) for key, s in sources.items() if len(s.body) >= _SHORTEST_COPY)
    # Apart from the bodies, so that editing one under `serve` compares no descriptions again.
    described_alike = workers.once(
        _described_alike, *((key, source.intent.description) for key, source in sources.items())
    )
    return {
        key: _first_of_each([*(Likeness(other, "copy") for other in copies.get(key, ())), *alike])
        for key, alike in described_alike.items()
    }


def _described_alike(*descriptions: tuple[str, str]) -> dict[str, tuple[Likeness, ...]]:
    words = {
        key: frozenset(words_in(text[:_DESCRIPTION_CHARACTERS])) - _EMPTY_WORDS for key, text in descriptions
    }
    holders = grouped((word, key) for key, its_words in words.items() for word in its_words)
    weights = {word: math.log(1 + len(words) / len(keys)) ** 2 for word, keys in holders.items()}

    def weight(some: Iterable[str]) -> float:
        return math.fsum(map(weights.__getitem__, some))

    sizes = {key: math.sqrt(weight(its_words)) for key, its_words in words.items()}
    namesakes = _twins(
        (key, its_words) for key, its_words in words.items() if len(its_words) >= _FEWEST_WORDS
    )

    def closest(key: str) -> Iterable[Likeness]:
        yield from (Likeness(other, "indistinct") for other in namesakes.get(key, ()))
        others = _candidates(key, words[key], holders)
        scores = ((weight(words[key] & words[other]) / sizes[key] / sizes[other], other) for other in others)
        for score, other in sorted(scores, reverse=True):
            if score >= _SIMILAR and len(words[key] & words[other]) > 1:
                # Alike but for "PDF" and "Word" is distinct enough, and such a word is in the path too.
                is_indistinct = (
                    score >= _INDISTINCT
                    and len(words[key]) >= _FEWEST_WORDS
                    and (words[key] ^ words[other]).isdisjoint(words_in(f"{key} {other}"))
                )
                yield Likeness(other, "indistinct" if is_indistinct else "similar")

    return {key: _first_of_each(closest(key)) for key in words}


def _candidates(key: str, its_words: frozenset[str], holders: Mapping[str, list[str]]) -> list[str]:
    shared = sorted(
        (len(holders[word]), word) for word in its_words if 1 < len(holders[word]) <= _MOST_SHARING
    )
    votes = Counter(chain.from_iterable(holders[word] for _, word in shared[:_RARE_WORDS]))
    del votes[key]
    return [other for other, _ in votes.most_common(_MOST_WEIGHED)]


def _twins(traits: Iterable[tuple[str, Hashable]]) -> dict[str, list[str]]:
    groups = grouped((trait, key) for key, trait in traits)
    return {
        key: [other for other in group[: MOST_SIMILAR + 1] if other != key]
        for group in groups.values()
        for key in group
    }


def _first_of_each(likenesses: Iterable[Likeness]) -> tuple[Likeness, ...]:
    first: dict[str, Likeness] = {}
    for likeness in likenesses:
        first.setdefault(likeness.key, likeness)
        if len(first) == MOST_SIMILAR:
            break  # The rest need not be weighed.
    return tuple(first.values())
