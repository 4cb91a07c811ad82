"""Decides what to do about a fork verdict."""

from collections.abc import Mapping
from dataclasses import replace

from catalog_plugin.analysis.execution import (
    can_write,
    is_read_only_built_in,
    lacking_tools,
    model_of,
    resolve,
)
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.client import claude_code
from catalog_plugin.client.editing import edited
from catalog_plugin.client.placeholders import takes_arguments
from catalog_plugin.model import (
    Action,
    Caveat,
    Edit,
    Execution,
    ForkVerdict,
    Frontmatter,
    Needs,
    Plan,
)
from catalog_plugin.scan.naming import Named

_FORK_KEYS = ("context", "agent", "background")
_QUESTION_HINT = "[question]"


def plan_for(
    file: Named, verdict: ForkVerdict, needs: Needs, passed: str, execution: Execution, lookup: NameLookup
) -> Plan:
    """`passed` is what a review says that a fork would have to be passed."""
    read = file.source.effect
    if verdict.verdict == "unsuitable" and not read.forks:
        return _stay_inline(file, verdict, passed, lookup)
    asking = needs.tools.get(claude_code.ASK_TOOL)
    has_ask_tool = asking and asking.sure
    if verdict.verdict == "unsuitable" and (verdict.clear or has_ask_tool):
        obstacle = _stay_inline(file, verdict, passed, lookup).caveats
        caveats: tuple[Caveat, ...] = (*obstacle, "model-goes-inline") if model_of(read) else obstacle
        action: Action = "stop-forking" if verdict.is_settled or has_ask_tool else "doubt-fork"
        return Plan(action, _edit(read, dict.fromkeys(_FORK_KEYS)), caveats=caveats, passed=passed)
    if read.forks:
        return _mended(file, verdict, needs, passed, execution, lookup)
    if verdict.verdict == "possible":
        return Plan("may-fork" if verdict.is_settled else "check-first")
    return _new_fork(file, "fork" if verdict.is_settled else "candidate", needs, passed, lookup)


def _stay_inline(file: Named, verdict: ForkVerdict, passed: str, lookup: NameLookup) -> Plan:
    action: Action = "stay-inline" if verdict.is_settled else "seems-inline"
    if verdict.reason != "reference":
        obstacle = verdict.reason or "ruled-out"
        could_be_passed = passed and obstacle in ("interactive", "history")
        return Plan(
            action, caveats=(obstacle, "pass-input") if could_be_passed else (obstacle,), passed=passed
        )
    if verdict.is_role and verdict.sure:
        return Plan("make-subagent")
    can_be_preloaded = file.source.effect.model_invocable and file.key not in lookup.preloaded
    return Plan(action, caveats=("may-preload",) if can_be_preloaded else ())


def _new_fork(file: Named, action: Action, needs: Needs, passed: str, lookup: NameLookup) -> Plan:
    read = file.source.effect
    # The agent that the file already names comes first, if it would do.
    choices = [read.agent] if read.agent else []
    if needs.only_reads and not lookup.agent(claude_code.EXPLORE_AGENT, file):
        choices.append(claude_code.EXPLORE_AGENT)
    agent = next((name for name in choices if _would_do(name, file, needs, lookup)), None)
    caveats: list[Caveat] = ["only-reads"] if agent in claude_code.READ_ONLY_AGENTS else []
    wanted: dict[str, str | bool | None] = {"context": "fork", "agent": agent}
    if reason := _reason_to_wait(needs, edits=bool(needs.writes)):
        wanted["background"] = False
        caveats += [reason] if read.background else []
    if hint := _lacking_hint(file, needs, passed):
        wanted["argument-hint"] = hint
        caveats.append("pass-request")
    wanted |= {key: None for key in read.keys if key != "context" and key.lower() in ("context", "fork")}
    edit = _edit(read, wanted)
    tools = resolve(replace(file, source=edited(file.source, edit)), lookup).tools
    lost = tuple(tool for tool in needs.tools if not tools.has(tool) and tool not in read.disallowed_tools)
    caveats += ["loses-tool"] if lost else []
    return Plan(action, edit, agent, tuple(caveats), lost=lost)


def _lacking_hint(file: Named, needs: Needs, passed: str) -> str:
    if file.source.intent.argument_hint:
        return ""
    return passed or (_QUESTION_HINT if needs.request else "")


def _awaited_in(agent: str, file: Named, lookup: NameLookup) -> Execution:
    """How it would run as an awaited fork, which has all of its agent's tools."""
    read = replace(file.source.effect, context="fork", agent=agent, background=False)
    return resolve(replace(file, source=replace(file.source, effect=read)), lookup)


def _would_do(name: str, file: Named, needs: Needs, lookup: NameLookup) -> bool:
    execution = _awaited_in(name, file, lookup)
    if execution.agent != name or lacking_tools(needs, execution.tools, file.source.effect.disallowed_tools):
        return False
    return bool(needs.only_reads) or (
        can_write(execution.tools) and (not needs.agents or execution.tools.has(claude_code.AGENT_TOOL))
    )


def _mended(
    file: Named, verdict: ForkVerdict, needs: Needs, passed: str, execution: Execution, lookup: NameLookup
) -> Plan:
    """Its author chose this fork, so only what is surely wrong with it changes."""
    read = file.source.effect
    wanted: dict[str, str | bool | None] = {}
    caveats: list[Caveat] = []
    agent = read.agent or None
    if agent and agent != execution.agent:
        if meant := lookup.meant_agent(agent, file):
            wanted["agent"] = agent = meant
        elif execution.agent is None:
            wanted["agent"] = agent = None
    execution = _awaited_in(agent or "", file, lookup)
    lacking = [
        tool
        for tool in lacking_tools(needs, execution.tools, read.disallowed_tools)
        if tool not in claude_code.SUBAGENTS_LACK
    ]
    if lacking and agent:
        wanted["agent"] = agent = None
        caveats.append("own-agent-lacks-tool" if execution.agent_key else "agent-lacks-tool")
    edits = verdict.edits_files and (not agent or can_write(execution.tools))
    if read.background and (reason := _reason_to_wait(needs, edits=edits)):
        wanted["background"] = False
        caveats.append(reason)
    if not takes_arguments(file.source) and (hint := _lacking_hint(file, needs, passed)):
        wanted["argument-hint"] = hint
        caveats.append("pass-request")
    edit = _edit(read, wanted)
    action = "mend-fork" if edit else _without_an_edit(verdict, needs, execution)
    return Plan(
        action, edit, None if agent == claude_code.DEFAULT_AGENT else agent, tuple(caveats), tuple(lacking)
    )


def _without_an_edit(verdict: ForkVerdict, needs: Needs, execution: Execution) -> Action:
    has_obstacle = needs.asks or needs.conversation or needs.lasting
    if verdict.verdict == "unsuitable" or (has_obstacle and not verdict.is_settled):
        return "check-fork"
    if _may_lack(needs, execution):
        return "check-agent"
    return "keep-fork" if verdict.is_settled else "unconfirmed-fork"


def _may_lack(needs: Needs, execution: Execution) -> bool:
    """On signs too weak for a warning, but too strong to say that all is well."""
    return bool(
        (needs.writes and not can_write(execution.tools))
        or (needs.agents and not execution.tools.has(claude_code.AGENT_TOOL))
        or (needs.acts and is_read_only_built_in(execution))
    )


def _reason_to_wait(needs: Needs, *, edits: bool) -> Caveat | None:
    if any(sign.sure and tool in claude_code.FOREGROUND_TOOLS for tool, sign in needs.tools.items()):
        return "wait-for-tool"
    return "wait-for-edits" if edits else None


def _edit(read: Frontmatter, wanted: Mapping[str, str | bool | None]) -> Edit:
    """Only what differs from the file. None stands for a key that should not be there."""
    present = {"context": read.context, "agent": read.agent, "background": read.background}
    return Edit(
        {key: value for key, value in wanted.items() if value is not None and present.get(key) != value},
        tuple(key for key, value in wanted.items() if value is None and key in read.keys),
    )


def edits_in_background(verdict: ForkVerdict, execution: Execution) -> bool:
    can_edit = execution.agent is not None and can_write(execution.tools)
    return bool(execution.background) and verdict.edits_files and can_edit
