"""Puts a plan into words. The chooser in the guides ends in the same ones."""

import json
import re
from collections.abc import Mapping

from catalog_plugin.client import claude_code
from catalog_plugin.model import Advice, Caveat, Plan

_PLAIN_SCALAR = re.compile(r"\w[\w:.-]*\w|\w")
_CAVEATS: Mapping[Caveat, str] = {
    "interactive": "A fork cannot ask. To fork it, turn each question into an argument or a stated default.",
    "history": "A fork sees none of the conversation. To fork it, have the caller pass in all that it needs.",
    "continuity": "A fork's instructions end with it, and this skill has to keep steering the conversation.",
    "ruled-out": "Its author ruled a fork out.",
    "hides-steps": "A fork would hide the steps and save little.",
    "needs-conversation": "A fork cannot ask, and sees none of the conversation.",
    "steers": "It has to stay in the conversation to steer it.",
    "pass-arguments": (
        "A fork has no history: pass the target (a path, a branch, a question) as arguments, "
        "and say so in the description."
    ),
    "wait-for-edits": "It edits files: `background: false` keeps those edits within reach of `/rewind`.",
    "no-questions": f"A fork has no `{claude_code.ASK_TOOL}`: give each question a default.",
    "beyond-rewind": "It edits files in the background, where `/rewind` cannot undo them; only git can.",
}


def worded(plan: Plan) -> Advice:
    notes = tuple(_note(caveat, plan) for caveat in plan.caveats)
    match plan.action:
        case "fork":
            return Advice(
                plan, "fork-with-agent" if plan.agent else "fork", _fork_it(plan), _fork_lines(plan), notes
            )
        case "keep-fork":
            return Advice(
                plan,
                "fork-with-agent" if plan.agent else "fork",
                "Keep it as it is: it already forks.",
                "",
                notes,
            )
        case "may-fork" | "check-first":
            headline = (
                "Inline is fine. A fork would work, but gain little."
                if plan.action == "may-fork"
                else "Inline is safe. Before forking, check that it needs no conversation."
            )
            return Advice(
                plan,
                "inline",
                headline,
                _fork_lines(plan),
                ("To fork it all the same, add the lines above.", *notes),
            )
        case "stay-inline":
            return Advice(
                plan, "inline", "Remove `context: fork`." if plan.forks_now else "Keep it inline.", "", notes
            )
        case "preload":
            headline = (
                "Remove `context: fork`. For work apart from the conversation, preload it into a subagent."
                if plan.forks_now
                else "Keep it inline. For work apart from the conversation, preload it into a subagent."
            )
            return Advice(
                plan,
                "subagent",
                headline,
                f"skills:\n  - {_scalar(plan.name)}",
                (*notes, "These lines go in the agent's file."),
            )
        case "make-subagent":
            name = _scalar(plan.name.rpartition(":")[2])
            lines = f"name: {name}\ndescription: When Claude should hand work to this agent"
            note = (
                "Put the text in a file in `agents/`, "
                "and list any reference skills that it needs under `skills:`."
            )
            return Advice(
                plan, "subagent", "Make it a subagent: it is a role, not a procedure.", lines, (*notes, note)
            )


def fork_fields(plan: Plan) -> list[str]:
    return [
        "context: fork",
        *([f"agent: {_scalar(plan.agent)}"] if plan.agent else []),
        *(["background: false"] if plan.waits else []),
    ]


def _fork_lines(plan: Plan) -> str:
    return "\n".join(fork_fields(plan))


def _fork_it(plan: Plan) -> str:
    if plan.agent:
        return (
            f"Fork it into `{plan.agent}`, and wait for the result."
            if plan.waits
            else f"Fork it into `{plan.agent}`."
        )
    return "Fork it, and wait for the result." if plan.waits else "Fork it."


def _note(caveat: Caveat, plan: Plan) -> str:
    if caveat == "pass-arguments" and plan.arguments and "`" not in plan.arguments:
        return f"A fork has no history: pass `{plan.arguments}` as arguments, and say so in the description."
    return _CAVEATS[caveat]


def _scalar(value: str) -> str:
    return value if _PLAIN_SCALAR.fullmatch(value) else json.dumps(value, ensure_ascii=False)
