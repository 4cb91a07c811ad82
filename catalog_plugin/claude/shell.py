"""The one reader of shell commands, which never runs them.

`steps` splits a command into words, `parse` does so as Claude Code's permission check does, and `covers`
compares permission rules. The lists of programs are those of `claude_code.CHECKED_VERSION`.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import dropwhile, product
from typing import NamedTuple

from catalog_plugin.claude.claude_code import PLUGIN_DATA, PLUGIN_ROOT, PROJECT_DIR, SHELL_TOOL

_SINGLE_QUOTED, _DOUBLE_QUOTED, _COMMENT = r"'[^']*'", r'"(?:\\.|[^"\\])*"', r"\#[^\n]*"
_QUOTED = rf"\\.|{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}"
_WORD_START = r"(?<![^\s;&|(])"
# Unlike shlex, this keeps each word's quotes, on which permission rules depend.
_TOKEN = re.compile(
    rf"(?P<comment>{_COMMENT})|(?P<redirect>[\d&]?>>?&?[ \t]*[^\s;&|()]*)|(?P<separator>[;&|()\n]+)"
    rf"|(?P<word>(?:{_QUOTED}|\$\([^()]*\)|[^\s;&|()>])+)",
    re.DOTALL,
)
_HARMLESS_REDIRECT = re.compile(r""".*(?:&\d|/dev/null["']?)""")
_ASSIGNMENT = re.compile(r"\w+=")
_KEYWORDS = frozenset({"if", "then", "else", "elif", "fi", "do", "done", "while", "!", "{", "}", "exec"})
_INTERPRETER = re.compile(
    r"(?:ba|z|da)?sh|source|\.|python[\d.]*|node|bun|deno|tsx|ruby|perl|php|pwsh|powershell|uv|npx|env"
)
_INLINE_CODE_FLAGS = ("-c", "-m", "-e", "-p", "-Command", "--directory", "--project", "--prefix")
_SCRIPT_NAME = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)$")
_SUBSTITUTION = re.compile(r"""[^'"]*\$\(""")
_FIND_ACTIONS = frozenset({"-exec", "-delete"})
_INNER_COMMAND = re.compile(r"(?:\$\(|`)(?=([^()`\n]{1,400}))")
_WRAPPERS = frozenset({
    "command", "eval", "flock", "nice", "nohup", "parallel", "run-parts", "setsid", "sudo", "time", "timeout",
    "xargs",
})  # fmt: skip
_TESTS = ("test", "[", "[[")
LANGUAGES = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell"})
_READING_PROGRAMS = frozenset({
    "[", "[[", "base64", "basename", "cal", "cat", "cd", "cmp", "column", "comm", "cut", "date", "df", "diff",
    "dirname", "du", "echo", "egrep", "expr", "false", "fd", "fgrep", "file", "find", "fold", "free", "grep",
    "groups", "head", "hostname", "id", "jq", "locale", "ls", "lsof", "md5sum", "nl", "nproc", "od", "paste",
    "pgrep", "printf", "ps", "pwd", "readlink", "realpath", "rev", "rg", "sed", "seq", "sha256sum", "sleep",
    "sort", "stat", "strings", "tac", "tail", "test", "timeout", "tr", "tree", "true", "type", "uname",
    "uniq", "uptime", "wc", "which", "whoami", "xargs",
})  # fmt: skip
"""They need no permission, except with some flags or paths."""
READING_COMMANDS = (
    "git blame", "git branch", "git cat-file", "git config --get", "git describe", "git diff",
    "git for-each-ref", "git grep", "git log", "git ls-files", "git ls-remote", "git merge-base",
    "git reflog", "git remote", "git rev-list", "git rev-parse", "git shortlog", "git show",
    "git stash list", "git stash show", "git status", "git tag", "git worktree list", "docker images",
    "docker inspect", "docker logs", "docker ps", "node --version", "node -v", "python --version",
    "python3 --version",
)  # fmt: skip
_KNOWN_VARIABLES = frozenset({
    "BASHPID", "BASH_VERSION", "EUID", "HOSTNAME", "LINENO", "LOGNAME", "OLDPWD", "PATH", "PPID", "PWD",
    "RANDOM", "SECONDS", "SHELL", "SHLVL", "TMPDIR", "UID", "USER", "?", "$", "#", "!", "-",
})  # fmt: skip
"""A command may use them in double quotes, beside other text. It may use `HOME` anywhere."""

# In a command's shape, these stand for a value that is known only when it runs.
_BARE_VALUE, _QUOTED_VALUE, _UNKNOWN_VARIABLE = "\1", "\2", "\3"
_SHAPES = {"sum": "0", "literal": "_", "variable": _UNKNOWN_VARIABLE, "quoted": "'_'"}
_ANYWHERE = (
    r"(?P<sum>\$\(\([^()]*\)\))|(?P<literal>\\.|\$\{(?:CLAUDE_\w+|user_config\.\w+)\}|\$HOME\b)"
    r"|(?P<nested>\$\(|`)|\$(?P<variable>\w+|[{?$#!@*-])|."
)
_IN_QUOTES = re.compile(_ANYWHERE, re.DOTALL)
_OUTSIDE_QUOTES = re.compile(
    rf"(?P<quoted>{_SINGLE_QUOTED})|(?P<comment>{_WORD_START}{_COMMENT})"
    rf"""|(?<!<)<<-?[ \t]*(?P<mark_quote>['"\\]?)(?P<end_mark>\w+)['"]?|{_ANYWHERE}""",
    re.DOTALL,
)
_TEST = re.compile(r"\[\[ .{0,400}? \]\]")
_OBSTACLES = {
    "a variable": re.compile(_UNKNOWN_VARIABLE),
    "a value that is known only when it runs": re.compile(
        rf"(?:^|[\s;&|])(?!\w+=)[^\s;&|{_BARE_VALUE}]*+{_BARE_VALUE}|\"{_QUOTED_VALUE}+\""
    ),
    "a group, a function or a `case`": re.compile(r"[()]|(?:^|\s)\{\s"),
    "a job in the background": re.compile(r"(?<![&>|<])&(?![&>])"),
    "a pattern in braces": re.compile(
        r"\{[^\s{}]{0,200}(?:,|\.\.)[^\s{}]{0,200}\}|@\{\w+\}\.\.|\.\.@\{|\},\{"
    ),
    "a here-document with an unquoted end mark": re.compile(r"(?<!<)<<(?!<)"),
    "text with escape codes": re.compile(r"\$'"),
    "`exec`": re.compile(r"(?:^|[;&|\n]) *+exec "),
    "`find` with an unquoted wildcard": re.compile(r"(?:^|[;&|\n]) *+find [^;&|\n*]*+\*"),
}

_FOLDER = f"(?:{PLUGIN_ROOT}|{PLUGIN_DATA}|{PROJECT_DIR})"
_BARE_FOLDER = re.compile(
    rf"{_QUOTED}|(?<!\S){_COMMENT}"
    # The shell does not split an assignment or what is in double brackets, and `echo` joins its words again.
    rf"""|{_WORD_START}(?:\w+=[^\s;&|'"]*|\[\[[^\]\[]*|(?:echo|case) [^;&|\n'">]*)"""
    rf"|(?P<folder>\$(?:\{{{_FOLDER}(?::-[\w./]*)?\}}|{_FOLDER}\b)[\w./@+-]*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Step:
    """One simple command."""

    words: tuple[str, ...]
    """As written, without redirections and keywords."""
    writes: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def spellings(self) -> tuple[str, str]:
        """With and without its program's quotes. A rule ignores those, but not those of the arguments."""
        return self.text, " ".join([self.words[0].replace('"', ""), *self.words[1:]])

    @property
    def needs_all_of_bash(self) -> bool:
        """Whether it has a redirection, a loop or an inner command, which no narrow rule surely admits."""
        program = self.words[0]
        is_nested = program == "for" or (program == "find" and not _FIND_ACTIONS.isdisjoint(self.words))
        return self.writes or is_nested or any(_SUBSTITUTION.match(word) for word in self.words)

    @cached_property
    def plain(self) -> list[str]:
        """Its words, without quotes and leading assignments."""
        return [word.replace('"', "").replace("'", "") for word in dropwhile(_ASSIGNMENT.match, self.words)]

    @property
    def script(self) -> str | None:
        """The file that it runs, directly or through an interpreter."""
        program, *arguments = self.plain or [""]
        if not _INTERPRETER.fullmatch(posixpath.basename(program)):
            return program if "/" in program else None
        if any(word in _INLINE_CODE_FLAGS for word in arguments):
            return None
        first = next((word for word in arguments if not word.startswith("-")), "")
        is_launcher = first == "run" or program in ("npx", "env")
        scripts = filter(_SCRIPT_NAME.search, arguments if is_launcher else [first])
        return next(scripts, first if "/" in first and not is_launcher else None)


def steps(command: str) -> list[Step]:
    found, writes = [], False
    words: list[str] = []
    for token in _TOKEN.finditer(command.replace("\\\n", " ") + "\n"):
        if token["redirect"]:
            writes |= not _HARMLESS_REDIRECT.fullmatch(token[0])
        elif token["word"] and (words or token[0] not in _KEYWORDS):
            words.append(token[0])
        elif token["separator"] and words:
            found.append(Step(tuple(words), writes))
            words, writes = [], False
    return found


def all_steps(command: str) -> list[Step]:
    """Also returns the commands that stand inside others, as in `x=$(make)`."""
    as_run = ("".join(found.text) for found in _commands(command.replace("\\\n", " ")))
    # What stands in single quotes or a here-document counts too, since another shell may run it.
    texts = dict.fromkeys((command, *as_run, *_INNER_COMMAND.findall(command)))
    return [step for text in texts for step in steps(text)]


class ParsedCommand(NamedTuple):
    steps: list[Step]
    """Those of nested commands too, without input redirections."""
    obstacle: str | None
    """What keeps Claude Code from checking it step by step."""
    has_pipe: bool


@dataclass
class _Command:
    closer: str | None = None
    text: list[str] = field(default_factory=list)
    shape: list[str] = field(default_factory=list)
    """The text with all that is quoted or escaped blanked out."""
    in_quotes: bool = False

    def add(self, text: str, shape: str) -> None:
        self.text.append(text)
        self.shape.append(shape)

    def add_value(self, text: str) -> None:
        self.add(text, _QUOTED_VALUE if self.in_quotes else _BARE_VALUE)


def parse(command: str, placeholder: re.Pattern[str]) -> ParsedCommand:
    """Returns what the permission check sees. `placeholder` matches what arguments replace before it."""
    commands = list(_commands(command.replace("\\\n", " "), placeholder))
    shapes = ["".join(found.shape) for found in commands]
    shape = "\n".join(_TEST.sub(lambda test: re.sub(r"[&|()<>]", "_", test[0]), text) for text in shapes)
    parts = (step for found in commands for step in steps(_TEST.sub("[[ ]]", "".join(found.text))))
    return ParsedCommand(
        [bare for step in parts if (bare := _without_input(step)).words],
        next((name for name, pattern in _OBSTACLES.items() if pattern.search(shape)), None),
        "|" in shape.replace("||", ""),
    )


def _commands(text: str, placeholder: re.Pattern[str] | None = None) -> Iterator[_Command]:
    """Yields each nested command, and then the one around it."""
    known = _KNOWN_VARIABLES | set(re.findall(r"\b(\w+)=\$\(", text))
    stack, position, end_mark = [_Command()], 0, None
    while piece := (_IN_QUOTES if stack[-1].in_quotes else _OUTSIDE_QUOTES).match(text, position):
        current, position, kind = stack[-1], piece.end(), piece.lastgroup
        if piece[0] == current.closer and not current.in_quotes:
            yield stack.pop()
        elif kind == "nested":
            current.add_value("$(…)")
            stack.append(_Command("`" if piece[0] == "`" else ")"))
        elif kind == "variable" and placeholder and placeholder.fullmatch(piece[0]):
            current.add(piece[0], "_")
        elif kind == "variable" and piece["variable"] in known:
            current.add_value(piece[0])
        elif kind in _SHAPES:
            current.add("0" if kind == "sum" else piece[0], _SHAPES[kind])
        elif kind == "end_mark":
            end_mark = piece["end_mark"]
            current.add("", "" if piece["mark_quote"] else "<<")
        elif piece[0] == '"':
            current.in_quotes = not current.in_quotes
            current.add('"', '"')
        elif kind != "comment":
            current.add(piece[0], "_" if current.in_quotes else piece[0])
            if piece[0] == "\n" and end_mark:
                end = re.compile(rf"^[ \t]*{end_mark}$", re.MULTILINE).search(text, position)
                position, end_mark = end.end() if end else len(text), None
    yield from reversed(stack)


def _without_input(step: Step) -> Step:
    words = tuple(
        word
        for before, word in zip(("", *step.words), step.words, strict=False)
        if not word.startswith("<") and before not in ("<", "<<<") and (before or word != "until")
    )
    return Step(words, step.writes)


def with_quoted_folders(command: str) -> str:
    """Returns it with double quotes around each path that starts with a folder's variable."""
    if re.search(r"\$\(|`|<<", command):  # Quotes start afresh in a nested command.
        return command
    return _BARE_FOLDER.sub(lambda piece: f'"{piece[0]}"' if piece["folder"] else piece[0], command)


def starts_others(step: Step) -> bool:
    """Whether it is an interpreter or a wrapper, whose arguments say what runs."""
    program = posixpath.basename(next(iter(step.plain), ""))
    if program in ("find", "fd"):
        return any(word.startswith(("-exec", "-x", "-ok")) for word in step.words)
    return bool(_INTERPRETER.fullmatch(program)) or program in _WRAPPERS


def is_guarded(command: str) -> bool:
    """Whether it looks before it runs, or goes on after a failure."""
    return "||" in command or any(step.words[0] in _TESTS for step in steps(command))


def rule_patterns(rule: str) -> list[str]:
    """The commands that a permission rule matches, as patterns for `fnmatchcase`."""
    tool, _, rest = rule.partition("(")
    if tool != SHELL_TOOL:
        return []
    pattern = re.sub(r"[?\[]", r"[\g<0>]", _command_in(rest)) or "*"
    return [pattern, pattern.removesuffix(" *")]


def _command_in(rest_of_rule: str) -> str:
    return re.sub(r":\*$", " *", rest_of_rule.removesuffix(")"))


def only_reads(step: Step) -> bool:
    if step.words[0] in _READING_PROGRAMS:
        return not (step.words[0] == "sed" and "-i" in step.words)
    return any(f"{step.text} ".startswith(f"{start} ") for start in READING_COMMANDS)


def covers(rule: str, other: str) -> bool:
    """Whether one permission rule surely matches all that another does."""
    (tool, _, pattern), (other_tool, _, other_pattern) = rule.partition("("), other.partition("(")
    if rule in ("*", other) or (not pattern and (tool == other_tool or other_tool.startswith(f"{tool}__"))):
        return True
    if tool != other_tool or not other_pattern:
        return tool == other_tool and pattern == "*)"
    if tool != SHELL_TOOL:
        return pattern.endswith("/**)") and other_pattern.startswith(pattern[:-3]) and ".." not in other
    command = _command_in(other_pattern)
    patterns = rule_patterns(rule)
    return "*" in patterns or all(
        not step.needs_all_of_bash and matches(step.spellings, patterns) for step in steps(command)
    )


def matches(texts: Iterable[str], patterns: Iterable[str]) -> bool:
    """Whether any of the texts matches any of `rule_patterns`."""
    # Most patterns fail on their first letter, which spares compiling them.
    pairs = product(texts, patterns)
    return any(pattern[:1] in ("*", "[", text[:1]) and fnmatchcase(text, pattern) for text, pattern in pairs)


def admits_any_script(rule: str) -> bool:
    """Whether a permission rule lets a script run that it does not name, as `Bash(python *)` does."""
    return any(
        pattern.startswith("*") or ("*" in pattern and any(map(starts_others, steps(pattern))))
        for pattern in rule_patterns(rule)
    )
