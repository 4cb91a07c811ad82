"""The whole scan: from a folder to named, parsed files."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from catalog_plugin.claude import claude_code
from catalog_plugin.core import remotes
from catalog_plugin.core.catalog import Settings, Skipped
from catalog_plugin.core.entries import EntryFile
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.git import commit_dates
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Plugin, Programs
from catalog_plugin.core.project import Project
from catalog_plugin.core.source import Source, SupportFile
from catalog_plugin.core.workers import Workers
from catalog_plugin.scan import gaps
from catalog_plugin.scan.checkouts import Checkouts
from catalog_plugin.scan.code_owners import CodeOwners
from catalog_plugin.scan.discovery import Claim, Discovery
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.scan.ignoring import Ignoring
from catalog_plugin.scan.instructions import InstructionFile, InstructionReader
from catalog_plugin.scan.json_file import JsonReader
from catalog_plugin.scan.manifests import ManifestReader
from catalog_plugin.scan.naming import name_files
from catalog_plugin.scan.publicity import Publicity
from catalog_plugin.scan.settings import is_personal, read_settings
from catalog_plugin.scan.supporting_files import supporting_files
from catalog_plugin.scan.tree import Node, Tree, UnreadableError, folders_above
from catalog_plugin.scan.walk import Landmarks

_UNMEANT = "no frontmatter that makes it a skill or agent"
_HISTORY = re.compile(r"(?:^|/)(?:change-?log|release[-_]notes)[^/]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Scan:
    repository: str
    tree: Tree
    reader: JsonReader
    ignoring: Ignoring
    publicity: Publicity
    checkouts: Checkouts
    files: tuple[EntryFile, ...]
    support: Mapping[str, tuple[SupportFile, ...]]
    plugins: tuple[Plugin, ...]
    settings: Settings
    programs: Programs
    """The project's own."""
    setup_files: frozenset[str]
    """The settings, manifests, hooks and servers that are neither ignored nor excluded."""
    instructions: tuple[InstructionFile, ...]
    markdown_files: tuple[str, ...]
    """All that the walk came across, ignored ones too."""
    files_for_folders: tuple[str, ...]
    owners: CodeOwners
    dates: Mapping[str, str]
    """Of the last commit to each file. Empty unless the scan was asked for them."""
    problems: tuple[Problem, ...]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]

    def public_file(self, written: str) -> str | None:
        """Returns the real path, if it leads to a file that is neither ignored nor excluded."""
        node = self.tree.find(written)
        return node.path if _is_public(node, self.ignoring) else None

    @cached_property
    def paths(self) -> frozenset[str]:
        """Returns the files that Claude Code loads, or that come with a skill."""
        beside = (file for files in self.support.values() for file in files)
        read = [file.path for file in self.files] + [file.path for file in self.instructions]
        return self.setup_files.union(read, (file.path for file in beside))

    @cached_property
    def skills_holding(self) -> Mapping[str, list[str]]:
        """Returns the names of skills' folders, by the name of a supporting file."""
        return grouped(
            (file.name, posixpath.basename(posixpath.dirname(path)))
            for path, files in self.support.items()
            for file in files
        )

    @cached_property
    def other_markdown(self) -> list[str]:
        """Returns the instruction files, and what plugins and `.claude/` hold beside their entries."""
        roots = {plugin.root for plugin in self.plugins}
        beside = (
            path
            for path in self.markdown_files
            if not roots.isdisjoint(folders_above(path)) or claude_code.PROJECT_FOLDER in path.split("/")
            if not _HISTORY.search(path) and not self.ignoring.reason(path)
        )
        of_entries = {file.source.path for file in self.files}
        of_entries.update(file.path for files in self.support.values() for file in files)
        return sorted({*beside, *(file.path for file in self.instructions)} - of_entries)

    def may_be_elsewhere(self, path: str) -> bool:
        """Returns whether a path that is not on this disk may still be in the repository."""
        above = {path, *folders_above(path)}
        return path in self.checkouts.not_checked_out or not above.isdisjoint(
            self.checkouts.unfetched_submodules
        )


def scan(project: Project, workers: Workers, *, dated: bool) -> Scan:
    tree, checkouts = _files_of(project)
    ignoring = Ignoring(checkouts, project)
    problems: list[Problem] = []
    reader = JsonReader(tree, ignoring, problems)
    found = Landmarks(tree, ignoring)
    discovery = Discovery(found, ManifestReader(reader, project))
    sources = _read(tree, sorted({claim.path for claim in discovery.claims}), workers)
    claims = [claim for claim in discovery.claims if _is_meant(claim, sources[claim.path])]
    files = name_files(claims, sources, project, problems)
    paths = {file.source.path for file in files}
    skipped = [*found.skipped, *(Skipped(path, _UNMEANT) for path in sources.keys() - paths)]
    support = {
        path: supporting_files(tree, ignoring, path, paths, skipped)
        for path in (file.source.path for file in files if file.kind == "skill")
        if posixpath.basename(path).lower() == claude_code.SKILL_FILE.lower()
    }
    for folder, cause in tree.unreadable_folders.items():
        message = f"The folder cannot be read ({cause}), so skills in it are missing here."
        problems.append(Problem("unreadable-file", folder or ".", 1, message, "Check its permissions."))
    settings, programs = read_settings(reader, checkouts)
    instructions = InstructionReader(tree, ignoring, settings, problems).read(found.memory_files)
    setup_files = [
        *reader.paths,
        *(service.path for plugin in discovery.plugins for service in plugin.programs.services),
        *(path for path in found.setup_files if not is_personal(path, checkouts)),
        *(path for plugin in discovery.plugins for path in plugin.setup_files),
    ]
    skipped += gaps.absent_paths(checkouts, ignoring)
    problems += gaps.missing_skills(skipped, discovery.declared_paths)
    beside = (file.path for files in support.values() for file in files)
    problems += gaps.lfs_pointers(tree, [*paths, *beside])
    skipped = [replace(item, repository=project.name) for item in set(skipped) if item.path not in paths]
    top_folders = {path.partition("/")[0] if "/" in path else "" for path in paths}
    return Scan(
        project.name,
        tree,
        reader,
        ignoring,
        Publicity(tree, ignoring, project.options, files, support, discovery.plugins),
        checkouts,
        tuple(files),
        support,
        discovery.plugins,
        settings,
        programs,
        frozenset(node.path for node in map(tree.find, setup_files) if _is_public(node, ignoring)),
        instructions,
        tuple(found.markdown_files),
        tuple(found.files_for_folders),
        CodeOwners(tree, project.top, lambda: remotes.address_of(project)),
        (commit_dates(project.root, top_folders) or {}) if dated and project.top else {},
        tuple(problems),
        tuple(sorted(skipped, key=lambda item: (item.path, item.reason))),
        tuple(checkouts.notes),
    )


def _files_of(project: Project) -> tuple[Tree, Checkouts]:
    if project.base:
        from catalog_plugin.scan.commit_tree import CommitTree  # only a comparison pays for it

        committed = CommitTree(project.base)
        return committed, committed.checkouts
    tree = Tree(project.root, project.draft.contents)
    return tree, Checkouts(tree, project.draft.run_bits)


def _is_public(node: Node, ignoring: Ignoring) -> bool:
    return node.kind == "file" and not ignoring.keeps_out(node)


def _read(tree: Tree, paths: list[str], workers: Workers) -> dict[str, Source]:
    # The workers start here, while this process is still small: a fork keeps a copy of its memory.
    sources, jobs = {}, []
    for path in paths:
        try:
            jobs.append((path, tree.read(path)))
        except UnreadableError as error:
            sources[path] = Source(path, "", problems=(error.problem,), lost_frontmatter=True)
    return sources | {source.path: source for source in workers.each(read_source, jobs)}


def _is_meant(claim: Claim, source: Source) -> bool:
    # Notes lie among agents and skills too. A plugin loads them all the same.
    if claim.needs_frontmatter:
        return "description" in source.intent.keys or not source.digest
    if claim.kind == "agent" and not claim.origin.plugin:
        is_readme = claim.name.lower().rpartition(":")[2] in ("readme", "claude", "index")
        return bool(source.intent.keys or source.problems) or not is_readme
    return True
