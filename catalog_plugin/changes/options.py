"""The catalog's own options at the base. A branch must not be able to look away from its own change."""

import io
import json
import os
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import BinaryIO

from catalog_plugin import git
from catalog_plugin.changes.model import Detail, Fact, Grant, SetupChange
from catalog_plugin.config.file import CONFIG_NAMES, our_entry, read_config
from catalog_plugin.config.options import Options, parse_options
from catalog_plugin.config.project import Project
from catalog_plugin.git import history
from catalog_plugin.git.runner import records
from catalog_plugin.support.errors import CatalogError


@dataclass(frozen=True)
class OptionsChange:
    compared: Project
    """The project as both sides are read: it leaves out only what both exclude."""
    change: SetupChange | None
    notes: tuple[str, ...] = ()


def compare_options(project: Project, commit: str) -> OptionsChange:
    top, file, now = git.top_level(project.root), project.config_file, project.options
    assert top is not None
    notes: tuple[str, ...] = ()
    is_tracked_here = file is not None and file.resolve().is_relative_to(top)
    try:
        if file and is_tracked_here:
            was = _options_at(top, commit, file.resolve()) or Options(root=now.root)
        else:
            was = replace(now, exclude=_borrowed_exclusions(top, commit, now))
    except (CatalogError, OSError):
        was = replace(now, exclude=())
        notes = ("The base's options cannot be read, so a change to them may be missing here.",)
    details = tuple(
        Detail(Fact.OPTION, _text(before), _text(after), option.name)
        for option in fields(Options)
        if (before := getattr(was, option.name)) != (after := getattr(now, option.name))
    )
    grants = []
    if file and not (file.parent / was.root).resolve().is_relative_to(project.root):
        grants.append(Grant("folder out of sight", was.root))
        notes += (f"The option `root` changed, and what lies only in `{was.root}` is not compared.",)
    name = file.resolve().relative_to(top).as_posix() if file and is_tracked_here else CONFIG_NAMES[0]
    return OptionsChange(
        replace(project, options=replace(now, exclude=_excluded_by_both(was.exclude, now.exclude))),
        SetupChange("changed", "options", name, details=details, grants=tuple(grants)) if details else None,
        notes,
    )


def _options_at(top: Path, commit: str, file: Path) -> Options | None:
    """None where the commit has no such file, or one without the plugin."""

    def open_file(path: Path) -> BinaryIO:
        return io.BytesIO(history.file_at(top, commit, Path(os.path.relpath(path, top)).as_posix()) or b"")

    written = our_entry(file, read_config(file, open_file))
    return None if written is None else parse_options(written)


def _borrowed_exclusions(top: Path, commit: str, now: Options) -> tuple[str, ...]:
    """The built-in set-up takes its `exclude` from files that are not in force. These were there already."""
    paths = records(top, "ls-tree", "-r", "-z", "--name-only", commit) if now.exclude else []
    found = (
        _options_at(top, commit, top / path) for path in paths if path.rpartition("/")[2] in CONFIG_NAMES
    )
    known = {pattern for options in found if options for pattern in options.exclude}
    return tuple(pattern for pattern in now.exclude if pattern in known)


def _excluded_by_both(was: tuple[str, ...], now: tuple[str, ...]) -> tuple[str, ...]:
    if was == now:
        return now
    exceptions = dict.fromkeys(pattern for pattern in (*was, *now) if pattern.startswith("!"))
    return (*(pattern for pattern in now if pattern in was and pattern not in exceptions), *exceptions)


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return "" if value in (None, {}) else value if isinstance(value, str) else json.dumps(value)
