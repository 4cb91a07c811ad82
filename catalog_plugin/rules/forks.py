"""Skills that do not run the way their author meant."""

import re
from collections.abc import Iterator

from catalog_plugin.analysis.advice import edits_in_background
from catalog_plugin.analysis.advice_wording import fork_fields
from catalog_plugin.analysis.execution import is_read_only_built_in
from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import Problem, Skill
from catalog_plugin.rules.case import Case, on_skills
from catalog_plugin.support.suggestions import hint

_STACK = re.compile(r"/(?<![\w/]/)([\w:-]{1,100}) /([\w:-]{1,100})")


@on_skills
def context_value(case: Case[Skill]) -> Iterator[Problem]:
    value = case.fields.context
    if value is not None and value not in ("fork", "inline"):
        if value.strip():
            message = f"`context: {value.strip()[:40]}` runs inline. Only the exact value `fork` forks."
        else:
            message = "This `context` runs inline. Only the exact value `fork` forks."
        yield case.problem(
            "context-not-fork", "context", message, "Write `context: fork`, or remove the line."
        )


@on_skills
def misplaced_fork(case: Case[Skill]) -> Iterator[Problem]:
    if case.entry.execution.mode == "fork":
        return
    fix = "Make `context: fork` a top-level line of the frontmatter."
    if case.fields.misplaced_fork == "metadata":
        yield case.problem(
            "misplaced-fork", "metadata", "Under `metadata`, `context: fork` does nothing.", fix
        )
    elif case.fields.misplaced_fork:
        yield case.problem("misplaced-fork", "fork", "`fork: true` does nothing.", fix)
    elif (line := case.inspection.fork_in_prose_at) and not case.file.source.lost_frontmatter:
        yield case.problem("misplaced-fork", line, "In the body, `context: fork` is only text.", fix)


@on_skills
def settings_without_fork(case: Case[Skill]) -> Iterator[Problem]:
    if case.fields.context not in (None, "inline"):
        return
    for key in ("agent", "background"):
        if key in case.fields.filled_keys:
            message = f"`{key}` does nothing without `context: fork`: the skill runs inline."
            yield case.problem(
                "setting-needs-fork", key, message, f"Add `context: fork`, or remove `{key}`.", key
            )


@on_skills
def unknown_agent(case: Case[Skill]) -> Iterator[Problem]:
    runs, written = case.entry.execution, case.fields.agent
    if runs.mode == "inline" or not written or written == runs.agent:
        return
    meant = case.lookup.meant_agent(written, case.file)
    if runs.agent is None:
        message = f"Its plugin has no agent `{written}`, so the skill refuses to run.{hint(meant)}"
        fix = f"Write `agent: {meant}`." if meant else "Add the agent to the plugin, or remove `agent`."
        yield case.problem("missing-plugin-agent", "agent", message, fix, written)
    else:
        message = (
            f"No agent `{written}` loads here, so `{runs.agent}` runs the skill, and it can write."
            + hint(meant)
        )
        fix = f"Write `agent: {meant}`." if meant else "Add the agent, or list it under `external_agents`."
        yield case.problem("unknown-agent", "agent", message, fix, written)


@on_skills
def fork_cannot_ask(case: Case[Skill]) -> Iterator[Problem]:
    skill = case.entry
    at = case.inspection.ask_tool_at or (
        "allowed-tools" if claude_code.ASK_TOOL in skill.allowed_tools else None
    )
    if skill.execution.mode == "fork" and at:
        message = f"The skill counts on `{claude_code.ASK_TOOL}`, which no fork has."
        yield case.problem(
            "fork-cannot-ask", at, message, "Take the answer as an argument, or run it inline."
        )


@on_skills
def fork_lacks_tool(case: Case[Skill]) -> Iterator[Problem]:
    skill, runs = case.entry, case.entry.execution
    if runs.agent is None:
        return
    wanted = dict.fromkeys(map(fields.tool_name, skill.allowed_tools))
    denied = {claude_code.ASK_TOOL, *map(fields.tool_name, skill.disallowed_tools)}
    known = claude_code.BACKGROUND_TOOLS | claude_code.FOREGROUND_TOOLS | claude_code.SUBAGENTS_LACK
    causes: dict[tuple[str, str], list[str]] = {}
    for tool in wanted:
        if tool in known and tool not in denied and not runs.tools.has(tool):
            causes.setdefault(_cause(skill, tool), []).append(tool)
    for (sentence, fix), tools in causes.items():
        message = sentence.format(tools="`, `".join(tools), agent=runs.agent)
        yield case.problem("fork-lacks-tool", "allowed-tools", message, fix, tools[0])
    edits_unasked = skill.fork.edits_files and not claude_code.EDIT_TOOLS & wanted.keys()
    if edits_unasked and is_read_only_built_in(runs):
        message = f"The body asks for files to be written, and `{runs.agent}` has no Edit or Write."
        yield case.problem("fork-lacks-tool", "agent", message, "Remove `agent`, or have it only report.")


def _cause(skill: Skill, tool: str) -> tuple[str, str]:
    if tool in claude_code.SUBAGENTS_LACK:
        return (
            "The skill pre-approves `{tools}`, which no fork has.",
            "Run it inline, or do without the tool.",
        )
    if skill.execution.background and tool in claude_code.FOREGROUND_TOOLS:
        return (
            "The skill pre-approves `{tools}`, which a background fork does not have.",
            "Add `background: false`.",
        )
    return (
        "The skill pre-approves `{tools}`, which the agent `{agent}` does not have.",
        "Choose an agent that has it, or do without it.",
    )


@on_skills
def fork_verdict(case: Case[Skill]) -> Iterator[Problem]:
    skill, verdict = case.entry, case.entry.fork
    if skill.execution.mode == "fork" and verdict.verdict == "unsuitable" and verdict.clear:
        at = verdict.evidence[0].line if verdict.evidence else "context"
        message = f"It forks, but does not suit a fork. {verdict.summary}"
        yield case.problem("unsuitable-fork", at, message, skill.advice.headline)
    elif skill.execution.mode == "inline" and verdict.verdict == "recommended":
        fix = f"Add `{'`, `'.join(fork_fields(skill.advice.plan))}`."
        yield case.problem("fork-recommended", 1, f"It runs inline, but suits a fork. {verdict.summary}", fix)


@on_skills
def background_edits(case: Case[Skill]) -> Iterator[Problem]:
    if edits_in_background(case.entry.fork, case.entry.execution):
        message = "It edits files in the background, where `/rewind` cannot undo them."
        yield case.problem("edits-beyond-rewind", "context", message, "Add `background: false`.")


@on_skills
def stacking(case: Case[Skill]) -> Iterator[Problem]:
    skill = case.entry
    if skill.execution.mode != "fork":
        return
    body, own = skill.source.readable_body, (skill.name, *skill.names)
    for found in _STACK.finditer(body):
        if found[1] in own and found[2] in case.lookup.skill_names():
            line = skill.source.body_line + body.count("\n", 0, found.start())
            message = f"`{found[0]}` does not load `{found[2]}`: a forked skill ends the stack."
            yield case.problem(
                "fork-does-not-stack", line, message, "Preload that skill in the fork's agent.", found[2]
            )
            return
