"""What changed about each skill and agent."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.options import Options
from catalog_plugin.diff.facts import PUBLIC, Detail, Fact, details_between
from catalog_plugin.diff.files import ComparedFiles
from catalog_plugin.diff.model import EntryChange, FileChange, Grant, status_of
from catalog_plugin.diff.powers import PowerChanges

_UNREAD = ("file-too-large", "frontmatter-too-complex", "unreadable-file")


def entry_change(
    before: Skill | Agent | None,
    after: Skill | Agent | None,
    powers: PowerChanges,
    files: ComparedFiles,
    options: Options,
) -> EntryChange | None:
    entry = after or before
    assert entry is not None
    was, now = (side.path if side else None for side in (before, after))
    changed = _files(before, after, powers, files)
    main_file = files.change(posixpath.basename(entry.path), was, now)
    is_private = any(map(files.is_withheld, filter(None, (was, now))))
    details: list[Detail] = []
    if before and after:
        facts = details_between(before, after, options)
        details += (detail for detail in facts if detail.fact in PUBLIC or not is_private)
        details += [detail for detail in powers.details if _needs_a_row(detail, details)]
        if changed:
            statuses = ", ".join(f"{file.name} {file.status}" for file in changed)
            details.append(Detail(Fact.SUPPORTING_FILES, None, statuses))
        if named := _still_named(changed, after):
            details.append(Detail(Fact.STILL_NAMED, None, named))
    grants = (*powers.grants, *_unread(after, main_file, files))
    if before and after and not (details or grants or main_file):
        return None
    is_excluded = files.exclusions.match(entry.path)
    page = after.page if after and not is_excluded else None
    return EntryChange(
        status_of(before, after, is_renamed=was != now or _has_new_name(before, after)),
        entry.kind,
        entry.label,
        entry.path,
        page,
        tuple(details),
        grants,
        changed,
        is_excluded=is_excluded,
        entry=entry,
        before=before,
        after=after,
        main_file=main_file,
        is_private=is_private,
    )


def _needs_a_row(declared: Detail, details: list[Detail]) -> bool:
    return not any(declared.key in detail.fact.value.keys for detail in details)


def _still_named(changed: Sequence[FileChange], entry: Skill | Agent) -> tuple[str, ...]:
    """Returns the deleted files that its text names. One that leaves a namesake may only have moved."""
    own = entry.files if isinstance(entry, Skill) else ()
    kept = {posixpath.basename(file.path) for file in own}
    kept.update(posixpath.basename(file.path) for file in changed if file.status != "removed")
    gone = (file for file in changed if posixpath.basename(file.path) not in kept)
    return tuple(file.name for file in gone if names_file(entry, file.path))


def names_file(entry: Skill | Agent, path: str) -> bool:
    name = rf"(?<![\w.-]){re.escape(posixpath.basename(path))}(?![\w-])"
    return bool(re.search(name, f"{entry.source.frontmatter}\n{entry.source.readable_body}", re.ASCII))


def _files(
    before: Skill | Agent | None,
    after: Skill | Agent | None,
    powers: PowerChanges,
    files: ComparedFiles,
) -> tuple[FileChange, ...]:
    old, new = (
        {file.name: file.path for file in entry.files} if isinstance(entry, Skill) else {}
        for entry in (before, after)
    )
    scripts = {script.path: script for script in powers.scripts}
    changed = filter(
        None, (files.change(name, old.get(name), new.get(name)) for name in sorted({*old, *new}))
    )
    supporting = [replace(scripts.pop(file.path, file), name=file.name) for file in changed]
    return (*supporting, *scripts.values())


def _unread(
    after: Skill | Agent | None, main_file: FileChange | None, files: ComparedFiles
) -> Iterator[Grant]:
    # Claude Code reads a file that is past the catalog's limits, so its change may grant anything.
    if after and main_file and any(problem.rule in _UNREAD for problem in after.source.problems):
        yield Grant("folder out of sight", after.path, after.path, content=files.digest(after.path))


def _has_new_name(before: Skill | Agent | None, after: Skill | Agent | None) -> bool:
    return bool(
        before and after and before.registrations and after.registrations and before.label not in after.names
    )
