"""Finds the corrections that can be made together, by checking a draft that has them, and saves it."""

import difflib
import io
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from catalog_plugin.check.fix_drafts import drafted
from catalog_plugin.core import git
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.findings import FileRepair, Finding, RefusedEdit, Repair, Risk, RuleName, flattened
from catalog_plugin.core.git import RUNNABLE, records, run
from catalog_plugin.core.project import Draft
from catalog_plugin.core.saved_files import replace_file
from catalog_plugin.scan.tree import Node, Tree


def _save(root: Path, draft: Draft, originals: Mapping[str, bytes]) -> None:
    # `originals` are the contents that the draft was made from.
    tree = Tree(root)
    for path in sorted({*draft.contents, *draft.run_bits}):
        is_file = tree.find(path) == Node(path, path, "file")
        if not is_file or (path in originals and tree.read(path) != originals[path]):
            raise CatalogError(f"{root / path} changed while it was checked. Nothing was fixed: try again.")
    for path, content in draft.contents.items():
        replace_file(root / path, content)
    for path in sorted(draft.run_bits):
        _give_run_bit(root / path)


def _give_run_bit(file: Path) -> None:
    try:
        mode = file.stat().st_mode
        file.chmod(mode | (mode & 0o444) >> 2)
    except OSError as error:
        raise CatalogError(f"Cannot give {file} a run bit: {error.strerror}.") from None
    # Git's record is what others get, and Windows has no other. Its content there stays as it is.
    if git.top_level(file.parent):
        pattern = f":(literal){file.name}"
        for record in records(file.parent, "ls-files", "-z", "--stage", "--full-name", pattern):
            description, _, path = record.partition("\t")
            entry = f"{RUNNABLE} {description.partition(' ')[2]}\t{path}\0"
            run(file.parent, "update-index", "-z", "--index-info", given=os.fsencode(entry))


def _file_repairs(draft: Draft, originals: Mapping[str, bytes]) -> Iterator[FileRepair]:
    for path in sorted({*draft.contents, *draft.run_bits}):
        old, new = (
            [line.decode(errors="replace") for line in io.BytesIO(contents.get(path, b""))]
            for contents in (originals, draft.contents)
        )
        yield FileRepair(path, path in draft.run_bits, tuple(difflib.unified_diff(old, new))[2:])


_MOST_FOLLOW_UPS = 4
_Key = tuple[str, RuleName, str]
"""A finding's path, rule and subject, which outlast a moved line."""


class Examined(NamedTuple):
    """One repository, as a draft would leave it."""

    findings: tuple[Finding, ...]
    risks: Mapping[str, Risk]
    """Of the draft, by file."""


def _key(finding: Finding) -> _Key:
    return finding.path, finding.rule, finding.subject


class _State(NamedTuple):
    draft: Draft
    examined: Examined
    fixed: tuple[Finding, ...] = ()


class Trial:
    def __init__(
        self,
        root: Path,
        examine: Callable[[Draft], Examined],
        is_wanted: Callable[[Finding], bool],
        *,
        unsafe: bool,
    ) -> None:
        self._read, self._examine, self._is_wanted = cache(Tree(root).read), examine, is_wanted
        self._root, self._unsafe = root, unsafe

    def repair(self, *, saves: bool) -> Repair:
        """Returns what is mended once a pass makes nothing, which is all that a second run would do."""
        state, settled = _State(Draft(), self._examine(Draft())), None
        while state.draft != settled:  # A refused correction may do no harm once others are made.
            settled = state.draft
            refused: dict[_Key, RefusedEdit] = {}
            while batch := self._next_batch(state, refused):
                state, refusals = self._attempt(state, batch)
                refused |= {_key(refusal.finding): refusal for refusal in refusals}
        originals = {path: self._read(path) for path in state.draft.contents}
        if saves:
            _save(self._root, state.draft, originals)
        files = tuple(_file_repairs(state.draft, originals))
        left = filter(self._is_wanted, flattened(state.examined.findings))
        unsafe = 0 if self._unsafe else sum(bool(one.correction) and not one.has_safe_edit for one in left)
        return Repair(state.fixed, tuple(refused.values()), files, unsafe)

    def _next_batch(self, state: _State, refused: Container[_Key]) -> list[Finding]:
        wanted = filter(self._is_wanted, self._correctable(state.examined.findings))
        return [finding for finding in wanted if _key(finding) not in refused]

    def _attempt(self, state: _State, batch: list[Finding]) -> tuple[_State, list[RefusedEdit]]:
        """Returns the state with the batch or a part of it made, or else unchanged with some refusals."""
        after = self._made(state, batch)
        # A correction may uncover a fault that has a correction of its own.
        for _ in range(_MOST_FOLLOW_UPS):
            if uncovered := list(self._correctable(_added(state, after))):
                after = self._made(after, uncovered)
        raised = {found.path: found.rule for found in _added(state, after) if found.severity != "info"}
        risks = after.examined.risks
        harmed = {*raised, *risks}
        blamed = [one for one in batch if one.path in harmed] if harmed else _in_vain(batch, state, after)
        firsts = {found.path: found for found in reversed(blamed)}
        if len(firsts) < len(blamed):  # A correction is refused only when it was tried alone in its file.
            return self._attempt(state, list(firsts.values()))
        if blamed:
            return state, [RefusedEdit(one, raised.get(one.path), risks.get(one.path)) for one in blamed]
        if not harmed:
            return after, []
        if batch[1:]:  # The harm shows in another file, so its cause has to be sought.
            return self._attempt(state, batch[: len(batch) // 2])
        rule, risk = min(raised.values(), default=None), min(risks.values(), default=None)
        return state, [RefusedEdit(batch[0], rule, risk)]

    def _correctable(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        edits = (found for found in flattened(findings) if found.correction)
        return (found for found in edits if self._unsafe or found.has_safe_edit)

    def _made(self, state: _State, batch: list[Finding]) -> _State:
        draft, made = drafted(self._read, state.draft, batch)
        return _State(draft, self._examine(draft), (*state.fixed, *made))


def _counted(state: _State) -> Counter[_Key]:
    return Counter(map(_key, flattened(state.examined.findings)))


def _added(before: _State, after: _State) -> list[Finding]:
    added = _counted(after) - _counted(before)
    return [finding for finding in flattened(after.examined.findings) if _key(finding) in added]


def _in_vain(batch: list[Finding], before: _State, after: _State) -> list[Finding]:
    """Returns the findings that outlast their correction, which would else be made for ever."""
    made, gone = set(map(_key, after.fixed[len(before.fixed) :])), _counted(before) - _counted(after)
    return [found for found in batch if _key(found) not in gone and (_key(found) in made or not made)]
