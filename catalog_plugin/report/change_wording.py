"""Puts the values of a comparison into plain words. They quote the repository, so escape them."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from catalog_plugin.changes.model import Changes, Code, Detail, Fact, Gap, Grant, Power, RunCost, SetupChange
from catalog_plugin.client import fields
from catalog_plugin.client.programs import declared_action
from catalog_plugin.config.options import SourceOptions
from catalog_plugin.model import Declaration, Deprecation, Problem, ToolSet
from catalog_plugin.privacy.credentials import WITHHELD_KEYS
from catalog_plugin.support.words import CALL_FAULTS, MODE_LABELS, counted

_WITHHELD = "withheld, since its file is excluded or ignored"
_POWERS = {
    Power.HOOK: "hook",
    Power.SERVER: "MCP server",
    Power.SHELL_COMMAND: "shell command",
    Power.SCRIPT: "changed script",
    Power.PERMISSION_MODE: "permission mode",
    Power.LIFTED_RESTRICTION: "lifted restriction",
    Power.SETTING: "setting",
    Power.OUT_OF_SIGHT: "folder out of sight",
    Power.TOOL: "tool",
    Power.PERMISSION: "permission",
}
_GAPS = {
    "excluded": "Not compared: {files} that the option `exclude` leaves out. Only grants count there.",
    "out-of-reach": "Not compared: `{0}` changed, but is out of reach. If it is a submodule, check it out.",
    "submodule": "The submodule {0} is not compared: fetch its commit {1}.",
    "options": "The base's options cannot be read, so a change to them may be missing here.",
    "out-of-sight": "The options no longer scan `{0}`, and what lies only there is not compared.",
    "sources": "Not compared, since they are no part of this git repository: `{all}`.",
}
_NOTES = {
    "remote": "Its files are elsewhere, so what it runs is not known.",
    "same-version": "Its content changed but its version did not, so those who have it get no update.",
}


class Row(NamedTuple):
    label: str
    key: str
    before: str
    after: str


def row_of(detail: Detail) -> Row:
    label, word = _FACTS[detail.fact]
    old, new = detail.before, detail.after
    if detail.fact is Fact.FORK_TOOLS and old.only is None and new.only is None:
        return Row(label, detail.key, _tools_apart(old, new), _tools_apart(new, old))
    before, after = ("" if side is None else word(side) for side in (old, new))
    return Row(label, detail.key, before, f"{after} (a hidden value differs)" if before == after else after)


def grant_kind(grant: Grant) -> str:
    return _POWERS[grant.power]


def grant_text(grant: Grant) -> str:
    subject = grant.subject
    if isinstance(subject, Code) and subject.folder is not None:
        return (
            f"{subject.path} (by its folder: not all that runs from {subject.folder or '.'}/ can be resolved)"
        )
    if isinstance(subject, Code):
        return subject.path
    if not isinstance(subject, Declaration):
        return subject or _WITHHELD
    text = _declared(subject)
    if subject.kind == "key" and grant.power not in (Power.TOOL, Power.PERMISSION_MODE):
        text = f"{subject.key.removeprefix('permissions.')}: {text}"
    is_plainly_gone = grant.power is Power.LIFTED_RESTRICTION and subject.kind == "key"
    return f"{text} (removed)" if grant.is_removal and not is_plainly_gone else text


def gap_notes(changes: Changes) -> list[str]:
    return [f"`{gap.repository}`: {_gap(gap)}" if gap.repository else _gap(gap) for gap in changes.gaps]


def setup_notes(change: SetupChange) -> list[str]:
    return [_NOTES[note] for note in change.notes]


def _gap(gap: Gap) -> str:
    return _GAPS[gap.kind].format(
        *gap.names, all="`, `".join(gap.names), files=counted(gap.files, "changed file")
    )


def _declared(item: Declaration) -> str:
    if not item.keys:
        return _WITHHELD
    if item.kind not in ("hook", "server"):
        return _data(item.value)
    program = fields.mapping(item.value)
    key, action = declared_action(program, is_hook=item.kind == "hook")
    name = f"{item.key} ({_data(program['matcher'])})" if "matcher" in program else item.key
    in_the_action = (key, "args", "matcher", "type") if action else ("matcher",)
    options = (
        f" [{option}: {', '.join(fields.mapping(value)) if option in WITHHELD_KEYS else _data(value)}]"
        for option, value in sorted(program.items())
        if option not in in_the_action or (option == "type" and value not in ("command", "stdio"))
    )
    return f"{name}: {action}{''.join(options)}"


def _data(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if value and isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _option(value: object) -> str:
    if isinstance(value, SourceOptions):
        return "{" + ", ".join(f"{key}: {_option(own)}" for key, own in vars(value).items() if own) + "}"
    if isinstance(value, tuple):
        return ", ".join(map(_option, value))
    return "" if value in (None, {}) else value if isinstance(value, str) else json.dumps(value)


def _tools(tools: ToolSet) -> str:
    if tools.only is not None:
        return ", ".join(tools.only) or "none"
    return f"all but {', '.join(tools.without)}" if tools.without else "all"


def _tools_apart(tools: ToolSet, other: ToolSet) -> str:
    """Every fork lacks a long list of tools, in which the few that differ would be lost."""
    lacks, other_lacks = set(tools.without), set(other.without)
    parts = {"with": other_lacks - lacks, "without": lacks - other_lacks}
    return "; ".join(f"{word} {', '.join(sorted(names))}" for word, names in parts.items() if names)


def _invokers(can: tuple[bool, bool]) -> str:
    return " and ".join(who for who, may in zip(("user", "Claude"), can, strict=True) if may) or "nobody"


def _basis(state: tuple[str, bool]) -> str:
    basis, has_ended_review = state
    return f"{basis}; a changed text ended its review" if has_ended_review else basis


def _calls(calls: tuple[tuple[str, str], ...]) -> str:
    remarks = {**CALL_FAULTS, "elsewhere": "not from this repository"}
    return ", ".join(
        f"{name} ({remarks[outcome]})" if outcome in remarks else name for name, outcome in calls
    )


def _deprecation(gone: Deprecation) -> str:
    replacement = f"replaced by {gone.replaced_by}" if gone.replaced_by else ""
    return "; ".join(filter(None, (gone.reason, replacement))) or "yes"


def _run_cost(cost: RunCost) -> str:
    effect = "saves the conversation" if cost.is_saved else "costs the conversation another"
    return (
        f"{effect} {cost.tokens:,} tokens, with {'measured' if cost.is_measured else 'assumed'} working steps"
    )


def _loading(stop: Problem | bool) -> str:
    return f"no: {stop.message.replace('`', '')}" if isinstance(stop, Problem) else "yes"


def _statuses(files: tuple[tuple[str, str], ...]) -> str:
    return ", ".join(f"{name} {status}" for name, status in files)


_number, _names = "{:,}".format, ", ".join

_FACTS: Mapping[Fact, tuple[str, Callable[[Any], str]]] = {
    Fact.NAME: ("Name", _names),
    Fact.PATH: ("Path", str),
    Fact.KIND: ("Kind", str),
    Fact.SCOPE: ("Scope", lambda scope: scope or "not loaded"),
    Fact.HOOKS: ("Hooks", _declared),
    Fact.DESCRIPTION: ("Description", str),
    Fact.MODE: ("Mode", MODE_LABELS.__getitem__),
    Fact.AGENT: ("Agent", lambda agent: agent or "none: it refuses to run"),
    Fact.FORK_BADGE: ("Fork badge", str),
    Fact.BADGE_BASIS: ("Badge rests on", _basis),
    Fact.INVOKED_BY: ("Invoked by", _invokers),
    Fact.LISTED: ("Listed", lambda is_listed: "yes" if is_listed else "no"),
    Fact.MODEL: ("Model", str),
    Fact.FORK_TOOLS: ("Fork's tools", _tools),
    Fact.FORK_PRELOADS: ("Fork's preloads", _names),
    Fact.ALWAYS_ON_TOKENS: ("Always-on tokens", _number),
    Fact.ON_INVOKE_TOKENS: ("On-invoke tokens", _number),
    Fact.ON_DEMAND_TOKENS: ("On-demand tokens", _number),
    Fact.AGENT_PROMPT_TOKENS: ("Agent's prompt tokens", _number),
    Fact.PRE_APPROVED_TOOLS: ("Pre-approved tools", _names),
    Fact.DISALLOWED_TOOLS: ("Disallowed tools", _names),
    Fact.SHELL_COMMANDS: ("Shell commands", _declared),
    Fact.ARGUMENTS: ("Arguments", str),
    Fact.TOOLS: ("Tools", _tools),
    Fact.PERMISSION_MODE: ("Permission mode", str),
    Fact.PRELOADS: ("Preloads", _names),
    Fact.PROMPT_TOKENS: ("Prompt tokens", _number),
    Fact.SUPPORTING_FILES: ("Supporting files", _statuses),
    Fact.STILL_NAMED: ("Deleted, but still named", _names),
    Fact.RUN_COST: ("Cost of a run", _run_cost),
    Fact.DEPRECATED: ("Deprecated", _deprecation),
    Fact.CALLS: ("Calls", _calls),
    Fact.SERVERS: ("MCP servers", _declared),
    Fact.LOADS: ("Loads", _loading),
    Fact.READ_WITH: ("Loads", lambda paths: f"with {_names(paths)}" if paths else "at the start"),
    Fact.VERSION: ("Version", str),
    Fact.INSTALLED_AS: ("Installed as", str),
    Fact.TOKENS: ("Tokens", _number),
    Fact.PERMISSIONS: ("Permissions", _declared),
    Fact.SETTING: ("Setting", _declared),
    Fact.OPTION: ("Option", _option),
    Fact.FILE: ("File", str),
    Fact.RUN_BIT: ("Script", lambda has_it: "run bit" if has_it else "no run bit"),
}
