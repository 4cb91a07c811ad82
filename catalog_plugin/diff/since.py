"""Finds what has changed since a git ref, in the sources that lie in the current repository."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.findings import worst_first
from catalog_plugin.core.git import Commit, merge_base
from catalog_plugin.core.project import Base, Project
from catalog_plugin.diff.compare import compare
from catalog_plugin.diff.files import ComparedFiles
from catalog_plugin.diff.leftovers import with_leftovers
from catalog_plugin.diff.model import APPROVAL_PREFIX, STATUSES, Change, Changes, Grant, digest
from catalog_plugin.diff.options import OptionsChange, compare_options
from catalog_plugin.diff.pairing import new_and_fixed, take_entry_pairs
from catalog_plugin.diff.setup import with_moves_folded
from catalog_plugin.diff.unseen import loading_grants, strict_project, with_unseen_grants
from catalog_plugin.diff.withholding import hidden_changes
from catalog_plugin.privacy.search import Unmasked


def changes_since(base: str, project: Project, now: Unmasked, load: Callable[[Project], Unmasked]) -> Changes:
    """Returns them with their credentials hidden. `now` is what `load` made of the project."""

    def compared(read_as: Project) -> tuple[Changes, Unmasked, Unmasked]:
        after = now if read_as == project else load(read_as)
        before = load(_at_commits(read_as, commits, after.catalog))
        parts = list(_each_repository(project, commits, before, after, replace(options, compared=read_as)))
        others = tuple(part.name for part in project.parts if part.name not in commits)
        return _joined(parts, options, others), before, after

    commit = merge_base(project.root, base)
    options = compare_options(project, commit)
    with ExitStack() as cleanup:
        commits = {
            part.name: Commit(part.root, commit, cleanup) for part in project.parts if part.top == project.top
        }
        shown, before, after = compared(options.compared)
        secrets, strict = after.secrets.plus(before.secrets.values), shown
        if whole := strict_project(options, shown, after.catalog, commits):
            strict, _, everything = compared(whole)
            secrets = secrets.plus(everything.secrets.values)
        changes = with_unseen_grants(shown, strict, project, options, after.catalog)
        changes = with_moves_folded(with_leftovers(changes, project, before, after))
        approval = _approval_label([*changes.grants, *loading_grants(strict)]) if changes.grants else None
        return replace(hidden_changes(changes, secrets), base=base, commit=commit, approval=approval)


def _approval_label(grants: Iterable[tuple[Grant, Change]]) -> str:
    """Returns a name that only these very grants have, wherever in their files they stand."""
    parts = {(c.repository, grant.kind, grant.path, grant.is_removal, grant.content) for grant, c in grants}
    # A label has 50 characters at most. Fewer digits would let an author prepare two branches with one name.
    return APPROVAL_PREFIX + digest(*sorted(parts))[:32]


def _at_commits(project: Project, commits: Mapping[str, Commit], today: Catalog) -> Project:
    parts = []
    for part, catalog in zip(project.parts, today.parts, strict=True):
        in_use = frozenset(
            (*(entry.path for entry in catalog.entries), *(p.manifest for p in catalog.plugins))
        )
        parts.append(replace(part, base=Base(commits[part.name], in_use)) if part.name in commits else part)
    return project.with_parts(parts)


def _each_repository(
    project: Project, commits: Mapping[str, Commit], before: Unmasked, after: Unmasked, options: OptionsChange
) -> Iterator[Changes]:
    sides = zip(project.parts, options.compared.parts, before.catalog.parts, after.catalog.parts, strict=True)
    for part, compared, was, now in sides:
        if commit := commits.get(part.name):
            scans = before.survey.scans[part.name], after.survey.scans[part.name]
            exclude = options.excluded_before[part.name], part.options.exclude, compared.options.exclude
            yield compare(was, now, ComparedFiles(commit, *scans, exclude), part.options)
        else:
            # Another repository has the same files on both sides, so this branch caused what differs.
            pairs = take_entry_pairs(list(was.entries), list(now.entries))
            new, fixed = new_and_fixed(was, now, pairs, lambda path: False)
            yield Changes(new_findings=new, fixed_findings=fixed)


def _joined(parts: Sequence[Changes], options: OptionsChange, not_compared: tuple[str, ...]) -> Changes:
    foreign = f"Not compared, since they are no part of this git repository: `{'`, `'.join(not_compared)}`."
    entries = [change for part in parts for change in part.entries]
    return Changes(
        setup=(*filter(None, [options.change]), *(change for part in parts for change in part.setup)),
        entries=tuple(sorted(entries, key=lambda c: (STATUSES.index(c.status), c.name.casefold(), c.path))),
        new_findings=worst_first(found for part in parts for found in part.new_findings),
        excluded_findings=tuple(found for part in parts for found in part.excluded_findings),
        fixed_findings=worst_first(found for part in parts for found in part.fixed_findings),
        always_on_before=sum(part.always_on_before for part in parts),
        always_on_after=sum(part.always_on_after for part in parts),
        fell_off=tuple(skill for part in parts for skill in part.fell_off),
        returned=tuple(skill for part in parts for skill in part.returned),
        gaps=(
            *options.gaps,
            *([foreign] if not_compared else []),
            *(gap for part in parts for gap in part.gaps),
        ),
        not_compared=not_compared,
    )
