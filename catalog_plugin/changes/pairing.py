"""Which entry of the base became which entry of the working tree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from catalog_plugin.analysis.copies import LEAST_SHARE, telling_lines
from catalog_plugin.model import Agent, Skill

T = TypeVar("T")
Pair = tuple[Skill | Agent, Skill | Agent]

_BOILERPLATE_FILES = 20  # a line that is in more files than this tells none of them apart


def take_pairs(
    old: list[T],
    new: list[T],
    key: Callable[[T], Hashable],
    old_key: Callable[[T], Hashable] | None = None,
) -> list[tuple[T, T]]:
    """Moves the items with equal keys out of both lists, one for one. None matches nothing."""
    waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[(old_key or key)(old[index])].append(index)
    waiting.pop(None, None)
    matches = {waiting[found].pop(): index for index, found in enumerate(map(key, new)) if waiting[found]}
    return _take(old, new, matches)


def _take(old: list[T], new: list[T], matches: dict[int, int]) -> list[tuple[T, T]]:
    pairs = [(old[before], new[after]) for before, after in matches.items()]
    taken = set(matches.values())
    old[:] = [item for index, item in enumerate(old) if index not in matches]
    new[:] = [item for index, item in enumerate(new) if index not in taken]
    return pairs


def take_entry_pairs(old: list[Skill | Agent], new: list[Skill | Agent]) -> list[Pair]:
    """Leaves the removed entries in `old` and the added ones in `new`. The surest signs go first."""
    signs: Sequence[Callable[[Skill | Agent], Hashable]] = (
        lambda entry: (_is_agent(entry), entry.path),
        lambda entry: (_is_agent(entry), entry.name, entry.source.digest),
        lambda entry: (_is_agent(entry), entry.source.digest) if entry.source.digest else None,
        lambda entry: (_is_agent(entry), entry.label),
    )
    pairs = [pair for sign in signs for pair in take_pairs(old, new, sign)]
    matches: dict[int, int] = {}
    taken = set()
    for _, before, after in sorted(_similar(old, new), key=lambda match: (-match[0], match[1:])):
        if before not in matches and after not in taken:
            matches[before] = after
            taken.add(after)
    return pairs + _take(old, new, matches)


def _similar(old: Sequence[Skill | Agent], new: Sequence[Skill | Agent]) -> Iterator[tuple[float, int, int]]:
    """By the share of their text that is in common lines, as git finds renames."""
    old_lines = [telling_lines(entry.source) for entry in old]
    sizes = [sum(map(len, lines)) for lines in old_lines]
    holders = defaultdict(list)
    for before, lines in enumerate(old_lines):
        for line in lines:
            holders[line].append(before)
    for after, entry in enumerate(new):
        lines = telling_lines(entry.source)
        size = sum(map(len, lines))
        shared: Counter[int] = Counter()
        for line in lines:
            if len(holders[line]) <= _BOILERPLATE_FILES:
                shared.update(dict.fromkeys(holders[line], len(line)))
        for before, characters in shared.items():
            similarity = characters / max(size, sizes[before])
            if similarity >= LEAST_SHARE and _is_agent(old[before]) == _is_agent(entry):
                yield similarity, before, after


def _is_agent(entry: Skill | Agent) -> bool:
    """A command can become a skill, but neither becomes an agent."""
    return entry.kind == "agent"
