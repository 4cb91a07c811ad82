"""Signals from what the work is like: bulky and disposable, or made of edits."""

import posixpath
import re

from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.signals.base import (
    NOTHING,
    Seen,
    counted,
    prose_size,
    sentence_count,
    share,
    signal,
    varied,
)
from catalog_plugin.fork.steps import affirmed

_SHORT_CHARACTERS = 2500
_LARGE_BYTES = 5000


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
def changes_files(skill: Reading) -> Seen:
    """Many of its sentences create or edit files."""
    return share(affirmed(skill.instructions, "changes_files"), sentence_count(skill) + 1, 0.2)


def has_side_effects(skill: Reading) -> Seen:
    """It commits, pushes, deploys or sends."""
    return counted(affirmed(skill.instructions, "side_effect"), 3)


@signal
def saves_files(skill: Reading) -> Seen:
    """It saves a result to a file."""
    return counted(affirmed(skill.instructions, "saves"), 2)


@signal
def looks_up_in_files(skill: Reading) -> Seen:
    """It is short, and looks an answer up in large files of its own."""
    texts = [file for file in skill.files if file.kind in ("markdown", "text")]
    if prose_size(skill) > _SHORT_CHARACTERS or sum(file.size for file in texts) < _LARGE_BYTES:
        return NOTHING
    if not skill.source.intent.user_invocable:  # it is there to inform other work
        return NOTHING
    body = skill.source.readable_body
    named = (
        file for file in texts if posixpath.basename(file.name) in body or _folder_is_named(file.name, body)
    )
    looks = affirmed(skill.instructions, "looks_up")
    answers = any(part.find("answering") for part in (skill.instructions, skill.description))
    is_bulky = sum(file.size for file in named) >= _LARGE_BYTES
    return counted(looks, 1) if answers and is_bulky and not changes_files(skill).hits else NOTHING


def _folder_is_named(name: str, body: str) -> bool:
    folder = posixpath.dirname(name)
    return bool(folder and re.search(rf"{re.escape(folder)}/(?![\w-])", body))
