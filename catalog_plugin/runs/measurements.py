"""The saved measurements, and the figures that pages take from them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from catalog_plugin.core.entries import Measured, Tokenizer
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.saved_files import converted, load_saved
from catalog_plugin.runs.run import MODES, PARTS, RunMode, figures, median

SCHEMA = 1
"""A release that raises it must go on reading every earlier one."""

_Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
_Day = Annotated[str, Meta(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}\Z")]
_Count = Annotated[int, Meta(ge=0, lt=2**53)]
_Parts = Mapping[Annotated[str, Meta(pattern=rf"^({'|'.join(PARTS)})\Z")], tuple[_Count, _Count, _Count]]


class SavedRun(Struct, frozen=True, forbid_unknown_fields=True):
    id: _Hash
    name: str
    mode: RunMode
    date: _Day | None
    complete: bool
    digest: _Hash | None
    """Of the file that ran; None if that was not the catalog's version."""
    body_digest: _Hash | None
    """Of its body alone, which is the only part that a transcript shows."""
    main: _Parts
    fork: _Parts | None


class _File(Struct, forbid_unknown_fields=True):
    runs: list[Any]


class Measurements:
    def __init__(self, runs: Iterable[SavedRun] = ()) -> None:
        # A merge in git can leave two readings of one run. A complete one comes last, and stays.
        self.runs = {run.id: run for run in sorted(runs, key=lambda run: run.complete)}
        self._complete = grouped(
            ((run.name, run.mode == "subagent"), run) for run in self.runs.values() if run.complete
        )

    def of(
        self, names: Sequence[str], *, is_agent: bool, digest: str, tokenizer: Tokenizer
    ) -> tuple[Measured, ...]:
        """Returns one summary a mode, of the complete runs; of the file's present version if it has any."""
        complete = [run for name in names for run in self._complete.get((name, is_agent), ())]
        by_mode = ([run for run in complete if run.mode == mode] for mode in MODES)
        return tuple(_summary(runs, digest, tokenizer) for runs in by_mode if runs)

    def text(self) -> str:
        """Returns the file's text: a line a run, in a fixed order, so that it diffs well."""
        ordered = sorted(self.runs.values(), key=lambda run: (run.name, run.date or "", run.id))
        lines = ",".join(f"\n{json.dumps(asdict(run))}" for run in ordered)
        return f'{{"schema": {SCHEMA}, "runs": [{lines}\n]}}\n'


def _summary(runs: list[SavedRun], digest: str, tokenizer: Tokenizer) -> Measured:
    current = [run for run in runs if run.digest == digest]
    runs = current or runs
    each = figures([(run.main, run.fork) for run in runs], tokenizer)
    dates = [run.date for run in runs if run.date] or ["unknown"]
    return Measured(
        mode=runs[0].mode,
        runs=len(runs),
        first_date=min(dates),
        last_date=max(dates),
        **{name: median(values) for name, values in each.items()},
        in_main_range=(min(each["in_main"]), max(each["in_main"])),
        changed_since=not current,
    )


def load_measurements(data: bytes) -> Measurements:
    """Returns the file's runs, or raises CatalogError with the cause, to be put after the file's name."""
    file = load_saved(data, _File, "a file of measurements", "schema", SCHEMA)
    return Measurements(converted(run, SavedRun, f"run {number}") for number, run in enumerate(file.runs, 1))
