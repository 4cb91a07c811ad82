"""What the repository has and the scan could not read: links that leave it, and content not fetched."""

import posixpath
from collections.abc import Collection, Iterable, Iterator

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Skipped
from catalog_plugin.core.findings import Problem
from catalog_plugin.scan import clutter
from catalog_plugin.scan.checkouts import Checkouts
from catalog_plugin.scan.ignoring import Ignoring
from catalog_plugin.scan.tree import Node, Tree

_CLIENT_FOLDERS = (claude_code.PROJECT_FOLDER, claude_code.MANIFEST_FOLDER)
_UNFETCHED = "a submodule that is not checked out"
_TOP_FOLDERS = ("plugins", "commands", "agents")


def absent_paths(checkouts: Checkouts, ignoring: Ignoring) -> Iterator[Skipped]:
    for path in checkouts.unfetched_submodules:
        private = ignoring.reason(path, folder=True) is not None
        yield Skipped(path + "/", _UNFETCHED, private, unread=True)
    for path in checkouts.not_checked_out:
        if path.endswith(claude_code.SKILL_FILE) or (path.endswith(".md") and _holds_skills(path)):
            yield Skipped(path, "outside the sparse checkout", ignoring.reason(path) is not None, unread=True)


def missing_skills(skipped: Iterable[Skipped], declared: Collection[str]) -> Iterator[Problem]:
    """Yields one for each public place that was not read, where skills would be."""
    for item in (item for item in skipped if item.unread and not item.private):
        path = item.path.removesuffix("/")
        is_declared = path in declared or posixpath.dirname(path) in declared
        if item.reason == _UNFETCHED and (is_declared or _holds_skills(path)):
            message = "This submodule is not checked out, so any skills in it are missing here."
            fix = "Run `git submodule update --init`, or give actions/checkout `submodules: true`."
            yield Problem("submodule-not-fetched", path, 1, message, fix)
        elif posixpath.basename(path) in _CLIENT_FOLDERS:
            yield Node(path, path, "outside").problem


def lfs_pointers(tree: Tree, paths: Iterable[str]) -> Iterator[Problem]:
    for path in filter(tree.is_lfs_pointer, paths):
        message = (
            "This is a Git LFS pointer, not the file itself, so neither Claude nor the site has its content."
        )
        fix = "Run `git lfs pull`; in GitHub Actions, give actions/checkout `lfs: true`."
        yield Problem("lfs-pointer", path, 1, message, fix)


def _holds_skills(path: str) -> bool:
    parts = path.lower().split("/")
    if any(part in _CLIENT_FOLDERS for part in parts):
        return True
    is_named_so = parts[0] in _TOP_FOLDERS or any("skill" in part or "claude" in part for part in parts)
    return is_named_so and not clutter.reason_to_leave_out(path)
