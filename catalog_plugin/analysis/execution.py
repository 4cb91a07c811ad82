"""Where a skill really runs, on which agent and model, and with which tools."""

from collections.abc import Iterable

from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.claude import claude_code
from catalog_plugin.core.advice import Needs, Sign
from catalog_plugin.core.entries import EntryFile, Execution, ToolSet
from catalog_plugin.core.source import Frontmatter


def model_of(read: Frontmatter) -> str | None:
    return read.model if read.model not in ("", "inherit") else None


def granted_by(rule: str) -> str:
    """Returns the tool that an item of an agent's `tools` names."""
    name = rule.partition("(")[0]
    return claude_code.TOOL_ALIASES.get(name, name)


def is_tool(name: str) -> bool:
    is_built_in = name in claude_code.KNOWN_TOOLS or name in claude_code.OCCASIONAL_TOOLS
    return is_built_in or name.startswith(claude_code.MCP_PREFIX)


def agent_tools(agent: EntryFile) -> ToolSet:
    read = agent.source.effect
    known = filter(is_tool, map(granted_by, read.tools or ()))
    tools = ToolSet(None if read.tools is None else tuple(dict.fromkeys(known)))
    if tools.only is not None and read.memory:
        tools = ToolSet(tuple(dict.fromkeys((*tools.only, *claude_code.MEMORY_TOOLS))))
    plans = read.permission_mode == claude_code.PLAN_MODE and not agent.home_plugin
    lacking = claude_code.SUBAGENTS_LACK - ({claude_code.LEAVE_PLAN_TOOL} if plans else set())
    # Unlike in a skill, `Bash(git push *)` takes the whole tool here.
    return _less(tools, [*map(granted_by, read.withheld_tools), *lacking])


def resolve(skill: EntryFile, lookup: NameLookup, fields: Frontmatter | None = None) -> Execution:
    """Returns how it runs, or how it would with other `fields`."""
    read = fields or skill.source.effect
    denied = _denied(read.disallowed_tools)
    if not read.forks:
        return Execution("inline", model=model_of(read), tools=_less(ToolSet(), denied))
    name = read.agent or claude_code.DEFAULT_AGENT
    if not lookup.agent(name, skill):
        if skill.home_plugin and name.startswith(f"{skill.home_plugin.name}:"):
            return Execution("fork", background=read.background)  # it refuses to run
        if name not in (*claude_code.BUILT_IN_AGENTS, *lookup.options.external_agents):
            name = claude_code.DEFAULT_AGENT
    agent = lookup.agent(name, skill)
    tools = agent_tools(agent) if agent else _less(ToolSet(), claude_code.SUBAGENTS_LACK)
    is_read_only = agent is None and name in claude_code.READ_ONLY_AGENTS
    if is_read_only:
        tools = _less(tools, claude_code.READ_ONLY_AGENTS_LACK)
    if read.background:
        tools = _less(tools, claude_code.FOREGROUND_TOOLS)
    return Execution(
        "fork",
        agent=name,
        agent_key=agent.key if agent else None,
        background=read.background,
        model=model_of(read) or (model_of(agent.source.effect) if agent else None),
        tools=_less(tools, denied),
        preloads=lookup.preloads(agent) if agent else (),
        reads_instructions=not (agent.source.effect.omits_instructions if agent else is_read_only),
    )


def _denied(rules: Iterable[str]) -> list[str]:
    """Returns the tools that are denied whole. `Bash(rm *)` denies only some uses of one."""
    return [granted_by(rule) for rule in rules if "(" not in rule]


def _less(tools: ToolSet, removed: Iterable[str]) -> ToolSet:
    without = tuple(sorted({*tools.without, *removed}))
    only = None if tools.only is None else tuple(tool for tool in tools.only if tool not in without)
    return ToolSet(only, without)


def can_write(tools: ToolSet) -> bool:
    return any(map(tools.has, claude_code.EDIT_TOOLS))


def lacking_tools(needs: Needs, tools: ToolSet, denied: Iterable[str]) -> dict[str, Sign]:
    """Returns what a skill surely needs and its fork lacks, short of the tools that it denies itself."""
    wanted = {
        tool: sign
        for tool, sign in needs.tools.items()
        if sign.sure and (tool in claude_code.KNOWN_TOOLS or tool.startswith(claude_code.MCP_PREFIX))
    }
    names_an_edit_tool = wanted.keys() & claude_code.EDIT_TOOLS
    if needs.writes and needs.writes.sure and not can_write(tools) and not names_an_edit_tool:
        wanted[claude_code.WRITE_TOOL] = needs.writes
    if needs.agents and needs.agents.sure:
        wanted.setdefault(claude_code.AGENT_TOOL, needs.agents)
    given_up = set(_denied(denied))
    return {tool: sign for tool, sign in wanted.items() if not tools.has(tool) and tool not in given_up}
