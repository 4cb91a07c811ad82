"""Findings. A check yields problems; the rule's page in pages/ gives its severity and its explanation."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from catalog_plugin.analysis.rules import agents, body, execution, frontmatter, listing
from catalog_plugin.analysis.rules.registry import check_rule_names, rule
from catalog_plugin.analysis.rules.subject import Subject
from catalog_plugin.model import Agent, Finding, Problem, Skill
from catalog_plugin.options import Options
from catalog_plugin.scan.repository import Scan

__all__ = ["Subject", "check_rule_names", "find_all"]

_SKILL_CHECKS: Sequence[Callable[[Subject[Skill]], Iterator[Problem]]] = (
    *frontmatter.CHECKS,
    *frontmatter.SKILL_CHECKS,
    *listing.CHECKS,
    *execution.CHECKS,
    *body.CHECKS,
)
_AGENT_CHECKS: Sequence[Callable[[Subject[Agent]], Iterator[Problem]]] = (
    *frontmatter.CHECKS,
    *agents.CHECKS,
    body.nesting,
)


def find_all(subjects: Sequence[Subject[Any]], scan: Scan, options: Options) -> tuple[Finding, ...]:
    problems = list(scan.problems)
    ignored = {}
    for subject in subjects:
        source = subject.file.source
        problems += source.problems
        ignored[source.path] = frontmatter.ignored_rules(source)
        if source.digest:  # else it could not be read, and that is its one finding
            for check in _AGENT_CHECKS if isinstance(subject.entry, Agent) else _SKILL_CHECKS:
                problems += check(subject)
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
