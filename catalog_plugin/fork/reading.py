"""Divides a skill into the parts that signals read: its purpose, its headings and its own instructions."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from catalog_plugin.client import fields
from catalog_plugin.fork.language import Language, detect
from catalog_plugin.fork.phrases import Searchable, Span
from catalog_plugin.markdown.outline import Block, Outline
from catalog_plugin.model import Source, SupportFile

MOST_HITS = 200
"""For each cue. The cap keeps the time linear on one huge block."""

_DECLARED_MODE = re.compile(r"`?context: ?fork`?")
_QUOTED = re.compile(
    r"\"[^\"\n]{1,300}\"|“[^“”\n]{1,300}”|「[^「」\n]{1,300}」|«[^«»\n]{1,300}»|`[^`\n]{1,300}`"
)
_CALLOUT = re.compile(r"\W{0,6}(?:note|important|warning|critical|caution|stop|注意|重要|важно|внимание)")
_LIST_MARK = re.compile(r"\s{0,12}(?:(\d{1,2})[.)]|[-*]) ")
_EXAMPLE_TAG = re.compile(r"<(/?)(?:[a-z]{1,8}[_-])?(?:example|template)s?[ >]")
_DESCRIPTION_CHARACTERS = 1024
_LEAD_CHARACTERS = 300


Standing = Literal["firm", "conditional", "alternative", "fallback", "void"]


class Hit(NamedTuple):
    """Wording that a signal saw. `field` names the frontmatter field, where it is not in the body."""

    line: int
    words: str
    field: str = ""


class Part(Searchable):
    """Blocks joined into one text, a block a line, that still knows the file's line numbers."""

    def __init__(self, blocks: Sequence[Block], language: Language, field: str = "") -> None:
        super().__init__("\n".join([block.text.replace("\n", " ") for block in blocks]), language)
        self.blocks = blocks
        self.field = field
        self.standings: dict[Span, Standing] = {}
        self.starts = list(accumulate([len(block.text) + 1 for block in blocks], initial=0))

    def index_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def hit(self, span: Span) -> Hit:
        index = self.index_at(span[0])
        block = self.blocks[index]
        line = block.line + block.text.count("\n", 0, span[0] - self.starts[index])
        return Hit(line, self.text[span[0] : span[1]], self.field)

    def hits(self, cue: str) -> list[Hit]:
        spans = self.find(cue)
        return [self.hit(span) for span in spans[:MOST_HITS]] if spans else []


class Reading:
    def __init__(self, source: Source, outline: Outline, files: Sequence[SupportFile]) -> None:
        self.source = source
        self.files = files
        self.code = [code for code in outline.code if not _DECLARED_MODE.fullmatch(code.text.strip())]
        blocks = list(_normalised(outline.blocks))
        declared = source.intent
        description = _lower(declared.description[:_DESCRIPTION_CHARACTERS])
        self.language = language = detect(" ".join([block.text for block in blocks[:40]]) or description)
        self.is_empty = not blocks and not self.code
        self.headings = Part([block for block in blocks if block.kind == "heading"], language)
        self.prose = [block for block in blocks if block.kind != "heading"]
        self.prose_text = "\n".join([block.text for block in self.prose])
        self.instructions = Part(list(_instructions(blocks, self.headings)), language)
        """The prose that speaks to Claude: no examples, templates, quotations or error handling."""
        self.lead = Part(_lead(self.instructions.blocks), language)
        self.description = self._field("description", description) if description else self.lead
        self.name = self._field("name", _lower(declared.name[:100]).replace("-", " "))
        self.tools = frozenset(map(fields.tool_name, declared.allowed_tools))

    def _field(self, key: str, text: str) -> Part:
        block = Block("paragraph", self.source.line_of(key), text.replace("\n", " "))
        language = self.language if text.isascii() else detect(text)
        return Part([block], language if self.language == "english" else self.language, key)


def _lower(text: str) -> str:
    text = text.lower()
    if "fork" in text:
        text = _DECLARED_MODE.sub("", text)
    return text if text.isascii() else text.replace("’", "'").replace("ё", "е")


def _normalised(blocks: Sequence[Block]) -> Iterator[Block]:
    # One call on the whole text is much cheaper than one a block.
    texts = _lower("\0".join([block.text.replace("\0", " ") for block in blocks])).split("\0")
    for (kind, line, _, level), text in zip(blocks, texts, strict=False):
        if kind == "html":
            yield from _inside_tags(line, text)
        elif text.strip():
            yield Block(kind, line, text, level)


def _inside_tags(first_line: int, text: str) -> Iterator[Block]:
    """Authors wrap instructions in tags such as `<process>`, and Markdown leaves those unparsed."""
    if text.lstrip().startswith("<!--"):
        return
    for line, written in enumerate(text.split("\n"), first_line):
        if mark := _LIST_MARK.match(written):
            yield Block("step" if mark[1] else "bullet", line, written[mark.end() :].replace("*", ""), 1)
        elif written.strip():
            yield Block("html", line, written.strip().replace("*", ""))


def _instructions(blocks: Sequence[Block], headings: Part) -> Iterator[Block]:
    asides, steps = (
        {headings.blocks[headings.index_at(start)].line for start, _ in headings.find(cue)}
        for cue in ("aside_heading", "step_heading")
    )
    aside_level = 0
    in_example = False
    for block in blocks:
        kind, line, text, level = block
        if kind == "heading":
            if level <= aside_level:
                aside_level = 0
            is_title = block is blocks[0] and level == 1
            if not aside_level and line in asides and line not in steps and not is_title:
                aside_level = level
            continue
        elif "<" in text and (tags := _EXAMPLE_TAG.findall(text)):
            in_example = not tags[-1]
            continue
        if aside_level or in_example or (kind == "quote" and not _CALLOUT.match(text)):
            continue
        if '"' in text or _may_quote(text):
            block = Block(kind, line, _without_quotations(text), level)
        yield block


def _may_quote(text: str) -> bool:
    if "`" in text and " " in "".join(text.split("`")[1::2]):
        return True
    return not text.isascii() and ("“" in text or "「" in text or "«" in text or "`" in text)


def _without_quotations(text: str) -> str:
    """Blanks quoted sentences in place. Single words stay, as they name tools and files."""
    blanked = _QUOTED.sub(_blank, text.replace("\n", " "))
    if "\n" not in text:
        return blanked
    lines, position = [], 0
    for line in text.split("\n"):
        lines.append(blanked[position : position + len(line)])
        position += len(line) + 1
    return "\n".join(lines)


def _blank(quoted: re.Match[str]) -> str:
    text = quoted[0]
    is_name = " " not in text and text[1:-1].isascii()
    return text if is_name or text.startswith("`--") else text[0] + "_" * (len(text) - 2) + text[-1]


def _lead(blocks: Sequence[Block]) -> list[Block]:
    """The first lines of prose, where most skills say what they are for."""
    lead: list[Block] = []
    room = _LEAD_CHARACTERS
    for block in blocks:
        if block.kind in ("paragraph", "step", "html") and not block.text.startswith("<"):
            lead.append(block._replace(text=block.text[:room]))
            room -= len(block.text)
            if room < _LEAD_CHARACTERS - 80:
                break
    return lead
