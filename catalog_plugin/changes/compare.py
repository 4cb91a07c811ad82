"""Compares the working tree's catalog with that of a base commit."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog_plugin.analysis.budget import default_fit
from catalog_plugin.changes.export import Export
from catalog_plugin.changes.facts import details_between, new_grants
from catalog_plugin.changes.findings import new_and_fixed
from catalog_plugin.changes.model import STATUSES, Changes, Detail, EntryChange, Fact, FileChange, Status
from catalog_plugin.changes.pairing import Pair, take_entry_pairs
from catalog_plugin.changes.supporting import file_changes
from catalog_plugin.config.options import Options
from catalog_plugin.config.project import Project
from catalog_plugin.git.history import merge_base
from catalog_plugin.model import Agent, Catalog, Skill
from catalog_plugin.support.errors import CatalogError


@contextmanager
def exported_base(project: Project, catalog: Catalog, base: str) -> Iterator[Export]:
    """The merge base of `base` and HEAD, in a scratch folder. `catalog` is the project's as it stands."""
    commit = merge_base(project.root, base)
    with TemporaryDirectory(prefix="skills-catalog-") as scratch:
        try:
            export = Export(project, commit, Path(scratch), _paths_read(catalog))
        except OSError as error:
            raise CatalogError(f"Cannot copy `{base}` to a temporary folder: {error}") from None
        yield export


def compare(base: str, export: Export, before: Catalog, project: Project, catalog: Catalog) -> Changes:
    removed, added = list(before.entries), list(catalog.entries)
    pairs = take_entry_pairs(removed, added)
    entries = [
        *(EntryChange("added", None, entry, grants=new_grants(None, entry)) for entry in added),
        *(EntryChange("removed", entry, None) for entry in removed),
        *filter(None, (_change(was, now, export, project.root) for was, now in pairs)),
    ]
    new_findings, fixed_findings = new_and_fixed(
        before,
        catalog,
        pairs,
        lambda path: os.path.lexists(export.root / path) != os.path.lexists(project.root / path),
    )
    entries.sort(key=lambda c: (STATUSES.index(c.status), c.entry.label.casefold(), c.entry.path))
    fell_off, returned = _listing_moves(before, catalog, pairs, project.options)
    return Changes(
        base=base,
        commit=export.commit,
        entries=tuple(entries),
        new_findings=new_findings,
        fixed_findings=fixed_findings,
        always_on_before=_always_on(before),
        always_on_after=_always_on(catalog),
        fell_off=fell_off,
        returned=returned,
        notes=tuple(export.notes),
    )


def _paths_read(catalog: Catalog) -> Iterator[str]:
    yield from (entry.path for entry in catalog.entries)
    yield from (plugin.manifest for plugin in catalog.plugins)
    for skill in catalog.skills:
        yield from (file.path for file in skill.files)
        yield from (attachment.path for attachment in skill.attachments if attachment.path)


def _change(before: Skill | Agent, after: Skill | Agent, export: Export, root: Path) -> EntryChange | None:
    files: tuple[FileChange, ...] = ()
    if isinstance(before, Skill) and isinstance(after, Skill):
        files = tuple(file_changes(before, after, export, root))
    details = details_between(before, after)
    if files:
        details += (
            Detail(Fact.SUPPORTING_FILES, "", ", ".join(f"{file.name} {file.status}" for file in files)),
        )
    if not details and before.source.digest == after.source.digest:
        return None
    has_new_name = before.registrations and after.registrations and before.label not in after.names
    status: Status = "renamed" if before.path != after.path or has_new_name else "changed"
    return EntryChange(status, before, after, details, new_grants(before, after), files)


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
