"""Renders bodies and supporting pages. The workers start on them while the catalog is still being made."""

import re

from catalog_plugin.config import limits
from catalog_plugin.config.options import Options
from catalog_plugin.markdown.fragment import Fragment, render
from catalog_plugin.privacy.public_files import PublicFiles
from catalog_plugin.privacy.setup_text import without_values
from catalog_plugin.support.progress import Progress
from catalog_plugin.support.workers import Workers

_FRONTMATTER = re.compile(r"---\n([\w-]+:.*?\n)---\n", re.DOTALL)


class Rendering:
    """Of one repository, by path."""

    def __init__(self, files: PublicFiles, options: Options, workers: Workers) -> None:
        # In the order of the pages, so that none waits for a later one's text.
        bodies = list(files.bodies())
        self._jobs = {body.path: (body.text, body.first_line, True) for body in bodies}
        self.supporting_texts: dict[str, str] = {}
        supporting = (path for body in bodies for path in body.supporting)
        for path in supporting if options.supporting_pages else ():
            if path not in self._jobs and (text := files.text(path)) is not None:
                text = self.supporting_texts[path] = _with_fenced_frontmatter(text)
                self._jobs[path] = text, 1, len(text) <= limits.HIGHLIGHT_PAGE_CHARACTERS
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
    return f"~~~~yaml\n{without_values(found[1])}~~~~\n{text[found.end() :]}" if found else text
