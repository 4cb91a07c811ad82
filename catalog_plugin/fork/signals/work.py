"""Signals from what the work is like: bulky and disposable, or made of edits."""

from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.signals.base import Seen, counted, sentence_count, share, signal, varied
from catalog_plugin.fork.steps import affirmed


@signal
def ends_in_report(skill: Reading) -> Seen:
    """It asks for a report, a summary or findings."""
    return counted(affirmed(skill.instructions, "report"), 4)


@signal
def grades_findings(skill: Reading) -> Seen:
    """It speaks of severity, scores or evidence."""
    return varied(skill.instructions.hits("grading"), 4)


@signal
def reads_widely(skill: Reading) -> Seen:
    """It goes through many files, logs or sources."""
    return counted(skill.instructions.hits("sweep"), 4)


@signal
def mostly_investigates(skill: Reading) -> Seen:
    """Its orders are to search and assess rather than to change."""
    looks = skill.instructions.hits("investigate")
    changes = len(skill.instructions.find("edit")) + len(skill.instructions.find("side_effect"))
    return Seen(len(looks) / (len(looks) + changes + 1), looks)


@signal
def leaves_files_alone(skill: Reading) -> Seen:
    """It says that it changes nothing."""
    return counted(skill.instructions.hits("hands_off") or skill.description.hits("hands_off"), 1)


@signal
def changes_files(skill: Reading) -> Seen:
    """Many of its sentences create or edit files."""
    return share(affirmed(skill.instructions, "changes_files"), sentence_count(skill) + 1, 0.2)


@signal
def has_side_effects(skill: Reading) -> Seen:
    """It commits, pushes, deploys or sends."""
    return counted(affirmed(skill.instructions, "side_effect"), 3)
