"""Runs Pygments's lexers faster, with the same tokens.

Pygments tries every rule of a state at every position, about a hundred for Python. Most can be ruled out by
the next character alone, and highlighting is the largest cost of a build.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pygments.lexer import Lexer, RegexLexer
from pygments.token import Error, Whitespace, _TokenType

Tokens = Iterable[tuple[int, _TokenType, str]]

_ASCII = frozenset(map(chr, range(128)))
_VISITS_WORTH_SORTING = 1000  # reading a state's patterns takes as long as trying them this often
_NOTHING = frozenset[str]()
_CATEGORIES = {
    f"CATEGORY_{negation}{name}": frozenset(filter(re.compile(escape).match, _ASCII))
    for name, letter in (("DIGIT", "d"), ("SPACE", "s"), ("WORD", "w"))
    for negation, escape in (("", rf"\{letter}"), ("NOT_", rf"\{letter.upper()}"))
}
# Python keeps its pattern parser private. Without it, lexers run as Pygments wrote them.
_PARSER: Any = getattr(re, "_parser", None)


def tokens(lexer: Lexer, code: str) -> Tokens:
    is_plain = type(lexer).get_tokens_unprocessed is RegexLexer.get_tokens_unprocessed
    return _run(lexer, code) if is_plain and _PARSER else lexer.get_tokens_unprocessed(code)


class _State(dict[str, list[Any]]):
    """A state's rules by the character that they could start with."""

    def __init__(self, rules: list[Any]) -> None:
        self._rules, self._visits = rules, 0

    def __missing__(self, character: str) -> list[Any]:
        self._visits += 1
        if self._visits < _VISITS_WORTH_SORTING or character not in _ASCII:
            return self._rules
        self[character] = [
            rule for rule in self._rules if character in _first_characters(getattr(rule[0], "__self__", None))
        ]
        return self[character]


@cache
def _state(lexer: Any, name: str) -> _State:
    return _State(lexer._tokens[name])


def _run(lexer: Lexer, code: str) -> Iterator[tuple[int, _TokenType, str]]:
    stack, position = ["root"], 0
    state = _state(lexer, "root")
    while True:
        character = code[position : position + 1]
        for match, action, move in state[character]:
            if found := match(code, position):
                if type(action) is _TokenType:
                    yield position, action, found[0]
                elif action:
                    yield from action(lexer, found)
                position = found.end()
                if move is not None:
                    _move(stack, move)
                    state = _state(lexer, stack[-1])
                break
        else:
            if not character:
                return
            if character == "\n":
                stack, state = ["root"], _state(lexer, "root")
            yield position, Whitespace if character == "\n" else Error, character
            position += 1


def _move(stack: list[str], move: int | str | tuple[str, ...]) -> None:
    for step in move if isinstance(move, tuple) else (move,):
        if isinstance(step, int) or step == "#pop":
            del stack[max(len(stack) + (step if isinstance(step, int) else -1), 1) :]
        else:
            stack.append(stack[-1] if step == "#push" else step)


@cache
def _first_characters(pattern: object) -> frozenset[str]:
    """Errs towards more: a rule that is kept needlessly only costs time."""
    if not isinstance(pattern, re.Pattern):
        return _ASCII
    first, may_be_empty = _first(_PARSER.parse(pattern.pattern, pattern.flags))
    if pattern.flags & re.IGNORECASE:
        first |= {character.swapcase() for character in first}
    return _ASCII if may_be_empty else first


def _first(sequence: Any) -> tuple[frozenset[str], bool]:
    """The characters that a sequence can start with, and whether it can match nothing."""
    first = _NOTHING
    for operation, value in sequence:
        name = str(operation)
        if name == "LITERAL":
            own, may_be_empty = frozenset(chr(value)), False
        elif name == "IN":
            own, may_be_empty = _members(value), False
        elif name == "BRANCH":
            branches = [_first(branch) for branch in value[1]]
            own, may_be_empty = _NOTHING.union(*(b[0] for b in branches)), any(b[1] for b in branches)
        elif name == "SUBPATTERN" and not value[1]:
            own, may_be_empty = _first(value[3])
        elif name in ("MAX_REPEAT", "MIN_REPEAT"):
            own, may_be_empty = _first(value[2])
            may_be_empty |= value[0] == 0
        elif name in ("AT", "ASSERT", "ASSERT_NOT"):
            own, may_be_empty = _NOTHING, True
        else:
            return _ASCII, False
        first |= own
        if not may_be_empty:
            return first, False
    return first, True


def _members(character_class: Any) -> frozenset[str]:
    members: set[str] = set()
    for operation, value in character_class:
        name = str(operation)
        if name == "LITERAL":
            members.add(chr(value))
        elif name == "RANGE":
            members.update(map(chr, range(value[0], min(value[1] + 1, 128))))
        elif name == "CATEGORY" and str(value) in _CATEGORIES:
            members |= _CATEGORIES[str(value)]
        elif name != "NEGATE":
            return _ASCII
    return _ASCII - members if str(character_class[0][0]) == "NEGATE" else frozenset(members)
