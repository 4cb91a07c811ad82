"""What changed about each plugin and project, beyond their skills and agents."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from catalog_plugin.analysis.addresses import PROJECT_PAGE, below
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.powers import HARMLESS_IN_MANIFESTS
from catalog_plugin.core.catalog import Catalog, Instruction
from catalog_plugin.core.plugins import Plugin, PluginId
from catalog_plugin.diff.facts import PUBLIC, Detail, Fact, Facts, differing
from catalog_plugin.diff.files import ComparedFiles
from catalog_plugin.diff.model import Changes, EntryChange, FileChange, SetupChange, status_of
from catalog_plugin.diff.powers import PowerChanges
from catalog_plugin.diff.sides import PluginPair
from catalog_plugin.scan.tree import join

_KEYS_WITH_A_FACT = ("name", "description", "version")
# A plugin's name and folder are part of its entries' names, and of the text that Claude gets.
_FOLLOWING_A_MOVE = (Fact.PATH, Fact.NAME, Fact.ALWAYS_ON_TOKENS, Fact.ON_INVOKE_TOKENS)


def project_change(
    folder: str, powers: PowerChanges, after: Catalog, files: ComparedFiles, accounted_for: Collection[str]
) -> SetupChange | None:
    home = join(folder, claude_code.PROJECT_FOLDER)
    changed = files.changed_in([(home, home)], powers.scripts, accounted_for)
    details = (*powers.details, *_file_details(changed))
    if not details:
        return None
    page = below(after.repository, PROJECT_PAGE) if after.has_project_setup and not folder else None
    path = join(folder, claude_code.SETTINGS_FILE)
    name = f"{folder}/" if folder else "This project"
    return SetupChange("changed", "project", name, path, page, details, powers.grants, changed)


def _file_details(files: Iterable[FileChange]) -> Iterator[Detail]:
    return (Detail(Fact.FILE, None, file.status, file.name) for file in files)


def instruction_changes(before: Catalog, after: Catalog, files: ComparedFiles) -> Iterator[SetupChange]:
    old, new = ({file.path: file for file in catalog.instructions} for catalog in (before, after))
    for path in sorted({*old, *new}):
        was, now = old.get(path), new.get(path)
        details = differing(_instruction_facts(was), _instruction_facts(now))
        if details or (was and now and was.digest != now.digest):
            is_excluded = files.exclusions.match(path)
            page = below(after.repository, PROJECT_PAGE) if now and not is_excluded else None
            # The site does not publish these files, so neither does the comparison.
            file = files.change(path, path if was else None, path if now else None, has_page=False)
            changed = (file,) if file else ()
            yield SetupChange(
                status_of(was, now),
                "instructions",
                path,
                path,
                page,
                tuple(details),
                (),
                changed,
                is_excluded,
            )


def _instruction_facts(file: Instruction | None) -> Facts:
    return {Fact.READ_WITH: file and file.paths, Fact.TOKENS: file and file.tokens}


def plugin_change(
    pair: PluginPair,
    powers: PowerChanges,
    files: ComparedFiles,
    accounted_for: Collection[str],
    edited: Collection[PluginId],
) -> SetupChange | None:
    """Returns None if nothing differs. `edited` are the plugins with an edited skill or agent."""
    was, now = pair
    plugin = now or was
    assert plugin is not None
    declared = tuple(detail for detail in powers.details if _needs_a_row(detail, is_whole=not (was and now)))
    status = status_of(was, now, is_renamed=bool(was and was.id != plugin.id))
    change = SetupChange(
        status, "plugin", plugin.label, plugin.manifest, None, declared, powers.grants, before=was
    )
    if now is None:
        return change
    # At the top of a repository, only the usual folders are taken for the plugin's.
    names = [""] if now.root else claude_code.PLUGIN_FOLDERS if now.root == "" else ()
    old_root = was.root if was and was.root else now.root
    folders = [
        (join(old_root or "", name).rstrip("/"), join(now.root or "", name).rstrip("/")) for name in names
    ]
    changed = files.changed_in(folders, powers.scripts, accounted_for)
    is_excluded = bool(now.root) and files.exclusions.match(f"{now.root}/")
    is_private = any(
        files.is_private(path) for side in pair if side for path in (side.manifest, f"{side.root or '.'}/")
    )
    facts = differing(_plugin_facts(was), _plugin_facts(now))
    shown = (detail for detail in facts if detail.fact in PUBLIC or not is_private)
    details = (*shown, *declared, *_file_details(changed))
    notes = ["Its files are elsewhere, so what it runs is not known."] if now.remote and details else []
    has_edits = changed or any(side and side.id in edited for side in pair)
    runs_otherwise = any(detail.fact in (Fact.HOOKS, Fact.SERVERS, Fact.RUN_BIT) for detail in declared)
    if was and now.version and was.version == now.version and (has_edits or runs_otherwise):
        notes.append("Its content changed but its version did not, so those who have it get no update.")
    if not (details or notes or powers.grants):
        return None
    page = None if is_excluded else now.page or None
    return replace(
        change, page=page, details=details, files=changed, notes=tuple(notes), is_excluded=is_excluded
    )


def with_moves_folded(changes: Changes) -> Changes:
    """Returns them with the skills and agents that only followed their plugin counted in its own change."""
    followers = {
        change.anchor: [entry for entry in changes.entries if _only_follows(entry, change.before)]
        for change in changes.setup
        if change.before and change.status == "renamed"
    }
    folded = {id(entry) for entries in followers.values() for entry in entries}
    setup = (replace(change, moved_along=len(followers.get(change.anchor, ()))) for change in changes.setup)
    entries = (entry for entry in changes.entries if id(entry) not in folded)
    return replace(changes, setup=tuple(setup), entries=tuple(entries))


def _only_follows(change: EntryChange, plugin: Plugin) -> bool:
    is_its_own = change.before is not None and plugin.id in change.before.plugin_ids
    is_news = change.is_edited or change.grants or change.mentioned_in or change.is_excluded
    return is_its_own and not is_news and all(detail.fact in _FOLLOWING_A_MOVE for detail in change.details)


def _needs_a_row(detail: Detail, *, is_whole: bool) -> bool:
    """Returns False for keys such as `author` of an added or removed plugin, which are no news."""
    without_a_row = HARMLESS_IN_MANIFESTS if is_whole else _KEYS_WITH_A_FACT
    return detail.fact is not Fact.SETTING or detail.key.partition(".")[0] not in without_a_row


def _plugin_facts(plugin: Plugin | None) -> Facts:
    if plugin is None:
        return {Fact.LOADS: "", Fact.VERSION: "", Fact.PATH: ""}
    return {
        Fact.LOADS: "yes" if plugin.installs else f"no: {plugin.stopped_by[0].message.replace('`', '')}",
        Fact.NAME: (plugin.name,),
        Fact.INSTALLED_AS: plugin.install_id,
        Fact.VERSION: plugin.version,
        Fact.PATH: plugin.remote or plugin.root or ".",
        Fact.DESCRIPTION: plugin.description,
    }
