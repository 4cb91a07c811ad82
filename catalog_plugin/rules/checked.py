"""What a check gets to look at, and how it is registered."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from catalog_plugin.analysis.inspection import Inspection
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.config.options import Options
from catalog_plugin.model import Entry, Frontmatter, Problem, RuleName
from catalog_plugin.rules.server_names import ServerNames
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan

Key = TypeVar("Key")
EntryT = TypeVar("EntryT", bound=Entry, covariant=True)


@dataclass(frozen=True)
class Checked(Generic[EntryT]):
    entry: EntryT
    file: Named
    inspection: Inspection
    lookup: NameLookup
    scan: Scan
    servers: ServerNames
    options: Options

    @property
    def fields(self) -> Frontmatter:
        return self.file.source.effect

    def problem(self, rule: RuleName, at: str | int, message: str, fix: str, subject: str = "") -> Problem:
        """`at` is a frontmatter key or a line."""
        source = self.file.source
        line = source.line_of(at) if isinstance(at, str) else at
        return Problem(rule, source.path, line, message, fix, subject=subject)

    def at_lines(self, rule: RuleName, lines: Iterable[int], message: str, fix: str, subject: str) -> Problem:
        """One finding for a fault that recurs, with all its places."""
        first, *others = sorted(set(lines))
        also = f" Also on line{'s' * (len(others) > 1)} {', '.join(map(str, others))}." if others else ""
        return self.problem(rule, first, message + also, fix, subject)


def lines_by(places: Iterable[tuple[int, Key]]) -> dict[Key, list[int]]:
    lines: dict[Key, list[int]] = {}
    for line, key in places:
        lines.setdefault(key, []).append(line)
    return lines


Check = Callable[[Checked[Any]], Iterator[Problem]]
SKILL_CHECKS: list[Check] = []
AGENT_CHECKS: list[Check] = []


def on_skills(check: Check) -> Check:
    SKILL_CHECKS.append(check)
    return check


def on_agents(check: Check) -> Check:
    AGENT_CHECKS.append(check)
    return check
