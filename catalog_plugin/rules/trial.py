"""Tries each piece of advice before it is given, so that advice and findings cannot disagree."""

from dataclasses import replace

from catalog_plugin.analysis.advice_wording import worded
from catalog_plugin.analysis.catalog import Proposal
from catalog_plugin.model import Plan, Profile, RuleName, Skill
from catalog_plugin.rules.checker import Checker
from catalog_plugin.rules.registry import rule
from catalog_plugin.scan.naming import Named

_BREAK_A_FORK: frozenset[RuleName] = frozenset({
    "empty-body", "fork-cannot-ask", "fork-does-not-stack", "fork-lacks-tool",
    "fork-needs-arguments", "missing-plugin-agent", "unknown-agent", "unsuitable-fork",
})  # fmt: skip


def advised(skill: Profile, file: Named, proposal: Proposal, checker: Checker) -> Skill:
    return Skill(**vars(skill), advice=worded(_tried(skill, file, proposal, checker)))


def _tried(skill: Profile, file: Named, proposal: Proposal, checker: Checker) -> Plan:
    plan, forks = proposal.plan, skill.execution.mode == "fork"

    def warnings(profile: Profile, named: Named) -> set[RuleName]:
        problems = checker.of_entry(profile, named, plan)
        return {problem.rule for problem in problems if rule(problem.rule).severity != "info"}

    if proposal.after:
        # Nobody can edit the keys of a frontmatter that Claude Code does not read as written.
        blocked = {
            problem.rule
            for problem in skill.source.problems
            if rule(problem.rule).severity == "error" or problem.rule == "duplicate-key"
        }
        after = warnings(*proposal.after)
        blocked |= after - warnings(skill, file)
        if not blocked and (left := after & _BREAK_A_FORK):
            return replace(plan, blocked_by=tuple(sorted(left)))
    else:
        blocked = warnings(skill, file) & _BREAK_A_FORK if forks else set()
    if not blocked:
        return plan
    held = Plan("mend-fork", agent=plan.agent) if forks else Plan("hold-back")
    return replace(held, blocked_by=tuple(sorted(blocked)))
