"""Bodies that say nothing, or that Claude Code rewrites by accident."""

import re
from collections.abc import Iterator

from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.placeholders import Positional
from catalog_plugin.core import limits
from catalog_plugin.core.entries import Entry, Skill
from catalog_plugin.core.findings import Problem

_WORDS_OFTEN_PASSED = 4
_ALL_ARGUMENTS = re.compile(r"\$ARGUMENTS(?!\[)")
_CALLED_SECOND = re.compile(
    r"(?i)\b(?:second|2nd) (?:arg|word|param)[^$]{0,20}\$1|\$1[^$]{0,20}\b(?:second|2nd)\b"
)


@checks(Entry)
def nesting(checked: Checked[Entry]) -> Iterator[Problem]:
    if line := checked.inspection.too_deep_at:
        message = "The Markdown nests more than {limit} levels deep, so its page shows plain text."
        fix = "Flatten the lists or quotes."
        yield checked.problem("markdown-too-deep", line, message, fix, limit=limits.MARKDOWN_DEPTH)


@checks(Skill)
def empty_body(checked: Checked[Skill]) -> Iterator[Problem]:
    if not checked.source.body.strip():
        message = "There is no text after the frontmatter, so invoking it tells Claude nothing."
        line = max(checked.source.body_line - 1, 1)
        yield checked.problem("empty-body", line, message, "Write the instructions.")


@checks(Skill)
def positionals(checked: Checked[Skill]) -> Iterator[Problem]:
    """Arguments count from `$0`. A `$N` that does not fit that count is a fault, whatever it stands for."""
    skill, found = checked.entry, checked.inspection.positionals
    if not found:
        return
    is_declared = bool(skill.argument_hint or skill.arguments)
    takes_all = bool(_ALL_ARGUMENTS.search(skill.source.body))
    numbers = {place.number for place in found if not place.is_no_argument}
    # The count goes on for as long as the hint, or the numbers themselves, have no gap.
    last = max(len(skill.argument_hint.split()), len(skill.arguments), 1 if numbers & {0, 1} else 0)
    while last + 1 in numbers and last in numbers:
        last += 1
    counted = [place for place in found if place.number <= last and not place.is_no_argument]
    places = {place.place for place in counted}
    if 0 in numbers:
        firsts = [place for place in counted if place.number == 0]
        if is_declared:  # Then only one that stands bare in a sentence, beside `$ARGUMENTS`, is in doubt.
            firsts = [place for place in firsts if takes_all and _stands_bare(checked, place)]
        if firsts:
            yield _undeclared(checked, firsts)
    elif not _counts_from_zero(checked, counted):
        takes_some = is_declared or takes_all or skill.kind == "command"
        if 1 in numbers and (("prose" in places and takes_some) or ("shell" in places and is_declared)):
            yield _off_by_one(checked, counted)
        else:
            counted = []
    # `$5` changes only for a caller who passes six words, which a skill that takes none hardly meets.
    most = 9 if is_declared or takes_all else _WORDS_OFTEN_PASSED - 1
    if accidents := sorted(place for place in set(found) - set(counted) if place.number <= most):
        yield _accidental(checked, accidents)


def _counts_from_zero(checked: Checked[Skill], found: list[Positional]) -> bool:
    """Whether the body reaches the first argument in another way, or calls `$1` the second."""
    skill = checked.entry
    firsts = (f"{claude_code.ARGUMENTS_VARIABLE}[0]", *(f"${name}" for name in skill.arguments[:1]))
    lines = {place.line for place in found if place.number == 1}
    return any(first in skill.source.body for first in firsts) or any(
        _CALLED_SECOND.search(checked.text_of(line)) for line in lines
    )


def _stands_bare(checked: Checked[Skill], found: Positional) -> bool:
    return found.place == "prose" and checked.text_of(found.line).endswith(" ", 0, found.column)


def _undeclared(checked: Checked[Skill], found: list[Positional]) -> Problem:
    message = "The first word of any arguments replaces `{subject}`, even in a price or in code."
    fix = "If that is not meant, write `{meant}`. If it is, write `$ARGUMENTS[0]`."
    lines = (place.line for place in found)
    return checked.problem("undeclared-argument", lines, message, fix, "$0", meant=_spared(found))


def _off_by_one(checked: Checked[Skill], found: list[Positional]) -> Problem:
    message = "`{subject}` is the second argument, not the first, because Claude Code counts from `$0`."
    numbers = sorted({place.number for place in found})
    fix = "Write " + ", ".join(f"`${number - 1}` for `${number}`" for number in numbers)
    fix += ". Where no argument is meant, write `{meant}`."
    lines = (place.line for place in found)
    problem = checked.problem("argument-off-by-one", lines, message, fix, "$1", meant=_spared(found[:1]))
    if any(place.place == "foreign" for place in found):  # That code may have a `$1` of its own.
        return problem
    return checked.rewriting(problem, (_rewritten(place, f"${place.number - 1}") for place in found))


def _accidental(checked: Checked[Skill], found: list[Positional]) -> Problem:
    first, lines, meant = found[0], (place.line for place in found), _spared(found)
    message = f"Word {first.number + 1} of the arguments replaces `{{subject}}`, whatever it stands for here."
    fix = "Write `{meant}`, which Claude Code leaves alone."
    if not all(place.is_no_argument for place in found):
        fix += " If an argument is meant, count from `$0`, and add an `argument-hint`."
    problem = checked.problem("accidental-substitution", lines, message, fix, first.text, meant=meant)
    if any((place.number, place.place) == (1, "prose") for place in found):  # It may as well be an argument.
        return problem
    return checked.rewriting(problem, (_rewritten(place, place.spared) for place in found))


def _spared(found: list[Positional]) -> tuple[str, ...]:
    return tuple(sorted({place.spared for place in found}))


def _rewritten(place: Positional, new: str) -> tuple[int, int, int, str]:
    return place.line, place.column, place.column + len(place.text), new
