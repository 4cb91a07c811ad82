"""Keeps the values of `env` and `headers`, and plain credentials, out of what is shown."""

import re

HIDDEN = "…"

_SECRET_NAME = r"[\w-]{0,40}(?:token|secret|password|passwd|api[_-]?key|access[_-]?key)"
_VALUE = r"""(?![$"']?\$)(?:"[^"\n]*"|'[^'\n]*'|[^\s"'&;|]+)"""
_IN_A_COMMAND = re.compile(
    rf"((?<![\w-]){_SECRET_NAME}=|(?<![\w-])--{_SECRET_NAME} (?!-)|[?&](?:key|sig|code)=){_VALUE}"
    r"""|((?<!\S)(?:-H|--header)[ =]["']?[\w-]{1,60}: ?|\bBearer )(?!(?:Bearer )?\$)(?:Bearer )?[^\s"']+"""
    r"|(://)[^\s/@]{1,200}(?=@)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"""["']?([\w-]+)["']?[ \t]*:""")
_RUNNING_FIELDS = ("hooks", "mcpServers", "mcp-servers", "mcp_servers")
_HIDDEN_KEY = re.compile(r"""(?<![\w-])["']?(?:env|headers)["']?[ \t]*:""")
_NAME_AND_VALUE = re.compile(r"""([ \t]*(?:["']?[\w-]+["']?:(?!\S))?)(.*)""")


def hidden_in_command(command: str) -> str:
    """A reference to a variable is no secret, and stays."""
    return _IN_A_COMMAND.sub(lambda found: next(filter(None, found.groups())) + HIDDEN, command)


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
