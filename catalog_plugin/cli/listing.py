"""`skills-catalog list`."""

from pathlib import Path

import click

from catalog_plugin.analysis.catalog import load_catalog
from catalog_plugin.cli.arguments import repo_argument
from catalog_plugin.project import open_project
from catalog_plugin.report.catalog_json import catalog_json
from catalog_plugin.report.catalog_table import catalog_table, skipped_table


@click.command("list")
@repo_argument
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option("--skipped", is_flag=True, help="Show what was left out and why, ignored paths too.")
def list_command(repo: Path, form: str, skipped: bool) -> None:
    """Print the catalog of REPO."""
    project = open_project(repo)
    catalog = load_catalog(project)
    if form == "json":
        click.echo(catalog_json(catalog, project, private=skipped))
    else:
        click.echo(skipped_table(catalog) if skipped else catalog_table(catalog))
