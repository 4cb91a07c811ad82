"""Tries each piece of advice before it is given, so that advice and findings cannot disagree."""

from dataclasses import replace

from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.check.checker import Checker
from catalog_plugin.check.registry import rule
from catalog_plugin.core.advice import Advice
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.findings import RuleName
from catalog_plugin.fork.advice import advised, after_edit

_BREAK_A_FORK: frozenset[RuleName] = frozenset({
    "empty-body", "fork-cannot-ask", "fork-does-not-stack", "fork-lacks-tool",
    "fork-needs-arguments", "missing-plugin-agent", "unknown-agent", "unsuitable-fork",
})  # fmt: skip


def with_tried_advice(assessed: Skill, lookup: NameLookup, checker: Checker) -> Skill:
    def warnings(version: Skill) -> set[RuleName]:
        return {found.rule for found in checker.of_entry(version) if rule(found.rule).severity != "info"}

    skill = advised(assessed, lookup)
    advice, forks = skill.advice, skill.execution.mode == "fork"
    if advice.edit:
        # Nobody can edit the keys of a frontmatter that Claude Code does not read as written.
        blocked = {
            problem.rule
            for problem in skill.source.problems
            if rule(problem.rule).severity == "error" or problem.rule == "duplicate-key"
        }
        if after := warnings(advised(after_edit(assessed, advice.edit, lookup), lookup)):
            blocked |= after - warnings(skill)
        if not blocked and (left := after & _BREAK_A_FORK):
            return replace(skill, advice=replace(advice, blocked_by=tuple(sorted(left))))
    else:
        blocked = warnings(skill) & _BREAK_A_FORK if forks else set()
    if not blocked:
        return skill
    held = Advice("mend-fork", agent=advice.agent) if forks else Advice("hold-back")
    return replace(skill, advice=replace(held, blocked_by=tuple(sorted(blocked))))
