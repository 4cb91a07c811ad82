"""What has to be hidden in a text.

A credential has a vendor's format, or is a random value in a line that speaks of one. Set-up is there to
work, so there a value is also hidden for its place, unless it is plainly no credential.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from catalog_plugin.privacy import looks
from catalog_plugin.privacy.slots import Slot, slots_in

WITHHELD_KEYS = ("env", "headers")
PUBLIC_MARK = "catalog-public"

_PROSE_KEYS = ("description", "when_to_use", "argument-hint", "prompt", "initialPrompt", "title", "content")
# With every character of a word turned into the same one, `re` finds the long words as it would a literal.
_WORDS_AS_W = bytes(ord("w" if re.match(rb"[\w+/.~-]", bytes([byte])) else " ") for byte in range(256))
_LONG_WORD = re.compile(b"w" * looks.SHORTEST_RANDOM + b"w*")
# Few words and paths have any of these. They share a first character, which lets `re` skip ahead.
_MAY_BE_RANDOM = re.compile(
    r"[0-9A-Z](?:(?<=\d)[A-Za-z]{1,12}\d|(?<=[A-Za-z]\d)\d*[A-Za-z]"  # digits and letters in turn
    r"|(?<=[a-z][A-Z])[A-Z]|(?<!\d)[A-Z]{11})"  # two capitals after a small letter, or twelve
)
_FILE_NAME = re.compile(r"\.[a-z][a-z0-9]{1,4}$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_SPEAKS_OF_ONE = re.compile(
    r"(?<![a-z])(?:(?:api|access|secret|private|app|auth)?(?:key|token|secret)|pass(?:word|wd|phrase)"
    r"|clé|jeton|mot de passe|clave|contraseña|senha|passwort)s?(?![a-z])|schlüssel|ключ|токен|парол|секрет"
    r"|キー(?![ワボ])|鍵|トークン|パスワード|シークレット|密[钥鑰码碼]|[秘金][钥鑰]|令牌|口令|키(?!워|보)|토큰|비밀번호",
    re.IGNORECASE,
)
_OTHER_KIND_OF_KEY = re.compile(
    r"\b(?:public|cache|primary|foreign|partition|row|idempotency|recv).keys?(?: token)?", re.IGNORECASE
)
# These words mean too many things to count anywhere but straight before the value.
_NAMES_ONE = re.compile(
    r"\b(?:credentials?|auth|authorization|bearer|basic|cookie|login|pass|pwd|pat|sig|bot\d+)"
    r"(?: is)?\W{1,8}$",
    re.IGNORECASE,
)
_SECRET_ADDRESS = re.compile(r"webhook|[/.]hooks?[/.]|/(?:key|token|secret)s?/", re.IGNORECASE)
_NAMES_AN_IDENTIFIER = re.compile(
    r"\b(?:sha\d*|md5|commit|rev|ref|integrity|checksum|digest|hash|fingerprint|(?<!key.)id|base64)(?: is)?"
    r"\W{1,5}$|\w[@#]$|\\$",
    re.IGNORECASE,
)
_SAYS_NOTHING = re.compile(r"[\W\d_]*(?:(?:value|default)\W*)?|\s*(?:```|~~~)\w*\s*", re.IGNORECASE)
_TABLE_RULE = re.compile(r"^(.*\|.*)\n[ \t]*\|?[ :]*-[ :|-]*\r?$(?:\n.*\|.*)+", re.MULTILINE)
_NO_CREDENTIAL = re.compile(
    r"true|false|null|none|yes|no|on|off|auto|\d{1,5}(?:\.0)?|[~.]{0,2}/.*|\w+/[\w.+-]+|[A-Z]+(?:_[A-Z]+)+"
    r"|(?:token|key|secret|password|pass|value|user)|\W+",
    re.IGNORECASE,
)
_EXAMPLE_PASSWORD = re.compile(r"p[a@][s$]{2}|secret|secure|test|admin|[.(\[]\w|\s|[^ -~]", re.IGNORECASE)
_PRIVATE_KEY = re.compile(
    r"PRIVATE KEY(?: BLOCK)?-----((?:[\s\"',+]|\\[nr]|[\w-]+: .*|[A-Za-z0-9+/=]{4,}+){1,400})"
)
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/=]{8,}")
_LONGEST_LABEL, _WORDS_BEFORE_A_UUID = 40, 3
_REACH = 300
"""How many characters of a very long line count as standing beside a value, on either side."""


class Secret(NamedTuple):
    value: str
    start: int
    why: Literal["credential", "literal", "place"] = "credential"
    """A `literal` stands where set-up passes a credential, but may be an ordinary word elsewhere."""
    path: str = ""


def in_document(text: str) -> list[Secret]:
    return [found for found in in_command(text) if found.why == "credential"]


def in_command(text: str) -> list[Secret]:
    return [*_private_keys(text), *_in_slots(text), *_random_words(text)]


def in_setup(value: object, key: str = "") -> Iterator[Secret]:
    """Searches parsed JSON or YAML, whose escapes are undone. No `start` means anything here."""
    match value:
        case Mapping():
            for inner, item in value.items():
                yield from in_setup(item, str(inner))
        case list():
            if key == "args":
                words = (f'"{item}"' if " " in item else item for item in value if isinstance(item, str))
                yield from in_command(" ".join(words))
            for item in value:
                yield from in_setup(item, key)
        case str() if key in (*_PROSE_KEYS, "sha"):  # A pinned commit only looks random.
            yield from in_document(value)
        case str():
            yield from in_command(f"{key}: {value}")


def marked_public(text: str) -> set[str]:
    """Returns the values in the lines that bear the author's mark."""
    lines = (line for line in text.split("\n") if PUBLIC_MARK in line) if PUBLIC_MARK in text else ()
    return {found.value for line in lines for found in in_command(line)}


def _in_slots(text: str) -> Iterator[Secret]:
    for slot in slots_in(text):
        if looks.is_harmless(slot.value):
            continue
        if _looks_real(slot):
            yield Secret(slot.value, slot.start)
        elif not _NO_CREDENTIAL.fullmatch(slot.value):
            yield Secret(slot.value, slot.start, "place" if slot.kind == "header" else "literal")


def _looks_real(slot: Slot) -> bool:
    value = slot.value
    if slot.kind == "header" or len(value) < 8:
        return False
    # People choose passwords, so these need not be random.
    if slot.kind == "password" and any(map(str.isdigit, value)) and not _EXAMPLE_PASSWORD.search(value):
        return any(map(str.isalpha, value)) and (len(value) >= 12 or not (value.islower() or "=" in value))
    is_one_word = not re.search(r"[\s(\[]|://", value) and not _FILE_NAME.search(value)
    return is_one_word and looks.is_random(value)


def _private_keys(text: str) -> Iterator[Secret]:
    for block in _PRIVATE_KEY.finditer(text):
        lines = _KEY_LINE.findall(block[1].replace("\\n", "  ").replace("\\r", "  "))
        if sum(map(len, lines)) >= 60 and not looks.is_harmless(lines[0]):
            yield from (Secret(line, block.start()) for line in lines)


def _random_words(text: str) -> Iterator[Secret]:
    """A word is a run of letters, digits and the marks that keys, paths and addresses share."""
    for found in _LONG_WORD.finditer(text.encode("ascii", "replace").translate(_WORDS_AS_W)):
        start, end = found.span()
        if not _MAY_BE_RANDOM.search(text, start, end):
            continue
        word = text[start:end].strip(".-")
        if issued := looks.in_vendor_format(word):
            yield Secret(issued, start)
        elif word.startswith("//") or ("/" in word and "." in word) or _FILE_NAME.search(word):
            # Most such parts are identifiers, and a document's links should work.
            for part in filter(_is_random, re.split("[/.]", word)):
                yield Secret(part, start, "credential" if _SECRET_ADDRESS.search(word) else "place")
        elif _is_random(word) and not text.endswith("...", start, end):
            yield Secret(word, start, "credential" if _is_spoken_of(text, start, end) else "place")


def _is_random(word: str) -> bool:
    return looks.is_random(word) and not looks.is_harmless(word)


def _is_spoken_of(text: str, start: int, end: int) -> bool:
    """A value that stands alone goes by the line above it, and one in a table by its column's heading too."""
    *above, before = text[max(start - _REACH, 0) : start].split("\n")
    label = _HUMP.sub(" ", before[-_LONGEST_LABEL:])
    if _NAMES_AN_IDENTIFIER.search(label):
        return False
    beside = [before, text[end : end + _REACH].partition("\n")[0]]
    if looks.UUID.fullmatch(text, start, end):  # Nearly all are identifiers, so only the nearest words count.
        beside = [" ".join(label.split()[-_WORDS_BEFORE_A_UUID:])]
    if "|" in before:
        beside.append(_heading_of(start, before.count("|"), _tables_in(text)))
    if _SAYS_NOTHING.fullmatch(before):
        beside += [line for line in above if not _SAYS_NOTHING.fullmatch(line)][-1:]
    words = _OTHER_KIND_OF_KEY.sub("", _HUMP.sub(" ", "\n".join(beside)))
    return bool(_NAMES_ONE.search(label) or _SPEAKS_OF_ONE.search(words))


@lru_cache(maxsize=1)
def _tables_in(text: str) -> list[re.Match[str]]:
    return list(_TABLE_RULE.finditer(text))


def _heading_of(start: int, column: int, tables: list[re.Match[str]]) -> str:
    above = bisect(tables, start, key=re.Match.start)
    headings = tables[above - 1][1].split("|") if above and start <= tables[above - 1].end() else []
    return "".join(headings[column : column + 1])
