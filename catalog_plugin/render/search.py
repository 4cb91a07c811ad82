"""What the site's search learns about a page: its description, and each word of its text once."""

import json
import re
from html import escape

_WORD = re.compile(r"\w[\w.]{0,38}\w")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_HIRAGANA = re.compile(r"[\u3040-\u309f]")
_SPACE_FOR_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"._" else ord(" ") for byte in range(256)
)
_BODY_WINDOW, _DESCRIPTION_WINDOW = 8, 16
_MOST_TERM_CHARACTERS = 40_000

# Every reader's browser downloads and indexes all of it, so pages share these.
_BYTES_FOR_DESCRIPTIONS = 3_400_000
_BYTES_FOR_BODIES = 2_000_000
_BYTES_AROUND_AN_ENTRY = 150


def search_terms(text: str, window: int = _BODY_WINDOW) -> str:
    """Search matches the start of a word, so text without spaces is indexed from each place."""
    # Splitting bytes drops the repeats far faster than a pattern could, so the patterns see little text.
    spaced = text.lower().encode().translate(_SPACE_FOR_PUNCTUATION)
    text = b" ".join(dict.fromkeys(spaced.split())).decode()
    terms = []
    if not text.isascii():
        for run in dict.fromkeys(_UNSPACED.findall(text)):
            starts = (i for i in range(max(len(run) - 1, 1)) if i == 0 or not _HIRAGANA.match(run, i))
            terms += [run[start : start + window] for start in starts]
        text = _UNSPACED.sub(" ", text)
    words = _WORD.findall(text)
    words += " ".join(word.partition(".")[2] for word in words if "." in word).replace(".", " ").split()
    return " ".join(dict.fromkeys(words + terms))[:_MOST_TERM_CHARACTERS]


def inert(text: str) -> str:
    """For places where a theme or plugin may unescape text again: titles and search results."""
    return escape(text.replace("<", "‹").replace(">", "›"))


def _within(text: str, size: int) -> str:
    """As much as takes `size` bytes in the index, where a letter outside ASCII takes six."""
    while (used := len(text) if text.isascii() else len(json.dumps(text))) > max(size, 0) and text:
        text = text[: len(text) * max(size, 0) // used]
    return text


def search_html(name: str, description: str, terms: str, pages: int) -> str:
    """The stylesheet hides the nested `sub`, so results show the description alone."""
    shown = _within(inert(description), _BYTES_FOR_DESCRIPTIONS // pages)
    own = f"{name} {description}"
    hidden = f"{search_terms(name if own.isascii() else own, _DESCRIPTION_WINDOW)} {terms}"
    room = _BYTES_FOR_BODIES // pages - _BYTES_AROUND_AN_ENTRY - len(json.dumps(shown))
    return f"<p>{shown} <sup><sub>{_within(hidden, room)}</sub></sup></p>"
