"""The facts about an entry that a reviewer cares about, as plain text."""

from collections.abc import Iterable

from catalog_plugin.changes.model import Detail, Grant
from catalog_plugin.client import fields
from catalog_plugin.model import Agent, Preload, Skill, ToolSet
from catalog_plugin.report.catalog_table import mode_label

_MODES_THAT_ASK = ("", "default", "plan")


def details_between(before: Skill | Agent, after: Skill | Agent) -> tuple[Detail, ...]:
    was, now = _facts(before), _facts(after)
    shared = (label for label in now if label in was)
    return tuple(Detail(label, was[label], now[label]) for label in shared if was[label] != now[label])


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
    elif (mode := _permission_mode(entry)) not in _MODES_THAT_ASK:
        grants.append(Grant("permission mode", mode))
    return grants


def _permission_mode(agent: Agent) -> str:
    return "" if agent.scope == "plugin" else fields.text(agent.source.fields.get("permissionMode"))


def _facts(entry: Skill | Agent) -> dict[str, str]:
    """The most important first."""
    return {
        "Name": ", ".join(entry.names) or entry.name,
        "Path": entry.path,
        "Kind": entry.kind,
        "Scope": "not loaded" if entry.not_loaded_because else entry.scope,
        **(_skill_facts(entry) if isinstance(entry, Skill) else _agent_facts(entry)),
        "Hooks": "; ".join(entry.hooks),
        "Description": entry.description,
    }


def _skill_facts(skill: Skill) -> dict[str, str]:
    runs, cost = skill.execution, skill.cost
    is_fork = runs.mode == "fork"
    invokers = [
        who for who, can in (("user", skill.user_invocable), ("Claude", skill.model_invocable)) if can
    ]
    return {
        "Mode": mode_label(runs),
        "Agent": runs.agent or ("none: it refuses to run" if is_fork else ""),
        "Fork badge": skill.fork.verdict,
        "Invoked by": " and ".join(invokers) or "nobody",
        "Listed": "yes" if skill.listing is not None else "no",
        "Model": runs.model or "",
        **({"Fork's tools": _tools(runs.tools)} if is_fork else {}),
        "Fork's preloads": _preloads(runs.preloads),
        "Always-on tokens": f"{cost.always_on:,}",
        "On-invoke tokens": f"{cost.on_invoke:,}",
        "On-demand tokens": f"{cost.on_demand:,}",
        "Agent's prompt tokens": f"{skill.fork_start.agent_prompt:,}"
        if skill.fork_start.agent_prompt
        else "",
        "Pre-approved tools": ", ".join(sorted(skill.allowed_tools)),
        "Disallowed tools": ", ".join(sorted(skill.disallowed_tools)),
        "Shell commands": "; ".join(command.text for command in skill.shell_commands),
        "Arguments": skill.argument_hint,
    }


def _agent_facts(agent: Agent) -> dict[str, str]:
    return {
        "Model": agent.model or "",
        "Tools": _tools(agent.tools),
        "Permission mode": _permission_mode(agent),
        "Preloads": _preloads(agent.preloads),
        "Always-on tokens": f"{agent.always_on:,}",
        "Prompt tokens": f"{agent.prompt_tokens:,}",
    }


def _tools(tools: ToolSet) -> str:
    if tools.only is not None:
        return ", ".join(sorted(filter(tools.has, tools.only))) or "none"
    return f"all but {', '.join(sorted(tools.without))}" if tools.without else "all"


def _preloads(preloads: Iterable[Preload]) -> str:
    return ", ".join(preload.name for preload in preloads if not preload.skipped_because)
