"""The paths that `check` takes: one repository, or files and skills in it to report on."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import click

from catalog_plugin.claude import claude_code
from catalog_plugin.cli.arguments import tell
from catalog_plugin.core import git
from catalog_plugin.core.catalog import Checkup
from catalog_plugin.core.config_file import config_files
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.exclusions import exclusions_in
from catalog_plugin.core.findings import flattened
from catalog_plugin.core.project import Project
from catalog_plugin.core.repositories import key_of
from catalog_plugin.scan.clutter import is_clutter, reason_to_leave_out
from catalog_plugin.scan.tree import folders_above


def _named_files(context: click.Context, argument: click.Parameter, paths: Sequence[Path]) -> Sequence[Path]:
    """Returns the paths that narrow the report, and sets the `repo` that is scanned."""
    if missing := [path for path in paths if not path.exists()]:
        raise CatalogError(f"{missing[0]} is not a folder or a file. Name the repository, or files in it.")
    first = paths[0] if paths else Path()
    folder = (first if first.is_dir() else first.parent).resolve()
    here = Path.cwd().resolve()
    # An editor may run `check` from anywhere.
    repository = here if folder.is_relative_to(here) and config_files(here) else _repository_of(folder)
    if first.is_dir() and not paths[1:] and not (repository and _is_a_skill_of(repository, folder)):
        context.params["repo"] = first
        return ()
    context.params["repo"] = repository or (here if folder.is_relative_to(here) else folder)
    return paths or [first]


paths_argument = click.argument(
    "paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path), callback=_named_files
)


def _repository_of(folder: Path) -> Path | None:
    above = (folder, *folder.parents)
    homes = (
        place
        for place in above
        if place / claude_code.PROJECT_FOLDER in above
        or config_files(place)
        or (place / claude_code.MARKETPLACE_MANIFEST).is_file()
    )
    plugins = (place for place in above if (place / claude_code.PLUGIN_MANIFEST).is_file())
    return git.top_level(folder) or next(chain(homes, plugins), None)


def _is_a_skill_of(repository: Path, folder: Path) -> bool:
    """A skill stands alone if it has a site of its own, is a user's own, or is one that a scan leaves out."""
    if not (folder / claude_code.SKILL_FILE).is_file() or config_files(folder):
        return False
    path = git.prefix_from(repository, folder).rstrip("/")
    is_left_out = is_clutter(f"{path}/") or reason_to_leave_out(path) or git.is_ignored(repository, folder)
    roots = [root for file in config_files(repository) for root in exclusions_in(file)] or [repository]
    is_scanned = not is_left_out and any(map(folder.is_relative_to, roots))
    return is_scanned and repository not in (folder, Path.home())


def keys_of(paths: Sequence[Path], project: Project) -> dict[Path, str]:
    keys = {}
    for path in paths:
        real = path.resolve()
        parts = [part for part in project.parts if real.is_relative_to(part.root)]
        if not parts:
            raise CatalogError(f"{path} lies outside {project.root}, which is scanned. Check it by itself.")
        part = max(parts, key=lambda part: len(part.root.parts))
        keys[path] = key_of(part.name, "/".join(real.relative_to(part.root).parts)).rstrip("/")
    return keys


def tell_of_unread(keys: Mapping[Path, str], checkups: Sequence[Checkup]) -> bool:
    """Returns whether any of the paths was checked."""
    read = {key_of(part.repository, path) for part in checkups for path in part.paths}
    read.update(found.key for part in checkups for found in flattened(part.findings))
    read.update([folder for key in read for folder in folders_above(key)])
    unread = [path for path, key in keys.items() if key not in read]
    tell(*(f"Not checked: {path} is left out, or is no part of a skill or the set-up." for path in unread))
    return len(unread) < len(keys)
