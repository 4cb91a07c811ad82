"""Which files are skills, commands and agents, and from where Claude Code would load each."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Skipped
from catalog_plugin.core.entries import Kind, Registration, Scope
from catalog_plugin.core.findings import Problem, RuleName, stated
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import say
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.scan import clutter
from catalog_plugin.scan.ignoring import IGNORED
from catalog_plugin.scan.manifests import ManifestReader, PluginLayout
from catalog_plugin.scan.tree import UNUSABLE, Node, folders_above, join
from catalog_plugin.scan.walk import Landmarks

_MISNAMED_SKILL_FILES = ("skill.md", "skills.md", "skill.md.txt", "skill.md.md")


class Origin(NamedTuple):
    scope: Scope
    plugin: Plugin | None = None
    folder: str = ""


class Claim(NamedTuple):
    """One route to a file, and what comes of it. A file can have several."""

    path: str
    kind: Kind
    origin: Origin
    name: str
    """From its place: the folder, or the path below `commands/` or `agents/` joined by colons.

    `naming.py` replaces it with the entry's short name.
    """
    needs_frontmatter: bool = False
    """Its place alone does not show that it is meant as a skill or agent."""
    parent_skill: str | None = None
    is_misplaced: bool = False
    registration: Registration | None = None
    because: str | None = None
    """Why Claude Code does not load it."""
    problem: Problem | None = None

    def misplaced(self, cause: str, fix: str, rule: RuleName = "file-not-loaded") -> "Claim":
        message = "Claude Code does not load it: {cause}."
        problem = stated(rule, self.path, 1, message, "{remedy}", cause=cause, remedy=fix)
        return self._replace(is_misplaced=True, because=cause, problem=problem)

    def misnamed(self, name: str) -> "Claim":
        fix = f"Rename it to exactly `{claude_code.SKILL_FILE}`."
        return self.misplaced(say("it is named `{name}`", name=name), fix)


_SAMPLE = "a sample inside a skill"
_LIBRARY = Origin("library")
_IN_ONE_FILE: tuple[Kind, ...] = ("command", "agent")


class Discovery:
    def __init__(self, found: Landmarks, manifests: ManifestReader) -> None:
        reader = manifests.reader
        self.tree, self.ignoring, self.problems = reader.tree, reader.ignoring, reader.problems
        self.claims: list[Claim] = []
        self._skill_folders: dict[str, Origin] = {}
        """Folders whose subfolders Claude Code loads."""
        self._found = found
        self._skill_homes = {posixpath.dirname(file.path) for file in found.skill_files}
        for folder in self._folders_with(claude_code.PROJECT_FOLDER):
            origin = Origin("nested", folder=folder) if folder else Origin("project")
            self.claims += self._usual_folders(join(folder, claude_code.PROJECT_FOLDER), origin)
        layouts = self._distinct(manifests.read([*self._folders_with(claude_code.MANIFEST_FOLDER)]))
        self.plugins = tuple(layout.plugin for layout in layouts)
        self.declared_paths = {plugin.root for plugin in self.plugins if plugin.root}
        self._picked_from: set[str] = set()
        """Folders below which a manifest names its skills."""
        for layout in layouts:
            self.declared_paths.update(node.path for nodes in layout.declared.values() for node in nodes)
            self.claims += self._plugin(layout)
        self.claims += self._undeclared_skills(found.skill_files)
        self.claims += self._plain_folders()

    def _distinct(self, layouts: list[PluginLayout]) -> list[PluginLayout]:
        """Two marketplaces can offer the same folder. The first offer that installs counts."""
        offers = grouped(
            (layout.plugin.id, layout)
            for layout in layouts
            if not (root := layout.plugin.root) or self._admit(Node(root, root, "folder"))
        )
        return [max(alike, key=lambda layout: layout.plugin.installs) for alike in offers.values()]

    def _folders_with(self, marker: str) -> Iterator[str]:
        for folder in self._found.folders_with[marker]:
            if self.ignoring.reason(join(folder, marker), folder=True):
                continue
            reason = clutter.reason_to_leave_out(folder, declares=True)
            reason = _SAMPLE if clutter.is_sample(folder, self._skill_homes) else reason
            if reason and not self.ignoring.may_include_below(folder):
                self._found.skipped.append(Skipped(join(folder, marker) + "/", reason))
            else:
                yield folder

    def _admit(self, node: Node, *, loaded: bool = True) -> bool:
        """Returns whether a file or folder may be read. If not, the reason is recorded."""
        is_folder = node.kind == "folder"
        reason = self.ignoring.reason(node.written, folder=is_folder)
        if not reason and node.path != node.written:
            hidden_file = not is_folder and posixpath.basename(node.path).startswith(".")
            reason = IGNORED if hidden_file else self.ignoring.reason(node.path, folder=is_folder)
        if reason:
            self._found.skipped.append(Skipped(node.written + "/" * is_folder, reason, private=True))
        elif node.kind in UNUSABLE:
            self._found.skipped.append(node.unusable())
            self.problems += [node.problem] if loaded else []
        return not reason and node.kind not in UNUSABLE

    def _folder(self, written: str) -> Node | None:
        node = self.tree.find(written)
        return node if node.kind in ("folder", "outside") and self._admit(node) else None

    def _usual_folders(self, base: str, origin: Origin) -> Iterator[Claim]:
        if skills := self._folder(f"{base}/skills"):
            yield from self._skills_in(skills, origin)
        for kind in _IN_ONE_FILE:
            yield from self._markdown_files(self._folder(f"{base}/{kind}s"), kind, origin)

    def _plugin(self, layout: PluginLayout) -> Iterator[Claim]:
        root = layout.plugin.root
        if root is None:
            return
        origin = Origin("plugin", layout.plugin)
        if layout.scans_skills_folder and (default := self._folder(join(root, "skills"))):
            yield from self._skills_in(default, origin)
        elif "skills" not in layout.declared:
            yield from self._one_skill(root, origin, "")
        for folder in layout.declared.get("skills", ()):
            self._picked_from.update(folders_above(folder.path))
            if self.tree.find(join(folder.path, claude_code.SKILL_FILE)).kind == "missing":
                yield from self._skills_in(folder, origin)
            else:
                yield from self._one_skill(folder.path, origin, "" if folder.path == root else folder.name)
        for kind in _IN_ONE_FILE:
            yield from self._component(layout.declared.get(f"{kind}s"), kind, origin, root)
        for claim in self._usual_folders(join(root, claude_code.MANIFEST_FOLDER), origin):
            cause = say("it lies inside `{folder}/`", folder=claude_code.MANIFEST_FOLDER)
            yield claim.misplaced(cause, f"Move the folder to `{join(root, claim.kind)}s`.")

    def _one_skill(self, folder: str, origin: Origin, name: str) -> Iterator[Claim]:
        file = self.tree.find(join(folder, claude_code.SKILL_FILE))
        if file.kind != "missing" and self._admit(file):
            yield Claim(file.path, "skill", origin, name)

    def _component(
        self, declared: list[Node] | None, kind: Kind, origin: Origin, root: str
    ) -> Iterator[Claim]:
        key = f"{kind}s"
        for node in declared or ():
            if node.kind == "folder":
                yield from self._markdown_files(node, kind, origin)
            elif self._admit(node):
                yield Claim(node.path, kind, origin, node.name.removesuffix(".md"))
        cause = say("the manifest's `{key}` replaces the `{key}/` folder and leaves it out", key=key)
        for claim in self._markdown_files(self._folder(join(root, key)), kind, origin):
            if declared is not None:
                claim = claim._replace(needs_frontmatter=True).misplaced(cause, f"Add it to `{key}`.")
            yield claim

    def _skills_in(self, folder: Node, origin: Origin) -> Iterator[Claim]:
        self._skill_folders.setdefault(folder.path, origin)
        for child in self.tree.children(folder.path):
            if child.kind == "file":
                if child.name.endswith(".md") and child.name.lower() != "readme.md" and self._admit(child):
                    claim = Claim(child.path, "skill", origin, child.name[:-3], needs_frontmatter=True)
                    fix = f"Move it to `{claude_code.SKILL_FILE}` in a folder named for the skill."
                    yield claim.misplaced(say("it lies loose in the skills folder"), fix)
            elif self._admit(child):
                yield from self._skill_folder(child, origin)

    def _skill_folder(self, folder: Node, origin: Origin) -> Iterator[Claim]:
        # By listing, since a look-up would accept `skill.md` on a case-blind disk.
        files = {child.name: child for child in self.tree.children(folder.path) if child.kind != "folder"}
        if file := files.get(claude_code.SKILL_FILE):
            if self._admit(file):
                yield Claim(file.path, "skill", origin, folder.name)
            return
        for name, file in files.items():
            by_name = name.lower() in _MISNAMED_SKILL_FILES
            if (by_name or name == f"{folder.name}.md") and self._admit(file):
                yield Claim(file.path, "skill", origin, folder.name, not by_name).misnamed(name)

    def _markdown_files(self, folder: Node | None, kind: Kind, origin: Origin) -> Iterator[Claim]:
        for way, node in self.tree.below(folder.path, self._admit) if folder else ():
            if (way.endswith(".md") or node.kind == "outside") and self._admit(node):
                yield Claim(node.path, kind, origin, way.removesuffix(".md").replace("/", ":"))

    def _undeclared_skills(self, files: list[Node]) -> Iterator[Claim]:
        claimed = {claim.path for claim in self.claims}
        skill_files = {
            posixpath.dirname(c.path): c.path for c in self.claims if c.kind == "skill" and not c.is_misplaced
        }
        for file in sorted(files, key=lambda node: node.path != node.written):
            folder = posixpath.dirname(file.path)
            is_exact = file.name == claude_code.SKILL_FILE
            if file.path in claimed or not (is_exact or "skills" in folder.split("/")[-2:-1]):
                continue
            reason = clutter.reason_to_leave_out(folder) or next(
                filter(None, map(clutter.reason_not_to_enter, folders_above(file.path))), None
            )
            reason = reason or (_SAMPLE if clutter.is_sample(folder, self._skill_homes) else None)
            if not self._admit(file, loaded=False):
                continue
            if reason and not self.ignoring.includes(file.path):
                self._found.skipped.append(Skipped(file.path, reason))
                continue
            claimed.add(file.path)
            claim = Claim(file.path, "skill", _LIBRARY, posixpath.basename(folder))
            yield self._placed(claim if is_exact else claim.misnamed(file.name), folder, skill_files)

    def _placed(self, claim: Claim, folder: str, skill_files: dict[str, str]) -> Claim:
        """A skill somewhere below a folder that loads was probably meant to load."""
        parent = None
        for above in filter(None, folders_above(folder)):
            parent = parent or skill_files.get(above)
            if origin := self._skill_folders.get(above):
                claim = claim._replace(origin=origin, parent_skill=parent)
                if origin.plugin and above in self._picked_from and not parent:
                    cause = say("its plugin's `skills` list leaves it out")
                    return claim.misplaced(
                        cause, "If it should load, add it to the list.", "left-out-of-plugin"
                    )
                cause = say("it is more than one folder below `{folder}`", folder=above)
                return claim.misplaced(cause, f"Move its folder to `{join(above, claim.name)}`.")
        return claim

    def _plain_folders(self) -> Iterator[Claim]:
        claimed = {claim.path for claim in self.claims}
        # Beside no skills, a folder named `commands` is most often a program's manual.
        for kind in _IN_ONE_FILE if self.tree.find("skills").kind == "folder" else _IN_ONE_FILE[1:]:
            folder = self.tree.find(f"{kind}s")
            for claim in self._markdown_files(folder, kind, _LIBRARY) if folder.kind == "folder" else ():
                if claim.path not in claimed and not claim.name.lower().endswith("readme"):
                    yield claim._replace(needs_frontmatter=kind == "agent")
