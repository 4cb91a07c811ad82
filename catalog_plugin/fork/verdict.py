"""Reads a skill's signals, decides, and explains."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from catalog_plugin.client import claude_code
from catalog_plugin.fork import wording
from catalog_plugin.fork.observation import Observation
from catalog_plugin.fork.reading import Hit
from catalog_plugin.fork.scoring import BIAS, STATED_BY, Decision, Weights, decide
from catalog_plugin.fork.sentences import Sentences
from catalog_plugin.fork.signals import Seen, brief, purpose, work
from catalog_plugin.model import Evidence, ForkVerdict, Needs, Obstacle, Sign

_SHOW_A_PROCEDURE = (
    "brief_assignment", "takes_arguments", "step_headings", "described_as_edit",
    "described_as_investigation", "procedure_heading",
)  # fmt: skip
_LEAST_SHARE_OF_STRONGEST = 0.25
_MOST_QUOTES, _HITS_TRIED = 3, 6
_FEWEST_WORDS = 4


def conclude(seen: Observation, weights: Weights) -> ForkVerdict:
    """From the skill's own text, whatever mode it declares."""
    skill = seen.skill
    if skill.is_empty:
        return ForkVerdict("possible", None, wording.EMPTY, sure=False)
    if skill.language == "other":
        return ForkVerdict("possible", None, wording.OTHER_LANGUAGE, sure=False)
    decision = decide(seen, weights)
    supporting = _supporting(decision, seen, weights)
    if not supporting:
        if decision.verdict != "unsuitable" or brief.brevity(skill) == 1:
            return ForkVerdict("possible", None, wording.THIN, _quotes(seen, {}), sure=False)
        decision = decision._replace(sure=False, clear=False)
    persona = purpose.persona(skill)
    is_role = (
        decision.reason in ("reference", "continuity")
        and bool(persona.hits)
        and not any(seen[name].strength for name in _SHOW_A_PROCEDURE)
    )
    if is_role and decision.reason == "reference":
        supporting = {"persona": persona} | supporting
    verdict, reason, sure, clear = decision
    sentence = wording.summary(decision, list(supporting))
    return ForkVerdict(
        verdict,
        reason,
        sentence,
        _quotes(seen, supporting),
        sure,
        clear,
        is_role=is_role,
        is_textbook=_is_textbook(seen, decision),
    )


def _is_textbook(seen: Observation, decision: Decision) -> bool:
    calls_itself_a_guide = seen["headlined_as_knowledge"].strength or seen["background_knowledge"].strength
    has_procedure = any(
        seen[name].strength for name in (*_SHOW_A_PROCEDURE, "output_heading", "runs_a_script")
    )
    if decision.reason == "reference":
        return bool(calls_itself_a_guide) and not has_procedure and seen["numbered_orders"].strength < 0.4
    return has_procedure and not calls_itself_a_guide and seen["guide_headings"].strength < 0.3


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
        if sign._replace(sure=True) == needs.tools.get(claude_code.ASK_TOOL) and not sign.sure:
            return replace(verdict, verdict="possible", summary=wording.DECLARES_ASKING, sure=False)
        shown = Evidence(line, text, reason, wording.sign_label(reason, sign))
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
    lacking = [tool for tool, sign in needs.tools.items() if sign.sure and tool in claude_code.SUBAGENTS_LACK]
    if lacking and verdict.verdict == "recommended":
        return replace(
            verdict, verdict="possible", summary=wording.LACKS_TOOL.format(tool=lacking[0]), sure=False
        )
    return verdict


def _supporting(decision: Decision, seen: Observation, weights: Weights) -> dict[str, Seen]:
    """The signals that pushed towards the decision, most telling first."""
    direction = -1 if decision.verdict == "possible" else 1
    pushes = {
        name: direction * weight * seen[name].strength
        for name, weight in weights[decision.reason or "payoff"].items()
        if name != BIAS and seen[name].hits
    }
    least = max([*pushes.values(), 0.0]) * _LEAST_SHARE_OF_STRONGEST
    names = sorted((name for name in pushes if pushes[name] > least), key=lambda name: -pushes[name])
    first: Sequence[str] = STATED_BY.get(decision.reason, ()) if decision.reason else ()
    if decision.verdict == "recommended":
        first = ("looks_up_in_files",)
    elif decision.verdict == "possible":
        first = ("changes_files",) if "changes_files" in names or brief.brevity(seen.skill) else ()
        names += ["brief_assignment", "gives_orders"]
    supporting = {name: seen[name] for name in (*first, *names) if seen[name].hits}
    if decision.verdict == "possible" and "changes_files" not in supporting:
        effects = work.has_side_effects(seen.skill)
        supporting = ({"has_side_effects": effects} if effects.hits else {}) | supporting
    return supporting


def _quotes(seen: Observation, supporting: dict[str, Seen]) -> tuple[Evidence, ...]:
    """A sentence for each signal before any gets a second. The description fills a gap."""
    skill, sentences = seen.skill, Sentences(seen.skill.source)
    names = [name for name in supporting if name in wording.LABELS]
    rounds = zip_longest(*([(name, hit) for hit in supporting[name].hits[:_HITS_TRIED]] for name in names))
    stated = {name for names in STATED_BY.values() for name in names}
    found: dict[str, Evidence] = {}

    def quote(name: str, hit: Hit) -> None:
        line, text = sentences.around(hit)
        if _is_sentence(text) or (name in stated and sentences.is_prose(hit)):
            found.setdefault(text, Evidence(line, text, name, wording.LABELS[name]))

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
