"""Each word of a text once, for a search index."""

import re
from collections.abc import Sequence

_WORD = re.compile(r"\w[\w.]{0,38}\w")
_SPACE_FOR_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"._" else ord(" ") for byte in range(256)
)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_HAN_OR_THAI = re.compile(r"[\u0e00-\u0e7f\u3400-\u9fff]+")
_KATAKANA = re.compile(r"[\u30a1-\u30ff]{2,}")
_INFLECTED = re.compile(r"(?<![\u3400-\u9fff])(?=([\u3400-\u9fff]{1,4}[\u3040-\u30ff]\w{0,5}))")
_WINDOW, _PHRASE_WINDOW = 4, 16


def search_terms(text: str) -> str:
    """Search matches the start of a word, so text without spaces is indexed from each place."""
    # Splitting bytes drops the repeats far faster than a pattern could, so the patterns see little text.
    spaced = text.lower().encode().translate(_SPACE_FOR_PUNCTUATION)
    text = b" ".join(dict.fromkeys(spaced.split())).decode()
    terms = []
    if not text.isascii():
        terms = (
            _KATAKANA.findall(text) + _windows(_HAN_OR_THAI.findall(text), _WINDOW) + _INFLECTED.findall(text)
        )
        text = _UNSPACED.sub(" ", text)
    words = _WORD.findall(text)
    words += " ".join(word.partition(".")[2] for word in words if "." in word).replace(".", " ").split()
    return " ".join(dict.fromkeys(words + terms))


def _windows(runs: Sequence[str], size: int) -> list[str]:
    return [run[start : start + size] for run in dict.fromkeys(runs) for start in range(max(len(run) - 1, 1))]


def unspaced_phrases(text: str) -> list[str]:
    """Longer stretches than `search_terms` keeps, for a short text."""
    return _windows(_UNSPACED.findall(text), _PHRASE_WINDOW)
