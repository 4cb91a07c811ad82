"""What a check saw, the edit that mends it, and what `check --fix` made of those edits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, NamedTuple, get_args

from catalog_plugin.core.repositories import InRepository, key_of
from catalog_plugin.core.suggestions import hint
from catalog_plugin.core.words import spliced

Risk = Literal["grant", "fewer-tools"]
"""What an edit does beside mending a slip: the gate finds a grant in it, or an agent loses tools."""

_CONTEXT = 200


class Replacement(NamedTuple):
    """In the finding's own file, read without its byte order mark and with `\\n` as every line's end."""

    line: int
    column: int
    """The characters before `old` on its line."""
    old: str
    new: str
    corrected: str
    """What people are shown: the line as it reads afterwards, or as much of it as is known to be public."""


class ScriptRepair(NamedTuple):
    path: str
    kind: Literal["run-bit", "line-ends"]


@dataclass(frozen=True)
class Correction:
    """It is made whole, or not at all."""

    replacements: tuple[Replacement, ...] = ()
    script: ScriptRepair | None = None
    is_safe: bool = True
    """A check says whether it mends a plain slip. `judged` then rules out those with a risk."""
    risk: Risk | None = None
    is_masked: bool = False
    """Its text has a credential hidden, so a program that made it would write the mask into the file."""


def replacement_of_all(line: str, number: int, edits: Sequence[tuple[int, int, str]]) -> Replacement:
    """Returns one edit for all those of a line, each a start, an end and the new text."""
    start, end = min(edits)[0], max(edits)[1]
    return replacement(line, start, end, spliced(line[:end], edits)[start:], number)


def replacement(text: str, start: int, end: int, new: str, first_line: int = 1) -> Replacement:
    """Returns the edit of a span of `text`, which is made of whole lines from `first_line` on."""
    line_start = text.rfind("\n", 0, start) + 1
    before = text[max(line_start, start - _CONTEXT) : start]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    corrected = f"{'…' if start - line_start > _CONTEXT else ''}{before}{new}{after}"
    corrected += "…" if len(after) == _CONTEXT else ""
    line = first_line + text.count("\n", 0, start)
    return Replacement(line, start - line_start, text[start:end], new, corrected.strip())


Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

RuleName = str
"""The name of a page in check/pages/. tests/check/test_values.py checks each one that the code names."""

Value = str | int | tuple[str, ...] | None
Identity = tuple[str, int, str, str]


@dataclass(frozen=True)
class Problem:
    rule: RuleName
    path: str
    line: int
    message: str
    """For people, like `fix`. Code reads the other fields."""
    fix: str
    _: KW_ONLY
    subject: str = ""
    """The key, link or name that it is about; empty for the file as a whole. It outlasts a rewording."""
    other_lines: tuple[int, ...] = ()
    data: Mapping[str, Value] = field(default_factory=dict, hash=False)
    """The values that the message and the fix put into words."""
    correction: Correction | None = None
    cause: Identity | None = None
    """Problems with one cause are reported as one. It is the identity of the problem at the root, if any."""

    def at(self, path: str, lines: int | Iterable[int]) -> "Problem":
        """Returns it on the first of the lines, with a message that names the others."""
        first, *others = [lines] if isinstance(lines, int) else sorted(set(lines))
        message = f"{self.message} Also on {named_lines(others)}." if others else self.message
        return replace(self, path=path, line=first, other_lines=tuple(others), message=message)

    def corrected_by(self, *replacements: Replacement, is_safe: bool = True) -> "Problem":
        return replace(self, correction=Correction(replacements, is_safe=is_safe)) if replacements else self

    @property
    def has_safe_edit(self) -> bool:
        return bool(self.correction and self.correction.is_safe)

    @property
    def identity(self) -> Identity:
        return self.path, self.line, self.rule, self.subject


def unplaced(rule: RuleName, message: str, fix: str, subject: str = "", /, **data: Value) -> Problem:
    """Returns a problem that `at` has yet to place.

    `{subject}` and the names in `data` are filled into both texts. A tuple's items are each set as code.
    `{hint}` suggests the value of `meant`, if there is one.
    """
    words = {name: "`, `".join(value) if isinstance(value, tuple) else value for name, value in data.items()}
    words |= {"subject": subject, "hint": hint(words.get("meant"))}
    return Problem(rule, "", 0, message.format(**words), fix.format(**words), subject=subject, data=data)


def stated(
    rule: RuleName, path: str, at: int | Iterable[int], message: str, fix: str, subject: str = "", /,
    **data: Value,
) -> Problem:  # fmt: skip
    return unplaced(rule, message, fix, subject, **data).at(path, at)


def named_lines(numbers: Sequence[int]) -> str:
    return f"{'lines' if numbers[1:] else 'line'} {', '.join(map(str, numbers))}"


@dataclass(frozen=True)
class Finding(Problem, InRepository):
    """A problem that is reported, with its rule's severity."""

    severity: Severity
    owner: str = field(default="", kw_only=True)
    """Of its file."""
    effects: tuple["Finding", ...] = field(default=(), kw_only=True)
    """The others with its cause, which are not reported apart."""

    @property
    def key(self) -> str:
        return key_of(self.repository, self.path)

    @property
    def with_effects(self) -> tuple["Finding", ...]:
        return (self, *self.effects)


def flattened(findings: Iterable[Finding]) -> list[Finding]:
    """Returns each finding, followed by its effects."""
    return [found for finding in findings for found in finding.with_effects]


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)))


class RefusedEdit(NamedTuple):
    """A correction that was not made. With neither reason, it did not clear its finding."""

    finding: Finding
    would_raise: RuleName | None
    risk: Risk | None


class FileRepair(NamedTuple):
    path: str
    gains_run_bit: bool
    hunks: tuple[str, ...]
    """The lines of a unified diff below its heading, each with the line end that it has in the file."""


class Repair(NamedTuple):
    fixed: tuple[Finding, ...]
    refused: tuple[RefusedEdit, ...]
    files: tuple[FileRepair, ...]
    unsafe_left: int
    """How many findings have an edit that was not asked for."""
