"""What the renderer hands to a site generator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from catalog_plugin.markdown.fragment import Heading


@dataclass(frozen=True)
class Content:
    html: str
    toc: Sequence[Heading] = ()
    """In plain text."""
    search: str = ""
    """HTML for the search index."""
    is_entry: bool = False
    """Skills and agents rank above the pages around them."""


@dataclass(frozen=True)
class PageSpec:
    page: str
    """Its folder below the URL prefix."""
    title: str
    """In plain text."""
    file: Path
    """What it is made from."""
    content: Callable[[], Content]
    parent: str | None = None
    """The page that stands for it in the navigation; None if it is there itself."""
    edit_url: str | None = None
