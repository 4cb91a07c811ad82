"""A body's prose and code in order, each piece knowing whether it only illustrates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from catalog_plugin.markdown.outline import Block, Code, Outline

_EXAMPLE_HEADING = re.compile(
    r"\b(?:examples?|samples?|templates?|anti-?patterns?|mistakes|pitfalls|syntax|bad|wrong|incorrect)\b"
    r"|例|示例|пример",
    re.IGNORECASE,
)
_STEP_HEADING = re.compile(r"\W*(?:step|phase|stage|\d)", re.IGNORECASE)
_ASIDE_HEADING = re.compile(
    r"when (?:not )?to use|related|see also|next steps?|what'?s next|troubleshooting|integration|called by",
    re.IGNORECASE,
)
ILLUSTRATION = re.compile(
    r"\b(?:examples?|samples?|for instance|such as|like this|looks? like|wrong|incorrect|syntax)\b|\be\.g\."
    r"|\b(?:good|bad):|例|например",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?] |。")
_TEXT_TO_SHOW = ("markdown", "md")
_REACH = 240


class Passage(NamedTuple):
    line: int
    text: str
    language: str | None
    """None for prose."""
    is_example: bool
    is_aside: bool
    """In a table, a heading, a quotation or a section that points elsewhere: rarely an order."""

    def line_at(self, position: int) -> int:
        return self.line + self.text.count("\n", 0, position)

    def before(self, position: int) -> str:
        """The sentence, or in code the line, up to there."""
        text = self.text[max(position - _REACH, 0) : position]
        if self.language is None:
            return _SENTENCE_END.split(text.replace("\n", " "))[-1]
        return text.rpartition("\n")[2]

    def after(self, position: int) -> str:
        return _SENTENCE_END.split(self.text[position : position + _REACH].replace("\n", " "), 1)[0]


class _Section(NamedTuple):
    level: int
    is_example: object
    is_aside: object


def passages(parsed: Outline) -> Iterator[Passage]:
    sections: list[_Section] = []
    in_example = in_aside = False
    introduction = ""
    pieces: list[Block | Code] = [*parsed.blocks, *parsed.code]
    for piece in sorted(pieces, key=lambda piece: piece.line):
        if not isinstance(piece, Block):
            language = piece.language.lower()
            is_shown = language in _TEXT_TO_SHOW or ILLUSTRATION.search(introduction[-_REACH:])
            yield Passage(piece.first_line, piece.text, language, in_example or bool(is_shown), in_aside)
            continue
        introduction = piece.text
        if piece.kind == "heading":
            sections = [section for section in sections if section.level < piece.level]
            is_topic = piece.level > 1 and not _STEP_HEADING.match(piece.text)
            title = piece.text if is_topic else ""
            sections.append(
                _Section(piece.level, _EXAMPLE_HEADING.search(title), _ASIDE_HEADING.search(title))
            )
            in_example = any(section.is_example for section in sections)
            in_aside = any(section.is_aside for section in sections)
        is_tagged = piece.kind == "html" and piece.text.lstrip().startswith(("<example", "<!--"))
        is_aside = in_aside or piece.kind in ("row", "quote", "heading")
        yield Passage(piece.line, piece.text, None, in_example or is_tagged, is_aside)
