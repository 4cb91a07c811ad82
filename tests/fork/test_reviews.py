"""The three sources of a badge, and how long a review holds."""

import json

import pytest

from catalog_plugin.fork.reviews import digest
from tests.support.branches import changes_in, printed
from tests.support.catalogs import Listed
from tests.support.repositories import TASK, agent, commit, git, skill, write
from tests.support.reviews import reviewed
from tests.support.sites import build, read

AUDIT = ".claude/skills/audit/SKILL.md"
STEPS = ".claude/skills/audit/steps.md"
BODY = TASK + "\nFollow `steps.md`.\n"
FILES = {AUDIT: skill(body=BODY), STEPS: "Sort the rows.\n"}
OVERRIDE = (
    "description: Finds dead code\nmetadata: {catalog-fork: recommended, catalog-fork-reason: It reads.}"
)
INTERACTIVE = {"verdict": "unsuitable", "reason": "interactive", "needs": ["asks"]}


def fork(root, files=None, name="audit"):
    return Listed(root, files).named(name)["fork"]


def test_an_estimate_gives_no_order_and_calls_no_fork_sound(tmp_path):
    catalog = Listed(tmp_path, FILES | {"forked/SKILL.md": skill("description: Finds it\ncontext: fork")})
    candidate, forked = (catalog.named(name)["fork"] for name in ("audit", "forked"))
    assert (candidate["basis"], candidate["advice"]["headline"]) == (
        "estimate",
        "It is a candidate for a fork.",
    )
    assert candidate["advice"]["set"]["context"] == "fork"
    assert candidate["advice"]["questions"] == forked["advice"]["questions"] != []
    assert "nobody has confirmed" in forked["advice"]["headline"]
    assert "fork-recommended" not in catalog.rules
    assert catalog.data["savings"] == []


@pytest.mark.parametrize("sure", [True, False])
def test_only_a_sure_review_gives_the_order(tmp_path, sure):
    catalog = Listed(reviewed(tmp_path, FILES, audit={"sure": sure}))
    assert catalog.named("audit")["fork"]["advice"]["headline"].startswith("Fork it") == sure
    assert ("fork-recommended" in catalog.rules) == bool(catalog.data["savings"]) == sure
    assert json.loads(printed("check", tmp_path, "--format", "json").stdout)["findings"] == catalog.findings


def test_the_edit_adds_the_hint_names_the_lost_tool_and_keeps_the_review(tmp_path):
    said = {"argument_hint": "[folder]", "tools": ["Workflow"], "needs": ["writes"]}
    advice = fork(reviewed(tmp_path, FILES, audit=said))["advice"]
    assert advice["set"] == {"context": "fork", "background": False, "argument-hint": "[folder]"}
    assert "In a fork it would lose `Workflow`, which it names." in advice["notes"]
    after = fork(tmp_path, {AUDIT: skill(f"description: Finds dead code\n{advice['frontmatter']}", BODY)})
    assert (after["basis"], after["advice"]["headline"]) == ("review", "Keep it as it is: it already forks.")
    assert after["evidence"][0]["line"] == 8


def test_a_move_and_other_line_ends_keep_a_review(tmp_path):
    reviewed(tmp_path, FILES, audit={})
    write(tmp_path, {path: text.replace("\n", "\r\n").encode() for path, text in FILES.items()})
    (tmp_path / ".claude/skills/audit").rename(tmp_path / "moved")
    assert fork(tmp_path, name="moved")["basis"] == "review"


def test_a_review_is_known_to_have_ended_after_a_rename_too(tmp_path):
    texts = {
        name: f"Count the {name} of each module in this repository.\n" for name in ("rows", "cells", "keys")
    }
    files = {f"{name}/SKILL.md": skill(f"description: Counts {name}", text) for name, text in texts.items()}
    reviewed(tmp_path, files, **{name: {"quotes": [text.strip()]} for name, text in texts.items()})
    for name in texts:
        (tmp_path / name).rename(tmp_path / f"new-{name}")
    edits = {
        "new-rows/SKILL.md": skill("description: Another", texts["rows"]),
        "new-cells/SKILL.md": skill("description: Counts cells", "Quite another text."),
        "new-keys/SKILL.md": skill("description: A third", texts["keys"] + "Be brief."),
        "fresh/SKILL.md": skill("description: Never reviewed", "Tidy the imports."),
    }
    catalog = Listed(tmp_path, edits)
    ended = [
        name for name in (path.split("/")[0] for path in edits) if catalog.named(name)["fork"]["review_ended"]
    ]
    assert ended == ["new-rows", "new-cells", "new-keys"]


def test_the_review_of_a_moved_skill_is_no_other_skills(tmp_path):
    files = {"rows/SKILL.md": skill("description: Counts", "Count the rows of each module.")}
    reviewed(tmp_path, files, rows={})
    (tmp_path / "rows").rename(tmp_path / "moved")
    catalog = Listed(tmp_path, {"cells/SKILL.md": skill("description: Counts", "Count the cells.")})
    assert not catalog.named("cells")["fork"]["review_ended"]


@pytest.mark.parametrize(
    "edit",
    [
        {AUDIT: skill(body=BODY + "Be brief.\n")},
        {AUDIT: skill("description: Interviews you", BODY)},
        {STEPS: "Sort the columns.\n"},
    ],
    ids=["body", "description", "linked file"],
)
def test_a_changed_text_ends_a_review_and_the_page_and_diff_say_so(tmp_path, edit):
    commit(reviewed(tmp_path, FILES, audit={}))
    now = fork(tmp_path, edit)
    assert (now["basis"], now["review_ended"]) == ("estimate", True)
    (change,) = changes_in(tmp_path)
    ended = {
        "label": "Badge rests on",
        "before": "review",
        "after": "estimate; a changed text ended its review",
    }
    assert ended in change["details"]
    assert "estimate Its review has ended" in read(build(tmp_path), "dot-claude/skills/audit").text


def test_a_saved_review_whose_quotation_is_not_in_the_file_does_not_count(tmp_path):
    file = reviewed(tmp_path, FILES, audit={}) / "skills-reviews.json"
    file.write_text(file.read_text().replace("dead code", "live code"))
    assert fork(tmp_path)["basis"] == "estimate"


def test_the_author_outranks_a_review_and_gets_a_note(tmp_path):
    catalog = Listed(reviewed(tmp_path, FILES | {AUDIT: skill(OVERRIDE, BODY)}, audit=INTERACTIVE))
    found = catalog.named("audit")["fork"]
    assert (found["basis"], found["verdict"]) == ("author", "recommended")
    assert "contradicted-override" in catalog.rules


def test_a_fact_outranks_a_review(tmp_path):
    files = {AUDIT: skill("description: Finds dead code\nallowed-tools: AskUserQuestion")}
    found = fork(reviewed(tmp_path, files, audit={}))
    assert (found["verdict"], found["advice"]["set"]) == ("possible", {})
    assert "`AskUserQuestion`" in found["summary"]


def test_a_review_says_what_a_fork_would_have_to_be_passed(tmp_path):
    said = {"verdict": "unsuitable", "reason": "history", "argument_hint": "[the first error]"}
    assert "[the first error]" in fork(reviewed(tmp_path, FILES, audit=said))["advice"]["notes"][-1]


def test_a_review_settles_which_mentions_are_calls(tmp_path):
    body = "1. The rows go past `auditor`. Run `/total` next week. Call `Skill(sum)`.\n"
    files = {f".claude/skills/{name}/SKILL.md": skill(body=name) for name in ("total", "sum")}
    files |= {AUDIT: skill(body=body), ".claude/agents/auditor.md": agent("auditor")}
    assert {call["name"] for call in Listed(tmp_path, files).named("audit")["calls"]} == {"total", "sum"}
    reviewed(tmp_path, files, audit={"calls": ["auditor", "invented"]})
    assert {call["name"] for call in Listed(tmp_path).named("audit")["calls"]} == {"auditor", "sum"}


def test_pages_name_each_source_and_a_reviews_words_stay_text(tmp_path):
    words = "<img src=x onerror=alert(1)> {{ 6 * 7 }} [a](javascript:x)"
    files = FILES | {"set/SKILL.md": skill(OVERRIDE, "Count."), ".claude/commands/bare.md": TASK}
    site = build(reviewed(tmp_path, files, audit={"summary": words, "argument_hint": words}))
    page = read(site, "dot-claude/skills/audit")
    assert words in page.text
    assert "a review by a-model" in page.text
    assert "x" not in page.values("img", "src")
    assert sorted(read(site, "").values("li", "data-basis")) == ["author", "estimate", "review"]
    *_, copied = read(site, "dot-claude/commands/bare").values("div", "data-sc-copy")
    assert copied.startswith("---\ncontext: fork")
    assert copied.endswith("\n---")


def test_branches_that_review_neighbouring_skills_merge(tmp_path):
    files = {f"{name}/SKILL.md": skill(body=f"Report on ledger {name}.") for name in "abc"}
    commit(reviewed(tmp_path, files, a={}, b={}))
    git(tmp_path, "switch", "-qc", "topic")
    commit(reviewed(tmp_path, {}, a=INTERACTIVE))
    git(tmp_path, "switch", "-q", "main")
    commit(reviewed(tmp_path, {}, b={"verdict": "possible"}, c={}))
    git(tmp_path, "merge", "-q", "--no-edit", "topic")
    verdicts = [fork(tmp_path, name=name)["review"]["verdict"] for name in "abc"]
    assert verdicts == ["unsuitable", "possible", "recommended"]


def test_a_plugins_fork_is_not_charged_its_marketplaces_instructions(tmp_path):
    forked = skill("description: Finds dead code\ncontext: fork")
    files = {"CLAUDE.md": "Be brief. " * 50, "kit/.claude-plugin/plugin.json": {"name": "kit"}}
    site = build(tmp_path, files | {"kit/skills/audit/SKILL.md": forked, AUDIT: forked})
    assert "Instruction files" in read(site, "dot-claude/skills/audit").text
    assert "Instruction files" not in read(site, "kit/skills/audit").text


def test_nor_is_a_fork_into_an_agent_that_omits_them(tmp_path):
    files = {
        "CLAUDE.md": "Be brief. " * 50,
        AUDIT: skill("description: Finds it\ncontext: fork\nagent: lean"),
    }
    for omits in (False, True):
        site = build(tmp_path, files | {".claude/agents/lean.md": agent("lean", f"omitClaudeMd: {omits}")})
        assert ("Instruction files" in read(site, "dot-claude/skills/audit").text) != omits


def test_a_review_holds_by_the_texts_that_it_read_whichever_would_be_chosen_now(tmp_path):
    files = FILES | {
        "notes/extra.md": "Count the rows.\n",
        ".claude/skills/total/SKILL.md": skill(body="Add up."),
    }
    file = reviewed(tmp_path, files, audit={}) / "skills-reviews.json"
    saved = json.loads(file.read_text())
    saved["reviews"][0]["read"]["linked"] += [digest("Count the rows."), digest("Add up.")]
    assert fork(tmp_path, {file.name: saved})["basis"] == "review"
    assert fork(tmp_path, {".claude/skills/total/SKILL.md": skill(body="Take away.")})["review_ended"]


def test_an_old_copy_does_not_keep_a_review_alive(tmp_path):
    reviewed(tmp_path, FILES | {"mirror/steps.md": FILES[STEPS]}, audit={})
    assert fork(tmp_path, {STEPS: "Sort the columns.\n"})["review_ended"]


def test_a_text_of_unknown_words_is_said_once_not_to_be_assessed(tmp_path):
    files = {AUDIT: skill("description: Sucht", "Durchsuche alle Dateien und erstelle einen Bericht.")}
    page = read(build(tmp_path, files), "dot-claude/skills/audit").text
    assert page.lower().count("not assessed") == 1 and "unsure" not in page
    assert (fork(tmp_path)["verdict"], fork(tmp_path)["sure"]) == ("possible", False)
