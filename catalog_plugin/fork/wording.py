"""A verdict's one sentence, and the plain label on each quotation."""

from collections.abc import Mapping

from catalog_plugin.fork.scoring import Outcome
from catalog_plugin.model import Obstacle, Sign

EMPTY = "The body is empty, so there is too little to judge."
OTHER_LANGUAGE = "The text is not in English, Japanese, Chinese or Russian, so its wording could not be read."
DOUBTS: Mapping[Obstacle, str] = {
    "interactive": "It may stop to ask someone, which a fork cannot do.",
    "history": "It may rely on the conversation, which a fork cannot see.",
    "continuity": ("It may have to go on steering the conversation, which a fork cannot do."),
}
INHERITED: Mapping[Obstacle, str] = {
    "interactive": "It seems to follow instructions that ask the user, and a fork cannot reach the user.",
    "history": "It seems to follow instructions that work on the conversation, which a fork cannot see.",
}
LACKS_TOOL = "It needs `{tool}`, which no fork has, so a fork is not recommended."

# Only a signal with a label is quoted. Names, headings and counts would show a reader nothing.
LABELS = {
    "purpose": "What it says it is for",
    "asks_user": "It asks the user",
    "waits_for_user": "It waits for an answer",
    "works_on_conversation": "It relies on the conversation",
    "lasts_beyond_task": "It applies from then on",
    "imposes_discipline": "It sets a way of working",
    "demands_tests_first": "It sets a way of working",
    "persona": "It casts Claude in a role",
    "headlined_as_knowledge": "It calls itself a guide",
    "triggered_by_topic": "It is meant for use during other work",
    "gives_advice": "A standing rule, not a step",
    "gives_orders": "The work that it orders",
    "brief_inquiry": "It searches and reports",
    "promises_findings": "It promises findings",
    "mostly_investigates": "It searches and assesses",
    "reads_widely": "It reads many files or sources",
    "looks_up_in_files": "It looks the answer up in its own files",
    "grades_findings": "It grades what it finds",
    "saves_files": "It saves its result",
    "changes_files": "It changes files",
    "opens_with_change": "It sets out to change something",
}
_SIGN_LABELS: Mapping[Obstacle, tuple[str, str]] = {
    "interactive": ("It may ask someone", "Line {line} of `{path}` may ask someone: “{text}”"),
    "history": (
        "It may rely on the conversation",
        "Line {line} of `{path}` may rely on the conversation: “{text}”",
    ),
    "continuity": ("It may apply from then on", "Line {line} of `{path}` may apply from then on: “{text}”"),
}
SUMMARIES: Mapping[Outcome, str] = {
    "recommended": "It reads like a self-contained investigation, whose working steps a fork would keep out.",
    "possible": "It reads like a task that could run in a fork, with little bulky work to keep out.",
    "reference": "It reads like knowledge to apply, not one task, so a fork would have nothing to deliver.",
    "interactive": "It seems to ask the user, or wait for them, and a fork cannot reach the user.",
    "history": "It seems to work on what was said earlier in the conversation, which a fork cannot see.",
    "continuity": "It seems to set a way of working for the rest of the conversation, as no fork can.",
}
STATE_AN_OBSTACLE = ("asks_user", "waits_for_user", "works_on_conversation", "lasts_beyond_task")
"""These are quoted even where the sentence is very short."""


def sign_label(reason: Obstacle, sign: Sign) -> str:
    own, elsewhere = _SIGN_LABELS[reason]
    return elsewhere.format(line=sign.line, path=sign.path, text=sign.text) if sign.via else own
