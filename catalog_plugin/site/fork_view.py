"""The skills that the fork page and the guides show."""

from collections.abc import Callable, Mapping
from functools import cached_property
from heapq import nlargest, nsmallest

from catalog_plugin.analysis.savings import kept_out_by_a_fork
from catalog_plugin.claude import claude_code
from catalog_plugin.core.advice import Edit
from catalog_plugin.core.document import parse_markdown
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import Finding, flattened, worst_first
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.options import Options
from catalog_plugin.fork.advice import inline_edit
from catalog_plugin.site.keep_lines import KeepLines, keep_lines
from catalog_plugin.site.views import View

_EXAMPLES, _MOST_HEADINGS = 5, 20
_FORK_RULES = frozenset({
    "context-not-fork", "edits-beyond-rewind", "fork-cannot-ask", "fork-does-not-stack", "fork-lacks-tool",
    "fork-needs-arguments", "misplaced-fork", "missing-plugin-agent", "setting-needs-fork", "unknown-agent",
    "unsuitable-fork",
})  # fmt: skip
_DOUBTS = ("doubt-fork", "check-fork", "check-agent", "mend-fork", "meant-fork")


class ForkView:
    def __init__(self, view: View, options: Options) -> None:
        self._skills, self._agents = view.catalog.skills, view.catalog.agents
        findings = worst_first(flattened(view.catalog.findings))
        self.faults = grouped((found.key, found) for found in findings if found.rule in _FORK_RULES)
        """The findings about each skill's fork, by its key. The most severe come first."""
        self._groups = grouped((self.group_of(skill), skill) for skill in self._skills)
        self.broken = sorted(self.group("broken"), key=self._harm, reverse=True)
        """The forks that look broken, worst first."""
        self.candidates = sorted(
            self.group("candidates"), key=lambda skill: -kept_out_by_a_fork(skill, options)
        )
        """The inline skills that suit a fork or seem to, by what it would save."""
        self.unconfirmed = sorted(
            self.group("unconfirmed"),
            key=lambda skill: (skill.fork.verdict == "recommended", skill.fork.sure),
        )
        """The forks with no fault found, which nobody has judged. The doubtful ones come first."""

    def group_of(self, skill: Skill) -> str | None:
        """Returns the part of the fork page that lists it."""
        action, forks = skill.advice.action, skill.execution.mode == "fork"
        if skill.not_loaded_because:
            return "unloaded" if forks else None
        if action in ("fork", "candidate"):
            return "candidates"
        # Its author's word ends a doubt, but not a finding.
        is_doubted = action == "stop-forking" or (action in _DOUBTS and skill.fork.basis != "author")
        if is_doubted or (self.faults[skill.key] and (forks or action == "meant-fork")):
            return "broken"
        if forks:
            return "confirmed" if skill.fork.is_settled else "unconfirmed"
        return None

    def group(self, name: str) -> list[Skill]:
        return self._groups[name]

    def _harm(self, skill: Skill) -> tuple[bool, ...]:
        faults, verdict = self.faults[skill.key], skill.fork
        return (
            skill.execution.mode == "fork",
            any(fault.severity == "error" for fault in faults),
            skill.advice.action == "stop-forking",
            any(fault.rule == "fork-cannot-ask" for fault in faults),
            any(fault.severity == "warning" for fault in faults),
            verdict.verdict == "unsuitable",
            bool(verdict.evidence),
            bool(faults),
            verdict.sure,
        )

    def keep_lines(self, skill: Skill) -> KeepLines:
        return keep_lines(skill, (fault.rule for fault in self.faults[skill.key]))

    def way_back(self, skill: Skill) -> Edit:
        """Returns the edit that runs a doubtful fork inline, unless its advice already does."""
        is_open = skill.fork.verdict == "unsuitable" or not skill.fork.is_settled
        if skill.execution.mode == "fork" and is_open and "context" not in skill.advice.edit.remove:
            return inline_edit(skill)
        return Edit()

    @staticmethod
    def outline(skill: Skill) -> list[str]:
        """Returns its headings, to the depth at which they are still few."""
        blocks = parse_markdown(skill.source.readable_body).blocks
        headings = [block for block in blocks if block.kind == "heading" and block.level <= 3]
        if len(headings) > _MOST_HEADINGS:
            headings = [block for block in headings if block.level <= 2]
        return [block.text for block in headings]

    @staticmethod
    def quoted(fault: Finding, skill: Skill) -> str:
        """Returns the line of the body that a finding names, unless the verdict quotes it too."""
        lines = dict(enumerate(skill.source.readable_body.split("\n"), skill.source.body_line))
        is_quoted = any(quote.line == fault.line for quote in skill.fork.evidence)
        return "" if is_quoted else lines.get(fault.line, "").strip()

    def making(self, mistake: str) -> list[Skill]:
        """Returns the skills that break a rule, or that fork despite an obstacle such as `history`."""
        return [
            skill
            for skill in self._skills
            if any(_mistake(fault, skill) == mistake for fault in self.faults[skill.key])
        ]

    def examples(self, pattern: str) -> list[Skill]:
        """Returns the reader's skills that show a pattern, the most telling first."""
        matching = filter(_PATTERNS[pattern], self._usable)
        if pattern in ("heaviest", "measured"):
            return nlargest(_EXAMPLES, matching, key=lambda skill: skill.cost.on_invoke)
        # A short skill is the easiest to learn from.
        sound = (skill for skill in matching if self.group_of(skill) != "broken")
        return nsmallest(
            _EXAMPLES, sound, key=lambda skill: (not skill.fork.is_settled, skill.cost.on_invoke)
        )

    def preloading(self) -> list[Agent]:
        """Returns examples of agents that load, and get every skill that they list."""
        agents = (agent for agent in self._agents if agent.preloads and not agent.not_loaded_because)
        whole = [agent for agent in agents if not any(item.skipped_because for item in agent.preloads)]
        return whole[:_EXAMPLES]

    @cached_property
    def _usable(self) -> list[Skill]:
        usable = [
            skill
            for skill in self._skills
            if not skill.not_loaded_because and (skill.user_invocable or skill.model_invocable)
        ]
        # A library's skills load only once they are copied, so they count where there are no others.
        return [skill for skill in usable if skill.scope != "library"] or usable


def _mistake(fault: Finding, skill: Skill) -> str | None:
    if fault.rule == "unsuitable-fork":
        return skill.fork.reason
    return "interactive" if fault.rule == "fork-cannot-ask" else fault.rule


# An example teaches, so one that rests on a verdict rests on the author or a sure review.
_PATTERNS: Mapping[str, Callable[[Skill], object]] = {
    "reference": lambda skill: skill.fork.is_settled and skill.fork.reason == "reference",
    "history": lambda skill: skill.fork.is_settled and skill.fork.reason == "history",
    "task": lambda skill: skill.fork.is_settled and skill.fork.verdict == "recommended",
    "forked": lambda skill: skill.execution.mode == "fork",
    "read-only": lambda skill: skill.execution.agent in claude_code.READ_ONLY_AGENTS,
    "custom-agent": lambda skill: skill.execution.agent_key,
    "awaited": lambda skill: skill.execution.style == "awaited",
    "with-arguments": lambda skill: skill.execution.mode == "fork" and skill.argument_hint,
    "heaviest": lambda skill: True,
    "measured": lambda skill: skill.measured,
}
