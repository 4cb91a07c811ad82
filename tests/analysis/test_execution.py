"""Mode, agent, model, preloads and advice."""

import pytest

from tests.support.catalogs import Listed
from tests.support.repositories import agent, skill

AGENTS = {
    ".claude/agents/file-name.md": agent("real-name", "model: haiku\ntools: Read"),
    "kit/.claude-plugin/plugin.json": {"name": "kit"},
    "kit/agents/helper.md": agent("helper"),
    "web/.claude/agents/local.md": agent("local"),
}


def forked(extra, **more):
    return skill(f"description: Finds dead code\ncontext: fork\n{extra}", **more)


@pytest.mark.parametrize(
    ("folder", "written", "runs", "meant"),
    [
        (".claude", "Plan", "Plan", None),
        (".claude", "real-name", "real-name", None),
        (".claude", "kit:helper", "kit:helper", None),
        ("web/.claude", "local", "local", None),
        (".claude", "local", "general-purpose", ""),
        (".claude", "plan", "general-purpose", "Plan"),
        (".claude", "file-name", "general-purpose", "real-name"),
        ("kit", "helper", "general-purpose", "kit:helper"),
        ("kit", "kit:helpr", None, "kit:helper"),
    ],
)
def test_who_runs_it(tmp_path, folder, written, runs, meant):
    catalog = Listed(tmp_path, {**AGENTS, f"{folder}/skills/a/SKILL.md": forked(f"agent: {written}")})
    assert catalog.named("a")["agent"] == runs
    messages = [f["message"] for f in catalog.findings if f["severity"] != "info"]
    assert len(messages) == (meant is not None)
    assert not meant or f"Did you mean `{meant}`?" in messages[0]


def test_an_agent_from_elsewhere_can_be_declared(tmp_path):
    catalog = Listed(
        tmp_path, {".claude/skills/a/SKILL.md": forked("agent: mine")}, {"external_agents": ["mine"]}
    )
    assert (catalog.named("a")["agent"], catalog.problems) == ("mine", [])


def test_a_project_agent_overrides_a_built_in_one(tmp_path):
    files = {".claude/skills/a/SKILL.md": forked("agent: Explore\nallowed-tools: Edit")}
    assert Listed(tmp_path, files).problems == [("fork-lacks-tool", 5)]
    assert Listed(tmp_path, {".claude/agents/e.md": agent("Explore")}).problems == []


@pytest.mark.parametrize(
    ("extra", "model", "background", "lacks_tool"),
    [
        ("", None, True, False),
        ("agent: real-name\nbackground: no", "haiku", False, False),
        ("agent: real-name\nmodel: opus\nallowed-tools: Bash(ls *)", "opus", True, True),
        ("allowed-tools: LSP mcp__docs__find", None, True, True),
        ("allowed-tools: LSP mcp__docs__find\nbackground: false", None, False, False),
    ],
)
def test_model_background_and_tools(tmp_path, extra, model, background, lacks_tool):
    catalog = Listed(tmp_path, {**AGENTS, ".claude/skills/a/SKILL.md": forked(extra)})
    entry = catalog.named("a")
    assert (entry["model"], entry["background"], "fork-lacks-tool" in catalog.rules) == (
        model,
        background,
        lacks_tool,
    )


def test_a_plugin_agent_preloads_by_either_name(tmp_path):
    files = {f"skills/{name}/SKILL.md": skill() for name in "ab"} | {
        "skills/c/SKILL.md": skill("description: T\ndisable-model-invocation: true"),
        "agents/x.md": agent("x", "skills: [a, kit:b, c, d]"),
        ".claude-plugin/plugin.json": {"name": "kit"},
    }
    catalog = Listed(tmp_path, files)
    assert catalog.data["agents"][0]["preloads"] == ["a", "kit:b"]
    assert catalog.problems == [("preload-skipped", 4)] * 2


@pytest.mark.parametrize(
    ("body", "is_reported"), [("context: fork\n\nGo.", True), ("```\ncontext: fork\n```", False)]
)
def test_fork_in_the_body(tmp_path, body, is_reported):
    assert ("misplaced-fork" in Listed(tmp_path, {"a/SKILL.md": skill(body=body)}).rules) == is_reported


def test_an_author_overrules_the_badge(tmp_path):
    body = "Summarize what we discussed in this conversation."
    assert "unsuitable-fork" in Listed(tmp_path, {"a/SKILL.md": forked("", body=body)}).rules
    override = "metadata:\n  catalog-fork: possible\n  catalog-fork-reason: The caller pastes it in."
    catalog = Listed(tmp_path, {"a/SKILL.md": forked(override, body=body)})
    fork = catalog.named("a")["fork"]
    assert (fork["verdict"], fork["overruled"], fork["summary"]) == (
        "possible",
        True,
        "The caller pastes it in.",
    )
    assert catalog.problems == []
