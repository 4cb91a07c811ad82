"""The questions that lead to a way of running a skill."""

from dataclasses import dataclass

from catalog_plugin.analysis import advice
from catalog_plugin.model import Advice


@dataclass(frozen=True)
class Question:
    text: str
    answers: "tuple[tuple[str, Question | Advice], ...]"


_ACCESS = Question(
    "What does the work need?",
    (
        ("Only to read and search", advice.fork_recipe("Explore", wait=False)),
        ("To edit files", advice.fork_recipe(None, wait=True)),
        ("To run commands by the rules in CLAUDE.md", advice.fork_recipe(None, wait=False)),
        ("Its own model, tools or permissions", advice.fork_recipe("your-agent", wait=False)),
    ),
)
_STEPS = Question(
    "Will you still need its working steps?",
    (
        (
            "Yes, or there are hardly any",
            advice.inline_recipe("A fork would hide the steps and save little."),
        ),
        ("No, only the answer", _ACCESS),
    ),
)
_CONVERSATION = Question(
    "Does it ask the user, or use the conversation?",
    (
        ("Yes", advice.inline_recipe("A fork cannot ask, and sees none of the conversation.")),
        ("No, arguments are enough", _STEPS),
    ),
)
CHOOSER = Question(
    "What does the text hold?",
    (
        ("A task with an end", _CONVERSATION),
        ("Knowledge to apply", advice.preload_recipe("your-skill")),
        ("A role for changing requests", advice.role_recipe("your-agent")),
        (
            "A way of working from now on",
            advice.inline_recipe("It has to stay in the conversation to steer it."),
        ),
    ),
)
