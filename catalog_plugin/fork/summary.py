"""Words a verdict as one sentence, from the signal that weighed most."""

from collections.abc import Mapping, Sequence

from catalog_plugin.fork.scoring import Decision

EMPTY = "The body is empty, so there is too little to judge."
OTHER_LANGUAGE = (
    "The verdict is unsure: the text is not in English, Japanese, Chinese or Russian, "
    "so its wording could not be read."
)
THIN = (
    "The verdict is unsure: nothing in the text clearly needs the conversation, or clearly gains from a fork."
)

_DESCRIBED_AS_GUIDE = "It presents itself as knowledge to apply"
_FINDINGS: Mapping[str, Mapping[str, str]] = {
    "reference": {
        "": "It reads as knowledge to apply",
        "described_as_knowledge": _DESCRIBED_AS_GUIDE,
        "headlined_as_knowledge": _DESCRIBED_AS_GUIDE,
        "opens_with_knowledge": _DESCRIBED_AS_GUIDE,
        "about_a_technology": "It explains how to use a tool or library",
        "triggered_by_topic": "It is guidance for other work",
        "background_knowledge": "It is background knowledge that Claude loads by itself",
        "guide_headings": "It is laid out as a guide",
        "gives_advice": "It lists rules to follow",
        "brief_rules": "It states facts or rules",
        "code_samples": "It teaches by code samples",
        "command_menu": "It is a menu of commands",
        "menu_headings": "It is a menu of commands or workflows",
        "script_menu": "It is a menu of scripts",
        "persona": "It describes a role to play",
    },
    "interactive": {
        "": "It asks the user questions as part of its work",
        "waits_for_user": "It waits for the user's answer or approval",
        "uses_question_tool": "It puts questions to the user with the question tool",
        "described_as_dialogue": "It describes itself as a dialogue with the user",
    },
    "history": {"": "It works on what was said or done earlier in the conversation"},
    "continuity": {
        "": "It sets a way of working for the rest of the conversation",
        "imposes_discipline": "It imposes a discipline on the work that follows",
    },
    "recommended": {
        "": "It is a self-contained investigation",
        "ends_in_report": "It is a self-contained task that ends in a report",
        "reads_widely": "It goes through many files or sources on its own",
        "grades_findings": "It is a self-contained assessment that ends in graded findings",
    },
}
_CONSEQUENCES = {
    "reference": " rather than one task, so a fork would have nothing to deliver",
    "interactive": ", and a fork cannot reach the user",
    "history": ", which a fork cannot see",
    "continuity": ", and a fork's instructions end with the fork",
    "recommended": ", so a fork would keep the working steps out of the conversation and return the answer",
}


def summary(decision: Decision, signals: Sequence[str], *, edits_files: bool) -> str:
    """`signals` are those that support the decision, most telling first."""
    if decision.verdict == "possible":
        sentence = _possible(signals, edits_files=edits_files)
    else:
        outcome = decision.reason or decision.verdict
        findings = _FINDINGS[outcome]
        sentence = findings.get(signals[0] if signals else "", findings[""]) + _CONSEQUENCES[outcome]
    return f"{sentence}." if decision.sure else f"{sentence}; the evidence is thin, so the verdict is unsure."


def _possible(signals: Sequence[str], *, edits_files: bool) -> str:
    if "ends_in_report" in signals[:1] or "described_as_investigation" in signals[:1]:
        return "It could work and report from a fork, but the gain is not clear"
    if edits_files:
        return "It would work in a fork, but it changes files, and the conversation would not see how"
    if "has_side_effects" in signals:
        return "It would work in a fork, but its side effects would happen out of sight"
    if "runs_a_script" in signals:
        return (
            "It would work in a fork, but it mostly runs a script, so there is little to keep out of context"
        )
    return "It would work in a fork, but shows little bulky work to keep out of the conversation"
