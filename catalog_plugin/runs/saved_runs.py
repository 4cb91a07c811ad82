"""Each entry's saved runs: what they measured, and how many there were."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from catalog_plugin.analysis.execution import resolve
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.core.entries import EntryFile, Kind, Measured
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.findings import Problem, RuleName, stated
from catalog_plugin.core.git import commit_dates
from catalog_plugin.core.options import Options
from catalog_plugin.core.usage_figures import Usage
from catalog_plugin.scan.repository import Scan


class SavedRuns:
    """The usage file may come from a dashboard that lacks the catalog, so each doubt is looked for again."""

    def __init__(self, scan: Scan, survey: Survey, options: Options) -> None:
        self._scan, self._survey = scan, survey
        self._names = names_of_runs(scan.files)
        self.problems: list[Problem] = []
        self._measurements, self._counts = None, None
        # The formats are slow to import, so each waits until there is a file to read.
        with self._reported(
            options.measurements,
            "unreadable-measurements",
            "The measurements cannot be used, so pages show assumptions: {cause}.",
            "Restore the file, or upgrade if a newer release wrote it.",
        ):
            if (data := scan.tree.read_saved(options.measurements)) is not None:
                from catalog_plugin.runs.measurements import load_measurements

                self._measurements = load_measurements(data)
        with self._reported(
            options.usage,
            "unreadable-usage",
            "The usage file cannot be used, so pages show no runs: {cause}.",
            "Correct the file, count again, or upgrade if a newer release wrote it.",
        ):
            if (data := scan.tree.read_saved(options.usage)) is not None:
                from catalog_plugin.runs.usage_counts import load_usage

                self._counts = load_usage(data)

    @contextmanager
    def _reported(self, written: str, rule: RuleName, message: str, fix: str) -> Iterator[None]:
        try:
            yield
        except CatalogError as error:
            path, cause = self._scan.tree.find(written).path, str(error).rstrip(".")
            self.problems.append(stated(rule, path, 1, message, fix, cause=cause))

    def measured(self, file: EntryFile) -> tuple[Measured, ...]:
        if self._measurements is None:
            return ()
        return self._measurements.of(
            self._names[file.kind, file.path],
            is_agent=file.kind == "agent",
            digest=file.source.digest,
            tokenizer=self._survey.count.tokenizer,
        )

    def usage(self, file: EntryFile) -> Usage | None:
        names = self._names[file.kind, file.path]
        if self._counts is None or not names:
            return None
        return self._counts.of(
            file.kind,
            names,
            self._added.get(file.path),
            shared=any(self._survey.bearers[file.kind == "agent", name] > 1 for name in names),
            indirect=file.key in self._reached_indirectly,
        )

    @cached_property
    def _added(self) -> dict[str, str]:
        paths = [file.path for file in self._scan.files] if self._scan.dates else []
        return days_added(self._scan.tree.root, paths)

    @cached_property
    def _reached_indirectly(self) -> set[str | None]:
        lookups = self._survey.lookups
        skills = self._survey.skills.values()
        forked_into = {resolve(skill, lookups[skill.repository]).agent_key for skill in skills}
        return forked_into.union(*(lookup.preloaded for lookup in lookups.values()))


def names_of_runs(files: Sequence[EntryFile]) -> dict[tuple[Kind, str], tuple[str, ...]]:
    """Returns the names that each of a repository's files can run under, by its kind and path."""
    # A library's file runs once it is copied, unless another file has taken its name.
    taken = {(file.kind == "agent", name) for file in files for name in file.names}
    return {
        (file.kind, file.path): file.names
        if file.names or file.not_loaded_because or (file.kind == "agent", file.name) in taken
        else (file.name,)
        for file in files
    }


def days_added(root: Path, paths: Collection[str]) -> dict[str, str]:
    """Returns the days by path, or none without git's history. A file that it lacks is as new as today."""
    # A moved file has the date of the move.
    places = {path.partition("/")[0] for path in paths}
    dates = commit_dates(root, places, "--diff-filter=A", "--first-parent", "-m")
    today = datetime.now(UTC).date().isoformat()
    return {} if dates is None else {path: dates.get(path, today) for path in paths}
