"""What `usage` prints."""

from collections.abc import Iterator, Mapping

from catalog_plugin.claude.telemetry import DETAILS_SETTING
from catalog_plugin.core.entries import Kind
from catalog_plugin.core.usage_figures import UnknownBecause
from catalog_plugin.core.words import counted
from catalog_plugin.runs.usage_counts import Counts, Name

USAGE_HEADER = ("Name", "Kind", "Runs", "Typed", "Chosen", "People", "Last use", "Note")
_UNKNOWN: Mapping[UnknownBecause, str] = {
    "not-counted": "unknown: not counted",
    "new": "unknown: too new",
    "names-hidden": "unknown: names are hidden",
    "indirect": "unknown: may be used indirectly",
    "short-period": "unknown: under four weeks of data",
}


def usage_rows(counts: Counts) -> list[list[str | int]]:
    names = sorted(counts.rows, key=lambda name: (-counts.rows[name].runs, name.text, name.group))
    return [_cells(counts, name) for name in names]


def _cells(counts: Counts, name: Name) -> list[str | int]:
    kind: Kind = "agent" if name.group == "agents" else "skill"
    usage = counts.of(kind, [name.text])
    notes = ["shared name"] if usage.shared else []
    if usage.unknown_because:
        return [name.text, kind, *"?????", ", ".join([_UNKNOWN[usage.unknown_because], *notes])]
    if usage.is_unused:
        notes.insert(0, "unused")
    elif usage.hidden_runs:
        notes.insert(0, "at least")
    figures = (usage.runs, usage.typed, usage.chosen, usage.people)
    shown = ("?" if figure is None else figure for figure in figures)
    return [name.text, kind, *shown, usage.last_used or "", ", ".join(notes)]


def hidden_notes(counts: Counts) -> Iterator[str]:
    if hidden := [counted(runs, f"{group[:-1]} run") for group, runs in counts.hidden.items() if runs]:
        yield (
            f"Claude Code hid the names of {' and '.join(hidden)}. "
            "Counts may be too low, and having no runs does not mean unused."
        )
        yield (
            f"It logs the names with {DETAILS_SETTING}. That also logs every tool's input, "
            "such as shell commands, file paths and the arguments of MCP tools."
        )


def extent(counts: Counts) -> str:
    period = counts.period
    return f"{counted(counts.runs, 'run')} in {counted(period.days, 'day')} ({period.start} to {period.end})"
