"""Which skills and agents a body invokes."""

import pytest

from tests.support.catalogs import Listed
from tests.support.repositories import agent, skill
from tests.support.sites import build, dead_links, read

CALLER = "kit/skills/caller/SKILL.md"
TARGETS = {
    "kit/.claude-plugin/plugin.json": {"name": "kit"},
    "kit/skills/lint/SKILL.md": skill(),
    "kit/skills/format/SKILL.md": skill("name: format\ndescription: Formats"),
    "kit/skills/deploy/SKILL.md": skill("description: Deploys\ndisable-model-invocation: true"),
    "kit/agents/code-reviewer.md": agent("code-reviewer"),
}


def calls(tmp_path, body):
    catalog = Listed(tmp_path, {**TARGETS, CALLER: skill(body=body)})
    found = catalog.skills[CALLER]["calls"]
    assert [rule for rule, _ in catalog.problems] == ["broken-call" for call in found if call["fault"]]
    return [(call["path"] and call["path"].split("/")[2], call["fault"]) for call in found]


@pytest.mark.parametrize(
    ("body", "target", "fault"),
    [
        ("Call the Skill tool with `kit:lint`.", "lint", None),
        ('```\nSkill(skill="format")\n```', "format", None),
        ("First, use the **lint**\nskill.", "lint", None),
        ('Make a Skill tool call:\nskill: "kit:lint"', "lint", None),
        ("1. Run `/kit:lint src`.", "lint", None),
        ("## Step 2: Run `/kit:lint`", "lint", None),
        ("Check it using the `lint` skill.", "lint", None),
        ("If it is messy, use kit:lint.", "lint", None),
        ('Say "Checking." Then invoke the `lint` skill.', "lint", None),
        ("""Cut the 5" margin's `"` marks. Invoke the `lint` skill.""", "lint", None),
        ('```\n{"subagent_type": "kit:code-reviewer"}\n```', "code-reviewer.md", None),
        ("Launch 3 code-reviewer agents.", "code-reviewer.md", None),
        ('```\nTask:\n  subagent_type: "Kit:Code_Reviewer"\n```', "code-reviewer.md", None),
        ("Use `subagent_type: explore`.", None, None),
        ("Invoke the `theirs:polish` skill.", None, None),
        ("Invoke `lint` via the Skill tool.", "lint", "misnamed"),
        ("Use the Agent tool (subagent_type=code-reviewer).", "code-reviewer.md", "misnamed"),
        ("Use the Task tool to launch `code-reviewer`.", "code-reviewer.md", "misnamed"),
        ("Invoke the `deploy` skill.", "deploy", "closed"),
        ("Invoke the `kit:gone` skill.", None, "absent"),
        ("Delegate the work to the `old-reviewer` agent.", None, "absent"),
    ],
)
def test_a_call(tmp_path, body, target, fault):
    assert calls(tmp_path, body) == [(target, fault)]


@pytest.mark.parametrize(
    "body",
    [
        "Tell the user to invoke `/kit:deploy`.",
        "Run `/kit:deploy` when you are ready.",
        "Never invoke the `lint` skill.",
        "Use the `gone` skill if it is installed.",
        "Use the right skill, and spawn a `helper` agent.",
        "## Example\n\n```\nsubagent_type: gone\n```",
        "## Related\n\nUse the `lint` skill.",
        'Set `subagent_type: "my-agent"`, or `subagent_type: {role}`.',
        '```json\n{"allow": ["Skill(kit:lint)"]}\n```',
        "It leaves style alone (use the `lint` skill).",
        "Use the Agent tool with `model: opus`, or the Task tool with `run_in_background`.",
        "Run `/compact`, then execute /usr/bin/lint.",
    ],
)
def test_no_call(tmp_path, body):
    assert calls(tmp_path, body) == []


@pytest.mark.parametrize(
    "body",
    [
        '1. If there is none, stop: "Nothing was found. Run `/kit:lint` first."',
        "Stop with “Nothing was found. Invoke the `lint` skill.”",
        "Stop with 'It isn't there. Invoke the `lint` skill.'",
        'Answer: "It failed.\nCall the Skill tool with `kit:lint`."',
        '```\necho "Done. Next comes Skill(kit:lint)"\n```',
        "Another skill can start it with:\n\n```\nSkill(kit:lint)\n```",
        'Never use the Skill tool for this:\n\n- skill: "kit:lint"',
        "<Bad>\nSkill(kit:lint)\n</Bad>",
        "Run `/kit:lint` to check your work.",
        "For style, use `kit:lint`.",
        "For style, use the `lint` skill.",
        "It was checked via the `lint` skill.",
        "1. Mark it `failed: run kit:lint first`.",
        "1. Run `lint`'s script.",
        "Use this table of agents:\n\n| Who | Job |\n| - | - |\n| `code-reviewer` | Reviews |",
        "| Tools |\n| - |\n| Task(code-reviewer) |",
    ],
)
def test_what_is_quoted_shown_or_perhaps_for_the_user_is_only_a_mention(tmp_path, body):
    caller = Listed(tmp_path, {**TARGETS, CALLER: skill(body=body)}).skills[CALLER]
    assert (len(caller["mentions"]), caller["calls"]) == (1, [])


def test_a_recurring_fault_is_one_finding_that_its_fix_clears(tmp_path):
    body = "Use `subagent_type: code-reviewer`.\n\n" * 3
    findings = Listed(tmp_path, {**TARGETS, CALLER: skill(body=body)}).findings
    (finding,) = (finding for finding in findings if finding["severity"] != "info")
    assert (finding["line"], finding["message"].rpartition(". ")[2]) == (5, "Also on lines 7, 9.")
    fixed = body.replace("code-reviewer", finding["fix"].split("`")[1])
    assert Listed(tmp_path, {CALLER: skill(body=fixed)}).problems == []


def test_pages_link_both_ways(tmp_path):
    body = "Use the `kit:lint` skill, then launch the `kit:code-reviewer` agent."
    site = build(tmp_path / "repo", {**TARGETS, CALLER: skill(body=body)})
    caller = read(site, "kit/skills/caller").text
    assert "Agent Starts 1 agent kit:code-reviewer" in caller
    assert "Calls kit:lint, kit:code-reviewer" in caller
    for page in ("kit/skills/lint", "kit/agents/code-reviewer"):
        assert "Called bykit:caller" in read(site, page).text
    plugin = read(site, "plugin/kit")
    assert plugin.source.partition('class="sc-scroll sc-calls"')[2].partition("</svg>")[0].count("<path") == 2
    assert dead_links(site) == []
