"""The result of a comparison, as values. `wording.py` puts them into words."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from catalog_plugin.core.entries import Agent, Mention, Skill
from catalog_plugin.core.findings import Finding
from catalog_plugin.core.plugins import Declaration, Plugin
from catalog_plugin.core.repositories import key_of
from catalog_plugin.diff.facts import Detail
from catalog_plugin.diff.gate import Power

Status = Literal["added", "removed", "renamed", "changed"]
STATUSES: tuple[Status, ...] = ("added", "removed", "renamed", "changed")
APPROVAL_PREFIX = "grants-approved-"


class Grant(NamedTuple):
    """Something that now runs, or may, without anyone being asked, or a restriction that is gone."""

    kind: Power
    subject: Declaration | str | None
    """None where it lies in a file that is excluded or ignored."""
    path: str
    line: int = 1
    is_removal: bool = False
    content: str = ""
    """A digest of all that it grants, hidden values and the text of scripts included."""

    @property
    def lifts(self) -> bool:
        """Returns whether it takes something away, rather than letting something new run."""
        return self.is_removal or self.kind == "lifted restriction"


def status_of(before: object, after: object, *, is_renamed: bool = False) -> Status:
    if before and after:
        return "renamed" if is_renamed else "changed"
    return "added" if after else "removed"


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()


@dataclass(frozen=True)
class FileChange:
    status: Status
    name: str
    """For a supporting file its path from the skill's folder, else from the root."""
    path: str
    texts: tuple[str, str] | None
    """Before and after. None where they may not, or cannot, be shown."""
    is_public: bool = False
    """The site shows its text. A script's may be in a report all the same, which only collaborators read."""
    is_script: bool = False
    lines: tuple[str, ...] = ()
    """Git's hunks for the texts."""


@dataclass(frozen=True)
class Change:
    status: Status
    kind: str
    """An entry's, or one of `plugin`, `project`, `instructions` and `options`."""
    name: str
    path: str = ""
    page: str | None = None
    details: tuple[Detail, ...] = ()
    """Empty for an added or removed entry."""
    grants: tuple[Grant, ...] = ()
    files: tuple[FileChange, ...] = ()
    """Those in its folder, and other scripts that it runs."""
    is_excluded: bool = False
    """By this very change, so it has no page."""
    repository: str = ""
    mentioned_in: tuple[Mention, ...] = ()
    """The files that still use a name or a path that it has lost."""

    @property
    def anchor(self) -> str:
        key = key_of(self.repository, self.path)
        ending = hashlib.sha256(f"{self.kind} {self.name} {key}".encode()).hexdigest()[:6]
        return "-".join([*re.findall(r"[a-z0-9]+", self.name.lower())[:8], ending])


@dataclass(frozen=True, kw_only=True)
class EntryChange(Change):
    entry: Skill | Agent
    """As it is now, or as it last was."""
    before: Skill | Agent | None
    after: Skill | Agent | None
    main_file: FileChange | None
    is_private: bool
    """Either side excludes or ignores it, so none of its text is shown."""

    @property
    def is_indirect(self) -> bool:
        """Returns whether the cause lies in other files, such as a renamed agent."""
        return bool(self.before and self.after and self.before.path == self.after.path) and not (
            self.main_file or self.files
        )

    @property
    def is_edited(self) -> bool:
        """Returns whether its files differ, or their place within their plugin does."""
        places = {
            side and side.path.removeprefix(f"{side.plugin_root}/") for side in (self.before, self.after)
        }
        return bool(self.main_file or self.files or len(places) > 1)


@dataclass(frozen=True)
class SetupChange(Change):
    """To something other than a skill or an agent."""

    before: Plugin | None = None
    notes: tuple[str, ...] = ()
    moved_along: int = 0
    """How many skills and agents only followed a plugin to its new name or folder. They are not listed."""


@dataclass(frozen=True)
class Changes:
    base: str = ""
    """The ref as it was given."""
    commit: str = ""
    """Its merge base with HEAD."""
    setup: tuple[SetupChange, ...] = ()
    entries: tuple[EntryChange, ...] = ()
    """Added, removed, renamed, then changed."""
    new_findings: tuple[Finding, ...] = ()
    excluded_findings: tuple[Finding, ...] = ()
    """New ones in files that the branch excludes. They are for the gate, and leave it only as grants."""
    silenced: int = 0
    """How many grants are for new findings that the branch silences or lowers."""
    fixed_findings: tuple[Finding, ...] = ()
    """With the paths and lines of the base."""
    always_on_before: int = 0
    always_on_after: int = 0
    """Tokens of every skill, agent and instruction file that loads, before the listing's budget."""
    fell_off: tuple[Skill, ...] = ()
    """Skills whose description the listing's budget now cuts."""
    returned: tuple[Skill, ...] = ()
    gaps: tuple[str, ...] = ()
    """A sentence on each thing that could not be compared."""
    not_compared: tuple[str, ...] = ()
    """The sources that lie in other repositories."""
    approval: str | None = None
    """The label that approves the grants, if there are any."""

    @property
    def is_empty(self) -> bool:
        findings = self.new_findings or self.fixed_findings
        return not (self.setup or self.entries or findings or self.fell_off or self.returned)

    @property
    def every(self) -> list[Change]:
        return [*self.setup, *self.entries]

    @property
    def grants(self) -> list[tuple[Grant, Change]]:
        # What runs unprompted comes before what merely may.
        grants = [(grant, change) for change in self.every for grant in change.grants]
        return sorted(grants, key=lambda item: item[0].kind in ("tool", "permission"))
