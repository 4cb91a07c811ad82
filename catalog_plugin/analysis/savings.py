"""The edits that would save the most tokens."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from catalog_plugin.analysis.survey import Survey
from catalog_plugin.client import claude_code, listing
from catalog_plugin.client.editing import edited
from catalog_plugin.config.options import Options
from catalog_plugin.markdown.outline import Block
from catalog_plugin.model import Edit, Measured, Saving, Section, Settings, Skill
from catalog_plugin.tokens import TokenCounter

_LEAST_FROM_A_DESCRIPTION, _LEAST_FROM_A_SECTION, _LEAST_FROM_A_BODY = 30, 300, 1000
_LONG_BODY = 3000
_FOR_LOOKING_UP = re.compile(
    r"(?:[\w/-]+ ){0,2}(?:examples?|templates?|reference|appendix|troubleshooting"
    r"|faq|glossary|recipes|patterns)\b(?! \w)",
    re.IGNORECASE,
)
_ALWAYS_NEEDED = re.compile(
    r"^\W*(?:step|phase|stage|\d)|rule|important|critical|safety|security|never|must|workflow|process|instruction",
    re.IGNORECASE,
)
_SUBSTITUTED = re.compile(claude_code.SUBSTITUTED, re.DOTALL)


def best_measured(skill: Skill) -> Measured | None:
    return max(skill.measured, key=lambda measured: (not measured.changed_since, measured.runs), default=None)


def kept_out_by_a_fork(skill: Skill, options: Options) -> int:
    """Of the main conversation, on each run. Measured steps hold the files that were read."""
    measured = best_measured(skill)
    return skill.cost.on_invoke + (
        measured.steps if measured else skill.cost.must_read + options.assumed_steps
    )


def find_savings(
    skills: Sequence[Skill], survey: Survey, settings: Settings, options: Options
) -> tuple[Saving, ...]:
    count = survey.count
    savings: list[Saving] = []
    for skill in skills:
        if skill.not_loaded_because or skill.source.lost_frontmatter:
            continue
        if skill.advice.plan.action == "fork":
            tokens = kept_out_by_a_fork(skill, options)
            savings.append(
                Saving(
                    "fork",
                    skill.path,
                    tokens,
                    "run",
                    "measured" if skill.measured else "assumed",
                    skill.advice.plan.edit,
                    repository=skill.repository,
                )
            )
        elif skill.execution.mode == "inline" and skill.kind == "skill" and skill.cost.body > _LONG_BODY:
            sections = tuple(_movable(skill, survey.inspections[skill.key].headings, count))
            tokens = sum(section.tokens - count(pointer_line(section)) for section in sections)
            if tokens >= _LEAST_FROM_A_BODY:
                savings.append(
                    Saving(
                        "body",
                        skill.path,
                        tokens,
                        "run",
                        "counted",
                        sections=sections,
                        repository=skill.repository,
                    )
                )
        savings += _shorter_description(skill, settings, count)
    return tuple(sorted(savings, key=lambda saving: (-saving.tokens, saving.path)))


def pointer_line(section: Section) -> str:
    """What stands in the body in the section's place."""
    return f"If you need “{section.title}”, see [{section.move_to}]({section.move_to})."


def _shorter_description(skill: Skill, settings: Settings, count: TokenCounter) -> Iterator[Saving]:
    shorter = skill.review.description if skill.review else ""
    if not shorter or not skill.listed or not skill.listed[0].text:
        return
    edit = Edit({"description": shorter})
    text = listing.full_text(edited(skill.source, edit))[: listing.text_cap(settings)]
    tokens = skill.listed[0].tokens - count(listing.line(skill.listed[0].registration.name, text))
    if tokens >= _LEAST_FROM_A_DESCRIPTION:
        yield Saving(
            "description", skill.path, tokens, "conversation", "counted", edit, repository=skill.repository
        )


def _movable(skill: Skill, headings: Sequence[Block], count: TokenCounter) -> Iterator[Section]:
    """Sections that are there to be looked up. Claude Code substitutes nothing in a supporting file."""
    first, lines = skill.source.body_line, skill.source.readable_body.rstrip().split("\n")
    is_long_guide = (
        skill.fork.reason == "reference" and skill.cost.body > claude_code.COMPACTION_TOKENS_PER_SKILL
    )
    taken = {file.name.casefold() for file in skill.files}
    ends = [*(heading.line for heading in headings[1:]), first + len(lines)]
    for heading, end in zip(headings, ends, strict=False):
        # A guide is a row of topics, and one that is very long can leave its later ones to be looked up.
        is_late_topic = is_long_guide and heading.line - first > len(lines) * _LONG_BODY / skill.cost.body / 2
        if heading.level != 2 or _ALWAYS_NEEDED.search(heading.text):
            continue
        if not (is_late_topic or _FOR_LOOKING_UP.match(heading.text)):
            continue
        text = "\n".join(lines[heading.line - first : end - first])
        name = posixpath.join("references", "-".join(re.findall(r"\w+", heading.text.lower())[:5]) + ".md")
        tokens = count(text)
        if tokens >= _LEAST_FROM_A_SECTION and name not in taken and not _SUBSTITUTED.search(text):
            taken.add(name)
            yield Section(heading.text, heading.line, end - 1, tokens, name)
