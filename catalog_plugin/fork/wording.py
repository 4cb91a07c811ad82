"""A verdict's one sentence, and the plain label on each quotation."""

from collections.abc import Mapping, Sequence

from catalog_plugin.fork.scoring import Decision
from catalog_plugin.model import Obstacle, Sign

EMPTY = "The body is empty, so there is too little to judge."
OTHER_LANGUAGE = (
    "The verdict is unsure: the text is not in English, Japanese, Chinese or Russian, "
    "so its wording could not be read."
)
THIN = (
    "The verdict is unsure: nothing in the text clearly needs the conversation, or clearly gains from a fork."
)
DOUBTS: Mapping[Obstacle, str] = {
    "interactive": "The verdict is unsure: it may stop to ask someone, which a fork cannot do.",
    "history": "The verdict is unsure: it may rely on the conversation, which a fork cannot see.",
    "continuity": (
        "The verdict is unsure: it may have to go on steering the conversation, which a fork cannot do."
    ),
}
INHERITED: Mapping[Obstacle, str] = {
    "interactive": "It follows instructions elsewhere that ask the user, and a fork cannot reach the user.",
    "history": "It follows instructions elsewhere that work on the conversation, which a fork cannot see.",
}
DECLARES_ASKING = "The verdict is unsure: it pre-approves `AskUserQuestion`, and a fork cannot ask."
LACKS_TOOL = "It needs `{tool}`, which no fork has, so a fork is not recommended."

# Only a signal with a label is quoted. Names, headings and counts would show a reader nothing.
LABELS = {
    "purpose": "What it says it is for",
    "asks_user": "It asks the user",
    "waits_for_user": "It waits for an answer",
    "scripted_questions": "A question for the user",
    "described_as_dialogue": "It calls itself a dialogue",
    "works_on_conversation": "It relies on the conversation",
    "described_by_conversation": "It relies on the conversation",
    "lasts_beyond_task": "It applies from then on",
    "imposes_discipline": "It sets a way of working",
    "demands_tests_first": "It sets a way of working",
    "persona": "It casts Claude in a role",
    "headlined_as_knowledge": "It calls itself a guide",
    "triggered_by_topic": "It is meant for use during other work",
    "gives_advice": "A standing rule, not a step",
    "brief_rules": "A fact or rule, not a step",
    "brief_assignment": "The work that it orders",
    "gives_orders": "The work that it orders",
    "brief_inquiry": "It searches and reports",
    "promises_findings": "It promises findings",
    "mostly_investigates": "It searches and assesses",
    "reads_widely": "It reads many files or sources",
    "looks_up_in_files": "It looks the answer up in its own files",
    "grades_findings": "It grades what it finds",
    "leaves_files_alone": "It says that it changes nothing",
    "saves_files": "It saves its result",
    "changes_files": "It changes files",
    "has_side_effects": "It commits, sends or deploys",
    "opens_with_change": "It sets out to change something",
    "described_as_operation": "It carries out an operation",
    "described_as_craft": "It builds or manages something",
}
_SIGN_LABELS: Mapping[Obstacle, tuple[str, str]] = {
    "interactive": ("It may ask someone", "Line {line} of `{path}` may ask someone: “{text}”"),
    "history": (
        "It may rely on the conversation",
        "Line {line} of `{path}` may rely on the conversation: “{text}”",
    ),
    "continuity": ("It may apply from then on", "Line {line} of `{path}` may apply from then on: “{text}”"),
}
_SENTENCES: Mapping[str, Mapping[str, str]] = {
    "reference": {
        "": "It reads as knowledge to apply rather than one task, so a fork would have nothing to deliver.",
        "triggered_by_topic": "It is guidance for other work, so a fork would have nothing to deliver.",
        "background_knowledge": (
            "It is knowledge that Claude loads by itself, so a fork would have nothing to deliver."
        ),
        "guide_headings": (
            "It is laid out as a guide rather than one task, so a fork would have nothing to deliver."
        ),
        "brief_rules": (
            "It states facts or rules rather than one task, so a fork would have nothing to deliver."
        ),
        "persona": (
            "It describes a role to play rather than one task, so a fork would have nothing to deliver."
        ),
    },
    "interactive": {
        "": "It asks the user questions as part of its work, and a fork cannot reach the user.",
        "waits_for_user": "It waits for the user's answer or approval, and a fork cannot reach the user.",
        "described_as_dialogue": (
            "It describes itself as a dialogue with the user, and a fork cannot reach the user."
        ),
    },
    "history": {
        "": "It works on what was said or done earlier in the conversation, which a fork cannot see."
    },
    "continuity": {
        "": (
            "It sets a way of working for the rest of the conversation, and "
            "a fork's instructions end with the fork."
        ),
        "imposes_discipline": (
            "It imposes a discipline on later work, and a fork's instructions end with the fork."
        ),
    },
    "recommended": {
        "": (
            "It is a self-contained investigation, so a fork would keep "
            "the working steps out of the conversation."
        ),
        "looks_up_in_files": (
            "It looks an answer up in large files, and a fork would return the answer without them."
        ),
    },
    "possible": {
        "": "It would work in a fork, but shows little bulky work to keep out of the conversation.",
        "changes_files": (
            "It would work in a fork, but it changes files, and the conversation would not see how."
        ),
        "has_side_effects": "It would work in a fork, but its side effects would happen out of sight.",
        "runs_a_script": (
            "It would work in a fork, but it mostly runs a script, so there is little to keep apart."
        ),
    },
}
_UNSURE: Mapping[str, str] = {
    "reference": (
        "The verdict is unsure: it seems to be knowledge to apply, which gives a fork nothing to deliver."
    ),
    "possible": "The verdict is unsure: it reads like a task, but the signs that it suits a fork are mixed.",
    **{str(reason): sentence for reason, sentence in DOUBTS.items()},
}


def summary(decision: Decision, signals: Sequence[str]) -> str:
    """`signals` are those that support the decision, most telling first."""
    outcome = decision.reason or decision.verdict
    if not decision.sure:
        return _UNSURE[outcome]
    sentences = _SENTENCES[outcome]
    return sentences.get(signals[0] if signals else "", sentences[""])


def sign_label(reason: Obstacle, sign: Sign) -> str:
    own, elsewhere = _SIGN_LABELS[reason]
    return elsewhere.format(line=sign.line, path=sign.path, text=sign.text) if sign.via else own
