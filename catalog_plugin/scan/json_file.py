"""JSON files that Claude Code reads: manifests, settings, hooks and servers."""

import hashlib
import json
import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from catalog_plugin.claude.structured_files import Token, Trail, value_in
from catalog_plugin.core import limits
from catalog_plugin.core.findings import Problem, RuleName
from catalog_plugin.core.source import Fields
from catalog_plugin.scan.encoding import client_text, encoding_problem, readable_text
from catalog_plugin.scan.ignoring import EXCLUDED, Ignoring
from catalog_plugin.scan.tree import UNUSABLE, Node, Tree, UnreadableError

_DECODER = json.JSONDecoder(parse_int=float)
_FIX = "Make it a file that holds one JSON object, without comments or trailing commas."
_TOKEN = re.compile(r"[^\s,:]")
_SURROGATE_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_Members = dict[str | int, tuple[int, int]]
"""By key or index, where the key starts and where the value does."""


@dataclass(frozen=True)
class JsonFile:
    path: str
    text: str = ""
    data: Fields = field(default_factory=dict)
    usable: bool = True
    """Whether Claude Code can parse it."""
    problems: tuple[Problem, ...] = ()
    readable: "JsonFile | None" = None
    """The same file as people read it, if it is not UTF-8."""
    _members: dict[int, _Members] = field(default_factory=dict, compare=False)

    @property
    def holds_object(self) -> bool:
        return self.text.lstrip().startswith("{")

    def line_at(self, trail: Trail) -> int:
        return bisect_left(self._line_ends, self._start_of(trail)) + 1

    def lines_of(self, trail: Trail) -> range:
        end = _DECODER.raw_decode(self.text, self._start_of(trail))[1]
        return range(self.line_at(trail), bisect_left(self._line_ends, end) + 2)

    def value_at(self, trail: Trail) -> object:
        return value_in(self.data, trail)

    def token_at(self, trail: Trail, *, of_key: bool = False) -> Token | None:
        member = self._members_at(self._start_of(trail[:-1])).get(trail[-1])
        if member is None or (of_key and isinstance(trail[-1], int)):
            return None
        start = member[0 if of_key else 1]
        if self.text[start] in "{[":
            return None
        line = bisect_left(self._line_ends, start)
        column = start - self._line_ends[line - 1] - 1 if line else start
        return Token(line + 1, column, self.text[start : _DECODER.raw_decode(self.text, start)[1]])

    def _start_of(self, trail: Trail) -> int:
        position = _next_token(self.text, 0)
        for step in trail:
            if step not in self._members_at(position):
                break
            _, position = self._members_at(position)[step]
        return position

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def _members_at(self, start: int) -> _Members:
        """Returns those of the object or list there."""
        if start in self._members:
            return self._members[start]
        members = self._members[start] = {}
        text, position = self.text, _next_token(self.text, start + 1)
        while text.startswith(("{", "["), start) and text[position] not in "}]":
            key, value_start = len(members), position
            if text[start] == "{":
                key, key_end = _DECODER.raw_decode(text, position)
                value_start = _next_token(text, key_end)
            members[key] = position, value_start
            position = _next_token(text, _DECODER.raw_decode(text, value_start)[1])
        return members


def _next_token(text: str, position: int) -> int:
    found = _TOKEN.search(text, position)
    return found.start() if found else position


def parse_json(path: str, saved: bytes, decode: Callable[[bytes], str] = client_text) -> JsonFile:
    """What is no object stands in `data` below the file's name, and for what is no JSON its digest."""
    # A lone surrogate is valid JSON, but cannot be written to a page.
    text = _SURROGATE_ESCAPES.sub(lambda found: "\ufffd" if found[1] else found[0], decode(saved))
    name = posixpath.basename(path)
    try:
        value = _bounded(json.loads(text, parse_int=float), limits.YAML_DEPTH)
    except json.JSONDecodeError as error:
        fault = _not_used(path, f"is not valid JSON ({error.msg}, column {error.colno})", error.lineno)
    except RecursionError:
        fault = _not_used(path, "nests too deeply")
    else:
        if isinstance(value, dict):
            return JsonFile(path, text, value, usable=0 not in saved)
        fault = _not_used(path, "does not hold a JSON object")
        return JsonFile(path, text, {name: value}, usable=0 not in saved, problems=(fault,))
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return JsonFile(path, "", {name: digest}, usable=False, problems=(fault,))


def _not_used(path: str, cause: str, line: int = 1) -> Problem:
    return Problem("invalid-manifest", path, line, f"The file {cause}, so it was not used.", _FIX)


def _bounded(value: object, depth: int) -> object:
    if isinstance(value, dict | list) and not depth:
        return json.dumps(value, sort_keys=True)
    if isinstance(value, dict):
        return {key: _bounded(item, depth - 1) for key, item in value.items()}
    return [_bounded(item, depth - 1) for item in value] if isinstance(value, list) else value


class JsonReader:
    """Parses each file once, and collects the problems of all."""

    def __init__(self, tree: Tree, ignoring: Ignoring, problems: list[Problem]) -> None:
        self.tree, self.ignoring, self.problems = tree, ignoring, problems
        self.as_saved = cache(self._parse)
        self.paths: set[str] = set()
        """Of the files that `read` gave, as they were written."""

    def read(self, written: str, rule: RuleName = "invalid-manifest") -> JsonFile | None:
        """Returns a file that has to hold an object, or None if it is absent, ignored or excluded."""
        if self.is_excluded(written) or not (file := self.load(written)):
            return None
        if written not in self.paths:
            self.paths.add(written)
            self.problems += (
                replace(problem, rule=rule) if problem.rule == "invalid-manifest" else problem
                for problem in file.problems
            )
        return file if file.holds_object else replace(file, data={}, usable=False)

    def load(self, written: str) -> JsonFile | None:
        """Returns even an excluded file, and reports none of its problems."""
        node = self.tree.find(written)
        if any(map(self.ignoring.is_ignored, (node.written, node.path))) or ".git" in node.path.split("/"):
            return None
        if node.kind == "outside" and self.tree.find(posixpath.dirname(written)).kind == "outside":
            return None  # The folder has the finding.
        file = self.as_saved(written)
        return file and (file.readable or file)

    def _parse(self, written: str) -> JsonFile | None:
        """Returns even an ignored file, as Claude Code decodes it. One that is unread still has a digest."""
        node = self.tree.find(written)
        if node.kind == "missing":
            return None
        if node.kind != "file":
            fault = _not_used(node.path, f"is {UNUSABLE.get(node.kind, 'a folder')}")
            return replace(parse_json(node.path, node.kind.encode()), problems=(fault,))
        try:
            saved = self.tree.read(node.path)
        except UnreadableError as error:
            saved = f"unread {self.tree.digest(node.path)}".encode()
            return replace(parse_json(node.path, saved), problems=(error.problem,))
        readable = None
        if garbled := encoding_problem(node.path, saved):
            readable = parse_json(node.path, saved, readable_text)
            readable = replace(readable, problems=(garbled, *readable.problems))
        return replace(parse_json(node.path, saved), readable=readable)

    def is_excluded(self, written: str) -> bool:
        node = self.tree.find(written)
        return EXCLUDED in (self.ignoring.reason(node.written), self.ignoring.reason(node.path))

    def report(
        self, rule: RuleName, file: JsonFile, trail: Trail, message: str, fix: str, subject: str
    ) -> Problem:
        self.problems.append(Problem(rule, file.path, file.line_at(trail), message, fix, subject=subject))
        return self.problems[-1]

    def named_path(self, file: JsonFile, trail: Trail, folder: str, written: str) -> Node | Problem:
        """Returns what a manifest points to, or the problem, which it also reports."""
        node = self.tree.find(posixpath.join(folder, written))
        if node.kind in ("file", "folder"):
            return node
        if node.kind == "outside":
            message = f"`{written}` leads outside the scanned folder, so it was not read."
            fix = "Keep the files inside the repository."
            return self.report("path-outside-root", file, trail, message, fix, written)
        message = f"`{written}` does not exist, so nothing loads from it."
        fix = "Correct the path, or remove it."
        return self.report("manifest-path-missing", file, trail, message, fix, written)
