"""Plugins."""

from dataclasses import dataclass
from typing import NamedTuple


class PluginId(NamedTuple):
    """Two plugins can share a name, or a folder, but not both."""

    name: str
    root: str | None


@dataclass(frozen=True)
class Plugin:
    name: str
    manifest: str
    root: str | None
    """None for a remote plugin."""
    description: str = ""
    version: str = ""
    owner: str = ""
    install_id: str | None = None
    """`PLUGIN@MARKETPLACE`, if a marketplace offers it."""
    marketplace_root: str = ""
    remote: str | None = None
    installs: bool = True
    page: str = ""
    has_namesake: bool = False

    @property
    def id(self) -> PluginId:
        return PluginId(self.name, self.root)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.root or '.'})" if self.has_namesake else self.name
