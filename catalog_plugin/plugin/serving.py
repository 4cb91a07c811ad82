"""Notices edited, added and deleted skills under `serve`, and gets them to the browser.

MkDocs's watcher cannot wait for a folder that does not exist yet, stops at one that is deleted, and would
poll every dependency below it.
"""

import os
import posixpath
import stat
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.project import Project
from catalog_plugin.scan import clutter, code_owners

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

_USUAL_PLACES = (
    claude_code.PROJECT_FOLDER,
    claude_code.MANIFEST_FOLDER,
    "skills",
    "agents",
    "commands",
    "plugins",
    "README.md",
    "CHANGELOG.md",
    *claude_code.MEMORY_FILES,
    *claude_code.FALLBACK_MEMORY_FILES,
    claude_code.SERVERS_FILE,
    claude_code.PLUGIN_HOOKS_FILE,
    claude_code.SKILL_FILE,
    ".gitignore",
)
_POLL_SECONDS = 0.2
_POLL_SHARE = 0.2  # of one core, however many files there are

# The server answers with the number of its latest build, as soon as that is above the one that is sent.
# A hidden tab does not ask, since a browser has only six connections to one server.
_RELOAD_SCRIPT = b"""<script>(async () => {
  const pause = () => new Promise((resume) => setTimeout(resume, 1000));
  for (let seen = 0; ; await pause()) {
    if (document.hidden) continue;
    try {
      const latest = Number(await (await fetch(`/livereload/${seen}/0`)).text());
      if (!(latest > seen)) continue;
      if ((await fetch(location.href, { method: "HEAD" })).ok) return location.reload();
      seen = latest;
    } catch {}
  }
})()</script>"""


def _watched(project: Project, catalog: Catalog) -> set[str]:
    """Returns the files and folders to watch, whether or not they exist yet, and where links lead."""
    paths = {
        *_USUAL_PLACES,
        *project.options.saved_files,
        *((project.top or project.root) / file for file in code_owners.FILES),
        *(_neighbourhood(entry.path) for entry in catalog.entries),
        *(_neighbourhood(f"{plugin.root}/") for plugin in catalog.plugins if plugin.root),
        *(file.path for file in catalog.instructions),
        *(path for plugin in catalog.plugins for path in plugin.declared_in),
        *catalog.script_paths,
    }
    places = {str(project.root / str(path)) for path in paths}
    return places | set(map(os.path.realpath, places))


def _neighbourhood(path: str) -> str:
    """Returns the folder in which a new neighbour of that skill or plugin would appear."""
    before, marker, _ = path.partition(f"{claude_code.PROJECT_FOLDER}/")
    parent = posixpath.dirname(path)
    return before + marker if marker else posixpath.dirname(parent) or parent


class Watcher(threading.Thread):
    def __init__(self, project: Project, catalog: Catalog) -> None:
        super().__init__(daemon=True)
        self.signal_folder = TemporaryDirectory(prefix="skills-catalog-")
        """MkDocs watches it, and rebuilds when the file there grows."""
        self.lock = threading.Lock()
        """A build holds it, so that the search for edits takes no time from it."""
        self._stopped = threading.Event()
        self._first_folders: dict[Path, set[str]] = {}
        self._paths: set[str] = set()
        self.follow(project, catalog)
        self._seen = self._state()

    def follow(self, project: Project, catalog: Catalog) -> None:
        """Each value is replaced whole, since the thread may be reading it."""
        for part, contents in zip(project.parts, catalog.parts, strict=True):
            self._first_folders = {part.root: _top_folders(part.root), **self._first_folders}
            self._paths = self._paths | _watched(part, contents)

    def run(self) -> None:
        pause = _POLL_SECONDS
        while not self._stopped.wait(pause):
            start = time.thread_time()
            with self.lock:
                state = self._state()
            pause = max(_POLL_SECONDS, (time.thread_time() - start) / _POLL_SHARE)
            if state != self._seen:
                self._seen = state
                with suppress(OSError), open(os.path.join(self.signal_folder.name, "edits"), "a") as signal:
                    signal.write(".")

    def stop(self) -> None:
        self._stopped.set()
        self.signal_folder.cleanup()

    def _state(self) -> dict[str, tuple[int, int]]:
        """Returns the time and size of each watched file, and of those in any new top-level folder."""
        state, watched = {}, self._paths
        new = {folder for root, first in self._first_folders.items() for folder in _top_folders(root) - first}
        pending = [*(watched | new)]
        while pending:
            path = pending.pop()
            with suppress(OSError):
                status = os.lstat(path)
                if not stat.S_ISDIR(status.st_mode):
                    state[path] = (status.st_mtime_ns, status.st_size)
                elif path in watched or _is_worth_entering(path):
                    names = os.listdir(path)
                    if not clutter.is_built_site(names):
                        pending += {os.path.join(path, name) for name in names} - watched
        return state


def _top_folders(root: Path) -> set[str]:
    return set(map(str, root.glob("*/")))


def _is_worth_entering(folder: str) -> bool:
    is_tool_state = clutter.is_tool_state(os.path.basename(folder))
    return not (is_tool_state or clutter.reason_not_to_enter(folder.replace(os.sep, "/")))


def reload_when_found(server: "LiveReloadServer") -> None:
    """Brings a tab back from "not found". MkDocs puts its reload script only into real pages."""
    error_page = server.error_handler

    def waiting_page(code: int) -> bytes | None:
        page = error_page(code)
        return (page or b"404 Not Found") + _RELOAD_SCRIPT if code == 404 else page

    server.error_handler = waiting_page
