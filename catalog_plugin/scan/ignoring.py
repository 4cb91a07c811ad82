"""Which paths `.gitignore`, `exclude` and `include` keep out of the catalog, or in it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from catalog_plugin import git
from catalog_plugin.errors import CatalogError
from catalog_plugin.project import Project
from catalog_plugin.scan.encoding import decode
from catalog_plugin.scan.tree import Tree, UnreadableError, folders_above, join

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    # A spec, with what to cut from a path's start and what to put there, to make it relative to its file.
    _Rules = tuple[tuple[GitIgnoreSpec, int, str], ...]

IGNORED = "ignored by git"
EXCLUDED = "excluded in the options"


class Ignoring:
    def __init__(self, tree: Tree, project: Project) -> None:
        self._tree = tree
        self._honour_gitignore = project.honour_gitignore
        self._include_patterns = project.options.include
        self._include = _option_spec("include", project.options.include)
        self._exclude = _option_spec("exclude", project.options.exclude)
        self._rules: dict[str, _Rules] = {}
        self._ignored_folders: dict[str, bool] = {"": False}

    def reason(self, path: str, *, folder: bool = False) -> str | None:
        """Why a path must not be read or published."""
        if ".git" in path.split("/"):
            return IGNORED
        if self._exclude and self._exclude.match_file(path + "/" * folder):
            return EXCLUDED
        if not self._honour_gitignore or not self._is_ignored(path, folder) or path in self._tracked:
            return None
        return None if (self.may_include_below(path) if folder else self.includes(path)) else IGNORED

    def includes(self, path: str) -> bool:
        return bool(self._include and self._include.match_file(path))

    def may_include_below(self, folder: str) -> bool:
        name = folder.rpartition("/")[2]
        return self.includes(folder + "/") or any(
            name in pattern.split("/") or folder.startswith(pattern.lstrip("/").partition("*")[0] or "/")
            for pattern in self._include_patterns
        )

    def _is_ignored(self, path: str, folder: bool) -> bool:
        if folder and path in self._ignored_folders:
            return self._ignored_folders[path]
        parent = path.rpartition("/")[0]
        ignored = self._is_ignored(parent, True) or self._matches(parent, path + "/" * folder)
        if folder:
            self._ignored_folders[path] = ignored
        return ignored

    def _matches(self, parent: str, path: str) -> bool:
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

    @cached_property
    def _tracked(self) -> set[str]:
        """Files that git tracks although a pattern matches them, with their folders."""
        answer = git.ask(self._tree.root, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
        return {path for file in (answer or "").split("\0") for path in (file, *folders_above(file)) if path}


def _spec(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import, and many scans have no pattern

    return GitIgnoreSpec.from_lines(lines)


def _option_spec(name: str, patterns: tuple[str, ...]) -> "GitIgnoreSpec | None":
    try:
        return _spec(pattern.removeprefix("./") for pattern in patterns) if patterns else None
    except Exception as error:  # pathspec raises its own errors and those of `re`
        raise CatalogError(f"Option `{name}`: {error}") from None


def _gitignore_spec(data: bytes) -> "GitIgnoreSpec":
    lines = decode(data).readable.splitlines()
    with suppress(Exception):
        return _spec(lines)
    valid = []
    for line in lines:  # git passes over a line that it cannot read
        with suppress(Exception):
            _spec([line])
            valid.append(line)
    return _spec(valid)
