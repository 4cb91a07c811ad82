"""Tells a shell command that only reads from any other."""

import re

SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell"})

_READING_PROGRAMS = """cat cd cut date diff dirname basename du echo egrep fd file find grep head jq ls
    printf pwd rg sort stat tail test tr tree true uniq wc which"""
_READS = re.compile(
    rf"(?:{'|'.join(_READING_PROGRAMS.split())}|git (?:diff|log|show|status"
    r"|blame|grep|ls-files|rev-parse|merge-base"
    r"|shortlog|branch --show-current)|gh (?:pr|issue|repo|run) (?:view|list|diff|checks))(?![\w-])"
)
_QUOTED = re.compile(r"'[^'\n]*'|\"[^\"$`\n]*\"|(?<!\S)#.*|\d?>\s*(?:/dev/null|&\d)|<[\w -]{1,40}>|\\\n|\\.")
_WRITES_ANYWAY = re.compile(r">| -(?:exec|delete|o|x)\b|--output|--exec")
_SEPARATOR = re.compile(r"[|&;\n`]+|\$\(")
_PROGRAM = re.compile(
    r"(?:\./|\$\{?CLAUDE_\w+\}?/)\S+\.(?:sh|py|js)\b"
    r"|(?:npm|npx|pnpm|yarn|bun|node|python3?|pip|uv|uvx|pytest|make|cargo|go|mvn|gradle|dotnet|docker|bash|sh"
    r"|git|gh|curl|terraform|kubectl|mkdir|rm|mv|cp|touch|sed) [\w$./\"-]"
)


def only_reads(script: str) -> bool:
    bare = _QUOTED.sub(" ", script)
    commands = filter(None, (command.strip(' $")') for command in _SEPARATOR.split(bare)))
    return not _WRITES_ANYWAY.search(bare) and all(map(_READS.match, commands))


def is_command(code: str) -> bool:
    """For code that no fence names as shell."""
    return bool(_PROGRAM.match(code.strip()))
