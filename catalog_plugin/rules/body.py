"""Bodies that say nothing, or that Claude Code rewrites by accident."""

from collections.abc import Iterator

from catalog_plugin.client import claude_code
from catalog_plugin.config import limits
from catalog_plugin.model import Entry, Problem, Profile
from catalog_plugin.rules.checked import Checked

_WORDS_OFTEN_PASSED = 4


def nesting(checked: Checked[Entry]) -> Iterator[Problem]:
    if line := checked.inspection.too_deep_at:
        message = "The Markdown nests more than {limit} levels deep, so its page shows plain text."
        yield checked.problem(
            "markdown-too-deep", line, message, "Flatten the lists or quotes.", limit=limits.MARKDOWN_DEPTH
        )


def empty_body(checked: Checked[Profile]) -> Iterator[Problem]:
    source = checked.file.source
    if not source.body.strip():
        message = "There is no text after the frontmatter, so invoking it tells Claude nothing."
        yield checked.problem("empty-body", max(source.body_line - 1, 1), message, "Write the instructions.")


def accidental_substitution(checked: Checked[Profile]) -> Iterator[Problem]:
    skill = checked.entry
    # `$5` changes only for a caller who passes six words, which a skill that takes none hardly meets.
    takes_arguments = (
        skill.argument_hint or skill.arguments or claude_code.ARGUMENTS_VARIABLE in skill.source.body
    )
    found = [
        accident
        for accident in checked.inspection.accidental_positionals
        if takes_arguments or int(accident.text[1]) < _WORDS_OFTEN_PASSED
    ]
    if found:
        first, written = found[0], sorted({accident.text for accident in found})
        message = "`{subject}` is {meaning}, but word {word} of the arguments replaces it."
        fix = "Write `{meant}` in each place."
        yield checked.problem(
            "accidental-substitution",
            (a.line for a in found),
            message,
            fix,
            first.text,
            meaning=first.meaning,
            word=int(first.text[1]) + 1,
            meant=tuple("\\" + text for text in written),
        )
