"""Two plugins of one name stay two plugins."""

import pytest

from tests.support.catalogs import Listed
from tests.support.repositories import agent, skill
from tests.support.sites import build, dead_links, read

FORK = "description: T\ncontext: fork\nagent: kit:{}"


def kit(folder):
    return {
        f"{folder}/.claude-plugin/plugin.json": {"name": "kit"},
        f"{folder}/skills/only-{folder}/SKILL.md": skill(
            body=f"Follow [it](${{CLAUDE_PLUGIN_ROOT}}/{folder}.md)."
        ),
        f"{folder}/skills/both/SKILL.md": skill(FORK.format("checker")),
        f"{folder}/agents/checker.md": agent("checker", f"model: {folder}-model"),
        f"{folder}/{folder}.md": "Rules",
    }


def test_each_has_its_own_files_and_agents(tmp_path):
    catalog = Listed(tmp_path, kit("old") | kit("new"))
    assert catalog.problems == []
    for folder in ("old", "new"):
        both = catalog.skills[f"{folder}/skills/both/SKILL.md"]
        assert (both["commands"], both["model"]) == (["kit:both"], f"{folder}-model")


def test_a_namesakes_agent_is_no_help(tmp_path):
    files = {"old/agents/spare.md": agent("spare"), "new/skills/x/SKILL.md": skill(FORK.format("spare"))}
    assert Listed(tmp_path, kit("old") | kit("new") | files).problems == [("missing-plugin-agent", 4)]


@pytest.mark.slow
def test_each_page_lists_its_own(tmp_path):
    files = kit("old") | kit("new")
    pages = {p["path"]: p["url"] for p in Listed(tmp_path / "repo", files).data["plugins"]}
    site = build(tmp_path / "repo")
    for folder, other in (("old", "new"), ("new", "old")):
        text = read(site, pages[folder]).text
        assert f"only-{folder}" in text and f"only-{other}" not in text
        assert f"../../../{pages[folder]}" in read(site, f"{folder}/skills/both").values("a", "href")
    assert {"plugin:kit (old)", "plugin:kit (new)"} <= set(read(site, "budget").values("input", "value"))
    assert dead_links(site) == []
