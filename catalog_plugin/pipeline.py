"""The stages, in order. Each returns frozen values, and none knows of MkDocs.

Project -> Scan -> Analysis -> Catalog -> Site
                                  '--> Changes

Analysis and comparison work on the files as they are. What leaves this module has its credentials hidden.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from catalog_plugin.analysis.entries import Analysis
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.check.advice_trial import with_tried_advice
from catalog_plugin.check.checker import Checker
from catalog_plugin.check.registry import check_rule_names
from catalog_plugin.core.catalog import Catalog, Checkup, DownloadGap, Pack, merged
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import Finding, Repair
from catalog_plugin.core.project import Draft, Project
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.workers import Workers
from catalog_plugin.fork.assessment import Assessor, may_fork
from catalog_plugin.fork.estimate import estimate
from catalog_plugin.fork.reviewed import saved_reviews
from catalog_plugin.privacy.search import Search, Unmasked, secrets_in
from catalog_plugin.privacy.secrets import Secrets
from catalog_plugin.runs.saved_runs import SavedRuns
from catalog_plugin.scan.repository import Scan, scan

# The later stages are imported where they run, so that `check` never pays for them.
if TYPE_CHECKING:
    from catalog_plugin.diff.edits import Side
    from catalog_plugin.diff.model import Changes
    from catalog_plugin.fork.review_requests import ReviewFile
    from catalog_plugin.site.values import Site


class _Checked(NamedTuple):
    """One repository."""

    analysis: Analysis
    entries: Sequence[Skill | Agent]
    """The assessed skills among them have their fork part."""
    checkup: Checkup


class _Reading:
    """One reading of the files. It starts with what every command needs, and goes on as it is asked."""

    def __init__(
        self,
        project: Project,
        workers: Workers,
        assess: Literal["all", "forking", "none"] = "all",
        *,
        dated: bool = False,
    ) -> None:
        self._workers = workers
        self._options = options = project.options
        check_rule_names("ignore", options.ignore)
        check_rule_names("severity", options.severity)
        scans = [scan(part, workers, dated=dated) for part in project.parts]
        self.scans = scans if project.heeds_ignores else [*map(_without_ignores, scans)]
        self.saved = {part.repository: saved_reviews(part, options.reviews) for part in self.scans}
        self._assessed = {
            file.key
            for scanned in self.scans
            for file in scanned.files
            if file.kind != "agent"
            if assess == "all" or (assess == "forking" and may_fork(file, self.saved))
        }
        """The keys of the skills that get a verdict and advice."""
        self.survey = Survey(
            self.scans, self._assessed, estimate, options, workers, counts_agents=assess == "all"
        )
        self.searches = [Search(scanned, workers) for scanned in self.scans]

    @cached_property
    def secrets(self) -> Secrets:
        return secrets_in(self.scans, self.searches)

    def checked(self) -> Iterator[_Checked]:
        assessor = Assessor(self.survey, self.saved, self._workers)
        for scanned, found in zip(self.scans, self.searches, strict=True):
            runs = SavedRuns(scanned, self.survey, self._options)
            analysis = Analysis(scanned, self.survey, assessor.calls, runs, self._workers)
            checker = Checker(analysis, self._options)
            entries = [
                with_tried_advice(assessor.assessed(entry), analysis.lookup, checker)
                if isinstance(entry, Skill) and entry.key in self._assessed
                else entry
                for entry in analysis.skills_and_agents
            ]
            others = chain(runs.problems, found.problems(), self.saved[scanned.repository].problems)
            checkup = Checkup(
                findings=_judged(checker.findings(entries, others), analysis),
                entry_count=len(entries),
                plugin_count=len(analysis.plugins),
                skipped=scanned.skipped,
                notes=scanned.notes,
                paths=scanned.paths,
                repository=scanned.repository,
            )
            yield _Checked(analysis, entries, checkup)

    def unmasked(self) -> Unmasked:
        from catalog_plugin.analysis.abilities import abilities_of
        from catalog_plugin.analysis.mentions import find_mentions, occurrences_in_files
        from catalog_plugin.analysis.savings import find_savings
        from catalog_plugin.fork.wording import worded

        survey, parts = self.survey, []
        # The workers search for names while this process assembles and checks the entries.
        occurrences = {
            name: occurrences_in_files(part, survey.names[name].spellings, self._workers)
            for name, part in survey.scans.items()
        }
        for analysis, entries, checkup in self.checked():
            scanned, name = analysis.scan, checkup.repository
            skills = tuple(
                analysis.costs.with_files_counted(replace(entry, advice=worded(entry)))
                for entry in entries
                if isinstance(entry, Skill)
            )
            agents = tuple(entry for entry in entries if isinstance(entry, Agent))
            calls = {entry.key: entry.calls for entry in entries}
            parts.append(
                Catalog(
                    **vars(checkup),
                    skills=skills,
                    agents=agents,
                    plugins=analysis.plugins,
                    settings=scanned.settings,
                    programs=analysis.programs,
                    instructions=analysis.costs.instructions,
                    savings=find_savings(skills, scanned, survey, self._options),
                    mentions=tuple(find_mentions(scanned, survey.names[name], occurrences[name], calls)),
                    abilities=abilities_of(analysis.plugins, (*skills, *agents), scanned),
                )
            )
        return Unmasked(merged(parts), self.secrets, survey)


def load_catalog(project: Project, *, dated: bool = False) -> Catalog:
    """Returns the masked catalog. `dated` asks git when each entry last changed, which can take long."""
    with Workers().round(project.options.workers) as workers:
        return _Reading(project, workers, dated=dated).unmasked().masked()


def load_checkups(project: Project) -> tuple[Checkup, ...]:
    reading, parts = _check(project, Workers())
    return reading.secrets.hidden(tuple(part.checkup for part in parts))


def fix(
    project: Project, name: str, is_wanted: Callable[[Finding], bool], *, saves: bool, unsafe: bool
) -> Repair:
    """Returns the corrections to the repository of that name, and saves them if asked to."""
    from catalog_plugin.check.fix import Examined, Trial
    from catalog_plugin.diff.edits import risks

    workers, number = Workers(remember=True), [part.name for part in project.parts].index(name)
    part = project.parts[number]
    secrets: list[Secrets] = []
    sides: list[Side] = []

    def checked(edited: Project) -> tuple[_Reading, _Checked]:
        parts = [edited if other.name == name else other for other in project.parts]
        reading, results = _check(project.with_parts(parts), workers)
        return reading, results[number]

    def examine(draft: Draft) -> Examined:
        reading, shown = checked(replace(part, draft=draft))
        secrets.append(reading.secrets)
        if unsafe:
            return Examined(shown.checkup.findings, {})
        whole = shown
        if part.options.exclude:  # Claude Code does not heed it, so neither does the gate.
            _, whole = checked(replace(part, draft=draft, options=replace(part.options, exclude=())))
        sides.append(_side(whole.analysis))
        return Examined(shown.checkup.findings, risks(sides[0], sides[-1]))

    repair = Trial(part.root, examine, is_wanted, unsafe=unsafe).repair(saves=saves)
    return secrets[0].plus(secrets[-1].values).hidden(repair)


def _check(project: Project, workers: Workers) -> tuple[_Reading, list[_Checked]]:
    with workers.round(project.options.workers):
        reading = _Reading(project, workers, "forking")
        return reading, list(reading.checked())


def _side(analysis: Analysis) -> "Side":
    from catalog_plugin.diff.edits import Side

    entries = {entry.path: entry for entry in analysis.skills_and_agents}
    return Side(analysis.scan.reader, entries, analysis.plugins, analysis.scan.setup_files)


def _judged(findings: tuple[Finding, ...], analysis: Analysis) -> tuple[Finding, ...]:
    """Returns the findings with each edit gated, so that none is called safe that `--fix` would leave."""
    if not any(found.has_safe_edit for finding in findings for found in finding.with_effects):
        return findings
    from catalog_plugin.check.fix_drafts import judged
    from catalog_plugin.diff.edits import foreseen_risks

    side = _side(analysis)
    return judged(findings, side.entries, analysis.scan.tree.read, partial(foreseen_risks, side))


def load_reviewable(project: Project) -> "list[ReviewFile]":
    from catalog_plugin.fork.review_requests import review_files

    with Workers().round(project.options.workers) as workers:
        reading = _Reading(project, workers, "none")
        return review_files(project, reading.survey, reading.saved, reading.secrets)


def load_changes(project: Project, base: str) -> tuple[Catalog, "Changes"]:
    # Most files are the same on both sides, and are analysed once.
    with Workers(remember=True).round(project.options.workers) as workers:
        now = _Reading(project, workers).unmasked()
        return now.masked(), _changes(project, now, base, workers)


def build_site(project: Project, base: str | None = None, workers: Workers | None = None) -> "Site":
    """Returns the site, marking changes since the ref `base`. `workers` can bring earlier results."""
    from catalog_plugin.diff.withholding import for_the_site
    from catalog_plugin.privacy.packing import pack_skills
    from catalog_plugin.privacy.public_files import PublicFiles, withheld_note, without_texts
    from catalog_plugin.site.builder import assemble
    from catalog_plugin.site.rendering import Rendering

    options = project.options
    with (workers or Workers(remember=bool(base))).round(options.workers) as workers:
        reading = _Reading(project, workers, dated=True)
        now, scans = reading.unmasked(), reading.scans
        public = [PublicFiles(*pair, now.secrets) for pair in zip(scans, reading.searches, strict=True)]
        # Last, so that the workers render while this process fills the templates, which only it can do.
        renderings = [Rendering(files, options, workers) for files in public]
        changes = _changes(project, now, base, workers) if base else None
        packs: dict[str, Pack | DownloadGap] = {}
        if options.downloads:
            for part, scanned, found in zip(now.catalog.parts, scans, reading.searches, strict=True):
                packs |= pack_skills(part, scanned, found, now.secrets, options.saved_files)
        catalog = now.masked()
        withheld = {key_of(part.repository, path) for part in scans for path in part.publicity.withheld}
        packed = {key for key, pack in packs.items() if isinstance(pack, Pack)}
        shown = without_texts(catalog, withheld), changes and for_the_site(changes, withheld, packed)
        del reading, now  # Memory peaks while the pages are made, and they need no analysis.
        site = assemble(project, public, *shown, renderings, workers, packs)
        # The log and a pull request's report are read only by those who can read the repository.
        return replace(site, catalog=catalog, changes=changes, notes=(*withheld_note(scans), *site.notes))


def _changes(project: Project, now: Unmasked, base: str, workers: Workers) -> "Changes":
    from catalog_plugin.diff.since import changes_since

    return changes_since(base, project, now, lambda other: _Reading(other, workers).unmasked())


def _without_ignores(scanned: Scan) -> Scan:
    files = (
        replace(file, source=replace(file.source, intent=replace(file.source.intent, ignored_rules=())))
        for file in scanned.files
    )
    return replace(scanned, files=tuple(files))
