"""`init`: the files that it writes, and the install line."""

import json
import shlex
from importlib import metadata

import pytest
import yaml

from tests.support.repositories import commit, git, listed, run, skill, write

pytestmark = pytest.mark.slow

AUDIT = ".claude/skills/audit/SKILL.md"
PREVIEW = ".github/workflows/skills-catalog-preview.yml"
PUBLISH = ".github/workflows/skills-catalog-publish.yml"
COMMIT = "0123456789" * 4


@pytest.fixture
def repo(tmp_path):
    return commit(write(tmp_path / "repo", {AUDIT: skill()}))


def requirement(repo):
    steps = yaml.safe_load((repo / PUBLISH).read_text())["jobs"]["build"]["steps"]
    return shlex.split(next(step["run"] for step in steps if step.get("id") == "install"))[-1]


def installed_as(tmp_path, direct_url):
    """An environment in which pip's record of this package is the given one."""
    real = metadata.distribution("mkdocs-skills-catalog")
    files = {name: real.read_text(name) for name in ("METADATA", "entry_points.txt")}
    files |= {"direct_url.json": direct_url} if direct_url else {}
    write(tmp_path / f"records/mkdocs_skills_catalog-{real.version}.dist-info", files)
    return {"PYTHONPATH": str(tmp_path / "records")}


def test_a_clone_builds_strictly_beside_unrelated_docs_and_site_folders(repo, tmp_path):
    write(repo, {"docs/notes.md": "[broken](nowhere.md)\n", "site/app.js": "mine", "catalog-docs": "a file"})
    run("init", repo)
    commit(repo)
    git(tmp_path, "clone", "-q", "repo", "clone")
    clone = tmp_path / "clone"
    run("build", clone, "--strict")
    assert "audit" in (clone / "site-2/index.html").read_text()
    assert (clone / "site/app.js").read_text() == "mine"
    assert not (clone / "site-2/notes").exists()
    assert [entry["name"] for entry in listed(clone)["skills"]] == ["audit"]


def test_the_site_is_ignored_and_the_actions_are_kept_current(repo):
    write(repo, {".gitignore": "*.log"})
    run("init", repo)
    run("build", commit(repo))
    assert git(repo, "status", "--porcelain") == ""
    assert (repo / ".gitignore").read_text() == "*.log\n/site/\n"
    updates = yaml.safe_load((repo / ".github/dependabot.yml").read_text())["updates"]
    assert [update["package-ecosystem"] for update in updates] == ["github-actions"]


def test_an_existing_dependabot_file_gets_lines_to_add(repo):
    own = "version: 2\nupdates: []\n"
    assert (
        "package-ecosystem: github-actions"
        in run("init", write(repo, {".github/dependabot.yaml": own})).stdout
    )
    assert [path.read_text() for path in repo.glob(".github/dependabot.*")] == [own]


@pytest.mark.parametrize("has_both", [False, True])
def test_submodules_and_lfs_are_checked_out_where_there_are_any(repo, has_both):
    files = {".gitmodules": '[submodule "a"]\n\tpath = team/a\n', "art/.gitattributes": "*.png filter=lfs\n"}
    run("init", write(repo, files if has_both else {".gitattributes": "# *.png filter=lfs\n"}))
    for name, job in ((PREVIEW, "review"), (PUBLISH, "build")):
        given = yaml.safe_load((repo / name).read_text())["jobs"][job]["steps"][0]["with"]
        assert (given.get("submodules"), given.get("lfs")) == (
            ("recursive", True) if has_both else (None, None)
        )


@pytest.mark.parametrize("options", [[], ["--fail-on-grants"]])
def test_the_check_sees_every_pull_request(repo, options):
    run("init", repo, *options)
    workflow = yaml.safe_load((repo / PREVIEW).read_text())
    assert workflow[True] == {"pull_request": None, "merge_group": None}
    assert (repo / ".github/workflows/skills-catalog-grants.yml").exists() == bool(options)


@pytest.mark.parametrize("branch", ["main", "develop"])
def test_another_branch_than_the_default_needs_leave_to_deploy(repo, branch):
    output = run("init", repo, "--branch", branch).stdout
    assert ("Environments > github-pages" in output) == (branch == "develop")


def test_an_option_from_the_manual_fits_below_the_new_file(repo):
    run("init", repo)
    write(repo, {"mkdocs.yml": (repo / "mkdocs.yml").read_text() + "      exclude: [audit/]\n"})
    assert listed(repo)["skills"] == []


def test_it_overwrites_nothing(repo):
    run("init", repo)
    write(repo, {"mkdocs.yml": "site_name: Mine\nplugins: [skills-catalog]\n", PREVIEW: "# mine\n"})
    commit(repo)
    output = run("init", repo).stdout
    assert git(repo, "status", "--porcelain") == ""
    assert "Wrote" not in output and "Add this" not in output and output.count("Kept") == 3


@pytest.mark.parametrize(
    ("plugins", "lines"),
    [
        ("", "plugins:\n      - search\n      - skills-catalog\n"),
        ("plugins: [tags]", "plugins:\n      - skills-catalog\n"),
        ("plugins: {search: {}}", "plugins:\n      skills-catalog: {}\n"),
    ],
)
def test_an_existing_site_gets_the_lines_to_add(repo, plugins, lines):
    write(repo, {"mkdocs.yaml": f"site_name: Mine\n{plugins}"})
    assert lines in run("init", repo).stdout
    assert (repo / "mkdocs.yaml").read_text() == f"site_name: Mine\n{plugins}"
    assert not (repo / "mkdocs.yml").exists()
    assert (repo / PUBLISH).exists()


def test_the_two_kinds_of_workflow_are_never_mixed(repo):
    run("init", repo)
    (repo / PREVIEW).unlink()
    assert "skills-catalog-publish.yml" in run("init", repo, "--hosted-previews", expect=2).stderr
    assert not (repo / PREVIEW).exists()


def test_it_warns_of_ignored_files_another_publisher_and_a_public_site(repo):
    write(repo, {".gitignore": "*.whl\n", ".github/workflows/docs.yml": "run: mkdocs gh-deploy\n"})
    output = run("init", repo, "--vendor").stdout
    assert "Git ignores .github/skills-catalog/" in output
    assert "docs.yml also deploys to Pages" in output
    assert "usually public" in output


@pytest.mark.parametrize(
    ("remote", "site_url"),
    [
        ("git@github.com:Acme/kit.git", "https://acme.github.io/kit/"),
        ("https://me:secret@github.com/acme/acme.github.io", "https://acme.github.io/"),
        ("https://git.example/acme/kit.git", None),
    ],
)
def test_the_address_and_the_branch_come_from_the_repository(repo, remote, site_url):
    git(repo, "remote", "add", "origin", remote)
    git(repo, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    run("init", repo)
    assert yaml.safe_load((repo / "mkdocs.yml").read_text()).get("site_url") == site_url
    assert 'branches: ["trunk"]' in (repo / PUBLISH).read_text()


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (
            {"url": "https://me:secret@git.example/a/b.git", "vcs_info": {"vcs": "git", "commit_id": COMMIT}},
            f"git+https://git.example/a/b.git@{COMMIT}",
        ),
        (
            {
                "url": "https://git.example/b",
                "subdirectory": "c",
                "vcs_info": {"vcs": "git", "commit_id": COMMIT},
            },
            f"git+https://git.example/b@{COMMIT}#subdirectory=c",
        ),
        ({"url": "https://git.example/a.whl", "archive_info": {}}, "https://git.example/a.whl"),
    ],
)
def test_an_install_from_a_url_is_repeated_without_credentials(repo, tmp_path, record, expected):
    output = run("init", repo, env=installed_as(tmp_path, record)).stdout
    assert requirement(repo) == expected
    assert "--vendor" in output and "secret" not in output


@pytest.mark.parametrize(
    "record",
    [
        None,
        {"url": "file:///downloads/a.whl", "archive_info": {}},
        {"url": "file:///no/longer/there", "dir_info": {}},
        {"url": "file:///clones/tool", "vcs_info": {"vcs": "git", "commit_id": COMMIT}},
        {"url": "ssh://git@git.example/tool", "vcs_info": {"vcs": "git", "commit_id": COMMIT}},
        {"url": "https://git.example/a.whl?token=secret", "archive_info": {}},
    ],
)
def test_an_install_that_a_runner_cannot_repeat_is_vendored(repo, tmp_path, record):
    run("init", repo, env=installed_as(tmp_path, record))
    assert requirement(repo).endswith(".whl")
    assert (repo / requirement(repo)).is_file()


@pytest.mark.parametrize("state", ["pushed", "unpushed", "edited", "over ssh"])
def test_a_checkout_is_named_by_its_remote_only_if_that_has_the_same_code(repo, tmp_path, state):
    tool = commit(write(tmp_path / "the tool", {"catalog_plugin/__init__.py": ""}))
    git(tool, "remote", "add", "origin", "https://me:secret@git.example/tool.git")
    git(tool, "update-ref", "refs/remotes/origin/main", "HEAD")
    if state == "over ssh":
        git(tool, "remote", "set-url", "origin", "git@git.example:tool.git")
    elif state != "pushed":
        write(tool, {"catalog_plugin/__init__.py": "# edited"})
    if state == "unpushed":
        commit(tool)
    run("init", repo, env=installed_as(tmp_path, {"url": tool.as_uri(), "dir_info": {}}))
    by_url = f"git+https://git.example/tool.git@{git(tool, 'rev-parse', 'HEAD').strip()}"
    assert requirement(repo) == by_url if state == "pushed" else requirement(repo).endswith(".whl")


def test_a_copy_inside_the_repository_is_installed_from_there(repo, tmp_path):
    commit(write(repo, {"tools/catalog/catalog_plugin/__init__.py": ""}))
    run("init", repo, env=installed_as(tmp_path, {"url": (repo / "tools/catalog").as_uri(), "dir_info": {}}))
    assert requirement(repo) == "./tools/catalog"


def test_exact_counts_install_their_extra(repo):
    write(repo, {"mkdocs.yml": json.dumps({"plugins": [{"skills-catalog": {"exact": True}}]})})
    run("init", repo, "--install", "git+https://git.example/tool@v1")
    assert requirement(repo) == "mkdocs-skills-catalog[exact] @ git+https://git.example/tool@v1"


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("mkdocs-skills-catalog==1.0", "not on PyPI"),
        ("..", "neither a URL nor a path in this repository"),
        ("git+https://token@git.example/tool", "credentials"),
        ("git+ssh://git@git.example/tool@v1", "no SSH key"),
        ("git@git.example:acme/tool.git", "no SSH key"),
        ("https://git.example/${{github.head_ref}}", "cannot hold"),
    ],
)
def test_a_source_that_would_not_work_is_refused_before_anything_is_written(repo, source, why):
    assert why in run("init", "--install", source, cwd=repo, expect=2).stderr
    assert git(repo, "status", "--porcelain") == ""
