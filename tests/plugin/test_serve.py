"""`serve` follows the files, and what it reuses is never stale."""

import shutil

import pytest

from tests.support.browsing import expect
from tests.support.repositories import agent, run, skill, write
from tests.support.serving import serving
from tests.support.sites import all_bytes, handbook

pytestmark = pytest.mark.slow


def test_added_edited_and_deleted_skills(tmp_path):
    with serving(tmp_path, "catalog_plugin", "serve") as (get, _):
        get("", "No skills")
        write(tmp_path, {".claude/skills/a/SKILL.md": skill(body="First text."), "other/b/SKILL.md": skill()})
        get("dot-claude/skills/a/", "First text.")
        get("other/b/")
        write(tmp_path, {".claude/skills/a/SKILL.md": skill(body="Second text.")})
        get("dot-claude/skills/a/", "Second text.")
        for file, owner in (("CODEOWNERS", "@acme/first"), (".github/CODEOWNERS", "@acme/second")):
            write(tmp_path, {file: f"* {owner}\n"})
            get("dot-claude/skills/a/", owner)
        shutil.rmtree(tmp_path / ".claude")
        assert "other/b/" in get("", lambda text: "skills/a/" not in text)


def test_a_removed_link_is_noticed(tmp_path):
    write(tmp_path, {"skills/a/SKILL.md": skill(), "notes.md": "Be brief."})
    (tmp_path / "CLAUDE.md").symlink_to("notes.md")
    with serving(tmp_path, "catalog_plugin", "serve") as (get, _):
        get("catalog.json", "notes.md")
        (tmp_path / "CLAUDE.md").unlink()
        get("catalog.json", lambda text: "notes.md" not in text)


def test_a_tab_follows_its_skill_away_and_back(tmp_path, browser):
    files = {"skills/a/SKILL.md": skill(body="First text.")}
    with serving(write(tmp_path, files), "catalog_plugin", "serve") as (get, url), browser.new_page() as tab:
        get("skills/a/")
        tab.goto(url + "skills/a/")
        shutil.rmtree(tmp_path / "skills/a")
        expect(tab.locator("h1")).to_contain_text("404", timeout=60_000)
        write(tmp_path, files)
        expect(tab.locator(".sc-body")).to_contain_text("First text.", timeout=60_000)


def test_a_rebuild_equals_a_fresh_build(tmp_path):
    described = "description: Finds dead code in Python packages"
    files = {
        ".claude/skills/a/SKILL.md": skill(
            "description: T\ncontext: fork\nagent: x", "See [it](notes.md#one)."
        ),
        ".claude/skills/a/notes.md": "# One",
        ".claude/skills/b/SKILL.md": skill(),
        ".claude/skills/c/SKILL.md": skill(described, "Stays the same."),
        ".claude/agents/x.md": agent("x", "model: haiku"),
    }
    page = "catalog/dot-claude/skills/a/"
    with serving(handbook(tmp_path, files), "mkdocs", "serve") as (get, url):
        get(page, "haiku")
        handbook(tmp_path, {}, {"tokenizer": "legacy", "assumed_steps": 7700})
        get(page, "7,700")
        write(
            tmp_path, {".claude/skills/a/notes.md": "# Two", ".claude/agents/x.md": agent("x", "model: opus")}
        )
        get(page, lambda text: "opus" in text and "notes/#one" not in text)
        write(tmp_path, {".claude/skills/b/SKILL.md": skill(described, "Edited.")})
        assert "Similar skills" in get("catalog/dot-claude/skills/b/", "Edited.")
        fresh = handbook(
            tmp_path.with_name(tmp_path.name + "-fresh"),
            {},
            {"root": str(tmp_path), "tokenizer": "legacy", "assumed_steps": 7700},
            site_url=url,
        )
        run("build", fresh)
        built = {
            name: data.decode()
            for name, data in all_bytes(fresh / "site").items()
            if name.endswith(("index.html", ".json"))
        }
        assert page + "index.html" in built
        for name, text in built.items():
            served = get(name)
            if name.endswith(".html"):  # the server adds its reload script
                served = served[: served.rindex("<script>")] + served[served.rindex("</body>") :]
            assert served == text, name
