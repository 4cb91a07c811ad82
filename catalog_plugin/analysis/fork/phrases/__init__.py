"""Finds a cue (a kind of wording, such as waiting for approval) in lower-case text."""

import re
from functools import cache
from importlib import import_module
from typing import NamedTuple

from catalog_plugin.analysis.fork.language import Language
from catalog_plugin.analysis.fork.phrases import english

Span = tuple[int, int]

_WORD = re.compile(r"[a-z][a-z_'-]*")
_CLAUSE_START = re.compile(
    r"(?:\A|[\n.!?:;,—–)→]|\b(?:and|then|first|next|now|please|always|also|finally|must|will|skill|[a-z]{3,14}ly))"
    r"[^a-z\n`\"“(/]{0,8}\Z"
)
_CLAUSE_START_REACH = 24


class _Phrase(NamedTuple):
    opens_clause: bool
    rest: str


class Searchable:
    """Text split into words once, so that each cue costs a set intersection."""

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.words = frozenset(_WORD.findall(text))
        self._found: dict[str, list[Span]] = {}

    def find(self, cue: str) -> list[Span]:
        """Where the cue occurs, in order. English is always tried: skills in other languages mix it in."""
        if cue not in self._found:
            spans = self._english(cue)
            if pattern := native_pattern(self.language, cue):
                spans.update(found.span() for found in pattern.finditer(self.text))
            self._found[cue] = sorted(spans.items())
        return self._found[cue]

    def _english(self, cue: str) -> dict[int, int]:
        text, index = self.text, _index(cue)
        spans: dict[int, int] = {}
        for word in self.words & index.first_words:
            start = text.find(word)
            while start >= 0:
                end = start + len(word)
                if text[start - 1 : start] not in _IN_WORD and text[end : end + 1] not in _IN_WORD:
                    for phrase in index.phrases[word]:
                        rest = _rest(phrase.rest).match(text, end)
                        if rest and (not phrase.opens_clause or _opens_clause(text, start)):
                            spans[start] = rest.end()
                            break
                start = text.find(word, end)
        return spans


_IN_WORD = frozenset("abcdefghijklmnopqrstuvwxyz_-")


class _Index(NamedTuple):
    first_words: frozenset[str]
    phrases: dict[str, list[_Phrase]]


@cache
def _index(cue: str) -> _Index:
    phrases: dict[str, list[_Phrase]] = {}
    for written in english.PHRASES[cue]:
        first_words, _, rest = written.removeprefix("^").partition(" ")
        for word in first_words.split("/"):
            phrases.setdefault(word, []).append(_Phrase(written.startswith("^"), rest))
    return _Index(frozenset(phrases), phrases)


@cache
def _rest(pattern: str) -> re.Pattern[str]:
    return re.compile(rf" ?+{pattern}(?:(?<![a-z])|(?![a-z]))" if pattern else "")


def _opens_clause(text: str, start: int) -> bool:
    if start == 0 or text[start - 1] == "\n":
        return True
    return _CLAUSE_START.search(text, max(start - _CLAUSE_START_REACH, 0), start) is not None


@cache
def native_pattern(language: Language, cue: str) -> re.Pattern[str] | None:
    if language in ("english", "other"):
        return None
    patterns: dict[str, str] = import_module(f"{__name__}.{language}").PATTERNS
    return re.compile(patterns[cue], re.MULTILINE) if cue in patterns else None
