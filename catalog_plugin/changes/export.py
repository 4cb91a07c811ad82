"""Rebuilds, in a scratch folder, as much of a commit as a scan can reach."""

import hashlib
import os
import posixpath
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from catalog_plugin.changes.reachable_files import SpeltPaths, catalog_files, files_within, is_instruction
from catalog_plugin.client import claude_code
from catalog_plugin.config import limits
from catalog_plugin.config.exclusions import only_this_path
from catalog_plugin.config.project import Exported, Project
from catalog_plugin.git import history
from catalog_plugin.git.history import Tracked
from catalog_plugin.git.worktree import LINK, RUNNABLE, SUBMODULE, ignored_paths
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.instructions import imports_in
from catalog_plugin.scan.tree import folders_above

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:(\w{64})\n")


class Export:
    def __init__(self, project: Project, commit: str, scratch: Path, in_use: Iterable[str]) -> None:
        """`in_use` are the paths that the working tree's catalog reads."""
        self.commit = commit
        self._same_as_working: set[str] = set()
        self._working = project.root
        # The folder's name can become a plugin's or a skill's.
        self.root = scratch.resolve().joinpath(*project.root.parts[1:][-4:])
        self._files, self.maybe_changed, self.unfetched_commits = history.read_commit(project.root, commit)
        self.paths = frozenset(self._files)
        self._written: set[str] = set()
        self._links: dict[str, str] = {}
        self.root.mkdir(parents=True, exist_ok=True)
        ignored = self._write_reachable({*in_use, *map(posixpath.normpath, project.options.saved_files)})
        self._write({path for path in self._files if posixpath.basename(path) == ".gitignore"})
        self._write_links()
        options = replace(project.options, exclude=(*project.options.exclude, *map(only_this_path, ignored)))
        submodules = (path for path, file in self._files.items() if file.mode == SUBMODULE)
        unfetched = tuple(path for path in submodules if not any((project.root / path).glob("*")))
        self.moved_submodules = history.moved_submodules(project.root, commit, unfetched)
        self.maybe_changed.update(self.moved_submodules)
        self.run_bits = {path: file.mode == RUNNABLE for path, file in self._files.items() if file.mode}
        self.project = replace(
            project, root=self.root, options=options, export=Exported(project.root, unfetched, self.run_bits)
        )

    def count_differing(self, paths: Collection[str]) -> int:
        """Git lists a file that was merely touched too, so the contents decide."""
        files = {path: self._files[path] for path in paths if path in self._files}
        plain = {path: file for path, file in files.items() if file.mode not in (LINK, SUBMODULE)}
        blobs = history.read_blobs(list(plain.values()))
        same = (_is_checkout_of(self._working / path, blobs[file.object_id]) for path, file in plain.items())
        return len(paths) - sum(same)

    def add(self, paths: Iterable[str]) -> None:
        """Brings in files that no scan reads, for the comparison. All the links are there already."""
        beside_links = (path for path in paths if self._links.keys().isdisjoint(folders_above(path)))
        self._write(self._files.keys() & set(beside_links))

    def real_file(self, path: str) -> Path:
        """Where a file's whole content is, since a large one that did not change is exported hollow."""
        return (self._working if path in self._same_as_working else self.root) / path

    def _write_reachable(self, in_use: set[str]) -> list[str]:
        """Returns the ignored paths that got a stand-in."""
        files = self._files
        found = catalog_files(files) | (in_use & files.keys())
        self._write(found | {path for path, file in files.items() if file.mode == LINK})
        found |= files_within(files, self._linked_from(found))
        found |= self._imported_by(found)
        manifests = {path for path in found if f"/{claude_code.MANIFEST_FOLDER}/" in f"/{path}"}
        declared = SpeltPaths(manifests, self._texts(manifests))
        folders = {folder for path in files for folder in folders_above(path)}
        # A manifest can name any folder as the home of its commands or agents.
        homes = set(filter(declared.lead_to, folders)) - declared.starts
        found |= {path for path in files_within(files, homes) if path.endswith(".md")}
        found |= set(filter(declared.lead_to, files))
        self._write(found)
        targets = map(os.fsencode, self._links.values())
        texts = self._texts(path for path in found if path.lower().endswith((".md", ".json")))
        spelt = SpeltPaths(found, [*texts, *targets])
        self._write(
            {path for path in files if spelt.lead_to(path) or path.rpartition("/")[0] in spelt.starts}
        )
        for folder in filter(spelt.lead_to, folders):
            with suppress(OSError):
                (self.root / folder).mkdir(parents=True, exist_ok=True)
        ignored = set(ignored_paths(self._working)) - {"."} - folders - files.keys()
        # The `include` option can bring in files that no commit has. They are no one's change.
        included = files_within(in_use - files.keys(), ignored)
        self._files |= {path: Tracked("", "", self._working, is_untouched=True) for path in included}
        self._write(included)
        ignored -= included | {folder for path in included for folder in folders_above(path)}
        return [path for path in sorted(ignored) if self._stand_in(path, spelt)]

    def _imported_by(self, paths: set[str]) -> set[str]:
        """What the instruction files among these paths may import."""
        imported: set[str] = set()
        fresh = set(filter(is_instruction, paths))
        for _ in range(claude_code.IMPORT_HOPS + 1):
            targets = {
                posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
                for path in fresh
                for text in self._texts([path])
                for written in imports_in(readable_text(text))
            }
            fresh = (targets & self._files.keys()) - imported
            imported |= fresh
            self._write(fresh)
        return imported

    def _linked_from(self, paths: set[str]) -> set[str]:
        """Where the symbolic links among these paths lead, and the links found there."""
        targets: set[str] = set()
        links = self._links.keys() & paths
        while fresh := {self._target(link) for link in links} - targets:
            targets |= fresh
            links = files_within(self._links, fresh)
        return targets

    def _target(self, link: str) -> str:
        path = self._links[link]
        return posixpath.normpath(posixpath.join(posixpath.dirname(link), path))

    def _texts(self, paths: Iterable[str]) -> Iterator[bytes]:
        for path in paths:
            with suppress(OSError), open(self.root / path, "rb") as file:
                yield file.read(limits.FILE_BYTES)

    def _stand_in(self, path: str, spelt: SpeltPaths) -> bool:
        """An ignored file is in no commit, yet a link to it is as sound in the base as it is now."""
        if not spelt.lead_to(path):
            return False
        working, copy = self._working / path, self.root / path
        with suppress(OSError):
            copy.parent.mkdir(parents=True, exist_ok=True)
            if working.is_dir() and not working.is_symlink():
                copy.mkdir(exist_ok=True)
                for name in os.listdir(working):
                    self._stand_in(f"{path}/{name}", spelt)
            else:
                copy.touch()
        return True

    def _write(self, paths: set[str]) -> None:
        files = {path: self._files[path] for path in sorted(paths - self._written)}
        self._written |= paths
        stored = [file for file in files.values() if not file.is_untouched and file.mode != SUBMODULE]
        blobs = history.read_blobs(stored)
        for path, file in files.items():
            # Names that clash on this disk, as they can where case is ignored, clash in a checkout too.
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                self._write_file(path, file, blobs.get(file.object_id, b""))

    def _write_file(self, path: str, file: Tracked, blob: bytes) -> None:
        working, copy = self._working / path, self.root / path
        if file.is_untouched and not os.path.lexists(working):
            return  # left out of a sparse checkout
        copy.parent.mkdir(parents=True, exist_ok=True)
        if file.mode == SUBMODULE:
            copy.mkdir(exist_ok=True)
        elif file.is_untouched and working.is_symlink():
            self._add_link(path, os.readlink(working))
        elif file.is_untouched or _is_checkout_of(working, blob):
            # The working copy has been through the line-end conversion and filters that the blob has not.
            self._same_as_working.add(path)
            _copy(working, copy)
        elif file.mode == LINK:
            self._add_link(path, os.fsdecode(blob))
        else:
            copy.write_bytes(blob)

    def _add_link(self, path: str, target: str) -> None:
        if Path(target).is_relative_to(self._working):
            target = os.path.relpath(target, (self._working / path).parent)
        self._links[path] = target

    def _write_links(self) -> None:
        """Last, so that nothing is ever written through one."""
        for path, target in self._links.items():
            with suppress(OSError, ValueError):
                (self.root / path).symlink_to(target)


def _is_checkout_of(working: Path, blob: bytes) -> bool:
    if working.is_symlink() or not working.is_file():
        return False
    with suppress(OSError), working.open("rb") as file:
        if (pointer := _LFS_POINTER.match(blob)) and file.read(len(blob) + 1) != blob:
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest() == pointer[1].decode()
        file.seek(0)
        content = file.read(2 * len(blob) + 1)
        return blob in (content, content.replace(b"\r\n", b"\n"))
    return False


def _copy(working: Path, copy: Path) -> None:
    with suppress(PermissionError):
        size = working.stat().st_size
        if size <= limits.FILE_BYTES:
            shutil.copyfile(working, copy)
            return
        with copy.open("wb") as file:
            file.truncate(size)  # a scan looks no further than the size of such a file
