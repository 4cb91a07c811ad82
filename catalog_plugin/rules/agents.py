"""Agent files that promise what Claude Code will not do."""

from collections.abc import Iterator

from catalog_plugin.analysis.execution import granted_by, is_tool
from catalog_plugin.client import claude_code
from catalog_plugin.model import Agent, Problem
from catalog_plugin.rules.case import Case, on_agents
from catalog_plugin.support.suggestions import Spellings, hint

_TOOLS = Spellings(claude_code.KNOWN_TOOLS)


@on_agents
def fork_on_agent(case: Case[Agent]) -> Iterator[Problem]:
    if (case.fields.context or "").strip().lower() == "fork":
        message = "`context` is a field of skills. On an agent it does nothing, and passes no history."
        yield case.problem(
            "misplaced-fork", "context", message, "Remove it: an agent always has its own context."
        )


@on_agents
def ignored_fields(case: Case[Agent]) -> Iterator[Problem]:
    for key in claude_code.IGNORED_ON_PLUGIN_AGENTS:
        if case.entry.scope == "plugin" and key in case.fields.filled_keys:
            message = f"Claude Code ignores `{key}` on a plugin's agent."
            yield case.problem(
                "field-ignored", key, message, "Remove it, or keep the agent in `.claude/agents/`.", key
            )


@on_agents
def unavailable_tools(case: Case[Agent]) -> Iterator[Problem]:
    listed = case.fields.tools or ()
    lacking = [
        tool for tool in listed if tool in claude_code.SUBAGENTS_LACK and not case.entry.tools.has(tool)
    ]
    if lacking:
        message = f"It lists `{'`, `'.join(lacking)}`, which no subagent gets."
        yield case.problem(
            "agent-lacks-tool", "tools", message, "Remove it, and any step that needs it.", lacking[0]
        )


@on_agents
def unknown_tools(case: Case[Agent]) -> Iterator[Problem]:
    agent, names = case.entry, [granted_by(rule) for rule in case.fields.tools or ()]
    # A retired name is harmless beside the tool that took its work over, or where that tool only reads.
    unknown = [
        name
        for name in names
        if not is_tool(name) and not _is_harmless(claude_code.RETIRED_TOOLS.get(name), names)
    ]
    if agent.scope == "library" and not any(map(is_tool, names)):
        return  # written for another client
    meant = {name: claude_code.RETIRED_TOOLS.get(name) or _TOOLS.closest(name, 0.85) for name in unknown}
    swaps = ", ".join(f"`{tool}` for `{name}`" for name, tool in meant.items() if tool)
    if names and not agent.tools.only and (unknown or not case.fields.withheld_tools):
        message = "Claude Code has none of the tools that it lists, so the agent refuses to start."
        fix = "List Claude Code's tools, such as `Read, Grep, Bash`, or remove `tools` to give it all."
        yield case.problem("agent-without-tools", "tools", message, fix)
    elif unknown:
        message = f"Claude Code has no tool `{'`, `'.join(unknown)}`, so the agent goes without."
        fix = f"Write {swaps}" + ("." if all(meant.values()) else ", and remove the others.")
        yield case.problem("unknown-tool", "tools", message, fix if swaps else "Remove the unknown names.")


def _is_harmless(successor: str | None, names: list[str]) -> bool:
    return successor in names or successor in claude_code.READING_TOOLS


@on_agents
def skipped_preloads(case: Case[Agent]) -> Iterator[Problem]:
    for preload in case.entry.preloads:
        if preload.skipped_because:
            meant = None if preload.path else case.lookup.meant_skill(preload.name, case.file)
            message = f"`{preload.name}` is not preloaded: {preload.skipped_because}.{hint(meant)}"
            fix = (
                "Let Claude invoke the skill."
                if preload.path
                else "Correct it, or list it under `external_skills`."
            )
            yield case.problem("preload-skipped", "skills", message, fix, preload.name)


@on_agents
def undescribed_plugin_agent(case: Case[Agent]) -> Iterator[Problem]:
    agent = case.entry
    if agent.scope != "plugin" or not agent.registrations or agent.source.lost_frontmatter:
        return
    if agent.name.lower() == "readme" and not case.fields.keys:
        message = f"Claude Code loads this README as the agent `{agent.label}`."
        yield case.problem("readme-loaded", 1, message, "Move it out of the agents folder.")
    elif not case.fields.description:
        message = f"It loads as `{agent.label}` with no `description`, so Claude cannot tell when to use it."
        yield case.problem(
            "missing-description", "description", message, "Add a `description`, or move the file."
        )
