"""Tries each piece of advice before it is given, so that advice and findings cannot disagree."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from catalog_plugin.analysis.advice_wording import worded
from catalog_plugin.analysis.catalog import Analysis
from catalog_plugin.model import Plan, Problem, RuleName, Skill
from catalog_plugin.rules.registry import rule
from catalog_plugin.scan.naming import Named

_BREAK_A_FORK: frozenset[RuleName] = frozenset({
    "empty-body", "fork-cannot-ask", "fork-does-not-stack", "fork-lacks-tool",
    "fork-needs-arguments", "missing-plugin-agent", "unknown-agent", "unsuitable-fork",
})  # fmt: skip


def vetted(analysis: Analysis, problems_of: Callable[[Skill, Named], Iterable[Problem]]) -> Analysis:
    def warnings(skill: Skill, file: Named) -> set[RuleName]:
        return {problem.rule for problem in problems_of(skill, file) if rule(problem.rule).severity != "info"}

    def vet(skill: Skill, file: Named) -> Skill:
        plan, forks = skill.advice.plan, skill.execution.mode == "fork"
        if not (plan.edit or forks):
            return skill
        now = warnings(skill, file)
        if plan.edit:
            # Nobody can edit the keys of a frontmatter that Claude Code does not read as written.
            blocked = {
                problem.rule
                for problem in skill.source.problems
                if rule(problem.rule).severity == "error" or problem.rule == "duplicate-key"
            }
            after = warnings(*analysis.advised[skill.path])
            blocked |= after - now
            if not blocked and (left := after & _BREAK_A_FORK):
                return replace(skill, advice=worded(replace(plan, blocked_by=tuple(sorted(left)))))
        else:
            blocked = now & _BREAK_A_FORK
        if not blocked:
            return skill
        held = Plan("mend-fork", agent=plan.agent) if forks else Plan("hold-back")
        return replace(skill, advice=worded(replace(held, blocked_by=tuple(sorted(blocked)))))

    entries = (
        (vet(entry, file) if isinstance(entry, Skill) else entry, file) for entry, file in analysis.entries
    )
    return replace(analysis, entries=tuple(entries))
