"""The real files on both sides, and which of their texts may be shown."""

import filecmp
import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from catalog_plugin.changes.export import Export
from catalog_plugin.changes.model import FileChange
from catalog_plugin.client import secrets
from catalog_plugin.config import limits
from catalog_plugin.config.project import Project
from catalog_plugin.scan.clutter import is_clutter, is_hidden
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.ignoring import Exclusions
from catalog_plugin.scan.tree import folders_above


class Files:
    def __init__(self, base: Export, project: Project) -> None:
        self._base, self._working = base, project.root
        self.exclusions = Exclusions(project.options.exclude)
        self._below: dict[str, list[str]] = {}
        left_out = Exclusions(base.project.options.exclude)
        for path in sorted(path for path in base.in_doubt if not (left_out.match(path) or is_clutter(path))):
            for folder in folders_above(path):
                self._below.setdefault(folder, []).append(path)

    def between(
        self, old: Mapping[str, str], new: Mapping[str, str], *, shown: bool = True
    ) -> list[FileChange]:
        """Each side gives its paths by name."""
        changes = (
            self.change(name, old.get(name), new.get(name), shown=shown) for name in sorted({*old, *new})
        )
        return [change for change in changes if change]

    def among(self, paths: Iterable[str]) -> Iterator[FileChange]:
        """For files that neither catalog names, and that either side may lack."""
        for path in paths:
            was = path if os.path.lexists(self._base.root / path) else None
            now = path if os.path.lexists(self._working / path) else None
            if (was or now) and (change := self.change(path, was, now)):
                yield change

    def in_doubt_below(self, folder: str) -> list[str]:
        return self._below.get(folder, [])

    def change(self, name: str, was: str | None, now: str | None, *, shown: bool = True) -> FileChange | None:
        old = self._base.real_file(was) if was else None
        new = self._working / now if now else None
        if old and new and _is_same(old, new):
            return None
        before, after, path = _text(old), _text(new), str(now or was)
        if old and new and before is not None and before == after:
            return None  # only the line ends differ
        texts = None
        is_private = is_hidden(name) or any(map(self.exclusions.match, filter(None, (was, now))))
        if shown and not is_private and before is not None and after is not None:
            texts = _without_secrets(path, before, after)
        return FileChange("changed" if was and now else "added" if now else "removed", name, path, texts)


def _is_same(old: Path, new: Path) -> bool:
    with suppress(OSError):
        if old.is_symlink() or new.is_symlink():
            # The export makes a link into the repository relative.
            was, now = (os.path.normpath(new.parent / os.readlink(link)) for link in (old, new))
            return was == now
        return old == new or (old.is_dir() and new.is_dir()) or filecmp.cmp(old, new, shallow=False)
    return False


def _text(file: Path | None) -> str | None:
    """Empty for an absent side. None for a link, and for a file that is binary or too large."""
    if file is None:
        return ""
    with suppress(OSError):
        if file.is_file() and not file.is_symlink() and file.stat().st_size <= limits.FILE_BYTES:
            data = file.read_bytes()
            return readable_text(data) if file.suffix == ".md" or 0 not in data else None
    return None


def _without_secrets(path: str, before: str, after: str) -> tuple[str, str] | None:
    suffix = posixpath.splitext(path)[1]
    if suffix == ".json" and secrets.may_hold_secrets(before + after):
        return None
    return (
        (secrets.hidden_in_file(before), secrets.hidden_in_file(after))
        if suffix == ".md"
        else (before, after)
    )
