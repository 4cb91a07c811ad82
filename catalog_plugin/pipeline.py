"""The stages, in order. Each returns frozen values, and none knows of MkDocs.

Project -> Scan -> Analysis -> Catalog -> Site
                                  '--> Changes
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from catalog_plugin.analysis.catalog import analyse
from catalog_plugin.analysis.savings import find_savings
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.config.options import Options
from catalog_plugin.config.project import Project
from catalog_plugin.model import Agent, Catalog, Skill, merged
from catalog_plugin.rules import find_all, with_vetted_advice
from catalog_plugin.rules.registry import check_rule_names
from catalog_plugin.scan.repository import Scan, scan
from catalog_plugin.support.workers import Workers

# The later stages are imported where they run, so that `check` never pays for them.
if TYPE_CHECKING:
    from catalog_plugin.changes.model import Changes
    from catalog_plugin.site.values import Site


def load_catalog(project: Project, *, dated: bool = False, findings_only: bool = False) -> Catalog:
    """`dated` asks git when each entry last changed, which takes long in a long history.

    `findings_only` leaves out the savings, and the counts and verdicts that no finding rests on.
    """
    with Workers().round(project.options.workers) as workers:
        scans = _scans(project, workers, dated=dated)
        return _catalog(
            scans,
            Survey(scans, project.options, workers, findings_only=findings_only),
            project.options,
            workers,
        )


def build_site(project: Project, base: str | None = None, workers: Workers | None = None) -> "Site":
    """`base` is a git ref to mark changes against. `workers` can bring the results of an earlier build."""
    from catalog_plugin.changes.hunks import with_hunks
    from catalog_plugin.site.builder import assemble
    from catalog_plugin.site.rendering import Rendering

    options = project.options
    with (workers or Workers()).round(options.workers) as workers:
        scans = _scans(project, workers, dated=True)
        survey = Survey(scans, options, workers)
        renderings = [Rendering(scanned, options, workers) for scanned in scans]
        catalog = _catalog(scans, survey, options, workers)
        changes = with_hunks(changes_since(project, catalog, base)) if base else None
        return assemble(project, scans, catalog, changes, renderings, workers)


def changes_since(project: Project, catalog: Catalog, base: str) -> "Changes":
    from catalog_plugin.changes.options import compare_options
    from catalog_plugin.changes.repositories import compare_all, exported_base
    from catalog_plugin.git.history import merge_base

    commit = merge_base(project.root, base)
    options = compare_options(project, commit)
    after = catalog if options.compared == project else load_catalog(options.compared)
    with exported_base(options.compared, after, base, commit) as exported:
        return compare_all(exported, load_catalog(exported.project), after, project, options)


def _scans(project: Project, workers: Workers, *, dated: bool) -> list[Scan]:
    check_rule_names(project.options.ignore)
    return [scan(part, workers, dated=dated) for part in project.parts]


def _catalog(scans: Sequence[Scan], survey: Survey, options: Options, workers: Workers) -> Catalog:
    return merged([_of_repository(scanned, survey, options, workers) for scanned in scans])


def _of_repository(scanned: Scan, survey: Survey, options: Options, workers: Workers) -> Catalog:
    analysis = with_vetted_advice(scanned, analyse(scanned, survey, options, workers), options)
    return Catalog(
        skills=tuple(entry for entry, _ in analysis.entries if isinstance(entry, Skill)),
        agents=tuple(entry for entry, _ in analysis.entries if isinstance(entry, Agent)),
        plugins=analysis.plugins,
        findings=find_all(scanned, analysis, options),
        skipped=scanned.skipped,
        settings=scanned.settings,
        runs=analysis.runs,
        instructions=analysis.instructions,
        savings=() if survey.findings_only else find_savings(analysis, scanned.settings, options),
        notes=scanned.notes,
        repository=scanned.repository,
    )
