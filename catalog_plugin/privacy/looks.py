"""Tells a value that a machine issued from a word, a variable or an example."""

import re
from base64 import b64decode
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from detect_secrets.plugins.base import RegexBasedDetector

_VARIABLE = re.compile(r"^[$%@]|\$[{(]|\$[A-Z_]{3}|\{\{|`|^\{|^<|^\[|^\*|^(?:op|env|vault|file|keychain):")
_STAND_IN = re.compile(
    r"example|sample|your|xxxx|\*\*\*|\.\.\.|…|placeholder|change.?(?:me|this)|dummy|fake|redacted|replace"
    r"|abcde|12345|00000|[_-]here$|^x+$",
    re.IGNORECASE,
)
_RUN = re.compile(r"[A-Za-z0-9]+")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_UNPRONOUNCEABLE = re.compile(
    r"^[^aeiouy]+$|[^aeiouy]{5}|q(?![ul])|[jxz][^aeiouytpc]|[^aeiounbdrs]j", re.IGNORECASE
)
_HEXADECIMAL = re.compile(r"(?:0x)?[0-9a-f]{24,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SHORTEST_RANDOM, _SHORTEST_RUN = 16, 10
# Of 20,000 random values of 24 characters, 0.15% have this share of their letters in what could be words.
_WORDY_FROM = 0.7
_WORDY_WITHOUT_DIGITS_FROM = 0.4


def is_variable(value: str) -> bool:
    """Whether the real value comes from elsewhere. A reviewer has to see such code."""
    return bool(_VARIABLE.search(value))


def is_stand_in(value: str) -> bool:
    return is_variable(value) or bool(_STAND_IN.search(value))


def is_hexadecimal(value: str) -> bool:
    """Checksums and identifiers look the same, so only its place can make this a credential."""
    return bool(_HEXADECIMAL.fullmatch(value))


def longest_run(value: str) -> str:
    return max(_RUN.findall(value), key=len, default="")


def is_random(value: str, wordy_from: float = _WORDY_FROM) -> bool:
    """A vendor's prefix, such as `sk-live-`, is left out of the judgement."""
    run = longest_run(value)
    if len(value) < _SHORTEST_RANDOM or len(run) < _SHORTEST_RUN or run.isdigit() or len(set(run)) < 7:
        return False
    core = run if len(run) >= _SHORTEST_RANDOM else value
    letters = sum(map(str.isalpha, core))
    in_words = sum(len(word) for word in _WORD.findall(core) if not _UNPRONOUNCEABLE.search(word))
    if any(map(str.isdigit, core)):
        return in_words < wordy_from * letters or is_hexadecimal(core)
    return has_mixed_case(core) and in_words < _WORDY_WITHOUT_DIGITS_FROM * letters


def has_mixed_case(value: str) -> bool:
    """Whether capitals are about as common as chance makes them."""
    capitals, small = sum(map(str.isupper, value)), sum(map(str.islower, value))
    return 6 * min(capitals, small) > capitals + small


def is_encoded_text(value: str) -> bool:
    try:
        return b64decode(value + "==").decode().replace("\r", "").replace("\n", "").isprintable()
    except ValueError:
        return False


def has_vendor_format(value: str) -> bool:
    return any(any(detector.analyze_string(value)) for detector in _detectors())


@cache
def _detectors() -> list["RegexBasedDetector"]:
    """Only their patterns are used, so nothing is sent anywhere. They are slow to import."""
    from detect_secrets.plugins import aws, discord, gitlab_token, jwt, mailchimp, sendgrid, slack, twilio

    return [
        aws.AWSKeyDetector(),
        discord.DiscordBotTokenDetector(),
        gitlab_token.GitLabTokenDetector(),
        jwt.JwtTokenDetector(),
        mailchimp.MailchimpDetector(),
        sendgrid.SendGridDetector(),
        slack.SlackDetector(),
        twilio.TwilioKeyDetector(),
    ]
