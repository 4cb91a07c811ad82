"""Estimates a verdict from a skill's wording, and shows the sentences that it rests on."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Literal

from catalog_plugin.client import claude_code
from catalog_plugin.fork import wording
from catalog_plugin.fork.reading import Hit, Reading
from catalog_plugin.fork.scoring import OUTCOMES, Outcome, Weights, chances
from catalog_plugin.fork.sentences import Sentences
from catalog_plugin.fork.signals import SIGNALS, Seen, purpose
from catalog_plugin.fork.weights import WEIGHTS
from catalog_plugin.model import OBSTACLES, Evidence, ForkVerdict, Needs, Obstacle, Sign

_SURE_FROM, _CLEAR_FROM = 0.7, 0.85
_SHOW_A_PROCEDURE = ("takes_arguments", "step_headings", "described_as_edit", "procedure_heading")
_LEAST_SHARE_OF_STRONGEST = 0.25
_MOST_QUOTES, _HITS_TRIED = 3, 6
_FEWEST_WORDS = 4


def conclude(skill: Reading, weights: Weights = WEIGHTS) -> ForkVerdict:
    """From the skill's own text, whatever mode it declares."""
    if skill.is_empty:
        return ForkVerdict("possible", None, wording.EMPTY, sure=False)
    if skill.language == "other":
        return ForkVerdict("possible", None, wording.OTHER_LANGUAGE, sure=False)
    seen = {name: signal(skill) for name, signal in SIGNALS.items()}
    chance = chances({name: own.strength for name, own in seen.items()}, weights)
    risk = sum(chance[obstacle] for obstacle in OBSTACLES)
    reason = max(OBSTACLES, key=chance.__getitem__) if risk >= 1 / 2 else None
    task: Literal["recommended", "possible"] = (
        "recommended" if chance["recommended"] > chance["possible"] else "possible"
    )
    outcome = reason or task
    supporting, persona = _supporting(outcome, seen, weights), purpose.persona(skill)
    is_role = bool(reason == "reference" and persona.hits) and not any(
        seen[name].strength for name in _SHOW_A_PROCEDURE
    )
    return ForkVerdict(
        "unsuitable" if reason else task,
        reason,
        wording.SUMMARIES[outcome],
        _quotes(skill, {"persona": persona} | supporting if is_role else supporting),
        sure=bool(supporting) and (risk if reason else chance[task]) >= _SURE_FROM,
        clear=bool(reason and risk >= _CLEAR_FROM and supporting),
        is_role=is_role,
    )


def with_needs(verdict: ForkVerdict, needs: Needs) -> ForkVerdict:
    """A wrong "recommended" breaks a skill, so any sign of an obstacle, in any file, rules it out."""
    verdict = replace(verdict, edits_files=bool(needs.writes and needs.writes.sure))
    if verdict.verdict == "unsuitable":
        return verdict
    found: dict[Obstacle, Sign | None] = {
        "interactive": needs.asks,
        "history": needs.conversation,
        "continuity": needs.lasting,
    }
    signs = sorted(
        ((reason, sign) for reason, sign in found.items() if sign), key=lambda item: not item[1].sure
    )
    if signs:
        reason, sign = signs[0]
        line, text = sign.via or (sign.line, sign.text)
        shown = Evidence(line, text, wording.sign_label(reason, sign))
        evidence = (shown, *(other for other in verdict.evidence if other.line != line))[:_MOST_QUOTES]
        if sign.via and sign.sure and reason in wording.INHERITED:
            return replace(
                verdict,
                verdict="unsuitable",
                reason=reason,
                summary=wording.INHERITED[reason],
                evidence=evidence,
                sure=True,
            )
        return replace(
            verdict, verdict="possible", summary=wording.DOUBTS[reason], evidence=evidence, sure=False
        )
    if verdict.verdict == "recommended" and (tool := tool_that_forks_lack(needs)):
        return replace(verdict, verdict="possible", summary=wording.LACKS_TOOL.format(tool=tool), sure=False)
    return verdict


def tool_that_forks_lack(needs: Needs) -> str | None:
    lacking = (tool for tool, sign in needs.tools.items() if sign.sure and tool in claude_code.SUBAGENTS_LACK)
    return next(lacking, None)


def _supporting(outcome: Outcome, seen: Mapping[str, Seen], weights: Weights) -> dict[str, Seen]:
    """The signals that pushed towards the outcome, most telling first."""
    column = OUTCOMES.index(outcome)
    pushes = {name: weights[name][column] * own.strength for name, own in seen.items() if own.hits}
    least = max([*pushes.values(), 0.0]) * _LEAST_SHARE_OF_STRONGEST
    return {
        name: seen[name] for name in sorted(pushes, key=lambda name: -pushes[name]) if pushes[name] > least
    }


def _quotes(skill: Reading, supporting: Mapping[str, Seen]) -> tuple[Evidence, ...]:
    """A sentence for each signal before any gets a second. The description fills a gap."""
    sentences = Sentences(skill.source)
    names = [name for name in supporting if name in wording.LABELS]
    rounds = zip_longest(*([(name, hit) for hit in supporting[name].hits[:_HITS_TRIED]] for name in names))
    found: dict[str, Evidence] = {}

    def quote(name: str, hit: Hit) -> None:
        line, text = sentences.around(hit)
        if _is_sentence(text) or (name in wording.STATE_AN_OBSTACLE and sentences.is_prose(hit)):
            found.setdefault(text, Evidence(line, text, wording.LABELS[name]))

    for name, hit in (item for items in rounds for item in items if item):
        if len(found) < _MOST_QUOTES and sentences.is_prose(hit):
            quote(name, hit)
    openings = (
        [Hit(skill.source.line_of("description"), "", "description")]
        if skill.source.intent.description
        else []
    )
    for hit in (*openings, *(Hit(block.line, "") for block in skill.lead.blocks[:1])):
        if len(found) < _MOST_QUOTES - 1 and sentences.is_prose(hit):
            quote("purpose", hit)
    return tuple(found.values())


def _is_sentence(text: str) -> bool:
    is_unspaced = len(text.encode()) > 2 * len(text) > 4 * _FEWEST_WORDS
    return (len(text.split()) >= _FEWEST_WORDS or is_unspaced) and not text.rstrip("*").endswith((":", "："))
