"""How often a skill or agent ran. Dates are ISO dates in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, NamedTuple

FAIR_TRIAL_DAYS = 28
"""That something did not happen means nothing on fewer days of data."""
YEARS = range(2020, 2100)
"""A date outside these comes from a wrong clock, and would stretch every chart."""

UnknownBecause = Literal["not-counted", "new", "names-hidden", "indirect", "short-period"]
"""Why having no runs does not show that an entry is unused.

- `not-counted`: the file lacks its name, as when it joined the catalog after the counting.
- `new`: it was added after the period, or too late in it.
- `names-hidden`: some runs were logged without their names.
- `indirect`: an agent preloads this skill, or a skill forks into this agent, and neither is logged as a run.
- `short-period`: the whole period is too short.
"""


def monday_of(day: str) -> str:
    when = date.fromisoformat(day)
    return (when - timedelta(days=when.weekday())).isoformat()


@dataclass(frozen=True)
class Period:
    start: str
    end: str
    """Both days are part of it."""

    @property
    def days(self) -> int:
        return (date.fromisoformat(self.end) - date.fromisoformat(self.start)).days + 1


class Usage(NamedTuple):
    """The runs of one entry in the period. None stands for a figure that the data does not give."""

    period: Period
    runs: int
    """Those that were seen. Show a zero only if `is_unused`."""
    typed: int | None
    chosen: int | None
    """By Claude. The two need not add up to `runs`, since some records do not say who started a run."""
    people: int | None
    busy_weeks: Mapping[str, int] | None
    """The runs of each week that has some, by its Monday."""
    last_used: str | None
    shared: bool
    """Another entry has the same name, and the figures are of both."""
    hidden_runs: int
    """Runs of any skill, or of any agent, that were logged without a name. Some may be this entry's."""
    unknown_because: UnknownBecause | None
    """Set only where there are no runs."""
    had_fair_trial: bool
    """It existed for at least `FAIR_TRIAL_DAYS` of the period."""

    @property
    def is_unused(self) -> bool:
        return self.runs == 0 and self.unknown_because is None

    @property
    def runs_a_week(self) -> float | None:
        # A period of less than a week counts as one, so that a day's runs are not multiplied.
        return None if self.unknown_because else self.runs * 7 / max(self.period.days, 7)

    @property
    def weeks(self) -> dict[str, int] | None:
        """Returns every week of the period, in order. The first and the last may be partly outside it."""
        if self.busy_weeks is None:
            return None
        first, last = date.fromisoformat(monday_of(self.period.start)), date.fromisoformat(self.period.end)
        mondays = ((first + timedelta(days)).isoformat() for days in range(0, (last - first).days + 1, 7))
        return {monday: self.busy_weeks.get(monday, 0) for monday in mondays}
