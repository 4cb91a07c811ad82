"""The facts about an entry that a reviewer cares about, as plain text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from catalog_plugin.analysis.savings import kept_out_by_a_fork
from catalog_plugin.changes.model import Detail, Fact, Grant
from catalog_plugin.changes.programs import program_details, program_grants
from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.model import Agent, Call, Deprecation, Preload, Runs, Skill, ToolSet
from catalog_plugin.support.words import CALL_FAULTS, MODE_LABELS, rounded

_PROFILE = (
    Fact.SCOPE, Fact.MODE, Fact.AGENT, Fact.FORK_BADGE, Fact.MODEL, Fact.TOOLS, Fact.ALWAYS_ON_TOKENS,
    Fact.ON_INVOKE_TOKENS, Fact.ON_DEMAND_TOKENS, Fact.PROMPT_TOKENS, Fact.CALLS,
)  # fmt: skip


def differing(was: Mapping[Fact, str], now: Mapping[Fact, str]) -> list[Detail]:
    return [Detail(fact, was[fact], now[fact]) for fact in now if fact in was and was[fact] != now[fact]]


def details_between(before: Skill | Agent, after: Skill | Agent, options: Options) -> tuple[Detail, ...]:
    was, now, details = _facts(before), _facts(after), []
    now[Fact.CALLS] = _calls([*after.calls, *_lost_calls(before, after)])
    if before.not_loaded_because != after.not_loaded_because and before.name == after.name:
        del now[Fact.NAME]  # it has only lost or gained its plugin's part
    if isinstance(before, Skill) and isinstance(after, Skill):
        old, new = before.execution.tools, after.execution.tools
        if Fact.FORK_TOOLS in was and Fact.FORK_TOOLS in now and old.only is None and new.only is None:
            was[Fact.FORK_TOOLS], now[Fact.FORK_TOOLS] = _tools_apart(old, new), _tools_apart(new, old)
    for detail in differing(was, now):
        details.append(detail)
        if detail.fact is Fact.MODE and isinstance(before, Skill) and isinstance(after, Skill):
            details += _run_cost(before, after, options)
    return (*details, *program_details(before.runs, after.runs))


def _run_cost(before: Skill, after: Skill, options: Options) -> Iterator[Detail]:
    if before.execution.mode == after.execution.mode:
        return
    inline = before if before.execution.mode == "inline" else after
    tokens = rounded(kept_out_by_a_fork(inline, options))
    basis = "measured" if inline.measured else "assumed"
    effect = "saves the conversation" if inline is before else "costs the conversation another"
    yield Detail(Fact.RUN_COST, "", f"{effect} {tokens:,} tokens, with {basis} working steps")


def new_grants(before: Skill | Agent | None, after: Skill | Agent) -> tuple[Grant, ...]:
    # What a file grants takes effect only once it loads, or can be copied to where it does.
    if after.not_loaded_because:
        return ()
    if before and (before.not_loaded_because or (after.registrations and not before.registrations)):
        before = None
    known = set(_grants(before)) if before else set()
    others = (grant for grant in dict.fromkeys(_grants(after)) if grant not in known)
    return (*program_grants(before.runs if before else Runs(), after.runs), *others)


def _grants(entry: Skill | Agent) -> list[Grant]:
    if isinstance(entry, Skill):
        commands = [Grant("shell command", command.text) for command in entry.shell_commands]
        return [*commands, *(Grant("tool", tool) for tool in entry.allowed_tools)]
    mode = _permission_mode(entry)
    return [] if mode in claude_code.MODES_THAT_ASK else [Grant("permission mode", mode)]


def profile(entry: Skill | Agent) -> tuple[Detail, ...]:
    """Of an added or removed one: each fact in `after`."""
    facts = _facts(entry)
    return tuple(Detail(fact, "", facts[fact]) for fact in _PROFILE if facts.get(fact))


def _deprecation(gone: Deprecation | None) -> str:
    if gone is None:
        return ""
    return (
        "; ".join(filter(None, (gone.reason, gone.replaced_by and f"replaced by {gone.replaced_by}")))
        or "yes"
    )


def _lost_calls(before: Skill | Agent, after: Skill | Agent) -> Iterator[Call]:
    """Loose wording counts as a call only while its target is there, so its loss raises no finding."""
    names = {call.name for call in after.calls}
    for call in before.calls if before.source.body == after.source.body else ():
        if call.name not in names:
            yield replace(call, fault="absent")


def _calls(calls: Iterable[Call]) -> str:
    return ", ".join(sorted(map(_call, calls)))


def _call(call: Call) -> str:
    fault = CALL_FAULTS[call.fault] if call.fault else "" if call.path else "not from this repository"
    return f"{call.name} ({fault})" if fault else call.name


def _permission_mode(agent: Agent) -> str:
    return "" if agent.scope == "plugin" else agent.source.effect.permission_mode


def _facts(entry: Skill | Agent) -> dict[Fact, str]:
    """The most important first."""
    return {
        Fact.NAME: ", ".join(entry.names) or entry.name,
        Fact.PATH: entry.path,
        Fact.KIND: entry.kind,
        Fact.SCOPE: "not loaded" if entry.not_loaded_because else entry.scope,
        **(_skill_facts(entry) if isinstance(entry, Skill) else _agent_facts(entry)),
        Fact.DEPRECATED: _deprecation(entry.deprecation),
        Fact.CALLS: _calls(entry.calls),
        Fact.DESCRIPTION: entry.description,
    }


def _skill_facts(skill: Skill) -> dict[Fact, str]:
    runs, cost = skill.execution, skill.cost
    is_fork = runs.mode == "fork"
    invokers = [
        who for who, can in (("user", skill.user_invocable), ("Claude", skill.model_invocable)) if can
    ]
    return {
        Fact.MODE: MODE_LABELS[runs.style],
        Fact.AGENT: runs.agent or ("none: it refuses to run" if is_fork else ""),
        Fact.FORK_BADGE: skill.fork.verdict,
        Fact.INVOKED_BY: " and ".join(invokers) or "nobody",
        Fact.LISTED: "yes" if skill.listing is not None else "no",
        Fact.MODEL: runs.model or "",
        **({Fact.FORK_TOOLS: _tools(runs.tools)} if is_fork else {}),
        Fact.FORK_PRELOADS: _preloads(runs.preloads),
        Fact.ALWAYS_ON_TOKENS: f"{cost.always_on:,}",
        Fact.ON_INVOKE_TOKENS: f"{cost.on_invoke:,}",
        Fact.ON_DEMAND_TOKENS: f"{cost.on_demand:,}",
        Fact.AGENT_PROMPT_TOKENS: f"{skill.fork_start.agent_prompt:,}"
        if skill.fork_start.agent_prompt
        else "",
        Fact.PRE_APPROVED_TOOLS: ", ".join(sorted(skill.allowed_tools)),
        Fact.DISALLOWED_TOOLS: ", ".join(sorted(skill.disallowed_tools)),
        Fact.SHELL_COMMANDS: "; ".join(command.text for command in skill.shell_commands),
        Fact.ARGUMENTS: skill.argument_hint,
    }


def _agent_facts(agent: Agent) -> dict[Fact, str]:
    return {
        Fact.MODEL: agent.model or "",
        Fact.TOOLS: _tools(agent.tools),
        Fact.PERMISSION_MODE: _permission_mode(agent),
        Fact.PRELOADS: _preloads(agent.preloads),
        Fact.ALWAYS_ON_TOKENS: f"{agent.always_on:,}",
        Fact.PROMPT_TOKENS: f"{agent.prompt_tokens:,}",
    }


def _tools(tools: ToolSet) -> str:
    if tools.only is not None:
        return ", ".join(sorted(filter(tools.has, tools.only))) or "none"
    return f"all but {', '.join(sorted(tools.without))}" if tools.without else "all"


def _tools_apart(tools: ToolSet, other: ToolSet) -> str:
    """Every fork lacks a long list of tools, in which the few that differ would be lost."""
    lacks, other_lacks = set(tools.without), set(other.without)
    parts = {"with": other_lacks - lacks, "without": lacks - other_lacks}
    return "; ".join(f"{word} {', '.join(sorted(names))}" for word, names in parts.items() if names)


def _preloads(preloads: Iterable[Preload]) -> str:
    return ", ".join(preload.name for preload in preloads if not preload.skipped_because)
