"""What the site's search learns about a page: its description, and each word of its text once."""

import json
from collections.abc import Sequence
from html import escape

from catalog_plugin.markdown.terms import search_terms, unspaced_phrases

# Every reader's browser downloads and indexes all of it, so the pages share these.
_INDEX_BYTES = 4_000_000
_DESCRIPTION_BYTES = 3_000_000
_BYTES_AROUND_AN_ENTRY = 250
_WEIGHT_OF_SUPPORTING_TEXT = 0.15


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
        phrases = unspaced_phrases(own)
        hidden = " ".join(dict.fromkeys([*search_terms(own).split(), *phrases, *terms.split()]))
        room = int((len(description) + len(body)) * self._per_character)
        return search_html(_within(description, self._per_description), _within(hidden, room))

    def supporting(self, title: str, text: str, terms: str) -> str:
        room = int(len(text) * self._per_character * _WEIGHT_OF_SUPPORTING_TEXT)
        return search_html(_within(title, _BYTES_AROUND_AN_ENTRY // 3), _within(terms, room))
