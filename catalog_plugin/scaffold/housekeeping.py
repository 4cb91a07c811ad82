"""What a repository needs beside the workflows: an ignored site folder, and updates for the actions."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from catalog_plugin.git.worktree import is_ignored
from catalog_plugin.support.errors import CatalogError

DEPENDABOT_FILES = (".github/dependabot.yml", ".github/dependabot.yaml")
_ACTION_UPDATES = """\
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    groups:
      actions:
        patterns: ["*"]
"""


def dependabot_files(top: Path) -> dict[Path, bytes]:
    if any((top / name).exists() for name in DEPENDABOT_FILES):
        return {}
    return {top / DEPENDABOT_FILES[0]: f"version: 2\nupdates:\n{_ACTION_UPDATES}".encode()}


def dependabot_steps(top: Path) -> Iterator[str]:
    for name in DEPENDABOT_FILES:
        if (top / name).is_file() and b"github-actions" not in (top / name).read_bytes():
            lines = textwrap.indent(_ACTION_UPDATES, "  ")
            yield f"To keep the workflows' actions current, add this under `updates` in {name}:\n\n{lines}"


def ignore_site(top: Path, site: Path) -> Path | None:
    """Returns the .gitignore, if a line had to be added to it."""
    file, line = site.parent / ".gitignore", f"/{site.name}/".encode()
    is_ours = site.is_relative_to(top) and site.parent.is_dir() and not file.is_symlink()
    if not is_ours or is_ignored(top, site / "index.html"):
        return None
    try:
        before = file.read_bytes() if file.exists() else b""
        if line in before.splitlines():
            return None
        line_end = b"\r\n" if b"\r\n" in before else b"\n"
        with file.open("ab") as stream:
            stream.write(line_end * (before[-1:] not in (b"", b"\n")) + line + line_end)
    except OSError as error:
        raise CatalogError(f"Cannot write {file}: {error.strerror}.") from None
    return file
