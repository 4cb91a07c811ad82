"""Findings. A check yields problems; the rule's page in pages/ gives its severity and its explanation."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from catalog_plugin.config.options import Options
from catalog_plugin.model import Agent, Finding, Problem, Skill
from catalog_plugin.rules import agents, body, descriptions, forks, keys
from catalog_plugin.rules.case import Case
from catalog_plugin.rules.registry import check_rule_names, rule
from catalog_plugin.scan.repository import Scan

__all__ = ["Case", "check_rule_names", "find_all"]

_SKILL_CHECKS: Sequence[Callable[[Case[Skill]], Iterator[Problem]]] = (
    *keys.CHECKS,
    *keys.SKILL_CHECKS,
    *descriptions.CHECKS,
    *forks.CHECKS,
    *body.CHECKS,
)
_AGENT_CHECKS: Sequence[Callable[[Case[Agent]], Iterator[Problem]]] = (
    *keys.CHECKS,
    *agents.CHECKS,
    body.nesting,
)


def find_all(cases: Sequence[Case[Any]], scan: Scan, options: Options) -> tuple[Finding, ...]:
    problems = list(scan.problems)
    ignored = {}
    for case in cases:
        source = case.file.source
        problems += source.problems
        ignored[source.path] = keys.ignored_rules(source)
        if source.digest:  # else it could not be read, and that is its one finding
            for check in _AGENT_CHECKS if isinstance(case.entry, Agent) else _SKILL_CHECKS:
                problems += check(case)
    findings = {
        Finding(
            problem.rule,
            problem.path,
            problem.line,
            problem.message,
            problem.fix,
            rule(problem.rule).severity,
        )
        for problem in problems
        if problem.rule not in options.ignore and problem.rule not in ignored.get(problem.path, ())
    }
    return tuple(
        sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule, finding.message))
    )
