"""The skills and agents that a text names, and those that it invokes."""

from dataclasses import dataclass
from typing import Literal

from catalog_plugin.model.plugins import PluginId
from catalog_plugin.model.repositories import InRepository, key_of

CallFault = Literal["absent", "misnamed", "closed"]


@dataclass(frozen=True)
class Call:
    """A mention that plainly orders its target. That is a judgement of the wording."""

    kind: Literal["skill", "agent"]
    name: str
    """As written."""
    lines: tuple[int, ...]
    key: str | None = None
    """None for one that is built in, comes from elsewhere or is absent."""
    fault: CallFault | None = None
    meant: str | None = None
    """For a name that fails, the one that would work."""
    failing_lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Mention(InRepository):
    """The fact that a file names an entry."""

    path: str
    """Of the file."""
    lines: tuple[int, ...]
    name: str
    """As first written."""
    key: str
    """Of the entry."""
    by: str | None
    """The key of the entry that the file is part of, if any."""
    plugin_ids: tuple[PluginId, ...]
    """Those that the file comes with."""

    @property
    def file_key(self) -> str:
        return key_of(self.repository, self.path)
