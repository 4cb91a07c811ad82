"""Agent files that promise what Claude Code will not do."""

from collections.abc import Iterator

from catalog_plugin.analysis.execution import granted_by, is_tool
from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import Agent
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.suggestions import Spellings

_TOOLS = Spellings(claude_code.KNOWN_TOOLS)


@checks(Agent)
def fork_on_agent(checked: Checked[Agent]) -> Iterator[Problem]:
    if (checked.fields.context or "").strip().lower() == "fork":
        message = "`context` is a field of skills. On an agent it does nothing, and passes no history."
        fix = "Remove it: an agent always has its own context."
        yield checked.removing(checked.problem("misplaced-fork", "context", message, fix), "context")


@checks(Agent)
def narrow_bans(checked: Checked[Agent]) -> Iterator[Problem]:
    banned, listed = checked.fields.withheld_tools, checked.fields.tools
    would_have = {granted_by(rule) for rule in (banned if listed is None else listed)}
    would_have -= {granted_by(rule) for rule in banned if "(" not in rule or rule.endswith("(*)")}
    for tool, rule in {granted_by(rule): rule for rule in reversed(banned)}.items():
        if tool in would_have:
            message = "`{ban}` takes all of `{subject}` from the agent, since this key ignores the brackets."
            fix = (
                "To forbid only that use, move the rule to `permissions.deny` in the project's settings, "
                "or test for it in a `PreToolUse` hook. To forbid every use, write `{subject}`."
            )
            yield checked.problem("ban-takes-whole-tool", "disallowedTools", message, fix, tool, ban=rule)


@checks(Agent)
def unavailable_tools(checked: Checked[Agent]) -> Iterator[Problem]:
    listed, tools = checked.fields.tools or (), checked.entry.tools
    lacking = [tool for tool in listed if tool in claude_code.SUBAGENTS_LACK and not tools.has(tool)]
    # Only an agent that runs the main conversation has a first prompt, and there it gets them.
    if lacking and "initialPrompt" not in checked.fields.filled_keys:
        message = "It lists `{tools}`, which no subagent gets."
        fix = "Remove it, and any step that needs it."
        problem = checked.problem("agent-lacks-tool", "tools", message, fix, lacking[0], tools=tuple(lacking))
        yield checked.unlisting(problem, lacking)


@checks(Agent)
def unknown_tools(checked: Checked[Agent]) -> Iterator[Problem]:
    agent, names = checked.entry, [granted_by(rule) for rule in checked.fields.tools or ()]
    # A retired name is harmless beside the tool that took its work over, or where that tool only reads.
    at_hand, successors = {*names, *claude_code.READING_TOOLS}, claude_code.RETIRED_TOOLS
    unknown = [name for name in names if not (is_tool(name) or successors.get(name) in at_hand)]
    if agent.scope == "library" and not any(map(is_tool, names)):
        return  # written for another client
    if names and not agent.tools.only and (unknown or not checked.fields.withheld_tools):
        message = "Claude Code has none of the tools that it lists, so the agent refuses to start."
        fix = "List Claude Code's tools, such as `Read, Grep, Bash`, or remove `tools` to give it all."
        yield checked.problem("agent-without-tools", "tools", message, fix)
    elif unknown:
        meant = successors.get(unknown[0]) or _TOOLS.closest(unknown[0], 0.85)
        message = "Claude Code has no tool `{tools}`, so the agent goes without.{hint}"
        fix = "Correct or remove the unknown names."
        problem = checked.problem("unknown-tool", "tools", message, fix, tools=tuple(unknown), meant=meant)
        yield problem if meant else checked.unlisting(problem, unknown)


@checks(Agent)
def skipped_preloads(checked: Checked[Agent]) -> Iterator[Problem]:
    for preload in checked.entry.preloads:
        name, cause = preload.name, preload.skipped_because
        if not cause:
            continue
        meant = None if preload.key else checked.lookup.meant_skill(name, checked.entry)
        message = "`{subject}` is not preloaded: {cause}.{hint}"
        fix = "Let Claude invoke it." if preload.key else "Correct it, or list it under `external_skills`."
        problem = checked.problem("preload-skipped", "skills", message, fix, name, cause=cause, meant=meant)
        yield problem if preload.key else checked.naming(problem, "skill")


@checks(Agent)
def undescribed_plugin_agent(checked: Checked[Agent]) -> Iterator[Problem]:
    agent = checked.entry
    loads = agent.scope == "plugin" and agent.registrations
    if loads and not (checked.fields.description or agent.source.lost_frontmatter):
        message = "It loads as `{name}` with no `description`, so Claude cannot tell when to use it."
        fix = "Add a `description`, or move the file."
        yield checked.problem("missing-description", "description", message, fix, name=agent.label)
