"""The whole scan: from a folder to named, parsed files."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from catalog_plugin.client import claude_code
from catalog_plugin.config.project import Project
from catalog_plugin.model import Plugin, Problem, Settings, Skipped, Source, SupportFile
from catalog_plugin.scan import gaps
from catalog_plugin.scan.checkouts import Checkouts
from catalog_plugin.scan.discovery import Claim, Discovery
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.scan.ignoring import Ignoring
from catalog_plugin.scan.naming import Named, name_files
from catalog_plugin.scan.settings import read_settings
from catalog_plugin.scan.supporting_files import supporting_files
from catalog_plugin.scan.tree import Tree, UnreadableError
from catalog_plugin.support.workers import Workers


@dataclass(frozen=True)
class Scan:
    tree: Tree
    ignoring: Ignoring
    files: tuple[Named, ...]
    support: Mapping[str, tuple[SupportFile, ...]]
    plugins: tuple[Plugin, ...]
    settings: Settings
    problems: tuple[Problem, ...]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]

    def public_file(self, written: str) -> str | None:
        """The real path, if it leads to a file that is neither ignored nor excluded."""
        node = self.tree.find(written)
        return node.path if node.kind == "file" and not self.ignoring.reason(node.path) else None


def scan(project: Project, workers: Workers) -> Scan:
    tree = Tree(project.root)
    checkouts = Checkouts(tree, project)
    ignoring = Ignoring(checkouts, project)
    problems: list[Problem] = []
    discovery = Discovery(tree, ignoring, problems)
    sources = {path: _read(tree, path, workers) for path in {claim.path for claim in discovery.claims}}
    claims = [claim for claim in discovery.claims if _is_meant(claim, sources[claim.path])]
    files = name_files(claims, sources, project.root.name, problems)
    paths = {file.source.path for file in files}
    skipped = discovery.skipped
    skipped += [
        Skipped(path, "no frontmatter that makes it a skill or agent") for path in sources.keys() - paths
    ]
    support = {
        path: supporting_files(tree, ignoring, path, paths, skipped)
        for path in (file.source.path for file in files if file.kind == "skill")
        if posixpath.basename(path).lower() == claude_code.SKILL_FILE.lower()
    }
    for folder, cause in tree.unreadable_folders.items():
        message = f"The folder cannot be read ({cause}), so skills in it are missing here."
        problems.append(Problem("unreadable-file", folder or ".", 1, message, "Check its permissions."))
    settings = read_settings(tree, ignoring, problems)
    skipped += gaps.absent_paths(checkouts, ignoring)
    problems += gaps.unfetched_submodules(checkouts, ignoring, discovery.declared_paths)
    problems += gaps.client_folders_outside(skipped)
    problems += gaps.lfs_pointers(tree, [*paths, *(file.path for own in support.values() for file in own)])
    skipped = sorted(
        {item for item in skipped if item.path not in paths}, key=lambda item: (item.path, item.reason)
    )
    return Scan(
        tree,
        ignoring,
        tuple(files),
        support,
        tuple(discovery.plugins),
        settings,
        tuple(problems),
        tuple(skipped),
        tuple(checkouts.notes),
    )


def _read(tree: Tree, path: str, workers: Workers) -> Source:
    try:
        return workers.once(read_source, path, tree.read(path))
    except UnreadableError as error:
        return Source(path, "", problems=(error.problem,), lost_frontmatter=True)


def _is_meant(claim: Claim, source: Source) -> bool:
    """Notes lie among agents and skills too. A plugin loads them all the same."""
    if claim.needs_frontmatter:
        return "description" in source.intent.keys or not source.digest
    if claim.kind == "agent" and not claim.origin.plugin:
        is_readme = claim.name.lower().rpartition(":")[2] in ("readme", "claude", "index")
        return bool(source.intent.keys or source.problems) or not is_readme
    return True
