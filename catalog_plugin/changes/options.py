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
from catalog_plugin.config.exclusions import scanned_by
from catalog_plugin.config.file import CONFIG_NAMES, Opener, from_disk, our_entry, read_config
from catalog_plugin.config.options import Options, SourceOptions, parse_options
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
    whole_sources = tuple(replace(source, exclude=()) for source in now.sources)
    try:
        if shared:
            was = _options_in(shared, _at_commit(top, commit)) or Options(
                root=now.root, sources=whole_sources, url_prefix=now.url_prefix
            )
        else:
            was = replace(now, exclude=_older_exclusions(top, commit, now))
    except (CatalogError, OSError):
        was = replace(now, exclude=(), sources=whole_sources)
        notes = ("The base's options cannot be read, so a change to them may be missing here.",)
    details = tuple(
        Detail(Fact.OPTION, _text(before), _text(after), option.name)
        for option in fields(Options)
        if (before := getattr(was, option.name)) != (after := getattr(now, option.name))
    )
    out_of_sight = _out_of_sight(project, was, shared) if shared else []
    notes += tuple(
        f"The options no longer scan `{folder}`, and what lies only there is not compared."
        for folder in out_of_sight
    )
    grants = tuple(Grant("folder out of sight", folder) for folder in out_of_sight)
    name = shared.relative_to(top).as_posix() if shared else CONFIG_NAMES[0]
    if project.sources:
        sources = (
            _as_compared(part, was, now, commit) if part.top == top else part for part in project.sources
        )
        compared = replace(project, sources=tuple(sources))
    else:
        compared = _excluding(
            project, scanned_by(was, file).get(project.root, was.exclude) if file else was.exclude
        )
    return OptionsChange(
        compared,
        SetupChange("changed", "options", name, details=details, grants=grants) if details else None,
        notes,
    )


def _out_of_sight(project: Project, was: Options, file: Path) -> list[str]:
    """The folders of this repository that the base scans and the working tree does not."""
    return [
        Path(os.path.relpath(folder, file.parent)).as_posix()
        for folder in scanned_by(was, file)
        if not any(folder.is_relative_to(part.root) for part in project.parts)
        if not was.sources or git.top_level(folder) == project.top
    ]


def _as_compared(source: Project, was: Options, now: Options, commit: str) -> Project:
    assert source.config_file and source.top
    written = scanned_by(now, source.config_file)[source.root]
    lent = (
        pattern for pattern in _older_exclusions(source.top, commit, source.options) if pattern not in written
    )
    return _excluding(source, (*lent, *scanned_by(was, source.config_file).get(source.root, ())))


def _excluding(project: Project, was: tuple[str, ...]) -> Project:
    exclude = _excluded_by_both(was, project.options.exclude)
    return replace(project, options=replace(project.options, exclude=exclude))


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
    if isinstance(value, SourceOptions):
        return "{" + ", ".join(f"{key}: {_text(own)}" for key, own in vars(value).items() if own) + "}"
    if isinstance(value, tuple):
        return ", ".join(map(_text, value))
    return "" if value in (None, {}) else value if isinstance(value, str) else json.dumps(value)
