"""What changed about each plugin, beyond its skills and agents."""

from collections.abc import Collection, Iterator, Sequence

from catalog_plugin.changes import programs
from catalog_plugin.changes.facts import differing
from catalog_plugin.changes.files import Files
from catalog_plugin.changes.model import EntryChange, Fact, FileChange, Grant, SetupChange, Status
from catalog_plugin.changes.pairing import take_pairs
from catalog_plugin.changes.project import file_details, may_run, value_details, value_grants
from catalog_plugin.client import claude_code
from catalog_plugin.model import Catalog, Plugin, Runs
from catalog_plugin.scan.tree import join

_NO_UPDATE = "Its content changed but its version is still `{version}`, so those who have it get no update."
_REMOTE = "Its files are elsewhere, so what it runs is not known."


def plugin_changes(
    before: Catalog, after: Catalog, entries: Sequence[EntryChange], files: Files, told: Collection[str]
) -> Iterator[SetupChange]:
    """`told` are the paths that some other change accounts for."""
    removed, added = list(before.plugins), list(after.plugins)
    signs = (lambda plugin: plugin.id, lambda plugin: plugin.name, lambda plugin: plugin.root)
    pairs = [pair for sign in signs for pair in take_pairs(removed, added, sign)]
    edited = {
        owner
        for change in entries
        if not change.is_indirect
        for owner in (*change.entry.plugin_ids, *(change.before.plugin_ids if change.before else ()))
    }
    for plugin in added:
        yield from _change("added", None, plugin, files, told, has_edits=False)
    for plugin in removed:
        details = programs.program_details(plugin.runs, Runs())
        yield SetupChange("removed", "plugin", plugin.label, plugin.manifest, details=tuple(details))
    for was, now in pairs:
        status: Status = "changed" if was.id == now.id else "renamed"
        yield from _change(status, was, now, files, told, has_edits=now.id in edited or was.id in edited)


def _facts(plugin: Plugin | None) -> dict[Fact, str]:
    if plugin is None:
        return dict.fromkeys((Fact.LOADS, Fact.VERSION, Fact.PATH, Fact.DEPENDENCIES), "")
    return {
        Fact.LOADS: "yes" if plugin.installs else f"no: {plugin.stopped_by[0].message.replace('`', '')}",
        Fact.NAME: plugin.name,
        Fact.INSTALLED_AS: plugin.install_id or "",
        Fact.VERSION: plugin.version,
        Fact.PATH: plugin.remote or plugin.root or ".",
        Fact.DEPENDENCIES: ", ".join(plugin.dependencies),
        Fact.DESCRIPTION: plugin.description,
    }


def _change(
    status: Status, was: Plugin | None, now: Plugin, files: Files, told: Collection[str], *, has_edits: bool
) -> Iterator[SetupChange]:
    runs, others = (was.runs, was.others) if was else (Runs(), {})
    is_excluded = bool(now.root) and files.exclusions.match(f"{now.root}/")
    changed = list(files.among(_loose_files(was, now, files, told)))
    of_programs = [
        *programs.program_details(runs, now.runs),
        *programs.script_details(runs.scripts, now.runs.scripts),
    ]
    details = [
        *(d for d in differing(_facts(was), _facts(now)) if not (is_excluded and d.fact is Fact.DESCRIPTION)),
        *of_programs,
        *value_details(others, {key: value for key, value in now.others.items() if was or may_run(key)}),
        *file_details(changed),
    ]
    notes = [_REMOTE] if now.remote and details else []
    if was and now.version and was.version == now.version and (has_edits or changed or of_programs):
        notes.append(_NO_UPDATE.format(version=now.version))
    if details or notes:
        yield SetupChange(
            status,
            "plugin",
            now.label,
            now.manifest,
            None if is_excluded else now.page or None,
            tuple(details),
            tuple(_grants(was if was and was.installs else None, now, changed)) if now.installs else (),
            tuple(changed),
            tuple(notes),
            is_excluded,
        )


def _loose_files(was: Plugin | None, now: Plugin, files: Files, told: Collection[str]) -> list[str]:
    """At the top of a repository, only the usual folders are taken for the plugin's."""
    scripts = set(now.runs.script_paths)
    paths = {*scripts, *(was.runs.script_paths if was else ())}
    if now.root:
        paths.update(files.in_doubt_below(now.root))
    elif now.root == "":
        paths.update(path for folder in claude_code.PLUGIN_FOLDERS for path in files.in_doubt_below(folder))
        paths.update(claude_code.FILES_THAT_RUN)
    return sorted(path for path in paths if path not in told or path in scripts)


def _grants(was: Plugin | None, now: Plugin, changed: Sequence[FileChange]) -> Iterator[Grant]:
    runs = was.runs if was else Runs()
    yield from programs.program_grants(runs, now.runs)
    yield from programs.script_grants(runs.scripts, now.runs.scripts, changed)
    yield from value_grants(was.others if was else {}, now.others)
    running = {join(now.root or "", name) for name in claude_code.FILES_THAT_RUN}
    yield from (
        Grant("setting", file.path) for file in changed if file.path in running and file.status != "removed"
    )
