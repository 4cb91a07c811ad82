"""What every command takes: the repository, and the choice of its configuration."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.config_choice import choose
from catalog_plugin.core.language import language_codes
from catalog_plugin.core.options import BASE_VARIABLE
from catalog_plugin.core.project import Project
from catalog_plugin.core.terminal import one_line
from catalog_plugin.pipeline import load_catalog, load_changes
from catalog_plugin.scan.report import scan_notes

if TYPE_CHECKING:
    from catalog_plugin.diff.model import Changes

repo_argument = click.argument("repo", default=".", type=click.Path(path_type=Path))
base_option = click.option(
    "--base", metavar="REF", envvar=BASE_VARIABLE, help="Mark what changed since a git ref."
)
language_option = click.option(
    "--language",
    type=click.Choice(language_codes(), case_sensitive=False),
    help="The language of the pages. A site of your own sets `theme.language` instead.",
)


def tell(*lines: str) -> None:
    for line in lines:
        click.echo(one_line(line), err=True)


def pass_choice(command: Callable[..., None]) -> Callable[..., None]:
    """Turns `repo` and the two options into a `choice`, and says on standard error what was chosen."""

    @click.option(
        "--config-file",
        metavar="FILE",
        type=click.Path(path_type=Path),
        help="The file that enables the plugin. By default mkdocs.yml or properdocs.yml in REPO.",
    )
    @click.option(
        "--isolated",
        is_flag=True,
        help="Ignore REPO's configuration but for `exclude`, and any code that it names.",
    )
    @wraps(command)
    def with_choice(repo: Path, config_file: Path | None, isolated: bool, **others: Any) -> None:
        if config_file and isolated:
            raise click.UsageError("Give --config-file or --isolated, not both.")
        choice = choose(repo, config_file, isolated=isolated)
        tell(*choice.notes)
        command(choice=choice, **others)

    return with_choice


def read_catalog(project: Project, *, dated: bool = False) -> Catalog:
    catalog = load_catalog(project, dated=dated)
    tell(*scan_notes(catalog.parts))
    return catalog


def read_changes(project: Project, base: str) -> tuple[Catalog, "Changes"]:
    catalog, changes = load_changes(project, base)
    tell(*scan_notes(catalog.parts))
    return catalog, changes
