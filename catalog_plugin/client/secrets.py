"""Keeps the values of `env` and `headers`, and plain credentials, out of what is shown."""

import hashlib
import json
import re
from collections.abc import Container, Mapping

from catalog_plugin.model import Fields, Value

HIDDEN = "…"

_SECRET_NAME = r"[\w-]{0,40}(?:token|secret|password|passwd|api[_-]?key|access[_-]?key)"
# A value with a variable or a command in it stays: it is no secret, and a reviewer has to see it.
_VALUE = r"""(?:"[^"$`\n]*"|'[^'\n]*'|[^\s"'&;|()$`]++(?![$`]))"""
_IN_A_COMMAND = re.compile(
    rf"((?<![\w-]){_SECRET_NAME}=|(?<![\w-])--{_SECRET_NAME} (?!-)|[?&](?:key|sig|code)=){_VALUE}"
    r"""|((?<!\S)(?:-H|--header)[ =]["']?[\w-]{1,60}: ?+(?:Bearer |Basic |token )?+|\bBearer )[\w.~+/=-]+"""
    r"|(://)[^\s/@$`;|&]{1,200}(?=@)",
    re.IGNORECASE,
)
_SECRET_KEY = re.compile(_SECRET_NAME, re.IGNORECASE)
_DEEPEST_SHOWN = 8
_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"""["']?([\w-]+)["']?[ \t]*:""")
_RUNNING_FIELDS = ("hooks", "mcpServers", "mcp-servers", "mcp_servers")
_HIDDEN_KEY = re.compile(r"""(?<![\w-])["']?(?:env|headers)["']?[ \t]*:""")
_NAME_AND_VALUE = re.compile(r"""([ \t]*(?:["']?[\w-]+["']?:(?!\S))?)(.*)""")


def hidden_in_command(command: str) -> str:
    return _IN_A_COMMAND.sub(lambda found: next(filter(None, found.groups())) + HIDDEN, command)


def fingerprint(value: object) -> str:
    """The same whatever the order of the keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()


def shown_values(data: Fields, *, but: Container[str]) -> dict[str, Value]:
    """One for each key, or for each inner key of an object."""
    values = {}
    for key, value in data.items():
        parts = value.items() if isinstance(value, Mapping) and value else [("", value)]
        for inner, item in parts if key not in but else ():
            shown = HIDDEN if _is_hidden(key) else _without_secrets(item, inner)
            text = shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)
            values[f"{key}.{inner}" if inner else key] = Value(text or '""', fingerprint(item))
    return values


def _is_hidden(key: str) -> bool:
    return key in ("env", "headers") or bool(_SECRET_KEY.fullmatch(key))


def _without_secrets(value: object, key: str = "", depth: int = 0) -> object:
    if _is_hidden(key) or depth > _DEEPEST_SHOWN:
        return HIDDEN
    if isinstance(value, Mapping):
        return {inner: _without_secrets(item, inner, depth + 1) for inner, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item, "", depth + 1) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return hidden_in_command(value) if isinstance(value, str) else value


def may_hold_secrets(json_text: str) -> bool:
    return '"env"' in json_text or '"headers"' in json_text


def hidden_in_file(text: str) -> str:
    """Of a Markdown file, up to the end of what is meant as its frontmatter."""
    fences = _FENCE.finditer(text)
    if next(fences, None) is None:
        return text
    end = closing.start() if (closing := next(fences, None)) else len(text)
    return hidden_in_frontmatter(text[:end]) + text[end:]


def hidden_in_frontmatter(text: str) -> str:
    """Line for line. It goes by indentation, since YAML that does not parse is shown too."""
    if not any(field in text for field in _RUNNING_FIELDS):
        return text
    lines, is_running, hidden_below = [], False, None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip())
        if field := _FIELD.match(line):
            is_running, hidden_below = field[1] in _RUNNING_FIELDS, None
        if hidden_below is not None and (indent > hidden_below or not line.strip()):
            line = _NAME_AND_VALUE.sub(lambda found: _without_value(found[1], found[2]), line, count=1)
        elif is_running and (key := _HIDDEN_KEY.search(line)):
            is_flow = "{" in line[: key.start()]
            hidden_below = 0 if is_flow else key.start()
            line = _without_value(hidden_in_command(line[: key.end()]), line[key.end() :])
        elif is_running:
            line, hidden_below = hidden_in_command(line), None
        lines.append(line)
    return "\n".join(lines)


def _without_value(name: str, value: str) -> str:
    return f"{name} {HIDDEN}" if value.strip() else name
