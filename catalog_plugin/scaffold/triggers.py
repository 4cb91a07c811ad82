"""The paths whose change can alter the catalog, as a workflow's `paths` filter."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from catalog_plugin.client import claude_code
from catalog_plugin.model import Catalog

# Wide enough for skills, plugins and scripts that the repository does not have yet.
_FOLDERS = (
    claude_code.PROJECT_FOLDER, claude_code.MANIFEST_FOLDER, "agents", "commands", "hooks", "plugins",
    "scripts", "skills",
)  # fmt: skip
_FILES = ("*.md", "*.sh", claude_code.SERVERS_FILE, *claude_code.PLUGIN_SETUP_FILES)
_SPECIAL = re.compile(r"[*?+\[\]!\\]")


def escaped(path: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", path)


def relevant_paths(catalog: Catalog, prefix: str, files: Iterable[str], folders: Iterable[str]) -> list[str]:
    """`prefix` leads to the scanned root. The other paths start from the top of the repository."""
    usual = [*(f"**/{name}/**" for name in _FOLDERS), *(f"**/{name}" for name in _FILES)]
    own_folders = sorted(
        {posixpath.normpath(prefix + folder) for folder in _homes(catalog) if _is_unusual(folder)}
    )
    own_files = sorted({prefix + path for path in _named_files(catalog) if _is_unusual(path)})
    if "." in (*own_folders, *folders):
        return []  # the whole repository is a skill
    return [
        *(escaped(prefix) + pattern for pattern in usual),
        *(f"{escaped(folder)}/**" for folder in (*own_folders, *folders)),
        *map(escaped, (*own_files, *files)),
    ]


def _is_unusual(path: str) -> bool:
    return set(_FOLDERS).isdisjoint(path.split("/")) and not path.endswith((".md", ".sh"))


def _homes(catalog: Catalog) -> Iterator[str]:
    yield from (plugin.root for plugin in catalog.plugins if plugin.root)
    roots = tuple(f"{plugin.root}/" for plugin in catalog.plugins if plugin.root)
    for skill in catalog.skills:
        if skill.kind == "skill" and not skill.path.startswith(roots):
            own = posixpath.dirname(skill.path)
            yield posixpath.dirname(own) or own


def _named_files(catalog: Catalog) -> Iterator[str]:
    yield from (file.path for file in catalog.instructions)
    yield from catalog.programs.script_paths
    for plugin in catalog.plugins:
        yield from (*plugin.declared_in, *plugin.programs.script_paths) if plugin.root == "" else ()
    for entry in catalog.entries:
        yield from entry.programs.script_paths
    for skill in catalog.skills:
        yield from (
            script.path for command in skill.shell_commands for script in command.scripts if script.path
        )
