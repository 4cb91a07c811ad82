"""The wording by which a body tells Claude to invoke a skill or start an agent."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from catalog_plugin.analysis.passages import ILLUSTRATION, Passage

Firmness = Literal["literal", "ordered", "loose"]
"""`literal` goes to the tool as written. `ordered` must exist. `loose` counts only if it does."""


class Mention(NamedTuple):
    kind: Literal["skill", "agent"]
    name: str
    line: int
    firmness: Firmness


class _Form(NamedTuple):
    kind: Literal["skill", "agent"]
    cue: str
    """A passage without it, in lower case, is not searched."""
    firmness: Firmness
    """If the name is quoted."""
    pattern: re.Pattern[str]


_NAME = (
    r"""(?P<quote>[`"'])?/?(?P<name>[A-Za-z0-9][\w:-]{0,120}(?<![:-]))(?![\w:/{<$*-]{2}|[\w/{<$*-]|\.\w)"""
)
_QUOTED = rf"""{_NAME}(?: [^`"'\n]{{1,80}}(?=`))?[`"']?"""
_TYPE = rf"(?=`[A-Za-z0-9:-]{{1,120}}`)(?!`(?:model|prompt|description|isolation|name)`){_NAME}"
_TOOL = r"`?(?:Skill|SlashCommand)`? tool"
_INVOKE = r"\b(?:invoke|call|run|load|use|execute|follow|apply|activate|delegate to|hand off to)"
_START = r"\b(?:invoke|call|run|use|launch|spawn|start|dispatch|delegate (?:[\w ]{1,30} )?to|hand off to)"


def _form(kind: Literal["skill", "agent"], cue: str, firmness: Firmness, pattern: str) -> _Form:
    return _Form(kind, cue, firmness, re.compile(pattern, re.IGNORECASE | re.ASCII))


_FORMS = (
    _form("agent", "subagent_type", "literal", rf"""subagent_type[`"']?(?: ?[:=] ?| (?=[`"'])){_NAME}"""),
    _form("skill", "skill(", "literal", rf"(?-i:\bSkill)\((?:(?:skill|command|name) ?[=:] ?)?{_NAME}"),
    _form(
        "skill",
        " tool",
        "literal",
        rf"{_TOOL}(?::| with| to (?:invoke|call|run|load)| on"
        rf"| for)? \(?(?:the )?(?:`?skill`?[:=]? ?)?{_QUOTED}",
    ),
    _form("skill", "slashcommand", "literal", rf"SlashCommand`?: {_QUOTED}"),
    _form(
        "skill",
        " tool",
        "literal",
        rf"{_INVOKE} (?:the )?{_QUOTED}(?: skill| command)? (?:via|using|with|through) (?:the )?{_TOOL}",
    ),
    _form("agent", " tool", "literal", rf"`?(?:Agent|Task)`? tool (?:with|to {_START[2:]}) (?:the )?{_TYPE}"),
    _form("skill", "skill", "ordered", rf"{_INVOKE} (?:the )?{_QUOTED} skill\b(?!'|-)"),
    _form("skill", "skill", "ordered", rf"{_INVOKE} (?:the )?skill {_QUOTED}"),
    _form("skill", "sub-skill", "ordered", rf"sub-skill:? use {_QUOTED}"),
    _form("skill", "/", "ordered", rf"\b(?:invoke|call) (?=`/){_QUOTED}"),
    _form("skill", "/", "loose", rf"\b(?:invoke|call|run|execute|delegate to) (?=`?/){_QUOTED}"),
    _form("skill", ":", "loose", rf"{_INVOKE} (?=`?[\w-]{{1,60}}:\w){_QUOTED}"),
    _form("agent", "agent", "ordered", rf"{_START} the {_QUOTED} (?:sub-?)?agent\b(?!'|-)"),
    _form(
        "agent",
        "agent",
        "loose",
        rf"{_START} (?:(?:the|an?|\d[\d-]*|one|two|three) )?{_QUOTED} (?:sub-?)?agents?\b",
    ),
    _form("agent", "agent", "loose", rf"{_START} (?:the )?(?:sub-?)?agent {_QUOTED}"),
    _form(
        "agent", " tool", "loose", rf"{_START} {_QUOTED} (?:via|using|with) (?:the )?`?(?:Agent|Task)`? tool"
    ),
)
# Every form holds one of these words, and few passages do.
_KEY_WORDS = frozenset(
    re.findall(b"[a-z]{3,}", f"{_INVOKE} {_START} subagent skill tool slashcommand".encode())
)
_ONLY_LETTERS = bytes(byte if chr(byte).islower() and byte < 128 else 32 for byte in range(256))
_NO_ORDER = re.compile(
    r"\b(?:not|never|don't|no need|without|avoid|instead of|rather than"
    r"|they|users? (?:can|may|should|must|will)"
    r"|suggest\w*|recommend\w*|offer\w*|consider|prefer|can|could|may|might|to use|how to|tell|remind|advise"
    r"|(?:ask|prompt|direct|instruct)\w* (?:the user|user|them)|say|print|display)\b",
    re.IGNORECASE,
)
_IF_PRESENT = re.compile(
    r"\b(?:if|when|where|unless)\b[^.]{0,80}\b(?:available|installed|present|exists?|defined|have|has)\b"
    r"|\boptional|\binstead\b|\bfall(?:s| )? ?back",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"(?:^|[:-])(?:my|your|some|foo|bar|name|type|xxx?|example|[a-z])(?:$|:|-(?:skill|agent|plugin|name))"
    r"|^(?:skill|agent|plugin|subagent|string|str|none|null|the|an|one|any|use|from|see|same)$",
    re.IGNORECASE,
)
_PROGRAMS = ("python", "py", "typescript", "ts", "javascript", "js", "json", "jsonc")
_MOST_IN_A_PASSAGE = 200


def mentions(passages: Iterable[Passage]) -> tuple[Mention, ...]:
    """Of two readings of one place, the firmer."""
    found: dict[tuple[str, int], Mention] = {}
    for passage in passages:
        for mention in () if passage.is_example else _mentions_in(passage):
            found.setdefault((mention.name, mention.line), mention)
    return tuple(found.values())


def _mentions_in(passage: Passage) -> Iterator[Mention]:
    text = passage.text.replace("\n", " ") if passage.language is None else passage.text
    lower = text.lower()
    if _KEY_WORDS.isdisjoint(lower.encode(errors="replace").translate(_ONLY_LETTERS).split()):
        return
    for form in _FORMS:
        is_literal = form.firmness == "literal"
        if form.cue not in lower or not (is_literal or (passage.language is None and not passage.is_aside)):
            continue
        for match in islice(form.pattern.finditer(text), _MOST_IN_A_PASSAGE):
            before = passage.before(match.start())
            # `(use X)` points elsewhere, and `"Skill(X)"` is a permission rule.
            is_pointer = (
                before.endswith('"') if form.cue == "skill(" else not is_literal and before.endswith("(")
            )
            if not (is_pointer or _NO_ORDER.search(before) or ILLUSTRATION.search(before)):
                firmness = _firmness(form, match, passage, before + passage.after(match.start()))
                yield Mention(form.kind, match["name"], passage.line_at(match.start("name")), firmness)


def _firmness(form: _Form, match: re.Match[str], passage: Passage, sentence: str) -> Firmness:
    is_syntax = form.cue in ("subagent_type", "skill(")
    is_named = match["quote"] or is_syntax or ":" in match["name"]
    is_hedged = _IF_PRESENT.search(sentence) or _STAND_IN.search(match["name"])
    is_data = passage.language in _PROGRAMS or (passage.is_aside and form.kind == "skill")
    return form.firmness if is_named and not is_hedged and not is_data else "loose"
