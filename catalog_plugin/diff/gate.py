"""Compares declarations. A difference is a grant unless it is known to be harmless or stricter."""

import json
import posixpath
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

from catalog_plugin.claude import claude_code, fields, powers
from catalog_plugin.claude.programs import declared_action
from catalog_plugin.claude.shell import covers
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Declaration, dotted
from catalog_plugin.diff.declarations import is_in_a_list
from catalog_plugin.diff.pairing import take_pairs

Power = Literal[
    "hook", "MCP server", "shell command", "changed script", "permission mode", "lifted restriction",
    "setting", "folder out of sight", "tool", "permission",
]  # fmt: skip
"""The kinds of grant."""

_OF_PROGRAMS: dict[str, Power] = {"hook": "hook", "server": "MCP server", "command": "shell command"}
_OF_KEYS: dict[str, Power] = {
    "allowed-tools": "tool",
    "tools": "tool",
    "permissions.allow": "permission",
    "permissions.additionalDirectories": "permission",
    "permissions.defaultMode": "permission mode",
    "permissionMode": "permission mode",
    "permissions.disableBypassPermissionsMode": "lifted restriction",
    "disable-model-invocation": "lifted restriction",
}


class Difference(NamedTuple):
    declaration: Declaration
    """As it is now, or as it last was."""
    old: Declaration | None
    new: Declaration | None
    power: Power | None


def differences(
    before: Sequence[Declaration], after: Sequence[Declaration], guarding_plugins: Collection[str]
) -> list[Difference]:
    old, new = list(before), list(after)
    take_pairs(old, new, _identity)
    edited = take_pairs(old, new, _hooks_action, _place)
    rules_before, rules_after = _rules_by_key(before), _rules_by_key(after)
    still_there = {item.keys[:depth] for item in after for depth in (1, 2)}

    def power(item: Declaration, was: Declaration | None, now: Declaration | None) -> Power | None:
        if item.kind != "key":
            return _OF_PROGRAMS[item.kind] if now else "lifted restriction" if is_guard(item) else None
        if is_harmless_key(item) or (now is None and _is_no_field(item)):
            return None
        if item.key in powers.ALLOWING_LISTS:
            is_harmless = now is None or _is_covered(item, rules_before[item.key])
        elif item.key in powers.FORBIDDING_LISTS:
            stricter = rules_after["permissions.deny"] if item.key == "permissions.ask" else []
            is_still_forbidden = now or _is_covered(item, [*rules_after[item.key], *stricter])
            return None if is_still_forbidden else "lifted restriction"
        elif item.keys[0] == claude_code.ENABLED_PLUGINS_SETTING and item.keys[-1] in guarding_plugins:
            is_harmless = False
        elif key := _listed(item, powers.STRICTEST_FIRST):
            is_harmless = _is_as_strict(was, now, powers.STRICTEST_FIRST[key])
        else:
            depth = powers.ONLY_ADD_POWER.get(item.keys[0])
            is_harmless = depth is not None and item.keys[:depth] not in still_there
        return None if is_harmless else _OF_KEYS.get(item.key, "setting")

    return [
        *(Difference(now, was, now, power(now, was, now)) for was, now in edited),
        *(Difference(now, None, now, power(now, None, now)) for now in new),
        *(Difference(was, was, None, power(was, was, None)) for was in old),
    ]


def is_guard(declaration: Declaration) -> bool:
    return declaration.kind == "hook" and declaration.key not in powers.EVENTS_THAT_GUARD_NOTHING


def is_harmless_key(declaration: Declaration) -> bool:
    is_settings = posixpath.basename(declaration.path).startswith("settings.")
    harmless = powers.HARMLESS_SETTINGS if is_settings else powers.HARMLESS_IN_MANIFESTS
    return declaration.kind == "key" and _listed(declaration, harmless) is not None


def _is_no_field(item: Declaration) -> bool:
    # `check` advises removing such a key. Adding one stays a grant, since a newer Claude Code may read it.
    known = (*claude_code.SKILL_FIELDS, *claude_code.AGENT_FIELDS)
    return item.path.endswith(".md") and item.keys[0] not in known


def _identity(item: Declaration) -> Hashable:
    # A key of the local settings outranks the shared one, so there its file matters.
    is_local = item.kind == "key" and item.path.endswith(claude_code.LOCAL_SETTINGS_FILE)
    return item.kind, item.keys, is_local, json.dumps(item.value, sort_keys=True)


def _hooks_action(item: Declaration) -> Hashable:
    if item.kind != "hook":
        return None
    return item.keys, declared_action(fields.mapping(item.value), is_hook=True)[1]


def _place(item: Declaration) -> Hashable:
    """Returns None for one of many alike, which is never an edit of another."""
    matcher = fields.text(fields.mapping(item.value).get("matcher"))
    return None if item.kind == "command" or is_in_a_list(item) else (item.kind, item.keys, matcher)


def _listed(declaration: Declaration, keys: Collection[str]) -> str | None:
    """Returns the key of the table that it lies under."""
    starts = (dotted(declaration.keys[:length]) for length in range(1, len(declaration.keys) + 1))
    return next((start for start in starts if start in keys), None)


def _rules_by_key(declarations: Iterable[Declaration]) -> dict[str, list[str]]:
    return grouped(
        (item.key, item.value) for item in declarations if is_in_a_list(item) and isinstance(item.value, str)
    )


def _is_covered(item: Declaration, rules: Iterable[str]) -> bool:
    return isinstance(item.value, str) and any(covers(rule, item.value) for rule in rules)


def _is_as_strict(
    old: Declaration | None, new: Declaration | None, ranks: Sequence[tuple[object, ...]]
) -> bool:
    was, now = (
        next((rank for rank, values in enumerate(ranks) if (side.value if side else None) in values), None)
        for side in (old, new)
    )
    return was is not None and now is not None and now <= was
