"""Reads `.gitignore` files for a folder that git cannot answer for, such as a download."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from catalog_plugin import git
from catalog_plugin.scan.encoding import client_text
from catalog_plugin.scan.tree import Tree, UnreadableError, join

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    # A spec, with what to cut from a path's start and what to put there, to make it relative to its file.
    _Rules = tuple[tuple[GitIgnoreSpec, int, str], ...]


class IgnoreFiles:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._rules: dict[str, _Rules] = {}

    def match(self, parent: str, path: str) -> bool:
        for spec, cut, prefix in self._rules_in(parent):
            verdict = spec.check_file(prefix + path[cut:]).include
            if verdict is not None:
                return verdict
        return False

    def _rules_in(self, folder: str) -> "_Rules":
        """The nearest file first, since it has the last word."""
        if folder not in self._rules:
            rules = self._rules_in(folder.rpartition("/")[0]) if folder else self._rules_above_root()
            file = join(folder, ".gitignore")
            if self._tree.size(file) and (node := self._tree.find(file)).kind == "file":
                with suppress(UnreadableError):
                    rules = ((_gitignore_spec(self._tree.read(node.path)), len(join(folder, "")), ""), *rules)
            self._rules[folder] = rules
        return self._rules[folder]

    def _rules_above_root(self) -> "_Rules":
        root, top = self._tree.root, git.top_level(self._tree.root)
        if top is None:
            return ()
        files = [(parent, parent / ".gitignore") for parent in root.parents if parent.is_relative_to(top)]
        rules = []
        for folder, file in [*files, (top, top / ".git/info/exclude")]:
            with suppress(OSError):
                data = file.read_bytes() if file.is_file() else b""
                if all(line.startswith(b"#") or not line for line in data.splitlines()):
                    continue
                spec = _gitignore_spec(data)
                prefix = "" if folder == root else root.relative_to(folder).as_posix() + "/"
                # Whoever names an ignored folder as the root wants it scanned.
                if not (prefix and spec.match_file(prefix)):
                    rules.append((spec, 0, prefix))
        return tuple(rules)


def spec_of(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import, and many scans have no pattern

    return GitIgnoreSpec.from_lines(lines)


def _gitignore_spec(data: bytes) -> "GitIgnoreSpec":
    lines = client_text(data).splitlines()
    with suppress(Exception):
        return spec_of(lines)
    valid = []
    for line in lines:  # git passes over a line that it cannot read
        with suppress(Exception):
            spec_of([line])
            valid.append(line)
    return spec_of(valid)
