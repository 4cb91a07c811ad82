"""Finds a cue (a kind of wording, such as waiting for approval) in lower-case text."""

import re
from functools import cache
from importlib import import_module
from typing import NamedTuple

from catalog_plugin.fork.language import Language
from catalog_plugin.fork.phrases import english

Span = tuple[int, int]

_ONLY_WORDS = bytes(byte if byte in b"abcdefghijklmnopqrstuvwxyz_'-" else 32 for byte in range(256))
_CLAUSE_OPENERS = frozenset(
    {"and", "then", "first", "next", "now", "please", "always", "also", "must", "will", "skill"}
)
_CLAUSE_START = re.compile(r"(?:\A|[\n.!?:;,—–)→。，：])[^a-z\n`\"“(/]{0,8}\Z")
_CLAUSE_START_REACH = 10
_PHRASE_REACH = 320
"""Bounds every quantifier in a phrase, so the time stays linear on one long line."""


class _Phrase(NamedTuple):
    opens_clause: bool
    rest: str


class _Index(NamedTuple):
    first_words: frozenset[str]
    phrases: dict[str, list[_Phrase]]


class Searchable:
    """Text split into words once, so that a cue that is absent costs one set operation."""

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        # Each character keeps its place, one to the right, so " word " is found at the word's own offset.
        spaced = f" {text} ".encode("ascii", "replace").translate(_ONLY_WORDS).decode()
        self._spaced = spaced.replace(" '", "  ").replace("' ", "  ")
        self._words = frozenset(self._spaced.split())
        self._found: dict[str, list[Span]] = {}

    def find(self, cue: str) -> list[Span]:
        """Where the cue occurs, in order. English is always tried: skills in other languages mix it in."""
        found = self._found.get(cue)
        if found is None:
            index = _index(cue)
            found = []
            for word in self._words & index.first_words:
                self._collect(word, index.phrases[word], found)
            if self.language != "english" and (pattern := native_pattern(self.language, cue)):
                found += [match.span() for match in pattern.finditer(self.text)]
            found.sort()
            self._found[cue] = found
        return found

    def _collect(self, word: str, phrases: list[_Phrase], found: list[Span]) -> None:
        needle = f" {word} "
        start = self._spaced.find(needle)
        while start >= 0:
            end = start + len(word)
            for opens_clause, rest in phrases:
                if opens_clause and not self._opens_clause(start):
                    continue
                if not rest:
                    found.append((start, end))
                    break
                if match := _rest(rest).match(self.text, end, end + _PHRASE_REACH):
                    found.append((start, match.end()))
                    break
            start = self._spaced.find(needle, end)

    def _opens_clause(self, start: int) -> bool:
        text = self.text
        if start == 0 or text[start - 1] == "\n":
            return True
        if text[start - 1] == " " and text[start - 2].isalpha():
            previous = self._spaced[max(start - 16, 0) : start].rpartition(" ")[2]
            is_adverb = previous.endswith("ly") and previous not in ("apply", "supply", "reply", "only")
            return is_adverb or previous in _CLAUSE_OPENERS or text.endswith("is to ", 0, start)
        return _CLAUSE_START.search(text, max(start - _CLAUSE_START_REACH, 0), start) is not None


@cache
def _index(cue: str) -> _Index:
    phrases: dict[str, list[_Phrase]] = {}
    for written in english.PHRASES[cue]:
        first_words, _, rest = written.removeprefix("^").partition(" ")
        phrase = _Phrase(written.startswith("^"), rest)
        for word in first_words.split("/"):
            phrases.setdefault(word, []).append(phrase)
    return _Index(frozenset(phrases), phrases)


@cache
def _rest(pattern: str) -> re.Pattern[str]:
    """A phrase may not end inside a word."""
    return re.compile(rf" ?+{pattern}(?!\B[a-z])")


@cache
def native_pattern(language: Language, cue: str) -> re.Pattern[str] | None:
    if language in ("english", "other"):
        return None
    patterns: dict[str, str] = import_module(f"{__name__}.{language}").PATTERNS
    return re.compile(patterns[cue], re.MULTILINE) if cue in patterns else None
