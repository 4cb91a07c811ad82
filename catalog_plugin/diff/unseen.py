"""What a branch keeps out of its own report: grants in files that no page shows, and silenced findings.

Both come from a second, strict comparison, which leaves nothing out and silences nothing.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.config_choice import other_sources_in
from catalog_plugin.core.findings import SEVERITIES, Finding, Severity, flattened
from catalog_plugin.core.git import Commit
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.project import Project
from catalog_plugin.diff.model import Change, Changes, EntryChange, Grant, SetupChange, digest
from catalog_plugin.diff.options import OptionsChange
from catalog_plugin.diff.pairing import take_pairs
from catalog_plugin.scan.ignoring import Exclusions
from catalog_plugin.scan.tree import is_within

_THRESHOLDS = ("limits", "context_window", "external_agents", "external_skills")
"""The options that decide whether something is a finding at all."""


def strict_project(
    options: OptionsChange, shown: Changes, today: Catalog, commits: Mapping[str, Commit]
) -> Project | None:
    """Returns the project for the strict comparison, or None if that could find nothing more."""
    project, was = options.compared, options.before
    roots = [part.root for part in project.parts]
    parts = []
    for part, catalog in zip(project.parts, today.parts, strict=True):
        more = part.options
        if commit := commits.get(part.name):
            include = (*more.include, *_left_out_projects(catalog, commit))
            more = replace(more, include=include, exclude=other_sources_in(part.root, roots))
        parts.append(replace(part, options=more))
    rules_differ = any(
        getattr(was, name) != getattr(project.options, name) for name in (*_THRESHOLDS, "ignore", "severity")
    )
    if tuple(parts) == project.parts and not rules_differ and not any(map(_newly_ignored, shown.entries)):
        return None
    whole = project.with_parts(parts)
    thresholds = {name: getattr(was, name) for name in _THRESHOLDS}
    strictly = replace(whole.options, ignore=(), severity={}, **thresholds)
    return replace(whole, options=strictly, heeds_ignores=False)


def _left_out_projects(catalog: Catalog, commit: Commit) -> Iterator[str]:
    # The scan takes a `.claude/` under `tests/` for a fixture, but Claude Code loads it like any other.
    for skipped in catalog.skipped:
        folder = skipped.path.removesuffix(f"/{claude_code.PROJECT_FOLDER}/")
        is_a_project = folder != skipped.path and not skipped.private
        if is_a_project and any(is_within(path, folder) for path in commit.maybe_changed):
            yield f"/{skipped.path}"


def _newly_ignored(change: EntryChange) -> set[str]:
    before, after = (
        side.source.intent.ignored_rules if side else () for side in (change.before, change.after)
    )
    return set(after) - set(before)


def loading_grants(strict: Changes) -> list[tuple[Grant, Change]]:
    """Returns its grants, less those of drafts that Claude Code never loads."""
    return [
        (grant, c) for grant, c in strict.grants if not isinstance(c, EntryChange) or c.entry.registrations
    ]


def with_unseen_grants(
    shown: Changes, strict: Changes, project: Project, options: OptionsChange, today: Catalog
) -> Changes:
    """Returns them with the grants that only `strict` has, and one for each finding that they silence."""
    judge = _Silencing(shown, project, options, today)
    silenced = [
        ((finding.repository, finding.path), grant)
        for finding in flattened((*strict.new_findings, *strict.excluded_findings))
        if (grant := judge.of(finding))
    ]
    grants = grouped([*_only_in(strict, shown), *silenced])
    entries = tuple(
        replace(change, grants=(*change.grants, *grants.pop((change.repository, change.path), ())))
        for change in shown.entries
    )
    others = (
        SetupChange(
            "changed", "project", path or "Excluded files", path, grants=tuple(found), repository=name
        )
        for (name, path), found in grants.items()
    )
    return replace(
        shown, entries=entries, setup=(*shown.setup, *others), excluded_findings=(), silenced=len(silenced)
    )


def _only_in(strict: Changes, shown: Changes) -> Iterator[tuple[tuple[str, str], Grant]]:
    """Yields each grant after its repository and path. That of a private file has no path and no text."""
    unseen = loading_grants(strict)
    take_pairs(
        shown.grants, unseen, lambda item: (item[1].repository, item[0].kind, item[0].path, item[0].line)
    )
    for grant, change in unseen:
        if isinstance(change, EntryChange) and not (
            change.is_private or change.entry.source.intent.is_internal
        ):
            yield (change.repository, change.path), grant
        else:
            yield (change.repository, ""), grant._replace(subject=None)


class _Silencing:
    def __init__(self, shown: Changes, project: Project, options: OptionsChange, today: Catalog) -> None:
        self._was, self._now = options.before, project.options
        self._reported = {(found.repository, found.identity) for found in flattened(shown.new_findings)}
        self._newly_ignored = {change.entry.key: _newly_ignored(change) for change in shown.entries}
        self._ignored = {entry.key: entry.source.intent.ignored_rules for entry in today.entries}
        self._left_out = [item.key for item in today.skipped if not item.private]
        self._exclusions = {
            part.name: (Exclusions(options.excluded_before[part.name]), Exclusions(part.options.exclude))
            for part in project.parts
        }

    def of(self, finding: Finding) -> Grant | None:
        """Returns one that says how the branch silences or lowers it, if it does."""
        was, rule = self._was, finding.rule
        is_old_choice = (
            rule in was.ignore
            or rule in set(self._ignored.get(finding.key, ())) - self._newly_ignored.get(finding.key, set())
            or self._exclusions[finding.repository][0].match(finding.path)
            or finding.key.startswith(tuple(self._left_out))
        )
        severity = was.severity.get(rule, finding.severity)
        means = "" if is_old_choice else self._means(finding, severity)
        verb = "lowered" if means in ("severity", "fail_on") else "silenced"
        noun = "note" if severity == "info" else severity
        text = f"a new {noun}, {rule} in {finding.key}, is {verb} by {means}"
        content = digest(text, finding.subject)
        return (
            Grant("lifted restriction", text, finding.path, finding.line, content=content) if means else None
        )

    def _means(self, finding: Finding, severity: Severity) -> str:
        """Returns the option or key that silences or lowers it, if any does."""
        was, now, rule = self._was, self._now, finding.rule
        if self._exclusions[finding.repository][1].match(finding.path):
            return "exclude"
        if rule in self._newly_ignored.get(finding.key, ()):
            return "metadata.catalog-ignore"
        if rule in now.ignore:
            return "ignore"
        if (finding.repository, finding.identity) not in self._reported:
            return ", ".join(name for name in _THRESHOLDS if getattr(was, name) != getattr(now, name))
        rank = SEVERITIES.index
        if rank(now.severity.get(rule, finding.severity)) > rank(severity):
            return "severity"
        is_let_through = rank(now.fail_on or "error") < rank(severity) <= rank(was.fail_on or "error")
        return "fail_on" if is_let_through else ""
