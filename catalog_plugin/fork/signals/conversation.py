"""Signals that a skill needs the user, or the conversation before or after it."""

from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.signals.base import NOTHING, Seen, counted, prose_size, signal, varied
from catalog_plugin.fork.signals.invocation import takes_arguments
from catalog_plugin.fork.steps import affirmed, with_standing

ASKING = ("ask", "ask_tool", "wait")
_CHARACTERS_PER_STRAY_PHRASE = 2000


def _telling(skill: Reading, most: int) -> int:
    """How many hits settle it: a long text has more room for a stray phrase."""
    return min(1 + prose_size(skill) // _CHARACTERS_PER_STRAY_PHRASE, most)


@signal
def asks_user(skill: Reading) -> Seen:
    """It asks the user, or waits for them, as a normal step. One such step is most of the evidence."""
    hits = with_standing(skill, ASKING, "firm")
    return Seen(0.75 + 0.25 * counted(hits[1:], 3).strength, hits) if hits else NOTHING


@signal
def waits_for_user(skill: Reading) -> Seen:
    """It waits for an answer or for approval."""
    gates = with_standing(skill, ["wait"], "firm") or affirmed(skill.headings, "gate_heading")
    return counted(gates, _telling(skill, 2))


@signal
def dialogue_headings(skill: Reading) -> Seen:
    """It has a section for an interview, a clarification or an approval."""
    return counted(affirmed(skill.headings, "dialogue_heading"), 2)


@signal
def works_on_conversation(skill: Reading) -> Seen:
    """Its instructions refer to what was said or done earlier in the conversation."""
    # "For the rest of this conversation" looks ahead, not back.
    ahead = {hit.line for hit in skill.instructions.hits("lasting")}
    return counted(
        [hit for hit in with_standing(skill, ["history"], "firm") if hit.line not in ahead],
        _telling(skill, 3),
    )


@signal
def lasts_beyond_task(skill: Reading) -> Seen:
    """It applies from now on, or for the rest of the session."""
    return counted(
        affirmed(skill.instructions, "lasting") + skill.description.hits("lasting"), _telling(skill, 2)
    )


@signal
def imposes_discipline(skill: Reading) -> Seen:
    """It imposes a way of working, such as test-first."""
    hits = skill.instructions.hits("test_first") + skill.instructions.hits("discipline")
    return varied(hits + skill.description.hits("discipline"), 5)


@signal
def demands_tests_first(skill: Reading) -> Seen:
    """Its first lines demand a test before any code, and name nothing to build."""
    return NOTHING if takes_arguments(skill).strength else counted(affirmed(skill.lead, "test_first"), 1)
