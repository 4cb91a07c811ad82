"""`$N` and examples of `!` commands in a body, and the edits that correct them."""

import pytest

from catalog_plugin.core.project import Project
from catalog_plugin.pipeline import load_checkups
from tests.support.repositories import skill, write

SKILL = ".claude/skills/a/SKILL.md"
ACCIDENT, OFF_BY_ONE = "accidental-substitution", "argument-off-by-one"


def findings(root, body, hint="", path=SKILL):
    write(root, {path: skill(f"description: Goes\nargument-hint: '{hint}'", body)})
    (checkup,) = load_checkups(Project(root))
    return [finding for finding in checkup.findings if finding.severity != "info"]


def corrected(text, correction):
    lines = text.split("\n")
    for line, column, old, new, _ in sorted(correction.replacements, reverse=True):
        assert lines[line - 1].startswith(old, column)
        lines[line - 1] = lines[line - 1][:column] + new + lines[line - 1][column + len(old) :]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("rule", "hint", "body", "expected"),
    [
        (ACCIDENT, "", '```bash\nf() { cp "$1" $2; }\n```', '```bash\nf() { cp "${1}" ${2}; }\n```'),
        (ACCIDENT, "", "```sh\nfunction f {\n  rm $1\n}\n```", "```sh\nfunction f {\n  rm ${1}\n}\n```"),
        (ACCIDENT, "[a]", "`awk -F'\\t' '$1>2{print $2}'`", "`awk -F'\\t' '$(1)>2{print $(2)}'`"),
        (ACCIDENT, "", "```sh\n#!/bin/sh\nA=$1\n```", "```sh\n#!/bin/sh\nA=${1}\n```"),
        (ACCIDENT, "[a]", "```sh\nsh -c 'echo $1' _ a\n```", "```sh\nsh -c 'echo ${1}' _ a\n```"),
        (ACCIDENT, "[a]", "```sh\ncase $1 in *) VALUES=$1;; esac\nshift\n```", "```sh\ncase ${1} in *) VALUES=${1};; esac\nshift\n```"),
        (ACCIDENT, "", "```sh\nf() { # it's a test\n  psql -c 'id = $1' \"it's $2\"\n}\n```", "```sh\nf() { # it's a test\n  psql -c 'id = \\$1' \"it's ${2}\"\n}\n```"),
        (ACCIDENT, "", "```\n#!/bin/node\na.replace(b, '$1')\n```", "```\n#!/bin/node\na.replace(b, '\\$1')\n```"),
        (ACCIDENT, "[a]", "Spend $2 at most.", "Spend \\$2 at most."),
        (ACCIDENT, "", "It costs $2 a day.", "It costs \\$2 a day."),
        (ACCIDENT, "<a>", "Read $0.\n\nAdd $4 to the bill.", "Read $0.\n\nAdd \\$4 to the bill."),
        (ACCIDENT, "<a>", "```js\nq('id = $1')\n```", "```js\nq('id = \\$1')\n```"),
        (ACCIDENT, "", '```sh\nlint --edit "$1"\n```', '```sh\nlint --edit "${1}"\n```'),
        (OFF_BY_ONE, "<from> [to]", "Copy $1 to $2.\n\nKeep $1.", "Copy $0 to $1.\n\nKeep $0."),
        (OFF_BY_ONE, "<a file>", "Review @$1.", "Review @$0."),
        (OFF_BY_ONE, "<plan>", "Start from $1.", "Start from $0."),
        (OFF_BY_ONE, "<verb> <file>", "Read `$1`.", "Read `$0`."),
        (OFF_BY_ONE, "<folder>", "```sh\nls in/$1\n```", "```sh\nls in/$0\n```"),
        (OFF_BY_ONE, "<word>", "`awk '/$1/'`", "`awk '/$0/'`"),
        ("shell-command-not-allowed", "", "Use `` !`command` ``.", "Use ``!`command` ``."),
        ("shell-command-in-example", "", "Use `` !`ls` ``.", "Use ``!`ls` ``."),
        ("shell-command-in-example", "", "```markdown\nAll: !`ls`\n```", "```markdown\nAll: \\!`ls`\n```"),
        ("shell-command-in-example", "", "````md\n```!\nls\n```\n````", "````md\n```\\!\nls\n```\n````"),
    ],
)  # fmt: skip
def test_a_correction_covers_every_place_and_clears_the_finding(tmp_path, rule, hint, body, expected):
    (finding,) = findings(tmp_path, body, hint)
    assert (finding.rule, finding.correction.is_safe) == (rule, False)
    assert corrected((tmp_path / SKILL).read_text(), finding.correction).endswith(f"\n\n{expected}")
    assert findings(tmp_path, expected, hint) == []


@pytest.mark.parametrize(
    "body",
    [
        "Copy $0 to $1.",
        "Copy $ARGUMENTS[0] to $1.",
        "The second argument, `$1`, is the target.",
        '```sh\nf() { echo "${1}"; }\n```',
        "Run `awk '{print $1}'` on $ARGUMENTS.",
    ],
)
def test_arguments_that_are_counted_rightly_raise_no_alarm(tmp_path, body):
    assert findings(tmp_path, body, "<from> <to>") == []


def test_a_command_takes_arguments_without_a_hint(tmp_path):
    (finding,) = findings(tmp_path, "Fix issue #$1.", path=".claude/commands/fix.md")
    assert finding.rule == OFF_BY_ONE


@pytest.mark.parametrize(
    ("hint", "body", "is_noted"),
    [
        ("", "Chase each balance above $0.", True),
        ("<month>", "In $ARGUMENTS, chase each balance above $0.", True),
        ("<month>", "Chase the balances of $0.", False),
        ("<month>", "Of $ARGUMENTS, `$0` is the month.", False),
    ],
)
def test_a_first_argument_that_may_be_a_price_is_noted(tmp_path, hint, body, is_noted):
    write(tmp_path, {SKILL: skill(f"description: Goes\nargument-hint: '{hint}'", body)})
    (checkup,) = load_checkups(Project(tmp_path))
    assert [found.rule for found in checkup.findings] == ["undeclared-argument"] * is_noted


def test_no_edit_lowers_what_may_be_another_languages_parameter(tmp_path):
    (finding,) = findings(tmp_path, "Look $1 up.\n\n```sql\nSELECT 1 WHERE id = $1\n```", "<id>")
    assert (finding.rule, finding.correction) == (OFF_BY_ONE, None)
