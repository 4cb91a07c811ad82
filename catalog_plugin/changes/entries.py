"""What changed about each skill and agent."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from catalog_plugin.changes import programs
from catalog_plugin.changes.facts import details_between, new_grants
from catalog_plugin.changes.files import Files
from catalog_plugin.changes.model import Detail, EntryChange, Fact, Status
from catalog_plugin.changes.pairing import Pair
from catalog_plugin.config.options import Options
from catalog_plugin.model import Agent, Script, Skill


def entry_changes(
    removed: Sequence[Skill | Agent],
    added: Sequence[Skill | Agent],
    pairs: Sequence[Pair],
    files: Files,
    options: Options,
) -> Iterator[EntryChange]:
    sides = [*((None, now) for now in added), *((was, None) for was in removed), *pairs]
    for was, now in sides:
        if change := _change(was, now, files, options):
            is_excluded = files.exclusions.match(change.path)
            details = (
                detail for detail in change.details if not (is_excluded and detail.fact is Fact.DESCRIPTION)
            )
            yield replace(change, is_excluded=is_excluded, details=tuple(details))


def _scripts(entry: Skill | Agent | None) -> list[Script]:
    commands = entry.shell_commands if isinstance(entry, Skill) else ()
    own = entry.runs.scripts if entry else []
    return [*own, *(script for command in commands for script in command.scripts)]


def _supporting(entry: Skill | Agent | None) -> dict[str, str]:
    return {file.name: file.path for file in entry.files} if isinstance(entry, Skill) else {}


def _change(
    before: Skill | Agent | None, after: Skill | Agent | None, files: Files, options: Options
) -> EntryChange | None:
    old, new = _supporting(before), _supporting(after)
    changed = files.between(old, new, shown=options.supporting_pages)
    scripts = _scripts(before), _scripts(after)
    named = {script.path for side in scripts for script in side if script.path}
    # A script elsewhere is neither added nor removed by being named or dropped here.
    changed += files.among(sorted(named - {*old.values(), *new.values()}))
    details = details_between(before, after, options) if before and after else ()
    details += tuple(programs.script_details(*scripts))
    if before and after and changed:
        summary = ", ".join(f"{file.name} {file.status}" for file in changed)
        details += (Detail(Fact.SUPPORTING_FILES, "", summary),)
    if before and after and not details and before.source.digest == after.source.digest:
        return None
    was, now = (entry.path if entry else None for entry in (before, after))
    return EntryChange(
        _status(before, after),
        before,
        after,
        details,
        (*new_grants(before, after), *programs.script_grants(*scripts, changed)) if after else (),
        tuple(changed),
        files.change(posixpath.basename(str(now or was)), was, now),
    )


def _status(before: Skill | Agent | None, after: Skill | Agent | None) -> Status:
    if before is None or after is None:
        return "added" if after else "removed"
    has_new_name = before.registrations and after.registrations and before.label not in after.names
    return "renamed" if before.path != after.path or has_new_name else "changed"
