"""The facts about an entry that a reviewer cares about, as plain text."""

from collections.abc import Iterable

from catalog_plugin.changes.model import Detail, Fact, Grant
from catalog_plugin.client import claude_code
from catalog_plugin.model import Agent, Preload, Skill, ToolSet
from catalog_plugin.support.words import MODE_LABELS


def details_between(before: Skill | Agent, after: Skill | Agent) -> tuple[Detail, ...]:
    was, now = _facts(before), _facts(after)
    shared = (fact for fact in now if fact in was)
    return tuple(Detail(fact, was[fact], now[fact]) for fact in shared if was[fact] != now[fact])


def new_grants(before: Skill | Agent | None, after: Skill | Agent) -> tuple[Grant, ...]:
    # What a file grants takes effect only once it loads, or can be copied to where it does.
    was_dormant = before is None or (after.registrations and not before.registrations)
    known = set(_grants(before)) if before and not was_dormant else set()
    return tuple(grant for grant in dict.fromkeys(_grants(after)) if grant not in known)


def _grants(entry: Skill | Agent) -> list[Grant]:
    grants = [Grant("hook", hook) for hook in entry.hooks]
    if isinstance(entry, Skill):
        grants += [Grant("shell command", command.text) for command in entry.shell_commands]
        grants += [Grant("tool", tool) for tool in entry.allowed_tools]
    elif (mode := _permission_mode(entry)) not in claude_code.MODES_THAT_ASK:
        grants.append(Grant("permission mode", mode))
    return grants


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
        Fact.HOOKS: "; ".join(entry.hooks),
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


def _preloads(preloads: Iterable[Preload]) -> str:
    return ", ".join(preload.name for preload in preloads if not preload.skipped_because)
