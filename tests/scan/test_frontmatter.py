"""Frontmatter, as people write and save it."""

import pytest

from tests.support.catalogs import Listed
from tests.support.repositories import TASK, skill

PATH = ".claude/skills/one/SKILL.md"
FORK = "\ncontext: fork"
FIRST_LINE = TASK.strip()
CLEAN = skill("description: Tidies" + FORK)

CASES = {
    "clean": (CLEAN, "Tidies", "fork", []),
    "colon": (skill("description: Use when: untidy" + FORK), "Use when: untidy", "fork", []),
    "two hints": (skill("description: Tidies\nargument-hint: [x] [y]" + FORK), "Tidies", "fork", []),
    "tab": (skill("description: Tidies\nmetadata:\n\tteam: a" + FORK), "Tidies", "fork", []),
    "block": (skill("description: |\n  Tidies\n  up" + FORK), "Tidies up", "fork", []),
    "yaml 1.2": (skill("description: off\nwhen_to_use: 2031-04-01"), "off - 2031-04-01", "inline", []),
    "line separator": (skill("description: a\u2028b" + FORK), "a\u2028b", "fork", []),
    "unknown keys": (skill("description: Tidies\nauthor: x\nargs: y\ncategory: z"), "Tidies", "inline", []),
    "bom and crlf": (b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(), "Tidies", "fork", []),
    "comment": (skill("description: Closes bug #7"), "Closes bug", "inline", [("value-cut-by-comment", 2)]),
    "twice": (skill("description: A\ndescription: B"), "B", "inline", [("duplicate-key", 3)]),
    "stray quote": (skill("name: one\ndescription: 'Tidy' up" + FORK), FIRST_LINE, "inline", [("frontmatter-invalid", 3)]),
    "repair breaks a block": (
        skill("description: >\n  Tidies\nargument-hint: [x] [y]" + FORK), FIRST_LINE, "inline", [("frontmatter-invalid", 4)]
    ),
    "dashes": (skill("description: Tidies --- all" + FORK), "Tidies", "inline", [("frontmatter-ends-early", 2)]),
    "dashes in a block": (
        skill("description: |\n  Tidies\n  ---\n  more" + FORK), "Tidies", "inline", [("frontmatter-ends-early", 4)]
    ),
    "title above": ("# Tidy\n" + CLEAN, "Tidy", "inline", [("frontmatter-not-first", 2)]),
    "unclosed": ("---\ndescription: Tidies\n\nText.", "---", "inline", [("frontmatter-unclosed", 1)]),
    "cp1252": (skill("description: Räumt" + FORK).encode("cp1252"), "R\ufffdumt", "fork", [("not-utf8", 2)]),
    "long first line": ("## " + "x" * 101, "x" * 97 + "...", "inline", [("missing-description", 1)]),
    "over the cap": (skill("description: " + "x" * 1537), "x" * 1535 + "…", "inline", [("description-too-long", 2)]),
    "at the cap": (skill("description: " + "x" * 1536), "x" * 1536, "inline", []),
    "odd boolean": (skill("description: T\ndisable-model-invocation: y"), "T", "inline", [("invalid-boolean", 3)]),
    "loose boolean": (skill('description: T\ndisable-model-invocation: "ON"'), None, "inline", []),
    "paths": (skill("description: T\npaths: src/**"), None, "inline", []),
}  # fmt: skip


@pytest.mark.parametrize(("content", "listing", "mode", "problems"), CASES.values(), ids=CASES)
def test_effect_and_cause(tmp_path, content, listing, mode, problems):
    catalog = Listed(tmp_path, {PATH: content})
    assert (catalog.skills[PATH]["listing"], catalog.skills[PATH]["mode"]) == (listing, mode)
    assert catalog.problems == problems


@pytest.mark.parametrize(
    ("encoding", "description", "mode"),
    [
        ("utf-16", "Räumt auf", "inline"),
        ("utf-16-le", "Räumt auf", "inline"),
        ("cp1252", "Räumt auf", "fork"),
        ("cp1251", "Находит неиспользуемый код в проекте и сообщает о каждой находке", "fork"),
        ("cp932", "使われていないコードを探して、その場所を報告します", "fork"),
    ],
)
def test_another_encoding_stays_readable(tmp_path, encoding, description, mode):
    catalog = Listed(tmp_path, {PATH: skill(f"description: {description}{FORK}").encode(encoding)})
    assert (catalog.skills[PATH]["description"], catalog.skills[PATH]["mode"]) == (description, mode)
    assert catalog.problems[0][0] == "not-utf8"


def test_tool_lists_split_outside_parentheses(tmp_path):
    catalog = Listed(
        tmp_path, {PATH: skill("description: T\nallowed-tools: Bash(git add, commit *) Read,Grep")}
    )
    assert catalog.skills[PATH]["allowed_tools"] == ["Bash(git add, commit *)", "Read", "Grep"]


def test_overrides_reach_the_project_but_no_plugin(tmp_path):
    states = {"a": "off", "b": "name-only", "c": "user-invocable-only", "kit:d": "off"}
    files = {f".claude/skills/{name}/SKILL.md": skill("description: T") for name in "abc"}
    files |= {".claude-plugin/plugin.json": {"name": "kit"}, "skills/d/SKILL.md": skill("description: T")}
    catalog = Listed(tmp_path, {**files, ".claude/settings.json": {"skillOverrides": states}})
    effects = [(catalog.named(name)["listing"], catalog.named(name)["user_invocable"]) for name in "abcd"]
    assert effects == [(None, False), ("", True), (None, True), ("T", True)]


def test_bare_carriage_returns_are_named(tmp_path):
    catalog = Listed(tmp_path, {PATH: CLEAN.replace("\n", "\r").encode()})
    assert (catalog.skills[PATH]["description"], catalog.skills[PATH]["mode"]) == ("Tidies", "inline")
    assert catalog.problems == [("frontmatter-not-first", 1)]


def test_a_hook_keeps_its_line_in_a_repaired_frontmatter(tmp_path):
    hook = (
        "hooks:\n\tStop:\n\t\t- hooks:\n\t\t\t- type: command\n\t\t\t\tcommand: make\n\t\t\t\ttimeout: soon"
    )
    assert Listed(tmp_path, {PATH: skill(f"description: T\n{hook}")}).problems == [("invalid-hook", 8)]


def test_an_invisible_cause_is_named(tmp_path):
    (finding,) = Listed(
        tmp_path, {PATH: skill("name: one\ndescription:\xa0Tidies" + FORK, "Say hello.")}
    ).findings
    assert (finding["rule"], finding["line"]) == ("frontmatter-invalid", 3)
    assert "U+00A0" in finding["fix"]
