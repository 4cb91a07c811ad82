"""What changed about each skill and agent."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Declaration
from catalog_plugin.diff.facts import PUBLIC, Detail, Fact, details_between
from catalog_plugin.diff.files import ComparedFiles
from catalog_plugin.diff.gate import Power
from catalog_plugin.diff.model import EntryChange, FileChange, Grant, Status, digest
from catalog_plugin.diff.powers import PowerChanges
from catalog_plugin.diff.sides import tools_that_a_fork_gains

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
        if named := tuple(file.name for file in changed if _is_still_named(file, after)):
            details.append(Detail(Fact.STILL_NAMED, None, named))
    grants = (*powers.grants, *_fork_grants(before, after), *_unread(after, main_file, files))
    if before and after and not (details or grants or main_file):
        return None
    is_excluded = files.exclusions.match(entry.path)
    page = after.page if after and not is_excluded else None
    return EntryChange(
        _status(before, after),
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


def _is_still_named(file: FileChange, entry: Skill | Agent) -> bool:
    return file.status == "removed" and posixpath.basename(file.path) in entry.source.readable_body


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


def _fork_grants(before: Skill | Agent | None, after: Skill | Agent | None) -> Iterator[Grant]:
    if after and (gained := tools_that_a_fork_gains(before, after)):
        tools = Declaration("key", ("tools",), gained, after.path, after.source.line_of("agent"))
        yield Grant(Power.TOOL, tools, after.path, tools.line, content=digest(gained))


def _unread(
    after: Skill | Agent | None, main_file: FileChange | None, files: ComparedFiles
) -> Iterator[Grant]:
    # Claude Code reads a file that is past the catalog's limits, so its change may grant anything.
    if after and main_file and any(problem.rule in _UNREAD for problem in after.source.problems):
        yield Grant(Power.OUT_OF_SIGHT, after.path, after.path, content=files.digest(after.path))


def _status(before: Skill | Agent | None, after: Skill | Agent | None) -> Status:
    if before is None or after is None:
        return "added" if after else "removed"
    has_new_name = before.registrations and after.registrations and before.label not in after.names
    return "renamed" if before.path != after.path or has_new_name else "changed"
