"""Puts advice into words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from catalog_plugin.claude.frontmatter import set_lines
from catalog_plugin.core.advice import Action, Advice, Caveat
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.messages import say

# Only what rests on the author or a sure review is worded as an order to change the file.
_HEADLINES: Mapping[Action, str] = {
    "fork": say("Fork it."),
    "candidate": say("It is a candidate for a fork."),
    "stay-inline": say("Keep it inline."),
    "seems-inline": say("It seems to belong inline, where it is."),
    "may-fork": say("Inline is fine."),
    "check-first": say("Inline is safe. It can fork only if it needs neither the user nor the conversation."),
    "hold-back": say("It cannot fork until something else is fixed."),
    "keep-fork": say("Keep it as it is: it already forks."),
    "unconfirmed-fork": say("It forks, and nobody has confirmed that it should."),
    "mend-fork": say("Its fork has a fault."),
    "check-fork": say("It may not work in a fork."),
    "check-agent": say("Its agent may lack something that it needs."),
    "stop-forking": say("Stop forking it."),
    "doubt-fork": say("If the fork does break it, this edit runs it inline."),
    "meant-fork": say("Its file asks for a fork, but it runs inline."),
}
_NOTES: Mapping[Caveat, str] = {
    "interactive": say("To work in a fork, it needs an argument or a default in place of each question."),
    "history": say("To work in a fork, it needs arguments for all that it takes from the conversation."),
    "continuity": say("It has to stay in the conversation to steer it."),
    "ruled-out": say("Its author ruled a fork out."),
    "may-preload": say("A subagent that needs this knowledge can list the skill under `skills:`."),
    "only-reads": say("It seems only to read, so it can use an agent that cannot edit and skips CLAUDE.md."),
    "needs-conventions": say("It seems to need the project's conventions, which `Explore` would not get."),
    "skips-conventions": say("It seems to need the project's conventions, but its agent skips CLAUDE.md."),
    "may-write": say("It may write files or start agents, which the agent that it names cannot do."),
    "takes-no-input": say(
        "It takes no arguments. If it has to be told what to work on, add an `argument-hint`."
    ),
    "wait-for-edits": say("It may write files. With `background: false`, `/rewind` can undo that."),
    "wait-for-tool": say("It uses a tool that a fork has only with `background: false`."),
    "pass-request": say("A fork knows only what it is passed, so `argument-hint` says what to pass."),
    "model-goes-inline": say(
        "Inline, its `model` applies to the conversation. Remove that line if you do not want this."
    ),
}
_QUESTIONS = (
    say("Can it finish without asking anyone, also in the files and skills that it uses?"),
    say("Can arguments give it all that it needs from the conversation?"),
    say("Is it one task, whose last message is all that you need afterwards?"),
)
_MOST_CALLERS = 5
_INLINE: tuple[Action, ...] = (
    "stay-inline", "seems-inline", "may-fork", "check-first", "hold-back", "stop-forking", "doubt-fork",
)  # fmt: skip


def worded(skill: Skill) -> Advice:
    """Returns the skill's advice with its wording."""
    advice = skill.advice
    notes = [_NOTES.get(caveat) or _naming_notes(skill)[caveat] for caveat in advice.caveats]
    if advice.blocked_by:
        notes.append(say("First fix what the checks report as {rules}.", rules=_as_code(advice.blocked_by)))
    is_open = advice.action in ("candidate", "meant-fork", "unconfirmed-fork", "check-fork")
    questions = [*_QUESTIONS] if is_open else []
    if "only-reads" in advice.caveats:
        questions.append(
            say("Can it do without CLAUDE.md, which `{agent}` does not get?", agent=advice.agent)
        )
    outcome: Literal["fork", "fork-with-agent"] = "fork-with-agent" if advice.agent else "fork"
    return replace(
        advice,
        outcome="inline" if advice.action in _INLINE else outcome,
        headline=_headline(advice),
        frontmatter=set_lines(advice.edit),
        notes=tuple(notes),
        questions=tuple(questions),
    )


def _headline(advice: Advice) -> str:
    if advice.action == "fork" and advice.agent:
        return say("Fork it into `{agent}`.", agent=advice.agent)
    if advice.action == "mend-fork" and advice.edit:
        return say("As a fork, it would work better with this edit.")
    return _HEADLINES[advice.action]


def _naming_notes(skill: Skill) -> Mapping[Caveat, str]:
    """Returns the notes that name something of the skill's."""
    advice, lacking = skill.advice, _as_code(skill.advice.lacking)
    return {
        "delegates": say(
            "It only hands its work to `{agent}`, so it can fork straight into that agent. "
            "Reword its body as the task itself, or the agent will try to start itself again.",
            agent=advice.agent,
        ),
        "wait-for-caller": say(
            "It is called by {callers}. A caller waits for its answer only with `background: false`.",
            callers=_as_code(skill.callers[:_MOST_CALLERS]),
        ),
        "pass-input": say(
            "Its review says what a fork would have to be passed: {hint}",
            hint=skill.review and skill.review.argument_hint,
        ),
        "loses-tool": say("In a fork it would lose {tools}, which it names.", tools=_as_code(advice.lost)),
        "agent-lacks-tool": say(
            "Its agent lacks {tools}. Without `agent`, `general-purpose` runs it.", tools=lacking
        ),
        "custom-agent-lacks-tool": say(
            "Its agent lacks {tools}. This edit hands the skill to `general-purpose`. "
            "To keep the agent, change the tools in the agent's own file instead.",
            tools=lacking,
        ),
    }


def _as_code(names: Iterable[str]) -> list[str]:
    return [f"`{name}`" for name in names]
