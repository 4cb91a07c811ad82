"""`skills-catalog check`."""

from pathlib import Path

import click

from catalog_plugin import git
from catalog_plugin.cli.arguments import pass_choice, read_catalog, repo_argument, tell
from catalog_plugin.config.choice import Choice
from catalog_plugin.config.project import Project
from catalog_plugin.model import SEVERITIES, Catalog, Finding, Severity
from catalog_plugin.pipeline import changes_since
from catalog_plugin.report.findings import FORMATS, at_or_above
from catalog_plugin.support.words import counted


@click.command("check")
@repo_argument
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="text", show_default=True)
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES),
    help="The least severity that fails. By default the `fail_on` option, else error.",
)
@click.option("--base", metavar="REF", help="Report only the findings that are new since this git ref.")
@pass_choice
def check_command(choice: Choice, form: str, fail_on: Severity | None, base: str | None) -> None:
    """Report what will not work as written. Exits 0 if clean, 1 on findings, 2 if it could not run."""
    project = choice.project
    catalog = read_catalog(project)
    if not catalog.entries:
        tell(f"Found no skill, command or agent to check in {project.root}.")
    findings = catalog.findings if base is None else _new_since(base, project, catalog)
    # A terminal opens paths from where it stands; GitHub needs them from the top of the repository.
    origin = Path.cwd().resolve() if form == "text" else git.top_level(project.root)
    click.echo(FORMATS[form](findings, git.prefix_from(origin, project.root)))
    if at_or_above(findings, fail_on or project.options.fail_on or "error"):
        raise click.exceptions.Exit(1)


def _new_since(base: str, project: Project, catalog: Catalog) -> tuple[Finding, ...]:
    changes = changes_since(project, catalog, base)
    tell(*changes.notes)
    if old := len(catalog.findings) - len(changes.new_findings):
        tell(f"Not shown: {counted(old, 'finding')} that {base} already had.")
    new = set(changes.new_findings)
    return tuple(finding for finding in catalog.findings if finding in new)
