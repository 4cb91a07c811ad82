"""The files, skills and agents that a text sends Claude to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from catalog_plugin.analysis.references.orders import Order
from catalog_plugin.fork.reading import MOST_HITS, Hit, Part, Reading
from catalog_plugin.fork.steps import standing_of

_FILE_SUFFIX = re.compile(r"\.(?:md|txt|json|ya?ml|csv|tsv)(?![\w/])")
_FILE = re.compile(r"(?<![\w${}./~-])[\w${}./-]{1,200}" + _FILE_SUFFIX.pattern)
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


class Destination(NamedTuple):
    target: str | Order
    """A file's path as written, or the order to run a skill or an agent."""
    hit: Hit
    always: bool
    """On every run, and not only if Claude needs it."""


def destinations(skill: Reading, orders: Sequence[Order]) -> tuple[Destination, ...]:
    part = skill.instructions
    blocks = {
        block.line + offset: index
        for index, block in enumerate(part.blocks)
        for offset in range(block.text.count("\n") + 1)
    }
    files: dict[str | Order, Destination] = {}
    for file in _files(skill, blocks):
        if file.target not in files or file.always > files[file.target].always:
            files[file.target] = file
    return (*files.values(), *(_ordered(order, skill, blocks) for order in orders[:MOST_HITS]))


def _ordered(order: Order, skill: Reading, blocks: Mapping[int, int]) -> Destination:
    part, hit = skill.instructions, Hit(order.line, order.name.lower())
    if order.line in blocks:
        index = blocks[order.line]
        start = part.starts[index] + max(part.blocks[index].text.find(hit.words), 0)
        return Destination(order, hit, standing_of(part, (start, start + len(hit.words))) == "firm")
    # A call in a block of code stands or falls with the sentence above it.
    fence = next((code.line for code in reversed(skill.code) if code.line <= order.line), 0)
    above = blocks.get(fence - 1, blocks.get(fence - 2))
    if above is None:
        return Destination(order, hit, order.firmness == "literal" and not blocks)
    end = part.starts[above + 1] - 1
    return Destination(order, hit, standing_of(part, (end - 1, end - 1)) == "firm")


def _files(skill: Reading, blocks: Mapping[int, int]) -> Iterator[Destination]:
    """From the raw lines, which keep a path's case and a link's target."""
    part, source = skill.instructions, skill.source
    matches = list(islice(_paths_in(source.readable_body), MOST_HITS))
    if not matches:
        return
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
        yield Destination(match[0], Hit(line, words), always)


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
