"""Calls that the Skill or Agent tool will refuse."""

from collections.abc import Iterator

from catalog_plugin.model import Call, Entry, Problem
from catalog_plugin.rules.checked import Checked, on_agents, on_skills
from catalog_plugin.support.suggestions import hint


@on_skills
@on_agents
def broken_calls(checked: Checked[Entry]) -> Iterator[Problem]:
    for call in checked.entry.calls:
        if call.fault:
            yield checked.at_lines("broken-call", call.lines, *_explained(call), call.name)


def _explained(call: Call) -> tuple[str, str]:
    tool = call.kind.capitalize()
    if call.fault == "closed":
        return (
            f"`{call.name}` is closed to Claude, so the Skill tool refuses it.",
            f"Tell the user to type it instead, or let Claude invoke `{call.key}`.",
        )
    if call.fault == "misnamed":
        return (
            f"The {tool} tool refuses `{call.name}`: it takes only the full name.",
            f"Write `{call.meant}`.",
        )
    return (
        f"No {call.kind} `{call.name}` loads here, so the {tool} tool refuses it.{hint(call.meant)}",
        "Correct the name or remove the call. If users have it from elsewhere, "
        f"list it under `external_{call.kind}s`.",
    )
