"""Signals from what a skill says it is for: its name, its description and its first lines."""

import re

from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.signals.base import NOTHING, ORDER_CUES, Seen, counted, signal, varied

_OPENING_CHARACTERS = 80
# Words that are no verb, or that open a standing rule.
_NO_ORDERS = """a about across after all always among an apply are as at avoid before behind being between
    both by despite during each every follow following for from had has here if in inside is
    keep never of on once only our over prefer since that the this through throughout treat
    under unless unlike use was when whenever where while with within without your"""
# Any English verb with a definite object: "Explain the file", but not "Write short functions".
_DEFINITE_ORDER = re.compile(
    rf"(?!(?:{'|'.join(_NO_ORDERS.split())})\b)[a-z]{{2,20}}(?<![^s]s)(?<!ing)"
    r" (?:up |out |through )?(?:(?:the|this|these|all|every|each)\b|[$`])"
    r"|use [^.\n]{1,60} to [a-z]{2,20} (?:the|an?|all|every)\b"
)


@signal
def described_as_edit(skill: Reading) -> Seen:
    """The description opens with a verb such as create, fix or convert."""
    part = skill.description
    edits = part.find("edit")
    if not edits or edits[0][0] > _OPENING_CHARACTERS or ". " in part.text[: edits[0][0]]:
        return NOTHING
    is_first = not any(start < edits[0][0] for cue in ORDER_CUES for start, _ in part.find(cue)[:1])
    return Seen(1.0, [part.hit(edits[0])]) if is_first else NOTHING


@signal
def headlined_as_knowledge(skill: Reading) -> Seen:
    """The name, the title or the description's first words call it a guide or conventions."""
    opening = [skill.description.hit(span) for span in skill.description.find("knowledge") if span[0] < 45]
    headings = skill.headings
    spans = headings.find("knowledge")[:1]
    title = [
        headings.hit(span) for span in spans if span[0] < headings.starts[1] and headings.blocks[0].level == 1
    ]
    return counted([*title, *opening, *skill.name.hits("knowledge")], 2)


@signal
def triggered_by_topic(skill: Reading) -> Seen:
    """It is to be used while doing other work: "when writing", "when working with"."""
    return counted(skill.description.hits("occasion") or skill.lead.hits("occasion"), 2)


@signal
def promises_findings(skill: Reading) -> Seen:
    """The description speaks of an analysis, a review or a report."""
    return varied(skill.description.hits("inquiry"), 3)


@signal
def named_for_inquiry(skill: Reading) -> Seen:
    """The name holds a word such as audit, review or research."""
    return counted(skill.name.hits("inquiry"), 1)


@signal
def named_for_action(skill: Reading) -> Seen:
    """The name holds a word such as create, fix or deploy."""
    return counted(skill.name.hits("making"), 1)


@signal
def opens_with_change(skill: Reading) -> Seen:
    """The body's first lines order an edit or a side effect."""
    return counted(sorted(skill.lead.hits("edit") + skill.lead.hits("side_effect")), 2)


@signal
def opens_with_assignment(skill: Reading) -> Seen:
    """The body opens with an order about one definite thing."""
    found = _DEFINITE_ORDER.match(skill.lead.text)
    return Seen(1.0, [skill.lead.hit(found.span())]) if found else NOTHING


def persona(skill: Reading) -> Seen:
    """It casts Claude as someone: "You are a senior engineer"."""
    return counted(skill.lead.hits("role") or skill.description.hits("role"), 1)
