"""What a check gets to look at, and the decorator that makes a function a check."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from catalog_plugin.analysis.entries import Analysis
from catalog_plugin.check.full_names import FullNames
from catalog_plugin.core.entries import Entry
from catalog_plugin.core.findings import Problem, RuleName, Value, replacement, replacement_of_all, stated
from catalog_plugin.core.grouping import grouped
from catalog_plugin.scan.frontmatter_edits import removed_field, removed_items

EntryT = TypeVar("EntryT", bound=Entry, covariant=True)


class Checked(Generic[EntryT]):
    def __init__(self, entry: EntryT, analysis: Analysis, names: FullNames) -> None:
        self.entry, self.source, self.fields = entry, entry.source, entry.source.effect
        self.inspection = analysis.survey.inspections[entry.key]
        self.lookup, self.scan, self.costs = analysis.lookup, analysis.scan, analysis.costs
        self.names = names

    def problem(
        self, rule: RuleName, at: str | int | Iterable[int], message: str, fix: str, subject: str = "", /,
        **data: Value,
    ) -> Problem:  # fmt: skip
        """Returns a problem at a frontmatter key, a line, or a recurring fault's lines. See `stated`."""
        lines = self.source.line_of(at) if isinstance(at, str) else at
        return stated(rule, self.source.path, lines, message, fix, subject, **data)

    def naming(self, problem: Problem, kind: str) -> Problem:
        """Returns the problem, blamed on the skill or agent that it names if that one does not load."""
        file = self.lookup.not_loading(kind, problem.subject, self.entry)
        if not (file and file.stopped_by):
            return problem
        root = file.stopped_by
        fix = f"Make `{file.key}` load. {root.fix}"
        is_near = file.repository == self.entry.repository
        return replace(problem, fix=fix, cause=root.identity if is_near else None, correction=None)

    def replacing(self, problem: Problem, old: str, new: str | None, *, is_safe: bool = True) -> Problem:
        """Returns the problem with a correction, if each of its lines holds `old` as a word, just once."""
        word, replacements = re.compile(rf"(?<![\w:-]){re.escape(old)}(?![\w-])"), []
        for line in (problem.line, *problem.other_lines):
            text = self.text_of(line)
            found = list(word.finditer(text))
            if new is None or len(found) != 1:
                return problem
            replacements.append(replacement(text, *found[0].span(), new, line))
        is_in_body = replacements[-1].line >= self.source.body_line
        return problem.corrected_by(*replacements, is_safe=is_safe and not is_in_body)

    def removing(self, problem: Problem, *keys: str) -> Problem:
        """Returns the problem with an edit that takes these fields out, which is never safe."""
        lines = map(self.source.line_of, keys)
        edits = [edit for line in lines for edit in removed_field(self.source.frontmatter, line)]
        return problem.corrected_by(*edits, is_safe=False)

    def unlisting(self, problem: Problem, tools: Collection[str]) -> Problem:
        """Returns the problem with an unsafe edit that takes names out of an agent's `tools`."""
        if set(self.fields.tools or ()) <= set(tools):  # An empty list would give the agent every tool.
            return problem
        edits = removed_items(self.source.frontmatter, self.source.line_of("tools"), tools)
        return problem.corrected_by(*edits, is_safe=False)

    def rewriting(self, problem: Problem, edits: Iterable[tuple[int, int, int, str]]) -> Problem:
        """Returns the problem with unsafe edits to the body, each a line, a start, an end and a text."""
        by_line = grouped((line, (start, end, new)) for line, start, end, new in edits)
        joined = (replacement_of_all(self.text_of(line), line, parts) for line, parts in by_line.items())
        return problem.corrected_by(*joined, is_safe=False)

    def text_of(self, line: int) -> str:
        return self._lines.get(line, "")

    @cached_property
    def _lines(self) -> dict[int, str]:
        body = enumerate(self.source.readable_body.split("\n"), self.source.body_line)
        above = () if self.source.lost_frontmatter else enumerate(self.source.frontmatter.split("\n"), 2)
        return dict([*above, *body])


Check = Callable[[Checked[EntryT]], Iterator[Problem]]
CHECKS: list[tuple[type[Entry], Check[Any]]] = []


def checks(kind: type[EntryT]) -> Callable[[Check[EntryT]], Check[EntryT]]:
    def registered(check: Check[EntryT]) -> Check[EntryT]:
        CHECKS.append((kind, check))
        return check

    return registered
