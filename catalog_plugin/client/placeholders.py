"""What Claude Code acts on in a body before Claude reads it. It looks in code blocks too."""

import re
from collections.abc import Iterable, Iterator

from catalog_plugin.client import claude_code
from catalog_plugin.model import Quote, Source

# Each pattern starts with a literal and looks behind afterwards, which lets `re` skip ahead.
_MENTION = re.compile(r"@(?<!\S@)(\S{1,300})")
_SHELL = re.compile(r"!(?<!\S!)`([^`]+)`")
_SHELL_FENCE = re.compile(r"```![ \t]*\n?(.*?)```", re.DOTALL)
_POSITIONAL = re.compile(r"\$(?<!\\\$)(\d)(?!\w)")
_PRICE = re.compile(r"\$\d(?:[.,]\d|(?:/|\s(?:per|a)\s)(?:mo|month|year|yr|user|seat|hour|day|GB)\b)")
_AWK = re.compile(r"\bg?awk\b[^'\n]{0,40}'[^']{0,200}$")
_SENTENCE_END = ".,;:!?)]'\"`*。、"
_CONTEXT_CHARACTERS = 240


def _numbered(found: Iterable[re.Match[str]], body: str, line: int) -> Iterator[tuple[int, re.Match[str]]]:
    position = 0
    for match in found:
        line += body.count("\n", position, match.start())
        position = match.start()
        yield line, match


def takes_arguments(source: Source) -> bool:
    """Claude Code appends arguments to any skill, but nobody passes them to one that names none."""
    read, body = source.intent, source.body
    if read.argument_hint or read.arguments or claude_code.ARGUMENTS_VARIABLE in body:
        return True
    return len(_POSITIONAL.findall(body)) > len(accidental_positionals(body, 1))


def mentions(body: str, first_line: int) -> tuple[Quote, ...]:
    found = _numbered(_MENTION.finditer(body), body, first_line)
    return tuple(Quote(line, match[1].rstrip(_SENTENCE_END)) for line, match in found)


def shell_commands(body: str, first_line: int) -> tuple[Quote, ...]:
    return tuple(
        sorted(
            Quote(line, match[1].strip())
            for pattern in (_SHELL, _SHELL_FENCE)
            for line, match in _numbered(pattern.finditer(body), body, first_line)
        )
    )


def accidental_positionals(body: str, first_line: int) -> tuple[Quote, ...]:
    """`$N` that is plainly a price or an awk field."""
    accidents = []
    for line, match in _numbered(_POSITIONAL.finditer(body), body, first_line):
        before = body[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]
        if _PRICE.match(body, match.start()) or ("awk" in before and _AWK.search(before)):
            accidents.append(Quote(line, match[0]))
    return tuple(accidents)
