"""Which of a repository's files a scan can reach. In a monorepo most are not worth exporting."""

import posixpath
import re
from collections.abc import Collection, Iterable
from urllib.parse import unquote

from catalog_plugin.client import claude_code
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.tree import folders_above

_INSTRUCTION_NAMES = (
    claude_code.MEMORY_FILES[0],
    claude_code.FALLBACK_MEMORY_FILES[0],
    claude_code.LOCAL_MEMORY_FILE,
)
_CATALOG_NAMES = frozenset({
    claude_code.PROJECT_FOLDER, claude_code.MANIFEST_FOLDER, "skills", "commands", "agents",
    *_INSTRUCTION_NAMES, claude_code.SERVERS_FILE,
    *map(posixpath.basename, (claude_code.PLUGIN_HOOKS_FILE, *claude_code.PLUGIN_SETUP_FILES)),
})  # fmt: skip
_WORD = re.compile(r"[^\W_]+")


def catalog_files(paths: Collection[str]) -> set[str]:
    """Those that a scan finds by their place alone."""
    skill_folders = {
        posixpath.dirname(path)
        for path in paths
        if path.rpartition("/")[2].lower() == claude_code.SKILL_FILE.lower()
    }
    by_name = {path for path in paths if not _CATALOG_NAMES.isdisjoint(path.split("/"))}
    return by_name | files_within(paths, skill_folders)


def is_instruction(path: str) -> bool:
    return path.rpartition("/")[2] in _INSTRUCTION_NAMES or path.startswith(f"{claude_code.RULES_FOLDER}/")


def files_within(paths: Iterable[str], places: set[str]) -> set[str]:
    return {path for path in paths if path in places or not places.isdisjoint(folders_above(path))}


class SpeltPaths:
    """Any other file is reached through a path that some text spells out.

    This errs towards yes: it asks only whether each word of a name occurs anywhere in the texts.
    """

    def __init__(self, starts: Iterable[str], texts: Iterable[bytes]) -> None:
        self.starts = {"", *(folder for path in starts for folder in folders_above(path))}
        """The folders from which a relative path may set out."""
        self._words: set[str] = set()
        for text in (readable_text(data) for data in texts):
            self._words.update(
                _WORD.findall(f"{text} {unquote(text)}".lower() if "%" in text else text.lower())
            )
        self._known = dict.fromkeys(self.starts, True)

    def lead_to(self, path: str) -> bool:
        if path not in self._known:
            folder, _, name = path.rpartition("/")
            self._known[path] = self.lead_to(folder) and self._words.issuperset(_WORD.findall(name.lower()))
        return self._known[path]
