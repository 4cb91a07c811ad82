"""The files that still use a name or a path that the branch takes away."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from catalog_plugin.analysis.mentions import (
    NameIndex,
    SearchedFile,
    gathered,
    occurrences_in,
    occurrences_in_files,
)
from catalog_plugin.claude import claude_code
from catalog_plugin.core import git
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.project import Project
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.workers import Workers
from catalog_plugin.diff.model import Changes
from catalog_plugin.diff.reach import is_script
from catalog_plugin.privacy.search import Unmasked
from catalog_plugin.scan.clutter import is_clutter
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import Tree, folders_above

# At the top or in a hidden folder. Elsewhere such files are mostly data.
_CONFIGURATION = re.compile(r"^(?:\..*/)?[^/]*\.(?:json|ya?ml|toml)$|(?:Makefile|justfile)$")
_START_OF_A_PATH = re.compile(r"\$\w+/|(?<![\w.])\.\.?/")
_PATH = re.compile(r"(?<![\w.@+-])[\w.@+-]++(?=/)(?:/[\w.@+-]++){0,12}")
_HANDBOOK_LINK = re.compile(r"""(?:\]\(|\]: *|href=["'])<?((?:skill|agent|plugin):[^\s#)>"']+)""")

_Places = Iterator[tuple[SearchedFile, str, str, int]]
"""Of each: the file, the key of what it points at, the name as written, and the line."""


def with_leftovers(changes: Changes, project: Project, before: Unmasked, after: Unmasked) -> Changes:
    # Today's files are searched for the base's names, since the branch may have added a mention too.
    moves = [(c.before, c.after) for c in changes.entries if c.before and c.status in ("removed", "renamed")]
    plugins = {c.anchor: c.before for c in changes.setup if c.before and c.status in ("removed", "renamed")}
    if not (moves or plugins):
        return changes
    successors = {was.key: now.key if now else None for was, now in moves}
    old_paths = {(was.repository, was.root or ""): key for key, was in plugins.items()}
    # A path into a plugin that went or moved as a whole counts for the plugin.
    whole = {
        was.id
        for was in plugins.values()
        if not after.survey.scans[was.repository].tree.exists(was.root or "")
    }
    old_paths |= {
        (was.repository, _place_of(was)): was.key for was, _ in moves if whole.isdisjoint(was.plugin_ids)
    }
    links = {link: was.key for was, _ in moves for link in _links_to(was)}
    links |= {f"plugin:{was.name}": key for key, was in plugins.items()}

    places = list(_in_handbook(project, _without_living(links, after.catalog)))
    for name, scan in after.survey.scans.items():
        gone = {
            path: key for (at, path), key in old_paths.items() if at == name and not scan.tree.exists(path)
        }
        words = {*map(posixpath.basename, gone), *(was.name for was, _ in moves)}
        scripts = list(_scripts_with(words, scan, project.options.saved_files))
        places += _by_path(scripts, gone, scan.tree)
        places += _by_name(scan, scripts, successors, before.survey.names[name], after.survey.names[name])
    mentions = sorted(gathered(places), key=lambda mention: mention.file_key)
    found = grouped((mention.key, mention) for mention in mentions)
    return replace(
        changes,
        entries=tuple(
            replace(c, mentioned_in=tuple(found[c.before.key])) if c.before else c for c in changes.entries
        ),
        setup=tuple(replace(change, mentioned_in=tuple(found[change.anchor])) for change in changes.setup),
    )


def _place_of(entry: Skill | Agent) -> str:
    return posixpath.dirname(entry.path) if entry.path.endswith(claude_code.SKILL_FILE) else entry.path


def _links_to(entry: Skill | Agent) -> set[str]:
    scheme = "agent" if entry.kind == "agent" else "skill"
    names = (entry.name, entry.path, *entry.names)
    return {f"{scheme}:{key_of(source, name)}" for source in ("", entry.repository) for name in names}


def _without_living(links: Mapping[str, str], today: Catalog) -> dict[str, str]:
    living = {link for entry in today.entries for link in _links_to(entry)}
    living.update(f"plugin:{plugin.name}" for plugin in today.plugins)
    return {link: key for link, key in links.items() if link not in living}


def _in_handbook(project: Project, dead_links: Mapping[str, str]) -> _Places:
    docs = project.host.docs_folder
    for page in sorted(docs.rglob("*.md")) if docs else ():
        file = SearchedFile("", Path(os.path.relpath(page, project.root)).as_posix(), None, ())
        with suppress(OSError):  # MkDocs reports a page that cannot be read.
            for number, line in enumerate(readable_text(page.read_bytes()).split("\n"), 1):
                for link in filter(dead_links.__contains__, _HANDBOOK_LINK.findall(line)):
                    yield file, dead_links[link], link, number


def _scripts_with(
    words: Iterable[str], scan: Scan, saved_files: Collection[str]
) -> Iterator[tuple[SearchedFile, str]]:
    """Yields each script or file of configuration that holds one of the words, with its text."""
    patterns = "".join(f"{word}\n" for word in words if word and "\n" not in word).encode()
    if not (patterns and git.top_level(scan.tree.root)):
        return
    arguments = ("grep", "--untracked", "--no-color", "--no-full-name", "-zlIF", "-f", "-")
    paths = os.fsdecode(git.run(scan.tree.root, *arguments, given=patterns, most_status=1)).split("\0")[:-1]
    plugins = {plugin.root: (plugin.id,) for plugin in scan.plugins}
    for path in paths:
        if not (path in saved_files or is_clutter(path) or scan.ignoring.reason(path)):
            text = readable_text(scan.tree.read_if_any(path))
            if is_script(path, text) or _CONFIGURATION.search(path) or path in scan.setup_files:
                ids = next((plugins[folder] for folder in folders_above(path) if folder in plugins), ())
                yield SearchedFile(scan.repository, path, None, ids), text


def _by_path(scripts: Iterable[tuple[SearchedFile, str]], gone: Mapping[str, str], today: Tree) -> _Places:
    for file, text in scripts:
        for number, line in enumerate(_START_OF_A_PATH.sub(" ", text).split("\n"), 1):
            for word in _PATH.findall(line):
                # A file's name may follow the old path, and unknown folders may lead to one of several steps.
                ends = (word, *folders_above(word))
                tails = (end.split("/", start)[-1] for end in ends for start in range(max(end.count("/"), 1)))
                path = next(filter(gone.__contains__, tails), None)
                if path and not today.exists(word[: word.index(path) + len(path)]):
                    yield file, gone[path], path, number


def _by_name(
    scan: Scan,
    scripts: Sequence[tuple[SearchedFile, str]],
    successors: Mapping[str, str | None],
    before: NameIndex,
    after: NameIndex,
) -> _Places:
    spots = list(occurrences_in_files(scan, before.spellings, Workers()))
    for file, text in scripts:
        # In an application's own code, `"review"` or `/review` means something else.
        is_setup = bool(file.plugin_ids) or claude_code.PROJECT_FOLDER in file.path.split("/")
        spots += (
            (file, spot)
            for spot in occurrences_in(text, 1, before.spellings)
            if is_setup or ":" in spot.name or (spot.kind and not spot.name.isalnum())
        )
    for file, spot in spots:
        meant = [entry.key for entry in before.meant_by(spot, file)]
        if successors.keys().isdisjoint(meant):
            continue
        now = {entry.key for entry in after.meant_by(spot, file)}
        itself = file.entry.key if file.entry else ""
        # A name that could mean several entries is still good while one of them stands.
        if {successors.get(key, key) for key in meant}.isdisjoint({*now, itself}):
            yield from ((file, key, spot.name, spot.line) for key in meant if key in successors)
