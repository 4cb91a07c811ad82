"""Frontmatter values, converted as Claude Code converts them."""

import re
from collections.abc import Mapping

from catalog_plugin.claude import claude_code
from catalog_plugin.core.source import Fields


class Numeral(str):
    """A number in YAML. It stays as written, so that `version: 1.10` is not shown as 1.1."""


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Numeral) and not isinstance(value, bool)


def text(value: object) -> str:
    """Returns a scalar as text, and an empty one for anything else."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).strip() if isinstance(value, str | int | float) else ""


def is_true(value: object) -> bool:
    return text(value).lower() in claude_code.TRUE_WORDS


def mapping(value: object) -> Fields:
    return value if isinstance(value, Mapping) else {}


def words(value: object) -> tuple[str, ...]:
    """Returns the words of a list or a string, split on commas and spaces outside parentheses."""
    found: list[str] = []
    for item in value if isinstance(value, list) else [value]:
        written, depth, start = text(item), 0, 0
        for mark in re.finditer(r"[(), \t\n]", written):
            if mark[0] in "()":
                depth = depth + 1 if mark[0] == "(" else max(depth - 1, 0)
            elif not depth:
                found.append(written[start : mark.start()])
                start = mark.end()
        found.append(written[start:].strip())
    return tuple(dict.fromkeys(filter(None, found)))


def tool_name(rule: str) -> str:
    """Returns `Bash` for `Bash(git add *)`."""
    name = rule.partition("(")[0]
    return claude_code.RENAMED_TOOLS.get(name, name)
