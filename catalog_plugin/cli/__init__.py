"""The `skills-catalog` command."""

import atexit
import gc
import io
import sys
from importlib import import_module

import click

from catalog_plugin import __version__
from catalog_plugin.core.memory import collect_garbage_seldom

# Each command's module is imported when it runs, so that `check` never pays for MkDocs.
_COMMANDS = {
    "build": "site",
    "serve": "site",
    "export": "export",
    "list": "list",
    "check": "check",
    "diff": "diff",
    "preview": "preview",
    "init": "init",
    "measure": "measure",
    "usage": "usage",
    "review": "review",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        collect_garbage_seldom()
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """A handbook of a repository's Claude Code skills: what each will really do, and what it costs."""
    atexit.register(gc.freeze)  # A process that is about to end need not search all that it made for cycles.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Whatever the locale, since programs read it.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
