"""Grants in the formats of `check`."""

from collections.abc import Iterator, Mapping

from catalog_plugin.changes.model import Changes
from catalog_plugin.report.change_wording import grant_kind, grant_text
from catalog_plugin.report.findings import annotation
from catalog_plugin.report.terminal import one_line
from catalog_plugin.support.words import counted


def grant_lines(changes: Changes, prefixes: Mapping[str, str], *, for_github: bool) -> Iterator[str]:
    grants = changes.grants
    for grant, change in grants:
        path = prefixes.get(change.repository, "") + grant.path
        message = f"New in {change.name}, without asking: {grant_kind(grant)}: {grant_text(grant)}"
        if for_github:
            yield annotation("error", path, grant.line, "grant", message)
        else:
            yield one_line(f"{path}:{grant.line}: {message}")
    if grants:
        yield f"{counted(len(grants), 'new grant')}: --fail-on-grants fails the check."
