"""What to do about a fork verdict. The chooser in the guides ends in the same recipes."""

import json
import re
from dataclasses import replace

from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import VERDICTS, Advice, Execution, ForkVerdict, Source

VERDICT_KEY = "catalog-fork"
REASON_KEY = "catalog-fork-reason"

_OBSTACLES = {
    "interactive": "A fork cannot ask. To fork it, turn each question into an argument or a stated default.",
    "history": "A fork sees none of the conversation. To fork it, have the caller pass in all that it needs.",
    "continuity": "A fork's instructions end with it, and this skill has to keep steering the conversation.",
}
_PLAIN_SCALAR = re.compile(r"\w[\w:.-]*\w|\w")


def fork_recipe(agent: str | None, *, wait: bool) -> Advice:
    lines = ["context: fork"]
    if agent:
        lines.append(f"agent: {_scalar(agent)}")
    if wait:
        lines.append("background: false")
    headline = f"Fork it into `{agent}`" if agent else "Fork it"
    headline += ", and wait for the result." if wait else "."
    return Advice("fork-with-agent" if agent else "fork", headline, "\n".join(lines))


def preload_recipe(skill: str) -> Advice:
    headline = "Keep it inline. For work apart from the conversation, preload it into a subagent."
    return Advice(
        "subagent", headline, f"skills:\n  - {_scalar(skill)}", ("These lines go in the agent's file.",)
    )


def role_recipe(name: str) -> Advice:
    frontmatter = f"name: {_scalar(name)}\ndescription: When Claude should hand work to this agent"
    note = "Put the text in a file in `agents/`, and list any reference skills that it needs under `skills:`."
    return Advice("subagent", "Make it a subagent: it is a role, not a procedure.", frontmatter, (note,))


def inline_recipe(note: str) -> Advice:
    return Advice("inline", "Keep it inline.", notes=(note,))


def with_override(verdict: ForkVerdict, source: Source) -> ForkVerdict:
    metadata = fields.mapping(source.fields.get("metadata"))
    reason = fields.text(metadata.get(REASON_KEY))
    for chosen in VERDICTS:
        if reason and metadata.get(VERDICT_KEY) == chosen:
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


def advise(name: str, source: Source, verdict: ForkVerdict, execution: Execution) -> Advice:
    forks = execution.mode == "fork"
    if verdict.verdict == "unsuitable":
        advice = _against(name, verdict)
        if forks and advice.headline.startswith("Keep it inline"):
            advice = replace(
                advice, headline=advice.headline.replace("Keep it inline", "Remove `context: fork`")
            )
        return _with_rewind_warning(advice, verdict, execution)
    tools = set(map(fields.tool_name, fields.words(source.declared.get("allowed-tools"))))
    edits = verdict.edits_files or bool(tools & claude_code.EDIT_TOOLS)
    recipe = fork_recipe(
        _agent_for(source, verdict, execution, tools, edits=edits),
        wait=edits or bool(tools & claude_code.FOREGROUND_TOOLS) or execution.background is False,
    )
    notes = [_arguments_note(source)]
    if edits and not execution.background:
        notes.append("It edits files: `background: false` keeps those edits within reach of `/rewind`.")
    if claude_code.ASK_TOOL in tools:
        notes.append(f"A fork has no `{claude_code.ASK_TOOL}`: give each question a default.")
    if verdict.verdict == "possible" and not forks:
        sure = "Inline is fine. A fork would work, but gain little."
        headline = (
            sure if verdict.sure else "Inline is safe. Before forking, check that it needs no conversation."
        )
        return Advice(
            "inline", headline, recipe.frontmatter, ("To fork it all the same, add the lines above.", *notes)
        )
    if forks and recipe.frontmatter == _current(execution):
        recipe = replace(recipe, headline="Keep it as it is: it already forks.", frontmatter="")
    return _with_rewind_warning(replace(recipe, notes=tuple(notes)), verdict, execution)


def _against(name: str, verdict: ForkVerdict) -> Advice:
    if verdict.is_role and verdict.reason == "reference":
        return role_recipe(name.rpartition(":")[2])
    if verdict.reason == "reference":
        return preload_recipe(name)
    return inline_recipe(_OBSTACLES[verdict.reason] if verdict.reason else "Its author ruled a fork out.")


def _agent_for(
    source: Source, verdict: ForkVerdict, execution: Execution, tools: set[str], *, edits: bool
) -> str | None:
    if execution.mode == "fork":
        is_blocked = edits and execution.agent in claude_code.READ_ONLY_AGENTS and not execution.agent_path
        return None if is_blocked or execution.agent == claude_code.DEFAULT_AGENT else execution.agent
    delegates = "Agent" in tools or "subagent" in source.readable_body.lower()
    return "Explore" if verdict.verdict == "recommended" and not edits and not delegates else None


def _current(execution: Execution) -> str | None:
    agent = None if execution.agent == claude_code.DEFAULT_AGENT else execution.agent
    return fork_recipe(agent, wait=not execution.background).frontmatter if execution.agent else None


def _arguments_note(source: Source) -> str:
    hint = argument_hint(source) or " ".join(fields.words(source.declared.get("arguments")))
    what = f"`{hint}`" if hint and "`" not in hint else "the target (a path, a branch, a question)"
    return f"A fork has no history: pass {what} as arguments, and say so in the description."


def argument_hint(source: Source) -> str:
    """`[folder]` is a YAML list, though nobody means it as one."""
    hint = source.declared.get("argument-hint")
    return (
        f"[{', '.join(filter(None, map(fields.text, hint)))}]"
        if isinstance(hint, list)
        else fields.text(hint)
    )


def edits_in_background(verdict: ForkVerdict, execution: Execution) -> bool:
    can_edit = execution.agent is not None and any(map(execution.tools.has, claude_code.EDIT_TOOLS))
    return bool(execution.background) and verdict.edits_files and can_edit


def _with_rewind_warning(advice: Advice, verdict: ForkVerdict, execution: Execution) -> Advice:
    if not edits_in_background(verdict, execution):
        return advice
    note = "It edits files in the background, where `/rewind` cannot undo them; only git can."
    return replace(advice, notes=(note, *advice.notes))


def _scalar(value: str) -> str:
    return value if _PLAIN_SCALAR.fullmatch(value) else json.dumps(value, ensure_ascii=False)
