"""Adds up the runs that logs and transcripts show, each once, for the catalog's entries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Entry
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.project import Project
from catalog_plugin.core.remotes import origin, without_suffix
from catalog_plugin.core.usage_figures import Period, monday_of
from catalog_plugin.runs.saved_runs import days_added, names_of_runs
from catalog_plugin.runs.usage_counts import GROUPS, Counts, Day, Group, Name, UsageRow, group_of

_SAME_MOMENT_SECONDS = 10


class CountedRun(NamedTuple):
    """One run, as a log or a transcript shows it. What that does not say is empty."""

    group: Group
    name: str | None
    """None where the client hid it."""
    time: datetime
    started_by: Literal["user", "model"] | None
    session_id: str
    prompt_id: str
    agent_id: str
    person: str = ""
    repository: str = ""
    """The `repository_name` of the one that it ran in."""


def repository_name(address: str | None) -> str:
    """Returns `owner/name`. The host is left out, since people reach one repository through several."""
    return without_suffix((address or "").lower()).partition("://")[2].partition("/")[2]


@dataclass
class _Sums:
    started_by: Counter[str | None] = field(default_factory=Counter)
    days: Counter[str] = field(default_factory=Counter)
    people: set[str] = field(default_factory=set)
    """An empty one stands for the runs that name nobody."""
    is_shared: bool = False
    """One of the runs may have been another entry's."""

    def add(self, run: CountedRun, *, is_shared: bool) -> None:
        self.started_by[run.started_by] += 1
        self.days[run.time.date().isoformat()] += 1
        self.people.add(run.person)
        self.is_shared |= is_shared

    def row(self, name: str) -> UsageRow:
        if not self.days:
            return UsageRow(name, runs=0)
        weeks = grouped((monday_of(day), runs) for day, runs in sorted(self.days.items()))
        return UsageRow(
            name,
            runs=self.days.total(),
            typed=self.started_by["user"],
            chosen=self.started_by["model"],
            people=None if "" in self.people else len(self.people),
            last_used=Day(max(self.days)),
            weeks={monday: sum(runs) for monday, runs in weeks.items()},
        )


class RunTally:
    def __init__(self, project: Project, catalog: Catalog) -> None:
        self.hidden: dict[Group, int] = dict.fromkeys(GROUPS, 0)
        self.others: Counter[str] = Counter()
        """The runs of names that are not in the catalog."""
        self.elsewhere: Counter[str] = Counter()
        """By repository, the runs of its own namesakes of the catalog's entries."""
        self._homes = {part.name: _names_of(part) for part in project.parts}
        self._indirect = _reached_indirectly(catalog)
        self._added = {
            part.name: days_added(part.root, [entry.path for entry in contents.entries]) if part.top else {}
            for part, contents in zip(project.parts, catalog.parts, strict=True)
        }
        names = {part.repository: names_of_runs(part.entries) for part in catalog.parts}
        self._bearers = grouped(
            (Name(group_of(entry.kind), name), entry)
            for entry in catalog.entries
            for name in names[entry.repository][entry.kind, entry.path]
        )
        self._sums: dict[tuple[Name, str | None], _Sums] = defaultdict(_Sums)
        """For each source, and under None for the whole catalog."""

    def add(self, run: CountedRun) -> None:
        if run.name is None:
            self.hidden[run.group] += 1
        elif (name := Name(run.group, run.name)) not in self._bearers:
            self.others[run.name] += 1
        elif entries := [entry for entry in self._bearers[name] if self._loads_in(entry, run.repository)]:
            for source in {None, *(entry.repository for entry in entries)}:
                self._sums[name, source].add(run, is_shared=len(entries) > 1)
        else:
            self.elsewhere[run.repository] += 1

    def _loads_in(self, entry: Entry, repository: str) -> bool:
        # A plugin is installed anywhere, and a library's entry is copied anywhere.
        travels, homes = entry.plugin_ids or entry.scope == "library", self._homes[entry.repository]
        return bool(travels or not repository or not homes or repository in homes)

    def counts(self, period: Period, source: str | None = None) -> Counts:
        """Returns those of the whole catalog, or of one source, whose readers may not see the others."""
        rows = {}
        for name, bearers in self._bearers.items():
            if entries := [entry for entry in bearers if source in (None, entry.repository)]:
                added = max(self._added[entry.repository].get(entry.path, "") for entry in entries)
                row = rows[name] = self._sums[name, source].row(name.text)
                row.added = Day(added) if added > period.start else None
                row.indirect = any(entry.key in self._indirect for entry in entries) or None
                if len(bearers) > 1:
                    in_all = self._sums[name, None]
                    row.shared = source is None or in_all.is_shared or not in_all.days
        return Counts(period, rows, self.hidden)


def _names_of(part: Project) -> set[str]:
    addresses = (part.host.repo_url, None if part.stands_alone else origin(part.root))
    return set(map(repository_name, addresses)) - {""}


def each_once(logged: Iterable[CountedRun], transcribed: Iterable[CountedRun]) -> Iterator[CountedRun]:
    """Yields a run that both show with the log's person and the transcript's name, which is never hidden."""
    unmatched = dict(enumerate(transcribed))
    by_clue = grouped(
        ((run.group, clue), number)
        for number, run in unmatched.items()
        for clue in filter(None, (run.agent_id, run.prompt_id, run.session_id))
    )

    def twin_of(run: CountedRun) -> CountedRun | None:
        # Work in the background can be logged under a later prompt, so a session and a moment will do too.
        for clue in (run.agent_id, run.prompt_id, run.session_id):
            gaps = [
                (abs((unmatched[number].time - run.time).total_seconds()), number)
                for number in by_clue.get((run.group, clue), ())
                if number in unmatched and run.name in (None, unmatched[number].name)
            ]
            if gaps and (clue != run.session_id or min(gaps)[0] <= _SAME_MOMENT_SECONDS):
                return unmatched.pop(min(gaps)[1])
        return None

    for run in logged:
        twin = twin_of(run)
        yield run._replace(name=twin.name) if twin else run
    yield from unmatched.values()


def _reached_indirectly(catalog: Catalog) -> set[str | None]:
    preloads = (preload for agent in catalog.agents for preload in agent.preloads)
    forked_into = {skill.execution.agent_key for skill in catalog.skills}
    return forked_into | {preload.key for preload in preloads if not preload.skipped_because}
