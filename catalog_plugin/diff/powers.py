"""The grants of each project, plugin and entry: in what it declares, and in the scripts that it can run."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from catalog_plugin.claude import fields, shell
from catalog_plugin.claude.programs import declared_action
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Declaration, dotted
from catalog_plugin.diff.declarations import is_in_a_list
from catalog_plugin.diff.facts import Detail, Fact
from catalog_plugin.diff.files import ComparedFiles
from catalog_plugin.diff.gate import Difference, is_guard, is_harmless_key
from catalog_plugin.diff.model import FileChange, Grant, digest
from catalog_plugin.diff.reach import Lead, Reach, is_source
from catalog_plugin.diff.sides import Powers, Sides
from catalog_plugin.scan.tree import is_within, join

_APPROVING_KEYS = ("allowed-tools", "permissions.allow")
_FACTS = {"hook": Fact.HOOKS, "server": Fact.SERVERS, "command": Fact.SHELL_COMMANDS}


class PowerChanges(NamedTuple):
    details: tuple[Detail, ...]
    grants: tuple[Grant, ...]
    scripts: tuple[FileChange, ...]
    """The changed files that it can come to run."""


def compare_powers(owners: Iterable[Sides], files: ComparedFiles) -> dict[Sides, PowerChanges]:
    """Takes all at once, since a script that several can run is reported for only one of them."""
    # A new owner's commands are grants in themselves, so a script that it shares goes to the old one.
    owners = sorted(owners, key=lambda sides: sides.before is None)
    today = {sides: sides.after for sides in owners if sides.after}
    reached = _reached(today, files)
    # A deleted script runs no more, which matters only if a guard needs it.
    guards = {
        sides: Powers([*filter(is_guard, now.declarations)], now.folders) for sides, now in today.items()
    }
    of_guards = _reached(guards, files) if any(map(files.is_deleted, reached)) else {}
    guarding = {path for path, lead in of_guards.items() if lead.folder is None}
    scripts = grouped(
        (lead.owner, (path, lead.folder))
        for path, lead in sorted(reached.items())
        if not files.is_setup(path)
    )
    return {sides: _power_changes(sides, scripts[sides], guarding, files) for sides in owners}


def _reached(owners: Mapping[Sides, Powers], files: ComparedFiles) -> dict[str, Lead]:
    reach = Reach(files.working, files.paths)
    for owner, powers in owners.items():
        for item in filterfalse(is_harmless_key, powers.declarations):
            is_unprompted = item.kind != "command" and item.key not in _APPROVING_KEYS
            # The path of a mod starts from the file that names it, and so may that of an unknown key.
            beside = (
                [posixpath.dirname(item.path)] if item.kind == "key" and item.path.endswith(".json") else []
            )
            for text, is_command in _texts_of(item):
                start = reach.start_at_command if is_command else reach.start_at_name
                start(Lead(owner, (*powers.folders, *beside), counts_data=is_unprompted), text)
        # No program is named `tool.js`, so such a file counts only where something names it.
        on_the_path = files.maybe_changed_below[powers.programs] if powers.programs else []
        for path in (*powers.approved_files, *filterfalse(is_source, on_the_path)):
            reach.start_at_name(Lead(owner, powers.folders), path)
    return reach.files()


def _texts_of(item: Declaration) -> Iterator[tuple[str, bool]]:
    """Yields each text that may name a file, and whether it is run as a command."""
    if item.key in _APPROVING_KEYS:
        rule = fields.text(item.value).partition("(")[2].removesuffix(")").removesuffix(":*")
        for step in shell.steps(rule):
            yield (step.script, "*" in step.script) if step.script else (step.words[0], False)
    elif item.kind in ("hook", "server"):
        program = fields.mapping(item.value)
        key, action = declared_action(program, is_hook=item.kind == "hook")
        if key == "command":
            yield f"cd {fields.text(program.get('cwd')) or '.'} && {action}", True
        others = {name: value for name, value in program.items() if name not in (key, "args", "matcher")}
        yield from _texts_in(others, "")
    elif item.kind == "command" or not item.key.startswith(("permissions.", "sandbox.", "disallowed")):
        yield from _texts_in(item.value, "command" if item.kind == "command" else item.keys[-1])


def _texts_in(value: object, key: str) -> Iterator[tuple[str, bool]]:
    if isinstance(value, str):
        yield value, key.endswith(("command", "Helper", "Refresh", "Export"))
    inner = [(key, item) for item in value] if isinstance(value, list) else fields.mapping(value).items()
    for name, item in inner:
        yield from _texts_in(item, name)


def _power_changes(
    sides: Sides,
    reached: Sequence[tuple[str, str | None]],
    guarding_scripts: Collection[str],
    files: ComparedFiles,
) -> PowerChanges:
    """`reached` has each script, with the folder by which it counts if nothing names it."""
    found = sides.differences()
    details = [_detail(difference, files) for difference in found]
    scripts, script_grants = [], []
    for path, folder in reached:
        was = _path_before(path, sides)
        script, run_bits = files.code_change(was, path), files.run_bits(was, path)
        scripts += [script] if script else []
        details += [Detail(Fact.RUN_BIT, *run_bits, path)] if run_bits else []
        if script and script.status == "removed":
            if path in guarding_scripts:
                text = f"{path} (removed, though a guard needs it)"
                script_grants.append(Grant("lifted restriction", text, path, is_removal=True))
        elif script or run_bits:
            why = "" if folder is None else f" (by its folder: any script in {folder or '.'}/ may be run)"
            script_grants.append(Grant("changed script", path + why, path, content=files.digest(path)))
    # What went with a whole plugin grants nothing, unless it restricted something.
    grants = [grant for grant in _grants(found, files) if sides.after or grant.kind == "lifted restriction"]
    if sides.before or not grants:
        grants += script_grants
    else:
        # A new hook's script is no grant of its own, but an approval of the hook must not outlast its text.
        texts = [(grant.path, grant.content) for grant in script_grants]
        grants = [grant._replace(content=digest(grant.content, texts)) for grant in grants]
    return PowerChanges(tuple(details), tuple(grants), tuple(scripts))


def _path_before(path: str, sides: Sides) -> str:
    # A script moves with the skill or plugin that holds it.
    if not (sides.before and sides.after and is_within(path, sides.after.folders[0])):
        return path
    return join(sides.before.folders[0], posixpath.relpath(path, sides.after.folders[0] or "."))


def _detail(difference: Difference, files: ComparedFiles) -> Detail:
    item, old, new, _ = difference
    keys = item.keys
    if any(side and files.is_private(side.path) for side in (old, new)):
        old, new = (side and replace(side, keys=(), value=None) for side in (old, new))
        keys = ()
    if item.kind != "key":
        return Detail(_FACTS[item.kind], old, new)
    if keys[:1] == ("permissions",):
        return Detail(Fact.PERMISSIONS, old, new, dotted(keys[1:]))
    return Detail(Fact.SETTING, old, new, dotted(keys))


def _grants(found: Sequence[Difference], files: ComparedFiles) -> Iterator[Grant]:
    """Yields one for each that grants, and one for all the items that a list has on one line."""
    groups = grouped(
        ((power, new is None, (item.keys, item.path, item.line) if is_in_a_list(item) else number), item)
        for number, (item, _, new, power) in enumerate(found)
        if power
    )
    for (power, is_removal, _), items in groups.items():
        values = [item.value for item in items]
        item = replace(items[0], value=values) if values[1:] else items[0]
        yield Grant(
            power,
            None if files.is_private(item.path) else item,
            item.path,
            1 if is_removal else item.line,
            is_removal=is_removal,
            content=digest(item.kind, item.keys, sorted(map(digest, values))),
        )
