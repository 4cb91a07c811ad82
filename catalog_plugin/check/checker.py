"""Runs the checks on one repository, and reports each cause once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from catalog_plugin.analysis.entries import Analysis
from catalog_plugin.check import (  # noqa: F401  # Their checks register themselves.
    agents,
    body,
    descriptions,
    forks,
    keys,
    paths,
    portability,
    relations,
    running,
    shell_commands,
)
from catalog_plugin.check.checked import CHECKS, Checked
from catalog_plugin.check.full_names import FullNames
from catalog_plugin.check.listing import cut_descriptions, shared_triggers
from catalog_plugin.check.registry import severity_of
from catalog_plugin.check.running import project_and_plugin_problems
from catalog_plugin.check.windows import windows_problems
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import SEVERITIES, Finding, Problem, RuleName
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.options import Options
from catalog_plugin.scan.tree import folders_above

_NO_FRONTMATTER: tuple[RuleName, ...] = (
    "frontmatter-invalid", "frontmatter-not-first", "frontmatter-too-complex", "frontmatter-unclosed",
    "frontmatter-ends-early", "not-utf8",
)  # fmt: skip
# What follows in the same file from a rule, or from a misspelling of a key.
_FOLLOWING_A_RULE: Mapping[RuleName, tuple[RuleName, ...]] = {
    **dict.fromkeys(_NO_FRONTMATTER, ("agent-not-loaded",)),
    "misplaced-fork": ("setting-needs-fork",),
    "link-as-text": ("agent-not-loaded", "described-by-first-line", "missing-description", "copied-skill"),
    "readme-loaded": ("described-by-first-line", "missing-description"),
    "fork-cannot-ask": ("unsuitable-fork",),
}
_FOLLOWING_A_KEY: Mapping[object, tuple[RuleName, ...]] = {
    "name": ("agent-not-loaded",),
    "description": ("agent-not-loaded", "described-by-first-line", "missing-description"),
    "context": ("setting-needs-fork",),
    "allowed-tools": ("shell-command-not-allowed",),
}


def by_cause(findings: Sequence[Finding], chosen: Mapping[str, object]) -> list[Finding]:
    """Returns a finding for each cause, as severe as its worst effect unless `chosen` holds its rule."""
    in_same_file = {
        (finding.path, name): finding.identity for finding in findings for name in _following(finding)
    }
    causes = {
        finding.identity: finding.cause or in_same_file.get((finding.path, finding.rule))
        for finding in findings
    }
    groups = grouped((causes.get(cause) or cause, one) for one in findings if (cause := causes[one.identity]))
    roots = (finding for finding in findings if not causes[finding.identity])
    reported = [with_effects(root, groups.pop(root.identity, []), chosen) for root in roots]
    # Where the root is silenced, or is no problem of one file, the first effect stands for all.
    reported += (with_effects(first, others, chosen) for first, *others in groups.values())
    return sorted(reported, key=lambda finding: finding.identity)


def _following(finding: Finding) -> tuple[RuleName, ...]:
    if finding.rule == "misspelt-key":
        return _FOLLOWING_A_KEY.get(finding.data.get("meant"), ())
    return _FOLLOWING_A_RULE.get(finding.rule, ())


def with_effects(finding: Finding, effects: list[Finding], chosen: Mapping[str, object]) -> Finding:
    if not effects:
        return finding
    worst = min((problem.severity for problem in (finding, *effects)), key=SEVERITIES.index)
    return replace(
        finding, effects=tuple(effects), severity=finding.severity if finding.rule in chosen else worst
    )


class Checker:
    def __init__(self, analysis: Analysis, options: Options) -> None:
        self._analysis, self._options = analysis, options
        self._names = FullNames(analysis.survey.plugins, analysis.scan.files)

    def of_entry(self, entry: Skill | Agent) -> list[Problem]:
        if not entry.source.digest:  # It could not be read, and that is its one finding.
            return []
        checked = Checked(entry, self._analysis, self._names)
        silenced = (*self._options.ignore, *entry.source.intent.ignored_rules)
        found = (problem for kind, check in CHECKS if isinstance(entry, kind) for problem in check(checked))
        return [problem for problem in found if problem.rule not in silenced]

    def findings(self, entries: Sequence[Skill | Agent], others: Iterable[Problem]) -> tuple[Finding, ...]:
        """Returns all findings. `entries` have their advice, and `others` are problems met elsewhere."""
        scan, analysis = self._analysis.scan, self._analysis
        skills = [entry for entry in entries if isinstance(entry, Skill)]
        problems = [
            *scan.problems,
            *(problem for skill in skills for problem in analysis.costs.problems_in(skill)),
            *project_and_plugin_problems(analysis, self._names),
            *cut_descriptions(skills, analysis.plugins, scan, self._options),
            *shared_triggers(skills),
            *windows_problems(scan),
            *(problem for entry in entries for problem in (*entry.source.problems, *self.of_entry(entry))),
            *others,  # Last, since the workers may still be searching for them.
        ]
        ignored = {entry.path: entry.source.intent.ignored_rules for entry in entries}
        owner_of, chosen = _owner_lookup(analysis), self._options.severity
        findings = dict.fromkeys(
            Finding(
                **vars(problem),
                severity=severity_of(problem.rule, chosen),
                repository=scan.repository,
                owner=owner_of(problem.path),
            )
            for problem in problems
            if problem.rule not in self._options.ignore and problem.rule not in ignored.get(problem.path, ())
        )
        return tuple(by_cause(sorted(findings, key=lambda finding: finding.identity), chosen))


def _owner_lookup(analysis: Analysis) -> Callable[[str], str]:
    """A file's owner is its entry's, else that in CODEOWNERS, else its plugin's."""
    scan, entries = analysis.scan, analysis.skills_and_agents
    owners = {file.path: entry.owner for entry in entries for file in scan.support.get(entry.path, ())}
    owners |= {entry.path: entry.owner for entry in entries}
    by_root = {plugin.root: plugin.owner for plugin in scan.plugins}

    def owner_of(path: str) -> str:
        of_plugins = filter(None, map(by_root.get, folders_above(path)))
        return owners.get(path) or scan.owners.of(path) or next(of_plugins, "")

    return owner_of
