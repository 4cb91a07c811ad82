"""The files and skills that a text sends Claude to."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from catalog_plugin.fork.reading import MOST_HITS, Hit, Part, Reading
from catalog_plugin.fork.steps import standing_of

_FILE_SUFFIX = re.compile(r"\.(?:md|txt|json|ya?ml|csv|tsv)(?![\w/])")
_FILE = re.compile(r"(?<![\w${}./~-])[\w${}./-]{1,200}" + _FILE_SUFFIX.pattern)
_SKILL = re.compile(
    r"\bskill\((?:skill ?[=:] ?)?[\"'`]?/?([\w:-]{1,100})"
    r"|\b(?:use|invoke|run|call|load|follow|execute|start|delegate to) (?:the |an? )?"
    r"(?:`?/([\w:-]{1,100})(?![\w:/-])|`?([\w:-]{1,100})`? skill\b|skill `?([\w:-]{1,100}))"
)
_FOR_THE_USER = re.compile(
    r"\b(?:suggest|recommend|tell|user|offer|next|later|instead|can|could|may|example)"
)
_ORDERS_READING = re.compile(
    r"\b(?:read|follow|load|execute|open|consult|look|search|grep|use|using"
    r"|apply|check|answer|against|according to)\b"
    r"|読|参照し|従|读|遵循|按照|прочит|прочти|следуй|найди"
)
_OPTIONAL = re.compile(
    r"\b(?:see|optional(?:ly)?|on demand|as needed|for (?:more|details?"
    r"|examples?|further|full|the full|advanced)"
    r"|relevant|matching)\b|詳細|详见|подробн"
)
_REACH = 200


class Pointer(NamedTuple):
    kind: Literal["file", "skill"]
    target: str
    """A path as written, or a name."""
    hit: Hit
    always: bool
    """On every run, and not only if Claude needs it."""


def pointers(skill: Reading) -> list[Pointer]:
    found: dict[tuple[str, str], Pointer] = {}
    for pointer in (*_files(skill), *_skills(skill.instructions)):
        if pointer[:2] not in found or pointer.always > found[pointer[:2]].always:
            found[pointer[:2]] = pointer
    return list(found.values())


def _files(skill: Reading) -> Iterator[Pointer]:
    """From the raw lines, which keep a path's case and a link's target."""
    part, source = skill.instructions, skill.source
    matches = list(islice(_paths_in(source.readable_body), MOST_HITS))
    if not matches:
        return
    blocks = {
        block.line + offset: index
        for index, block in enumerate(part.blocks)
        for offset in range(block.text.count("\n") + 1)
    }
    fenced = {
        code.line + offset: code.line
        for code in skill.code
        if code.text.count("\n") == 1
        for offset in (0, 1)
    }
    line, position = source.body_line, 0
    for match in matches:
        line += source.readable_body.count("\n", position, match.start())
        position, words = match.start(), match[0].lower()
        if line in blocks:
            always = _is_required(part, blocks[line], words)
        else:  # a path alone in a fence belongs to the sentence above it
            above = (
                [index for number, index in blocks.items() if 0 < fenced.get(line, 0) - number <= 2]
                if line in fenced
                else []
            )
            always = bool(above) and _is_required(part, above[-1], words)
        yield Pointer("file", match[0], Hit(line, words), always)


def _paths_in(text: str) -> Iterator[re.Match[str]]:
    """Only lines with a suffix are searched, since the pattern has to be tried at every word."""
    end = 0
    while suffix := _FILE_SUFFIX.search(text, end):
        start, end = text.rfind("\n", end, suffix.start()) + 1, text.find("\n", suffix.end())
        end = len(text) if end < 0 else end
        yield from _FILE.finditer(text, start, end)


def _is_required(part: Part, index: int, words: str) -> bool:
    block, start = part.blocks[index], part.starts[index]
    at = block.text.find(words)
    at = at if at >= 0 else min(len(block.text), _REACH)
    opening = max(block.text.rfind(". ", 0, at) + 1, at - _REACH, 0)
    sentence = block.text[opening:at] + block.text[at : at + _REACH].partition(". ")[0]
    order = _ORDERS_READING.search(sentence.replace(words, " " * len(words)))
    if block.kind == "row" or order is None or _OPTIONAL.search(sentence.replace(words, "")):
        return False
    return standing_of(part, (start + opening + order.start(), start + opening + order.end())) == "firm"


def _skills(part: Part) -> Iterator[Pointer]:
    for match in islice(_SKILL.finditer(part.text), MOST_HITS):
        standing = standing_of(part, match.span())
        before = (
            part.text[max(match.start() - _REACH, 0) : match.start()].rpartition("\n")[2].rpartition(". ")[2]
        )
        if standing != "void" and not _FOR_THE_USER.search(before):
            yield Pointer(
                "skill", next(filter(None, match.groups())), part.hit(match.span()), standing == "firm"
            )
