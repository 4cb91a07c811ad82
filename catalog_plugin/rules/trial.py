"""Tries each piece of advice before it is given, so that advice and findings cannot disagree."""

from dataclasses import replace

from catalog_plugin.analysis.catalog import Proposal, Standing
from catalog_plugin.model import Fit, Plan, RuleName
from catalog_plugin.rules.checker import Checker
from catalog_plugin.rules.registry import rule

_BREAK_A_FORK: frozenset[RuleName] = frozenset({
    "empty-body", "fork-cannot-ask", "fork-does-not-stack", "fork-lacks-tool",
    "fork-needs-arguments", "missing-plugin-agent", "unknown-agent", "unsuitable-fork",
})  # fmt: skip


def tried(proposal: Proposal, checker: Checker) -> Fit:
    return replace(proposal.now.fit, plan=_plan(proposal, checker))


def _plan(proposal: Proposal, checker: Checker) -> Plan:
    skill, plan = proposal.now.skill, proposal.now.fit.plan
    forks = skill.execution.mode == "fork"

    def warnings(standing: Standing) -> set[RuleName]:
        problems = checker.of_entry(*standing)
        return {problem.rule for problem in problems if rule(problem.rule).severity != "info"}

    if proposal.after:
        # Nobody can edit the keys of a frontmatter that Claude Code does not read as written.
        blocked = {
            problem.rule
            for problem in skill.source.problems
            if rule(problem.rule).severity == "error" or problem.rule == "duplicate-key"
        }
        after = warnings(proposal.after)
        blocked |= after - warnings(proposal.now)
        if not blocked and (left := after & _BREAK_A_FORK):
            return replace(plan, blocked_by=tuple(sorted(left)))
    else:
        blocked = warnings(proposal.now) & _BREAK_A_FORK if forks else set()
    if not blocked:
        return plan
    held = Plan("mend-fork", agent=plan.agent) if forks else Plan("hold-back")
    return replace(held, blocked_by=tuple(sorted(blocked)))
