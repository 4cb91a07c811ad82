"""Compares one repository's catalog with that of a base commit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from catalog_plugin.analysis.budget import workplaces
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import Finding
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.options import Options
from catalog_plugin.core.words import counted
from catalog_plugin.diff.entries import entry_change, names_file
from catalog_plugin.diff.files import ComparedFiles
from catalog_plugin.diff.gate import is_guard
from catalog_plugin.diff.model import Changes, EntryChange, Grant, SetupChange
from catalog_plugin.diff.pairing import Pair, new_and_fixed, take_entry_pairs
from catalog_plugin.diff.powers import compare_powers
from catalog_plugin.diff.setup import instruction_changes, plugin_change, project_change
from catalog_plugin.diff.sides import entry_sides, plugin_pairs, plugin_sides, project_sides

EntryPair = tuple[Skill | Agent | None, Skill | Agent | None]


def compare(before: Catalog, after: Catalog, files: ComparedFiles, options: Options) -> Changes:
    """Returns the changes to one repository."""
    removed, added = list(before.entries), list(after.entries)
    pairs = take_entry_pairs(removed, added)
    entry_pairs = [*((None, now) for now in added), *((was, None) for was in removed), *pairs]
    entries, setup = _entries_and_setup(before, after, entry_pairs, files, options)
    new_findings, fixed_findings = new_and_fixed(
        before, after, pairs, lambda path: files.old.exists(path) != files.working.exists(path)
    )
    fell_off, returned = _listing_moves(before, after, pairs, options)
    return Changes(
        setup=tuple(replace(change, repository=after.repository) for change in setup),
        entries=tuple(replace(change, repository=after.repository) for change in entries),
        new_findings=tuple(finding for finding in new_findings if not files.exclusions.match(finding.path)),
        excluded_findings=tuple(finding for finding in new_findings if files.exclusions.match(finding.path)),
        fixed_findings=tuple(_mended(fixed_findings, pairs, files)),
        always_on_before=_always_on(before),
        always_on_after=_always_on(after),
        fell_off=tuple(skill for skill in fell_off if not files.exclusions.match(skill.path)),
        returned=tuple(skill for skill in returned if not files.exclusions.match(skill.path)),
        gaps=tuple(
            f"`{after.repository}`: {gap}" if after.repository else gap for gap in _gaps(files, after)
        ),
    )


def _mended(gone: Iterable[Finding], pairs: Sequence[Pair], files: ComparedFiles) -> Iterator[Finding]:
    """Leaves out those that only went with a review, or with a deleted file that is still named."""
    deleted = grouped(
        (clue, path)
        for path in filter(files.is_deleted, files.maybe_changed_below[""])
        for clue in (path, *path.split("/")[-2:])
    )
    unreviewed = {was.path for was, now in pairs if isinstance(now, Skill) and now.has_ended_review}
    owners = grouped((path, now) for was, now in pairs for path in _paths_of(was))
    for finding in gone:
        about = (path for clue in (finding.path, *finding.subject.split("/")) for path in deleted[clue])
        is_still_named = any(names_file(entry, path) for path in about for entry in owners[finding.path])
        is_of_a_review = finding.data.get("basis") == "review" or "reviewed" in finding.data
        is_out_of_sight = files.is_private(finding.path) or is_still_named
        if not (is_out_of_sight or (is_of_a_review and finding.path in unreviewed)):
            yield finding


def _paths_of(entry: Skill | Agent) -> list[str]:
    return [entry.path, *(file.path for file in entry.files)] if isinstance(entry, Skill) else [entry.path]


def _entries_and_setup(
    before: Catalog, after: Catalog, entry_pairs: Sequence[EntryPair], files: ComparedFiles, options: Options
) -> tuple[list[EntryChange], list[SetupChange]]:
    old, new = files.setups
    guarding = {
        plugin.install_id or "" for plugin in before.plugins if any(map(is_guard, old.of_plugin(plugin)))
    }
    of_entries = {entry_sides(*pair): pair for pair in entry_pairs}
    of_plugins = {plugin_sides(pair, old, new): pair for pair in plugin_pairs(before.plugins, after.plugins)}
    folders = sorted({"", *old.projects, *new.projects})
    of_projects = {project_sides(folder, old, new, guarding): folder for folder in folders}
    powers = compare_powers([*of_entries, *of_plugins, *of_projects], files)

    changes = (entry_change(*pair, powers[sides], files, options) for sides, pair in of_entries.items())
    entries = [change for change in changes if change]
    edited = {
        owner
        for change in entries
        if change.is_edited
        for owner in (*change.entry.plugin_ids, *(change.before.plugin_ids if change.before else ()))
    }
    # The changes to these files show with an entry, as an instruction file or as a script.
    accounted_for = {path for entry in (*before.entries, *after.entries) for path in _paths_of(entry)}
    accounted_for.update(file.path for file in (*before.instructions, *after.instructions))
    accounted_for.update(script.path for found in powers.values() for script in found.scripts)

    setup = [
        *(
            project_change(folder, powers[sides], after, files, accounted_for)
            for sides, folder in of_projects.items()
        ),
        *(
            plugin_change(pair, powers[sides], files, accounted_for, edited)
            for sides, pair in of_plugins.items()
        ),
        *instruction_changes(before, after, files),
        *_unread_submodules(files),
    ]
    return entries, [change for change in setup if change]


def _unread_submodules(files: ComparedFiles) -> Iterator[SetupChange]:
    for path, commit in files.commit.moved_submodules.items():
        if path in files.paths and files.working.exists(path):
            grant = Grant(
                "folder out of sight", f"{path}, a submodule at {commit[:12]}", path, content=commit
            )
            yield SetupChange("changed", "project", path, path, grants=(grant,))


def _gaps(files: ComparedFiles, after: Catalog) -> Iterator[str]:
    for path, commit in files.commit.unfetched_commits:
        yield f"The submodule {path} is not compared: fetch its commit {commit[:12]}."
    if count := files.count_left_out():
        changed = counted(count, "changed file")
        yield f"Not compared: {changed} that the option `exclude` leaves out. Only grants count there."
    for path in (item.path.rstrip("/") for item in after.unread):
        if path in files.commit.moved_submodules:
            yield f"Not compared: `{path}` changed, but is out of reach. If it is a submodule, check it out."


def _always_on(catalog: Catalog) -> int:
    listed = sum(skill.cost.always_on for skill in catalog.skills)
    return listed + sum(agent.always_on for agent in catalog.agents) + catalog.instruction_tokens


def _listing_moves(
    before: Catalog, after: Catalog, pairs: Sequence[Pair], options: Options
) -> tuple[tuple[Skill, ...], tuple[Skill, ...]]:
    old, new = (workplaces(catalog, options)[0].fit for catalog in (before, after))
    path_now = {was.path: now.path for was, now in pairs}
    was_cut = {path_now.get(line.skill.path) for line in old.cut}
    cut = {line.skill.path: line.skill for line in new.cut}
    kept = {line.skill.path: line.skill for line in new.kept if line.skill.path not in cut}
    return (
        tuple(skill for path, skill in cut.items() if path not in was_cut),
        tuple(skill for path, skill in kept.items() if path in was_cut),
    )
