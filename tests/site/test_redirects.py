"""An address keeps working after its file has moved."""

import functools
import http.server
import shutil
import threading

import pytest

from tests.support.browsing import axe_violations, expect
from tests.support.repositories import agent, commit, git, marketplace, run, skill, write
from tests.support.sites import Html, all_bytes, build, dead_links, handbook, mkdocs_build


def about(topic):
    return skill(f"description: Handles {topic}", "".join(f"Step {n} of {topic}.\n\n" for n in range(9)))


def move(root, old, new, files=None):
    (root / new).parent.mkdir(parents=True, exist_ok=True)
    git(root, "mv", old, new)
    commit(write(root, files or {}))


def redirects(site):
    found = {}
    for file in site.rglob("index.html"):
        if 'http-equiv="refresh"' in file.read_text(encoding="utf-8"):
            target = (file.parent / Html(file).values("a", "href")[0]).resolve()
            found[file.parent.relative_to(site).as_posix()] = target.relative_to(site.resolve()).as_posix()
    return found


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    root = tmp_path_factory.mktemp("moved") / "repo"
    topics = ("first", "reused", "gone", "left", "right")
    files = {f"skills/{topic}/SKILL.md": about(topic) for topic in topics} | {
        ".claude/commands/ship.md": about("shipping"),
        ".claude-plugin/marketplace.json": marketplace({"name": "kit", "source": "./kit"}),
        "kit/skills/lint/SKILL.md": about("lint"),
        "kit/skills/lint/notes.md": "# Notes on lint\n",
        "kit/agents/critic.md": agent("critic"),
        "kit/CHANGELOG.md": "# Changes\n",
        "solo/.claude-plugin/plugin.json": {"name": "early"},
        "solo/skills/one/SKILL.md": about("one"),
    }
    commit(write(root, files))
    move(root, "skills/first", "skills/second")
    move(root, "skills/second", "skills/third", {"skills/third/SKILL.md": about("first") + "One more.\n"})
    move(root, "skills/reused", "skills/new-name")
    move(root, "skills/gone", "skills/gone-later", {"skills/reused/SKILL.md": about("something else")})
    shutil.rmtree(root / "skills/gone-later")
    move(root, ".claude/commands/ship.md", ".claude/skills/ship/SKILL.md")
    plugins = {"name": "tools", "source": "./plugins/tools"}, {"name": "late", "source": "./solo"}
    renamed = {
        ".claude-plugin/marketplace.json": marketplace(*plugins),
        "solo/.claude-plugin/plugin.json": {"name": "late"},
    }
    move(root, "kit", "plugins/tools", renamed)
    return root, build(root)


def test_each_earlier_address_leads_to_todays_page(moved):
    _, site = moved
    assert redirects(site) == {
        "skills/first": "skills/third",
        "skills/second": "skills/third",
        "dot-claude/commands/ship": "dot-claude/skills/ship",
        "kit/skills/lint": "plugins/tools/skills/lint",
        "kit/skills/lint/notes": "plugins/tools/skills/lint/notes",
        "kit/agents/critic": "plugins/tools/agents/critic",
        "plugin/kit": "plugin/tools",
        "plugin/kit/CHANGELOG": "plugin/plugins/tools/CHANGELOG",
        "plugin/early": "plugin/late",
    }
    assert dead_links(site) == []
    assert "first" not in (site / "sitemap.xml").read_text()


def test_an_export_has_them_too(moved, tmp_path):
    root, site = moved
    run("export", root, "-d", tmp_path / "pages")
    assert redirects(tmp_path / "pages") == redirects(site)


def test_nothing_excluded_is_named_and_a_page_of_the_host_keeps_its_address(tmp_path):
    files = {
        "private/takeover/SKILL.md": about("a purchase"),
        "skills/open/SKILL.md": about("layoffs"),
        "skills/old/SKILL.md": about("age"),
        "docs/skills/old.md": "# The host's own\n",
    }
    root = commit(handbook(tmp_path, files, {"exclude": ["private/"], "url_prefix": ""}))
    (root / "docs/index.md").unlink()
    move(root, "private/takeover", "skills/purchase")
    move(root, "skills/open", "private/layoffs")
    move(root, "skills/old", "skills/young")
    mkdocs_build(root)
    built = all_bytes(root / "site")
    assert redirects(root / "site") == {}
    assert not [name for name, data in built.items() if b"takeover" in data + name.encode()]
    assert b"The host" in built["skills/old/index.html"]


def test_a_clone_without_blobs_fetches_none(moved, tmp_path):
    source = tmp_path / "source"
    git(tmp_path, "clone", "-q", moved[0], source)
    git(source, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", source.as_uri(), "clone")
    packs = sorted((tmp_path / "clone/.git/objects/pack").iterdir())
    assert redirects(build(tmp_path / "clone"))["kit/skills/lint"] == "plugins/tools/skills/lint"
    assert sorted((tmp_path / "clone/.git/objects/pack").iterdir()) == packs


@pytest.mark.parametrize("sub_path", ["", "team/handbook/"])
def test_a_reader_follows_a_redirect_and_finds_a_page_from_the_404(moved, browser, sub_path):
    site = moved[1]

    class Pages(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path):
            is_ours = path.startswith(f"/{sub_path}")
            return super().translate_path(path.removeprefix(f"/{sub_path}") if is_ours else "/nowhere")

        def send_error(self, code, *_):
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((site / "404.html").read_bytes() if self.command == "GET" else b"")

    handler = functools.partial(Pages, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as tab:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/{sub_path}"
        tab.goto(f"{home}skills/first/#sc-body")
        expect(tab).to_have_url(f"{home}skills/third/#sc-body")
        tab.goto(f"{home}100%/else/lint/")
        expect(tab.locator("[data-sc-missing] li a").first).to_have_text("tools:lint")
        assert axe_violations(tab, ".sc") == []
        tab.locator("[data-sc-missing] li a").first.click()
        expect(tab).to_have_url(f"{home}plugins/tools/skills/lint/")
        server.shutdown()


def test_a_changelog_that_is_no_longer_published_leads_to_its_plugin(tmp_path):
    files = {
        ".claude-plugin/plugin.json": {"name": "kit"},
        "skills/a/SKILL.md": skill(),
        "CHANGELOG.md": "News",
    }
    assert redirects(build(commit(write(tmp_path / "repo", files)))) == {"plugin/CHANGELOG": "plugin/kit"}
