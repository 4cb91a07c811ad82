"""What a check gets to look at, and the decorators that make a function a check."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from catalog_plugin.analysis.costs import FileCosts
from catalog_plugin.analysis.inspection import Inspection
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.check.server_names import ServerNames
from catalog_plugin.core.entries import Agent, Entry, Skill
from catalog_plugin.core.findings import Problem, RuleName, Value, replacement, replacement_of_all, stated
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.options import Options
from catalog_plugin.core.source import Frontmatter
from catalog_plugin.scan.frontmatter_edits import removed_field, removed_items
from catalog_plugin.scan.repository import Scan

EntryT = TypeVar("EntryT", bound=Entry, covariant=True)


@dataclass(frozen=True)
class Checked(Generic[EntryT]):
    entry: EntryT
    inspection: Inspection
    lookup: NameLookup
    scan: Scan
    costs: FileCosts
    servers: ServerNames
    options: Options

    @property
    def fields(self) -> Frontmatter:
        return self.entry.source.effect

    def problem(
        self, rule: RuleName, at: str | int | Iterable[int], message: str, fix: str, subject: str = "", /,
        **data: Value,
    ) -> Problem:  # fmt: skip
        """Returns a problem at a frontmatter key, a line, or a recurring fault's lines. See `stated`."""
        source = self.entry.source
        lines = source.line_of(at) if isinstance(at, str) else at
        return stated(rule, source.path, lines, message, fix, subject, **data)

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
        is_in_body = replacements[-1].line >= self.entry.source.body_line
        return problem.corrected_by(*replacements, is_safe=is_safe and not is_in_body)

    def removing(self, problem: Problem, *keys: str) -> Problem:
        """Returns the problem with an edit that takes these fields out, which is never safe."""
        source = self.entry.source
        edits = [edit for key in keys for edit in removed_field(source.frontmatter, source.line_of(key))]
        return problem.corrected_by(*edits, is_safe=False)

    def unlisting(self, problem: Problem, tools: Collection[str]) -> Problem:
        """Returns the problem with an unsafe edit that takes names out of an agent's `tools`."""
        source = self.entry.source
        if set(self.fields.tools or ()) <= set(tools):  # An empty list would give the agent every tool.
            return problem
        edits = removed_items(source.frontmatter, source.line_of("tools"), tools)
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
        source = self.entry.source
        lines = dict(enumerate(source.readable_body.split("\n"), source.body_line))
        return (
            lines if source.lost_frontmatter else dict(enumerate(source.frontmatter.split("\n"), 2)) | lines
        )


SKILL_CHECKS: list[Callable[[Checked[Any]], Iterator[Problem]]] = []
AGENT_CHECKS: list[Callable[[Checked[Any]], Iterator[Problem]]] = []
SkillCheck = TypeVar("SkillCheck", bound=Callable[[Checked[Skill]], Iterator[Problem]])
AgentCheck = TypeVar("AgentCheck", bound=Callable[[Checked[Agent]], Iterator[Problem]])


def on_skills(check: SkillCheck) -> SkillCheck:
    SKILL_CHECKS.append(check)
    return check


def on_agents(check: AgentCheck) -> AgentCheck:
    AGENT_CHECKS.append(check)
    return check
