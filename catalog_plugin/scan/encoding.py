"""Bytes to text, twice: as Claude Code decodes them, and as they were saved."""

import codecs
import re
from typing import NamedTuple

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{4}")
_NON_LATIN_ENCODINGS = ["cp1251", "cp932", "gb18030", "cp949"]
_SAMPLE_BYTES = 20_000


class Decoded(NamedTuple):
    client: str
    readable: str
    encoding: str | None = None
    """None for UTF-8."""
    line: int = 1
    """Where the first byte that is not UTF-8 stands."""


def decode(data: bytes) -> Decoded:
    client = _unix_lines(data.decode("utf-8-sig", "replace"))
    encoding, line = _wide_encoding(data), 1
    if encoding is None:
        try:
            data.decode()
        except UnicodeDecodeError as error:
            encoding, line = _legacy_encoding(data, client), data.count(b"\n", 0, error.start) + 1
        else:
            return Decoded(client, client)
    return Decoded(client, _unix_lines(data.decode(encoding, "replace")), encoding, line)


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n") if "\r" in text else text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:8]
    if len(head) == 8 and head.count(0) == 4:
        if not any(head[1::2]):
            return "utf-16-le"
        if not any(head[::2]):
            return "utf-16-be"
    return None


def _legacy_encoding(data: bytes, as_utf8: str) -> str:
    broken = as_utf8.count("\ufffd")
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 4 * broken:
        return "utf-8-sig"  # UTF-8 with a few stray bytes
    if _NON_LATIN_WORD.search(data):
        from charset_normalizer import from_bytes  # slow to import, and seldom needed

        if best := from_bytes(data[:_SAMPLE_BYTES], cp_isolation=_NON_LATIN_ENCODINGS).best():
            return best.encoding
    return "cp1252"
