"""Tells which language a skill's prose is in."""

import re
from functools import cache
from typing import Literal

Language = Literal["english", "japanese", "chinese", "russian", "other"]

_SAMPLE_CHARACTERS = 2000
_SCRIPTS = {
    "kana": "\u3040-\u30ff",
    "han": "\u4e00-\u9fff",
    "cyrillic": "\u0400-\u04ff",
    "not_russian": "іїєґўјљњћђџәғқңөұү",
    # Greek; Armenian to Georgian, which spans Hebrew, Arabic, Indic and Thai; Hangul; Vietnamese vowels.
    "other": "\u0370-\u03ff\u0530-\u10ff\uac00-\ud7af\u1ea0-\u1eff",
}
_ENGLISH = frozenset(
    [
        "the",
        "and",
        "of",
        "to",
        "for",
        "with",
        "that",
        "this",
        "is",
        "are",
        "it",
        "from",
        "when",
        "use",
        "each",
        "every",
        "not",
        "you",
        "your",
        "or",
        "be",
        "on",
        "by",
        "if",
    ]
)
# Function words of Spanish, Portuguese, French, Italian, German, Dutch, Polish, Turkish, Indonesian and
# the Nordic languages that are no English words.
_FOREIGN = frozenset(
    """el la los las del de en una que por para con cada y un se não uma os da dos em ao le les des du et est
    dans pour avec sur une au chaque il di che della gli ogni e der die das und ist nicht mit für den dem ein
    eine einen zu von auf alle jede im het een van voor niet naar się nie na w z dla jest oraz ve bir için bu
    ile dan yang untuk dengan ini och att är för på og til av ja""".split()  # noqa: SIM905
)


def detect(prose: str) -> Language:
    """`prose` is in lower case."""
    sample = prose[:_SAMPLE_CHARACTERS]
    if not sample.isascii() and (language := _by_script(sample)):
        return language
    words = sample[: _SAMPLE_CHARACTERS // 2].split()
    if len(_FOREIGN.intersection(words)) < 2:
        return "english"
    foreign = sum(word in _FOREIGN for word in words)
    return "other" if foreign > sum(word in _ENGLISH for word in words) else "english"


def _by_script(sample: str) -> Language | None:
    latin = len(sample.encode("ascii", "ignore"))
    if (len(sample) - latin) * 25 < len(sample):
        return None
    count = {script: len(_letters(script).findall(sample)) for script in _SCRIPTS}
    ideographic = count["kana"] + count["han"]
    most = max(ideographic, count["cyrillic"], count["other"])
    if most * 25 < len(sample):
        return None
    if most == ideographic:
        return "japanese" if count["kana"] * 8 > ideographic else "chinese"
    return "russian" if most == count["cyrillic"] and count["not_russian"] * 100 < most else "other"


@cache
def _letters(script: str) -> re.Pattern[str]:
    return re.compile(f"[{_SCRIPTS[script]}]")
