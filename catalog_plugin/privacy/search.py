"""The one step that searches a repository's files for credentials."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from catalog_plugin.analysis.scripts import script_paths
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.claude.placeholders import shell_commands
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.source import Source
from catalog_plugin.core.workers import Workers
from catalog_plugin.privacy import credentials
from catalog_plugin.privacy.credentials import Secret
from catalog_plugin.privacy.secrets import Secrets
from catalog_plugin.scan.encoding import is_binary, readable_text
from catalog_plugin.scan.json_file import parse_json
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import UnreadableError


class Unmasked(NamedTuple):
    catalog: Catalog
    secrets: Secrets
    survey: Survey

    def masked(self) -> Catalog:
        return self.secrets.hidden(self.catalog)


_MESSAGE = "This line holds what looks like a credential. The catalog hides it, but git keeps it."
_FIX = (
    "Rotate it, and read the new one from an environment variable. If it is an example or meant to be "
    f"public, add `{credentials.PUBLIC_MARK}` to its line, in a comment."
)
_SAMPLE = re.compile(r"(?:^|[/_.-])(?:test|fixture|example|sample)s?[/_.-]", re.IGNORECASE)


class Found(NamedTuple):
    secrets: Sequence[tuple[int, Secret]] = ()
    """Each after its line."""
    public: frozenset[str] = frozenset()


class Search:
    """The search of one repository. The workers start on it at once, and go on beside other work."""

    def __init__(self, scan: Scan, workers: Workers) -> None:
        entries = {file.source.path: file.source for file in scan.files}
        supporting = [file for files in scan.support.values() for file in files]
        self._samples = {file.path for file in supporting if _SAMPLE.search(file.name)}
        """A skill's tests and examples are full of made-up keys, which are hidden but get no warning."""
        paths = {
            *entries,
            *scan.setup_files,
            *(file.path for file in supporting if file.kind not in ("image", "binary")),
            *(file.path for file in scan.instructions),
            *script_paths(scan),
            *(path for texts in scan.publicity.plugin_documents.values() for path in texts.paths),
        }
        jobs = {}
        for path in sorted(paths):
            with suppress(UnreadableError):  # No page shows such a file either.
                jobs[path] = path, scan.tree.read(path), path in scan.setup_files, entries.get(path)
        self.searched = frozenset(jobs)
        self._results = workers.each(found_in, list(jobs.values()))

    @cached_property
    def found(self) -> Found:
        """It waits for the workers. What one file marks as public is no secret in any."""
        results = list(self._results)
        public = frozenset(value for found in results for value in found.public)
        secrets = [
            (line, item) for found in results for line, item in found.secrets if item.value not in public
        ]
        return Found(secrets, public)

    @cached_property
    def with_secrets(self) -> frozenset[str]:
        """The files that hold something to hide."""
        return frozenset(secret.path for _, secret in self.found.secrets)

    def problems(self) -> Iterator[Problem]:
        # A file gets one warning for a value, and a line one for all of its values.
        lines = {
            (secret.path, secret.value): line
            for line, secret in reversed(self.found.secrets)
            if secret.why != "place" and secret.path not in self._samples
        }
        for (path, line), value in {(path, line): value for (path, value), line in lines.items()}.items():
            # So that a new credential in the place of an old one is a new finding.
            subject = hashlib.sha256(value.encode(errors="replace")).hexdigest()[:4]
            yield Problem("committed-credential", path, line, _MESSAGE, _FIX, subject=subject)


def secrets_in(scans: Sequence[Scan], searches: Sequence[Search]) -> Secrets:
    return Secrets(
        (secret for search in searches for _, secret in search.found.secrets),
        (*(scan.repository for scan in scans), *(path for search in searches for path in search.searched)),
        (value for search in searches for value in search.found.public),
    )


def found_in(path: str, data: bytes, is_setup: bool = False, entry: Source | None = None) -> Found:
    if is_binary(path, data) and not is_setup:
        return Found()
    text = readable_text(data)
    # JSON can stand all on one line, so what stands beside a value there is its key.
    setup = parse_json(path, data).data if is_setup else None
    found = [] if setup else credentials.in_document(text)
    in_setup = [*credentials.in_setup(setup), *(_in_entry(entry) if entry else ())]
    known = {item.value for item in found}
    found += [
        item._replace(start=_place_of(item.value, text)) for item in in_setup if item.value not in known
    ]
    return Found(tuple(_placed(found, path, text)), frozenset(credentials.marked_public(text)))


def _in_entry(source: Source) -> Iterator[Secret]:
    yield from credentials.in_setup(source.declared)
    for command in shell_commands(source.readable_body, source.body_line):
        yield from credentials.in_command(command.text)


def _place_of(value: str, text: str) -> int:
    """A short value can also be part of an earlier word."""
    places = (text.find(f"{before}{value}") for before in ("=", '"', "'", " ", ":", ""))
    return next((place + 1 for place in places if place >= 0), 0)


def _placed(found: list[Secret], path: str, text: str) -> Iterator[tuple[int, Secret]]:
    line, position = 1, 0
    for item in sorted(found, key=lambda item: item.start):
        line += text.count("\n", position, item.start)
        position = item.start
        yield line, item._replace(path=path)
