"""What the site's search learns about a page: its description, and each word of its text once."""

import json
import re
from collections.abc import Sequence
from html import escape

_WORD = re.compile(r"\w[\w.]{0,38}\w")
_SPACE_FOR_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"._" else ord(" ") for byte in range(256)
)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_HAN_OR_THAI = re.compile(r"[\u0e00-\u0e7f\u3400-\u9fff]+")
_KATAKANA = re.compile(r"[\u30a1-\u30ff]{2,}")
_INFLECTED = re.compile(r"(?<![\u3400-\u9fff])(?=([\u3400-\u9fff]{1,4}[\u3040-\u30ff]\w{0,5}))")
_WINDOW, _DESCRIPTION_WINDOW = 4, 16

# Every reader's browser downloads and indexes all of it, so the pages share these.
_INDEX_BYTES = 4_000_000
_DESCRIPTION_BYTES = 3_000_000
_BYTES_AROUND_AN_ENTRY = 250
_WEIGHT_OF_SUPPORTING_TEXT = 0.15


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


def inert(text: str) -> str:
    """For places where a theme or plugin may unescape text again: titles and search results."""
    return escape(text.replace("<", "‹").replace(">", "›"))


def _size(text: str) -> int:
    """In the index, where a letter outside ASCII takes six bytes."""
    return len(text) if text.isascii() else len(json.dumps(text))


def _within(text: str, size: int) -> str:
    while _size(text) > size:
        text = text[: len(text) * size // _size(text)]
    return text


def search_html(description: str, terms: str = "") -> str:
    """The stylesheet hides the nested `sub`, so results show the description alone."""
    return f"<p>{inert(description)} <sup><sub>{terms}</sub></sup></p>"


class SearchShares:
    """Descriptions come first. What room is left goes to the texts, by their length."""

    def __init__(self, descriptions: Sequence[str], bodies: Sequence[str], supporting: Sequence[str]) -> None:
        self._per_description = _DESCRIPTION_BYTES // max(len(descriptions), 1)
        used = sum(min(_size(text), self._per_description) for text in descriptions)
        room = _INDEX_BYTES - used - _BYTES_AROUND_AN_ENTRY * (len(bodies) + len(supporting))
        wanted = sum(map(len, (*descriptions, *bodies))) + _WEIGHT_OF_SUPPORTING_TEXT * sum(
            map(len, supporting)
        )
        self._per_character = max(room, 0) / max(wanted, 1)

    def entry(self, name: str, description: str, body: str, terms: str) -> str:
        own = f"{name} {description}".lower()
        phrases = _windows(_UNSPACED.findall(own), _DESCRIPTION_WINDOW)
        hidden = " ".join(dict.fromkeys([*search_terms(own).split(), *phrases, *terms.split()]))
        room = int((len(description) + len(body)) * self._per_character)
        return search_html(_within(description, self._per_description), _within(hidden, room))

    def supporting(self, title: str, text: str, terms: str) -> str:
        room = int(len(text) * self._per_character * _WEIGHT_OF_SUPPORTING_TEXT)
        return search_html(_within(title, _BYTES_AROUND_AN_ENTRY // 3), _within(terms, room))
