"""A repository with a branch, compared by the real command in this process."""

import json

from click.testing import CliRunner

from catalog_plugin.cli import main
from tests.support.repositories import commit, git, write


def branch(root, base, edits):
    """None deletes a file."""
    commit(write(root, base))
    git(root, "switch", "-qc", "topic")
    for path in edits:
        (root / path).unlink(missing_ok=True)
    return commit(write(root, {path: content for path, content in edits.items() if content is not None}))


def printed(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def changes_in(root):
    report = json.loads(printed("diff", "main", root, "--format", "json").stdout)
    return report["setup"] + report["entries"]


def grants_in(root):
    """The gate and the comment have to agree with the JSON."""
    grants = [(grant["kind"], grant["text"]) for change in changes_in(root) for grant in change["grants"]]
    gate = printed("check", root, "--base", "main", "--fail-on-grants")
    assert ("--fail-on-grants fails the check" in gate.stdout) == bool(grants)
    if grants:
        assert gate.exit_code == 1
        assert "Nothing that Claude loads" not in printed("diff", "main", root).stdout
    return grants
