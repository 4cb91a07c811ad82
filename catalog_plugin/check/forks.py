"""Skills that do not run the way their author meant."""

import re
from collections.abc import Iterator

from catalog_plugin.analysis.execution import lacking_tools
from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.frontmatter import VERDICT_KEY, field_line
from catalog_plugin.claude.placeholders import takes_arguments
from catalog_plugin.core.advice import Edit
from catalog_plugin.core.entries import Entry, Skill
from catalog_plugin.core.findings import Problem, RuleName
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.suggestions import is_slip_for
from catalog_plugin.fork.advice import edits_in_background, may_break_in_a_fork
from catalog_plugin.fork.estimate import BRIEF_CHARACTERS, tool_that_forks_lack

_STACK = re.compile(r"/(?<![\w/]/)([\w:-]{1,100}) /([\w:-]{1,100})")
_UNSUITABLE = {
    "reference": "It forks, but holds knowledge and no task, so the fork has nothing to deliver.",
    "interactive": "It forks, but asks the user or waits for them, which a fork cannot do.",
    "history": "It forks, but works on the conversation, which a fork cannot see.",
    "continuity": "It forks, but has to steer the conversation afterwards, which a fork cannot do.",
    None: "It forks, but its author ruled a fork out.",
}
_NO_SUCH_AGENT = {
    "unknown-agent": (
        "No agent `{subject}` loads here, so `{agent}` runs the skill, and it can write.",
        "Add the agent, or list it under `external_agents`.",
    ),
    "missing-plugin-agent": (
        "Its plugin has no agent `{subject}`, so the skill refuses to run.",
        "Add the agent to the plugin, or remove `agent`.",
    ),
}
STAY_INLINE = "Remove the line: a fork may break this skill, as its page explains."
_SOURCES = {
    "author": "",
    "review": " Its review says so.",
    "estimate": " This is an estimate from its wording.",
}


def would_break_in_a_fork(checked: Checked[Entry]) -> bool:
    return isinstance(checked.entry, Skill) and may_break_in_a_fork(checked.entry.fork, checked.entry.needs)


def _as_advised(checked: Checked[Skill], fix: str) -> str:
    """Returns the page's edit where that starts or stops a fork, and otherwise `fix`."""
    edit = checked.entry.advice.edit
    return _in_words(edit) if "context" in edit.set or "context" in edit.remove else fix


def _in_words(edit: Edit) -> str:
    """Returns the edit as one sentence, since a finding has no room for a difference."""
    added = "`, `".join(field_line(key, value) for key, value in edit.set.items())
    removed = "`, `".join(edit.remove)
    # A name in it comes from a file, so its braces stand for no value.
    added = added.replace("{", "{{").replace("}", "}}")
    if added and removed:
        return f"Set `{added}`, and remove `{removed}`."
    return f"Set `{added}`." if added else f"Remove `{removed}`."


def _fork_or_remove(checked: Checked[Skill], fix: str) -> tuple[str, bool]:
    """Returns the fix for a fork that was asked for in vain, and whether it is enough to mend that line."""
    if would_break_in_a_fork(checked):
        return STAY_INLINE, False
    loses_its_agent = "agent" in checked.entry.advice.edit.remove
    return f"{_as_advised(checked, fix)} To keep it inline, remove the line.", not loses_its_agent


@checks(Skill)
def context_value(checked: Checked[Skill]) -> Iterator[Problem]:
    written = checked.fields.context
    if written is None or written in ("fork", "inline"):
        return
    value = written.strip()[:40]
    message = "`context: {value}`" if value else "This `context`"
    message += " runs inline. Only the exact value `fork` forks."
    fix, may_fork = _fork_or_remove(checked, "Write `context: fork`.")
    problem = checked.problem("context-not-fork", "context", message, fix, value=value)
    means_fork = value.lower().startswith("fork") or is_slip_for(value, "fork")
    yield checked.replacing(problem, written, "fork" if means_fork and may_fork else None)


@checks(Skill)
def misplaced_fork(checked: Checked[Skill]) -> Iterator[Problem]:
    key, line = checked.fields.misplaced_fork, checked.inspection.fork_in_prose_at
    if checked.entry.execution.mode == "fork" or not (key or line):
        return
    fix, may_fork = _fork_or_remove(checked, "Make `context: fork` a top-level line of the frontmatter.")
    if key:
        message = "`fork: true`" if key == "fork" else "Under `metadata`, `context: fork`"
        problem = checked.problem("misplaced-fork", key, f"{message} does nothing.", fix)
        is_free = may_fork and "context" not in checked.fields.keys
        yield checked.replacing(problem, "fork: true", "context: fork" if is_free else None)
    elif line and not checked.source.lost_frontmatter:
        fix = (
            "If the skill needs neither the user nor the conversation, move the line into the frontmatter. "
            "Otherwise remove it."
        )
        yield checked.problem("misplaced-fork", line, "In the body, `context: fork` is only text.", fix)


@checks(Skill)
def settings_without_fork(checked: Checked[Skill]) -> Iterator[Problem]:
    keys = tuple(key for key in ("agent", "background") if key in checked.fields.filled_keys)
    if keys and checked.fields.context in (None, "inline"):
        message = "Without `context: fork` the skill runs inline, and ignores `{keys}`."
        advice = _as_advised(checked, "Add `context: fork`.")
        either = "To keep it inline, remove `{keys}`. To fork it: " + advice
        fix = "Remove `{keys}`." if would_break_in_a_fork(checked) else either
        problem = checked.problem("setting-needs-fork", keys[0], message, fix, keys[0], keys=keys)
        yield checked.removing(problem, *keys)


@checks(Skill)
def unknown_agent(checked: Checked[Skill]) -> Iterator[Problem]:
    execution, written = checked.entry.execution, checked.fields.agent
    if execution.mode == "inline" or not written or written == execution.agent:
        return
    meant, advice = checked.lookup.meant_agent(written, checked.entry), checked.entry.advice
    rule: RuleName = "unknown-agent" if execution.agent else "missing-plugin-agent"
    message, fix = _NO_SUCH_AGENT[rule]
    is_advised = meant == (advice.agent or claude_code.DEFAULT_AGENT) and "context" not in advice.edit.remove
    if is_advised:
        message, fix = message + "{hint}", "Write `agent: {meant}`."
    elif meant:
        fix = "Remove `agent`: `{meant}` lacks what the skill needs."
    fix = _as_advised(checked, fix)
    problem = checked.problem(rule, "agent", message, fix, written, meant=meant, agent=execution.agent)
    if meant and is_advised and meant.rpartition(":")[2].casefold() == written.casefold():
        # The default agent runs it today, so a reading one takes tools away. A long text may need them.
        is_plain = checked.entry.fork.is_assessed and len(checked.source.body) <= BRIEF_CHARACTERS
        is_safe = meant not in claude_code.READ_ONLY_AGENTS or checked.entry.needs.only_reads or is_plain
        yield checked.replacing(problem, written, meant, is_safe=is_safe)
    else:
        yield checked.naming(problem, "agent")


@checks(Skill)
def fork_lacks_tool(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, execution = checked.entry, checked.entry.execution
    agent, file = execution.agent, execution.agent_key
    if agent is None:
        return
    if file and execution.tools.only == ():
        message = "It forks into `{subject}`, which is left with no tool to work with."
        fix = "Mend `tools` in `{file}`, or remove `agent`."
        yield checked.problem("fork-lacks-tool", "agent", message, fix, agent, file=file)
        return
    for tool, sign in lacking_tools(checked.entry.needs, execution.tools, skill.disallowed_tools).items():
        line = sign.line or checked.source.line_of("agent")
        if tool == claude_code.ASK_TOOL:
            message = "The skill counts on `{tool}`, which no fork has."
            fix = "Take the answer as an argument, or run it inline."
            yield checked.problem("fork-cannot-ask", line, message, fix, tool=tool)
            continue
        if tool in claude_code.SUBAGENTS_LACK:
            message = "The skill needs `{subject}`, which no fork has."
            fix = "Run it inline, or do without the tool."
        elif execution.background and tool in claude_code.FOREGROUND_TOOLS:
            message = "The skill needs `{subject}`, which a background fork does not have."
            fix = "Add `background: false`."
        else:
            message = "The skill needs `{subject}`, which the agent `{agent}` does not have."
            message += "" if sign.line else _SOURCES["estimate"]
            fix = "Allow it in `{file}`, or remove `agent`." if file else "Remove `agent`, or do without it."
        fix = _as_advised(checked, fix)
        yield checked.problem("fork-lacks-tool", line, message, fix, tool, agent=agent, file=file)


@checks(Skill)
def fork_needs_arguments(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, request = checked.entry, checked.entry.needs.request
    if skill.execution.mode == "fork" and request and request.sure and not takes_arguments(skill.source):
        message = "It answers the user's question, but takes no arguments, and a fork sees no conversation."
        fix = "Add an `argument-hint`, and put `$ARGUMENTS` where the question goes."
        yield checked.problem("fork-needs-arguments", request.line, message, fix)


@checks(Skill)
def fork_verdict(checked: Checked[Skill]) -> Iterator[Problem]:
    verdict, advice = checked.entry.fork, checked.entry.advice
    if checked.entry.execution.mode == "fork" and verdict.verdict == "unsuitable" and verdict.clear:
        at = verdict.evidence[0].line if verdict.evidence else "context"
        message = _UNSUITABLE[verdict.reason] + _SOURCES[verdict.basis]
        doubt = "Read that line." if verdict.evidence else "No one line shows it, so read the skill."
        edit = _in_words(advice.edit) if advice.edit else "Run it inline."
        fix = edit if verdict.is_settled else f"{doubt} If it is so: {edit}"
        yield checked.problem("unsuitable-fork", at, message, fix, basis=verdict.basis)
    elif advice.action == "fork":
        message = "It runs inline, but suits a fork: only its answer is needed." + _SOURCES[verdict.basis]
        yield checked.problem("fork-recommended", 1, message, _in_words(advice.edit), basis=verdict.basis)


@checks(Skill)
def contradicted_override(checked: Checked[Skill]) -> Iterator[Problem]:
    skill = checked.entry
    if skill.fork.basis != "author":
        return
    chosen, review = skill.fork.verdict, skill.review
    fix = f"Change `{VERDICT_KEY}`, or what stands against it."
    if chosen != "unsuitable" and (tool := tool_that_forks_lack(skill.needs)):
        sign = skill.needs.tools[tool]
        message = "Its author says `{chosen}`, but it names `{tool}`, which no fork has."
        yield checked.problem("contradicted-override", sign.line, message, fix, chosen=chosen, tool=tool)
    elif review and review.verdict != chosen:
        message = "Its author says `{chosen}`, but its review says `{reviewed}`: {summary}"
        data = {"chosen": chosen, "reviewed": review.verdict, "summary": review.summary}
        yield checked.problem("contradicted-override", "metadata", message, fix, **data)


@checks(Skill)
def background_edits(checked: Checked[Skill]) -> Iterator[Problem]:
    if edits_in_background(checked.entry.needs, checked.entry.execution):
        message = "It edits files in the background, where `/rewind` cannot undo them."
        fix = _as_advised(checked, "Add `background: false`.")
        yield checked.problem("edits-beyond-rewind", "context", message, fix)


@checks(Skill)
def stacking(checked: Checked[Skill]) -> Iterator[Problem]:
    skill = checked.entry
    if skill.execution.mode != "fork":
        return
    names, known = (skill.name, *skill.names), checked.lookup.skills
    stacks = grouped(
        (found.groups(), line)
        for line, text in enumerate(skill.source.readable_body.split("\n"), skill.source.body_line)
        for found in _STACK.finditer(text)
        if found[1] in names and found[2] in known
    )
    for (first, second), lines in stacks.items():
        message = "`/{first} /{subject}` does not load `{subject}`: a forked skill ends the stack."
        fix = "Take `/{subject}` out of this text. If the fork needs it, list it under its agent's `skills`."
        yield checked.problem("fork-does-not-stack", lines, message, fix, second, first=first)
