"""What each owner answers for."""

from collections import Counter, UserDict
from collections.abc import Iterable
from dataclasses import dataclass

from catalog_plugin.analysis.addresses import Addresses, segment
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Skill, owners_in
from catalog_plugin.core.findings import Finding, worst_first
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import say

OWNERS_PAGE = "health/owners"


@dataclass(frozen=True)
class Owner:
    name: str
    """Empty for what nobody owns."""
    page: str
    other_pages: tuple[str, ...]
    """The addresses of its other spellings, which lead to its page."""
    entries: tuple[Skill | Agent, ...]
    findings: tuple[Finding, ...]
    """The most severe first."""

    @property
    def label(self) -> str:
        return self.name or say("No owner")

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity != "info"]

    @property
    def unreviewed(self) -> list[Skill]:
        return [
            entry for entry in self.entries if isinstance(entry, Skill) and entry.fork.basis == "estimate"
        ]

    @property
    def unused(self) -> list[Skill | Agent]:
        return [entry for entry in self.entries if entry.usage and entry.usage.is_unused]

    @property
    def of_unknown_use(self) -> list[Skill | Agent]:
        return [entry for entry in self.entries if not entry.usage or entry.usage.unknown_because]


class Owners(UserDict[str, Owner]):
    """Finds an owner by name, whatever its case, as git hosts do."""

    def __getitem__(self, name: str) -> Owner:
        return self.data[name.casefold()]

    def __contains__(self, name: object) -> bool:
        return str(name).casefold() in self.data

    def spelling(self, name: str) -> str:
        """Returns the name as the owner's page has it."""
        return self[name].name if name in self else name

    def named_in(self, written: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.spelling, owners_in(written))))


def owners_of(catalog: Catalog) -> Owners:
    """Returns them in order, with what nobody owns last. It is empty unless something has an owner."""
    ordered = worst_first(catalog.findings)
    parts = (part for finding in ordered for part in finding.with_effects)
    spellings = grouped((name.casefold(), name) for name in _names((*catalog.entries, *parts)))
    entries = grouped((key, entry) for entry in catalog.entries for key in _keys([entry]))
    findings = grouped((key, finding) for finding in ordered for key in _keys(finding.with_effects))
    owners, addresses = Owners(), Addresses()
    for key in sorted(spellings, key=lambda key: (not key, key)) if any(spellings) else ():
        page, *others = (addresses.claim(_address(name), name) for name in sorted(set(spellings[key])))
        ((name, _),) = Counter(spellings[key]).most_common(1)
        owners[key] = Owner(name, page, (*others,), (*entries[key],), (*findings[key],))
    return owners


def _names(owned: Iterable[Skill | Agent | Finding]) -> list[str]:
    return [name for thing in owned for name in owners_in(thing.owner) or [""]]


def _keys(owned: Iterable[Skill | Agent | Finding]) -> set[str]:
    return set(map(str.casefold, _names(owned)))


def _address(name: str) -> str:
    """A handle keeps a readable address, and a team's has a folder for its organisation."""
    steps = map(segment, name.removeprefix("@").split("/", 1)) if name else ["-"]
    return "/".join([OWNERS_PAGE, *steps])
