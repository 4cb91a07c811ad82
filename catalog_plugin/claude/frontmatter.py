"""The one place that turns a frontmatter's keys into typed values, before and after an edit."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from catalog_plugin.claude import claude_code, fields
from catalog_plugin.claude.claude_code import FRONTMATTER_LINE
from catalog_plugin.core.advice import Edit
from catalog_plugin.core.source import Fields, Frontmatter, Source

IGNORE_KEY = "catalog-ignore"
VERDICT_KEY = "catalog-fork"
REASON_KEY = "catalog-fork-reason"
REPLACEMENT_KEY = "replaced-by"

_CONVERTERS: Mapping[object, Any] = {str: fields.text, bool: fields.is_true, tuple[str, ...]: fields.words}
_PLAIN_FIELDS = [
    (name, *get_args(hint))
    for name, hint in get_type_hints(Frontmatter, include_extras=True).items()
    if get_origin(hint) is Annotated
]
"""Each is an attribute's name, its type and its key."""


def typed(written: Fields) -> Frontmatter:
    metadata, context = fields.mapping(written.get("metadata")), written.get("context")
    booleans = ((key, fields.text(written[key])) for key in claude_code.SKILL_BOOLEANS if key in written)
    known_words = claude_code.TRUE_WORDS | claude_code.FALSE_WORDS
    tools = fields.words(written.get("tools"))
    has_all_tools = written.get("tools") in (None, "") or "*" in tools
    return Frontmatter(
        **{name: _CONVERTERS[kind](written[key]) for name, kind, key in _PLAIN_FIELDS if key in written},
        keys=tuple(written),
        filled_keys=frozenset(key for key, value in written.items() if value not in (None, "", [], {})),
        odd_booleans=tuple((key, word) for key, word in booleans if word.lower() not in known_words),
        argument_hint=_argument_hint(written.get("argument-hint")),
        model_invocable=not fields.is_true(written.get("disable-model-invocation")),
        context=context if isinstance(context, str | None) else fields.text(context),
        misplaced_fork=_misplaced_fork(written, metadata),
        tools=None if has_all_tools else tools,
        owner=_first_text(written, "owner", "author"),
        version=_first_text(written, "version"),
        tags=_tags(written),
        category=_first_text(written, "category"),
        deprecated=_deprecated(metadata),
        replaced_by=fields.text(metadata.get(REPLACEMENT_KEY)).removeprefix("/"),
        is_internal=fields.is_true(metadata.get("internal")),
        ignored_rules=fields.words(metadata.get(IGNORE_KEY)),
        fork_verdict=fields.text(metadata[VERDICT_KEY]) if VERDICT_KEY in metadata else None,
        fork_reason=fields.text(metadata.get(REASON_KEY)),
    )


def _misplaced_fork(written: Fields, metadata: Fields) -> Literal["metadata", "fork"] | None:
    if metadata.get("context") == "fork":
        return "metadata"
    return "fork" if written.get("fork") is True else None


def _argument_hint(hint: object) -> str:
    # `[folder]` is a YAML list, though nobody means it as one.
    if isinstance(hint, list):
        return f"[{', '.join(filter(None, map(fields.text, hint)))}]"
    return fields.text(hint)


def _deprecated(metadata: Fields) -> str | None:
    word = fields.text(metadata.get("deprecated"))
    if word.lower() in claude_code.FALSE_WORDS or not (word or metadata.get(REPLACEMENT_KEY)):
        return None
    return "" if fields.is_true(word) else word


def _values(written: Fields, *keys: str) -> list[object]:
    places = (fields.mapping(written.get("metadata")), written)
    return [place[key] for key in keys for place in places if place.get(key)]


def _first_text(written: Fields, *keys: str) -> str:
    texts = (
        fields.text(value) or fields.text(fields.mapping(value).get("name"))
        for value in _values(written, *keys)
    )
    return next(filter(None, texts), "")


def _tags(written: Fields) -> tuple[str, ...]:
    value = next(iter(_values(written, "tags", "keywords")), "")
    items = value if isinstance(value, list) else fields.text(value).strip("[]").split(",")
    return tuple(dict.fromkeys(filter(None, map(fields.text, items))))


_PLAIN_SCALAR = re.compile(r"(?!(?:true|false|null|yes|no|on|off)$)[a-z](?:[\w:.-]*\w)?", re.IGNORECASE)
_LONGEST_CONTEXT = 64


def field_line(key: str, value: str | bool) -> str:
    is_plain = isinstance(value, str) and _PLAIN_SCALAR.fullmatch(value)
    return f"{key}: {value if is_plain else json.dumps(value, ensure_ascii=False)}"


def set_lines(edit: Edit) -> str:
    return "\n".join(field_line(key, value) for key, value in edit.set.items())


def edited(source: Source, edit: Edit) -> Source:
    fields = {key: value for key, value in source.fields.items() if key not in edit.remove} | dict(edit.set)
    effect = typed(fields)
    return replace(source, fields=fields, declared=fields, effect=effect, intent=effect)


def difference(source: Source, edit: Edit) -> list[str]:
    """Returns lines that start with `+`, `-` or a space. A field that stays has only its first one."""
    lines = source.frontmatter.split("\n")
    starts = sorted((line - FRONTMATTER_LINE, key) for key, line in source.key_lines.items())
    shown = []
    for (start, key), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        written = lines[start:end]
        while written[1:] and (not written[-1].strip() or written[-1].startswith("#")):
            written.pop()
        if key in edit.remove or key in edit.set:
            shown += [f"-{line}" for line in written]
            shown += [f"+{field_line(key, edit.set[key])}"] if key in edit.set else []
        elif written:
            is_whole = len(written) == 1 and len(written[0]) <= _LONGEST_CONTEXT
            shown.append(f" {written[0]}" if is_whole else f" {written[0][:_LONGEST_CONTEXT]} …")
    shown += [f"-{key}: …" for key in edit.remove if key not in source.key_lines]
    shown += [f"+{field_line(key, value)}" for key, value in edit.set.items() if key not in source.key_lines]
    fence = " ---" if source.body_line > 1 else "+---"
    return [fence, *shown, fence]
