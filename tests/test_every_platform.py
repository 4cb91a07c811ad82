"""Every command once, with nothing that Windows or macOS lacks."""

import json

import pytest

from tests.support.repositories import agent, commit, listed, run, skill, write
from tests.support.sites import dead_links, handbook, read

pytestmark = pytest.mark.slow

AUDIT = ".claude/skills/prüfen/SKILL.md"
FILES = {
    f"shop/{AUDIT}": skill(
        "description: 帳簿を調べる\ncontext: fork\nagent: kit:reviewer",
        "Audit $ARGUMENTS. See [notes](notes.md).",
    ).replace("\n", "\r\n"),
    "shop/.claude/skills/prüfen/notes.md": "# Notes",
    "the market/.claude-plugin/plugin.json": {"name": "kit"},
    "the market/agents/reviewer.md": agent("reviewer"),
    **{f"the market/skills/s{number}/SKILL.md": skill(f"description: Step {number}") for number in range(40)},
    ".gitignore": "site/\ndocs/exported/\n",
}
OPTIONS = {
    "sources": [{"name": "shop", "root": "shop"}, {"name": "market", "root": "the market"}],
    "workers": 2,
}


@pytest.fixture
def root(tmp_path):
    return commit(handbook(tmp_path / "repo", FILES, OPTIONS))


def test_list_check_and_diff(root):
    (audit,) = (entry for entry in listed(root)["skills"] if entry["source"] == "shop")
    assert (audit["path"], audit["description"], audit["agent"]) == (AUDIT, "帳簿を調べる", "kit:reviewer")
    (root / "the market/agents/reviewer.md").unlink()
    changes = json.loads(run("diff", "main", root, "--format", "json").stdout)
    assert [entry["status"] for entry in changes["entries"]] == ["removed", "changed"]
    assert (
        f"shop/{AUDIT}:4: warning"
        in run("check", "--base", "main", "--fail-on", "warning", cwd=root, expect=1).stdout
    )


def test_build_twice_and_export(root):
    run("build", root, "--strict")
    (root / "the market/skills/s0/SKILL.md").unlink()
    run("build", root, "--strict", "--base", "main")
    assert dead_links(root / "site") == []
    assert not (root / "site/catalog/market/skills/s0").exists()
    assert "帳簿を調べる" in read(root / "site", "catalog/shop/dot-claude/skills/prüfen").text
    run("export", "-d", "docs/exported", cwd=root)
    assert "帳簿を調べる" in (root / "docs/exported/shop/dot-claude/skills/prüfen/index.md").read_text(
        "utf-8"
    )


def test_init(tmp_path):
    run("init", commit(write(tmp_path, {AUDIT: skill()})), "--install", "git+https://example.invalid/catalog")
    assert len(list(tmp_path.glob(".github/workflows/*.yml"))) == 2
    run("build", tmp_path, "--strict")
