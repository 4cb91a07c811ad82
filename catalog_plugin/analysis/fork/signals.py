"""The signals: each reads one thing from a skill, as a strength from 0 to 1 and the lines that show it."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from catalog_plugin import claude_code
from catalog_plugin.analysis.fork.reading import Hit, Part, Reading
from catalog_plugin.analysis.fork.steps import affirmed, steps
from catalog_plugin.scan import fields


class Seen(NamedTuple):
    strength: float
    hits: Sequence[Hit] = ()


Signal = Callable[[Reading], Seen]
SIGNALS: dict[str, Signal] = {}

_NOTHING = Seen(0.0)
_VERB_CUES = ("investigate", "edit", "operate", "proceed", "craft")
_ARGUMENT = re.compile(r"\$(?:ARGUMENTS|\{(?:input|file|selection)\b)")
_NUMBERED = re.compile(r"^\d{1,2}[.):] ", re.MULTILINE)
_SCRIPT = re.compile(r"scripts/[\w./-]{1,80}\.(?:py|sh|js|mjs|ts|ps1)\b")
_PROGRAMMING = frozenset(
    """c cpp cs csharp css dart elixir go graphql hcl html java javascript js jsx kotlin php py python r ruby
    rust scala scss solidity sql svelte swift ts tsx typescript vue""".split()  # noqa: SIM905
)
_SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell"})
_SHORT_CHARACTERS = 900
_BRIEF_CHARACTERS = 600


def _signal(function: Signal) -> Signal:
    SIGNALS[function.__name__] = function
    return function


def _count(hits: Sequence[Hit], full: int) -> Seen:
    """The first hit counts most; `full` hits give full strength."""
    return Seen(min(math.log1p(len(hits)) / math.log1p(full), 1.0), hits) if hits else _NOTHING


def _variety(hits: Sequence[Hit], full: int) -> Seen:
    return _count(list({hit.words: hit for hit in reversed(hits)}.values())[::-1], full)


def _share(hits: Sequence[Hit], total: int, full: float) -> Seen:
    return Seen(min(len(hits) / max(total, 1) / full, 1.0), hits)


def _size(skill: Reading) -> int:
    """In characters of English: the same text is less than half as long in Japanese or Chinese."""
    return len(skill.prose.text) * (2 if skill.language in ("japanese", "chinese") else 1)


def brevity(skill: Reading) -> float:
    """1 for a skill of a few lines, where every sentence counts; 0 from about a page."""
    size = _size(skill) + sum(len(code.text) for code in skill.code) // 2
    return min(max(2 - size / _BRIEF_CHARACTERS, 0.0), 1.0)


def _sentences(skill: Reading) -> int:
    return len(skill.prose.blocks) + skill.prose.text.count(". ") + skill.prose.text.count("。") // 2


def _field(skill: Reading, key: str, *, holds: bool, words: str = "") -> Seen:
    return Seen(1.0, [Hit(skill.source.line_of(key), words or key, key)]) if holds else _NOTHING


def _opening(part: Part, cue: str) -> Seen:
    """Whether the first verb of the first sentence is of this kind."""
    spans = part.find(cue)
    if not spans or spans[0][0] > 80:
        return _NOTHING
    start = spans[0][0]
    rivals = _VERB_CUES[: _VERB_CUES.index(cue)]
    for other in _VERB_CUES:
        found = part.find(other)
        if found and (found[0][0] < start or (found[0][0] == start and other in rivals)):
            return _NOTHING
    if ". " in part.text[:start] and part.field:
        return _NOTHING
    return Seen(1.0 if start < 20 or part.language == "japanese" else 0.6, [part.hit(spans[0])])


def _orders(skill: Reading, cues: Sequence[str]) -> list[Hit]:
    part = skill.instructions
    return sorted({hit for cue in cues for hit in part.hits(cue)})


# What the skill says it is for


@_signal
def described_as_investigation(skill: Reading) -> Seen:
    """The description opens with a verb such as audit, research or summarise."""
    return _opening(skill.description, "investigate")


@_signal
def described_as_edit(skill: Reading) -> Seen:
    """The description opens with a verb such as create, fix or convert."""
    return _opening(skill.description, "edit")


@_signal
def described_as_operation(skill: Reading) -> Seen:
    """The description opens with a verb such as commit, deploy or list."""
    return _opening(skill.description, "operate")


@_signal
def described_as_procedure(skill: Reading) -> Seen:
    """The description opens with a verb such as run, check or extract."""
    return _opening(skill.description, "proceed")


@_signal
def described_as_craft(skill: Reading) -> Seen:
    """The description opens with an open-ended verb such as design, build or manage."""
    return _opening(skill.description, "craft")


@_signal
def described_as_knowledge(skill: Reading) -> Seen:
    """The description speaks of a guide, patterns, conventions or practices."""
    return _variety(skill.description.hits("knowledge"), 3)


@_signal
def headlined_as_knowledge(skill: Reading) -> Seen:
    """The name, the title or the description's first words call it a guide or conventions."""
    opening = [skill.description.hit(span) for span in skill.description.find("knowledge") if span[0] < 45]
    title = [hit for hit in skill.headings.hits("knowledge")[:1] if hit.line <= skill.source.body_line + 1]
    return _count([*title, *opening, *skill.name.hits("knowledge")], 2)


@_signal
def about_a_technology(skill: Reading) -> Seen:
    """The description or name is about a library, API or tool."""
    return _variety([*skill.description.hits("technology"), *skill.name.hits("technology")], 2)


@_signal
def triggered_by_topic(skill: Reading) -> Seen:
    """It is to be used while doing other work: "when writing", "when working with"."""
    return _count(skill.description.hits("occasion") or skill.lead.hits("occasion"), 2)


@_signal
def promises_findings(skill: Reading) -> Seen:
    """The description speaks of an analysis, a review or a report."""
    return _variety(skill.description.hits("inquiry"), 3)


@_signal
def named_for_inquiry(skill: Reading) -> Seen:
    """The name holds a word such as audit, review or research."""
    return _count(skill.name.hits("inquiry"), 1)


@_signal
def named_for_action(skill: Reading) -> Seen:
    """The name holds a word such as create, fix or deploy."""
    return _count(skill.name.hits("making"), 1)


@_signal
def opens_with_investigation(skill: Reading) -> Seen:
    """The body's first lines order a search, review or analysis."""
    return _count(skill.lead.hits("investigate"), 2)


@_signal
def opens_with_change(skill: Reading) -> Seen:
    """The body's first lines order an edit or a side effect."""
    return _count(sorted(skill.lead.hits("edit") + skill.lead.hits("side_effect")), 2)


@_signal
def opens_with_order(skill: Reading) -> Seen:
    """The body's first verb orders a piece of work."""
    return max((_opening(skill.lead, cue) for cue in _VERB_CUES[:4]), key=lambda seen: seen.strength)


@_signal
def opens_with_knowledge(skill: Reading) -> Seen:
    """The body's first lines introduce a guide, patterns or conventions."""
    return _variety(skill.lead.hits("knowledge"), 2)


@_signal
def persona(skill: Reading) -> Seen:
    """It casts Claude as someone: "You are a senior engineer"."""
    return _count(skill.lead.hits("role") or skill.description.hits("expert") + skill.name.hits("expert"), 1)


# How it is invoked


@_signal
def takes_arguments(skill: Reading) -> Seen:
    """It uses `$ARGUMENTS`, or declares arguments."""
    source = skill.source
    if found := _ARGUMENT.search(source.readable_body):
        line = source.body_line + source.readable_body.count("\n", 0, found.start())
        return Seen(1.0, [Hit(line, found[0].lower())])
    key = "arguments" if source.declared.get("arguments") else "argument-hint"
    return _field(skill, key, holds=bool(source.declared.get(key)))


@_signal
def typed_by_user(skill: Reading) -> Seen:
    """Only the user can invoke it, as is usual for actions."""
    key = "disable-model-invocation"
    return _field(skill, key, holds=fields.boolean(skill.source.declared, key, default=False))


@_signal
def background_knowledge(skill: Reading) -> Seen:
    """The user cannot invoke it, or it loads by file path."""
    declared = skill.source.declared
    if declared.get("paths"):
        return _field(skill, "paths", holds=True)
    return _field(skill, "user-invocable", holds=not fields.boolean(declared, "user-invocable", default=True))


@_signal
def may_edit(skill: Reading) -> Seen:
    """`allowed-tools` grants `Edit`."""
    return _field(skill, "allowed-tools", holds="Edit" in skill.tools, words="edit")


@_signal
def may_ask(skill: Reading) -> Seen:
    """`allowed-tools` grants the question tool."""
    tool = claude_code.ASK_TOOL
    return _field(skill, "allowed-tools", holds=tool in skill.tools, words=tool.lower())


# The shape of the body


@_signal
def step_headings(skill: Reading) -> Seen:
    """Its headings are numbered steps or phases."""
    return _count(skill.headings.hits("step_heading"), 4)


@_signal
def procedure_heading(skill: Reading) -> Seen:
    """It has a section such as Workflow, Steps or Your task."""
    return _count(skill.headings.hits("procedure_heading"), 2)


@_signal
def input_heading(skill: Reading) -> Seen:
    """It has a section for its inputs."""
    return _count(skill.headings.hits("input_heading"), 1)


@_signal
def output_heading(skill: Reading) -> Seen:
    """It has a section for its output or report."""
    return _count(skill.headings.hits("output_heading"), 2)


@_signal
def guide_headings(skill: Reading) -> Seen:
    """Many of its headings are a guide's: concepts, patterns, pitfalls, quick reference."""
    return _share(skill.headings.hits("guide_heading"), len(skill.headings.blocks) + 2, 0.35)


@_signal
def action_headings(skill: Reading) -> Seen:
    """Many of its headings are orders, such as "Collect the logs"."""
    hits = sorted({hit for cue in _VERB_CUES[:4] for hit in skill.headings.hits(cue)})
    return _share(hits, len(skill.headings.blocks) + 2, 0.4)


@_signal
def many_topics(skill: Reading) -> Seen:
    """It has many sections that are no numbered steps."""
    headings = skill.headings
    topics = len(headings.blocks) - len(headings.find("step_heading")) - len(_NUMBERED.findall(headings.text))
    return Seen(min(max(topics - 4, 0) / 25, 1.0))


@_signal
def gives_orders(skill: Reading) -> Seen:
    """Many of its sentences order a concrete action."""
    return _share(_orders(skill, _VERB_CUES[:4]), _sentences(skill), 0.7)


@_signal
def gives_advice(skill: Reading) -> Seen:
    """Many of its sentences are standing rules: always, never, prefer, use."""
    return _share(skill.instructions.hits("advice"), _sentences(skill), 0.6)


@_signal
def names_its_subject(skill: Reading) -> Seen:
    """It points at one thing to work on: "the given file", "the current branch"."""
    return _count(skill.instructions.hits("assignment"), 3)


@_signal
def code_samples(skill: Reading) -> Seen:
    """It shows samples in a programming language."""
    return _count([Hit(code.line, "") for code in skill.code if code.language.lower() in _PROGRAMMING], 8)


@_signal
def command_menu(skill: Reading) -> Seen:
    """It lists many shell commands outside any numbered procedure."""
    if skill.headings.find("step_heading"):
        return _NOTHING
    shells = [code for code in skill.code if code.language in _SHELLS]
    lines = sum(code.text.count("\n") for code in shells)
    return Seen(min(max(lines - 10, 0) / 60, 1.0), [Hit(code.line + 1, "") for code in shells[:3]])


@_signal
def runs_a_script(skill: Reading) -> Seen:
    """It runs a script from its `scripts/` folder."""
    for code in skill.code:
        if "scripts/" in code.text and (found := _SCRIPT.search(code.text)):
            return Seen(1.0, [Hit(code.line + 1 + code.text.count("\n", 0, found.start()), found[0].lower())])
    return _NOTHING


@_signal
def reference_files(skill: Reading) -> Seen:
    """It comes with several Markdown files."""
    return Seen(min(sum(file.kind == "markdown" for file in skill.files) / 6, 1.0))


@_signal
def long_body(skill: Reading) -> Seen:
    """Its prose is long."""
    return Seen(min(max(math.log(_size(skill) / _SHORT_CHARACTERS + 0.01) / 2.5, 0.0), 1.0))


@_signal
def brief_assignment(skill: Reading) -> Seen:
    """It is a few lines that open with an order."""
    if not brevity(skill):
        return _NOTHING
    opening = opens_with_order(skill)
    orders = gives_orders(skill)
    is_task = orders.strength > gives_advice(skill).strength or (opening.strength and orders.strength == 1)
    return Seen(brevity(skill), opening.hits or orders.hits) if is_task else _NOTHING


@_signal
def brief_rules(skill: Reading) -> Seen:
    """It is a few lines of facts or rules, with hardly an order among them."""
    if not brevity(skill):
        return _NOTHING
    advice = gives_advice(skill)
    orders = gives_orders(skill).strength
    if orders > max(advice.strength, 0.3) or brief_assignment(skill).strength == 1:
        return _NOTHING
    if takes_arguments(skill).strength or (not advice.hits and _sentences(skill) < 3):
        return _NOTHING
    if any(code.language in _SHELLS for code in skill.code):
        return _NOTHING
    return Seen(brevity(skill), advice.hits)


@_signal
def brief_inquiry(skill: Reading) -> Seen:
    """It is a few lines that order a search or review and change nothing."""
    looks = skill.instructions.hits("investigate")
    if not brevity(skill) or not looks or changes_files(skill).hits or has_side_effects(skill).hits:
        return _NOTHING
    return Seen(brevity(skill), looks)


# What the work is like


@_signal
def ends_in_report(skill: Reading) -> Seen:
    """It asks for a report, a summary or findings."""
    return _count(affirmed(skill.instructions, "report"), 4)


@_signal
def grades_findings(skill: Reading) -> Seen:
    """It speaks of severity, scores or evidence."""
    return _variety(skill.instructions.hits("grading"), 4)


@_signal
def reads_widely(skill: Reading) -> Seen:
    """It goes through many files, logs or sources."""
    return _count(skill.instructions.hits("sweep"), 4)


@_signal
def mostly_investigates(skill: Reading) -> Seen:
    """Its orders are to search and assess rather than to change."""
    looks = skill.instructions.hits("investigate")
    changes = len(skill.instructions.find("edit")) + len(skill.instructions.find("side_effect"))
    return Seen(len(looks) / (len(looks) + changes + 1), looks)


@_signal
def leaves_files_alone(skill: Reading) -> Seen:
    """It says that it changes nothing."""
    return _count(skill.instructions.hits("hands_off") or skill.description.hits("hands_off"), 1)


@_signal
def changes_files(skill: Reading) -> Seen:
    """Many of its sentences create or edit files."""
    return _share(affirmed(skill.instructions, "changes_files"), _sentences(skill) + 1, 0.2)


@_signal
def has_side_effects(skill: Reading) -> Seen:
    """It commits, pushes, deploys or sends."""
    return _count(affirmed(skill.instructions, "side_effect"), 3)


# What a fork cannot do


def _with_standing(skill: Reading, cues: Sequence[str], standing: str) -> list[Hit]:
    found = (step for cue in cues for step in steps(skill.instructions, cue))
    return list({step.hit.line: step.hit for step in found if step.standing == standing}.values())


@_signal
def asks_user(skill: Reading) -> Seen:
    """It asks the user as a normal step."""
    return _count(_with_standing(skill, ["ask"], "firm"), 4)


@_signal
def uses_question_tool(skill: Reading) -> Seen:
    """It calls the question tool as a normal step."""
    return _count(_with_standing(skill, ["ask_tool"], "firm"), 3)


@_signal
def waits_for_user(skill: Reading) -> Seen:
    """It waits for an answer or for approval."""
    return _count(_with_standing(skill, ["wait"], "firm"), 3)


@_signal
def sometimes_asks(skill: Reading) -> Seen:
    """It asks under a condition other than a missing input or an error."""
    return _count(_with_standing(skill, ["ask", "ask_tool", "wait"], "conditional"), 4)


@_signal
def acts_on_replies(skill: Reading) -> Seen:
    """It branches on what the user answers."""
    return _count(skill.instructions.hits("reply"), 4)


@_signal
def scripted_questions(skill: Reading) -> Seen:
    """It spells out questions for the user."""
    return _count(skill.prose.hits("question"), 4)


@_signal
def dialogue_headings(skill: Reading) -> Seen:
    """It has a section for an interview, a clarification or an approval."""
    return _count(affirmed(skill.headings, "dialogue_heading"), 2)


@_signal
def described_as_dialogue(skill: Reading) -> Seen:
    """The description or first lines call it interactive, guided or an interview."""
    return _count(affirmed(skill.description, "dialogue") or affirmed(skill.lead, "dialogue"), 2)


@_signal
def works_on_conversation(skill: Reading) -> Seen:
    """Its instructions refer to what was said or done earlier in the conversation."""
    return _count(_with_standing(skill, ["history"], "firm"), 3)


@_signal
def described_by_conversation(skill: Reading) -> Seen:
    """The description or first lines name the conversation or session as the material."""
    parts = (skill.lead, skill.description)
    return _count([hit for part in parts for cue in ("history", "session") for hit in affirmed(part, cue)], 2)


@_signal
def lasts_beyond_task(skill: Reading) -> Seen:
    """It applies from now on, or for the rest of the session."""
    return _count(affirmed(skill.instructions, "lasting") + skill.description.hits("lasting"), 2)


@_signal
def imposes_discipline(skill: Reading) -> Seen:
    """It imposes a way of working, such as test-first."""
    return _variety(skill.instructions.hits("discipline") + skill.description.hits("discipline"), 5)
