"""Plugins, from marketplace.json and plugin.json."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import Fields, Plugin, Problem, RuleName
from catalog_plugin.scan.ignoring import Ignoring
from catalog_plugin.scan.json_file import JsonFile, read_json
from catalog_plugin.scan.tree import Node, Tree, join

_COMPONENTS = ("skills", "commands", "agents")


@dataclass(frozen=True)
class PluginLayout:
    plugin: Plugin
    declared: dict[str, list[Node]] = field(default_factory=dict)
    """The paths under each component key that the manifests set."""
    scans_skills_folder: bool = True


class ManifestReader:
    def __init__(self, tree: Tree, ignoring: Ignoring, problems: list[Problem]) -> None:
        self.ignoring = ignoring
        self.tree = tree
        self.problems = problems

    def read(self, folders: Sequence[str]) -> list[PluginLayout]:
        layouts = [layout for folder in folders for layout in self._marketplace(folder)]
        offered = {layout.plugin.root for layout in layouts}
        for folder in folders:
            if folder not in offered and (manifest := self._plugin_file(folder)):
                layouts.append(self._local(folder, manifest, None, {}))
        return layouts

    def _report(self, rule: RuleName, file: JsonFile, near: object, message: str, fix: str) -> None:
        self.problems.append(Problem(rule, file.path, file.line_of(near), message, fix, subject=str(near)))

    def _plugin_file(self, root: str) -> JsonFile | None:
        file = read_json(
            self.tree,
            self.ignoring,
            join(root, claude_code.PLUGIN_MANIFEST),
            "invalid-manifest",
            self.problems,
        )
        if file and file.usable and not _name(file.data):
            self._report(
                "invalid-manifest", file, "name", "The manifest has no `name`.", "Add a `name` string."
            )
        return file

    def _marketplace(self, folder: str) -> Iterator[PluginLayout]:
        written = join(folder, claude_code.MARKETPLACE_MANIFEST)
        file = read_json(self.tree, self.ignoring, written, "invalid-manifest", self.problems)
        if file is None or not file.data:
            if file and file.usable:
                self._report(
                    "invalid-manifest", file, "", "The marketplace is empty.", "Add `name` and `plugins`."
                )
            return
        entries = file.data.get("plugins")
        if not _name(file.data):
            self._report(
                "invalid-manifest", file, "name", "The marketplace has no `name`.", "Add a `name` string."
            )
        if not isinstance(entries, list):
            self._report(
                "invalid-manifest", file, "plugins", "`plugins` is not a list.", "List the plugins there."
            )
            return
        sharing = Counter(posixpath.normpath(fields.text(fields.mapping(e).get("source"))) for e in entries)
        for number, entry in enumerate(map(fields.mapping, entries), 1):
            source = entry.get("source")
            if not _name(entry) or not source or not isinstance(source, str | dict):
                message = f"Plugin entry {number} lacks a `name` or a `source`."
                self._report("invalid-manifest", file, _name(entry) or "plugins", message, "Give it both.")
            elif isinstance(source, dict):
                where = next(filter(None, map(source.get, ("repo", "url", "package", "source"))), "elsewhere")
                yield PluginLayout(
                    _plugin(_name(entry), file.path, None, entry, file, entry, fields.text(where))
                )
            elif root := self._source_folder(file, folder, source):
                shared = sharing[posixpath.normpath(source)] > 1
                manifest = self._plugin_file(root.path)
                yield self._local(root.path, manifest, file, entry, shared=shared, at_top=root.path == folder)

    def _source_folder(self, file: JsonFile, folder: str, source: str) -> Node | None:
        base = fields.text(fields.mapping(file.data.get("metadata")).get("pluginRoot"))
        if base and self.tree.find(posixpath.join(folder, base, source)).kind == "folder":
            folder = posixpath.join(folder, base)
        node = self._path(file, folder, source)
        if node and node.kind != "folder":
            message = f"The source `{source}` is not a folder."
            self._report("invalid-manifest", file, source, message, "Name the plugin's folder.")
            return None
        return node

    def _path(self, file: JsonFile, folder: str, written: str) -> Node | None:
        node = self.tree.find(posixpath.join(folder, written))
        if node.kind == "outside":
            message = f"`{written}` leads outside the scanned folder, so it was not read."
            self._report("path-outside-root", file, written, message, "Keep the files inside the repository.")
        elif node.kind not in ("file", "folder"):
            message = f"`{written}` does not exist, so nothing loads from it."
            self._report("manifest-path-missing", file, written, message, "Correct the path, or remove it.")
        else:
            return node
        return None

    def _local(
        self,
        root: str,
        manifest: JsonFile | None,
        marketplace: JsonFile | None,
        entry: Fields,
        *,
        shared: bool = False,
        at_top: bool = False,
    ) -> PluginLayout:
        own = manifest.data if manifest else {}
        names = (_name(entry), _name(own)) if shared else (_name(own), _name(entry))
        name = names[0] or names[1] or posixpath.basename(root) or self.tree.root.name
        installs = manifest is None or manifest.usable
        declared: dict[str, list[Node]] = {}
        for file, data in ((manifest, own), (marketplace, entry)):
            for key in _COMPONENTS:
                if file and data.get(key) is not None:
                    nodes, valid = self._component(file, root, key, data[key])
                    declared.setdefault(key, []).extend(nodes)
                    installs &= valid
        described_in = manifest or marketplace
        assert described_in is not None
        plugin = _plugin(
            name, described_in.path, root, {**entry, **own}, marketplace, entry, installs=installs
        )
        return PluginLayout(plugin, declared, not (at_top and entry.get("skills")))

    def _component(self, file: JsonFile, root: str, key: str, value: object) -> tuple[list[Node], bool]:
        """The paths under a key, and whether the plugin still installs."""
        if key == "commands" and isinstance(value, dict):
            value = [
                source for command in value.values() if (source := fields.mapping(command).get("source"))
            ]
        nodes, valid = [], True
        for written in value if isinstance(value, list) else [value]:
            if not isinstance(written, str):
                message = f"`{key}` holds something other than a path."
                self._report("invalid-manifest", file, key, message, "Use a path, or a list of paths.")
            elif node := self._path(file, root, written):
                nodes.append(node)
                if key == "agents" and node.kind == "folder":
                    message = f"`agents` names the folder `{written}`, so the plugin does not install."
                    fix = "List each agent's `.md` file, or remove `agents` to use the default folder."
                    self._report("agents-entry-is-folder", file, written, message, fix)
                    valid = False
        return nodes, valid


def _name(data: Fields) -> str:
    name = data.get("name")
    return name.strip() if isinstance(name, str) else ""


def _plugin(
    name: str,
    manifest: str,
    root: str | None,
    data: Fields,
    marketplace: JsonFile | None,
    entry: Fields,
    remote: str | None = None,
    *,
    installs: bool = True,
) -> Plugin:
    author = data.get("author")
    return Plugin(
        name,
        manifest,
        root,
        description=fields.text(data.get("description")),
        version=fields.text(data.get("version")),
        owner=fields.text(author) or _name(fields.mapping(author)),
        install_id=f"{_name(entry)}@{_name(marketplace.data)}" if marketplace else None,
        marketplace_root=posixpath.dirname(posixpath.dirname(marketplace.path)) if marketplace else "",
        remote=remote,
        installs=installs,
    )
