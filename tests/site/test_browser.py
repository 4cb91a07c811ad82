"""The pages in a real Chromium. The `page` fixtures fail on console errors and on other hosts."""

import re
import shutil

import pytest

from tests.support.browsing import axe_violations, expect, names
from tests.support.catalogs import Listed
from tests.support.repositories import PROJECT, agent, commit, git, hooks, skill, write
from tests.support.sites import build, handbook, mkdocs_build

pytestmark = pytest.mark.slow

LONG = "x" * 240
FILES = {
    ".claude/skills/audit/SKILL.md": skill(
        "description: Audits licences\nargument-hint: [folder]\ncontext: fork\nagent: Explore",
        "Intro.\n\n" * 60 + "Audit every file for `quokka.json`, and report the findings. Wait for approval.",
    ),
    ".claude/skills/wide/SKILL.md": skill(
        f"description: Wide {LONG}\ncontext: Fork",
        f"# T\n\n> [!TIP]\n> Hi [gone](a.md)\n\n- [ ] a\n\n| a | b |\n|-|-|\n| {LONG} | c |\n\n```python\n# {LONG}\nf('a', 1)\n```",
    ),
    ".claude/skills/ja/SKILL.md": skill(
        "description: 領収書を読み取る", "必要な経費の減価償却を計算します。"
    ),
    ".claude/skills/zh/SKILL.md": skill("description: 审查代码质量", "请先运行所有单元测试再提交。"),
    ".claude/skills/ru/SKILL.md": skill("description: Проверяет конфигурацию", "Собери (Справочник) заново."),
    ".claude/agents/checker.md": agent("checker"),
    "CLAUDE.md": "Keep it short.",
    "box/hooks/hooks.json": {"hooks": hooks(f"lint {LONG}", "PostToolUse", matcher="Edit|Write")},
    "box/commands/all.md": skill(
        "description: All", "Use the `kit:k119` skill, then the `b1` skill. Use the `gone` skill."
    ),
    **{f"{name}/.claude-plugin/plugin.json": {"name": name} for name in ("kit", "box")},
    **{
        f"kit/skills/k{n:03}/SKILL.md": skill("description: " + "Filler <é😀> " * (n % 30 + 5), "Hi.")
        for n in range(120)
    },
    **{f"box/skills/b{n}/SKILL.md": skill("description: " + "Boxed " * 100, "Hi.") for n in range(9)},
}
PAGES = [
    *(
        "",
        "?filter=licences",
        "budget/",
        "budget/savings/",
        "health/",
        "health/project/",
        "changes/",
        "plugin/",
        "plugin/box/",
        "rules/",
        "rules/unknown-agent/",
        "guides/",
    ),
    *("guides/inline-or-fork/", "guides/skill-or-subagent/", "dot-claude/agents/checker/"),
    *("dot-claude/skills/audit/", "dot-claude/skills/wide/"),
]


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = commit(write(tmp_path_factory.mktemp("browser") / "repo", FILES))
    return write(root, {".claude/agents/checker.md": agent("checker", "model: haiku")})


@pytest.fixture(scope="module")
def url(repo, serve_folder):
    return serve_folder(build(repo, None, "--base", "main"))


@pytest.fixture(scope="module")
def short_url(repo, tmp_path_factory, serve_folder):
    """The same site with a tenth of the fillers, since axe takes its time over each row."""
    copy = shutil.copytree(repo, tmp_path_factory.mktemp("short") / "repo")
    for number in range(108):
        shutil.rmtree(copy / f"kit/skills/k{number:03}")
    write(copy, {".claude/settings.json": {"skillListingBudgetFraction": 0.003}})
    git(copy, "add", "kit", ".claude/settings.json")
    git(copy, "commit", "-qm", "Shorten")
    budget = Listed(copy).data["budget"]
    assert budget["kept"] and budget["cut"]
    return serve_folder(build(copy, None, "--base", "main"))


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_filter_facets_and_state_in_the_url(page, url):
    page.goto(url)
    assert len(names(page)) == 100
    page.get_by_role("button", name="Show more").click()
    assert len(names(page)) == 138
    page.fill("#sc-filter", "LICENCES")
    assert names(page) == ["audit"]
    page.locator(".sc-controls [type=reset]").click()
    page.select_option("[name=plugin]", "box")
    assert page.locator("[name=plugin] option").all_inner_texts() == ["Any", "box (11)", "kit (121)"]
    assert page.locator("[name=kind] option").all_text_contents() == [
        "Any",
        "Agent (0)",
        "Command (1)",
        "Plugin (1)",
        "Skill (9)",
    ]
    page.fill("#sc-filter", "b3")
    page.reload()
    assert (names(page), page.url) == (["b3"], f"{url}?filter=b3&plugin=box")
    for query, expected in (
        ("mode=fork", ["audit"]),
        ("findings=yes&plugin=box", ["all"]),
        ("agent=Explore", ["audit"]),
    ):
        page.goto(f"{url}?{query}")
        assert names(page) == expected


def test_sorting(page, url):
    page.goto(url)
    assert names(page) == sorted(names(page))
    page.get_by_text("More filters").click()
    for order in ("invoke", "always"):
        page.select_option("[name=sort]", order)
        costs = page.locator(".sc-row").evaluate_all(f"rows => rows.map(row => +row.dataset.{order})")
        assert costs == sorted(costs, reverse=True) != sorted(costs)


@pytest.mark.parametrize(
    ("query", "name"),
    [("licences", "audit"), ("quokka.json", "audit"), ("領収書", "ja"), ("減価償却", "ja"), ("代码", "zh"), ("单元测试", "zh"),
     ("конфигурац", "ru"), ("справочник", "ru")],
)  # fmt: skip
def test_site_search(page, url, query, name):
    page.goto(url + "health/")
    page.locator(".md-search__input").click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching", timeout=30_000)
    page.keyboard.insert_text(query)
    page.keyboard.press("End")
    expect(page.locator(".md-search-result__link").first).to_have_attribute(
        "href", re.compile(f"skills/{name}/")
    )


def test_first_screen_copying_and_evidence(open_page, url):
    page = open_page(viewport={"width": 1280, "height": 720})
    page.goto(url + "dot-claude/skills/audit/")
    for fact in ("mode", "agent", "cost", "fork"):
        expect(page.locator(f"[data-fact={fact}]")).to_be_in_viewport(ratio=1)
    page.locator(".sc-copy").first.click()
    assert clipboard(page) == "/audit"
    page.locator(".sc-evidence a[href^='#L']").first.click()
    expect(page.locator(":target")).to_contain_text("Audit every file")
    expect(page.locator(":target")).to_be_in_viewport()
    page.goto(url + "plugin/kit/")
    page.locator(".sc-copy").first.click()
    assert clipboard(page) == "claude --plugin-dir ./kit"


@pytest.mark.parametrize("window", [200_000, 1_000_000])
@pytest.mark.parametrize("unticked", [(), ("kit",), ("kit", "box")])
def test_the_budget_page_agrees_with_python(page, url, repo, tmp_path, window, unticked):
    copy = shutil.copytree(repo, tmp_path / "repo")
    expected = Listed(copy, options={"context_window": window, "exclude": list(unticked)}).data["budget"]
    page.goto(url + "budget/")
    page.select_option("[name=window]", str(window))
    for name in unticked:
        page.get_by_label(name, exact=True).uncheck()
    page.reload()
    for name in ("kept", "cut"):
        assert page.locator(f"[data-list={name}] a").all_text_contents() == expected[name]
    assert page.locator("[data-out=wanted]").inner_text() == f"{expected['wanted']:,}"


@pytest.mark.parametrize(
    ("answers", "outcome", "path"),
    [
        ([0, 0], "inline", ".claude/skills/scope-feature/SKILL.md"),
        ([0, 1, 1, 0], "fork-with-agent", ".claude/skills/find-duplicates/SKILL.md"),
        ([0, 1, 1, 1], "fork", ".claude/skills/audit-report/SKILL.md"),
        ([1], "inline", ".claude/skills/house-style/SKILL.md"),
        ([2], "subagent", ".claude/agents/code-reviewer.md"),
    ],
)
def test_the_chooser_by_keyboard(page, url, tmp_path, answers, outcome, path):
    page.goto(url + "guides/")
    page.locator(".sc-chooser input").first.focus()
    for answer in answers:
        for key in ["Space", *["ArrowDown"] * answer, "Tab"]:
            page.keyboard.press(key)
    expect(page.locator(".sc-advice")).to_have_attribute("data-outcome", outcome)
    expect(page.locator(".sc-advice")).to_contain_text(path)
    page.locator(".sc-advice .sc-copy").press("Enter")
    saved = Listed(tmp_path, {path: clipboard(page)})
    assert saved.findings == [] and len(saved.commands + saved.agents) == 1


@pytest.mark.parametrize("features", [[], ["navigation.instant"]], ids=["plain", "instant"])
def test_the_chooser_goes_on_after_back(page, serve_folder, tmp_path, features):
    address = serve_folder(tmp_path / "site")
    theme = {"name": "material", "font": False, "features": features}
    mkdocs_build(handbook(tmp_path, {"skills/a/SKILL.md": skill()}, theme=theme, site_url=address))
    page.goto(address + "catalog/guides/")
    page.get_by_label("A task with an end").check()
    page.locator(".sc-fact a").first.click()
    expect(page.locator("h1")).to_have_text("Inline or fork?")
    page.go_back()
    expect(page.get_by_label("A task with an end")).to_be_checked()
    page.get_by_label("Yes", exact=True).check()
    expect(page.locator(".sc-advice")).to_contain_text("scope-feature")


def test_an_edit_copies_the_lines_that_it_adds(page, serve_folder, tmp_path):
    reads = skill(
        body="Search every file under $ARGUMENTS for dead code, and report it. Do not change any file."
    )
    page.goto(serve_folder(build(tmp_path / "repo", {"skills/a/SKILL.md": reads})) + "skills/a/")
    page.locator(".sc-edit .sc-copy").click()
    assert clipboard(page) == "context: fork\nagent: Explore"


def test_without_javascript(open_page, url, repo):
    page = open_page(java_script_enabled=False)
    page.goto(url)
    assert page.locator(".sc-row").count() == 138
    expect(page.locator("#sc-filter")).to_be_hidden()
    page.goto(url + "guides/")
    assert page.locator(".sc-advice:visible").count() == 9
    page.goto(url + "budget/")
    assert page.locator("[data-list=cut] a").all_text_contents() == Listed(repo).data["budget"]["cut"] != []


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_accessible_and_no_wider_than_the_screen(open_page, short_url, scheme, width):
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    for path in PAGES:
        page.goto(short_url + path + ("?plugin=box" if not path else ""))
        assert page.locator("body").get_attribute("data-md-color-scheme") == (
            "slate" if scheme == "dark" else "default"
        )
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        violations = axe_violations(page, ".sc")
        serious = [
            (v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")
        ]
        assert serious == [], path


@pytest.mark.parametrize(
    "theme",
    [
        {"name": "material", "font": False, "features": ["navigation.instant"]},
        {"name": "mkdocs", "highlightjs": False},
    ],
    ids=["instant navigation", "mkdocs theme"],
)
def test_in_a_handbook_under_a_sub_path(page, tmp_path, serve_folder, theme):
    url = serve_folder(tmp_path / "served") + "team/"
    files = {"docs/index.md": "[Browse](catalog/index.md)"}
    config = {"theme": theme, "site_url": url, "site_dir": str(tmp_path / "served/team")}
    mkdocs_build(handbook(tmp_path / "repo", files, {"root": str(PROJECT)}, **config))
    page.goto(url, wait_until="networkidle")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="Browse").click()
    page.fill("#sc-filter", "dead code")
    page.get_by_role("link", name="find-dead-code").click()
    page.locator(".sc-use .sc-copy").last.click()
    assert clipboard(page) == "/examples:find-dead-code"
    page.go_back()
    expect(page.locator(".sc-name")).to_have_text(["find-dead-code"])
    assert bool(page.evaluate("window.sameDocument")) == (theme["name"] == "material")
