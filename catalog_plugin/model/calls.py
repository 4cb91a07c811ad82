"""The skills and agents that a body invokes."""

from dataclasses import dataclass
from typing import Literal

CallFault = Literal["absent", "misnamed", "closed"]


@dataclass(frozen=True)
class Call:
    kind: Literal["skill", "agent"]
    name: str
    """As written."""
    lines: tuple[int, ...]
    key: str | None = None
    """None for one that is built in, comes from elsewhere or is absent."""
    fault: CallFault | None = None
    meant: str | None = None
    """For a name that fails, the one that would work."""
