"""The literal credentials in a text.

Documents are full of examples, so there a value has to look real. Set-up is there to work, so there a value
is withheld unless it is plainly no credential.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from catalog_plugin.privacy import looks
from catalog_plugin.privacy.slots import Slot, slots_in

WITHHELD_KEYS = ("env", "headers")

_PROSE_KEYS = ("description", "when_to_use", "argument-hint", "prompt", "initialPrompt", "title", "content")
_ONLY_TOKENS = bytes(byte if re.match(rb"[\w+/.~-]", bytes([byte])) else ord(" ") for byte in range(256))
_SHORTEST_TOKEN, _SHORTEST_UNLABELLED, _LONGEST_UNLABELLED = 16, 30, 120
_UNLABELLED_WORDY_FROM = 0.55
# Random text has a digit beside a letter, or two capitals between small letters. Few words and paths do.
_MAY_BE_RANDOM = re.compile(rb"\d[A-Za-z]{1,12}\d|[a-z][A-Z]{2}|[A-Za-z]\d+[A-Za-z]|[A-Z]{12}")
_PATH_SEPARATOR = re.compile(r"[/.]")
_WRAPPED_DATA = re.compile(r"[A-Za-z0-9+/]{60}\r?\n[A-Za-z0-9+/]{12}")
_FILE_NAME = re.compile(r"\.[a-z][a-z0-9]{1,4}$")
_PREFIXED = re.compile(r"(?!sha\d|md5)[a-z][a-z0-9]{1,9}(?:[_-][a-z0-9]{1,8}){0,2}[_-][A-Za-z0-9_-]{24,}")
_LABEL = re.compile(r"key\b|token|secret|passw|credential|webhook|/bot|/hooks?/|//hooks?\.", re.IGNORECASE)
_CHECKSUM_LEAD = re.compile(
    r"(?:\b(?:sha\d*|commit|rev|ref|integrity|id)|base64|decode)\W{1,5}$|[@#]$", re.IGNORECASE
)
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
_LABEL_REACH = 80


class Credential(NamedTuple):
    value: str
    start: int
    is_likely: bool = True
    """False for what is withheld only because it might be one. That gets no warning."""


def in_document(text: str) -> list[Credential]:
    in_slots = (Credential(slot.value, slot.start) for slot in slots_in(text) if _looks_real(slot))
    return [*_private_keys(text), *in_slots, *_unlabelled(text, is_setup=False)]


def in_command(text: str) -> list[Credential]:
    in_slots = (
        Credential(slot.value, slot.start, is_likely=slot.kind != "header" or _looks_real(slot))
        for slot in slots_in(text)
        if _looks_real(slot) or (slot.kind != "possible" and _is_literal(slot.value))
    )
    return [*_private_keys(text), *in_slots, *_unlabelled(text, is_setup=True)]


def in_setup(value: object, key: str = "") -> Iterator[Credential]:
    """Searches parsed JSON or YAML, whose escapes are undone. No `start` means anything here."""
    if isinstance(value, Mapping):
        for inner, item in value.items():
            yield from in_setup(item, str(inner))
    elif isinstance(value, list):
        words = [item for item in value if isinstance(item, str)]
        yield from in_command(" ".join(map(_as_one_word, words))) if key == "args" else ()
        for item in value:
            yield from in_setup(item, key)
    elif isinstance(value, str) and key in _PROSE_KEYS:
        yield from in_document(value)
    elif isinstance(value, str):
        yield from in_command(f"{key}: {value}")


def _as_one_word(argument: str) -> str:
    return f'"{argument}"' if " " in argument else argument


def _is_literal(value: str) -> bool:
    return not (looks.is_stand_in(value) or _NO_CREDENTIAL.fullmatch(value))


def _looks_real(slot: Slot) -> bool:
    value = slot.value
    if len(value) < 8 or looks.is_stand_in(value) or value.startswith(("application/", "text/")):
        return False
    if slot.kind == "password" and any(map(str.isdigit, value)) and not _EXAMPLE_PASSWORD.search(value):
        return any(map(str.isalpha, value)) and (len(value) >= 12 or not (value.islower() or "=" in value))
    is_one_word = not re.search(r"[\s(\[]|://", value) and not _FILE_NAME.search(value)
    is_an_identifier = slot.kind in ("possible", "header") and "-" in value and looks.is_hexadecimal(value)
    return is_one_word and looks.is_random(value) and not is_an_identifier


def _private_keys(text: str) -> Iterator[Credential]:
    for block in _PRIVATE_KEY.finditer(text):
        lines = list(_KEY_LINE.finditer(block[1].replace("\\n", "  ").replace("\\r", "  ")))
        if sum(len(line[0]) for line in lines) >= 60 and not looks.is_stand_in(lines[0][0]):
            yield Credential(lines[0][0], block.start())
            yield from (Credential(line[0], block.start(), is_likely=False) for line in lines[1:])


def _unlabelled(text: str, *, is_setup: bool) -> Iterator[Credential]:
    spaced, position = text.encode("ascii", "replace").translate(_ONLY_TOKENS), 0
    for token in [token for token in spaced.split() if len(token) >= _SHORTEST_TOKEN]:
        if _MAY_BE_RANDOM.search(token):
            position = spaced.index(token, position)
            yield from _in_token(token.decode(), position, text, is_setup=is_setup)
            position += len(token)


def _in_token(token: str, start: int, text: str, *, is_setup: bool) -> Iterator[Credential]:
    """A token is a run of letters, digits and the marks that keys, paths and addresses share."""
    lead = text[max(start - _LABEL_REACH, 0) : start].rpartition("\n")[2]
    if token.endswith("...") or lead.endswith("\\") or _CHECKSUM_LEAD.search(lead):
        return
    token = token.rstrip(".")
    is_address = token.startswith("//") or (token.count("/") > 0 and "." in token)
    if is_address or _FILE_NAME.search(token):
        # Documents have such identifiers in their addresses, and the links should work.
        is_a_secret_address = is_address and (is_setup or _LABEL.search(lead[-20:] + token))
        for part in _PATH_SEPARATOR.split(_FILE_NAME.sub("", token)) if is_a_secret_address else ():
            if looks.is_random(part) and not looks.is_stand_in(part):
                if not looks.is_hexadecimal(part) or "hook" in token:
                    yield Credential(part, start, is_likely=bool(_LABEL.search(token)))
                elif is_setup and len(part) != 40:  # a commit's name has 40 digits
                    yield Credential(part, start, is_likely=False)
    elif looks.is_random(token) and not looks.is_stand_in(token):
        if _is_issued(token, lead) and not _WRAPPED_DATA.search(
            text, max(start - 62, 0), start + len(token) + 14
        ):
            yield Credential(token, start)
        elif is_setup:
            yield Credential(token, start, is_likely=False)


def _is_issued(token: str, lead: str) -> bool:
    """Whether a random token is more than an identifier, a checksum or encoded data."""
    run = looks.longest_run(token)
    if looks.is_hexadecimal(token) or token.startswith(("sha256-", "sha384-", "sha512-")):
        return False
    if _PREFIXED.fullmatch(token) and len(run) >= 20:
        return True
    if "." not in token and looks.has_mixed_case(run) and any(map(str.isdigit, token)):
        if _LABEL.search(lead):
            return len(token) >= _SHORTEST_UNLABELLED or run == token
        is_data = "/" in token or "+" in token or looks.is_encoded_text(token)
        is_long = _SHORTEST_UNLABELLED <= len(token) <= _LONGEST_UNLABELLED
        return is_long and not is_data and looks.is_random(token, _UNLABELLED_WORDY_FROM)
    return looks.has_vendor_format(token)
