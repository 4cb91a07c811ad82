"""`skills-catalog diff`."""

import os
import re

import click

from catalog_plugin.cli.arguments import pass_choice, read_changes, repo_argument, tell
from catalog_plugin.cli.check import path_prefixes
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.project import Project
from catalog_plugin.diff.model import Changes
from catalog_plugin.diff.report_json import changes_json
from catalog_plugin.diff.report_markdown import changes_markdown
from catalog_plugin.diff.wording import approval_lines, grant_lines


def _site_root(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if not url:  # a workflow passes an empty one where it hosts no preview
        return None
    if not re.fullmatch(r"https?://[^\s?#]{1,500}", url):
        raise click.BadParameter("give the preview's address from http:// or https://, without `?` or `#`.")
    return url.rstrip("/") + "/"


preview_url_option = click.option(
    "--preview-url", metavar="URL", callback=_site_root, help="Link to the pages of the site at this address."
)


@click.command("diff")
@click.argument("base")
@repo_argument
@click.option(
    "--format", "form", type=click.Choice(["markdown", "json"]), default="markdown", show_default=True
)
@preview_url_option
@click.option("--fail-on-grants", is_flag=True, help="Exit with 1 on grants that are not approved.")
@click.option(
    "--approved",
    metavar="LABELS",
    help="The pull request's labels, parted by commas or lines. One of them may approve the grants.",
)
@pass_choice
def diff_command(
    base: str, choice: Choice, form: str, preview_url: str | None, fail_on_grants: bool, approved: str | None
) -> None:
    """Show what changed in the catalog since the working tree left the git ref BASE."""
    if approved is not None and not fail_on_grants:
        raise click.UsageError("--approved needs --fail-on-grants.")
    project = choice.project
    _, changes = read_changes(project, base)
    click.echo((changes_json if form == "json" else changes_markdown)(changes, project, preview_url))
    if fail_on_grants and changes.approval:
        _demand_approval(changes, project, [label.strip() for label in re.split(r"[,\n]", approved or "")])


def _demand_approval(changes: Changes, project: Project, labels: list[str]) -> None:
    if changes.approval in labels:
        tell(f"The label {changes.approval} approves these grants.")
        return
    # Standard output holds the report, and GitHub reads annotations from standard error too.
    for_github = os.environ.get("GITHUB_ACTIONS") == "true"
    prefixes = path_prefixes(project, "github" if for_github else "text")
    # First, since GitHub shows only a step's first ten errors.
    advice = " ".join(approval_lines(changes, labels))
    click.echo(f"::error title=Approval::{advice}" if for_github else advice, err=True)
    for line in grant_lines(changes, prefixes, for_github=for_github):
        click.echo(line, err=True)
    raise click.exceptions.Exit(1)
