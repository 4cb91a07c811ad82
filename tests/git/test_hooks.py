"""The commands inside git's hooks, where git has set variables that name a repository."""

import json
import shlex
import sys

import yaml

from tests.support.repositories import PROJECT, commit, git, run, skill, write


def test_a_worktrees_hook_sees_no_change_where_there_is_none(tmp_path):
    main = commit(write(tmp_path / "main", {"sub/.claude/skills/a/SKILL.md": skill()}))
    git(main, "worktree", "add", "-q", "../linked")
    report = tmp_path / "report.json"
    command = shlex.join([sys.executable, "-m", "catalog_plugin", "diff", "main", "sub", "--format", "json"])
    write(main, {".git/hooks/pre-commit": f"#!/bin/sh\n{command} > {shlex.quote(str(report))}\n"})
    (main / ".git/hooks/pre-commit").chmod(0o755)
    commit(write(tmp_path / "linked", {"notes.txt": "Unrelated"}))
    assert json.loads(report.read_text())["entries"] == []


def test_variables_that_name_another_repository_are_passed_over(tmp_path):
    ours = commit(write(tmp_path / "ours", {"skills/a/SKILL.md": skill()}))
    other = commit(write(tmp_path / "other", {"skills/b/SKILL.md": skill()})) / ".git"
    env = {"GIT_DIR": str(other), "GIT_INDEX_FILE": str(other / "index"), "GIT_WORK_TREE": str(other.parent)}
    assert json.loads(run("diff", "main", ours, "--format", "json", env=env).stdout)["entries"] == []


def test_the_pre_commit_hook_runs_only_where_it_can_stop_something():
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    assert set(hook["stages"]) == {"pre-commit", "pre-merge-commit", "pre-push", "manual"}
