"""Tells a value that a machine issued from a word, a variable or an example."""

import re

_VARIABLE = re.compile(r"^[$%@]|\$[{(]|\$[A-Z_]{3}|\{\{|`|^\{|^<|^\[|^\*|^(?:op|env|vault|file|keychain):")
# A random value can spell one of these by chance, but hardly two such words.
_SHORT = "your|fake|dummy|xxxx|abcde|12345|00000"
_SHORT_STAND_IN = re.compile(_SHORT, re.IGNORECASE)
_STAND_IN = re.compile(
    r"example|sample|\*\*\*|\.\.\.|…|placeholder|change.?(?:me|this)|redacted|replace"
    r"|(?<![a-z0-9])(?:your|fake|dummy|xxxx)(?![a-z0-9])|x{6}|abcdefg|abc123|1234567|0{7}|[_-]here$|^x+$"
    rf"|(?:{_SHORT}).{{0,20}}(?:{_SHORT}|key|token)",
    re.IGNORECASE,
)
_RUN = re.compile(r"[A-Za-z0-9]+")
_WORD = re.compile(r"[A-Z][a-z]{2,}|[a-z]{3,}|[A-Z]{4,}(?![a-z])")
_UNPRONOUNCEABLE = re.compile(
    r"^[^aeiouy]+$|[^aeiouy]{5}|q(?![ul])|[jxz][^aeiouytpc]|[^aeiounbdrs]j", re.IGNORECASE
)
_DIGITS = re.compile(r"\d+")
_HEXADECIMAL = re.compile(r"(?!\d+$)(?:0x)?[0-9a-f]{16,}", re.IGNORECASE)
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
SHORTEST_RANDOM, _SHORTEST_RUN, _LONG = 16, 10, 30
# A name has this share of its letters in words, given none, one or two groups of digits. No name has more.
_WORDY_FROM = (0.6, 0.5, 0.8)

# Publishable keys, checksums of packages, and public keys in the formats of X.509 and SSH.
_PUBLIC_FORMAT = re.compile(r"pk_|phc_|sb_publishable_|sha\d+-|MIIBIjAN|AAAA[BCE]\d")
_VENDOR_PREFIXES = """
    AKIA ASIA AIza ATATT AGE-SECRET-KEY- GOCSPX- NRAK- PMAK- SG. dapi dckr_pat_ dop_v1_ dp.pt. dp.st. figd_
    gho_ ghp_ ghr_ ghs_ ghu_ github_pat_ glc_ gldt- glpat- glptt- glrt- glsa_ gsk_ hf_ hvs. lin_api_ lsv2_
    npm_ ntn_ nvapi- pcsk_ pplx- pul- pypi- r8_ rk_live_ rk_test_ sbp_ shpat_ shpca_ shppa_ shpss_ sk- sk_
    sntrys_ sntryu_ tskey- tvly- whsec_ xai- xapp- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- ya29.
"""
_VENDOR_FORMAT = re.compile(
    rf"(?<![A-Za-z0-9])(?:(?:{'|'.join(map(re.escape, _VENDOR_PREFIXES.split()))})[\w.-]{{16,}}"
    r"|eyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]{16,}"  # a signed JSON Web Token
    r"|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}"  # Discord
    r"|[0-9a-f]{32}-us\d\d?"  # Mailchimp
    r"|SK[0-9a-f]{32})"  # Twilio
)
_AWS_KEY_ID = re.compile(r"A[KS]IA(?!YOUR|FAKE)[A-Z0-9]{16}")


def is_harmless(value: str) -> bool:
    """Whether it is an example, is meant to be seen, or only says where the real value comes from."""
    is_example = _STAND_IN.search(value) or (_SHORT_STAND_IN.search(value) and not is_random(value))
    return bool(is_example or _VARIABLE.search(value) or _PUBLIC_FORMAT.match(value))


def is_random(value: str) -> bool:
    """Its longest run is judged too, so that a vendor's prefix, such as `sk-live-`, makes no difference."""
    run = max(_RUN.findall(value), key=len, default="")
    if len(value) < SHORTEST_RANDOM or value.isdigit() or len(set(value)) < 7:
        return False
    if len(run) < _SHORTEST_RUN:
        return len(value) >= _LONG and _has_mixed_case(value) and _lacks_words(value)
    if UUID.fullmatch(value) or _HEXADECIMAL.fullmatch(run) or len(_DIGITS.findall(run)) >= len(_WORDY_FROM):
        return True
    return ("." not in value and _lacks_words(value)) or (len(run) >= SHORTEST_RANDOM and _lacks_words(run))


def _lacks_words(text: str) -> bool:
    letters, groups = sum(map(str.isalpha, text)), len(_DIGITS.findall(text))
    in_words = sum(len(word) for word in _WORD.findall(text) if not _UNPRONOUNCEABLE.search(word))
    return (groups > 0 or _has_mixed_case(text)) and in_words < _WORDY_FROM[min(groups, 2)] * letters


def _has_mixed_case(value: str) -> bool:
    """Whether capitals are about as common as chance makes them."""
    capitals, small = sum(map(str.isupper, value)), sum(map(str.islower, value))
    return 6 * min(capitals, small) > capitals + small


def in_vendor_format(word: str) -> str | None:
    """Returns the part of the word that has a vendor's format."""
    found = _VENDOR_FORMAT.search(word)
    if found and (is_random(found[0]) or _AWS_KEY_ID.fullmatch(found[0])) and not _STAND_IN.search(found[0]):
        return found[0]
    return None
