"""The git checkouts at and below the root: what each ignores, and what it lacks."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from catalog_plugin.core import git
from catalog_plugin.scan.encoding import client_text
from catalog_plugin.scan.tree import Tree, folders_above, join

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    # A spec, with what to cut from a path's start and what to put there, to make it relative to its file.
    _Rules = tuple[GitIgnoreSpec, int, str]

_SUBMODULE_PATH = re.compile(r'^[ \t]*path[ \t]*=[ \t]*"?(?:\./)?([^"\n]*[^"\s/])', re.MULTILINE)


class Checkouts:
    """Git answers for each folder that lies in a repository. A clone below the root answers for itself."""

    def __init__(self, tree: Tree, unsaved_run_bits: Collection[str] = ()) -> None:
        self._tree, self._unsaved_run_bits = tree, unsaved_run_bits
        self._ignore_files = IgnoreFiles(tree)
        self._ignores_folder = cache(lambda path: bool(path) and self._ignores(path, f"{path}/"))
        self._answer_in = cache(self._answer_for)
        self._run_bits: dict[str, bool] = {}
        self.unfetched_submodules: set[str] = set()
        self.not_checked_out: set[str] = set()
        """Files that a sparse checkout leaves out."""
        self.notes: list[str] = []
        if self._answer_in("") is None:
            for path in _SUBMODULE_PATH.findall(client_text(tree.read_if_any(".gitmodules"))):
                self._note_submodule(path)

    def has_run_bit(self, path: str) -> bool:
        # Git's record counts, since that is what others get. Without one, the disk's does.
        if path in self._unsaved_run_bits:
            return True
        return self._run_bits[path] if self.tracks(path) else os.access(self._tree.root / path, os.X_OK)

    def tracks(self, path: str) -> bool:
        self._answer_in(path.rpartition("/")[0])
        return path in self._run_bits

    def ignores(self, path: str, *, folder: bool) -> bool:
        return self._ignores_folder(path) if folder else self._ignores(path, path)

    def _ignores(self, path: str, as_matched: str) -> bool:
        parent = path.rpartition("/")[0]
        if self.ignores(parent, folder=True):
            return True
        answer = self._answer_in(parent)
        return self._ignore_files.match(parent, as_matched) if answer is None else _composed(path) in answer

    def _answer_for(self, folder: str) -> frozenset[str] | None:
        """Returns what the folder's repository ignores, or None where git cannot say."""
        if not folder:
            return self._ask("") if git.top_level(self._tree.root) else None
        is_clone = self._tree.exists(f"{folder}/.git") and self._tree.is_real_folder(folder)
        return self._ask(folder) if is_clone else self._answer_in(folder.rpartition("/")[0])

    def _ask(self, folder: str) -> frozenset[str] | None:
        place = self._tree.root / folder
        try:
            # Whoever names an ignored folder as the root wants it scanned.
            if git.top_level(place) != place and git.is_ignored(place, place):
                return None
            untracked = ("--others", "--ignored", "--exclude-standard", "--directory")
            named = [path.rstrip("/") for path in git.records(place, "ls-files", "-z", *untracked)]
            index = git.records(place, "ls-files", "-z", "-t", "--stage")
        except git.GitError as error:
            self.notes.append(
                f"{error}. So only the repository's own ignore files are honoured, not the global one."
            )
            return None
        # Git also names a folder that merely holds nothing but ignored files.
        ignored = {*named} - {above or "." for path in named if path != "." for above in folders_above(path)}
        if "." in ignored:
            ignored = {*self._tree.names_in(folder)}
        for record in index:  # Each has a status, a mode, and after a tab the path.
            path = join(folder, record.partition("\t")[2])
            self._run_bits[path] = record.startswith(git.RUNNABLE, 2)
            if record.startswith(git.SUBMODULE, 2):
                self._note_submodule(path)
            elif record.startswith("S") and not self._tree.exists(path):
                self.not_checked_out.add(path)
        return frozenset(_composed(join(folder, path)) for path in ignored)

    def _note_submodule(self, path: str) -> None:
        node = self._tree.find(path)
        if node.kind == "missing" or (node.kind == "folder" and not self._tree.children(node.path)):
            self.unfetched_submodules.add(node.written)


def _composed(path: str) -> str:
    # On macOS, git composes accents that the disk keeps apart.
    return unicodedata.normalize("NFC", path)


class IgnoreFiles:
    """Reads `.gitignore` files for a folder that git cannot answer for, such as a download."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._rules_in = cache(self._read_rules)

    def match(self, parent: str, path: str) -> bool:
        for spec, cut, prefix in self._rules_in(parent):
            verdict = spec.check_file(prefix + path[cut:]).include
            if verdict is not None:
                return verdict
        return False

    def _read_rules(self, folder: str) -> "list[_Rules]":
        """Returns those of the nearest file first, since it has the last word."""
        above = self._rules_in(folder.rpartition("/")[0]) if folder else [*self._rules_above_root()]
        spec = _gitignore_spec(self._tree.read_if_any(join(folder, ".gitignore")))
        return [(spec, len(join(folder, "")), ""), *above] if spec else above

    def _rules_above_root(self) -> "Iterator[_Rules]":
        root, top = self._tree.root, git.top_level(self._tree.root)
        if top is None:
            return
        files = [(parent, parent / ".gitignore") for parent in root.parents if parent.is_relative_to(top)]
        for folder, file in [*files, (top, top / ".git/info/exclude")]:
            with suppress(OSError):
                spec = _gitignore_spec(file.read_bytes()) if file.is_file() else None
                prefix = git.prefix_from(folder, root)
                # Whoever names an ignored folder as the root wants it scanned.
                if spec and not (prefix and spec.match_file(prefix)):
                    yield spec, 0, prefix


def spec_of(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import, and many scans have no pattern

    return GitIgnoreSpec.from_lines(lines)


def _gitignore_spec(data: bytes) -> "GitIgnoreSpec | None":
    valid = []
    for line in client_text(data).splitlines():
        with suppress(Exception):  # git passes over a line that it cannot read
            if line[:1] not in ("", "#") and spec_of([line]):
                valid.append(line)
    return spec_of(valid) if valid else None
