"""A first verdict from a few plain cues. Its accuracy is not measured, so it is never sure."""

import re
from collections.abc import Sequence

from catalog_plugin.model import Evidence, ForkVerdict, Obstacle, Source, SupportFile
from catalog_plugin.scan.outline import Outline

_OBSTACLES: tuple[tuple[Obstacle, str, str], ...] = (
    ("history", r"we discussed|this conversation|the plan above", "It works on the conversation."),
    ("interactive", r"^ask the user|wait for (?:approval|confirmation)", "It waits for the user."),
    ("continuity", r"from now on|rest of the session", "It must go on steering the conversation."),
    ("reference", r"^(?:best practices|conventions|core concepts)", "It is knowledge to apply."),
)


def judge(source: Source, outline: Outline, files: Sequence[SupportFile]) -> ForkVerdict:
    for reason, pattern, summary in _OBSTACLES:
        for block in outline.blocks:
            line = block.text.partition("\n")[0]
            if re.search(pattern, line.lower()):
                evidence = (Evidence(block.line, line[:200], reason),)
                return ForkVerdict("unsuitable", reason, summary, evidence, sure=False)
    if re.search(r"audit|review|research|report", source.readable_body[:600].lower()):
        return ForkVerdict("recommended", None, "It investigates and reports.", sure=False)
    return ForkVerdict("possible", None, "Nothing in it stands in the way of a fork.", sure=False)
