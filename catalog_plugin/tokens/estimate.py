"""Estimates tokens as a sum of integer weights: of words, of windows, and of characters outside ASCII."""

from itertools import repeat
from zlib import adler32

from catalog_plugin.tokens import features
from catalog_plugin.tokens.weights import UNITS_PER_TOKEN, ZERO, Weights

# Weights can be negative, so unlikely text needs a floor. No real token is longer than this.
_MOST_CHARACTERS_PER_TOKEN = 128
# The low half of an Adler-32 checksum is the sum of the bytes modulo 65,521, which 256 bytes cannot reach.
_SUMMABLE_BYTES = 256


def estimate(text: str, weights: Weights) -> int:
    data = features.encode(text)
    units = sum(map(weights.words.get, features.words(data), repeat(0)))
    for codes, table in zip(features.window_codes(data), weights.windows, strict=True):
        units += _sum_weights(codes.translate(table))
    if not data.isascii():
        units += _sum_weights(features.outside_ascii(data).translate(weights.characters).encode("latin-1"))
    return max((units + UNITS_PER_TOKEN // 2) // UNITS_PER_TOKEN, len(text) // _MOST_CHARACTERS_PER_TOKEN)


def _sum_weights(data: bytes) -> int:
    """Several times faster than `sum`."""
    total = -ZERO * len(data)
    for start in range(0, len(data), _SUMMABLE_BYTES):
        total += adler32(data[start : start + _SUMMABLE_BYTES], 0) & 0xFFFF
    return total
