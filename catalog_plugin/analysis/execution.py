"""Where a skill really runs, on which agent and model, and with which tools."""

from collections.abc import Iterable

from catalog_plugin.analysis.name_lookup import NameLookup, own_plugin
from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import Execution, Fields, ToolSet
from catalog_plugin.scan.naming import Named


def model_of(read: Fields) -> str | None:
    model = fields.text(read.get("model"))
    return model if model not in ("", "inherit") else None


def agent_tools(agent: Named) -> ToolSet:
    read = agent.source.fields
    listed = fields.words(read.get("tools"))
    is_open = read.get("tools") in (None, "") or "*" in listed
    tools = ToolSet(None if is_open else tuple(dict.fromkeys(map(fields.tool_name, listed))))
    plans = read.get("permissionMode") == "plan" and not own_plugin(agent)
    lacking = claude_code.SUBAGENTS_LACK - {"ExitPlanMode"} if plans else claude_code.SUBAGENTS_LACK
    return _less(tools, [*_denied(read.get("disallowedTools")), *lacking])


def resolve(skill: Named, lookup: NameLookup) -> Execution:
    read = skill.source.fields
    denied = _denied(read.get("disallowed-tools"))
    if read.get("context") != "fork":
        return Execution("inline", model=model_of(read), tools=_less(ToolSet(), denied))
    background = fields.boolean(read, "background", default=True)
    name = fields.text(read.get("agent")) or claude_code.DEFAULT_AGENT
    if not lookup.agent(name, skill):
        if name.partition(":")[0] == own_plugin(skill) and ":" in name:
            return Execution("fork", background=background)  # it refuses to run
        if name not in (*claude_code.BUILT_IN_AGENTS, *lookup.external_agents):
            name = claude_code.DEFAULT_AGENT
    agent = lookup.agent(name, skill)
    tools = agent_tools(agent) if agent else _less(ToolSet(), claude_code.SUBAGENTS_LACK)
    if agent is None and name in claude_code.READ_ONLY_AGENTS:
        tools = _less(tools, claude_code.READ_ONLY_AGENTS_LACK)
    if background:
        tools = _less(tools, claude_code.FOREGROUND_TOOLS)
    return Execution(
        "fork",
        agent=name,
        agent_path=agent.source.path if agent else None,
        background=background,
        model=model_of(read) or (model_of(agent.source.fields) if agent else None),
        tools=_less(tools, denied),
        preloads=lookup.preloads(agent) if agent else (),
    )


def is_read_only_built_in(execution: Execution) -> bool:
    return execution.agent in claude_code.READ_ONLY_AGENTS and execution.agent_path is None


def _denied(value: object) -> list[str]:
    """`Bash(rm *)` denies some uses of a tool, not the tool."""
    return [fields.tool_name(rule) for rule in fields.words(value) if "(" not in rule]


def _less(tools: ToolSet, removed: Iterable[str]) -> ToolSet:
    without = tuple(sorted({*tools.without, *removed}))
    only = None if tools.only is None else tuple(tool for tool in tools.only if tool not in without)
    return ToolSet(only, without)
