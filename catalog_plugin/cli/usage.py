"""`skills-catalog usage`."""

import sys
from pathlib import Path

import click

from catalog_plugin.cli import recordings
from catalog_plugin.cli.arguments import pass_choice, read_catalog, tell
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.saved_files import read_before_saving, replace_file
from catalog_plugin.core.terminal import table
from catalog_plugin.core.usage_figures import Period
from catalog_plugin.core.words import counted, first_few
from catalog_plugin.runs.entry_names import EntryNames
from catalog_plugin.runs.logs import Logs, sort_inputs
from catalog_plugin.runs.transcripts import Transcripts
from catalog_plugin.runs.usage_counts import Counts, load_usage, usage_text
from catalog_plugin.runs.usage_report import USAGE_HEADER, extent, hidden_notes, usage_rows
from catalog_plugin.runs.usage_tally import CountedRun, RunTally, each_once


@click.command("usage")
@recordings.paths_argument
@recordings.repo_option
@recordings.format_option
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Save the counts to this file: catalog names, dates and numbers only. With `sources`, one for each.",
)
@click.option("--replace", is_flag=True, help="Save even if FILE holds far more than was counted now.")
@pass_choice
def usage_command(
    paths: tuple[Path, ...], choice: Choice, form: str, outputs: tuple[Path, ...], replace: bool
) -> None:
    """Count how often each skill and agent ran.

    Each PATH is an OpenTelemetry log (OTLP/JSON lines), a Claude Code transcript, or a folder of them.
    """
    project = choice.project
    readers = {file: recordings.source_reading(file, project, project.options.usage) for file in outputs}
    for file in outputs:
        _saved_counts(file)  # refuse it before the long part
    catalog = read_catalog(project)
    if not catalog.entries:
        raise CatalogError(
            f"Found no skill or agent in {project.root}. Pass --repo with the repository that holds them."
        )
    tally = RunTally(project, catalog)
    period = _count(paths, catalog, tally)
    everything = tally.counts(period)
    if form == "json":
        click.echo(usage_text(everything).rstrip())
    else:
        click.echo(table(USAGE_HEADER, usage_rows(everything)))
        click.echo(f"\nFrom {period.start} to {period.end} ({counted(period.days, 'day')}, UTC).")
    tell(*hidden_notes(everything))
    new = {file: tally.counts(period, reader.name) for file, reader in readers.items()}
    old = {file: _saved_counts(file) for file in readers}  # the reading can take minutes
    for file, record in old.items():
        if record and not replace and (not everything.runs or _is_far_less(new[file], record)):
            _ask_to_replace(file, record, new[file])
    for file, reader in readers.items():
        replace_file(file, usage_text(new[file]).encode())
        replaced = f", in place of {extent(record)}" if (record := old[file]) else ""
        tell(f"Saved {extent(new[file])} to {file}{replaced}.")
        recordings.tell_if_pages_read_another(file, reader, "usage")


def _saved_counts(file: Path) -> Counts | None:
    return read_before_saving(file, lambda data: load_usage(data) if data else None)


def _count(paths: tuple[Path, ...], catalog: Catalog, tally: RunTally) -> Period:
    """Returns the period of the runs, which it adds to the tally."""
    log_files, transcripts, others = sort_inputs(paths)
    names = EntryNames(catalog)
    logs, recorded = Logs(log_files), Transcripts(transcripts, names)

    def without_alias(run: CountedRun) -> CountedRun:
        return run._replace(name=run.name and (names.in_catalog(run.name, run.group == "agents") or run.name))

    for run in each_once(map(without_alias, logs.runs()), recorded.counted_runs()):
        tally.add(run)
    for file, report in (*logs.files.items(), *recorded.files.items()):
        tell(*report.notes(file))
    others += [file for file, report in recorded.files.items() if not report.messages]
    if others:
        number = counted(len(others), "file")
        tell(f"Passed over {number} with neither OTLP/JSON lines nor a conversation: {first_few(others)}.")
    recordings.tell_of_unknown_names(tally.others.total(), [name for name, _ in tally.others.most_common()])
    if tally.elsewhere:
        runs, places = counted(tally.elsewhere.total(), "run"), first_few(sorted(tally.elsewhere))
        tell(f"Left out {runs} in other repositories, which have their own of these names: {places}.")
    days = logs.days | recorded.days
    if not days:
        raise CatalogError(
            "Found no event of Claude Code and no conversation. "
            "Name transcripts, or logs with one OTLP/JSON request a line; metrics and traces hold no runs."
        )
    return Period(min(days).isoformat(), max(days).isoformat())


def _is_far_less(counts: Counts, record: Counts) -> bool:
    return counts.period.days * 2 < record.period.days or counts.runs * 2 < record.runs


def _ask_to_replace(file: Path, record: Counts, counts: Counts) -> None:
    tell(f"{file} holds {extent(record)}. This input has {extent(counts)} for its skills and agents.")
    if not (sys.stdin.isatty() and click.confirm("Replace the saved counts?", err=True)):
        raise CatalogError("Nothing was saved. Name all the logs of the period, or add --replace.")
