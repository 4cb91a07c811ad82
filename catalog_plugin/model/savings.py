"""Edits that would save tokens."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from catalog_plugin.model.advice import Edit
from catalog_plugin.model.repositories import InRepository, key_of


class Section(NamedTuple):
    title: str
    first_line: int
    last_line: int
    tokens: int
    move_to: str
    """A supporting file's path from the skill's folder."""


@dataclass(frozen=True)
class Saving(InRepository):
    kind: Literal["fork", "description", "body"]
    path: str
    tokens: int
    per: Literal["run", "conversation"]
    basis: Literal["measured", "assumed", "counted"]
    edit: Edit = field(default_factory=Edit)
    sections: tuple[Section, ...] = ()
    """To move out of the body."""

    @property
    def key(self) -> str:
        return key_of(self.repository, self.path)
