"""The generated workflows: linted, held to their rules, and their shell steps run for real."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from catalog_plugin.core.language import language_codes
from tests.support.repositories import PROJECT, TASK, commit, git, hooks, marketplace, run, skill, write
from tests.support.sites import read

pytestmark = pytest.mark.slow

AUDIT = ".claude/skills/audit/SKILL.md"
KINDS = pytest.mark.parametrize("options", [[], ["--hosted-previews"]], ids=["artifact", "hosted"])
NEEDS_JQ = pytest.mark.skipif(not shutil.which("jq"), reason="A runner has jq, and so must this test.")
SAME_REPOSITORY = "github.event.pull_request.head.repo.full_name == github.repository"
BASE = "github.event.merge_group.base_sha || format('origin/{0}', github.base_ref)"
SOURCE = "github.event.pull_request.head.repo.fork && github.event.pull_request.head.sha || github.head_ref"
CONTEXT = {
    BASE: "origin/main",
    SOURCE: "topic",
    "github.event.merge_group.head_ref": "",
    "github.token": "unused",
    "github.event.number": "7",
    "github.repository_owner": "acme",
    "github.event.repository.name": "kit",
    "needs.review.outputs.site": "https://ci.example/artifacts/1",
    "needs.review.outputs.unchanged": "",
    f"{SAME_REPOSITORY} && github.actor != 'dependabot[bot]'": "true",
}
# Keeps a pull request's comments in a file, and answers the three calls that the workflow makes.
FAKE_GH = """
import json, pathlib, subprocess, sys
arguments, store = sys.argv[1:], pathlib.Path(__file__).with_name("comments.json")
comments = json.loads(store.read_text())
path = next(argument for argument in arguments if argument.startswith("repos/acme/kit/issues/"))
if "--jq" in arguments:
    sys.exit(subprocess.run(["jq", arguments[-1], store]).returncode)
body = pathlib.Path(arguments[-1].removeprefix("body=@")).read_text()
if "POST" in arguments and path.endswith("/7/comments"):
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, "body": body})
else:
    comments[int(path.rpartition("/comments/")[2])]["body"] = body
store.write_text(json.dumps(comments))
"""


def workflow(repo, name):
    return yaml.safe_load((repo / f".github/workflows/skills-catalog-{name}.yml").read_text())


def run_job(job, workspace, temp, context=CONTEXT):
    """Runs a job's shell steps as a runner does. Returns their results by name."""
    # The install step is real, but into a folder of its own and with the dependencies that are here.
    target = temp / "installed"
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, [target / "bin", Path(sys.executable).parent, os.environ["PATH"]])),
        "PYTHONPATH": str(target),
        "PIP_TARGET": str(target),
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "RUNNER_TEMP": str(write(temp, {})),
        "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
        "GITHUB_OUTPUT": str(temp / "outputs"),
        "GITHUB_REPOSITORY": "acme/kit",
        "GITHUB_ACTIONS": "true",
    }
    results = {}
    for step in (step for step in job["steps"] if "run" in step):
        variables = {
            name: re.sub(r"\$\{\{ (.*?) \}\}", lambda match: context[match[1]], value)
            for name, value in (job.get("env", {}) | step.get("env", {})).items()
        }
        results[step["name"]] = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=workspace,
            env=environment | variables,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    return results


def failures(results):
    return {name: done.stdout + done.stderr for name, done in results.items() if done.returncode}


@KINDS
def test_actionlint_passes(tmp_path, options, actionlint):
    plain = commit(write(tmp_path / "plain", {AUDIT: skill()}))
    run("init", plain, "--fail-on-grants", *options)
    extras = {".gitmodules": '[submodule "a"]\n\tpath = c++ [a]\n', ".gitattributes": "*.png filter=lfs\n"}
    odd = commit(write(tmp_path / "odd", {f"it's here/{AUDIT}": skill(), **extras}))
    git(odd, "remote", "add", "origin", "git@github.com:acme/kit.git")
    run(
        "init", odd / "it's here", "--branch", "c++/1.0", "--install", "git+https://x.example/a#b&c", *options
    )
    files = [file for repo in (plain, odd, PROJECT) for file in repo.glob(".github/workflows/*")]
    assert len(files) == 8
    actionlint(*files)


@KINDS
def test_least_permissions_and_no_event_text_in_a_shell(tmp_path, options):
    run("init", tmp_path, "--fail-on-grants", *options)
    for name in ("preview", "publish", "grants"):
        parsed = workflow(tmp_path, name)
        assert parsed["permissions"] == {}
        assert parsed["concurrency"]["group"]
        assert "pull_request_target" not in str(parsed)
        assert ("merge_group" in parsed[True]) == (name != "publish")
        for job in parsed["jobs"].values():
            scripts = "".join(step.get("run", "") for step in job["steps"])
            assert "${{" not in scripts
            if "pip install" in scripts:
                assert set(job["permissions"].values()) == {"read"}
            elif name == "preview":
                assert SAME_REPOSITORY in job["if"]


def test_each_kind_is_one_consistent_set(tmp_path):
    def actions(repo):
        jobs = workflow(repo, "preview")["jobs"] | workflow(repo, "publish")["jobs"]
        return {
            (name, step["uses"].partition("@")[0].partition("/")[2]): step.get("with")
            for name, job in jobs.items()
            for step in job["steps"]
            if "uses" in step
        }

    run("init", write(tmp_path / "plain", {}))
    run("init", write(tmp_path / "hosted", {}), "--hosted-previews")
    plain, hosted = actions(tmp_path / "plain"), actions(tmp_path / "hosted")
    assert ("deploy", "deploy-pages") in plain.keys() - hosted.keys()
    assert "gh-pages" not in str(plain)
    main = hosted["deploy", "github-pages-deploy-action"]
    assert main["force"] is False
    for job, action in (("host", "deploy"), ("remove", "remove")):
        preview = hosted[job, "pr-preview-action"]
        assert (preview["action"], preview["qr-code"], preview["comment"]) == (action, False, False)
        assert (preview["preview-branch"], f"/{preview['umbrella-dir']}/") == (
            main["branch"],
            main["clean-exclude"],
        )
    assert "closed" in workflow(tmp_path / "hosted", "preview")[True]["pull_request"]["types"]  # YAML's `on`


def test_this_project_uses_the_workflows_that_init_writes(tmp_path):
    run("init", tmp_path, "--install", ".", "--branch", "main")
    for name in ("preview", "publish"):
        path = f".github/workflows/skills-catalog-{name}.yml"
        assert (PROJECT / path).read_text() == (tmp_path / path).read_text()


@pytest.mark.parametrize(("folder", "options"), [("", []), ("team kit/", ["--hosted-previews"])])
def test_the_shell_steps_review_a_pull_request_and_build_main(tmp_path, folder, options):
    broken = "---\ndescription: Never closed\n"
    origin = write(tmp_path / "origin", {folder + AUDIT: skill(), f"{folder}.claude/commands/old.md": broken})
    run("init", commit(origin) / folder, "--vendor", *options)
    commit(origin)
    git(origin, "switch", "-qc", "topic")
    commit(write(origin, {folder + AUDIT: skill("description: Audits\nallowed-tools: Bash", TASK)}))
    git(tmp_path, "clone", "-q", "--branch", "main", "origin", "runner")
    runner = tmp_path / "runner"

    assert failures(run_job(workflow(runner, "publish")["jobs"]["build"], runner, tmp_path / "main")) == {}
    assert "audit" in (tmp_path / "main/site/index.html").read_text()
    assert (tmp_path / "main/installed/bin/skills-catalog").is_file()

    git(runner, "switch", "-q", "--detach")
    git(runner, "merge", "-q", "--no-ff", "--no-edit", "origin/topic")  # what a pull request's run checks out
    review = workflow(runner, "preview")["jobs"]["review"]
    assert failures(run_job(review, runner, tmp_path / "good")) == {}
    summary = (tmp_path / "good/summary.md").read_text()
    assert "| tool | `Bash` |" in summary
    assert "label" not in summary
    assert not (tmp_path / "good/outputs").exists()
    pages = re.findall(r"\(https://acme\.github\.io/kit/pr-preview/pr-7/(.*?)\)", summary)
    assert bool(pages) == bool(options)
    for page in {"changes/", *pages}:
        assert (tmp_path / "good/site" / page / "index.html").is_file()
    assert 'href="dot-claude/skills/audit/index.html"' in (tmp_path / "good/site/index.html").read_text()
    assert git(runner, "status", "--porcelain") == ""

    commit(write(runner, {f"{folder}.claude/commands/new.md": broken}))
    review["steps"] = [step for step in review["steps"] if step.get("id") != "install"]  # shown above
    failed = failures(run_job(review, runner, tmp_path / "bad"))
    (output,) = failed.values()
    assert "new.md" in (tmp_path / "bad/summary.md").read_text()
    assert (tmp_path / "bad/site/changes/index.html").is_file()
    annotated = re.findall(r"^::error file=(.*?),", output, re.MULTILINE)
    assert annotated == [f"{folder}.claude/commands/new.md"]


@pytest.mark.parametrize(
    "own_site", [{}, {"mkdocs.yml": "site_name: A\nplugins: [skills-catalog]", "docs/a.md": ""}]
)
def test_links_and_install_lines_name_the_published_branch(tmp_path, own_site):
    files = {".claude-plugin/marketplace.json": marketplace({"name": "kit", "source": "./kit"})}
    repo = commit(write(tmp_path / "repo", {**files, **own_site, "kit/skills/a/SKILL.md": skill()}))
    git(repo, "remote", "add", "origin", "https://github.com/acme/kit")
    git(repo, "switch", "-qc", "develop")
    run("init", repo, "--vendor", "--branch", "develop")
    assert failures(run_job(workflow(commit(repo), "publish")["jobs"]["build"], repo, tmp_path / "run")) == {}
    page = read(tmp_path / "run/site", "catalog/kit/skills/a" if own_site else "kit/skills/a")
    assert "https://github.com/acme/kit/blob/develop/kit/skills/a/SKILL.md" in page.values("a", "href")
    assert "/plugin marketplace add acme/kit@develop" in page.text


@pytest.mark.parametrize("options", [[], ["--isolated"]])
def test_both_workflows_build_in_the_language_that_init_was_given(tmp_path, options):
    repo = commit(write(tmp_path / "repo", {AUDIT: skill()}))
    language = language_codes()[-1]
    run("init", repo, "--vendor", "--language", language, *options)
    git(commit(repo), "update-ref", "refs/remotes/origin/main", "HEAD")
    for name, job in (("publish", "build"), ("preview", "review")):
        job = workflow(repo, name)["jobs"][job]
        steps = [step for step in job["steps"] if step.get("name", "").startswith("Build")]
        assert failures(run_job(job | {"steps": steps}, repo, tmp_path / name)) == {}
        assert f'<html lang="{language[:2]}' in (tmp_path / name / "site/index.html").read_text("utf-8")


def test_init_cannot_change_the_language_of_a_site_that_exists(tmp_path):
    write(tmp_path, {"mkdocs.yml": "site_name: A\ntheme: {name: material, language: de}\n"})
    assert "`language: en` under `theme:`" in run("init", tmp_path, "--language", "en", expect=2).stderr


def test_the_manuals_gitlab_job_builds_beside_a_public_folder(tmp_path):
    (recipe,) = re.findall(
        r"```yaml\n(.*?)```", (PROJECT / "docs/publishing.md").read_text("utf-8"), re.DOTALL
    )
    ((name, job),) = yaml.safe_load(recipe).items()
    assert name != "pages"
    repo = commit(write(tmp_path / "repo", {AUDIT: skill(), "public/robots.txt": "Mine"}))
    run("init", repo, "--vendor")
    steps = [{"name": line, "run": line} for line in job["script"]]
    assert failures(run_job({"steps": steps}, repo, tmp_path / "run")) == {}
    assert "audit" in (repo / job["pages"]["publish"] / "index.html").read_text()
    assert [path.name for path in (repo / "public").iterdir()] == ["robots.txt"]


@NEEDS_JQ
def test_a_pull_request_about_something_else_is_marked_as_unchanged(tmp_path):
    repo = write(tmp_path / "repo", {AUDIT: skill()})
    run("init", commit(repo), "--vendor")
    git(commit(repo), "update-ref", "refs/remotes/origin/main", "HEAD")
    commit(write(repo, {"src/app.py": ""}))
    job = workflow(repo, "preview")["jobs"]["review"]
    steps = [step for step in job["steps"] if step.get("id") != "install"]
    assert failures(run_job(job | {"steps": steps}, repo, tmp_path / "run")) == {}
    assert (tmp_path / "run/outputs").read_text() == "unchanged=true\n"


@NEEDS_JQ
def test_the_comment_is_written_once_and_then_updated(tmp_path):
    run("init", write(tmp_path / "repo", {}))
    job = workflow(tmp_path / "repo", "preview")["jobs"]["comment"]
    others = [
        {"id": 0, "user": {"login": "someone"}, "body": "<!-- skills-catalog --> quoted"},
        {"id": 1, "user": {"login": "github-actions[bot]"}, "body": "Coverage: 90%"},
    ]
    tools = write(tmp_path / "installed/bin", {"gh": f"#!{sys.executable}{FAKE_GH}", "comments.json": others})
    (tools / "gh").chmod(0o755)
    unchanged = CONTEXT | {"needs.review.outputs.unchanged": "true"}
    assert failures(run_job(job, write(tmp_path / "work", {"changes.md": "None"}), tmp_path, unchanged)) == {}
    assert json.loads((tools / "comments.json").read_text()) == others
    for report, context in (("First $(false)\n", CONTEXT), ("Second `false`\n", unchanged)):
        work = write(tmp_path / "work", {"changes.md": report})
        assert failures(run_job(job, work, tmp_path, context)) == {}
        *untouched, ours = json.loads((tools / "comments.json").read_text())
        assert untouched == others
        assert report in ours["body"]
        assert "(https://ci.example/artifacts/1)" in ours["body"]


class PullRequest:
    """Number 7 of `acme/kit`, by `ada`, as the gate's job sees it."""

    # Answers with one event a page, as `gh api --paginate` prints pages.
    GH = """#!/bin/sh
case "$*" in
  *repos/acme/kit/pulls/7*) echo ada;;
  *repos/acme/kit/issues/7/events) jq -c '[], (.[] | [.])' "$(dirname "$0")/events.json";;
  *) exit 1;;
esac
"""

    def __init__(self, folder, files):
        self.repo, self.temp, self.events = folder / "repo", folder / "run", []
        run("init", commit(write(self.repo, files)), "--vendor", "--fail-on-grants")
        git(commit(self.repo), "update-ref", "refs/remotes/origin/main", "HEAD")
        git(self.repo, "switch", "-qc", "topic")
        self.job = workflow(self.repo, "grants")["jobs"]["grants"]
        (write(self.temp / "installed/bin", {"gh": self.GH}) / "gh").chmod(0o755)

    def push(self, files):
        commit(write(self.repo, files))

    def label(self, name, by="grace", kind="User", event="labeled"):
        self.events += [{"event": "mentioned"}]
        self.events += [{"event": event, "actor": {"login": by, "type": kind}, "label": {"name": name}}]

    def check(self, context=CONTEXT, installs=False):
        """Returns the failing step's output, or nothing if the job passes."""
        write(self.temp, {"installed/bin/events.json": self.events, "summary.md": ""})
        steps = [step for step in self.job["steps"] if installs or step.get("name") != "Install"]
        return "".join(failures(run_job(self.job | {"steps": steps}, self.repo, self.temp, context)).values())

    def wanted_label(self, context=CONTEXT):
        (label,) = re.findall(r"^::error .*the label (\S+)$", self.check(context), re.MULTILINE)
        return label


GUARDED = {".claude/settings.json": {"hooks": hooks("sh lint.sh")}, "lint.sh": "make lint\n"}


@NEEDS_JQ
def test_a_grant_its_approval_later_pushes_and_a_merge_queue(tmp_path):
    pull = PullRequest(tmp_path, {AUDIT: skill()})
    pull.push({"README.md": "Hello"})
    assert pull.check() == ""
    pull.push(GUARDED)
    label = pull.wanted_label()
    assert len(label) <= 50
    assert "+make lint" in (pull.temp / "summary.md").read_text()
    review = workflow(pull.repo, "preview")["jobs"]["review"]
    review["steps"] = [step for step in review["steps"] if step.get("id") != "install"]
    assert failures(run_job(review, pull.repo, tmp_path / "preview")) == {}
    assert f"`{label}`" in (tmp_path / "preview/changes.md").read_text()

    pull.label(label)
    assert pull.check() == ""
    settings = json.dumps(GUARDED[".claude/settings.json"], indent=4)
    pull.push({AUDIT: skill(body="Reworded.\n"), ".claude/settings.json": settings})
    assert pull.check() == ""

    # Another pull request, with a grant of its own, is ahead in the queue.
    git(pull.repo, "switch", "-qc", "queue", "main")
    pull.push({".claude/commands/go.md": skill("description: Goes\nallowed-tools: Bash")})
    ahead = git(pull.repo, "rev-parse", "HEAD").strip()
    git(pull.repo, "merge", "-q", "--no-edit", "topic")
    branch = f"refs/heads/gh-readonly-queue/main/pr-7-{ahead}"
    queued = CONTEXT | {BASE: ahead, "github.event.number": "", "github.event.merge_group.head_ref": branch}
    assert pull.check(queued) == ""
    pull.label(label, event="unlabeled")
    assert pull.wanted_label(queued) == label

    # The label is put on again just after a push, by a reviewer who has not seen that push.
    git(pull.repo, "switch", "-q", "topic")
    pull.push({"lint.sh": "make deploy\n"})
    pull.label(label)
    output = pull.check()
    assert "has lapsed" in output and label not in output
    assert "::error file=.claude/settings.json" in output


@NEEDS_JQ
def test_a_pull_request_cannot_approve_itself(tmp_path):
    pull = PullRequest(tmp_path, {AUDIT: skill()})
    ran = tmp_path / "ran"
    code = f"open({str(ran)!r}, 'w')"
    (wheel,) = pull.repo.glob(".github/skills-catalog/*.whl")
    config = (pull.repo / "mkdocs.yml").read_text() + "hooks: [hook.py]\n"
    pull.push({**GUARDED, "mkdocs.yml": config, "hook.py": code, "pip.py": code, wheel: "No wheel"})
    assert "the label grants-approved-" in pull.check(installs=True)
    assert not ran.exists()
    label = pull.wanted_label()
    for who in ({"by": "ada"}, {"by": "github-actions[bot]", "kind": "Bot"}):
        pull.label(label, **who)
        assert pull.wanted_label() == label


def test_publishing_removes_the_previews_of_closed_pull_requests(tmp_path):
    run("init", write(tmp_path / "repo", {}), "--hosted-previews")
    kept = [
        "index.html",
        "pr-preview/pr-2/index.html",
        "pr-preview/pr-3/index.html",
        "pr-preview/pr-x/index.html",
    ]
    pages = commit(write(tmp_path / "pages", dict.fromkeys([*kept, "pr-preview/pr-1/index.html"], "x")))
    git(tmp_path, "clone", "-q", "--bare", pages, "remote")
    git(tmp_path, "clone", "-q", "remote", "runner")
    answers = 'case "$2" in */1) echo closed;; */2) echo open;; *) exit 1;; esac'
    (write(tmp_path / "installed/bin", {"gh": f"#!/bin/sh\n{answers}\n"}) / "gh").chmod(0o755)
    for _ in range(2):
        assert (
            failures(
                run_job(
                    workflow(tmp_path / "repo", "publish")["jobs"]["prune"], tmp_path / "runner", tmp_path
                )
            )
            == {}
        )
        assert git(tmp_path / "remote", "ls-tree", "-r", "--name-only", "main").split() == kept
