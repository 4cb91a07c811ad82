"""What a check gets to look at."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from catalog_plugin.analysis.inspection import Inspection
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.config.options import Options
from catalog_plugin.model import Entry, Fields, Problem
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan

EntryT = TypeVar("EntryT", bound=Entry, covariant=True)


@dataclass(frozen=True)
class Case(Generic[EntryT]):
    entry: EntryT
    file: Named
    inspection: Inspection
    plugin_root: str | None
    lookup: NameLookup
    scan: Scan
    options: Options

    @property
    def fields(self) -> Fields:
        return self.file.source.fields

    def problem(self, rule: str, at: str | int, message: str, fix: str) -> Problem:
        """`at` is a frontmatter key or a line."""
        source = self.file.source
        return Problem(rule, source.path, source.line_of(at) if isinstance(at, str) else at, message, fix)
