"""What the scan cannot read is named."""

import json
import os
from types import SimpleNamespace

import pytest

from catalog_plugin.scan.tree import Tree
from tests.support.catalogs import Listed
from tests.support.repositories import agent, commit, git, marketplace, run, skill, write
from tests.support.sites import PNG, all_bytes, build, dead_links, read

pytestmark = pytest.mark.slow

ONE = {"skills/a/SKILL.md": skill()}
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 4096\n"


@pytest.mark.parametrize(
    ("link", "rules"),
    [
        ("shared", []),
        ("plugins/kit", []),
        ("skills", []),
        (".claude", ["path-outside-root"]),
        (".claude-plugin", ["path-outside-root"]),
        (".claude/skills", ["path-outside-root"]),
    ],
)
def test_a_link_out_of_the_root(tmp_path, link, rules):
    catalog = Listed(tmp_path / "repo", {link: write(tmp_path / "elsewhere", ONE)})
    assert catalog.skipped == {link: "a link that leads outside the scanned folder"}
    assert [finding["rule"] for finding in catalog.findings] == rules
    assert f"Not read: {link}" in run("check", tmp_path / "repo").stderr


def test_no_circle_of_links_hides_a_way_out(tmp_path):
    root = write(tmp_path / "repo", {"out": write(tmp_path / "elsewhere", ONE), ".claude/skills/b/a.txt": ""})
    (root / "circle").symlink_to("circle")
    (root / ".claude/skills/b/SKILL.md").symlink_to("../../../circle/../out/skills/a/SKILL.md")
    assert Tree(root).find(".claude/skills/b/SKILL.md").kind == "missing"


@pytest.mark.parametrize(("target", "kind"), [("elsewhere", "outside"), ("repo/skills", "folder")])
def test_a_junction_of_windows_counts_as_a_link(tmp_path, monkeypatch, target, kind):
    root = write(tmp_path / "repo", {**ONE, "joined/a/SKILL.md": skill()})
    lstat, junction = os.lstat, SimpleNamespace(st_mode=0o040755, st_reparse_tag=0xA0000003)
    monkeypatch.setattr(os, "lstat", lambda path: junction if path == f"{root}/joined" else lstat(path))
    monkeypatch.setattr(os, "readlink", lambda _: f"\\\\?\\{tmp_path / target}")
    tree = Tree(root)
    assert tree.children("")[0] == ("joined", "skills" if kind == "folder" else "joined", kind)
    assert tree.find("joined/a").kind == kind


def test_the_index_does_not_vouch_for_what_was_not_read(tmp_path):
    site = build(tmp_path / "repo", {**ONE, "shared": write(tmp_path / "elsewhere", ONE)})
    assert "No problems" not in read(site, "").text
    assert "shared" in read(site, "health").text


def clone_with_submodule(tmp_path, path, files):
    outer, inner = commit(write(tmp_path / "outer", {**ONE, **files})), commit(write(tmp_path / "inner", ONE))
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, path)
    git(tmp_path, "clone", "-q", commit(outer), "clone")
    return tmp_path / "clone"


@pytest.mark.parametrize(
    ("path", "is_finding"),
    [(".claude/skills/b", True), ("team-skills", True), ("plugins/b", True), ("vendor/kit", True), ("lib/zlib", False)],
)  # fmt: skip
def test_a_submodule_that_is_not_checked_out(tmp_path, path, is_finding):
    offer = marketplace({"name": "kit", "source": f"./{path}"})
    clone = clone_with_submodule(
        tmp_path, path, {".claude-plugin/marketplace.json": offer} if "kit" in path else {}
    )
    catalog = Listed(clone)
    assert catalog.skipped[path + "/"] == "a submodule that is not checked out"
    assert catalog.problems == [("submodule-not-fetched", 1)] * is_finding
    assert json.loads(run("diff", "main", clone, "--format", "json").stdout)["findings"] == {
        "new": [],
        "fixed": [],
    }
    git(clone, "-c", "protocol.file.allow=always", "submodule", "update", "--init")
    assert "submodule-not-fetched" not in Listed(clone).rules


def test_a_skill_outside_a_sparse_checkout(tmp_path):
    git(commit(write(tmp_path, {**ONE, "other/b/SKILL.md": skill()})), "sparse-checkout", "set", "skills")
    assert Listed(tmp_path).skipped == {"other/b/SKILL.md": "outside the sparse checkout"}


def test_lfs_pointers_in_and_beside_a_skill(tmp_path):
    files = {
        "skills/a/SKILL.md": skill(body="![Map](../../art/map.png) ![Plan](plan.png)"),
        "skills/a/real.png": PNG,
    }
    catalog = Listed(tmp_path, {**files, "art/map.png": POINTER, "skills/a/plan.png": POINTER})
    assert [f["path"] for f in catalog.findings if f["rule"] == "lfs-pointer"] == [
        "art/map.png",
        "skills/a/plan.png",
    ]


def test_no_two_files_of_the_site_differ_only_in_case(tmp_path):
    folders = ("Health", "Guides", "rules/x", "Index.HTML", "skills/a", "skills/A", "é", "É")
    files = {f"{folder}/SKILL.md": skill() for folder in folders}
    files |= {f"skills/a/{name}": PNG for name in ("x.png", "X.png", "x.PNG")}
    site = build(tmp_path / "repo", {**files, "skills/a/notes.md": "One", "skills/a/Notes.md": "Two"})
    paths = [path.relative_to(site).as_posix().casefold() for path in site.rglob("*") if path.is_file()]
    assert len(paths) == len(set(paths))
    assert sum(name.startswith("catalog-assets/images/") for name in all_bytes(site)) == 3
    assert dead_links(site) == []


def test_suggestions_stay_right_in_a_large_catalog(tmp_path):
    numbers = range(1000, 1400)
    slips = ("xeviewer-{}-agent", "reviewer-{}-agnet", "reviewr-{}-agent")
    files = {f".claude/agents/{n}.md": agent(f"reviewer-{n}-agent") for n in numbers}
    for n in numbers:
        files[f".claude/skills/{n}/SKILL.md"] = skill(
            f"description: T\ncontext: fork\nagent: {slips[n % 3].format(n)}"
        )
    fixes = [f["fix"] for f in Listed(tmp_path, files).findings if f["rule"] == "unknown-agent"]
    assert fixes == [f"Write `agent: reviewer-{n}-agent`." for n in numbers]


@pytest.mark.parametrize(
    ("encoding", "cause"), [("cp1252", "0xE4"), ("utf-16", "zero bytes"), ("utf-16-le", "zero bytes")]
)
@pytest.mark.parametrize(
    "path", ["skills/a/notes.md", "CLAUDE.md", ".claude/settings.json", "skills/b/SKILL.md"]
)
def test_every_file_that_is_not_utf8_is_reported_with_its_cause(tmp_path, path, encoding, cause):
    catalog = Listed(tmp_path, {**ONE, path: '{"note": "Räumt auf"}'.encode(encoding)})
    ((where, message),) = [(f["path"], f["message"]) for f in catalog.findings if f["rule"] == "not-utf8"]
    assert where == path and cause in message


def test_a_stray_zero_byte_is_still_utf8(tmp_path):
    catalog = Listed(tmp_path, {**ONE, "skills/a/notes.md": "Split the names at \0."})
    assert catalog.problems == []
    assert catalog.named("a")["cost"]["on_demand"] > 0
