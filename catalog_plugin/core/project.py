"""What to scan and with which options, and the site that shows it."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote

from catalog_plugin.core import git
from catalog_plugin.core.options import Options

Mermaid = Literal["fence", "script"] | None
"""How the host draws diagrams: through a custom fence of its theme, or with a script of its own."""


class Base(NamedTuple):
    """A commit that is scanned in place of the working tree."""

    commit: git.Commit
    in_use: frozenset[str]
    """Today's entries and manifests. `include` can bring in some that no commit has."""


@dataclass(frozen=True)
class Draft:
    """Changes that are read as if they had been saved, so that they can be tried first."""

    contents: Mapping[str, bytes] = field(default_factory=dict)
    run_bits: frozenset[str] = frozenset()
    """The files that gain one."""


@dataclass(frozen=True)
class Host:
    """What the catalog needs to know of the site that it joins."""

    directory_urls: bool = True
    repo_url: str | None = None
    edit_uri: str | None = None
    """As the user wrote it; MkDocs's default always says `master`."""
    docs_folder: Path | None = None
    mermaid: Mermaid = None
    page_urls: Mapping[str, str] = field(default_factory=dict)
    """Of its pages, by their path in the docs folder, where a plugin has moved them."""
    site_url: str | None = None
    language: str = "en"
    """As its theme spells it."""

    def page_url(self, path: str) -> str:
        folder, name = posixpath.split(posixpath.splitext(posixpath.normpath(path))[0])
        name = "index" if name == "README" else name
        below = f"{name}.html" if not self.directory_urls else "" if name == "index" else f"{name}/"
        return self.page_urls.get(path) or quote(posixpath.join(folder, below)) or "./"


@dataclass(frozen=True)
class Project:
    root: Path
    """The scanned folder, resolved. Under `sources`, a folder of the current repository."""
    options: Options = field(default_factory=Options)
    config_file: Path | None = None
    """The mkdocs.yml that enables the plugin."""
    host: Host = field(default_factory=Host)
    base: Base | None = None
    sources: tuple["Project", ...] = ()
    name: str = ""
    """Of one of those."""
    branch: str | None = None
    stands_alone: bool = False
    """It lies in the folder of a git repository that it is no part of."""
    draft: Draft = field(default_factory=Draft)
    heeds_ignores: bool = True
    """False to report what `metadata.catalog-ignore` silences too."""

    @property
    def parts(self) -> tuple["Project", ...]:
        """Returns one for each repository to scan."""
        return self.sources or (self,)

    def with_parts(self, parts: Sequence["Project"]) -> "Project":
        return replace(self, sources=tuple(parts)) if self.sources else parts[0]

    @property
    def top(self) -> Path | None:
        """Returns the top folder of its git repository."""
        return None if self.stands_alone else git.top_level(self.root)

    def source_uri(self, page: str) -> str:
        """Returns the Markdown path by which MkDocs knows a page of the catalog."""
        return self.file_url(f"{page}/index.md" if page else "index.md")

    def page_url(self, page: str) -> str:
        """Returns the address from the site's root."""
        return self.source_uri(page).removesuffix("index.md") + (
            "" if self.host.directory_urls else "index.html"
        )

    @property
    def templates(self) -> Path | None:
        """Returns the folder of overrides."""
        return (
            self.config_file.parent / self.options.templates
            if self.config_file and self.options.templates
            else None
        )

    def file_url(self, name: str) -> str:
        return f"{self.options.url_prefix}/{name}" if self.options.url_prefix else name
