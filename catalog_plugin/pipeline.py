"""The stages, in order. Each returns frozen values, and none knows of MkDocs.

Project -> Scan -> Analysis -> Catalog -> Site
                                  '--> Changes

Analysis and comparison work on the files as they are. What leaves this module has its credentials hidden.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from catalog_plugin.analysis.catalog import analyse
from catalog_plugin.analysis.savings import find_savings
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.config.options import Options
from catalog_plugin.config.project import Project
from catalog_plugin.model import Agent, Catalog, Profile, merged
from catalog_plugin.privacy.search import Search, search, secrets_in
from catalog_plugin.privacy.secrets import Secrets
from catalog_plugin.rules.checker import Checker
from catalog_plugin.rules.registry import check_rule_names
from catalog_plugin.rules.trial import advised
from catalog_plugin.scan.repository import Scan, scan
from catalog_plugin.support.workers import Workers

# The later stages are imported where they run, so that `check` never pays for them.
if TYPE_CHECKING:
    from catalog_plugin.changes.model import Changes
    from catalog_plugin.changes.options import OptionsChange
    from catalog_plugin.site.values import Site


class _Unmasked(NamedTuple):
    catalog: Catalog
    secrets: Secrets
    scans: Sequence[Scan]
    survey: Survey

    def masked(self) -> Catalog:
        return self.secrets.hidden_in_catalog(self.catalog)


def load_catalog(project: Project, *, dated: bool = False, findings_only: bool = False) -> Catalog:
    """`dated` asks git when each entry last changed, which takes long in a long history.

    `findings_only` leaves out the savings, and the counts and verdicts that no finding rests on.
    """
    return _load(project, dated=dated, findings_only=findings_only).masked()


def load_changes(project: Project, base: str) -> tuple[Catalog, "Changes"]:
    now = _load(project)
    return now.masked(), _changes(project, now, base)


def build_site(project: Project, base: str | None = None, workers: Workers | None = None) -> "Site":
    """`base` is a git ref to mark changes against. `workers` can bring the results of an earlier build."""
    from catalog_plugin.changes.hunks import with_hunks
    from catalog_plugin.privacy.public_files import PublicFiles
    from catalog_plugin.site.builder import assemble
    from catalog_plugin.site.rendering import Rendering

    options = project.options
    with (workers or Workers()).round(options.workers) as workers:
        scans = _scans(project, workers, dated=True)
        searches = [search(scanned, workers) for scanned in scans]
        secrets = secrets_in(scans, searches)
        survey = Survey(scans, options, workers)
        public = [
            PublicFiles(scanned, found, secrets) for scanned, found in zip(scans, searches, strict=True)
        ]
        renderings = [Rendering(files, options, workers) for files in public]
        now = _Unmasked(_catalog(scans, searches, survey, options, workers), secrets, scans, survey)
        changes = with_hunks(_changes(project, now, base)) if base else None
        return assemble(project, public, now.masked(), changes, renderings, workers)


def _load(project: Project, *, dated: bool = False, findings_only: bool = False) -> _Unmasked:
    options = project.options
    with Workers().round(options.workers) as workers:
        scans = _scans(project, workers, dated=dated)
        searches = [search(scanned, workers) for scanned in scans]
        survey = Survey(scans, options, workers, findings_only=findings_only)
        return _Unmasked(
            _catalog(scans, searches, survey, options, workers), secrets_in(scans, searches), scans, survey
        )


def _changes(project: Project, now: _Unmasked, base: str) -> "Changes":
    from catalog_plugin.changes.mentions import with_stale_mentions
    from catalog_plugin.changes.options import compare_options, with_nothing_excluded
    from catalog_plugin.changes.repositories import compare_all, exported_base
    from catalog_plugin.changes.withholding import hidden_changes, with_excluded_grants
    from catalog_plugin.git.history import merge_base

    def compared(options: "OptionsChange") -> tuple["Changes", Secrets]:
        after = now if options.compared == project else _load(options.compared)
        with exported_base(options.compared, after.catalog, base, commit) as exported:
            before = _load(exported.project)
            changes = compare_all(exported, before.catalog, after.catalog, project, options)
        changes = with_stale_mentions(changes, after.scans, before.survey.names, after.survey.names)
        return changes, after.secrets.plus(before.secrets.values)

    commit = merge_base(project.root, base)
    options = compare_options(project, commit)
    changes, secrets = compared(options)
    if whole := with_nothing_excluded(options):
        changes = with_excluded_grants(changes, compared(whole)[0])
    return hidden_changes(changes, secrets)


def _scans(project: Project, workers: Workers, *, dated: bool) -> list[Scan]:
    check_rule_names(project.options.ignore)
    return [scan(part, workers, dated=dated) for part in project.parts]


def _catalog(
    scans: Sequence[Scan], searches: Sequence[Search], survey: Survey, options: Options, workers: Workers
) -> Catalog:
    parts = zip(scans, searches, strict=True)
    return merged([_of_repository(scanned, found, survey, options, workers) for scanned, found in parts])


def _of_repository(
    scanned: Scan, found: Search, survey: Survey, options: Options, workers: Workers
) -> Catalog:
    analysis = analyse(scanned, survey, options, workers)
    checker = Checker(scanned, analysis, options)
    skills = tuple(
        advised(entry, file, analysis.proposals[entry.path], checker)
        for entry, file in analysis.entries
        if isinstance(entry, Profile)
    )
    return Catalog(
        skills=skills,
        agents=tuple(entry for entry, _ in analysis.entries if isinstance(entry, Agent)),
        plugins=analysis.plugins,
        findings=checker.findings(skills, found.problems),
        skipped=scanned.skipped,
        settings=scanned.settings,
        programs=analysis.programs,
        instructions=analysis.instructions,
        savings=() if survey.findings_only else find_savings(skills, survey, scanned.settings, options),
        notes=scanned.notes,
        other_mentions=tuple(
            mention for mention in survey.mentions.get(None, ()) if mention.repository == scanned.repository
        ),
        repository=scanned.repository,
    )
