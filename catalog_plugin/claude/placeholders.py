"""What Claude Code acts on in a body before Claude reads it. It looks in code blocks too."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from catalog_plugin.claude import claude_code
from catalog_plugin.core.source import Quote, Source
from catalog_plugin.core.words import numbered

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
    r"""awk(?: -F ?(?:'[^'\n]{1,9}'|"[^"\n]{1,9}"|\S{1,9}))? {1,9}'\{ *print[ $\d,]{1,40}\}'"""
)
_PRICE_AFTER = re.compile(
    r"(?<!/..)(?:/|\s(?:per|an?|each)\s)(?:mo|month|year|yr|user|seat|hour|hr|day|week|GB|run|call|request)\b"
    r"|\s(?:per\s\w+|[mb]illion|USD|dollars?|each)\b|\s?[-–]\s?\$?\d\d|/1?[KM]\b"
)
_AWK_PROGRAM = re.compile(
    r"""awk(?<!\w\wawk)(?: +-[Fv] ?(?:'[^'\n]{0,80}'|"[^"\n]{0,200}"|[^\s'"]){1,80}+){0,9}[ \\\n]{1,40}"""
    r"""'([^']{1,4000})'"""
)
_AWK_TEXT = re.compile(r'"[^"\n]*"|(?<=[~({!,&|\'])\s?/[^/\n]*/')
_FUNCTION = re.compile(
    r"^([ \t]*+)(?:function [\w:-]+(?: ?\(\))?|[\w:-]+ ?\(\))\s?\{"
    r"(?:.{0,400}; *\}|.*+(?:\n.*+){0,200}?\n\1\})",
    re.MULTILINE,
)
_SHEBANG = re.compile(r"#!/[^\n]{0,40}\b(?:ba|z|da|k)?sh\b")
_INLINE_SCRIPT = re.compile(r"sh -c '([^']*)'")
_FENCE = re.compile(r"```([\w!]*+)[^`\n]*+\n((?:[^`]|`(?!``))*+)`*")
# Claude Code fills in none of these, so a block that uses one is run with parameters of its own.
_READS_PARAMETERS = re.compile(r"\$#|\"\$@\"|\bgetopts\b|(?:^|;)[ \t]*+shift(?: \d)? *+(?:;|$)", re.MULTILINE)
_QUOTED = re.compile(r"""\\.|(?<!\S)#.*|"(?:[^"\\\n$]|\\.|\$(?!\())*+"|'([^']*+)'""")
_SHELLS = ("bash", "sh", "shell", "zsh", "!", "")
_PROSE_LANGUAGES = ("markdown", "md", "text", "txt")
_SENTENCE_END = ".,;:!?)]'\"`*。、"

Place = Literal["prose", "shell", "foreign", "script", "awk", "price"]
"""`foreign` is another language's code, or text in a shell's single quotes. A `script` has parameters."""


class Positional(NamedTuple):
    """A `$N` that a word of the arguments replaces."""

    line: int
    column: int
    number: int
    place: Place

    @property
    def text(self) -> str:
        return f"${self.number}"

    @property
    def is_no_argument(self) -> bool:
        return self.place in ("script", "awk", "price")

    @property
    def spared(self) -> str:
        """A spelling that Claude Code leaves alone. A backslash would break code that is copied elsewhere."""
        if self.place in ("script", "shell"):
            return f"${{{self.number}}}"
        return f"$({self.number})" if self.place == "awk" else f"\\{self.text}"


class Opening(NamedTuple):
    """The `!` that starts a command."""

    line: int
    column: int
    command: str
    is_in_span: bool
    """It follows two backticks and a space, which is how Markdown quotes text with backticks."""


def takes_arguments(source: Source) -> bool:
    """Whether it names any. Claude Code appends them to every skill, but else nobody passes them."""
    read, body = source.intent, source.body
    if read.argument_hint or read.arguments or claude_code.ARGUMENTS_VARIABLE in body:
        return True
    return any(found.place in ("prose", "shell") for found in positionals(body, 1))


def at_paths(body: str, first_line: int) -> tuple[Quote, ...]:
    found = numbered(_MENTION.finditer(body), first_line)
    return tuple(Quote(line, match[1].rstrip(_SENTENCE_END)) for line, match in found)


def _column(body: str, position: int) -> int:
    return position - body.rfind("\n", 0, position) - 1


def openings(body: str, first_line: int) -> Iterator[Opening]:
    for pattern in (_SHELL, _SHELL_FENCE) if "!`" in body or "```!" in body else ():
        commands = (match for match in pattern.finditer(body) if match[1])
        for line, match in numbered(commands, first_line):
            at = body.index("!", match.start())
            is_in_span = body.endswith("`` ", 0, at) and body.startswith(" ``", match.end())
            yield Opening(line, _column(body, at), match[1].strip(), is_in_span)


def shell_commands(body: str, first_line: int) -> tuple[Quote, ...]:
    return tuple(sorted(Quote(found.line, found.command) for found in openings(body, first_line)))


def positionals(body: str, first_line: int) -> tuple[Positional, ...]:
    matches = list(_POSITIONAL.finditer(body))
    if not matches:
        return ()
    spared = {at for awk in _PLAIN_AWK.finditer(body) for at in range(*awk.span())}
    in_code = _places_in_code(body)
    found = []
    for line, match in numbered(matches, first_line):
        if (at := match.start()) not in spared:
            place = "price" if _PRICE_AFTER.match(body, match.end()) else in_code.get(at, "prose")
            found.append(Positional(line, _column(body, at), int(match[1]), place))
    return tuple(found)


def _places_in_code(body: str) -> dict[int, Place]:
    """Returns them by position. The innermost code decides."""
    places: dict[int, Place] = {}

    def mark(span: tuple[int, int], place: Place) -> None:
        places.update((match.start(), place) for match in _POSITIONAL.finditer(body, *span))

    for fence in _FENCE.finditer(body):
        span = fence.span(2)
        if fence[1] in _SHELLS or _SHEBANG.match(fence[2]):
            has_parameters = _SHEBANG.search(fence[2]) or _READS_PARAMETERS.search(fence[2])
            mark(span, "script" if has_parameters else "shell" if fence[1] else "prose")
            for function in _FUNCTION.finditer(body, *span):
                mark(function.span(), "script")
            for quoted in _QUOTED.finditer(body, *span):
                if quoted[1]:
                    mark(quoted.span(1), "foreign")
        elif fence[1] not in _PROSE_LANGUAGES:
            mark(span, "foreign")
    for script in _INLINE_SCRIPT.finditer(body):
        mark(script.span(1), "script")
    for awk in _AWK_PROGRAM.finditer(body):
        mark(awk.span(1), "awk")
        # In a string or a pattern, awk has no fields, so an argument may be meant.
        for text in _AWK_TEXT.finditer(body, *awk.span(1)):
            mark(text.span(), "prose")
    return places
