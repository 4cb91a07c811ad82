"""Reads a skill's signals, decides, and explains."""

from collections.abc import Sequence

from catalog_plugin.fork import summary
from catalog_plugin.fork.evidence import quotes
from catalog_plugin.fork.observation import Observation
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.scoring import BIAS, STATED_BY, Decision, Weights, decide
from catalog_plugin.fork.signals.brief import brevity
from catalog_plugin.fork.steps import affirmed
from catalog_plugin.fork.weights import WEIGHTS
from catalog_plugin.markdown.outline import Outline
from catalog_plugin.model import ForkVerdict, Source, SupportFile

# These shift the odds, but their lines would show a reader nothing.
_UNQUOTED = frozenset({BIAS, "step_headings", "may_edit", "described_as_craft", "code_samples"})
_SHOW_A_TASK = (
    "brief_assignment",
    "opens_with_order",
    "described_as_procedure",
    "takes_arguments",
    "gives_orders",
)
_SHOW_A_PROCEDURE = (
    "brief_assignment", "takes_arguments", "step_headings", "names_its_subject", "described_as_edit",
    "described_as_investigation", "procedure_heading",
)  # fmt: skip
_LEAST_SHARE_OF_STRONGEST = 0.25


def judge(source: Source, outline: Outline, files: Sequence[SupportFile]) -> ForkVerdict:
    """Whether the skill should run in a fork, whatever mode it declares."""
    return conclude(Observation(Reading(source, outline, files)), WEIGHTS)


def conclude(seen: Observation, weights: Weights) -> ForkVerdict:
    skill = seen.skill
    if skill.is_empty:
        return ForkVerdict("possible", None, summary.EMPTY, sure=False)
    if skill.language == "other":
        return ForkVerdict("possible", None, summary.OTHER_LANGUAGE, sure=False)
    decision = decide(seen, weights)
    supporting = _supporting(decision, seen, weights)
    is_role = decision.reason in ("reference", "continuity") and _is_role(seen)
    if is_role and decision.reason == "reference":
        supporting.insert(0, "persona")
    evidence = quotes(skill.source, seen, supporting)
    if not evidence:
        if decision.verdict != "unsuitable" or brevity(skill) == 1:
            return ForkVerdict("possible", None, summary.THIN, sure=False)
        decision = decision._replace(sure=False, clear=False)
    edits_files = decision.reason != "reference" and _edits_files(seen, decision)
    sentence = summary.summary(decision, supporting, edits_files=edits_files)
    verdict, reason, sure, clear = decision
    return ForkVerdict(verdict, reason, sentence, evidence, sure, clear, edits_files, is_role)


def _supporting(decision: Decision, seen: Observation, weights: Weights) -> list[str]:
    """The signals that pushed towards the decision and can show a line for it, most telling first."""
    direction = -1 if decision.verdict == "possible" else 1
    pushes = {
        name: direction * weight * seen[name].strength
        for name, weight in weights[decision.reason or "payoff"].items()
        if name not in _UNQUOTED and seen[name].hits
    }
    least = max([*pushes.values(), 0.0]) * _LEAST_SHARE_OF_STRONGEST
    names = sorted((name for name in pushes if pushes[name] > least), key=lambda name: -pushes[name])
    if decision.verdict == "possible":
        return names or [name for name in _SHOW_A_TASK if seen[name].hits][:1]
    stated = STATED_BY.get(decision.reason, ()) if decision.reason else ()
    return sorted(names, key=lambda name: name not in stated)


def _is_role(seen: Observation) -> bool:
    """Casts Claude as someone, and gives that someone no procedure and nothing to work on."""
    return bool(seen["persona"].strength) and not any(seen[name].strength for name in _SHOW_A_PROCEDURE)


def _edits_files(seen: Observation, decision: Decision) -> bool:
    if affirmed(seen.skill.instructions, "saves"):
        return True
    changes = seen["changes_files"]
    if decision.verdict == "recommended":
        # A review is full of fixes that it only suggests.
        is_meant = changes.strength >= 0.4 or bool(changes.hits and seen["may_edit"].strength)
        return is_meant and not seen["leaves_files_alone"].strength
    may_write = "Write" in seen.skill.tools and seen["described_as_edit"].strength
    return bool(changes.hits or seen["may_edit"].strength or may_write)
