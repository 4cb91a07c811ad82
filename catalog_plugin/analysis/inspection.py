"""All that can be learned from one body alone. The costly step, so it is pure and runs in workers."""

import re
from dataclasses import dataclass

from catalog_plugin.client import claude_code, placeholders
from catalog_plugin.fork import judge
from catalog_plugin.markdown.outline import Outline, outline
from catalog_plugin.model import ForkVerdict, Quote, Source, SupportFile
from catalog_plugin.tokens import TokenCounter

_FORK_LINE = re.compile(r"^context:[ \t]*[\"']?fork[\"']?[ \t]*$", re.MULTILINE)
_NEGATION = re.compile(r"\b(?:no|not|never|without|cannot|unavailable|instead of)\b|n't", re.IGNORECASE)


@dataclass(frozen=True)
class Inspection:
    tokens: int
    too_deep_at: int | None
    verdict: ForkVerdict
    links: tuple[Quote, ...]
    mentions: tuple[Quote, ...]
    code_lines: tuple[range, ...]
    shell_commands: tuple[Quote, ...]
    accidental_positionals: tuple[Quote, ...]
    fork_in_prose_at: int | None
    ask_tool_at: int | None


def inspect(source: Source, files: tuple[SupportFile, ...], count: TokenCounter) -> Inspection:
    body, first_line = source.readable_body, source.body_line
    parsed = outline(body, first_line)
    return Inspection(
        tokens=count(source.body),
        too_deep_at=parsed.too_deep_at,
        verdict=judge(source, parsed, files),
        links=tuple(link for link in parsed.links if "://" not in link.text),
        mentions=placeholders.mentions(body, first_line),
        code_lines=tuple(range(code.line, code.line + code.text.count("\n") + 1) for code in parsed.code),
        shell_commands=placeholders.shell_commands(body, first_line),
        accidental_positionals=placeholders.accidental_positionals(body, first_line),
        fork_in_prose_at=_fork_in_prose(parsed) if "context:" in body else None,
        ask_tool_at=_ask_tool(parsed) if claude_code.ASK_TOOL in body else None,
    )


def _fork_in_prose(parsed: Outline) -> int | None:
    for block in parsed.blocks:
        if block.kind in ("paragraph", "heading", "html") and (found := _FORK_LINE.search(block.text)):
            return block.line + block.text.count("\n", 0, found.start())
    return None


def _ask_tool(parsed: Outline) -> int | None:
    for block in parsed.blocks:
        for offset, line in enumerate(block.text.split("\n")):
            if claude_code.ASK_TOOL in line and block.kind != "row" and not _NEGATION.search(line):
                return block.line + offset
    return None
