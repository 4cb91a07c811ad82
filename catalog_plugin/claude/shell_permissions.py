"""Whether Claude Code lets a `!` command run. Where that is in doubt, the command passes."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from catalog_plugin.claude import claude_code, shell
from catalog_plugin.claude.shell import ParsedCommand, Step, parse

_OTHER_UNASKED_PROGRAMS = frozenset({
    "arch", "expand", "fdfind", "fmt", "help", "hexdump", "history", "ifconfig", "ip", "man", "netstat",
    "numfmt", "pr", "sha1sum", "ss", "tput", "tsort", "unexpand",
})  # fmt: skip
"""They need no permission, but the gate on grants does not count on them to be harmless."""
_READING_BEHIND_XARGS = frozenset({"echo", "egrep", "fgrep", "grep", "head", "printf", "tail", "wc"})
_EDITING_PROGRAMS = frozenset({"cp", "mkdir", "mv", "rm", "rmdir", "sed", "touch"})
"""The mode `acceptEdits` approves them."""
_CONFINED_PROGRAMS = frozenset({"cat", "cd", "find", "grep", "head", "jq", "ls", "stat", "tail", "wc"})
"""No rule for the program lets it read outside the project."""
_UNCHECKABLE_PROGRAMS = frozenset({".", "alias", "eval", "flock", "setsid", "source", "watch"})
_FIND_ACTIONS = frozenset({"-delete", "-exec", "-execdir", "-fprint", "-ok", "-okdir"})
_HARMLESS_SETTINGS = frozenset({
    "BLOCKSIZE", "BLOCK_SIZE", "CGO_ENABLED", "CHARSET", "CI", "CLICOLOR", "CLICOLOR_FORCE", "COLORTERM",
    "COLUMNS", "DEBIAN_FRONTEND", "FORCE_COLOR", "GCC_COLORS", "GIT_TERMINAL_PROMPT", "GO111MODULE", "GOARCH",
    "GOEXPERIMENT", "GOOS", "GREP_COLOR", "GREP_COLORS", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_TIME",
    "LINES", "LSCOLORS", "LS_COLORS", "NODE_ENV", "NO_COLOR", "PYTEST_DEBUG",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "RUST_BACKTRACE",
    "RUST_LOG", "TERM", "TIME_STYLE", "TZ",
})  # fmt: skip
"""The variables that may be set before a command without changing which rule admits it."""

_SETTINGS = re.compile(rf"(?:(?:{'|'.join(sorted(_HARMLESS_SETTINGS))})=[^\s'\"]+ )*")
_SILENT_WRAPPER = r"(?:command(?: -p)?|builtin|noglob|timeout(?: -[ks] \S+| -\S+)* [\d.]+[smhd]?) (?!-)"
_WRAPPER = rf"{_SILENT_WRAPPER}|(?:nice(?: -n -?\d+| -\d+)?|time|nohup|stdbuf(?: -[ioe]\w+)+) (?!-)"
_BEFORE_READING = re.compile(rf"{_SETTINGS.pattern}(?:{_SILENT_WRAPPER})*")
_BEFORE_ALLOWED = re.compile(rf"{_SETTINGS.pattern}(?:{_WRAPPER})*")
_BEFORE_FORBIDDEN = re.compile(
    rf"\w+=\S* |{_WRAPPER}|(?:env|sudo|xargs)(?: -[unIP] \S+| -\S+)* (?!-)|[^\s=]*/(?=\S)"
)
_PLAIN_WRAPPERS = ("nice", "nohup", "stdbuf", "time", "timeout")
_VALUE = re.compile(r"\$(?!\{CLAUDE_\w+_(?:DIR|ROOT|DATA)\})[\w({]")
_ESCAPE = re.compile(r"\\(?=\$\d)")
_MOST_WRAPPERS = 9
_NOT_READING = re.compile(
    r"git (?:branch (?:-[dDmM] |[^\s$-])|tag [^\s$-]|remote (?!show -n)[a-z])|sed(?: -\w+)* -i"
    r"|sort .*(?<= )-o |fd .*(?<= )-[xX] |test .* -[ao] |timeout "
)
_OUTSIDE_PROJECT = re.compile(r"(?:~|\$HOME)(?!/\.claude/)(?:/|$)|/(?:etc|opt|proc|usr|var)(?:/|$)|/tmp/?$")
_TAKES_ANY_ARGUMENTS = re.compile(r"gh [a-z]+ (?:checks|diff|list|status|view)\b")
_ONLY_ASKS = re.compile(r"command -v \S+|\S+ (?:--version|-[vV])")
_READS_ITS_PROGRAM = frozenset({"-", "-s", "/dev/stdin", "parallel", "xargs"})
# In a rule, these are a wildcard, its end, or trouble for the YAML around it.
_UNFIT_FOR_A_RULE = re.compile(r"[*()`\n]| #|: ")
_LONGEST_RULE = 160


class RefusedCommand(NamedTuple):
    command: str
    """The step that is refused, or else the whole command."""
    obstacle: str | None
    """What it holds that no rule for its program admits."""
    remedy: str | None
    """A rule that admits it and lets no other program run, if there is one."""


@dataclass(frozen=True)
class Permissions:
    """The rules under which one skill's commands run."""

    allowed: tuple[str, ...]
    arguments: tuple[str, ...] = ()
    folders: Mapping[str, str] = field(default_factory=dict)
    """By variable, from the repository's root."""
    accepts_edits: bool = False
    has_more_folders: bool = False

    def forbidding(self, command: str, rules: Sequence[str]) -> tuple[str, str] | None:
        """The first `deny` or `ask` rule that matches, and the step that it matches."""
        steps = parse(command, self._placeholder).steps if rules else []
        for rule in rules:
            patterns = ["*"] if rule == "*" else shell.rule_patterns(self._filled(rule))
            for step in steps if patterns else ():
                if shell.matches(map(self._filled, _disguises(step)), patterns):
                    return rule, step.text
        return None

    def refusals(self, command: str) -> list[RefusedCommand]:
        if "*" in self._patterns:
            return []
        parsed = parse(command, self._placeholder)
        is_named = f"{claude_code.SHELL_TOOL}({command})" in self.allowed
        is_named = is_named and claude_code.ARGUMENTS_VARIABLE not in command
        if is_named and parsed.obstacle:
            return []
        if obstacle := parsed.obstacle or self._obstacle_to_every_rule(parsed):
            return [RefusedCommand(command, obstacle, None)]
        if is_named and not parsed.has_pipe:
            return []
        if obstacle := next(filter(None, map(_hidden_action, parsed.steps)), None):
            is_alone = len(parsed.steps) == 1 and not self._placeholder.search(command)
            is_fixed = is_alone and parsed.steps[0].words[0] == "find"
            return [RefusedCommand(command, obstacle, _rule(command) if is_fixed else None)]
        refused = (step for step in parsed.steps if not self._passes(step))
        # A rule for a nested command is not enough, as the one around it then needs a rule too.
        is_flat = not any("$(" in step.text for step in parsed.steps)
        return [RefusedCommand(step.text, None, _remedy(step) if is_flat else None) for step in refused]

    @cached_property
    def _placeholder(self) -> re.Pattern[str]:
        names = (claude_code.ARGUMENTS_VARIABLE[1:], r"\d+", *map(re.escape, self.arguments))
        return re.compile(rf"\$(?:{'|'.join(names)})")

    @cached_property
    def _patterns(self) -> list[str]:
        rules = (" ".join(re.sub(r"\\([()])", r"\1", self._filled(rule)).split()) for rule in self.allowed)
        return [pattern for rule in rules for pattern in shell.rule_patterns(rule)]

    def _filled(self, text: str) -> str:
        # Claude Code makes the folder variables absolute paths, in commands and in rules alike.
        for variable, folder in self.folders.items():
            text = text.replace(f"${{{variable}}}", posixpath.normpath(f"/…/{folder}"))
        return text

    def _obstacle_to_every_rule(self, parsed: ParsedCommand) -> str | None:
        may_edit = self.accepts_edits or any(rule.startswith("Edit(") for rule in self.allowed)
        if not may_edit and any(step.writes for step in parsed.steps):
            return "a redirection into a file"
        may_read = self.has_more_folders or any(rule.startswith("Read(") for rule in self.allowed)
        if not may_read and any(map(_reads_outside, parsed.steps)):
            return "a path outside the project"
        commands = [step.plain for step in parsed.steps]
        moves = any(words[:1] == ["cd"] and re.match(r"\w", "".join(words[1:])) for words in commands)
        return "`cd` together with `git`" if moves and ["git"] in (words[:1] for words in commands) else None

    def _passes(self, step: Step) -> bool:
        if step.words[0] == "for" or not step.plain or _only_reads(step):
            return True
        inner = _without(_BEFORE_ALLOWED, step)
        if self.accepts_edits and inner.words[0] in _EDITING_PROGRAMS:
            return True
        unquoted = Step((" ".join(inner.plain[:1]), *inner.words[1:]))
        texts = [*step.spellings, *inner.spellings, *([unquoted.text] if inner.words[0][0] == "'" else [])]
        if inner.words[0] == "xargs":
            texts.append(inner.text.removeprefix("xargs ") + " …")
        return any(self._may_match(self._filled(_ESCAPE.sub("", text))) for text in texts)

    def _may_match(self, text: str) -> bool:
        """Whether a rule matches it, or would with some arguments in place of its placeholders."""
        start, *rest = self._placeholder.split(text, maxsplit=1)
        if not rest:
            return shell.matches([text], self._patterns)
        # A rule's own `$ARGUMENTS` is not replaced, so it matches nothing.
        patterns = [pattern for pattern in self._patterns if claude_code.ARGUMENTS_VARIABLE not in pattern]
        openings = tuple(pattern.partition("*")[0] for pattern in patterns if "*" in pattern)
        reading = (command for command in shell.READING_COMMANDS if not _ONLY_ASKS.fullmatch(command))
        return start.startswith(openings) or any(
            f"{pattern} ".startswith(start) for pattern in (*patterns, *reading)
        )


def _remedy(step: Step) -> str | None:
    inner = _without(_BEFORE_ALLOWED, step)
    # The client sees past neither an odd flag of a wrapper, nor quotes behind a wrapper.
    if inner.words[0] in _PLAIN_WRAPPERS or (inner != step and inner.words[0][0] in "'\""):
        return None
    varies = [bool(_VALUE.search(word)) for word in inner.words]
    if not any(varies):
        return None if _runs_what_it_is_fed(inner) else _rule(inner.text)
    start = Step(inner.words[: varies.index(True)])
    is_bounded = start.words and (_names_script(start) or _TAKES_ANY_ARGUMENTS.match(start.text))
    return _rule(start.text, " *") if is_bounded else None


def _rule(command: str, ending: str = "") -> str | None:
    if _UNFIT_FOR_A_RULE.search(command) or len(command) > _LONGEST_RULE:
        return None
    return f"{claude_code.SHELL_TOOL}({command}{ending})"


def _without(prefix: re.Pattern[str], step: Step) -> Step:
    found = prefix.match(step.text)
    return Step(step.words[found[0].count(" ") if found else 0 :], step.writes)


def _disguises(step: Step) -> Iterator[str]:
    """Yields the texts that a forbidding rule sees: also without assignments, quotes and folders."""
    yield step.text
    text = " ".join(step.plain)
    for _ in range(_MOST_WRAPPERS):
        yield text
        if not (wrapper := _BEFORE_FORBIDDEN.match(text)):
            return
        text = text[wrapper.end() :]


def _only_reads(step: Step) -> bool:
    words = _without(_BEFORE_READING, step).words
    program, *arguments = words[0].strip("'\"\\"), *words[1:]
    if program == "xargs":
        started = next((word for word in arguments if word not in ("-0", "-r")), "echo")
        return started in _READING_BEHIND_XARGS
    bare = Step((program, *arguments))
    is_known = shell.only_reads(bare) or program in _OTHER_UNASKED_PROGRAMS
    return is_known and not _NOT_READING.match(bare.text)


def _hidden_action(step: Step) -> str | None:
    program, *arguments = _without(_BEFORE_ALLOWED, step).words
    if program in _UNCHECKABLE_PROGRAMS:
        return f"`{program}`"
    actions = (word for word in arguments if program == "find" and word in _FIND_ACTIONS)
    return next((f"`find {action}`" for action in actions), None)


def _reads_outside(step: Step) -> bool:
    program, *arguments = _without(_BEFORE_ALLOWED, step).plain or [""]
    if program == "find":  # Its other words can be patterns, as can all but the last of the next two.
        arguments = arguments[:1]
    elif program in ("grep", "jq"):
        arguments = arguments[-1:] if sum(not word.startswith("-") for word in arguments) > 1 else []
    return program in _CONFINED_PROGRAMS and any(map(_OUTSIDE_PROJECT.match, arguments))


def _names_script(step: Step) -> bool:
    """Whether it names a script, as against a program by its path, such as `/usr/bin/awk`."""
    script = step.script or ""
    return "." in posixpath.basename(script) or script.startswith("${CLAUDE_")


def _runs_what_it_is_fed(step: Step) -> bool:
    """Whether even an exact rule for it admits any program through a pipe, as for `sh` or `xargs env`."""
    if _ONLY_ASKS.fullmatch(step.text) or not shell.starts_others(step):
        return False
    last = next((word for word in reversed(step.words) if not word.startswith("-")), "")
    return not _READS_ITS_PROGRAM.isdisjoint(step.plain) or shell.starts_others(Step((last,)))
