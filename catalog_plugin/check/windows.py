"""What Windows cannot check out, or checks out as something else."""

import posixpath
import re
from collections.abc import Iterator

from catalog_plugin.claude import claude_code
from catalog_plugin.core.findings import Problem, RuleName, stated
from catalog_plugin.scan.repository import Scan

_REFUSED_NAME = re.compile(
    r"""(?i)(?:con|prn|aux|nul|com[1-9]|lpt[1-9]|conin\$|conout\$) *(?:\..*)?|.*[:<>"|?*\\].*|.*[. ]"""
)
_LONGEST_LINK = 255
_ONLY_A_PATH = re.compile(r"[^\s/][^\n\0]*")


def windows_problems(scan: Scan) -> Iterator[Problem]:
    refused: dict[tuple[str, ...], str] = {}
    # A skill's folder is reported on its own file, where the rule can be silenced.
    paths = {*scan.paths, *scan.other_markdown}
    for path in sorted(paths, key=lambda path: (not path.endswith(claude_code.SKILL_FILE), path)):
        parts = path.split("/")
        if depth := next((n for n, part in enumerate(parts, 1) if _REFUSED_NAME.fullmatch(part)), None):
            refused.setdefault(tuple(parts[:depth]), path)
    for (*_, name), path in refused.items():
        message = "Windows does not allow the name `{subject}`, so git there cannot check the repository out."
        rule: RuleName = "colon-in-name" if ":" in name else "reserved-file-name"
        yield stated(rule, path, 1, message, "Rename it.", name)
    documents = (path for path in scan.paths if path.endswith(".md"))
    for path in sorted({*documents, *scan.files_for_folders}):
        if target := _link_as_text(scan, path):
            message = "It holds only the path `{target}`, as when git checks a symbolic link out as text."
            fix = (
                "If it is a link, turn on `core.symlinks` (and Developer Mode on Windows), and check it out "
                "again. Or commit the real content, which for a `CLAUDE.md` is the import `@{target}`."
            )
            yield stated("link-as-text", path, 1, message, fix, target=target)


def _link_as_text(scan: Scan, path: str) -> str | None:
    """Returns the file's whole text, if that is the path from there to another file or a folder."""
    if not 0 < scan.tree.size(path) <= _LONGEST_LINK:
        return None
    text = scan.tree.read_if_any(path).decode("utf-8-sig", errors="replace").strip()
    if not _ONLY_A_PATH.fullmatch(text):
        return None
    node = scan.tree.find(posixpath.join(posixpath.dirname(path), text))
    return text if node.kind != "missing" and node.path not in (path, posixpath.dirname(path)) else None
