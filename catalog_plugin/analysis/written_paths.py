"""Where a path written in a body leads."""

import posixpath
import re
from urllib.parse import unquote

from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import EntryFile

SKILL_VARIABLES = (claude_code.SKILL_DIRECTORY_VARIABLE, "$CLAUDE_SKILL_DIR", "{baseDir}")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


def is_external(target: str) -> bool:
    return bool(_SCHEME.match(target))


def split_link(target: str) -> tuple[str, str]:
    """Returns the path and the anchor."""
    path, _, anchor = target.partition("#")
    return unquote(path.partition("?")[0]), unquote(anchor)


def candidates(written: str, file: str, skill_folder: str, plugin_root: str | None) -> list[str]:
    """Returns the paths from the root that the author may mean, the likeliest first."""
    first, _, rest = written.partition("/")
    if first in SKILL_VARIABLES:
        bases, written = [skill_folder], rest
    elif first == claude_code.PLUGIN_ROOT_VARIABLE:
        bases, written = [plugin_root or ""], rest
    elif not first:
        bases, written = [""], rest
    else:
        bases = [posixpath.dirname(file), skill_folder]
        if first != "..":
            bases += [plugin_root or "", ""]
    paths = (posixpath.normpath(posixpath.join(base, written)) for base in dict.fromkeys(bases))
    return list(dict.fromkeys("" if path == "." else path for path in paths))


def in_body(written: str, skill: EntryFile) -> list[str]:
    return candidates(written, skill.path, posixpath.dirname(skill.path), skill.plugin_root)
