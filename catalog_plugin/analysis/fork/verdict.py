"""Reads a skill's signals, decides, and explains."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from catalog_plugin.analysis.fork import summary
from catalog_plugin.analysis.fork.evidence import quotes
from catalog_plugin.analysis.fork.reading import Reading
from catalog_plugin.analysis.fork.scoring import BIAS, DECISIVE, Decision, Strengths, Weights, decide
from catalog_plugin.analysis.fork.signals import SIGNALS, Seen, brevity
from catalog_plugin.analysis.fork.steps import affirmed
from catalog_plugin.analysis.fork.weights import WEIGHTS
from catalog_plugin.model import ForkVerdict, Source, SupportFile
from catalog_plugin.scan.outline import Outline

# These shift the odds, but their lines would show a reader nothing.
_UNQUOTED = frozenset({BIAS, "step_headings", "may_edit", "reference_files", "many_topics", "long_body"})
_TASK_SIGNALS = ("opens_with_order", "described_as_procedure", "takes_arguments", "gives_orders")
_LEAST_SHARE_OF_STRONGEST = 0.25


class Observation(NamedTuple):
    skill: Reading
    seen: Mapping[str, Seen]
    strengths: Strengths


def judge(source: Source, outline: Outline, files: Sequence[SupportFile]) -> ForkVerdict:
    """Whether the skill should run in a fork, whatever mode it declares."""
    return conclude(observe(source, outline, files), WEIGHTS)


def observe(source: Source, outline: Outline, files: Sequence[SupportFile]) -> Observation:
    skill = Reading(source, outline, files)
    seen = {name: signal(skill) for name, signal in SIGNALS.items()}
    return Observation(skill, seen, {name: found.strength for name, found in seen.items()})


def conclude(observation: Observation, weights: Weights) -> ForkVerdict:
    skill, seen, strengths = observation
    if skill.is_empty:
        return ForkVerdict("possible", None, summary.EMPTY, sure=False)
    if skill.language == "other":
        return ForkVerdict("possible", None, summary.OTHER_LANGUAGE, sure=False)
    decision = decide(strengths, brevity(skill), weights)
    is_role = _is_role(observation)
    if is_role and brevity(skill) and decision.reason in (None, "reference"):
        decision = decision._replace(verdict="unsuitable", reason="reference")
    is_role = is_role and decision.reason in ("reference", "continuity")
    supporting = _supporting(decision, observation, weights)
    if is_role and decision.reason == "reference":
        supporting.insert(0, "persona")
    evidence = quotes(skill.source, seen, supporting)
    if not evidence:
        if decision.verdict != "unsuitable" or brevity(skill) == 1:
            return ForkVerdict("possible", None, summary.THIN, sure=False)
        decision = decision._replace(sure=False, clear=False)
    edits_files = decision.reason != "reference" and _edits_files(observation, decision)
    sentence = summary.summary(decision, supporting, edits_files=edits_files)
    verdict, reason, sure, clear, _ = decision
    return ForkVerdict(verdict, reason, sentence, evidence, sure, clear, edits_files, is_role)


def _supporting(decision: Decision, observation: Observation, weights: Weights) -> list[str]:
    """The signals that pushed towards the decision and can show a line for it, strongest first."""
    direction = -1 if decision.verdict == "possible" else 1
    pushes = {
        name: direction * weight * observation.strengths[name]
        for name, weight in weights[decision.reason or "payoff"].items()
        if name not in _UNQUOTED and observation.seen[name].hits
    }
    least = max([*pushes.values(), 0.0]) * _LEAST_SHARE_OF_STRONGEST
    names = sorted((name for name in pushes if pushes[name] > least), key=lambda name: -pushes[name])
    if decision.verdict == "possible":
        return names or [name for name in _TASK_SIGNALS if observation.seen[name].hits][:2]
    stated = DECISIVE.get(decision.reason, ()) if decision.reason else ()
    return sorted(names, key=lambda name: name not in stated)


def _is_role(observation: Observation) -> bool:
    """Casts Claude as someone, and then gives that someone no procedure and nothing to work on."""
    strengths = observation.strengths
    procedure = ("takes_arguments", "step_headings", "procedure_heading", "names_its_subject", "reads_widely")
    cast = observation.skill.lead.find("role")
    return bool(cast) and not any(
        strengths[name] for name in (*procedure, "ends_in_report", "opens_with_order")
    )


def _edits_files(observation: Observation, decision: Decision) -> bool:
    skill, seen, strengths = observation
    if affirmed(skill.instructions, "saves"):
        return True
    if strengths["leaves_files_alone"] and decision.verdict == "recommended":
        return False
    changes = len(seen["changes_files"].hits)
    if decision.verdict == "recommended":
        # A review is full of fixes that it only suggests.
        return strengths["changes_files"] >= 0.4 or bool(changes and strengths["may_edit"])
    return bool(
        changes or strengths["may_edit"] or ("Write" in skill.tools and strengths["described_as_edit"])
    )
