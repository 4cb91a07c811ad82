"""The questions that lead to a way of running a skill."""

from dataclasses import dataclass

from catalog_plugin.analysis.advice_wording import worded
from catalog_plugin.client import claude_code
from catalog_plugin.model import Advice, Plan


@dataclass(frozen=True)
class Question:
    text: str
    answers: "tuple[tuple[str, Question | Advice], ...]"


_ACCESS = Question(
    "What does the work need?",
    (
        ("Only to read and search", worded(Plan("fork", claude_code.EXPLORE_AGENT))),
        ("To edit files", worded(Plan("fork", waits=True))),
        ("To run commands by the rules in CLAUDE.md", worded(Plan("fork"))),
        ("Its own model, tools or permissions", worded(Plan("fork", "your-agent"))),
    ),
)
_STEPS = Question(
    "Will you still need its working steps?",
    (
        (
            "Yes, or there are hardly any",
            worded(Plan("stay-inline", caveats=("hides-steps",))),
        ),
        ("No, only the answer", _ACCESS),
    ),
)
_CONVERSATION = Question(
    "Does it ask the user, or use the conversation?",
    (
        ("Yes", worded(Plan("stay-inline", caveats=("needs-conversation",)))),
        ("No, arguments are enough", _STEPS),
    ),
)
CHOOSER = Question(
    "What does the text hold?",
    (
        ("A task with an end", _CONVERSATION),
        ("Knowledge to apply", worded(Plan("preload", name="your-skill"))),
        ("A role for changing requests", worded(Plan("make-subagent", name="your-agent"))),
        (
            "A way of working from now on",
            worded(Plan("stay-inline", caveats=("steers",))),
        ),
    ),
)
