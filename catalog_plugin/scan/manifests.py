"""Plugins, from a marketplace's entries and from plugin.json."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from catalog_plugin.claude import claude_code, fields, schemas, setup_keys
from catalog_plugin.claude.schemas import name_in
from catalog_plugin.claude.shapes import Fault
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.project import Project
from catalog_plugin.core.source import Fields
from catalog_plugin.core.suggestions import Spellings, hint
from catalog_plugin.scan.json_file import JsonReader
from catalog_plugin.scan.marketplaces import Manifest, Offer, offers_in
from catalog_plugin.scan.programs import PluginPrograms
from catalog_plugin.scan.tree import Node, is_within, join


@dataclass
class PluginLayout:
    plugin: Plugin
    offer: Offer | None
    declared: dict[str, list[Node]]
    """The paths under each component key that the manifests set."""

    @property
    def scans_skills_folder(self) -> bool:
        """An entry for the marketplace's own folder may list its skills in place of that."""
        offer = self.offer
        return not (offer and offer.folder == self.plugin.root and offer.entry.data.get("skills"))


class ManifestReader:
    def __init__(self, reader: JsonReader, project: Project) -> None:
        self.reader, self._project = reader, project

    def read(self, folders: Sequence[str]) -> list[PluginLayout]:
        offers = [offer for folder in folders for offer in offers_in(self.reader, folder, self._project)]
        offered = {offer.root for offer in offers}
        astray = {offer.name: offer for offer in offers if offer.root is None and offer.remote is None}
        layouts = [
            self._layout(offer.root, offer) for offer in offers if offer.root is not None or offer.remote
        ]
        for folder in folders:
            if folder not in offered and (manifest := self._manifest_in(folder)):
                # An entry whose source leads nowhere was meant for the plugin that bears its name.
                layouts.append(self._layout(folder, astray.pop(name_in(manifest.data), None)))
        self._stop_for_dependencies([(it.offer, it) for it in layouts if it.offer], offers)
        return sorted(layouts, key=lambda layout: layout.offer is None)

    def _manifest_in(self, root: str | None) -> Manifest | None:
        file = None if root is None else self.reader.read(join(root, claude_code.PLUGIN_MANIFEST))
        return Manifest(file, file.data) if file else None

    def _plugin(self, name: str, root: str | None, parts: Sequence[Manifest], offer: Offer | None) -> Plugin:
        data = {key: value for part in reversed(parts) for key, value in part.data.items()}
        entry = parts[-1]
        # For this one key the entry, which comes last, wins over plugin.json.
        enabled = [part.data["defaultEnabled"] for part in parts if "defaultEnabled" in part.data]
        return Plugin(
            name,
            parts[0].file.path,
            root,
            description=fields.text(data.get("description")),
            version=fields.text(data.get("version")),
            owner=fields.text(data.get("author")) or name_in(fields.mapping(data.get("author"))),
            category=fields.text(data.get("category")),
            install_id=f"{offer.name}@{offer.marketplace}" if offer else None,
            marketplace_root=offer.folder if offer else "",
            remote=offer.remote if offer else None,
            stopped_by=offer.stopped_by if offer else (),
            entry_lines=(entry.file.path, entry.file.lines_of(entry.trail)) if offer else None,
            is_enabled_by_default=enabled[-1:] != [False],
            repository=self._project.name,
        )

    def _layout(self, root: str | None, offer: Offer | None) -> PluginLayout:
        manifest = self._manifest_in(root)
        parts = [part for part in (manifest, offer and offer.entry) if part]
        if root is None:
            (entry,) = parts
            remote = setup_keys.read(entry.file, entry.data, setup_keys.MANIFEST, entry.trail)
            plugin = replace(self._plugin(name_in(entry.data), None, parts, offer), programs=remote)
            return PluginLayout(plugin, offer, {})
        names = [name_in(part.data) for part in (reversed(parts) if offer and offer.shares_root else parts)]
        name = next(filter(None, names), posixpath.basename(root) or self.reader.tree.root.name)
        declared: dict[str, list[Node]] = {}
        for part in parts:
            for key in ("skills", "commands", "agents"):
                if part.data.get(key) is not None:
                    declared.setdefault(key, []).extend(self._component(part, root, key))
        programs = PluginPrograms(self.reader, root, parts)
        stops = self._stops(manifest, offer) if manifest else ()
        declared_in = (*([manifest.file.path] if manifest else []), *programs.files)
        plugin = replace(
            self._plugin(name, root, parts, offer),
            dependencies=tuple(dict.fromkeys(d for part in parts for d in _dependencies_in(part.data))),
            programs=programs.found,
            declared_in=declared_in,
            setup_files=(*declared_in, *(join(root, name) for name in claude_code.PLUGIN_SETUP_FILES)),
        )
        return PluginLayout(self._stopped(plugin, *stops, *programs.stops), offer, declared)

    def _stops(self, manifest: Manifest, offer: Offer | None) -> Iterator[Problem]:
        if not manifest.file.usable and manifest.file.problems:
            yield from manifest.file.problems
            return
        yield from map(manifest.stop, schemas.PLUGIN(manifest.data, ()))
        self.reader.problems += manifest.slips(schemas.PLUGIN)
        if offer is None:
            return
        entry, name = offer.entry, offer.name
        keys = [key for key in claude_code.CONFLICTING_COMPONENTS if key in entry.data]
        if keys and entry.data.get("strict") is False:
            cause = f"The entry has `strict: false` and `{keys[0]}`, but the plugin has its own plugin.json"
            fix = "Remove `strict` from the entry."
            fault = Fault(entry.at("strict"), cause, fix, "conflicting-manifests")
            yield entry.stop(fault, f"`{name}` installs and then fails to load")
        offered, real = entry.data.get("version"), manifest.data.get("version")
        if isinstance(offered, str) and isinstance(real, str) and offered != real and not offer.shares_root:
            message = f"The entry offers `{name}` as `{offered}`, but plugin.json says `{real}`, and wins."
            fix = (
                f"Remove `version` from the entry. If `{offered}` is the release that you mean, "
                f"first raise `version` in `{manifest.file.path}` to it, or nobody gets it."
            )
            self.reader.report("version-mismatch", entry.file, entry.at("version"), message, fix, name)

    def _component(self, part: Manifest, root: str, key: str) -> Iterator[Node]:
        for trail, written in part.paths(key):
            node = self.reader.named_path(part.file, trail, root, written)
            if isinstance(node, Problem):
                continue
            if not is_within(node.written, root):
                message = f"`{written}` leads out of the plugin, so nothing loads from it."
                fix = "Move the files into the plugin's folder."
                self.reader.report("path-leaves-plugin", part.file, trail, message, fix, written)
            elif key == "skills" and node.kind == "file":
                message = f"`skills` names the file `{written}`, and loads nothing from it: it takes folders."
                fix = f"Write `{posixpath.dirname(written)}`."
                self.reader.report("invalid-manifest", part.file, trail, message, fix, written)
            else:
                yield node

    def _stop_for_dependencies(
        self, layouts: Sequence[tuple[Offer, PluginLayout]], offers: Sequence[Offer]
    ) -> None:
        """A plugin from another marketplace is taken to be there."""
        offered = {(offer.folder, offer.name) for offer in offers}
        working = {(offer.folder, offer.name) for offer, layout in layouts if layout.plugin.installs}
        needed_by = grouped(
            ((offer.folder, local), (offer, layout, name))
            for offer, layout in layouts
            for name in layout.plugin.dependencies
            if layout.plugin.installs and "@" not in (local := name.removesuffix(f"@{offer.marketplace}"))
        )
        spellings = Spellings(name for _, name in working)
        pending = [key for key in needed_by if key not in working]
        while pending:
            key = pending.pop()
            for offer, layout, name in needed_by.pop(key, ()):
                manifest = self._manifest_in(layout.plugin.root)
                part = manifest if manifest and name in _dependencies_in(manifest.data) else offer.entry
                if key in offered:
                    cause, fix = f"It needs `{name}`, which does not load", f"Repair `{key[1]}` first."
                else:
                    cause = f"It needs `{name}`, which the marketplace does not offer"
                    fix = f"Offer it there, or remove the dependency.{hint(spellings.closest(key[1]))}"
                fault = Fault(part.at("dependencies"), cause, fix, "missing-dependency")
                stop = part.stop(fault, f"`{offer.name}` does not load")
                layout.plugin = self._stopped(layout.plugin, stop)
                pending.append((offer.folder, offer.name))

    def _stopped(self, plugin: Plugin, *stops: Problem) -> Plugin:
        self.reader.problems += stops
        return replace(plugin, stopped_by=tuple(dict.fromkeys((*plugin.stopped_by, *stops))))


def _dependencies_in(data: Fields) -> list[str]:
    """Returns each as `NAME`, or `NAME@MARKETPLACE`."""
    written = data.get("dependencies")
    names = []
    for item in written if isinstance(written, list) else ():
        details = fields.mapping(item)
        parts = item.split("@") if isinstance(item, str) else [name_in(details), details.get("marketplace")]
        # What follows a second `@`, or starts like a range, is a version.
        name, *rest = map(fields.text, parts)
        names.append(f"{name}@{rest[0]}" if rest and rest[0][:1].isalpha() else name)
    return list(filter(None, names))
