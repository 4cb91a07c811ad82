"""A comparison's values in words, and its grants in the formats of `check`."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from catalog_plugin.check.report import annotation
from catalog_plugin.core.plugins import Declaration
from catalog_plugin.core.terminal import one_line
from catalog_plugin.core.words import counted
from catalog_plugin.diff.declarations import is_in_a_list
from catalog_plugin.diff.facts import WITHHELD, Detail, declaration_text
from catalog_plugin.diff.model import APPROVAL_PREFIX, Changes, Grant, SetupChange


def row_of(detail: Detail) -> Detail:
    """Returns it with both sides in words."""
    before, after = (
        "" if side is None else detail.fact.value.word(side) for side in (detail.before, detail.after)
    )
    return detail._replace(
        before=before, after=f"{after} (a hidden value differs)" if before == after else after
    )


def grant_text(grant: Grant) -> str:
    subject = grant.subject
    if not isinstance(subject, Declaration):
        return subject or WITHHELD
    items = subject.value if is_in_a_list(subject) and isinstance(subject.value, list) else [subject.value]
    text = ", ".join(declaration_text(replace(subject, value=item)) for item in items)
    if subject.kind == "key" and grant.kind not in ("tool", "permission mode"):
        text = f"{subject.key.removeprefix('permissions.')}: {text}"
    is_plainly_gone = grant.kind == "lifted restriction" and subject.kind == "key"
    return f"{text} (removed)" if grant.is_removal and not is_plainly_gone else text


def moved_along(change: SetupChange) -> str:
    noun = "skills and agents" if change.moved_along > 1 else "skill or agent"
    return f" with its {change.moved_along:,} unchanged {noun}" if change.moved_along else ""


def approval_lines(changes: Changes, labels: Collection[str]) -> Iterator[str]:
    if any(label.startswith(APPROVAL_PREFIX) for label in labels):
        yield "An earlier approval has lapsed: the grants have changed since."
    yield f"To approve these very grants, a reviewer gives the pull request the label {changes.approval}"


def grant_lines(changes: Changes, prefixes: Mapping[str, str], *, for_github: bool) -> Iterator[str]:
    grants = changes.grants
    for grant, change in grants:
        path = prefixes.get(change.repository, "") + grant.path
        opening = f"Lifted in {change.name}" if grant.lifts else f"New in {change.name}, without asking"
        message = f"{opening}: {grant.kind}: {grant_text(grant)}"
        if for_github:
            yield annotation("error", path, grant.line, "grant", message)
        else:
            yield one_line(f"{path}:{grant.line}: {message}")
    if grants:
        yield f"{counted(len(grants), 'new grant')}: --fail-on-grants fails the check."
