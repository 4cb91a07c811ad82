"""`!` commands that stop a skill before it starts."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from catalog_plugin.analysis.scripts import Surroundings, body_surroundings
from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.check.running import script_problems, working_path
from catalog_plugin.claude import placeholders
from catalog_plugin.claude.placeholders import Opening
from catalog_plugin.claude.shell_permissions import Permissions, RefusedCommand
from catalog_plugin.core.catalog import Settings
from catalog_plugin.core.entries import ShellCommand, Skill
from catalog_plugin.core.findings import Problem, RuleName, named_lines
from catalog_plugin.core.grouping import grouped

_LONGEST_QUOTE = 60
_STAND_IN = re.compile(r"<[\w -]+>|…|\.\.\.|command|cmd")


@checks(Skill)
def shell_commands(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, surroundings = checked.entry, body_surroundings(checked.entry)
    if not skill.shell_commands:
        return
    examples = _examples(checked)
    shown = {(example.line, example.command) for example in examples}
    meant = [command for command in skill.shell_commands if (command.line, command.text) not in shown]
    if skill.scope in ("project", "nested") and checked.scan.settings.disables_shell:
        if meant:
            message = "The project sets `{subject}`, so Claude gets a notice in place of the output."
            fix = "Tell Claude to run the command, without the `!`."
            at = (command.line for command in meant)
            yield checked.problem("shell-command-denied", at, message, fix, "disableSkillShellExecution")
        return
    scripts = grouped((script, command.line) for command in meant for script in command.scripts)
    for script, lines in scripts.items():
        for problem in script_problems(script, surroundings, "the skill stops before it starts"):
            yield problem.at(skill.path, lines)
    permissions = _permissions(checked, surroundings)
    if examples:
        stops = permissions and any(permissions.refusals(example.command) for example in examples)
        yield _in_example(checked, examples, stops=bool(stops))
    if permissions is None:
        return
    settings = checked.scan.settings if skill.scope in ("project", "nested") else Settings()
    for key in ("deny", "ask"):
        rules = settings.rules.get(key, ())
        hits = {command: hit for command in meant if (hit := permissions.forbidding(command.text, rules))}
        if hits:
            yield _denied(checked, key, hits)
        meant = [command for command in meant if command not in hits]
    # A command with an empty variable has its finding already.
    left = (one for one in meant if all(script.state != "empty-variable" for script in one.scripts))
    refused = [(command, refusal) for command in left for refusal in permissions.refusals(command.text)]
    if refused:
        yield _not_allowed(checked, refused)


def _permissions(checked: Checked[Skill], surroundings: Surroundings) -> Permissions | None:
    """Returns None where the skill's rules are lost, or its commands are not for Bash."""
    skill = checked.entry
    # A plugin runs in other people's projects.
    settings = Settings() if skill.scope == "plugin" else checked.scan.settings
    if skill.source.lost_frontmatter or "shell" in checked.fields.filled_keys:
        return None
    return Permissions(
        (*skill.allowed_tools, *settings.rules.get("allow", ())),
        skill.arguments,
        surroundings.folders,
        accepts_edits="acceptEdits" in settings.rules.get("defaultMode", ()),
        has_more_folders="additionalDirectories" in settings.rules,
    )


def _examples(checked: Checked[Skill]) -> list[Opening]:
    lines = {line for lines in checked.inspection.examples for line in lines}
    return sorted(
        found
        for found in placeholders.openings(checked.source.readable_body, checked.source.body_line)
        if found.is_in_span or found.line in lines or _STAND_IN.fullmatch(found.command)
    )


def _in_example(checked: Checked[Skill], examples: Sequence[Opening], *, stops: bool) -> Problem:
    rule: RuleName = "shell-command-not-allowed" if stops else "shell-command-in-example"
    message = "This `!` command is in an example, but Claude Code " + (
        "tries to run it all the same. It has no permission, so the skill stops before it starts."
        if stops
        else "runs it all the same, on every invocation."
    )
    # Claude gets to read a backslash, so a code span is better off without its space.
    in_spans = all(example.is_in_span for example in examples)
    fix = (
        "Take out the space before the `!`, so that it stays text."
        if in_spans
        else "If it is only an example, put a backslash before the `!`."
    )
    width, new = (1, "!") if in_spans else (0, "\\!")
    edits = ((line, column - width, column + 1, new) for line, column, *_ in examples)
    lines = (example.line for example in examples)
    return checked.rewriting(checked.problem(rule, lines, message, fix, "!" if stops else ""), edits)


def _denied(checked: Checked[Skill], key: str, hits: Mapping[ShellCommand, tuple[str, str]]) -> Problem:
    """`hits` has each command's rule, and the step that it matches."""
    (rule, step), lines = next(iter(hits.values())), [command.line for command in hits]
    # The rules of an excluded settings file are not for showing.
    shown = f"`{rule}`" if rule in checked.scan.settings.permissions.get(key, ()) else "a rule"
    message = (
        "`{command}` matches {rule} under `{subject}` in the project's settings, "
        "so the skill stops before it starts."
    )
    fix = "Take out the command, or narrow that rule. No entry in `allowed-tools` overrides it."
    return checked.problem(
        "shell-command-denied", lines, message, fix, key, command=_shortened(step), rule=shown
    )


def _not_allowed(checked: Checked[Skill], refused: Sequence[tuple[ShellCommand, RefusedCommand]]) -> Problem:
    first = refused[0][1]
    cause = (
        "holds {obstacle}, which no rule for its program admits"
        if first.obstacle
        else "needs a permission that `allowed-tools` does not give"
    )
    moved = {command.line for command, refusal in refused if not refusal.remedy}
    rules = dict.fromkeys(str(refusal.remedy) for command, refusal in refused if command.line not in moved)
    fixes = ["Add `{rules}` to `allowed-tools`."] if rules else []
    if moved:
        fixes.append(
            f"Move what {named_lines(sorted(moved))} would run into an executable script, "
            'run `"{script}"` there with any arguments, and add `Bash("{script}" *)` to `allowed-tools`.'
        )
    return checked.problem(
        "shell-command-not-allowed",
        (command.line for command, _ in refused),
        f"`{{command}}` {cause}, so outside auto mode the skill stops before it starts.",
        " ".join(fixes),
        command=_shortened(first.command),
        obstacle=first.obstacle,
        rules=tuple(rules),
        script=working_path(None, body_surroundings(checked.entry), "scripts/NAME.sh"),
    )


def _shortened(command: str) -> str:
    # It cuts between words, because half a credential would not be recognised and hidden.
    first_word = command.split(maxsplit=1)[0]
    width = max(_LONGEST_QUOTE, len(first_word) + 2)
    return textwrap.shorten(command, width, placeholder=" …", break_on_hyphens=False, break_long_words=False)
