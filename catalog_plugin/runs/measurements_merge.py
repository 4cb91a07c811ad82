"""Merges runs into the saved file. Only numbers, hashes, dates and catalog names get in."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from catalog_plugin.core.entries import Entry, Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.saved_files import read_before_saving, replace_file
from catalog_plugin.runs.entry_names import names_of
from catalog_plugin.runs.measurements import Measurements, SavedRun, load_measurements
from catalog_plugin.runs.run import PARTS, Parts, Run, fullness, opaque

_History = list[tuple[str, str | None, str | None]]
"""The digest, body digest and date of an entry's saved runs."""


def save(runs: Iterable[Run], file: Path, root: Path) -> int:
    """Returns how many runs were new to the file. Two commands take turns, so that neither's are lost."""
    # The lock stays out of the repository, where it would be committed.
    name = opaque(f"{os.path.expanduser('~')} {os.path.realpath(file)}")
    with FileLock(Path(tempfile.gettempdir(), f"skills-catalog-{name}.lock")):
        before = read_before_saving(file, load_measurements) or Measurements()
        merged = dict(before.runs)
        versions = grouped({
            ((run.name, run.mode == "subagent"), (run.digest, run.body_digest, run.date))
            for run in before.runs.values()
            if run.digest
        })  # fmt: skip
        for run in runs:
            entry, earlier = run.entry, merged.get(run.id)
            new = fullness(run.complete, run.main, run.fork)
            if entry is None or (earlier and fullness(earlier.complete, earlier.main, earlier.fork) > new):
                continue
            # Reading a transcript again says nothing new about which version ran in it.
            if earlier and earlier.digest:
                digests: tuple[str | None, str | None] = earlier.digest, earlier.body_digest
            else:
                history = [
                    saved for name in names_of(entry) for saved in versions[name, run.mode == "subagent"]
                ]
                digests = _version(run, entry, history, root / entry.path)
            sides = _in_order(run.main), run.fork and _in_order(run.fork)
            merged[run.id] = SavedRun(run.id, run.name, run.mode, run.date, run.complete, *digests, *sides)
        replace_file(file, Measurements(merged.values()).text().encode())
    return len(merged) - len(before.runs)


def _in_order(parts: Parts) -> Parts:
    return {name: parts[name] for name in PARTS if name in parts}


def _version(run: Run, entry: Entry, history: _History, file: Path) -> tuple[str | None, str | None]:
    """Returns the digests of the entry and its body, if the run was of the entry as it is now."""
    digest, body = entry.source.digest, opaque(" ".join(entry.source.body.split()))
    if not digest or run.same_body is False:
        return None, None
    if isinstance(entry, Skill) and (run.mode != entry.execution.mode or (run.gap and not run.same_body)):
        return None, None
    # Where the transcript cannot tell an earlier version from the present one, the time decides.
    alike = {other for other, its_body, _ in history if its_body == body or not run.same_body} - {digest}
    ran_before = any(other == digest and date and date < (run.date or "") for other, _, date in history)
    is_after_edit = run.started and file.is_file() and run.started.timestamp() >= file.stat().st_mtime
    return (digest, body) if not alike or ran_before or is_after_edit else (None, None)
