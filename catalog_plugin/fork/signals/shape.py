"""Signals from a body's shape: a procedure, or a guide."""

import re

from catalog_plugin.fork.reading import Hit, Reading
from catalog_plugin.fork.signals.base import (
    NOTHING,
    ORDER_CUES,
    Seen,
    counted,
    sentence_count,
    share,
    signal,
)

_NUMBERED = re.compile(r"^\d{1,2}[.):] ", re.MULTILINE)
_SCRIPT = re.compile(r"scripts/[\w./-]{1,80}\.(?:py|sh|js|mjs|ts|ps1)\b")


@signal
def step_headings(skill: Reading) -> Seen:
    """Its headings are numbered steps or phases."""
    return counted(skill.headings.hits("step_heading"), 4)


@signal
def procedure_heading(skill: Reading) -> Seen:
    """It has a section such as Workflow, Steps or Your task."""
    return counted(skill.headings.hits("procedure_heading"), 2)


@signal
def output_heading(skill: Reading) -> Seen:
    """It has a section for its output or report."""
    return counted(skill.headings.hits("output_heading"), 2)


@signal
def guide_headings(skill: Reading) -> Seen:
    """Many of its headings are a guide's: concepts, patterns, pitfalls, quick reference."""
    return share(skill.headings.hits("guide_heading"), len(skill.headings.blocks) + 2, 0.35)


@signal
def many_topics(skill: Reading) -> Seen:
    """It has many sections that are no numbered steps."""
    headings = skill.headings
    topics = len(headings.blocks) - len(headings.find("step_heading")) - len(_NUMBERED.findall(headings.text))
    return Seen(min(max(topics - 4, 0) / 25, 1.0))


@signal
def gives_orders(skill: Reading) -> Seen:
    """Many of its sentences order a concrete action."""
    return share(
        sorted({hit for cue in ORDER_CUES for hit in skill.instructions.hits(cue)}),
        sentence_count(skill),
        0.7,
    )


@signal
def gives_advice(skill: Reading) -> Seen:
    """Many of its sentences are standing rules: always, never, prefer, use."""
    return share(skill.instructions.hits("advice"), sentence_count(skill), 0.6)


@signal
def runs_a_script(skill: Reading) -> Seen:
    """It runs one or two scripts from its `scripts/` folder."""
    scripts = _scripts(skill)
    return Seen(1.0, scripts) if 0 < len(scripts) <= 2 else NOTHING


def _scripts(skill: Reading) -> list[Hit]:
    """The first call of each, up to three."""
    calls: dict[str, Hit] = {}
    for code in skill.code:
        for found in _SCRIPT.finditer(code.text):
            if found[0] not in calls:
                calls[found[0]] = Hit(
                    code.line + 1 + code.text.count("\n", 0, found.start()), found[0].lower()
                )
            if len(calls) == 3:
                return list(calls.values())
    return list(calls.values())


@signal
def reference_files(skill: Reading) -> Seen:
    """It comes with several Markdown files."""
    return Seen(min(sum(file.kind == "markdown" for file in skill.files) / 6, 1.0))


@signal
def output_template(skill: Reading) -> Seen:
    """It shows, in a Markdown block, the document that it should produce."""
    return counted([Hit(code.line, "") for code in skill.code if code.language in ("markdown", "md")], 2)
