"""What can differ between the two sides, one row a fact: where it comes from, and how it is put into words.

The words quote the repository, so escape them.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

from catalog_plugin.analysis.savings import kept_out_by_a_fork
from catalog_plugin.claude import fields
from catalog_plugin.claude.programs import declared_action
from catalog_plugin.core.entries import Agent, Call, Deprecation, Preload, Skill, ToolSet
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Declaration
from catalog_plugin.core.words import CALL_FAULTS, MODE_LABELS, rounded
from catalog_plugin.privacy.credentials import WITHHELD_KEYS

WITHHELD = "withheld, since its file is excluded or ignored"
_number, _names = "{:,}".format, ", ".join


def declaration_text(item: Declaration) -> str:
    if not item.keys:
        return WITHHELD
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
    if isinstance(value, tuple):
        return ", ".join(map(_option, value))
    return "" if value in (None, {}) else value if isinstance(value, str) else json.dumps(value, default=vars)


def _tools(tools: ToolSet) -> str:
    if tools.only is not None:
        return ", ".join(sorted(filter(tools.has, tools.only))) or "none"
    return f"all but {', '.join(tools.without)}" if tools.without else "all"


def _tools_apart(tools: ToolSet, other: ToolSet) -> str:
    if tools.only is not None or other.only is not None:
        return _tools(tools)
    # Every fork lacks a long list of tools, in which the few that differ would be lost.
    parts = {"with": {*other.without} - {*tools.without}, "without": {*tools.without} - {*other.without}}
    return "; ".join(f"{word} {_names(sorted(names))}" for word, names in parts.items() if names)


def _invokers(skill: Skill) -> str:
    may_invoke = {"user": skill.user_invocable, "Claude": skill.model_invocable}
    return " and ".join(who for who, may in may_invoke.items() if may) or "nobody"


def _basis(skill: Skill) -> str:
    return skill.fork.basis + ("; a changed text ended its review" if skill.has_ended_review else "")


def _calls(calls: Iterable[Call]) -> str:
    """Returns each name with its fault. Lines and paths may move, and change nothing."""
    faults = {**CALL_FAULTS, "": "not from this repository"}
    return ", ".join(
        call.name if call.key and not call.fault else f"{call.name} ({faults[call.fault or '']})"
        for call in sorted(calls, key=lambda call: call.name)
    )


def _deprecation(gone: Deprecation) -> str:
    replacement = f"replaced by {gone.replaced_by}" if gone.replaced_by else ""
    return "; ".join(filter(None, (gone.reason, replacement))) or "yes"


def _loaded(preloads: Iterable[Preload]) -> tuple[str, ...]:
    return tuple(preload.name for preload in preloads if not preload.skipped_because)


@dataclass(frozen=True, eq=False)
class _Row:
    label: str
    word: Callable[[Any], str] = str
    entry: Callable[[Skill | Agent], object] | None = None
    """Gets the value. The next two get it where only some entries have it, or not in the same way."""
    skill: Callable[[Skill], object] | None = None
    agent: Callable[[Agent], object] | None = None
    keys: tuple[str, ...] = ()
    """Frontmatter keys that need no row of their own where this fact differs."""


class Fact(Enum):
    """The most important come first. Those that get no value here are found by other comparisons."""

    LOADS = _Row("Loads")
    NAME = _Row("Name", _names, entry=lambda entry: entry.names or (entry.name,))
    INSTALLED_AS = _Row("Installed as")
    VERSION = _Row("Version")
    PATH = _Row("Path", entry=lambda entry: entry.path)
    KIND = _Row("Kind", entry=lambda entry: entry.kind)
    SCOPE = _Row(
        "Scope",
        lambda scope: scope or "not loaded",
        entry=lambda entry: False if entry.not_loaded_because else entry.scope,
    )
    MODE = _Row("Mode", MODE_LABELS.__getitem__, skill=lambda skill: skill.execution.style, keys=("tools",))
    RUN_COST = _Row("Cost of a run")
    AGENT = _Row(
        "Agent",
        lambda agent: agent or "none: it refuses to run",
        skill=lambda skill: skill.execution.agent or False if skill.execution.mode == "fork" else None,
    )
    FORK_BADGE = _Row("Fork badge", skill=lambda skill: skill.fork.verdict)
    BADGE_BASIS = _Row("Badge rests on", skill=_basis)
    INVOKED_BY = _Row("Invoked by", skill=_invokers, keys=("disable-model-invocation",))
    LISTED = _Row(
        "Listed",
        lambda is_listed: "yes" if is_listed else "no",
        skill=lambda skill: skill.listing is not None,
    )
    MODEL = _Row("Model", skill=lambda skill: skill.execution.model, agent=lambda agent: agent.model)
    FORK_TOOLS = _Row("Fork's tools", keys=("tools",))
    FORK_PRELOADS = _Row("Fork's preloads", _names, skill=lambda skill: _loaded(skill.execution.preloads))
    TOOLS = _Row("Tools", agent=lambda agent: _tools(agent.tools), keys=("tools", "disallowedTools"))
    PERMISSION_MODE = _Row(
        "Permission mode",
        agent=lambda agent: "" if agent.scope == "plugin" else agent.source.effect.permission_mode,
        keys=("permissionMode",),
    )
    PRELOADS = _Row("Preloads", _names, agent=lambda agent: _loaded(agent.preloads))
    ALWAYS_ON_TOKENS = _Row(
        "Always-on tokens",
        _number,
        skill=lambda skill: skill.cost.always_on,
        agent=lambda agent: agent.always_on,
    )
    ON_INVOKE_TOKENS = _Row("On-invoke tokens", _number, skill=lambda skill: skill.cost.on_invoke)
    ON_DEMAND_TOKENS = _Row("On-demand tokens", _number, skill=lambda skill: skill.cost.on_demand)
    AGENT_PROMPT_TOKENS = _Row(
        "Agent's prompt tokens", _number, skill=lambda skill: skill.fork_start.agent_prompt or None
    )
    PROMPT_TOKENS = _Row("Prompt tokens", _number, agent=lambda agent: agent.prompt_tokens)
    PRE_APPROVED_TOOLS = _Row(
        "Pre-approved tools",
        _names,
        skill=lambda skill: tuple(sorted(skill.allowed_tools)),
        keys=("allowed-tools",),
    )
    DISALLOWED_TOOLS = _Row(
        "Disallowed tools",
        _names,
        skill=lambda skill: tuple(sorted(skill.disallowed_tools)),
        keys=("disallowed-tools",),
    )
    ARGUMENTS = _Row("Arguments", skill=lambda skill: skill.argument_hint)
    DEPRECATED = _Row("Deprecated", entry=lambda entry: entry.deprecation and _deprecation(entry.deprecation))
    CALLS = _Row("Calls", entry=lambda entry: _calls(entry.calls))
    DESCRIPTION = _Row("Description", entry=lambda entry: entry.description)

    SUPPORTING_FILES = _Row("Supporting files")
    STILL_NAMED = _Row("Deleted, but still named", _names)
    HOOKS = _Row("Hooks", declaration_text)
    SERVERS = _Row("MCP servers", declaration_text)
    SHELL_COMMANDS = _Row("Shell commands", declaration_text)
    PERMISSIONS = _Row("Permissions", declaration_text)
    SETTING = _Row("Setting", declaration_text)
    RUN_BIT = _Row("Script", lambda has_it: "run bit" if has_it else "no run bit")
    READ_WITH = _Row("Loads", lambda paths: f"with {_names(paths)}" if paths else "at the start")
    TOKENS = _Row("Tokens", _number)
    OPTION = _Row("Option", _option)
    FILE = _Row("File")


PUBLIC = frozenset({
    Fact.NAME, Fact.PATH, Fact.KIND, Fact.SCOPE, Fact.MODE, Fact.AGENT, Fact.FORK_BADGE, Fact.BADGE_BASIS,
    Fact.INVOKED_BY, Fact.LISTED, Fact.MODEL, Fact.FORK_TOOLS, Fact.TOOLS, Fact.PERMISSION_MODE,
    Fact.ALWAYS_ON_TOKENS, Fact.ON_INVOKE_TOKENS, Fact.ON_DEMAND_TOKENS, Fact.AGENT_PROMPT_TOKENS,
    Fact.PROMPT_TOKENS, Fact.PRE_APPROVED_TOOLS, Fact.DISALLOWED_TOOLS, Fact.RUN_COST, Fact.SUPPORTING_FILES,
    Fact.VERSION, Fact.TOKENS,
})  # fmt: skip
"""These quote no text, so they are shown even of a file that either side excludes or ignores."""
BEHAVIOUR = frozenset({
    Fact.SCOPE, Fact.MODE, Fact.AGENT, Fact.FORK_BADGE, Fact.INVOKED_BY, Fact.LISTED, Fact.FORK_TOOLS,
    Fact.TOOLS, Fact.CALLS, Fact.HOOKS, Fact.SERVERS,
})  # fmt: skip
"""An entry in which one of these differs comes first in a report."""
_MAIN = frozenset({
    Fact.SCOPE, Fact.MODE, Fact.AGENT, Fact.FORK_BADGE, Fact.BADGE_BASIS, Fact.MODEL, Fact.TOOLS,
    Fact.ALWAYS_ON_TOKENS, Fact.ON_INVOKE_TOKENS, Fact.ON_DEMAND_TOKENS, Fact.PROMPT_TOKENS, Fact.CALLS,
})  # fmt: skip
"""These are shown for an added or removed entry too."""

Facts = Mapping[Fact, object]


class Detail(NamedTuple):
    """One fact that differs. A side is None where it has no such fact."""

    fact: Fact
    before: Any
    after: Any
    key: str = ""
    """Which of many, such as the name of a setting. It comes from the repository."""

    @property
    def label(self) -> str:
        return self.fact.value.label

    @property
    def is_about_files(self) -> bool:
        return self.fact in (Fact.FILE, Fact.SUPPORTING_FILES)


def differing(was: Facts, now: Facts) -> list[Detail]:
    on_both_sides = (fact for fact in Fact if fact in was and fact in now)
    return [Detail(fact, was[fact], now[fact]) for fact in on_both_sides if was[fact] != now[fact]]


def details_between(before: Skill | Agent, after: Skill | Agent, options: Options) -> list[Detail]:
    was, now = _facts(before), _facts(after)
    now[Fact.CALLS] = _calls([*after.calls, *_lost_calls(before, after)])
    if before.not_loaded_because != after.not_loaded_because and before.name == after.name:
        del now[Fact.NAME]  # it has only lost or gained its plugin's part
    if isinstance(before, Skill) and isinstance(after, Skill):
        old, new = before.execution, after.execution
        if old.mode != new.mode:
            was[Fact.RUN_COST], now[Fact.RUN_COST] = None, _run_cost(before, after, options)
        elif new.mode == "fork":
            was[Fact.FORK_TOOLS] = _tools_apart(old.tools, new.tools)
            now[Fact.FORK_TOOLS] = _tools_apart(new.tools, old.tools)
    return differing(was, now)


def _run_cost(before: Skill, after: Skill, options: Options) -> str:
    """Returns what a change of mode does to the conversation on each run."""
    inline = before if before.execution.mode == "inline" else after
    effect = "saves the conversation" if inline is before else "costs the conversation another"
    tokens = rounded(kept_out_by_a_fork(inline, options))
    return f"{effect} {tokens:,} tokens, with {'measured' if inline.measured else 'assumed'} working steps"


def profile(entry: Skill | Agent, *, is_private: bool) -> tuple[Detail, ...]:
    """Returns the main facts of an added or removed entry, each in `after`."""
    return tuple(
        Detail(fact, None, value)
        for fact, value in _facts(entry).items()
        if fact in _MAIN and value not in (None, "") and (fact in PUBLIC or not is_private)
    )


def _facts(entry: Skill | Agent) -> dict[Fact, object]:
    getters: dict[Fact, Callable[[Any], object] | None] = {
        fact: fact.value.entry or (fact.value.agent if isinstance(entry, Agent) else fact.value.skill)
        for fact in Fact
    }
    return {fact: get(entry) for fact, get in getters.items() if get}


def _lost_calls(before: Skill | Agent, after: Skill | Agent) -> Iterator[Call]:
    # Loose wording counts as a call only while its target is there, so its loss raises no finding.
    names = {call.name for call in after.calls}
    is_unedited = before.source.body == after.source.body
    return (replace(call, fault="absent") for call in before.calls if is_unedited and call.name not in names)
