"""Arguments that several commands take."""

from pathlib import Path

import click

repo_argument = click.argument("repo", default=".", type=click.Path(path_type=Path))
