"""The usage file: the counts of a period by name, and what they say about one entry.

Other programs write it too, so all but a few of its fields are optional, and null is the same as absent.
An unknown key is refused, since a misspelt `hidden` would mislead.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal, NamedTuple, Self

from msgspec import Meta, Struct
from msgspec.structs import asdict

from catalog_plugin.core.entries import Kind
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.saved_files import converted, load_saved
from catalog_plugin.core.usage_figures import (
    FAIR_TRIAL_DAYS,
    YEARS,
    Period,
    UnknownBecause,
    Usage,
    monday_of,
)

Group = Literal["skills", "agents"]
"""A skill and an agent may have the same name. Commands are among the skills."""

GROUPS: tuple[Group, ...] = ("skills", "agents")
VERSION = 1
"""A release that raises it must go on reading every earlier one."""

_Count = Annotated[int, Meta(ge=0, lt=2**53)]


def group_of(kind: Kind) -> Group:
    return "agents" if kind == "agent" else "skills"


class Name(NamedTuple):
    group: Group
    text: str


class Day(str):
    """An ISO date, without any time that was written after it."""

    def __new__(cls, value: object) -> Self:
        try:
            day = datetime.fromisoformat(value if isinstance(value, str) else "").date()
        except ValueError:
            raise ValueError("must be a date, YYYY-MM-DD") from None
        if day.year not in YEARS:
            raise ValueError(f"must lie in the years {YEARS[0]} to {YEARS[-1]}")
        return super().__new__(cls, day.isoformat())


class UsageRow(Struct, forbid_unknown_fields=True):
    name: str
    runs: _Count
    typed: _Count | None = None
    chosen: _Count | None = None
    people: _Count | None = None
    last_used: Day | None = None
    # As a `Day`, two times of one day would become one key, and lose a count.
    weeks: dict[str, _Count] | None = None
    shared: bool | None = None
    """False where several entries have the name, and its runs were told apart."""
    indirect: bool | None = None
    added: Day | None = None

    def __post_init__(self) -> None:
        started = (self.typed or 0) + (self.chosen or 0)
        if max(started, self.people or 0, sum((self.weeks or {}).values())) > self.runs:
            raise ValueError("has fewer `runs` than its `typed` and `chosen`, `people` or `weeks` need")


class _Period(Struct, forbid_unknown_fields=True):
    start: Day
    end: Day

    def __post_init__(self) -> None:
        if self.start > self.end:
            raise ValueError("ends before it starts")


class _Hidden(Struct, forbid_unknown_fields=True):
    skills: _Count | None = None
    agents: _Count | None = None


class _File(Struct, forbid_unknown_fields=True):
    period: _Period
    hidden: _Hidden | None = None
    skills: list[Any] | None = None
    agents: list[Any] | None = None


@dataclass(frozen=True)
class Counts:
    period: Period
    rows: Mapping[Name, UsageRow]
    hidden: Mapping[Group, int]
    """The runs that were logged without a name."""

    @property
    def runs(self) -> int:
        return sum(row.runs for row in self.rows.values())

    def of(
        self,
        kind: Kind,
        names: Sequence[str],
        first_committed: str | None = None,
        *,
        shared: bool = False,
        indirect: bool = False,
    ) -> Usage:
        """The flags are for a caller that sees what the file's writer may not have seen."""
        group = group_of(kind)
        rows = [row for name in set(names) if (row := self.rows.get(Name(group, name)))]
        used = [row for row in rows if row.runs]
        since = max(self.period.start, first_committed or "", *(row.added or "" for row in rows))
        had_fair_trial = Period(since, self.period.end).days >= FAIR_TRIAL_DAYS
        doubts: dict[UnknownBecause, bool] = {
            "new": not had_fair_trial and since > self.period.start,
            "not-counted": not rows,
            "names-hidden": self.hidden[group] > 0,
            "indirect": indirect or any(row.indirect for row in rows),
            "short-period": not had_fair_trial,
        }
        doubt = None if used else next((cause for cause, applies in doubts.items() if applies), None)
        return Usage(
            period=self.period,
            runs=sum(row.runs for row in used),
            typed=None if doubt else _total([row.typed for row in used]),
            chosen=None if doubt else _total([row.chosen for row in used]),
            # One person may have used it under two names.
            people=None if doubt or len(used) > 1 else _total([row.people for row in used]),
            busy_weeks=None if doubt else _weeks(used),
            last_used=max((row.last_used for row in used if row.last_used), default=None),
            shared=any(row.shared for row in rows) or (shared and {row.shared for row in rows} != {False}),
            hidden_runs=self.hidden[group],
            unknown_because=doubt,
            had_fair_trial=had_fair_trial,
        )


def _total(figures: list[int | None]) -> int | None:
    known = [figure for figure in figures if figure is not None]
    return sum(known) if len(known) == len(figures) else None


def _weeks(rows: list[UsageRow]) -> Counter[str] | None:
    is_known = all(row.weeks is not None for row in rows)
    return sum((Counter(row.weeks) for row in rows), Counter[str]()) if is_known else None


def usage_text(counts: Counts) -> str:
    """Returns the file's text: a line a name, in a fixed order, so that it diffs well."""
    period, hidden = json.dumps(vars(counts.period)), json.dumps(counts.hidden)
    text = f'{{"version": {VERSION},\n"period": {period},\n"hidden": {hidden}'
    for group in GROUPS:
        rows = (asdict(counts.rows[name]).items() for name in sorted(counts.rows) if name.group == group)
        stated = (json.dumps({key: value for key, value in row if value is not None}) for row in rows)
        text += f',\n"{group}": [' + ",".join(f"\n  {row}" for row in stated) + "\n]"
    return text + "}\n"


def load_usage(data: bytes) -> Counts:
    """Returns the file's counts, or raises CatalogError with the cause, to be put after the file's name."""
    # Query tools write whole numbers as 3.0 and "3" too.
    file = load_saved(data, _File, "a usage file", "version", VERSION, strict=False)
    period, rows = Period(file.period.start, file.period.end), dict[Name, UsageRow]()
    for group in GROUPS:
        for number, item in enumerate(getattr(file, group) or (), 1):
            name = item.get("name") if isinstance(item, dict) else None
            place = f"`{name}` in `{group}`" if isinstance(name, str) else f"item {number} of `{group}`"
            row = converted(item, UsageRow, place, strict=False)
            if rows.setdefault(Name(group, row.name), row) is not row:
                raise CatalogError(f"`{name}` stands twice in `{group}`")
            row.weeks = row.weeks and _by_monday(row.weeks, period, f"`weeks` of {place}")
    return Counts(period, rows, {group: getattr(file.hidden, group, None) or 0 for group in GROUPS})


def _by_monday(written: Mapping[str, int], period: Period, place: str) -> dict[str, int]:
    # Whichever day a writer's weeks start on, its first week may start before the period does.
    earliest = (date.fromisoformat(period.start) - timedelta(days=6)).isoformat()
    weeks: Counter[str] = Counter()
    for key, runs in written.items():
        day = converted(key, Day, f"each key in {place}")
        if not earliest <= day <= period.end:
            raise CatalogError(f"{place} has {day}, which is outside the period")
        weeks[monday_of(max(day, period.start))] += runs
    return dict(weeks)
