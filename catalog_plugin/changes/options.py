"""The catalog's own options at the base. A branch must not be able to look away from its own change."""

import io
import json
import os
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import BinaryIO

from catalog_plugin import git
from catalog_plugin.changes.model import Detail, Fact, Grant, SetupChange
from catalog_plugin.config.file import CONFIG_NAMES, Opener, from_disk, our_entry, read_config
from catalog_plugin.config.options import Options, parse_options
from catalog_plugin.config.project import Project
from catalog_plugin.git import history
from catalog_plugin.git.runner import records
from catalog_plugin.git.worktree import is_ignored
from catalog_plugin.support.errors import CatalogError


@dataclass(frozen=True)
class OptionsChange:
    compared: Project
    """The project as both sides are read: it leaves out only what both exclude."""
    change: SetupChange | None
    notes: tuple[str, ...] = ()


def compare_options(project: Project, commit: str) -> OptionsChange:
    top, now = git.top_level(project.root), project.options
    file = project.config_file.resolve() if project.config_file else None
    assert top is not None
    notes: tuple[str, ...] = ()
    shared = file if file and file.is_relative_to(top) and not is_ignored(top, file) else None
    try:
        if shared:
            was = _options_in(shared, _at_commit(top, commit)) or Options(
                root=now.root, url_prefix=now.url_prefix
            )
        else:
            was = replace(now, exclude=_older_exclusions(top, commit, now))
    except (CatalogError, OSError):
        was = replace(now, exclude=())
        notes = ("The base's options cannot be read, so a change to them may be missing here.",)
    details = tuple(
        Detail(Fact.OPTION, _text(before), _text(after), option.name)
        for option in fields(Options)
        if (before := getattr(was, option.name)) != (after := getattr(now, option.name))
    )
    grants = []
    if (
        shared
        and was.root != now.root
        and not (shared.parent / was.root).resolve().is_relative_to(project.root)
    ):
        grants.append(Grant("folder out of sight", was.root))
        notes += (f"The option `root` changed, and what lies only in `{was.root}` is not compared.",)
    name = shared.relative_to(top).as_posix() if shared else CONFIG_NAMES[0]
    return OptionsChange(
        replace(project, options=replace(now, exclude=_excluded_by_both(was.exclude, now.exclude))),
        SetupChange("changed", "options", name, details=details, grants=tuple(grants)) if details else None,
        notes,
    )


def _at_commit(top: Path, commit: str) -> Opener:
    def open_file(path: Path) -> BinaryIO:
        return io.BytesIO(history.file_at(top, commit, Path(os.path.relpath(path, top)).as_posix()) or b"")

    return open_file


def _options_in(file: Path, open_file: Opener) -> Options | None:
    written = our_entry(file, read_config(file, open_file))
    return None if written is None else parse_options(written)


def _older_exclusions(top: Path, commit: str, now: Options) -> tuple[str, ...]:
    """The built-in set-up takes `exclude` from files that are not in force, and a branch can add to those."""
    patterns = (f":(glob)**/{name}" for name in CONFIG_NAMES)
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns)
    added: set[str] = set()
    for path in records(top, *listing) if now.exclude else ():
        with suppress(CatalogError, OSError):  # a file that cannot be read lends nothing
            own = _options_in(top / path, from_disk) or Options()
            before = _options_in(top / path, _at_commit(top, commit)) or Options()
            added |= {*own.exclude} - {*before.exclude}
    return tuple(pattern for pattern in now.exclude if pattern not in added)


def _excluded_by_both(was: tuple[str, ...], now: tuple[str, ...]) -> tuple[str, ...]:
    if was == now:
        return now
    exceptions = dict.fromkeys(pattern for pattern in (*was, *now) if pattern.startswith("!"))
    return (*(pattern for pattern in now if pattern in was and pattern not in exceptions), *exceptions)


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return "" if value in (None, {}) else value if isinstance(value, str) else json.dumps(value)
