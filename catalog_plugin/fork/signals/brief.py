"""Signals for a skill of a few lines, where every sentence counts and the statistics of a page do not."""

import re
from collections.abc import Sequence

from catalog_plugin.client import shell
from catalog_plugin.fork.reading import Hit, Reading
from catalog_plugin.fork.signals import invocation, purpose, shape, work
from catalog_plugin.fork.signals.base import NOTHING, Seen, prose_size, sentence_count, signal

_BRIEF_CHARACTERS = 600
_STATEMENT = re.compile(r"(?:the|this|these|our|an?) ")


def brevity(skill: Reading) -> float:
    """1 for a skill of a few lines; 0 from about twenty."""
    if len(skill.prose_text) > 2 * _BRIEF_CHARACTERS:
        return 0.0
    size = prose_size(skill) + len(skill.headings.text) + sum(len(code.text) for code in skill.code) // 2
    return min(max(2 - size / _BRIEF_CHARACTERS, 0.0), 1.0)


@signal
def brief_assignment(skill: Reading) -> Seen:
    """It is a few lines that order one piece of work."""
    hits = _assignment(skill) if brevity(skill) else ()
    return Seen(brevity(skill), hits) if hits else NOTHING


@signal
def brief_rules(skill: Reading) -> Seen:
    """It is a few lines of facts or rules that order no piece of work."""
    if not brevity(skill) or _assignment(skill):
        return NOTHING
    hits = [*_called_a_guide(skill), *shape.gives_advice(skill).hits, *purpose.persona(skill).hits]
    is_command = any(code.language in shell.LANGUAGES for code in skill.code)
    if (
        not hits
        and not is_command
        and (sentence_count(skill) >= 3 or purpose.described_as_knowledge(skill).hits)
    ):
        hits = [Hit(block.line, "") for block in skill.prose[:2]]
    return Seen(brevity(skill), hits) if hits else NOTHING


@signal
def brief_inquiry(skill: Reading) -> Seen:
    """It is a few lines that search, read widely or report, and change nothing."""
    if not brevity(skill) or work.changes_files(skill).hits or work.has_side_effects(skill).hits:
        return NOTHING
    kinds = [
        skill.instructions.hits("investigate") or purpose.promises_findings(skill).hits,
        work.reads_widely(skill).hits,
        work.ends_in_report(skill).hits or shape.output_heading(skill).hits,
    ]
    firsts = [hits[0] for hits in kinds if hits]
    return Seen(brevity(skill) * min(len(firsts) / 2, 1.0), firsts)


def _assignment(skill: Reading) -> Sequence[Hit]:
    """The lines that make it a task, if any do."""
    orders, advice = shape.gives_orders(skill).hits, shape.gives_advice(skill).hits
    subject = [*invocation.takes_arguments(skill).hits, *invocation.injects_state(skill).hits]
    if subject:
        return orders or subject
    blocks = skill.prose
    mostly_steps = sum(block.kind == "step" for block in blocks) * 2 >= len(blocks) > 1
    if _titled_a_guide(skill) and not mostly_steps:
        return ()
    if skill.lead.find("role"):
        is_at_work = any(skill.instructions.find(cue) for cue in ("assignment", "sweep", "report"))
        return orders if is_at_work or mostly_steps else ()
    if _STATEMENT.match(skill.lead.text) and _called_a_guide(skill):
        return ()
    if definite := purpose.opens_with_assignment(skill).hits:
        return definite
    if advice and _called_a_guide(skill) and not mostly_steps:
        return ()
    opening = purpose.opens_with_order(skill)
    if opening.strength == 1 and len(advice) < 2 * len(orders):
        return opening.hits
    return orders if len(orders) > len(advice) and shape.gives_orders(skill).strength > 0.5 else ()


def _titled_a_guide(skill: Reading) -> Sequence[Hit]:
    """Its title says so, or the description does and it is divided into topics."""
    headings = skill.headings
    if headings.find("procedure_heading") or headings.find("step_heading"):
        return ()
    title = [headings.hit(span) for span in headings.find("knowledge") if span[0] < headings.starts[1]]
    is_work = any(headings.find(cue) for cue in ("inquiry", "making")) or headings.text.startswith("check")
    if title and not is_work:
        return title
    return purpose.headlined_as_knowledge(skill).hits if len(headings.blocks) > 2 else ()


def _called_a_guide(skill: Reading) -> Sequence[Hit]:
    return [*purpose.headlined_as_knowledge(skill).hits, *invocation.background_knowledge(skill).hits]
