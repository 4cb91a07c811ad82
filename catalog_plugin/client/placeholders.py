"""What Claude Code acts on in a body before Claude reads it. It looks in code blocks too."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from catalog_plugin.client import claude_code
from catalog_plugin.model import Quote, Source

# Each pattern starts with a literal and looks behind afterwards, which lets `re` skip ahead.
_MENTION = re.compile(r"@(?<!\S@)(\S{1,300})")
# A `!` inside a code span does nothing.
_SHELL = re.compile(r"!(?<!\S!)`([^`]+)`|`(?<![!`]`)[^`\n]+`")
_SHELL_FENCE = re.compile(r"```![ \t]*\n?(.*?)```", re.DOTALL)
# Claude Code spares `$0.01`, `$2,000`, `US$5`, `$C$3` and the plainest use of awk.
_POSITIONAL = re.compile(
    r"\$(?<![^\\]\\\$)(?<!^\\\$)(?<!\b[A-Z]\$)(?<!\b[A-Z]{2}\$)(\d)(?!\w|\.\d|,\d{3}(?!\d))", re.ASCII
)
_PLAIN_AWK = re.compile(
    r"""awk(?: -F ?(?:'[^'\n]{1,9}'|"[^"\n]{1,9}"|\S{1,9}))? '\{ *print[ $\d,]{1,40}\}'"""
)
_PRICE_AFTER = re.compile(
    r"(?<!/..)(?:/|\s(?:per|an?|each)\s)(?:mo|month|year|yr|user|seat|hour|hr|day|week|GB|run|call|request)\b"
    r"|\s(?:per\s\w+|[mb]illion|USD|dollars?|each)\b|\s?[-–]\s?\$?\d\d|/1?[KM]\b"
)
_BEFORE = {
    "a price": re.compile(
        r"(?:\b(?:costs?|costing|pay|pays|priced?|spend|worth|only|fee|charge[sd]?) (?:\w+ )?|[~≈])$"
    ),
    "an awk field": re.compile(r"\bg?awk\b[^'\n]{0,40}'[^']{0,200}$"),
    "an SQL parameter": re.compile(r"\b(?:WHERE|VALUES|SET|LIMIT|OFFSET)\b[^;`]{0,120}$"),
    "a back-reference": re.compile(
        r"(?:\.replace(?:All)?\(|-replace |\bs/[^/\n]+/|\b(?:rewrite|RewriteRule) )[^\n]{0,120}$"
    ),
    "a script's parameter": re.compile(r"#!/[^`]{0,200}$|\blocal \w+=\"?$|\w\(\) ?\{\n[^}]{0,200}$"),
}
_SENTENCE_END = ".,;:!?)]'\"`*。、"
_CONTEXT_CHARACTERS = 240


class Accident(NamedTuple):
    line: int
    text: str
    meaning: str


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
    return len(_positionals(body)) > len(accidental_positionals(body, 1))


def at_paths(body: str, first_line: int) -> tuple[Quote, ...]:
    found = _numbered(_MENTION.finditer(body), body, first_line)
    return tuple(Quote(line, match[1].rstrip(_SENTENCE_END)) for line, match in found)


def shell_commands(body: str, first_line: int) -> tuple[Quote, ...]:
    return tuple(
        sorted(
            Quote(line, match[1].strip())
            for pattern in ((_SHELL, _SHELL_FENCE) if "!`" in body or "```!" in body else ())
            for line, match in _numbered(pattern.finditer(body), body, first_line)
            if match[1]
        )
    )


def _positionals(body: str) -> list[re.Match[str]]:
    found = list(_POSITIONAL.finditer(body))
    spared = {at for awk in _PLAIN_AWK.finditer(body) for at in range(*awk.span())} if found else set()
    return [match for match in found if match.start() not in spared]


def accidental_positionals(body: str, first_line: int) -> tuple[Accident, ...]:
    """`$N` that plainly means something else."""
    accidents = []
    for line, match in _numbered(_positionals(body), body, first_line):
        before = body[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]
        meanings = (meaning for meaning, pattern in _BEFORE.items() if pattern.search(before))
        if meaning := "a price" if _PRICE_AFTER.match(body, match.end()) else next(meanings, None):
            accidents.append(Accident(line, match[0], meaning))
    return tuple(accidents)
