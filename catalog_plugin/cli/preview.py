"""`skills-catalog preview`."""

from contextlib import suppress
from pathlib import Path

import click

from catalog_plugin.check.selection import Selection
from catalog_plugin.cli.arguments import language_option, pass_choice, read_changes, repo_argument
from catalog_plugin.cli.check import fail_on_option, format_option, gate_fails
from catalog_plugin.cli.diff import preview_url_option
from catalog_plugin.cli.site import build_into, site_dir_option, strict_option
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.findings import Severity
from catalog_plugin.core.saved_files import replace_file
from catalog_plugin.diff.report_json import changes_json
from catalog_plugin.diff.report_markdown import changes_markdown
from catalog_plugin.site.values import Site

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("preview")
@click.argument("base")
@repo_argument
@site_dir_option
@strict_option
@click.option("--report", metavar="FILE", type=_FILE, help="Save the report of `diff` here, as Markdown.")
@click.option("--report-json", metavar="FILE", type=_FILE, help="Save it here, as JSON.")
@preview_url_option
@format_option
@fail_on_option
@click.option(
    "--fail-on-grants",
    is_flag=True,
    help="Also fail if something newly runs without asking or is newly pre-approved.",
)
@language_option
@pass_choice
def preview_command(
    base: str,
    choice: Choice,
    site_dir: Path | None,
    strict: bool,
    report: Path | None,
    report_json: Path | None,
    preview_url: str | None,
    form: str,
    fail_on: Severity | None,
    fail_on_grants: bool,
    language: str | None,
) -> None:
    """Compare with the git ref BASE once: build the preview site, save the report, and check what is new."""
    project, failure = choice.project, None
    made: list[Site] = []
    try:
        build_into(
            choice, site_dir, strict=strict, base=base, portable=True, language=language, receive=made.append
        )
    except click.ClickException as error:
        failure = error  # A pull request whose site does not build still gets its report and its findings.
    if made and made[-1].changes:
        catalog, changes = made[-1].catalog, made[-1].changes
    else:
        catalog, changes = read_changes(project, base)
    for file, worded in ((report, changes_markdown), (report_json, changes_json)):
        if file:
            with suppress(OSError):  # Saving then fails, and names the cause.
                file.parent.mkdir(parents=True, exist_ok=True)
            replace_file(file, f"{worded(changes, project, preview_url)}\n".encode())
    fails = gate_fails(project, catalog.parts, changes, Selection(), form, fail_on, on_grants=fail_on_grants)
    if failure:
        raise failure
    if fails:
        raise click.exceptions.Exit(1)
