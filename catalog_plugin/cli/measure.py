"""`skills-catalog measure`."""

from pathlib import Path

import click

from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.cli import recordings
from catalog_plugin.cli.arguments import pass_choice, read_catalog, tell
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.project import Project
from catalog_plugin.core.saved_files import read_before_saving
from catalog_plugin.core.terminal import table
from catalog_plugin.core.words import counted
from catalog_plugin.runs.entry_names import EntryNames
from catalog_plugin.runs.measurements import load_measurements
from catalog_plugin.runs.measurements_merge import save
from catalog_plugin.runs.measurements_report import RUNS_HEADER, file_notes, json_lines, run_notes, run_rows
from catalog_plugin.runs.run import Run
from catalog_plugin.runs.transcripts import Transcripts


@click.command("measure")
@recordings.paths_argument
@recordings.repo_option
@recordings.format_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Merge the figures into this file: numbers and catalog names only.",
)
@pass_choice
def measure_command(paths: tuple[Path, ...], choice: Choice, form: str, output: Path | None) -> None:
    """Measure what skills and subagents left in the conversation.

    Each PATH is a Claude Code transcript (.jsonl) or a folder of them.
    """
    project = choice.project
    if output:
        read_before_saving(output, load_measurements)  # refuse it before the long part
        project = recordings.source_reading(output, project, project.options.measurements)
    whole = read_catalog(choice.project)
    catalog = next((part for part in whole.parts if part.repository == project.name), whole)
    counters = TokenCounter("current", project.options.exact), TokenCounter("legacy", project.options.exact)
    recorded = Transcripts(paths, EntryNames(catalog), counters)
    if not any(report.messages for report in recorded.files.values()):
        tell(*file_notes(recorded))
        raise CatalogError("Found no conversation. Name Claude Code transcripts: one JSON record a line.")
    if form == "json":
        for line in json_lines(recorded, project.options.tokenizer):
            click.echo(line)
    elif recorded.runs:
        click.echo(table(RUNS_HEADER, run_rows(recorded.runs, project.options.tokenizer)))
        click.echo(f"\nMedians of the complete runs, from {counted(len(recorded.files), 'file')}.")
    else:
        click.echo(f"No skill or subagent ran in {counted(len(recorded.files), 'file')}.")
    tell(*file_notes(recorded), *run_notes(recorded))
    if output:
        _save(recorded.runs, output, project)


def _save(runs: list[Run], output: Path, project: Project) -> None:
    unknown = [run.name for run in runs if run.entry is None]
    recordings.tell_of_unknown_names(len(unknown), sorted(set(unknown)))
    if runs and len(unknown) == len(runs):
        raise CatalogError(
            f"Nothing was saved: no name is in the catalog of {project.root}. "
            "Pass --repo with the repository that holds these skills."
        )
    kept = [run for run in runs if run.entry and run.invoked_by]
    if headless := len(runs) - len(unknown) - len(kept):
        tell(f"Left out {counted(headless, 'run')} whose invocation was not found.")
    if not kept:
        tell(f"Nothing to save; {output} was not written.")
        return
    new = save(kept, output, project.root)
    tell(f"Saved {counted(len(kept), 'run')} to {output}: {new:,} new, {len(kept) - new:,} already there.")
    recordings.tell_if_pages_read_another(output, project, "measurements")
