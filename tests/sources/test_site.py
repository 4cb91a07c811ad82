"""One handbook over several repositories."""

import re

import pytest
import yaml

from tests.sources.company import FILES, KIT, SOURCES, company
from tests.support.browsing import expect
from tests.support.repositories import PROJECT, commit, git, run, skill, write
from tests.support.serving import serving
from tests.support.sites import all_bytes, build, dead_links, handbook, mkdocs_build, read

pytestmark = pytest.mark.slow

RELEASE = "dot-claude/skills/release"
HOME = """# Home

[Ours](skill:shop/release), [theirs](skill:billing/.claude/skills/release/SKILL.md), [lint](skill:kit:lint), [kit](plugin:market/kit)

<!-- skills-catalog: source=billing -->
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = company(tmp_path_factory.mktemp("company"), {"docs/index.md": HOME})
    mkdocs_build(root)
    return root / "site"


def test_links_install_lines_and_images_are_each_repositorys(site):
    assert dead_links(site) == []
    shop, billing = (read(site, f"catalog/{name}/{RELEASE}") for name in ("shop", "billing"))
    assert {
        "https://github.com/acme/shop/blob/main/.claude/skills/release/SKILL.md",
        "https://github.com/acme/shop/blob/main/NOTES.txt",
    } <= set(shop.values("a", "href"))
    assert "https://gitlab.com/acme/billing/-/blob/stable/.claude/skills/release/SKILL.md" in billing.values(
        "a", "href"
    )
    assert "whoever works in shop" in shop.text
    assert "/plugin marketplace add acme/market" in read(site, f"catalog/market/{KIT}/skills/lint").text
    assert "-b stable https://gitlab.com/acme/billing" in read(site, "catalog/billing/drafts/idea").text
    image = (site / f"catalog/billing/{RELEASE}" / billing.values("img", "src")[0]).read_bytes()
    assert image == FILES["billing"][".claude/skills/release/flow.png"]
    everything = b"".join(all_bytes(site).values())
    assert b"acme/handbook" not in everything and b"UNPUBLISHED" not in everything


def test_pages_lead_across_repositories(site):
    assert "../../../../market/plugins/kit/agents/reviewer/" in read(
        site, "catalog/shop/dot-claude/skills/audit"
    ).values("a", "href")
    assert "audit in shop" in read(site, f"catalog/market/{KIT}/agents/reviewer").text
    assert "It has drifted apart from release in billing" in read(site, f"catalog/shop/{RELEASE}").text
    assert "+9. Tell finance." in read(site, "catalog/health/copies").text
    assert "CLAUDE.md" in read(site, "catalog/shop/health/project").text


def test_links_and_embeds_name_the_source(site, tmp_path):
    home = read(site, "")
    assert {f"catalog/shop/{RELEASE}/", f"catalog/billing/{RELEASE}/", "catalog/market/plugin/kit/"} <= set(
        home.values("a", "href")
    )
    assert "keep" in home.text and "audit" not in home.text
    log = mkdocs_build(
        company(tmp_path, {"docs/index.md": "[a](skill:release) <!-- skills-catalog: source=shp -->"}),
        expect=1,
    ).stderr
    assert "`skill:SOURCE/release`" in log and "Did you mean `shop`?" in log


def test_one_search_with_a_facet(site, page, serve_folder):
    page.goto(serve_folder(site) + "catalog/?filter=release")
    where = page.locator(".sc-row .sc-where")
    expect(where).to_have_count(2)
    page.get_by_label("Repository").select_option("billing")
    expect(where).to_have_text([re.compile("^billing")])


def test_the_budget_follows_where_one_works(site, page, serve_folder):
    page.goto(serve_folder(site) + "catalog/budget/?in=shop")
    kept, cut = (page.locator(f"[data-list={name}] a") for name in ("kept", "cut"))
    expect(page.locator("[data-out=budget]")).to_have_text("6,500")
    expect(kept).to_have_text(["audit", "release"])
    expect(cut).to_have_text(["kit:lint"])
    expect(page.locator("[data-groups] tr", has=page.get_by_label("kit"))).to_contain_text("named in")
    page.get_by_label("extra").check()
    page.reload()
    expect(cut).to_have_text(["extra:tidy", "kit:lint"])
    page.get_by_label("I work in").select_option("billing")
    expect(kept).to_have_text(["extra:tidy", "keep", "kit:lint", "release"])
    expect(page.get_by_label("The project shop")).to_be_hidden()


def test_a_plain_copy_gets_no_link_to_the_repository_around_it(tmp_path):
    sources = [
        {"name": "own", "root": "own"},
        {"name": "copy", "root": "copy"},
        {"name": "named", "root": "named", "repo_url": "https://github.com/acme/named"},
    ]
    root = commit(
        handbook(
            tmp_path / "repo", {"own/a/SKILL.md": skill(), "CODEOWNERS": "* @acme/docs"}, {"sources": sources}
        )
    )
    git(root, "remote", "add", "origin", "https://github.com/acme/handbook")
    site = build(root, {"copy/a/SKILL.md": skill(), "named/a/SKILL.md": skill()})
    pages = {source["name"]: read(site, f"catalog/{source['name']}/a") for source in sources}
    assert {
        name: [href for href in page.values("a", "href") if "/blob/" in href] for name, page in pages.items()
    } == {
        "own": ["https://github.com/acme/handbook/blob/main/own/a/SKILL.md"],
        "copy": [],
        "named": ["https://github.com/acme/named/blob/main/a/SKILL.md"],
    }
    assert ["@acme/docs" in page.text for page in pages.values()] == [True, False, False]


def test_serve_follows_every_source(tmp_path):
    with serving(company(tmp_path), "catalog_plugin", "serve") as (get, _):
        get("catalog/")
        write(tmp_path / "market", {f"{KIT}/skills/new/SKILL.md": skill(body="In the marketplace.")})
        get(f"catalog/market/{KIT}/skills/new/", "In the marketplace.")
        write(
            tmp_path / "handbook/checkouts/billing",
            {".claude/skills/keep/SKILL.md": skill(body="In billing.")},
        )
        get("catalog/billing/dot-claude/skills/keep/", "In billing.")


def test_the_manuals_workflow_lints_and_fits_its_configuration(tmp_path, actionlint):
    config, workflow, *_ = re.findall(
        r"```yaml\n(.*?)```", (PROJECT / "docs/repositories.md").read_text("utf-8"), re.DOTALL
    )
    root = write(
        tmp_path,
        {"mkdocs.yml": config, "docs/index.md": "# Acme", ".github/workflows/handbook.yml": workflow},
    )
    actionlint(root / ".github/workflows/handbook.yml")
    steps = yaml.safe_load(workflow)["jobs"]["build"]["steps"]
    checkouts = [step["with"] for step in steps if "repository" in step.get("with", {})]
    for checkout, source in zip(checkouts, SOURCES[:2], strict=True):
        commit(write(root / checkout["path"], FILES[source["name"]]))
        git(
            root / checkout["path"], "remote", "add", "origin", f"https://github.com/{checkout['repository']}"
        )
    (command,) = (step["run"] for step in steps if step.get("name") == "Build")
    run(*command.split()[1:], cwd=root)
    assert (
        "/plugin marketplace add acme/market" in read(root / "site", f"catalog/market/{KIT}/skills/lint").text
    )
