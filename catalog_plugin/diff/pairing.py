"""Which entries and findings of the base became which of the working tree, and which are left over."""

import posixpath
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from catalog_plugin.analysis.copies import LEAST_SHARE, telling_lines
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import Finding
from catalog_plugin.core.grouping import grouped

T = TypeVar("T")
_Entry = Skill | Agent
Pair = tuple[_Entry, _Entry]

_BOILERPLATE_FILES = 20  # a line that is in more files than this tells none of them apart


def take_pairs(old: list[T], new: list[T], *signs: Callable[[T], Hashable]) -> list[tuple[T, T]]:
    """Returns the items that agree in a sign, one for one, taken out of both lists. None matches nothing."""
    pairs = []
    for sign in signs:
        waiting = grouped((sign(old[index]), index) for index in reversed(range(len(old))))
        waiting.pop(None, None)
        matches = {
            index: waiting[found].pop() for index, found in enumerate(map(sign, new)) if waiting[found]
        }
        pairs += [(old[before], new[after]) for after, before in matches.items()]
        taken = set(matches.values())
        old[:] = [item for index, item in enumerate(old) if index not in taken]
        new[:] = [item for index, item in enumerate(new) if index not in matches]
    return pairs


def take_entry_pairs(old: list[_Entry], new: list[_Entry]) -> list[Pair]:
    """Returns the pairs, by the surest signs first. Removed entries stay in `old`, added ones in `new`."""
    pairs = take_pairs(
        old,
        new,
        lambda entry: (_is_agent(entry), entry.path),
        lambda entry: (_is_agent(entry), entry.name, entry.source.digest),
        lambda entry: (_is_agent(entry), entry.source.digest) if entry.source.digest else None,
        lambda entry: (_is_agent(entry), entry.label),
    )
    # Of several old ones that are like the same new one, the likest comes last, and stays.
    predecessors = {id(now): was for _, was, now in sorted(_likest(old, new), key=lambda found: found[0])}
    return pairs + take_pairs(old, new, lambda entry: id(predecessors.get(id(entry), entry)))


def _likest(old: Sequence[_Entry], new: Sequence[_Entry]) -> Iterator[tuple[float, _Entry, _Entry]]:
    """Yields a share, an old entry and the new one that shares most of its text, as git finds renames."""
    texts = [telling_lines(entry.source) for entry in new]
    sizes = [sum(map(len, lines)) for lines in texts]
    holders = grouped(((_is_agent(new[at]), line), at) for at, lines in enumerate(texts) for line in lines)
    for entry in old:
        lines = telling_lines(entry.source)
        size = sum(map(len, lines))
        shared: Counter[int] = Counter()
        for line in lines:
            if len(having_it := holders[_is_agent(entry), line]) <= _BOILERPLATE_FILES:
                shared.update(dict.fromkeys(having_it, len(line)))
        share, likest = max(((shared[at] / max(size, sizes[at]), at) for at in shared), default=(0, 0))
        if share >= LEAST_SHARE:
            yield share, entry, new[likest]


def _is_agent(entry: _Entry) -> bool:
    # A command can become a skill, but neither becomes an agent.
    return entry.kind == "agent"


def new_and_fixed(
    before: Catalog, after: Catalog, pairs: Sequence[Pair], is_on_one_side: Callable[[str], bool]
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    # A finding is also new if it affects something that it did not.
    old, new = (
        [effect for found in side.findings for effect in found.with_effects] for side in (before, after)
    )
    renamed = {was.path: now.path for was, now in pairs}
    entry_paths = {entry.path for entry in (*before.entries, *after.entries)}

    def likeness(finding: Finding) -> Hashable:
        # A manifest or a supporting file that has moved is known by its name.
        has_moved = finding.path not in entry_paths and is_on_one_side(finding.path)
        place = posixpath.basename(finding.path) if has_moved else renamed.get(finding.path, finding.path)
        return has_moved, place, finding.rule, finding.subject

    # The same line first, so that of two findings of one rule the right one is left over as new.
    take_pairs(old, new, lambda finding: (likeness(finding), finding.line), likeness)
    added = {finding.identity for finding in new}
    # A commit holds the pointer of every LFS file, fetched or not.
    gone = {finding.identity for finding in old if finding.rule != "lfs-pointer"}
    arisen = (f for f in after.findings if any(effect.identity in added for effect in f.with_effects))
    fixed = (f for f in before.findings if all(effect.identity in gone for effect in f.with_effects))
    return tuple(arisen), tuple(fixed)
