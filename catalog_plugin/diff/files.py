"""The real files on both sides, and which of their texts may be shown."""

import os
import posixpath
from collections.abc import Collection, Iterable, Sequence

from catalog_plugin.claude import claude_code
from catalog_plugin.claude.powers import HARMLESS_IN_MANIFESTS
from catalog_plugin.core.git import LINK, SUBMODULE, Commit, commit_of
from catalog_plugin.core.grouping import grouped
from catalog_plugin.diff.declarations import SetupFiles
from catalog_plugin.diff.model import FileChange, status_of
from catalog_plugin.diff.reach import is_script
from catalog_plugin.privacy.setup_text import without_values_in_file
from catalog_plugin.scan.checkouts import IgnoreFiles
from catalog_plugin.scan.clutter import is_clutter
from catalog_plugin.scan.encoding import text_of
from catalog_plugin.scan.ignoring import Exclusions
from catalog_plugin.scan.json_file import parse_json
from catalog_plugin.scan.line_ends import breaks_on_line_ends
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.settings import is_personal
from catalog_plugin.scan.supporting_files import kind_of
from catalog_plugin.scan.tree import Tree, folders_above, join
from catalog_plugin.scan.walk import is_project_setup

_IN_A_FOLDER = {
    claude_code.PROJECT_FOLDER: (claude_code.SETTINGS_FILE, claude_code.LOCAL_SETTINGS_FILE),
    claude_code.MANIFEST_FOLDER: (claude_code.MARKETPLACE_MANIFEST,),
}


class ComparedFiles:
    def __init__(self, commit: Commit, before: Scan, after: Scan, exclude: Iterable[tuple[str, ...]]) -> None:
        """`exclude` gives that option before, after, and as both sides were scanned."""
        self.commit, self._before = commit, before
        self._setup = {path for plugin in (*before.plugins, *after.plugins) for path in plugin.setup_files}
        self.old, self.working, self.checkouts = before.tree, after.tree, after.checkouts
        self._excluded_before, self.exclusions, self._left_out = map(Exclusions, exclude)
        self._publicities = before.publicity, after.publicity
        self._ignore_files = IgnoreFiles(self.old), IgnoreFiles(self.working)
        self.paths = {
            path for path in {*commit.files, *commit.maybe_changed} if not self._left_out.match(path)
        }
        """Of the files on either side."""
        changed = sorted(path for path in commit.maybe_changed & self.paths if not is_clutter(path))
        self.maybe_changed_below = grouped(
            (folder, path) for path in changed for folder in folders_above(path)
        )
        self.setups = self._setup_of(before), self._setup_of(after)

    def _setup_of(self, side: Scan) -> SetupFiles:
        def is_compared(path: str) -> bool:
            is_left_out = self._left_out.match(path) or is_personal(path, side.checkouts)
            return side.tree.find(path).path in self.paths and not is_left_out

        # Git lists no file below a folder that is a link.
        linked = (
            join(posixpath.dirname(path), file)
            for path in self.paths
            for file in _IN_A_FOLDER.get(posixpath.basename(path), ())
        )
        json_files = {
            path for path in (*self.paths, *linked) if path.endswith(".json") and not is_clutter(path)
        }
        return SetupFiles(side.reader, side.plugins, json_files, is_compared)

    def is_setup(self, path: str) -> bool:
        is_a_manifest = posixpath.basename(posixpath.dirname(path)) == claude_code.MANIFEST_FOLDER
        return path in self._setup or is_project_setup(path) or (is_a_manifest and path.endswith(".json"))

    def is_private(self, path: str) -> bool:
        """Returns whether either side excludes it, or ignores it where that side does not have it."""
        if self.exclusions.match(path) or self._excluded_before.match(path):
            return True
        is_there = path in self.commit.files, self.working.exists(path)
        return any(
            not has_it and ignore_files.match(posixpath.dirname(path), path)
            for has_it, ignore_files in zip(is_there, self._ignore_files, strict=True)
        )

    def is_withheld(self, path: str) -> bool:
        return self.is_private(path) or any(path in side.withheld for side in self._publicities)

    def is_deleted(self, path: str) -> bool:
        return path in self.commit.files and not self.working.exists(path)

    def changed_in(
        self,
        folders: Iterable[tuple[str, str]],
        scripts: Sequence[FileChange],
        accounted_for: Collection[str],
    ) -> tuple[FileChange, ...]:
        """Returns the scripts, and the changed files that no other change shows.

        Each folder comes as it was and as it is, since a plugin takes its files along.
        """
        pairs = {
            (join(was, name), join(now, name))
            for was, now in folders
            for folder in (was, now)
            for name in (path.removeprefix(f"{folder}/") for path in self.maybe_changed_below[folder])
        }
        others = (
            self._where_present(*pair)
            for pair in pairs
            if not any(path in accounted_for or self.is_setup(path) for path in pair)
        )
        return tuple(sorted((*scripts, *filter(None, others)), key=lambda file: file.path))

    def digest(self, path: str) -> str:
        """Returns one of what the working tree has there."""
        file = self.working.root / path
        if target := self.working.link_target(path) or self.commit.moved_submodules.get(path):
            return target
        if not file.is_file():
            return (commit_of(file, "HEAD") or "") if file.is_dir() else ""  # A submodule, or nothing.
        return f"{self.working.digest(path)} {self.checkouts.has_run_bit(path)}"

    def count_left_out(self) -> int:
        """Returns how many excluded files changed. Git also lists one that was merely touched."""
        commit = self.commit
        return sum(
            path not in commit.files
            or commit.files[path].mode in (LINK, SUBMODULE)
            or commit.differing_content(path) is not None
            for path in filter(self._left_out.match, commit.maybe_changed)
        )

    def code_change(self, was: str, now: str) -> FileChange | None:
        if was == now and now not in self.commit.maybe_changed:
            return None
        data = _json_data(self.old, was) if now.endswith(".json") else None
        if data is not None and data == _json_data(self.working, now):
            return None
        change = self._where_present(was, now)
        # Line ends count only where they kept a script from starting.
        if not change and _cannot_start(self.old, was) and not _cannot_start(self.working, now):
            return FileChange("changed", now, now, None, is_script=True)
        return change

    def run_bits(self, was: str, now: str) -> tuple[bool, bool] | None:
        """Returns both, if they differ."""
        if not (self._before.checkouts.tracks(was) and self.checkouts.tracks(now)):
            return None
        before, after = self._before.checkouts.has_run_bit(was), self.checkouts.has_run_bit(now)
        return None if before == after else (before, after)

    def change(
        self, name: str, was: str | None, now: str | None, *, has_page: bool = True
    ) -> FileChange | None:
        # Without `has_page` it is only named, unless it is a script.
        if was and now and self._is_same(was, now) and was not in self.commit.moved_submodules:
            return None
        before, after, path = _text(self.old, was), _text(self.working, now), str(now or was)
        if was and now and before is not None and before == after:
            return None  # only the line ends differ
        sides = [(side, path) for side, path in zip(self._publicities, (was, now), strict=True) if path]
        is_code = is_script(path, after or before or "")
        is_public = (has_page or is_code) and all(side.shows(path) for side, path in sides)
        is_shown = (is_public or is_code) and not any(self.is_withheld(path) for _, path in sides)
        texts = None
        if is_shown and before is not None and after is not None:
            texts = before, after
            if kind_of(path, path) == "markdown":
                texts = without_values_in_file(before), without_values_in_file(after)
        return FileChange(status_of(was, now), name, path, texts, is_public, is_code)

    def _is_same(self, was: str, now: str) -> bool:
        new = self.working.root / now
        targets = self.old.link_target(was), self.working.link_target(now)
        if any(targets):
            return len({target and os.path.normpath(new.parent / target) for target in targets}) == 1
        node = self.old.find(was)
        if node.kind == "folder":
            return new.is_dir()
        if node.path == now and self.commit.differing_content(now) is None:
            return True
        return new.is_file() and self.old.digest(node.path) == self.working.digest(now) != ""

    def _where_present(self, was: str, now: str) -> FileChange | None:
        old = was if self.old.exists(was) else None
        new = now if self.working.exists(now) else None
        return self.change(now, old, new, has_page=False) if old or new else None


def _json_data(tree: Tree, path: str) -> object:
    # A new layout or version of a JSON file changes nothing that runs.
    if not (text := _text(tree, path)):
        return None
    harmless = HARMLESS_IN_MANIFESTS if posixpath.basename(path) == "package.json" else {"version"}
    return {key: value for key, value in parse_json(path, text.encode()).data.items() if key not in harmless}


def _cannot_start(tree: Tree, path: str) -> bool:
    node = tree.find(path)
    return node.kind == "file" and breaks_on_line_ends(tree, node.path, None)


def _text(tree: Tree, path: str | None) -> str | None:
    """Returns "" for an absent side, and None for a link and for a file that is binary or too large."""
    if path is None:
        return ""
    node = tree.find(path)
    return text_of(tree, node.path) if node.kind == "file" and not tree.link_target(path) else None
