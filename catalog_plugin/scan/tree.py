"""The only way to the scanned files. Nothing outside the root gets through it."""

import hashlib
import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from io import BytesIO, FileIO
from pathlib import Path
from typing import Literal, NamedTuple

from catalog_plugin.core import limits
from catalog_plugin.core.catalog import Skipped
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.findings import Problem

NodeKind = Literal["file", "folder", "missing", "outside", "special", "misnamed"]

UNUSABLE: dict[NodeKind, str] = {
    "missing": "a broken symbolic link",
    "outside": "a link that leads outside the scanned folder",
    "special": "not a regular file",
    "misnamed": "named with bytes that are not UTF-8",
}
_UNDECODED_BYTE = re.compile("[\ud800-\udfff]")
_LFS_POINTER, _LFS_POINTER_BYTES = b"version https://git-lfs.", 1024
_STANDS_FOR_ANOTHER_PATH = 0x20000000
"""A bit in Windows' reparse tags. A junction has it, though it passes for a folder."""


class Node(NamedTuple):
    written: str
    """The path by which it was reached."""
    path: str
    """The real path."""
    kind: NodeKind

    @property
    def name(self) -> str:
        return self.written.rpartition("/")[2]

    def unusable(self, *, private: bool = False) -> Skipped:
        return Skipped(self.written, UNUSABLE[self.kind], private, unread=self.kind == "outside")

    @property
    def problem(self) -> Problem:
        """Returns why an unusable one was not read."""
        rule = "path-outside-root" if self.kind == "outside" else "unreadable-file"
        fix = "Replace it with the real files, or link to them inside the repository."
        return Problem(rule, self.written, 1, f"This is {UNUSABLE[self.kind]}, so it was not read.", fix)


class UnreadableError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def folders_above(path: str) -> Iterator[str]:
    """Yields the nearest first, and the root, which is empty, last."""
    while path:
        path = path.rpartition("/")[0]
        yield path


class Tree:
    def __init__(self, root: Path, unsaved: Mapping[str, bytes] | None = None) -> None:
        self.root, self._prefix = root, os.path.join(root, "")
        self._in_memory: Callable[[str], bytes | None] = (unsaved or {}).get
        """Returns the content that counts in place of the disk's, if any does."""
        self.unreadable_folders: dict[str, str] = {}
        self.find: Callable[[str], Node] = cache(self._find)
        self.children: Callable[[str], list[Node]] = cache(self._children)
        self.names_in: Callable[[str], frozenset[str]] = cache(self._names_in)
        # Resolving takes a look at every folder on the way, and most paths share theirs.
        self._real_folder = cache(self._real)

    def _find(self, written: str) -> Node:
        written = posixpath.normpath(written)
        written = "" if written == "." else written
        try:
            real = self._real(os.path.join(self._prefix, written))
        except (OSError, ValueError, RecursionError):
            return Node(written, written, "missing")
        if not os.path.join(real, "").startswith(self._prefix):
            return Node(written, written, "outside")
        path = real[len(self._prefix) :].replace(os.sep, "/")
        if (kind := self._kind(path) or "missing") == "missing":
            return Node(written, written, "missing")
        is_misnamed = _UNDECODED_BYTE.search(path)
        return Node(written, written, "misnamed") if is_misnamed else Node(written, path, kind)

    def _kind(self, path: str) -> NodeKind | None:
        """Returns None for a symbolic link or a junction."""
        try:
            found = os.lstat(self._prefix + path)
        except (OSError, ValueError):
            return "missing"
        mode = found.st_mode
        if stat.S_ISLNK(mode) or getattr(found, "st_reparse_tag", 0) & _STANDS_FOR_ANOTHER_PATH:
            return None
        return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "special"

    def _real(self, path: str) -> str:
        # A circle of links ends in a RecursionError. There `realpath` would leave later links unresolved.
        above, name = os.path.split(path)
        if above == path:
            return path
        folder = self._real_folder(above)
        real = os.path.normpath(os.path.join(folder, name))
        if not real.startswith(self._prefix):
            return os.path.realpath(real)
        target = self.link_target(real[len(self._prefix) :].replace(os.sep, "/"))
        return self._real(os.path.join(folder, target)) if target else real

    def _children(self, folder: str) -> list[Node]:
        """Returns those of a real folder, in name order."""
        try:
            with os.scandir(self._prefix + folder) as entries:
                paths = ((join(folder, entry.name), entry) for entry in entries)
                return sorted(self._child(path, self._listed_kind(path, entry)) for path, entry in paths)
        except OSError as error:
            self.unreadable_folders[folder] = error.strerror or "unreadable"
            return []

    def _listed_kind(self, path: str, entry: os.DirEntry[str]) -> NodeKind | None:
        if entry.is_symlink() or (entry.is_dir() and self._kind(path) is None):
            return None
        return "folder" if entry.is_dir() else "file" if entry.is_file() else "special"

    def below(self, top: str, enters: Callable[[Node], bool]) -> Iterator[tuple[str, Node]]:
        """Yields all but folders, each with the way to it from a real folder. No link leads in a circle."""
        seen, pending = {top}, [(top, "")]
        while pending:
            folder, way = pending.pop()
            for child in self.children(folder):
                if child.kind != "folder":
                    yield join(way, child.name), child
                elif child.path not in seen and not is_within(top, child.path) and enters(child):
                    seen.add(child.path)
                    pending.append((child.path, join(way, child.name)))

    def _names_in(self, folder: str) -> frozenset[str]:
        return frozenset(child.name for child in self.children(folder))

    def _child(self, path: str, kind: NodeKind | None) -> Node:
        if _UNDECODED_BYTE.search(path):
            path = os.fsencode(path).decode(errors="replace")
            return Node(path, path, "misnamed")
        return Node(path, path, kind) if kind else self.find(path)

    def is_real_folder(self, path: str) -> bool:
        return self.find(path) == (path, path, "folder")

    def exists(self, path: str) -> bool:
        """Returns True for a broken link too."""
        return os.path.lexists(self._prefix + path)

    def link_target(self, path: str) -> str | None:
        if self._kind(path) is not None:
            return None
        # Windows gives an absolute target in a long form, which would never start with the root.
        return os.readlink(self._prefix + path).replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")

    def size(self, path: str) -> int:
        content = self._in_memory(path)
        with suppress(OSError):
            return os.stat(self._prefix + path).st_size if content is None else len(content)
        return 0

    def _open(self, path: str) -> FileIO | BytesIO:
        content = self._in_memory(path)
        return open(self._prefix + path, "rb", buffering=0) if content is None else BytesIO(content)

    def first_bytes(self, path: str) -> bytes:
        with suppress(OSError), self._open(path) as file:
            return file.read(32)
        return b""

    def is_lfs_pointer(self, path: str) -> bool:
        return self.size(path) < _LFS_POINTER_BYTES and self.first_bytes(path).startswith(_LFS_POINTER)

    def read_saved(self, written: str) -> bytes | None:
        """Returns a file that a command of ours saves, however large, or None if there is none yet."""
        node = self.find(written)
        if node.kind == "missing":
            return None
        if node.kind != "file":
            raise CatalogError("it is not a file inside the scanned folder")
        try:
            with self._open(node.path) as file:
                return file.read()
        except OSError as error:
            raise CatalogError(str(error.strerror)) from None

    def read(self, path: str) -> bytes:
        """Returns the bytes of a real, regular file."""
        try:
            with self._open(path) as file:
                if self.size(path) <= limits.FILE_BYTES:
                    return file.read()
        except OSError as error:
            message, fix = f"The file cannot be read: {error.strerror}.", "Check its permissions."
            raise UnreadableError(Problem("unreadable-file", path, 1, message, fix)) from error
        message = f"The file is larger than {limits.FILE_BYTES // 2**20} MiB, so the catalog did not read it."
        raise UnreadableError(Problem("file-too-large", path, 1, message, "Split it into smaller files."))

    def read_if_any(self, written: str) -> bytes:
        """Returns nothing where the path leads to no file that can be read."""
        # Most such files are absent, which one look tells faster than resolving the path.
        if self.exists(written) and (node := self.find(written)).kind == "file":
            with suppress(UnreadableError):
                return self.read(node.path)
        return b""

    def digest(self, path: str) -> str:
        """Returns one of a real file of any size, or nothing if the file cannot be read."""
        with suppress(OSError), self._open(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
        return ""
