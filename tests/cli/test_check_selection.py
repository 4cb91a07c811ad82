"""`check` for some files or rules, and its statistics."""

import json

import pytest

from tests.support.repositories import agent, commit, run, skill, write

A, B, CLERK = "kit/skills/a/SKILL.md", "kit/skills/b/SKILL.md", "kit/agents/clerk.md"
LOST = "kit/skills/lost/skill.md"
FILES = {
    "kit/.claude-plugin/plugin.json": {"name": "kit"},
    A: skill("description: Adds\nuser_invocable: false", "See [it](gone.md)."),
    B: skill("description: Bills\nuser_invocable: false"),
    LOST: skill("description: Looks"),
    CLERK: agent("clerk", "skills: [a, lost]"),
    "README.md": "Ours.",
}
QUIET = ("--ignore", "not-portable")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return commit(write(tmp_path_factory.mktemp("selection"), FILES))


def reported(cwd, *arguments, expect=0):
    done = run("check", *arguments, *QUIET, "--format", "json", cwd=cwd, expect=expect)
    return [(finding["path"], finding["rule"]) for finding in json.loads(done.stdout)["findings"]]


@pytest.mark.parametrize("in_git", [True, False])
def test_a_file_is_judged_in_its_repository_from_anywhere(tmp_path, in_git):
    write(tmp_path, FILES)
    path = B if in_git and commit(tmp_path) else B.removeprefix("kit/")
    assert reported(tmp_path / "kit/skills/b", "SKILL.md") == [(path, "misspelt-key")]


def test_a_skills_folder_is_judged_in_its_repository(root):
    assert reported(root, "kit/skills/a") == reported(root, A) == [(A, "misspelt-key"), (A, "broken-link")]
    assert reported(root / "kit/skills/b") == [(B, "misspelt-key")]


@pytest.mark.parametrize(("folder", "in_git"), [("new", False), ("ignored", True), ("templates/new", True)])
def test_a_skill_that_no_repository_holds_is_checked_by_itself(tmp_path, folder, in_git):
    write(tmp_path, {f"{folder}/SKILL.md": FILES[B], ".gitignore": "ignored/"})
    if in_git:
        commit(tmp_path)
    assert reported(tmp_path, folder) == [("SKILL.md", "misspelt-key")]


def test_a_skill_outside_the_configured_root_is_checked_by_itself(tmp_path):
    config = "site_name: S\nplugins:\n  - skills-catalog: {root: kit}\n"
    write(tmp_path, {**FILES, "new/SKILL.md": FILES[B], "mkdocs.yml": config})
    assert reported(tmp_path, "new") == [("SKILL.md", "misspelt-key")]
    assert reported(tmp_path, "kit/skills/b") == [("skills/b/SKILL.md", "misspelt-key")]


def test_a_comparison_knows_which_files_were_checked(root):
    told = run("check", CLERK, "README.md", "--base", "HEAD", cwd=root).stderr
    assert "Not checked: README.md" in told and f"Not checked: {CLERK}" not in told


def test_a_file_shows_the_harm_that_another_does_to_it(root):
    assert reported(root, CLERK) == [(CLERK, "preload-skipped")]
    assert reported(root, CLERK, "kit/skills/lost", expect=1) == [(LOST, "file-not-loaded")]


def test_a_file_that_is_not_read_is_not_called_clean(root):
    done = run("check", "README.md", cwd=root)
    assert (done.stdout, "Not checked: README.md" in done.stderr) == ("", True)
    assert run("check", "kit/.claude-plugin/plugin.json", cwd=root).stdout == "No findings.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([A, "kit/gone.md"], "gone.md is not a folder or a file"),
        ([A, ".."], "lies outside"),
        (["--select", "broken-links"], "Did you mean `broken-link`?"),
        (["--select", ""], "names no rule"),
        (["--statistics", "--format", "sarif"], "text or json"),
    ],
)
def test_a_bad_argument_is_named(root, arguments, cause):
    assert cause in run("check", *arguments, cwd=root, expect=2).stderr


def test_rules_are_selected_and_ignored(root):
    assert reported(root, "--select", "broken-link,misspelt-key", "--ignore", "misspelt-key") == [
        (A, "broken-link")
    ]
    assert (CLERK, "preload-skipped") in reported(root, "--ignore", "file-not-loaded")


def test_select_overrules_the_configuration(tmp_path):
    config = {"site_name": "T", "plugins": [{"skills-catalog": {"ignore": ["broken-link"]}}]}
    write(tmp_path, {**FILES, "mkdocs.yml": config})
    assert reported(tmp_path, "--select", "broken-link") == [(A, "broken-link")]


def test_only_what_is_asked_for_is_fixed(tmp_path):
    run("check", "--fix", "--ignore", "misspelt-key", cwd=commit(write(tmp_path, FILES)), expect=1)
    run("check", "--fix", B, cwd=tmp_path)
    assert [path for path in (A, B) if (tmp_path / path).read_text() != FILES[path]] == [B]


def test_statistics_count_each_rule_and_fail_as_the_findings_do(root):
    lines = run("check", "--statistics", *QUIET, cwd=root, expect=1).stdout.splitlines()
    assert (lines[1].split(), lines[-1]) == (
        ["2", "misspelt-key", "warning", "2", "0"],
        "1 error, 3 warnings.",
    )
    rows = json.loads(run("check", A, "--statistics", *QUIET, "--format", "json", cwd=root).stdout)[
        "statistics"
    ]
    assert [(row["rule"], row["count"], row["safe_edits"]) for row in rows] == [
        ("broken-link", 1, 0),
        ("misspelt-key", 1, 1),
    ]


def test_a_printed_path_opens_from_where_the_command_ran(tmp_path):
    folder = commit(write(tmp_path, FILES)) / "kit/skills/b"
    printed = run("check", "SKILL.md", cwd=folder).stdout.partition(":")[0]
    assert (folder / printed).resolve() == (tmp_path / B).resolve()
