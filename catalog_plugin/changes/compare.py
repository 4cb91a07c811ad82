"""Compares one repository's catalog with that of a base commit."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from catalog_plugin.analysis.budget import default_fit
from catalog_plugin.changes.entries import entry_changes
from catalog_plugin.changes.export import Export
from catalog_plugin.changes.files import Files
from catalog_plugin.changes.findings import new_and_fixed
from catalog_plugin.changes.model import Changes
from catalog_plugin.changes.pairing import Pair, take_entry_pairs
from catalog_plugin.changes.plugins import plugin_changes
from catalog_plugin.changes.project import instruction_changes, project_changes
from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.config.project import Project
from catalog_plugin.git.history import moved_submodules
from catalog_plugin.model import Catalog, Finding, Skill
from catalog_plugin.scan.ignoring import Exclusions
from catalog_plugin.scan.tree import join
from catalog_plugin.support.errors import CatalogError
from catalog_plugin.support.words import counted

HasPath = TypeVar("HasPath", Finding, Skill)


def export_of(project: Project, catalog: Catalog, commit: str, scratch: Path) -> Export:
    """`catalog` is the project's as it stands."""
    homes = {plugin.root for plugin in catalog.plugins if plugin.root}
    try:
        return Export(project, commit, scratch, _paths_read(catalog), homes)
    except OSError as error:
        raise CatalogError(f"Cannot copy the base to a temporary folder: {error}") from None


def compare(
    base: str, export: Export, before: Catalog, after: Catalog, project: Project, compared: Project
) -> Changes:
    """Of one repository. `compared` is the project as both sides were read."""
    files = Files(export, project)
    removed, added = list(before.entries), list(after.entries)
    pairs = take_entry_pairs(removed, added)
    entries = list(entry_changes(removed, added, pairs, files, project.options))
    told = {*_described(before), *_described(after)}
    setup = [
        *project_changes(before, after, files, told),
        *plugin_changes(before, after, entries, files, told),
        *instruction_changes(before, after, files),
    ]
    new_findings, fixed_findings = new_and_fixed(
        before,
        after,
        pairs,
        lambda path: os.path.lexists(export.root / path) != os.path.lexists(project.root / path),
    )
    fell_off, returned = _listing_moves(before, after, pairs, project.options)

    def public(items: Iterable[HasPath]) -> tuple[HasPath, ...]:
        return tuple(item for item in items if not files.exclusions.match(item.path))

    return Changes(
        base=base,
        commit=export.commit,
        setup=tuple(replace(change, repository=after.repository) for change in setup),
        entries=tuple(entries),
        new_findings=public(new_findings),
        fixed_findings=public(fixed_findings),
        always_on_before=_always_on(before),
        always_on_after=_always_on(after),
        fell_off=public(fell_off),
        returned=public(returned),
        notes=(*export.notes, *_not_compared(export, compared, after)),
    )


def _described(catalog: Catalog) -> Iterator[str]:
    """The files whose changes show as facts."""
    yield from (claude_code.SETTINGS_FILE, claude_code.LOCAL_SETTINGS_FILE)
    yield from (entry.path for entry in catalog.entries)
    yield from (file.path for skill in catalog.skills for file in skill.files)
    yield from (file.path for file in catalog.instructions)
    for plugin in catalog.plugins:
        yield from (
            plugin.manifest,
            *plugin.declared_in,
            join(plugin.marketplace_root, claude_code.MARKETPLACE_MANIFEST),
        )


def _paths_read(catalog: Catalog) -> Iterator[str]:
    yield from _described(catalog)
    yield from catalog.script_paths
    for skill in catalog.skills:
        yield from (attachment.path for attachment in skill.attachments if attachment.path)


def _not_compared(export: Export, compared: Project, after: Catalog) -> Iterator[str]:
    exclusions = Exclusions(compared.options.exclude)
    if count := export.count_differing(list(filter(exclusions.match, export.in_doubt))):
        yield f"Not compared: {counted(count, 'changed file')} that the option `exclude` leaves out."
    unread = {item.path.rstrip("/") for item in after.unread}
    for path in moved_submodules(compared.root, export.commit, sorted(unread)):
        yield f"Not compared: `{path}` changed, but is out of reach. If it is a submodule, check it out."


def _always_on(catalog: Catalog) -> int:
    listed = sum(skill.cost.always_on for skill in catalog.skills)
    return listed + sum(agent.always_on for agent in catalog.agents) + catalog.instruction_tokens


def _listing_moves(
    before: Catalog, after: Catalog, pairs: Sequence[Pair], options: Options
) -> tuple[tuple[Skill, ...], tuple[Skill, ...]]:
    old, new = (
        default_fit(catalog, options.context_window, options.tokenizer) for catalog in (before, after)
    )
    path_now = {was.path: now.path for was, now in pairs}
    was_cut = {path_now.get(line.skill.path) for line in old.cut}
    cut = {line.skill.path: line.skill for line in new.cut}
    kept = {line.skill.path: line.skill for line in new.kept if line.skill.path not in cut}
    return (
        tuple(skill for path, skill in cut.items() if path not in was_cut),
        tuple(skill for path, skill in kept.items() if path in was_cut),
    )
