"""Renders bodies and supporting pages. The workers start on them while the catalog is still being made."""

import re
from contextlib import suppress

from catalog_plugin.config import limits
from catalog_plugin.config.options import Options
from catalog_plugin.markdown.fragment import Fragment, render
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import UnreadableError
from catalog_plugin.support.progress import Progress
from catalog_plugin.support.workers import Workers

_FRONTMATTER = re.compile(r"---\n([\w-]+:.*?\n)---\n", re.DOTALL)


class Rendering:
    """Of one repository, by path."""

    def __init__(self, scan: Scan, options: Options, workers: Workers) -> None:
        # In the order of the pages, so that none waits for a later one's text.
        files = sorted(
            scan.files, key=lambda file: (file.kind == "agent", file.name.casefold(), file.source.path)
        )
        self._jobs = {f.source.path: (f.source.readable_body, f.source.body_line, True) for f in files}
        self.supporting_texts: dict[str, str] = {}
        supporting = (own for file in files for own in scan.support.get(file.source.path, ()))
        for file in supporting if options.supporting_pages else ():
            if file.kind == "markdown" and file.path not in self._jobs:
                with suppress(UnreadableError):  # the costs report such a file
                    text = _with_fenced_frontmatter(readable_text(scan.tree.read(file.path)))
                    self.supporting_texts[file.path] = text
                    self._jobs[file.path] = text, 1, len(text) <= limits.HIGHLIGHT_PAGE_CHARACTERS
        results = Progress("Rendering", len(self._jobs)).over(workers.each(render, [*self._jobs.values()]))
        self._results = zip(self._jobs, results, strict=True)
        self._early: dict[str, Fragment] = {}

    def take(self, path: str) -> Fragment:
        while path not in self._early and (result := next(self._results, None)):
            self._early[result[0]] = result[1]
        # A file that is both a command and an agent is asked for twice.
        return self._early.pop(path, None) or render(*self._jobs[path])


def _with_fenced_frontmatter(text: str) -> str:
    found = _FRONTMATTER.match(text)
    return f"~~~~yaml\n{found[1]}~~~~\n{text[found.end() :]}" if found else text
