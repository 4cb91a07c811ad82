"""Leaves a redirect at each address that a page had before its file was moved or its plugin renamed."""

import json
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from catalog_plugin.analysis.addresses import below, mirror, on_any_disk, page_of, segment
from catalog_plugin.claude import claude_code
from catalog_plugin.core import git
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.project import Project
from catalog_plugin.core.workers import Workers
from catalog_plugin.site.places import Places
from catalog_plugin.site.templating import Templates
from catalog_plugin.site.values import SiteFile, SitePage

_LOG = ("log", "-z", "--raw", "--no-abbrev", "--format=%H", "--date-order", "--relative")
_NAME_CHANGES = ("-M", '-G"name"', "--diff-filter=RM")
_MANIFESTS = f":(glob)**/{claude_code.PLUGIN_MANIFEST}"


class History(NamedTuple):
    moves: Mapping[str, str]
    """Today's path of each file that was moved, by each of its earlier paths."""
    plugin_names: list[tuple[str, str, str]]
    """Each earlier name in a plugin.json, with the file's path then and today."""


def read_histories(project: Project, workers: Workers) -> Iterator[tuple[str, History]]:
    """Returns each with its repository's name. A worker asks git while the pages are made."""
    pattern = "*" if project.options.source_pages else "*.md"
    jobs = {
        part.name: (part.root, head, pattern)
        for part in project.parts
        if part.top and (head := git.commit_of(part.root, "HEAD"))
    }
    return zip(jobs, workers.each(_read_history, list(jobs.values())), strict=True)


def _read_history(folder: Path, commit: str, pattern: str) -> History:
    """Follows the files whose names match the pattern. A clone that lacks trees has no history to follow."""
    filters = git.left_out(folder)
    if filters - {"blob"}:
        return History({}, [])
    # To compare texts, a clone without blobs would fetch them. An exact move needs none.
    similarity = "-M100%" if filters else "-M"
    moves: dict[str, str] = {}
    for _, old, new in _changes(folder, similarity, "--diff-filter=R", commit, "--", pattern, _MANIFESTS):
        moves.setdefault(old, new)
    names = []
    if not filters:
        with git.blob_reader(folder) as read:
            for blob, old, new in _changes(folder, *_NAME_CHANGES, commit, "--", _MANIFESTS):
                # A manifest that cannot be read gave its plugin no name.
                with suppress(CatalogError, ValueError, LookupError, TypeError, RecursionError):
                    names.append((str(json.loads(read(blob))["name"]), old, moves.get(new, new)))
    return History(moves, names)


def _changes(folder: Path, *arguments: str) -> Iterator[tuple[str, str, str]]:
    """Yields each one's old blob, old path and path today, the newest first."""
    records = iter((git.ask(folder, *_LOG, "--no-show-signature", *arguments) or "").split("\0"))
    later: dict[str, str] = {}
    # The moves of one commit happen at once, since two files can swap places.
    in_this_commit: dict[str, str] = {}
    for record in records:
        if record.lstrip("\n").startswith(":"):
            *_, old_blob, _, status = record.split()
            old = next(records)
            new = next(records) if status.startswith("R") else old
            in_this_commit[old] = later.get(new, new)
            yield old_blob, old, in_this_commit[old]
        else:
            later |= in_this_commit
            in_this_commit = {}


def earlier_addresses(places: Places, history: History) -> Iterator[tuple[str, str]]:
    """Yields each with today's address. An excluded path is never named."""
    repository, files = places.catalog.repository, places.files
    plugins = {plugin.root: plugin for plugin in places.catalog.plugins if plugin.root is not None}
    for old, new in history.moves.items():
        if new not in places.documents or files.is_kept_out(old):
            continue
        page = places.documents[new].page
        # The pages of scripts and of changelogs have their addresses made in other ways.
        ways = (page_of, mirror, lambda path: f"plugin/{page_of(path)}")
        for address_of in ways:
            if below(repository, address_of(new)) == page:
                yield below(repository, address_of(old)), page
                break
        # A plugin is usually named as its folder is, and need have no plugin.json to say so.
        while new not in plugins and "/" in old and posixpath.basename(old) == posixpath.basename(new):
            old, new = posixpath.dirname(old), posixpath.dirname(new)
        if new in plugins:
            yield below(repository, f"plugin/{segment(posixpath.basename(old))}"), plugins[new].page
    for name, old, new in history.plugin_names:
        plugin = plugins.get(new.removesuffix(claude_code.PLUGIN_MANIFEST).rstrip("/"))
        if plugin and not files.is_kept_out(old):
            yield below(repository, f"plugin/{segment(name)}"), plugin.page
    if "" in plugins:  # Its README and changelog may have been published once.
        for path in files.withheld_at_top:
            yield below(repository, f"plugin/{page_of(path)}"), plugins[""].page


def redirect_files(
    moved: Iterable[tuple[str, str]], pages: Iterable[SitePage], templates: Templates
) -> Iterator[SiteFile]:
    """An address that has a page again keeps it."""
    taken = {on_any_disk(page.address) for page in pages}
    for old, new in moved:
        if on_any_disk(old) not in taken:
            taken.add(on_any_disk(old))
            yield SiteFile(f"{old}/index.html", templates.page(old, "redirect.html", page=new).encode())
