"""Which entries a file names, and what rests on that."""

import re

import pytest

from tests.support.branches import branch, changes_in, printed
from tests.support.catalogs import Listed
from tests.support.repositories import agent, skill
from tests.support.sites import build, dead_links, read

USER = "kit/skills/user/SKILL.md"
TOTAL = "kit/skills/total/SKILL.md"
KIT = {
    "kit/.claude-plugin/plugin.json": {"name": "kit"},
    TOTAL: skill("description: Adds the columns up"),
    "kit/skills/sum-rows/SKILL.md": skill("description: Adds the rows up"),
    "kit/skills/决算报告/SKILL.md": skill("description: Closes the year"),
    "kit/agents/auditor.md": agent("auditor"),
    "far/.claude-plugin/plugin.json": {"name": "far"},
    "far/skills/review/SKILL.md": skill("description: Reviews"),
    "far/skills/total/SKILL.md": skill("description: Counts people"),
}


def named(tmp_path, body):
    entry = Listed(tmp_path, {**KIT, USER: skill(body=body)}).skills[USER]
    return [mention["path"].removesuffix("/SKILL.md") for mention in entry["mentions"]], entry["calls"]


@pytest.mark.parametrize(
    ("body", "target"),
    [
        ("This comes after sum-rows.", "kit/skills/sum-rows"),
        ("Use `total` instead.", "kit/skills/total"),
        ("Use the `sum-rows` skill instead.", "kit/skills/sum-rows"),
        ("Never run /total here.", "kit/skills/total"),
        ("See [this](../total/SKILL.md).", "kit/skills/total"),
        ("| Job | Who |\n| - | - |\n| Checks | auditor |", "kit/agents/auditor.md"),
        ("That is for @agent-auditor.", "kit/agents/auditor.md"),
        ("**@agent-auditor** checks.", "kit/agents/auditor.md"),
        ("参照:sum-rows", "kit/skills/sum-rows"),
        ("See _sum-rows_.", "kit/skills/sum-rows"),
        ("read → total → report", "kit/skills/total"),
        ("Siehe auch far:total.", "far/skills/total"),
        ("Об этом знает навык `review`.", "far/skills/review"),
        ("詳細はsum-rowsにある。", "kit/skills/sum-rows"),
        ("结果来自决算报告的输出。", "kit/skills/决算报告"),
        ("```\nTask(auditor)\n```", "kit/agents/auditor.md"),
        ("It was made by /sum:rows.", "kit/skills/sum-rows"),
        ('Then ask: "Shall I run `/total`?"', "kit/skills/total"),
        ("## Example\n\n```\nSkill(kit:total)\n```", "kit/skills/total"),
    ],
)
def test_a_mention_that_is_no_call(tmp_path, body, target):
    assert named(tmp_path, body) == ([target], [])


@pytest.mark.parametrize(
    "body",
    [
        "Give the total, and review it with an auditor.",
        "Set the status to `review`.",
        "1. **Total**: add it all up.",
        "Open src/total/index.js, and run sum-rows-fast.",
        "See theirs:total.",
        "Run `ledger --sum-rows`, or pass --sum-rows=all.",
        "Type /user to start this.",
    ],
)
def test_an_ordinary_word_is_no_mention(tmp_path, body):
    assert named(tmp_path, body) == ([], [])


@pytest.mark.parametrize(
    ("body", "targets"),
    [
        ("Spawn `auditor` to check the result.", ["auditor"]),
        ("Launch two agents in parallel:\n\n1. **auditor**: checks\n2. `helper`: helps", ["auditor"]),
        ("Invoke `total`, then `sum-rows`.", ["total", "sum-rows"]),
        ("Apply the `total` or `sum-rows` skill.", ["total", "sum-rows"]),
        ('Invoke the Skill tool with skill name "kit:total".', ["kit:total"]),
        ('Use the Skill tool:\n\n- skill: "kit:total"\n- args: all', ["kit:total"]),
        ('```\nSkill(\n  skill: "kit:total"\n)\n```', ["kit:total"]),
        ("### Step 2: Activate sum-rows Skill", ["sum-rows"]),
        ("Use the `auditor` agent instead of checking it yourself.", ["auditor"]),
        ("集計には `/total` スキルを使用する。", ["total"]),
        ("然后调用 `sum-rows`。", ["sum-rows"]),
        ("Затем вызови навык `total`.", ["total"]),
        ("1. Run `/total`. Later, invoke the `kit:total` skill.", ["kit:total"]),
    ],
)
def test_every_call_is_a_mention_too(tmp_path, body, targets):
    mentioned, calls = named(tmp_path, body)
    assert [(call["name"], call["fault"]) for call in calls] == [(name, None) for name in targets]
    assert {call["path"].removesuffix("/SKILL.md") for call in calls} <= set(mentioned)


@pytest.mark.parametrize(
    ("helper", "user", "body", "is_mentioned"),
    [
        ("far/commands/help.md", USER, "Run `/help` to see it.", False),
        ("kit/commands/help.md", USER, "It shows in `/help`.", False),
        ("kit/commands/help.md", USER, "It shows in `/kit:help`.", True),
        ("kit/commands/help.md", USER, "Then run `/help`.", True),
        (".claude/commands/help.md", ".claude/skills/user/SKILL.md", "It shows in `/help`.", True),
    ],
)
def test_a_built_in_command_is_no_mention_of_its_namesake(tmp_path, helper, user, body, is_mentioned):
    entry = Listed(tmp_path, {**KIT, helper: skill(), user: skill(body=body)}).skills[user]
    assert [mention["path"] for mention in entry["mentions"]] == [helper] * is_mentioned


def test_a_name_that_a_command_takes_from_a_skill_mentions_both(tmp_path):
    command = "kit/commands/total.md"
    entry = Listed(tmp_path, {**KIT, command: skill(), USER: skill(body="See `/kit:total`.")}).skills[USER]
    assert {mention["path"] for mention in entry["mentions"]} == {TOTAL, command}


def test_a_target_counts_once_and_only_its_failing_line_is_reported(tmp_path):
    body = "1. Run `/kit:total`.\n\nInvoke `total` via the Skill tool.\n"
    catalog = Listed(tmp_path, {**KIT, USER: skill(body=body)})
    (call,) = catalog.skills[USER]["calls"]
    assert (len(call["lines"]), call["fault"]) == (2, "misnamed")
    assert catalog.problems == [("broken-call", call["lines"][1])]


def test_each_kind_of_file_is_searched_but_none_that_is_private(tmp_path):
    text = "First line.\nAfter each pass, activate `kit:total`.\n"
    searched = [".claude/notes/loop.md", "CLAUDE.md", "kit/prompts/loop.md", "kit/skills/user/more.md"]
    files = dict.fromkeys([*searched, "kit/CHANGELOG.md", "kit/drafts/plan.md", "notes.md"], text)
    catalog = Listed(tmp_path, {**KIT, USER: skill(), **files}, {"exclude": ["kit/drafts/"]})
    assert catalog.skills[TOTAL]["mentioned_in"] == [
        {"source": None, "path": path, "lines": [2]} for path in searched
    ]
    assert catalog.skills[USER]["mentions"] == [
        {"source": None, "path": TOTAL, "name": "kit:total", "file": searched[3], "lines": [2]}
    ]


def test_a_wrapper_is_no_better_a_fork_than_what_it_calls(tmp_path):
    files = {
        ".claude/skills/tidy/SKILL.md": skill(body="Use AskUserQuestion to get approval for each fix.\n"),
        ".claude/commands/go.md": skill(
            "description: Analyze and verify the ledger", 'Invoke the Skill tool with skill name "tidy".\n'
        ),
    }
    catalog = Listed(tmp_path, files)
    assert [catalog.named(name)["fork"]["verdict"] for name in ("go", "tidy")] == ["unsuitable"] * 2


def test_pages_show_mentions_both_ways_and_no_remedy_closes_their_target(tmp_path):
    files = {
        USER: skill(body="Sort the rows. The `auditor` knows the rest."),
        "kit/prompts/loop.md": "After each pass, activate `kit:total`.\n",
    }
    site = build(tmp_path, {**KIT, **files})
    user, auditor, total = (
        " ".join(read(site, f"kit/{page}").text.split())
        for page in ("skills/user", "agents/auditor", "skills/total")
    )
    assert "Mentions 1 agent It may start kit:auditor" in user
    assert re.search(r"Mentioned in ?kit:user line \d", auditor)
    assert "None" not in user + auditor
    assert "kit/prompts/loop.md line 1" in total
    assert not dead_links(site)
    rows = (site / "budget/index.html").read_text().split("<tr data-row")
    closable = [re.search('href="[^"]*">([^<]+)', row)[1] for row in rows[1:] if "always type it" in row]
    assert "far:total" in closable and "kit:total" not in closable


@pytest.mark.parametrize(
    ("edits", "stale"),
    [
        ({TOTAL: None}, ["kit/prompts/loop.md"]),
        ({TOTAL: None, "kit/prompts/loop.md": "Stop.\n", USER: skill(body="See `total`.")}, [USER]),
        ({TOTAL: None, "kit/skills/sum/SKILL.md": KIT[TOTAL]}, ["kit/prompts/loop.md"]),
        ({TOTAL: None, "kit/commands/total.md": KIT[TOTAL]}, []),
    ],
    ids=["deleted", "newly mentioned", "renamed", "moved"],
)
def test_diff_names_the_files_that_mention_what_is_gone(tmp_path, edits, stale):
    branch(tmp_path, {**KIT, "kit/prompts/loop.md": "Activate `kit:total`.\n"}, edits)
    found = [file["path"] for change in changes_in(tmp_path) for file in change.get("mentioned_in", ())]
    assert found == stale
    comment = printed("diff", "main", tmp_path).stdout
    assert ("still mentioned" in comment) == bool(stale)
    page = " ".join(read(build(tmp_path, None, "--base", "main"), "changes").text.split())
    assert all(f"`{path}:" in comment and f"Still mentioned in {path}" in page for path in stale)
