"""The hooks, MCP servers and other programs of a frontmatter and of a plugin."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import yaml

from catalog_plugin.claude import claude_code, fields, schemas, setup_keys
from catalog_plugin.claude.programs import ProgramReader, Strictness
from catalog_plugin.claude.shapes import Fault
from catalog_plugin.claude.structured_files import Token, Trail, items_in, value_in
from catalog_plugin.core.findings import Problem, RuleName
from catalog_plugin.core.plugins import Programs
from catalog_plugin.core.source import Source
from catalog_plugin.scan import yaml12
from catalog_plugin.scan.frontmatter import load_with_retry
from catalog_plugin.scan.json_file import JsonFile, JsonReader
from catalog_plugin.scan.marketplaces import Manifest
from catalog_plugin.scan.tree import is_within, join


class FrontmatterPlaces:
    def __init__(self, source: Source) -> None:
        self.source, self.path = source, source.path

    @cached_property
    def _loaded(self) -> tuple[yaml12.Loaded, yaml12.YamlError | None]:
        with suppress(yaml12.NotReadError):
            return load_with_retry(self.source.frontmatter.partition("---")[0])
        return yaml12.load(""), None

    def value_at(self, trail: Trail) -> object:
        return value_in(self.source.fields, trail)

    def line_at(self, trail: Trail) -> int:
        for length in range(len(trail), 1, -1):
            if place := self._loaded[0].places.get(trail[:length]):
                return yaml12.line_of(place[0])
        return self.source.line_of(str(trail[0]))

    def token_at(self, trail: Trail, *, of_key: bool = False) -> Token | None:
        document, repaired_error = self._loaded
        # A repair moves the columns. It has an edit of its own, which comes first.
        if repaired_error or trail not in document.places or (of_key and isinstance(trail[-1], int)):
            return None
        event = document.places[trail][0 if of_key else 1]
        start, end = event.start_mark, event.end_mark
        # Other places may use a value that has an anchor.
        if not isinstance(event, yaml.ScalarEvent) or start.line != end.line or event.anchor or event.tag:
            return None
        text = document.rest_of_line(start)[: end.column - start.column]
        return Token(yaml12.line_of(event), start.column, text)


_IN_SKILL = Strictness("none of its hooks runs")
_IN_AGENT = Strictness("Claude Code skips the whole agent", needs_object=True)
_IN_HOOKS_FILE = Strictness("the whole plugin fails to load", needs_object=True)
_NO_INSTALL = "the plugin does not install"


def frontmatter_programs(source: Source, *, is_agent: bool) -> ProgramReader:
    places = FrontmatterPlaces(source)
    declared, hooks = ProgramReader(places), source.fields.get("hooks")
    if hooks is not False:
        declared.read_hooks(hooks, ("hooks",), _IN_AGENT if is_agent else _IN_SKILL)
    servers = source.fields.get("mcpServers") if is_agent else None
    # An item that is only a name refers to a server of the conversation.
    for trail, item in items_in(servers, ("mcpServers",)):
        declared.read_servers(fields.mapping(item), trail)
    for name in list(fields.mapping(servers))[:1]:
        fix = "Make each server an item of a list: put `- ` before its name, and indent its keys further."
        declared.server_fault(Fault(("mcpServers",), "`mcpServers` is not a list", fix), name)
    written = {"hooks": hooks or None, "mcpServers": servers}
    declared.from_other_keys = setup_keys.read(places, written, setup_keys.FRONTMATTER)
    return declared


def other_keys_in(reader: JsonReader, written: str, keys: setup_keys.Keys) -> Programs:
    """Returns what a file tells beside its hooks and MCP servers, or that it was not read."""
    node = reader.tree.find(written)
    if node.kind == "missing" or reader.ignoring.keeps_out(node):
        return Programs(has_excluded_files=node.kind != "missing" and reader.is_excluded(written))
    file = reader.load(written)
    if file is None or not file.usable:
        reader.read(written)  # That reports why, unless it has been said.
        return Programs(unread_files=(written,))
    if not file.holds_object:
        return setup_keys.read(file, file.data[posixpath.basename(file.path)], keys)
    is_wrapped = keys is setup_keys.SERVERS and "mcpServers" in file.data
    return setup_keys.read(file, file.data, setup_keys.SERVERS_FILE if is_wrapped else keys)


class PluginPrograms:
    """Reads what a plugin's manifests declare, and the files that they name."""

    def __init__(self, reader: JsonReader, root: str, parts: Sequence[Manifest]) -> None:
        self._reader, self._root = reader, root
        self.found = Programs()
        self.stops: list[Problem] = []
        self.files: list[str] = []
        for part in parts:
            self._inline(part)
        in_folder = [part for part in parts if not part.trail]
        for file in self._files(in_folder, "hooks", claude_code.PLUGIN_HOOKS_FILE, "invalid-hook"):
            self._hooks_file(file)
        for entry in (part for part in parts if part.trail):
            self._hooks_files_of_entry(entry)
        for file in self._files(parts, "mcpServers", claude_code.SERVERS_FILE, "invalid-server"):
            declared = ProgramReader(file)
            if isinstance(wrapped := file.data.get("mcpServers"), dict):
                declared.read_servers(wrapped, ("mcpServers",))
            else:
                declared.read_servers({k: v for k, v in file.data.items() if isinstance(v, dict)}, ())
            self._take(declared)
        # The entry comes last among the parts, and first here.
        readable = (part for part in reversed(parts) if part.trail or part.file.usable)
        named = (item for part in readable for item in setup_keys.named_files(part.data))
        for written, keys in (*setup_keys.PLUGIN_FILES.items(), *named):
            if is_within(path := reader.tree.find(join(root, written)).written, root):
                self.found += other_keys_in(reader, path, keys)

    def _take(self, declared: ProgramReader, *, runs: bool = True) -> None:
        if runs:
            self.found += declared.programs
        self.stops += declared.stops
        self._reader.problems += declared.problems

    def _inline(self, part: Manifest) -> None:
        declared = ProgramReader(part.file)
        for trail, value in part.items("mcpServers"):
            if isinstance(value, str) and value.endswith(claude_code.SERVER_BUNDLES):
                declared.add_bundle(value, trail)
            declared.read_servers(fields.mapping(value), trail, _NO_INSTALL)
        for trail, value in part.items("hooks"):
            is_a_group = isinstance(trail[-1], int) and isinstance(fields.mapping(value).get("hooks"), list)
            strictness = Strictness(_NO_INSTALL, forgives=not (part.trail or is_a_group))
            declared.read_hooks(fields.mapping(value), trail, strictness)
        if part.trail:
            declared.from_other_keys = setup_keys.read(part.file, part.data, setup_keys.MANIFEST, part.trail)
        self._take(declared)

    def _files(self, parts: Sequence[Manifest], key: str, default: str, rule: RuleName) -> Iterator[JsonFile]:
        paths = [join(self._root, default)]
        for part in parts:
            for trail, written in part.paths(key, ".json"):
                node = self._reader.named_path(part.file, trail, self._root, written)
                if not isinstance(node, Problem) and is_within(node.written, self._root):
                    paths.append(node.written)
        for path in dict.fromkeys(paths):
            if file := self._reader.read(path, rule):
                self.files.append(file.path)
                if file.usable:
                    yield file

    def _hooks_file(self, file: JsonFile) -> None:
        declared, faults = ProgramReader(file), list(schemas.HOOKS_FILE(file.data, ()))
        declared.read_hooks_of_file(file.data, _IN_HOOKS_FILE)
        for fault in faults:
            declared.report("invalid-hook", fault, "no hook in this file runs", "hooks")
        self._take(declared, runs=not faults)

    def _hooks_files_of_entry(self, entry: Manifest) -> None:
        for trail, written in entry.paths("hooks", ".json"):
            if self._reader.tree.find(join(self._root, written)).path not in self.files:
                message = f"An entry cannot name a file of hooks, so those in `{written}` never run."
                fix = f"Name the file under `hooks` in the plugin's `{claude_code.PLUGIN_MANIFEST}` instead."
                self._reader.report("invalid-hook", entry.file, trail, message, fix, written)
