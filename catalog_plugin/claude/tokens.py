"""Counts tokens by an estimate, or with ctok, an optional reconstruction of Claude's tokenizers.

The estimate is a sum of integer weights: of words, of windows, and of characters outside ASCII.
"""

import json
import os
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import NamedTuple
from zlib import adler32

from catalog_plugin.claude import token_features
from catalog_plugin.core.entries import Tokenizer
from catalog_plugin.core.errors import CatalogError

FOLDER = os.path.join(os.path.dirname(__file__), "token_weights")
UNITS_PER_TOKEN = 40
ZERO = 80
"""Added to each weight of a window or character, so that negative ones fit in a byte too."""


class Weights(NamedTuple):
    """In units, of which `UNITS_PER_TOKEN` make a token."""

    windows: tuple[bytes, ...]
    """For each window, by code."""
    words: dict[bytes, int]
    characters: bytes
    """By code point."""


@cache
def load(tokenizer: str) -> Weights:
    with open(os.path.join(FOLDER, f"{tokenizer}.json"), encoding="utf-8") as file:
        return parse(file.read())


def parse(document: str) -> Weights:
    stored = json.loads(document)
    runs = zip(stored["character_weights"], stored["character_run_lengths"], strict=True)
    return Weights(
        windows=tuple(bytes(weight + ZERO for weight in window) for window in stored["windows"]),
        words={word.encode(): weight for word, weight in stored["words"].items()},
        characters=b"".join(bytes([weight + ZERO]) * length for weight, length in runs),
    )


@dataclass(frozen=True)
class TokenCounter:
    """Call it with a text to get its tokens: 0 for empty text, at least 1 for any other."""

    tokenizer: Tokenizer = "current"
    """`legacy` stands for models before Opus 4.7."""
    exact: bool = False
    """Count with ctok, without its message frame."""

    def __post_init__(self) -> None:
        try:
            if self.exact:
                import ctok  # noqa: F401
        except ImportError as error:
            raise CatalogError(
                "Exact token counts need Python 3.12 or later and the `exact` extra. Install it with "
                '`pip install "./path/to/mkdocs-skills-catalog[exact]"` or '
                '`pip install "mkdocs-skills-catalog[exact] @ git+<repository URL>"`, '
                "or turn `exact` off to use the estimate."
            ) from error

    def __call__(self, text: str) -> int:
        if not text:
            return 0
        if self.exact:
            return max(1, _count_message(text, self.tokenizer) - _frame(self.tokenizer))
        return max(1, estimate(text, load(self.tokenizer)))


_CTOK_VERSIONS = {"current": "4.8", "legacy": "3.0"}


@cache
def _frame(tokenizer: str) -> int:
    # An empty message would overstate the legacy frame, whose last token merges with the first word.
    return _count_message("a", tokenizer) - 1


def _count_message(text: str, tokenizer: str) -> int:
    import ctok

    return int(ctok.token_count(text, _CTOK_VERSIONS[tokenizer]))


# Weights can be negative, so unlikely text needs a floor. No real token is longer than this.
_MOST_CHARACTERS_PER_TOKEN = 128
# The low half of an Adler-32 checksum is the sum of the bytes modulo 65,521, which 256 bytes cannot reach.
_SUMMABLE_BYTES = 256


def estimate(text: str, weights: Weights) -> int:
    data = token_features.encode(text)
    units = sum(map(weights.words.get, token_features.words(data), repeat(0)))
    for codes, table in zip(token_features.window_codes(data), weights.windows, strict=True):
        units += _sum_weights(codes.translate(table))
    if not data.isascii():
        weighed = token_features.outside_ascii(data).translate(weights.characters)
        units += _sum_weights(weighed.encode("latin-1"))
    return max((units + UNITS_PER_TOKEN // 2) // UNITS_PER_TOKEN, len(text) // _MOST_CHARACTERS_PER_TOKEN)


def _sum_weights(data: bytes) -> int:
    # This is several times faster than `sum`.
    total = -ZERO * len(data)
    for start in range(0, len(data), _SUMMABLE_BYTES):
        total += adler32(data[start : start + _SUMMABLE_BYTES], 0) & 0xFFFF
    return total
