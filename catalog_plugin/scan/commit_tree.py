"""The scanned folder as a commit had it.

Ignored files and empty folders are in no commit and are no one's change, so they count as they are today.
"""

import os
from collections.abc import Container, Iterable
from pathlib import Path

from catalog_plugin.core.git import LINK, RUNNABLE, SUBMODULE
from catalog_plugin.core.project import Base
from catalog_plugin.scan.checkouts import Checkouts
from catalog_plugin.scan.tree import Node, NodeKind, Tree, folders_above, join


class CommitTree(Tree):
    def __init__(self, base: Base) -> None:
        super().__init__(base.commit.root)
        self.commit, self._disk = base.commit, Tree(base.commit.root)
        self._in_memory = base.commit.differing_content
        # Code that goes round the tree must not take today's files for the commit's. The name is a plugin's.
        self.root = Path(os.devnull, self.root.name)
        self._committed: dict[str, set[str]] = {"": set()}
        """The paths in each of the commit's folders."""
        for path, file in self.commit.files.items():
            # A sparse checkout leaves the same files out of both sides.
            if path in self.commit.maybe_changed or self._disk.exists(path):
                self._add(path, is_folder=file.mode == SUBMODULE)
        self._lowercased = {path.lower() for path in self.commit.files}
        self.checkouts = _CommitCheckouts(self._disk, base, self._committed)
        included = {path for path in base.in_use if self.checkouts.ignores(path, folder=False)}
        self._new_folders = _folders_of({*self.commit.maybe_changed, *base.in_use}) - _folders_of(included)

    def _children(self, folder: str) -> list[Node]:
        if self._kind(folder) != "folder":
            return []
        paths = set(self._committed.get(folder, ()))
        if self._disk.is_real_folder(folder):
            today = {join(folder, name) for name in self._disk.names_in(folder)}
            paths.update(path for path in today - paths if not self._is_in_another_case(path))
        kinds = {path: self._kind(path) for path in paths}
        return sorted(self._child(path, kind) for path, kind in kinds.items() if kind != "missing")

    def exists(self, path: str) -> bool:
        return self._kind(self._in_real_folder(path)) != "missing"

    def link_target(self, path: str) -> str | None:
        path = self._in_real_folder(path)
        if self._kind(path) is not None:
            return None
        stored = self._in_memory(path)
        return self._disk.link_target(path) if stored is None else os.fsdecode(stored)

    def _add(self, path: str, *, is_folder: bool) -> None:
        if is_folder:
            self._committed.setdefault(path, set())
        folder = path.rpartition("/")[0]
        if folder not in self._committed:
            self._add(folder, is_folder=True)
        self._committed[folder].add(path)

    def _kind(self, path: str) -> NodeKind | None:
        if path in self._committed:
            return "folder"
        file = self.commit.files.get(path)
        if file and path in self.commit.maybe_changed:
            # Where git makes no links, a link is checked out as a plain file.
            return None if file.mode == LINK and self._in_memory(path) is not None else "file"
        kind = super()._kind(path)
        if file or kind == "missing" or self._is_in_another_case(path):
            return kind
        if not self._disk.is_real_folder(path.rpartition("/")[0]):
            return "missing"
        is_old_folder = kind == "folder" and path not in self._new_folders
        return kind if is_old_folder or self.checkouts.ignores(path, folder=kind == "folder") else "missing"

    def _is_in_another_case(self, path: str) -> bool:
        """Returns whether it is a committed file's name on a disk that ignores case."""
        return path.lower() in self._lowercased and path not in self.commit.maybe_changed

    def _in_real_folder(self, path: str) -> str:
        folder, _, name = path.rstrip("/").rpartition("/")
        return join(self.find(folder).path, name)


class _CommitCheckouts(Checkouts):
    def __init__(self, disk: Tree, base: Base, folders: Container[str]) -> None:
        super().__init__(disk)
        self._files, self._folders = base.commit.files, folders
        self.unfetched_submodules = set(base.commit.unfetched_submodules)

    def has_run_bit(self, path: str) -> bool:
        return self._files[path].mode == RUNNABLE if self.tracks(path) else super().has_run_bit(path)

    def tracks(self, path: str) -> bool:
        return path in self._files

    def ignores(self, path: str, *, folder: bool) -> bool:
        return not (self.tracks(path) or path in self._folders) and super().ignores(path, folder=folder)


def _folders_of(paths: Iterable[str]) -> set[str]:
    return {folder for path in paths for folder in folders_above(path)}
