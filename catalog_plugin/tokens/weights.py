"""Loads the fitted weights that `calibration/fit_tokens.py` writes."""

import os
from dataclasses import dataclass
from functools import cache

FOLDER = os.path.join(os.path.dirname(__file__), "data")
UNITS_PER_TOKEN = 40
ZERO = 80
"""Added to each weight of a window or character, so that negative ones fit in a byte too."""


@dataclass(frozen=True)
class Weights:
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
    import json  # not needed until the first count

    stored = json.loads(document)
    runs = zip(stored["character_weights"], stored["character_run_lengths"], strict=True)
    return Weights(
        windows=tuple(bytes(weight + ZERO for weight in window) for window in stored["windows"]),
        words={word.encode(): weight for word, weight in stored["words"].items()},
        characters=b"".join(bytes([weight + ZERO]) * length for weight, length in runs),
    )
