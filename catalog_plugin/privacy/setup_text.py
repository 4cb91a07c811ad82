"""Hides the values under `env` and `headers` in YAML, line for line.

It goes by indentation, since YAML that does not parse is shown too.
"""

import re

from catalog_plugin.core.words import HIDDEN

_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_WITHHELD_KEY = re.compile(r"""(?:^[ \t-]*|[{,] ?)(["']?(?:env|headers)["']?[ \t]*:)""")
_NAME_AND_VALUE = re.compile(r"""([ \t]*(?:["']?[\w-]+["']?:(?!\S))?)(.*)""")
_ONLY_A_VARIABLE = re.compile(r"""\s*["']?(?:Bearer |Basic |token )?\$(?:\w+|\{[\w.]+\})["']?\s*""")


def is_only_a_variable(value: str) -> bool:
    return bool(_ONLY_A_VARIABLE.fullmatch(value))


def without_values_in_file(text: str) -> str:
    """Treats a Markdown file up to the end of what is meant as its frontmatter."""
    fences = [found.start() for found in _FENCE.finditer(text)]
    end = [*fences, len(text)][1] if fences else 0
    return without_values(text[:end]) + text[end:]


def without_values(text: str) -> str:
    if "env" not in text and "headers" not in text:
        return text
    lines, hidden_below = [], None
    for line in text.split("\n"):
        content = line.lstrip()
        # Neither a blank line nor a comment ends a block, however it is indented.
        is_inside = hidden_below is not None and (
            len(line) - len(content) > hidden_below or not content or content.startswith("#")
        )
        if is_inside:
            line = _NAME_AND_VALUE.sub(lambda found: _without_value(found[1], found[2]), line, count=1)
        elif key := _WITHHELD_KEY.search(line):
            is_left_open = line.count("{") > line.count("}")
            hidden_below = 0 if is_left_open else key.start(1)
            line = _without_value(line[: key.end()], line[key.end() :])
        else:
            hidden_below = None
        lines.append(line)
    return "\n".join(lines)


def _without_value(name: str, value: str) -> str:
    if is_only_a_variable(value) or not value.strip():
        return name + value
    return f"{name} {HIDDEN}"
