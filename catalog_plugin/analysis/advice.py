"""Decides what to do about a fork verdict."""

from dataclasses import replace

from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import VERDICTS, Caveat, Execution, ForkVerdict, Plan, Source


def with_override(verdict: ForkVerdict, source: Source) -> ForkVerdict:
    reason = source.effect.fork_reason
    for chosen in VERDICTS:
        if reason and source.effect.fork_verdict == chosen:
            kept = verdict.reason if chosen == "unsuitable" else None
            return ForkVerdict(
                chosen,
                kept,
                reason,
                clear=chosen == "unsuitable",
                edits_files=verdict.edits_files,
                overruled=verdict.verdict,
            )
    return verdict


def plan_for(name: str, source: Source, verdict: ForkVerdict, execution: Execution) -> Plan:
    plan = _against(verdict) if verdict.verdict == "unsuitable" else _in_favour(source, verdict, execution)
    warning: tuple[Caveat, ...] = ("beyond-rewind",) if edits_in_background(verdict, execution) else ()
    return replace(plan, name=name, forks_now=execution.mode == "fork", caveats=(*warning, *plan.caveats))


def _against(verdict: ForkVerdict) -> Plan:
    if verdict.reason == "reference":
        return Plan("make-subagent" if verdict.is_role else "preload")
    return Plan("stay-inline", caveats=(verdict.reason or "ruled-out",))


def _in_favour(source: Source, verdict: ForkVerdict, execution: Execution) -> Plan:
    tools = set(map(fields.tool_name, source.intent.allowed_tools))
    edits = verdict.edits_files or bool(tools & claude_code.EDIT_TOOLS)
    caveats: list[Caveat] = ["pass-arguments"]
    if edits and not execution.background:
        caveats.append("wait-for-edits")
    if claude_code.ASK_TOOL in tools:
        caveats.append("no-questions")
    plan = Plan(
        "fork",
        _agent_for(source, verdict, execution, tools, edits=edits),
        waits=edits or bool(tools & claude_code.FOREGROUND_TOOLS) or execution.background is False,
        arguments=source.intent.argument_hint or " ".join(source.intent.arguments),
        caveats=tuple(caveats),
    )
    if execution.mode == "inline" and verdict.verdict == "possible":
        return replace(plan, action="may-fork" if verdict.sure else "check-first")
    is_so = (plan.agent or claude_code.DEFAULT_AGENT, not plan.waits) == (
        execution.agent,
        execution.background,
    )
    return replace(plan, action="keep-fork") if is_so else plan


def _agent_for(
    source: Source, verdict: ForkVerdict, execution: Execution, tools: set[str], *, edits: bool
) -> str | None:
    if execution.mode == "fork":
        is_blocked = edits and execution.agent in claude_code.READ_ONLY_AGENTS and not execution.agent_path
        return None if is_blocked or execution.agent == claude_code.DEFAULT_AGENT else execution.agent
    delegates = claude_code.AGENT_TOOL in tools or "subagent" in source.readable_body.lower()
    return (
        claude_code.EXPLORE_AGENT
        if verdict.verdict == "recommended" and not edits and not delegates
        else None
    )


def edits_in_background(verdict: ForkVerdict, execution: Execution) -> bool:
    can_edit = execution.agent is not None and any(map(execution.tools.has, claude_code.EDIT_TOOLS))
    return bool(execution.background) and verdict.edits_files and can_edit
