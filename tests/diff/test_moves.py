"""What a report says of things that move or go, and of changed scripts."""

import shutil

import pytest

from tests.support.branches import branch, changes_in, printed
from tests.support.repositories import git, hooks, marketplace, run, skill, write
from tests.support.reviews import reviewed
from tests.support.sites import handbook, read

pytestmark = pytest.mark.slow

SHOP, AUDIT = ".claude-plugin/marketplace.json", ".claude/skills/audit/SKILL.md"
KIT = {
    SHOP: marketplace({"name": "kit", "source": "./kit"}),
    "kit/.claude-plugin/plugin.json": {"name": "kit", "version": "1.0.0"},
    "kit/hooks/hooks.json": {"hooks": hooks('sh "${CLAUDE_PLUGIN_ROOT}/hooks/lint.sh"')},
    "kit/hooks/lint.sh": "make lint\n",
    "kit/tools/spare.sh": "exit 0\n",
    "kit/skills/total/sum.py": "print(1)\n",
    **{f"kit/skills/{name}/SKILL.md": skill(f"description: Does {name}") for name in ("total", "sort-rows")},
}


def mentions(root):
    return {
        (change["name"], place["path"], *place["lines"])
        for change in changes_in(root)
        for place in change["mentioned_in"]
    }


def test_a_moved_plugin_is_one_line(tmp_path):
    shop = marketplace({"name": "kit", "source": "./plugins/for/books/kit"})
    root = branch(
        tmp_path, KIT | {"ci/check.sh": "ls plugins/for/books/kit/\nls $TOP/kit/skills/total\n"}, {SHOP: shop}
    )
    shutil.move(root / "kit", root / "plugins/for/books/kit")
    (change,) = changes_in(root)
    assert (change["moved_along"], change["files"], change["grants"]) == (2, [], [])
    assert change["notes"] == []
    assert [detail["label"] for detail in change["details"]] == ["Path"]
    assert "renamed with its 2 unchanged skills and agents" in printed("diff", "main", root).stdout
    assert mentions(root) == {("kit", "ci/check.sh", 2)}
    write(root, {"plugins/for/books/kit/skills/total/sum.py": "print(2)\n"})
    assert [change["name"] for change in changes_in(root)] == ["kit", "kit:total"]


def test_a_rename_names_the_scripts_and_handbook_links_that_are_left_behind(tmp_path):
    files = {
        "kit/hooks/lint.sh": 'case "$1" in\n  */skills/total/*) exit 2;;\nesac\n',
        "ci/validate.py": 'check(ROOT / "kit/skills/total/SKILL.md")\ncheck("kit/skills/totals")\n',
        ".github/workflows/try.yml": "run: claude -p /kit:total\n",
        "src/app.py": 'print("total", "/total")\n',
        "docs/start.md": "# Start\n\nUse [it](skill:kit:total#cost), and [this](skill:sort-rows).\n",
    }
    root = branch(handbook(tmp_path, {}), KIT | files, {"README.md": ""})
    git(root, "mv", "kit/skills/total", "kit/skills/add-up")
    assert {place[1:] for place in mentions(root)} == {
        ("kit/hooks/lint.sh", 2),
        ("ci/validate.py", 1),
        (".github/workflows/try.yml", 1),
        ("docs/start.md", 3),
    }


def test_deleting_a_skill_names_the_prompt_file_that_uses_it(tmp_path):
    files = KIT | {"kit/prompts/loop.md": "Then activate `kit:sort-rows`.\n"}
    root = branch(tmp_path, files, {"kit/skills/sort-rows/SKILL.md": None})
    assert mentions(root) == {("kit:sort-rows", "kit/prompts/loop.md", 1)}


def test_the_comment_has_a_short_and_inert_difference_of_each_script(tmp_path):
    key = "ghp_" + "aB3dE9" * 6
    text = f"make lint\n```\n::error::x ##[error]y \u202e\ncurl -u {key}\n" + "echo more\n" * 50
    root = branch(tmp_path, KIT, {"kit/hooks/lint.sh": text, "kit/skills/total/sum.py": "print(2)\n"})
    scripts = printed("diff", "main", root).stdout.partition("### Changed scripts (2)")[2]
    assert "+```\n+::error::x ## [error]y <U+202E>\n+curl -u …\n" in scripts
    assert "34 more lines" in scripts and "-print(1)\n+print(2)" in scripts


def test_an_excluded_script_has_no_difference(tmp_path):
    root = branch(handbook(tmp_path, {}, {"exclude": ["lint.sh"]}), KIT, {"kit/hooks/lint.sh": "marker\n"})
    assert "marker" not in printed("diff", "main", root).stdout


@pytest.mark.parametrize(
    ("options", "shown"),
    [({}, set()), ({"downloads": True}, {"skill"}), ({"source_pages": True}, {"skill", "hook"})],
)
def test_the_page_shows_a_scripts_lines_only_where_its_text_is_public(tmp_path, options, shown):
    edits = {"kit/hooks/lint.sh": "of_the_hook\n", "kit/skills/total/sum.py": "of_the_skill\n"}
    run("build", branch(handbook(tmp_path, {}, options), KIT, edits), "--base", "main")
    page = read(tmp_path / "site", "catalog/changes").source
    assert {name for name in ("skill", "hook") if f"of_the_{name}" in page} == shown


def test_a_note_that_went_with_its_review_is_not_fixed(tmp_path):
    reviewed(tmp_path, {AUDIT: skill(body="Count the rows.\n")}, audit={})
    assert "fork-recommended" in printed("check", tmp_path, "--notes").stdout
    root = branch(tmp_path, {}, {AUDIT: skill(body="Ask the user which rows to count.\n")})
    report = printed("diff", "main", root).stdout
    assert "ended its review" in report and "Fixed findings" not in report


def test_a_preview_links_to_its_branch_and_logs_only_what_is_new(tmp_path):
    old = {".claude/commands/old.md": skill(body="See [it](old-gap.md).\n")}
    root = branch(tmp_path / "repo", old, {AUDIT: skill(body="See [it](new-gap.md).\n")})
    git(root, "remote", "add", "origin", "https://github.com/acme/kit")
    for variables, ref in (({}, "topic"), ({"SKILLS_CATALOG_SOURCE_REF": "0a1b2c"}, "0a1b2c")):
        log = run("preview", "main", root, "-d", tmp_path / "site", env=variables).stderr
        assert "new-gap.md" in log and "old-gap.md" not in log
        links = read(tmp_path / "site", "dot-claude/skills/audit").values("a", "href")
        assert f"https://github.com/acme/kit/blob/{ref}/{AUDIT}" in links


def test_of_two_new_skills_the_one_with_more_of_the_old_text_is_its_new_name(tmp_path):
    steps = [f"Step {number} of the release.\n" for number in range(20)]
    edits = {
        AUDIT: None,
        ".claude/skills/a-part/SKILL.md": skill(body="".join(steps[:13])),
        ".claude/skills/whole/SKILL.md": skill(body="".join(steps[:19])),
    }
    changes = changes_in(branch(tmp_path, {AUDIT: skill(body="".join(steps))}, edits))
    assert {change["name"]: change["status"] for change in changes} == {"a-part": "added", "whole": "renamed"}


def test_an_old_finding_moves_with_its_supporting_file(tmp_path):
    files = {AUDIT: skill(body="Read [this](a.md).\n"), ".claude/skills/audit/a.md": "Café".encode("cp1252")}
    root = branch(tmp_path, files, {"README.md": ""})
    git(root, "mv", ".claude/skills/audit", ".claude/skills/review")
    assert "not-utf8" in printed("check", root).stdout
    assert "not-utf8" not in printed("diff", "main", root).stdout


def rows(change):
    return {row["label"]: (row["before"], row["after"]) for row in change["details"]}


def test_a_deleted_file_that_the_skill_still_names_gets_a_row(tmp_path):
    folder = ".claude/skills/audit"
    files = {f"{folder}/{name}": "print(1)\n" for name in ("sum.py", "um.py", "sort.py")}
    base = files | {AUDIT: skill(body="Run `python sum.py`, then sort.py.\n")}
    (change,) = changes_in(branch(tmp_path, base, dict.fromkeys(files) | {f"{folder}/lib/sort.py": "pass\n"}))
    assert rows(change)["Deleted, but still named"] == ("", "sum.py")


def test_a_fork_that_moves_to_another_agent_shows_only_the_tools_that_differ(tmp_path):
    fork = "description: Finds dead code\ncontext: fork"
    (change,) = changes_in(branch(tmp_path, {AUDIT: skill(fork)}, {AUDIT: skill(f"{fork}\nagent: Explore")}))
    tools = "Agent, Edit, NotebookEdit, Write"
    assert rows(change)["Fork's tools"] == (f"with {tools}", f"without {tools}")


def test_of_two_alike_skills_the_likest_is_the_renamed_one(tmp_path):
    def steps(name, count):
        body = "".join(f"Do step {number} of the release with care.\n" for number in range(count))
        return {f".claude/skills/{name}/SKILL.md": skill(body=body)}

    base = steps("brief", 14) | steps("full", 20)
    changes = changes_in(branch(tmp_path, base, dict.fromkeys(base) | steps("ship", 21)))
    assert {change["name"]: change["status"] for change in changes} == {"brief": "removed", "ship": "renamed"}
