"""Signals from how a skill is invoked and what it may use."""

import re

from catalog_plugin.client import claude_code
from catalog_plugin.fork.reading import Hit, Reading
from catalog_plugin.fork.signals.base import NOTHING, Seen, signal

_ARGUMENT = re.compile(r"\$(?:ARGUMENTS|\{(?:input|file|selection)\b)")


def _from_field(skill: Reading, key: str, *, holds: bool, words: str = "") -> Seen:
    return Seen(1.0, [Hit(skill.source.line_of(key), words or key, key)]) if holds else NOTHING


@signal
def takes_arguments(skill: Reading) -> Seen:
    """It uses `$ARGUMENTS`, or declares arguments."""
    source = skill.source
    if found := _ARGUMENT.search(source.readable_body):
        line = source.body_line + source.readable_body.count("\n", 0, found.start())
        return Seen(1.0, [Hit(line, found[0].lower())])
    key = "arguments" if source.intent.arguments else "argument-hint"
    return _from_field(skill, key, holds=key in source.intent.filled_keys)


@signal
def command_file(skill: Reading) -> Seen:
    """It is a command file, which is more often an action than a skill is."""
    return Seen(
        float(
            "commands" in skill.source.path.split("/")[:-1]
            and not skill.source.path.endswith(claude_code.SKILL_FILE)
        )
    )


@signal
def typed_by_user(skill: Reading) -> Seen:
    """Only the user can invoke it, as is usual for actions."""
    return _from_field(skill, "disable-model-invocation", holds=not skill.source.intent.model_invocable)


@signal
def background_knowledge(skill: Reading) -> Seen:
    """The user cannot invoke it, or it loads by file path."""
    declared = skill.source.intent
    if declared.paths:
        return _from_field(skill, "paths", holds=True)
    return _from_field(skill, "user-invocable", holds=not declared.user_invocable)
