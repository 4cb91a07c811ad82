"""Bodies that say nothing, or that Claude Code rewrites by accident."""

from collections.abc import Iterator

from catalog_plugin.client import claude_code
from catalog_plugin.config import limits
from catalog_plugin.model import Entry, Problem, Skill
from catalog_plugin.rules.checked import Checked, on_agents, on_skills

_WORDS_OFTEN_PASSED = 4


@on_skills
@on_agents
def nesting(checked: Checked[Entry]) -> Iterator[Problem]:
    if line := checked.inspection.too_deep_at:
        message = (
            f"The Markdown nests more than {limits.MARKDOWN_DEPTH} levels deep, so its page shows plain text."
        )
        yield checked.problem("markdown-too-deep", line, message, "Flatten the lists or quotes.")


@on_skills
def empty_body(checked: Checked[Skill]) -> Iterator[Problem]:
    source = checked.file.source
    if not source.body.strip():
        message = "There is no text after the frontmatter, so invoking it tells Claude nothing."
        yield checked.problem("empty-body", max(source.body_line - 1, 1), message, "Write the instructions.")


@on_skills
def accidental_substitution(checked: Checked[Skill]) -> Iterator[Problem]:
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
        message = (
            f"`{first.text}` is {first.meaning}, but word {int(first.text[1]) + 1} "
            "of the arguments replaces it."
        )
        fix = "Write " + ", ".join(f"`\\{text}`" for text in written) + " in each place."
        yield checked.at_lines("accidental-substitution", (a.line for a in found), message, fix, first.text)
