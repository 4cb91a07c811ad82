"""What `measure` prints."""

import json
from collections.abc import Iterator

from catalog_plugin.core.entries import Tokenizer
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.words import MOST_LISTED, counted
from catalog_plugin.runs.run import PARTS, Parts, Run, Unit, amount, figures, median
from catalog_plugin.runs.transcripts import Transcripts

RUNS_HEADER = (
    "Name", "Mode", "Runs", "Incomplete", "Unit",
    "Instructions", "Steps", "Answer", "In main", "Range", "In fork", "Range",
)  # fmt: skip


def run_rows(runs: list[Run], tokenizer: Tokenizer) -> list[list[str | int]]:
    """Returns two rows for each name and mode: medians of the complete runs in characters, then tokens."""
    table: list[list[str | int]] = []
    for (name, mode), group in sorted(grouped(((run.name, run.mode), run) for run in runs).items()):
        complete = [run for run in group if run.complete]
        start: list[str | int] = [name, mode, len(complete), len(group) - len(complete)]
        if complete:
            table.append([*start, "chars", *_cells(complete, "characters")])
            table.append([*[""] * len(start), "tokens", *_cells(complete, tokenizer)])
        else:
            table.append([*start, *["-"] * (len(RUNS_HEADER) - len(start))])
    return table


def _cells(runs: list[Run], unit: Unit) -> list[str | int]:
    each = figures([(run.main, run.fork) for run in runs], unit)
    parts = (median(each[name]) for name in ("instructions", "steps", "answer"))
    in_fork = ("-", "-") if runs[0].fork is None else _median_and_range(each["in_fork"])
    return [*parts, *_median_and_range(each["in_main"]), *in_fork]


def _median_and_range(values: list[int]) -> tuple[int, str]:
    return median(values), f"{min(values):,}-{max(values):,}"


def file_notes(recorded: Transcripts) -> Iterator[str]:
    for file, report in recorded.files.items():
        yield from report.notes(file)
        if not report.messages:
            yield f"{file}: holds no conversation."
        if report.sidechain_messages:
            messages = counted(report.sidechain_messages, "subagent message")
            yield f"{file}: passed over {messages}; they are read only from files named agent-ID.jsonl."


def run_notes(recorded: Transcripts) -> Iterator[str]:
    incomplete = [run for run in recorded.runs if run.gap]
    for run in incomplete[:MOST_LISTED]:
        yield f"{run.file}:{run.line}: the run of {run.name} is incomplete: {run.gap}."
    if len(incomplete) > MOST_LISTED:
        yield f"{counted(len(incomplete), 'run')} are incomplete in all; --format json lists them."
    if failed := sum(report.failed_calls for report in recorded.files.values()):
        yield f"Not counted as runs: {counted(failed, 'failed call')} to a skill or subagent."
    if images := sum(run.images for run in recorded.runs):
        yield f"Not in the figures: {counted(images, 'image')} in tool results."


def json_lines(recorded: Transcripts, tokenizer: Tokenizer) -> Iterator[str]:
    """Yields one document, a run a line, so that it need never be in memory whole."""
    damaged = [
        {
            "file": str(file),
            "count": report.damaged,
            "first": [{"line": line, "cause": cause} for line, cause in report.first_damaged],
        }
        for file, report in recorded.files.items()
        if report.damaged
    ]
    yield f'{{"schema": 1, "tokenizer": "{tokenizer}", "damaged_lines": {json.dumps(damaged)}, "runs": ['
    for number, run in enumerate(recorded.runs, 1):
        yield json.dumps(_run(run, tokenizer)) + ("," if number < len(recorded.runs) else "")
    yield "]}"


def _run(run: Run, tokenizer: Tokenizer) -> dict[str, object]:
    return {
        "id": run.id,
        "name": run.name,
        "in_catalog": run.entry is not None,
        "mode": run.mode,
        "invoked_by": run.invoked_by,
        "within": run.within,
        "date": run.date,
        "file": str(run.file),
        "line": run.line,
        "complete": run.complete,
        "incomplete_because": run.gap,
        "images": run.images,
        "main": _side(run.main, run, tokenizer),
        "fork": None if run.fork is None else _side(run.fork, run, tokenizer),
    }


def _side(parts: Parts, run: Run, tokenizer: Tokenizer) -> dict[str, object]:
    def size(*names: str) -> dict[str, int]:
        return {"characters": amount(parts, "characters", names), "tokens": amount(parts, tokenizer, names)}

    # In an incomplete run, what was not seen is unknown, not zero.
    known = {part: size(part) if part in parts or run.complete else None for part in PARTS}
    return {**known, "total": None if run.gap else size(*PARTS)}
