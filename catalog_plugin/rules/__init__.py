"""Findings. A check yields problems; the rule's page in pages/ gives its severity and its explanation."""

from catalog_plugin.analysis.catalog import Analysis
from catalog_plugin.config.options import Options
from catalog_plugin.model import Agent, Finding, Problem, Skill
from catalog_plugin.rules import agents, body, descriptions, forks, keys
from catalog_plugin.rules.case import AGENT_CHECKS, SKILL_CHECKS, Case
from catalog_plugin.rules.registry import rule
from catalog_plugin.rules.vetting import vetted
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan

__all__ = ["agents", "body", "descriptions", "find_all", "forks", "keys", "with_vetted_advice"]


def with_vetted_advice(scan: Scan, analysis: Analysis, options: Options) -> Analysis:
    return vetted(analysis, lambda skill, file: _checked(skill, file, scan, analysis, options))


def _checked(
    entry: Skill | Agent, file: Named, scan: Scan, analysis: Analysis, options: Options
) -> list[Problem]:
    if not entry.source.digest:  # it could not be read, and that is its one finding
        return []
    case = Case(entry, file, analysis.inspections[entry.path], analysis.lookup, scan, options)
    silenced = (*options.ignore, *entry.source.intent.ignored_rules)
    checks = AGENT_CHECKS if isinstance(entry, Agent) else SKILL_CHECKS
    return [problem for check in checks for problem in check(case) if problem.rule not in silenced]


def find_all(scan: Scan, analysis: Analysis, options: Options) -> tuple[Finding, ...]:
    problems = [*scan.problems, *analysis.problems]
    ignored = {}
    for entry, file in analysis.entries:
        problems += entry.source.problems
        ignored[entry.path] = entry.source.intent.ignored_rules
        problems += _checked(entry, file, scan, analysis, options)
    findings = {
        Finding(**vars(problem), severity=rule(problem.rule).severity)
        for problem in problems
        if problem.rule not in options.ignore and problem.rule not in ignored.get(problem.path, ())
    }
    return tuple(
        sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule, finding.message))
    )
