"""Who owns a file, by the repository's CODEOWNERS, read as GitHub or GitLab reads it."""

import glob
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from catalog_plugin.core import git, remotes
from catalog_plugin.scan.encoding import client_text
from catalog_plugin.scan.tree import Tree, folders_above

# Each host reads only the first of its files that exists.
_GITHUB_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_GITLAB_FILES = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
FILES = (*_GITHUB_FILES, *_GITLAB_FILES)
_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d+\])?")
_WORD = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"(?<![\w@.+-])(?:@@?|[\w.+-]+@)[\w./-]*[\w-]")
_NOT_ON_GITHUB = re.compile(r"^!|^\\#|(?<!\\)[\[\]]")
_ANY_FOLDERS = "**"


class _Rule(NamedTuple):
    number: int
    parts: tuple[str, ...]
    """A pattern for each name in a file's path, from the top of the repository."""
    owners: tuple[str, ...]
    section: int = 0
    excludes: bool = False


class CodeOwners:
    def __init__(self, tree: Tree, top: Path | None, address: Callable[[], str | None]) -> None:
        self._prefix = git.prefix_from(top, tree.root)
        self._by_folder: dict[str, list[_Rule]] = defaultdict(list)
        """By the folder that a pattern is tied to, so that a path meets few of them."""
        for rule in _rules(Tree(top) if top and self._prefix else tree, address):
            folders = takewhile(lambda part: glob.escape(part) == part, rule.parts[:-1])
            self._by_folder["/".join(folders)].append(rule)

    def of(self, path: str) -> str:
        # In each section the last rule that matches decides, even if it names nobody.
        path = self._prefix + path
        near = (rule for folder in folders_above(path) for rule in self._by_folder.get(folder, ()))
        matching = sorted(rule for rule in near if _matches(rule.parts, path.split("/")))
        excluded = {rule.section for rule in matching if rule.excludes}
        owners = {rule.section: rule.owners for rule in matching if rule.section not in excluded}
        return ", ".join(dict.fromkeys(owner for section in sorted(owners) for owner in owners[section]))


def _rules(tree: Tree, address: Callable[[], str | None]) -> Iterable[_Rule]:
    found = {name: _lines(tree.read_if_any(name)) for name in FILES if tree.find(name).kind == "file"}
    if found and _is_gitlab(tree, address() or "", found):
        return _gitlab_rules(next((found[name] for name in _GITLAB_FILES if name in found), ()))
    return _github_rules(next((found[name] for name in _GITHUB_FILES if name in found), ()))


def _is_gitlab(tree: Tree, address: str, found: Mapping[str, list[str]]) -> bool:
    if remotes.github_name(address):
        return False
    if remotes.forge_of(address) == "gitlab":
        return True
    # A company's own host can have any name, and then the files have to tell.
    first_file = next(iter(found))
    return first_file in _GITLAB_FILES and (
        first_file not in _GITHUB_FILES
        or tree.find(".gitlab-ci.yml").kind == "file"
        or any(map(_SECTION.match, found[first_file]))
    )


def _lines(data: bytes) -> list[str]:
    lines = map(str.strip, client_text(data).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _github_rules(lines: Iterable[str]) -> Iterator[_Rule]:
    for number, line in enumerate(lines):
        pattern, *owners = takewhile(lambda word: not word.startswith("#"), _WORD.findall(line))
        if _NOT_ON_GITHUB.search(pattern) or not all(map(_OWNER.fullmatch, owners)):
            continue  # GitHub passes over a line that it cannot read.
        parts = _parts(pattern, is_anchored="/" in pattern.rstrip("/"))
        yield _Rule(number, parts, tuple(owners))
        # A name can be a folder's. But unlike in .gitignore, `docs/*` does not reach into subfolders.
        if not pattern.endswith(("/", "/*")):
            yield _Rule(number, (*parts, _ANY_FOLDERS, "*"), tuple(owners))


def _gitlab_rules(lines: Iterable[str]) -> Iterator[_Rule]:
    # GitLab has no comments within a line: whoever is named there is an owner.
    sections, section = {"": 0}, 0
    default_owners: list[str] = []
    for number, line in enumerate(lines):
        if heading := _SECTION.match(line):
            section = sections.setdefault(heading[1].lower(), len(sections))
            default_owners = _OWNER.findall(line, heading.end())
            continue
        written = _WORD.findall(line)[0]
        pattern = written.removeprefix("!")
        owners = tuple(_OWNER.findall(line, len(written)) or default_owners)
        parts = _parts(pattern, is_anchored=pattern.startswith("/"))
        yield _Rule(number, parts, owners, section, excludes=pattern != written)


def _parts(pattern: str, *, is_anchored: bool) -> tuple[str, ...]:
    """Returns the pattern's parts in the syntax of `fnmatch`, which has no backslash."""
    pattern = re.sub(r"\\(.)", lambda escape: glob.escape(escape[1]), pattern.replace("[^", "[!"))
    pattern = pattern if is_anchored else f"{_ANY_FOLDERS}/{pattern}"
    pattern += f"{_ANY_FOLDERS}/*" if pattern.endswith("/") else ""
    return tuple(pattern.removeprefix("/").split("/"))


def _matches(parts: Sequence[str], names: Sequence[str]) -> bool:
    *folders, file = names
    depths = [0]  # How many of the folders the parts so far can stand for.
    for part in parts[:-1]:
        if part == _ANY_FOLDERS:
            depths = list(range(depths[0], len(folders) + 1))
        else:
            depths = [at + 1 for at in depths if at < len(folders) and fnmatchcase(folders[at], part)]
        if not depths:
            return False
    return len(folders) in depths and fnmatchcase(file, parts[-1])
