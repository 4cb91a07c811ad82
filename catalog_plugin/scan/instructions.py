"""The files that Claude reads unasked: CLAUDE.md, rules, and their imports."""

import posixpath
import re
from collections import deque
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Settings
from catalog_plugin.core.document import parse_markdown
from catalog_plugin.core.findings import Problem, Replacement, stated
from catalog_plugin.core.source import Quote, Source
from catalog_plugin.scan import clutter
from catalog_plugin.scan.encoding import is_binary
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.scan.ignoring import IGNORED, Ignoring
from catalog_plugin.scan.tree import Tree, UnreadableError, join

_IMPORT = re.compile(r"`[^`]*`|(?<!\S)@((?:[^\s\\`#]|\\ ){1,300})")
_MAY_IMPORT = re.compile(r"@(?<![^\W_]@)")
_COMMENT_BLOCK = re.compile(r"^ {0,3}<!--(?:(?!<!--).)*?-->", re.DOTALL | re.MULTILINE)
_SENTENCE_END = ".,;:!?)"
_OTHER_TOOLS_KEYS = ("globs", "applyTo", "path")


class InstructionFile(NamedTuple):
    path: str
    paths: tuple[str, ...] = ()
    """Empty if it loads at the start."""
    imported_by: str | None = None
    text: str = ""
    """What Claude gets."""
    digest: str = ""


class InstructionReader:
    def __init__(self, tree: Tree, ignoring: Ignoring, settings: Settings, problems: list[Problem]) -> None:
        self._tree, self._ignoring, self._problems = tree, ignoring, problems
        self._excluded = settings.excluded_instructions
        self._found: dict[str, InstructionFile] = {}

    def read(self, nested: Iterable[str]) -> tuple[InstructionFile, ...]:
        """`nested` are the CLAUDE.md files of subfolders."""
        at_top = [
            name
            for name in claude_code.MEMORY_FILES
            if self._tree.find(name).kind != "missing" and self._ignoring.reason(name) != IGNORED
        ]
        at_start = (*(at_top or claude_code.FALLBACK_MEMORY_FILES), claude_code.LOCAL_MEMORY_FILE)
        self._follow(map(InstructionFile, (*at_start, *self._rules())))
        folders = {
            path: posixpath.dirname(path).removesuffix(claude_code.PROJECT_FOLDER).rstrip("/")
            for path in nested
        }
        self._follow(
            InstructionFile(path, (f"{folder}/**",))
            for path, folder in folders.items()
            if folder and not clutter.reason_to_leave_out(folder)
        )
        return tuple(sorted(self._found.values(), key=lambda file: (bool(file.paths), file.path)))

    def _follow(self, starts: Iterable[InstructionFile]) -> None:
        pending = deque((file, 0, 1) for file in starts)
        while pending:
            file, hops, line = pending.popleft()
            path = self._usable(file.path)
            if path is None or path in self._found:
                continue
            if hops > claude_code.IMPORT_HOPS:
                message = f"`{path}` is more than {claude_code.IMPORT_HOPS} imports deep, so it is not read."
                self._not_attached(str(file.imported_by), line, message, "Import it from CLAUDE.md.", path)
            elif source := self._source(path):
                is_rule = file.path.startswith(claude_code.RULES_FOLDER + "/") and not hops
                paths = self._narrowed_to(source) if is_rule else file.paths
                text = _COMMENT_BLOCK.sub("", source.body)
                self._found[path] = InstructionFile(path, paths, file.imported_by, text, source.digest)
                for at, target in self._imports(source):  # Even a narrowed rule's imports load at the start.
                    pending.append((InstructionFile(target, file.paths, path), hops + 1, at))

    def _usable(self, written: str) -> str | None:
        node = self._tree.find(written)
        if self._ignoring.keeps_out(node):
            return None
        if node.kind == "outside" and self._tree.find(posixpath.dirname(written)).kind == "folder":
            self._problems.append(node.problem)
        is_excluded = any(fnmatchcase(f"/{node.written}", pattern) for pattern in self._excluded)
        return node.path if node.kind == "file" and not is_excluded else None

    def _source(self, path: str) -> Source | None:
        try:
            data = self._tree.read(path)
        except UnreadableError as error:
            self._problems.append(error.problem)
            return None
        if is_binary(path, data):
            return None
        source = read_source(path, data)
        self._problems += (problem for problem in source.problems if problem.rule == "not-utf8")
        return source

    def _rules(self) -> Iterator[str]:
        top = self._tree.find(claude_code.RULES_FOLDER)
        for name, child in self._tree.below(top.path, lambda _: True) if top.kind == "folder" else ():
            if name.endswith(".md"):
                yield join(top.written, name)
            elif name.endswith(".mdc") and self._usable(join(top.written, name)):
                message = "Claude Code does not load it: a rule's name ends in `.md`."
                fix = "Rename it to `.md`, and write `paths` in place of `globs`."
                self._problems.append(Problem("file-not-loaded", child.path, 1, message, fix))

    def _narrowed_to(self, rule: Source) -> tuple[str, ...]:
        paths = rule.effect.paths
        if any(pattern.removesuffix("/**") != "**" for pattern in paths):
            return paths
        key = next((key for key in _OTHER_TOOLS_KEYS if key in rule.intent.filled_keys), None)
        if key and not paths:
            message = "Claude Code ignores `{key}`, so this rule is in every conversation."
            fix = "Rename `{key}` to `paths`."
            problem = stated("rule-always-loads", rule.path, rule.line_of(key), message, fix, key=key)
            # It is unsafe, since the other tool reads that key.
            renamed = Replacement(problem.line, 0, f"{key}:", "paths:", "paths: …")
            self._problems.append(
                problem if "paths" in rule.effect.keys else problem.corrected_by(renamed, is_safe=False)
            )
        elif rule.lost_frontmatter and "paths" in rule.intent.keys:
            message = (
                "Its frontmatter cannot be read, so `paths` is lost and this rule is in every conversation."
            )
            fix = "Start the file with the frontmatter, and put each pattern in quotes."
            self._problems.append(Problem("rule-always-loads", rule.path, 1, message, fix))
        return ()

    def _imports(self, source: Source) -> Iterator[tuple[int, str]]:
        for line, written in _written_imports(source):
            if written.startswith(("~", "/")):
                continue  # These are the reader's personal files.
            node = self._tree.find(posixpath.join(posixpath.dirname(source.path), written))
            if node.kind == "file":
                yield line, node.written
            elif node.kind == "missing" and written.endswith(".md") and ".local." not in written:
                message = f"`@{written}` names no file from this file's folder, so nothing is imported."
                fix = "Write the path from there, or add the file."
                self._not_attached(source.path, line, message, fix, written)

    def _not_attached(self, path: str, line: int, message: str, fix: str, subject: str) -> None:
        self._problems.append(Problem("attachment-not-found", path, line, message, fix, subject=subject))


def _written_imports(source: Source) -> Iterator[Quote]:
    body = source.readable_body
    for block in parse_markdown(body, source.body_line).blocks if _MAY_IMPORT.search(body) else ():
        for offset, text in enumerate(block.text.split("\n") if block.kind != "html" else ()):
            for found in _IMPORT.finditer(text):
                if written := (found[1] or "").replace("\\ ", " ").rstrip(_SENTENCE_END):
                    yield Quote(block.line + offset, written)
