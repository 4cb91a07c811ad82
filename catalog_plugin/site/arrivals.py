"""Bodies that are being rendered in the workers while the pages are put together."""

from collections.abc import Iterator, Mapping

from catalog_plugin.markdown.fragment import Fragment, render
from catalog_plugin.support.workers import Workers


class Arrivals:
    def __init__(self, work: Workers) -> None:
        self._work = work
        self._queues: dict[str, Iterator[tuple[str, Fragment]]] = {}
        self._arrived: dict[str, Fragment] = {}

    def order(self, texts: Mapping[str, tuple[str, int]]) -> None:
        """Each path's text and first line, best in the order in which they will be taken."""
        paths = [path for path in texts if path not in self._queues]
        queue = zip(paths, self._work.each(render, [texts[path] for path in paths]), strict=True)
        self._queues.update(dict.fromkeys(paths, queue))

    def take(self, path: str, text: str, first_line: int) -> Fragment:
        queue = self._queues.pop(path, None)
        while queue and path not in self._arrived:
            self._arrived.update([next(queue)])
        return self._arrived.pop(path, None) or render(text, first_line)
