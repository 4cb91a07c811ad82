"""A repository's text inside GitHub's Markdown. In a code span it cannot format, link or mention anyone."""

import re

from catalog_plugin.report.terminal import one_line

LONGEST = 200
_LONGEST_SENTENCE = 400
_BACKTICKS = re.compile("`+")
_SPAN_OR_WORD = re.compile(r"`([^`]+)`([.,:;?)]*)|\S+")
_HARMLESS_WORD = re.compile(r"\(?(?:[A-Za-z]+(?:['-][A-Za-z]+)*|\d+(?:,\d+)*)[).,:;?]*")


def code(text: str, most: int = LONGEST) -> str:
    """For a table's cell."""
    text = _clipped(" ".join(one_line(text).split()), most)
    if not text:
        return ""
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    gap = " " if len(fence) > 1 else ""
    # Parsers disagree on `\\|`, so a zero-width space parts the text's own backslash from ours.
    text = text.replace("\\|", "\\\u200b|").replace("|", "\\|")
    return f"{fence}{gap}{text}{gap}{fence}"


def sentence(text: str) -> str:
    """A message that quotes the repository. Only plain words and numbers stay outside code spans."""

    def piece(match: re.Match[str]) -> str:
        if match[1]:
            return code(match[1]) + match[2]
        return match[0] if _HARMLESS_WORD.fullmatch(match[0]) else code(match[0])

    return " ".join(map(piece, _SPAN_OR_WORD.finditer(_clipped(text, _LONGEST_SENTENCE))))


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
