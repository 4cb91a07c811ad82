"""A body's structure: its prose apart from its code, with the file's line numbers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from catalog_plugin.config import limits
from catalog_plugin.markdown.events import events
from catalog_plugin.model import Quote

BlockKind = Literal["heading", "paragraph", "bullet", "step", "quote", "row", "html"]

_INLINE_TAGS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image", "TableCell"})


class Block(NamedTuple):
    """A run of prose. Its line breaks are kept, and inline code keeps its backticks."""

    kind: BlockKind
    line: int
    text: str
    level: int = 0
    """A heading's level, or how many lists hold the block."""


class Code(NamedTuple):
    line: int
    language: str
    text: str
    first_line: int
    """Of its text, below any fence."""


@dataclass(frozen=True)
class Outline:
    blocks: tuple[Block, ...] = ()
    code: tuple[Code, ...] = ()
    links: tuple[Quote, ...] = ()
    too_deep_at: int | None = None
    """The line where nesting passed the limit, and reading stopped."""


def outline(body: str, first_line: int = 1) -> Outline:
    data = body.encode()
    blocks: list[Block] = []
    code: list[Code] = []
    links: list[Quote] = []
    kinds: list[BlockKind] = ["paragraph"]
    lists: list[BlockKind] = []
    parts: list[str] = []
    line = block_line = first_line
    position = depth = heading_level = 0
    language, is_fenced = "", False
    for event, value, details, start, _ in events(body):
        if event == "Text" or event == "Html" or event == "InlineHtml":
            parts.append(value)
        elif event == "Code":
            parts.append(f"`{value}`")
        elif event == "SoftBreak" or event == "HardBreak":
            parts.append("\n")
        elif event == "Start" or event == "End":
            opening = event == "Start"
            depth += 1 if opening else -1
            if opening and start > position:
                line += data.count(b"\n", position, start)
                position = start
            if depth > limits.MARKDOWN_DEPTH:
                return Outline(tuple(blocks), tuple(code), tuple(links), line)
            if value in _INLINE_TAGS:
                if opening and details:
                    if details["link_type"] != "Email":
                        links.append(Quote(line, details["dest_url"]))
                elif opening and value == "TableCell" and parts:
                    parts.append(" | ")
                continue
            if value == "CodeBlock" and not opening:
                code.append(
                    Code(block_line, language, "".join(parts), block_line + 1 if is_fenced else block_line)
                )
            elif parts:
                level = heading_level if kinds[-1] == "heading" else len(lists)
                blocks.append(Block(kinds[-1], block_line, "".join(parts), level))
            parts = []
            if not opening:
                kinds.pop()
                if value == "List":
                    lists.pop()
                continue
            block_line = line
            kind = kinds[-1]
            if value == "Heading":
                kind, heading_level = "heading", int(details["level"][1])
            elif value == "List":
                lists.append("bullet" if details is None else "step")
            elif value == "CodeBlock":
                is_fenced = details != "Indented"
                language = details["Fenced"].strip() if is_fenced else ""
            elif value == "HtmlBlock":
                kind = "html"
            elif value == "BlockQuote" or kind == "quote":
                kind = "quote"
            elif value == "Item":
                kind = lists[-1]
            elif value == "Table":
                kind = "row"
            kinds.append(kind)
    return Outline(tuple(blocks), tuple(code), tuple(links))
