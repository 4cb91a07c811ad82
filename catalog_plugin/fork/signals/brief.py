"""Signals for a skill of a few lines, where every sentence counts and the statistics of a page do not."""

from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.signals import conversation, purpose, shape, work
from catalog_plugin.fork.signals.base import NOTHING, Seen, prose_size, signal

_BRIEF_CHARACTERS = 600


@signal
def is_brief(skill: Reading) -> Seen:
    """It is a few lines, in which no other signal can add up."""
    return Seen(brevity(skill))


@signal
def brief_obstacle(skill: Reading) -> Seen:
    """It is a few lines, and one of them plainly needs the user or the conversation."""
    stated = (conversation.asks_user, conversation.works_on_conversation, conversation.lasts_beyond_task)
    return Seen(brevity(skill)) if brevity(skill) and any(read(skill).hits for read in stated) else NOTHING


def brevity(skill: Reading) -> float:
    """1 for a skill of a few lines; 0 from about twenty."""
    if len(skill.prose_text) > 2 * _BRIEF_CHARACTERS:
        return 0.0
    size = prose_size(skill) + len(skill.headings.text) + sum(len(code.text) for code in skill.code) // 2
    return min(max(2 - size / _BRIEF_CHARACTERS, 0.0), 1.0)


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
