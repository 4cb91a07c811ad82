"""Findings. A check yields problems; the rule's page in pages/ gives its severity and its explanation."""

from collections.abc import Iterable, Iterator

from catalog_plugin.analysis.catalog import Analysis
from catalog_plugin.analysis.scripts import PROJECT, plugin_surroundings
from catalog_plugin.config.options import Options
from catalog_plugin.model import Agent, Finding, Problem, Skill
from catalog_plugin.rules import agents, body, calls, descriptions, forks, keys, overlap, paths
from catalog_plugin.rules.checked import AGENT_CHECKS, SKILL_CHECKS, Checked
from catalog_plugin.rules.listing import cut_descriptions
from catalog_plugin.rules.registry import rule
from catalog_plugin.rules.running import program_problems
from catalog_plugin.rules.server_names import ServerNames
from catalog_plugin.rules.vetting import vetted
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan

__all__ = [
    "agents",
    "body",
    "calls",
    "descriptions",
    "find_all",
    "forks",
    "keys",
    "overlap",
    "paths",
    "with_vetted_advice",
]


class _Checker:
    def __init__(self, scan: Scan, analysis: Analysis, options: Options) -> None:
        self._scan, self._analysis, self._options = scan, analysis, options
        self._servers = ServerNames(analysis.survey.plugins)

    def entry(self, entry: Skill | Agent, file: Named) -> list[Problem]:
        if not entry.source.digest:  # it could not be read, and that is its one finding
            return []
        inspection = self._analysis.survey.inspections[entry.key]
        checked = Checked(
            entry, file, inspection, self._analysis.lookup, self._scan, self._servers, self._options
        )
        silenced = (*self._options.ignore, *entry.source.intent.ignored_rules)
        checks = AGENT_CHECKS if isinstance(entry, Agent) else SKILL_CHECKS
        return [problem for check in checks for problem in check(checked) if problem.rule not in silenced]

    def whole(self) -> Iterator[Problem]:
        analysis = self._analysis
        # A plugin at the top shares its `.mcp.json` with the project, and it is written for the plugin.
        of_plugins = {path for plugin in analysis.plugins for path in plugin.declared_in}
        of_project = program_problems(analysis.programs, PROJECT, self._servers, None)
        yield from (problem for problem in of_project if problem.path not in of_plugins)
        for plugin in analysis.plugins:
            yield from program_problems(
                plugin.programs, plugin_surroundings(plugin.root or ""), self._servers, plugin.id
            )
        skills = [entry for entry, _ in analysis.entries if isinstance(entry, Skill)]
        yield from cut_descriptions(skills, analysis.plugins, self._scan.settings, self._options)


def with_vetted_advice(scan: Scan, analysis: Analysis, options: Options) -> Analysis:
    return vetted(analysis, _Checker(scan, analysis, options).entry)


def find_all(
    scan: Scan, analysis: Analysis, options: Options, credentials: Iterable[Problem]
) -> tuple[Finding, ...]:
    checker = _Checker(scan, analysis, options)
    problems = [*scan.problems, *credentials, *analysis.problems, *checker.whole()]
    ignored = {}
    for entry, file in analysis.entries:
        problems += entry.source.problems
        ignored[entry.path] = entry.source.intent.ignored_rules
        problems += checker.entry(entry, file)
    findings = {
        Finding(**vars(problem), severity=rule(problem.rule).severity, repository=scan.repository)
        for problem in problems
        if problem.rule not in options.ignore and problem.rule not in ignored.get(problem.path, ())
    }
    return tuple(
        sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule, finding.message))
    )
