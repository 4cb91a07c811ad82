"""Who owns a file, by the repository's CODEOWNERS."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from catalog_plugin import git
from catalog_plugin.scan.encoding import client_text
from catalog_plugin.scan.ignore_files import spec_of
from catalog_plugin.scan.tree import Tree, UnreadableError, folders_above

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = re.compile(r"\^?\[[^\]]+\](?:\[\d+\])?(?=\s|$)")
_WORD = re.compile(r"(?:\\.|\S)+")
_LITERAL_FOLDER = re.compile(r"(?:[^/*?\[\\]+/)*")


class _Rule(NamedTuple):
    number: int
    pattern: str
    owners: str


class CodeOwners:
    def __init__(self, top: Path, root: Path) -> None:
        self._prefix = git.prefix_from(top, root)
        self._by_folder: dict[str, list[_Rule]] = defaultdict(list)
        """By the folder that a pattern is tied to, so that a path meets few of them."""
        section_owners: list[str] = []  # GitLab's
        for number, line in enumerate(_text(Tree(top)).splitlines()):
            words = _WORD.findall(re.sub(r"(?<!\S)#.*", "", _SECTION.sub("", line, count=1)))
            if _SECTION.match(line):
                section_owners = words
            elif words:
                pattern, *owners = words
                tied = _LITERAL_FOLDER.match(pattern.lstrip("/")) if "/" in pattern.rstrip("/") else None
                rule = _Rule(number, pattern, ", ".join(owners or section_owners))
                self._by_folder[tied[0].rstrip("/") if tied else ""].append(rule)

    def of(self, path: str) -> str:
        """The last rule that matches decides, even if it names nobody."""
        path = self._prefix + path
        rules = (rule for folder in folders_above(path) for rule in self._by_folder.get(folder, ()))
        return next((rule.owners for rule in sorted(rules, reverse=True) if _matches(rule.pattern, path)), "")


def _text(tree: Tree) -> str:
    node = next((node for node in map(tree.find, _FILES) if node.kind == "file"), None)
    with suppress(UnreadableError):
        return client_text(tree.read(node.path)) if node else ""
    return ""


def _matches(pattern: str, path: str) -> bool:
    # Unlike in .gitignore, `docs/*` does not reach into subfolders.
    if pattern.endswith("/*") and "**" not in pattern and pattern.lstrip("/").count("/") != path.count("/"):
        return False
    spec = _spec(pattern)
    return bool(spec and spec.match_file(path))


@cache
def _spec(pattern: str) -> "GitIgnoreSpec | None":
    try:
        return spec_of([pattern])
    except (ValueError, re.error):  # the hosts pass over such a line too
        return None
