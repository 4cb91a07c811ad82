"""The catalog's own options at the base. A branch must not be able to look away from its own change."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import BinaryIO

from catalog_plugin.core import git
from catalog_plugin.core.config_file import (
    CONFIG_NAMES,
    Opener,
    from_disk,
    is_enabled,
    our_entry,
    read_config,
)
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.exclusions import config_files_around, is_around, kept_out_of, scanned_by
from catalog_plugin.core.options import Options, parse_options
from catalog_plugin.core.project import Project
from catalog_plugin.diff.facts import Detail, Fact
from catalog_plugin.diff.model import Grant, SetupChange, digest

_EVERYTHING = ("*",)


@dataclass(frozen=True)
class OptionsChange:
    compared: Project
    """The project as both sides are read: it leaves out only what both exclude, and shows what both show."""
    before: Options
    excluded_before: Mapping[str, tuple[str, ...]]
    """By repository."""
    change: SetupChange | None
    gaps: tuple[str, ...]


def compare_options(project: Project, commit: str) -> OptionsChange:
    top, now = git.top_level(project.root), project.options
    file = project.config_file.resolve() if project.config_file else None
    assert top is not None
    shared = file if file and file.is_relative_to(top) and not git.is_ignored(top, file) else None
    paths = git.records(top, "ls-tree", "-r", "-z", "--name-only", commit)
    files, at_commit = [top / path for path in paths if path.endswith(CONFIG_NAMES)], _at_commit(top, commit)
    excluded = {
        part.name: _excluded_at(files, at_commit, part, shared) if part.top == top else part.options.exclude
        for part in project.parts
    }
    gaps = []
    try:
        was = _base_options(project, shared, files, at_commit, excluded.get("", ()))
    except (CatalogError, OSError):
        was = replace(now, exclude=(), sources=tuple(replace(source, exclude=()) for source in now.sources))
        gaps.append("The base's options cannot be read, so a change to them may be missing here.")
    details = tuple(
        Detail(Fact.OPTION, before, after, option.name)
        for option in fields(Options)
        if (before := getattr(was, option.name)) != (after := getattr(now, option.name))
    )
    home = shared or project.root / CONFIG_NAMES[0]
    name = home.relative_to(top).as_posix()
    out_of_sight = _out_of_sight(project, was, home) if shared or file is None else []
    # An approval must not outlast a later change in such a folder.
    grants = tuple(
        Grant("folder out of sight", folder, name, content=digest(folder, _edits_in(home, folder, commit)))
        for folder in out_of_sight
    )
    gaps += (
        f"The options no longer scan `{folder}`, and what lies only there is not compared."
        for folder in out_of_sight
    )
    change = SetupChange("changed", "options", name, details=details, grants=grants) if details else None
    parts = [_shared_by_both(part, was, excluded[part.name]) for part in project.parts]
    return OptionsChange(project.with_parts(parts), was, excluded, change, tuple(gaps))


def _shared_by_both(part: Project, was: Options, excluded_before: tuple[str, ...]) -> Project:
    now = part.options
    options = replace(
        now,
        exclude=_excluded_by_both(excluded_before, now.exclude),
        supporting_pages=was.supporting_pages and now.supporting_pages,
        source_pages=was.source_pages and now.source_pages,
    )
    return replace(part, options=options)


def _base_options(
    project: Project, shared: Path | None, files: list[Path], at_commit: Opener, excluded: tuple[str, ...]
) -> Options:
    now = project.options
    if shared:
        return _options_in(shared, at_commit) or Options(url_prefix=now.url_prefix)
    # The branch may have switched the plugin off, or deleted its file.
    for file in (project.root / name for name in CONFIG_NAMES if not project.config_file):
        is_on = file.is_file() and _options_in(file, from_disk)
        if file in files and not is_on and (was := _options_in(file, at_commit)):
            return was
    is_the_same = project.sources or set(excluded) == set(now.exclude)
    return now if is_the_same else replace(now, exclude=excluded)


def _out_of_sight(project: Project, was: Options, file: Path) -> list[str]:
    """Returns the folders of this repository that the base scans and the working tree does not."""
    return [
        Path(os.path.relpath(folder, file.parent)).as_posix()
        for folder in scanned_by(was, file)
        if not any(folder.is_relative_to(part.root) for part in project.parts)
        if not was.sources or git.top_level(folder) == project.top
    ]


def _edits_in(file: Path, folder: str, commit: str) -> str | None:
    return git.ask(file.parent, "diff-tree", "-r", commit, "HEAD", "--", f":(literal){folder}")


def _excluded_at(files: list[Path], at_commit: Opener, part: Project, shared: Path | None) -> tuple[str, ...]:
    # A pattern that no file of this repository gives holds for both sides.
    in_force = [shared] if shared else []
    files_then = [file for file in files if is_around(part.root, file)]
    try:
        now = kept_out_of(part.root, {*config_files_around(part.root), *in_force})
        then = kept_out_of(part.root, dict.fromkeys([*files_then, *in_force]), at_commit)
    except CatalogError:
        return _EVERYTHING
    return tuple(dict.fromkeys([*then, *(pattern for pattern in part.options.exclude if pattern not in now)]))


def _at_commit(top: Path, commit: str) -> Opener:
    def open_file(path: Path) -> BinaryIO:
        return io.BytesIO(git.file_at(top, commit, Path(os.path.relpath(path, top)).as_posix()) or b"")

    return open_file


def _options_in(file: Path, open_file: Opener) -> Options | None:
    written = our_entry(file, read_config(file, open_file))
    return parse_options(written) if written is not None and is_enabled(written) else None


def _excluded_by_both(was: tuple[str, ...], now: tuple[str, ...]) -> tuple[str, ...]:
    if set(was) == set(now):
        return now
    exceptions = dict.fromkeys(pattern for pattern in (*was, *now) if pattern.startswith("!"))
    return (*(pattern for pattern in now if pattern in was and pattern not in exceptions), *exceptions)
