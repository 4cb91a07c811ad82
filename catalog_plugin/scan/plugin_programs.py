"""The hooks and MCP servers that a plugin brings."""

from collections.abc import Iterator, Sequence

from catalog_plugin.client import claude_code, fields, manifests
from catalog_plugin.client.programs import Declarations, Trail
from catalog_plugin.model import Problem, Programs, RuleName
from catalog_plugin.scan.json_file import JsonFile, JsonReader
from catalog_plugin.scan.marketplaces import Manifest
from catalog_plugin.scan.tree import is_within, join

_NO_LOAD, _NO_INSTALL = "the whole plugin fails to load", "the plugin does not install"


class PluginPrograms:
    def __init__(self, reader: JsonReader, root: str, parts: Sequence[Manifest]) -> None:
        self._reader, self._root = reader, root
        self.found = Programs()
        self.stops: list[Problem] = []
        self.files: list[str] = []
        for part in parts:
            self._inline(part)
        for file in self._files(parts, "hooks", claude_code.PLUGIN_HOOKS_FILE, "invalid-hook"):
            self._hooks_file(file)
        for file in self._files(parts, "mcpServers", claude_code.SERVERS_FILE, "invalid-server"):
            declared = Declarations(file.path, file.line_at)
            wrapped = file.data.get("mcpServers")
            if isinstance(wrapped, dict):
                declared.read_servers(wrapped, ("mcpServers",))
            else:
                declared.read_servers({k: v for k, v in file.data.items() if isinstance(v, dict)}, ())
            self._take(declared)

    def _take(self, declared: Declarations) -> None:
        self.found += declared.programs
        self.stops += declared.broken_guards
        self._reader.problems += declared.problems

    def _inline(self, part: Manifest) -> None:
        declared = Declarations(part.file.path, part.file.line_at)
        for at, value in manifests.items(part.data, "mcpServers"):
            if isinstance(value, str) and value.endswith(claude_code.SERVER_BUNDLES):
                declared.add_bundle(value, (*part.trail, *at))
            declared.read_servers(fields.mapping(value), (*part.trail, *at), _NO_INSTALL)
        self.stops += declared.problems
        for at, value in manifests.items(part.data, "hooks"):
            declared.read_hooks(fields.mapping(value), (*part.trail, *at), _NO_INSTALL)
        self._take(declared)

    def _files(self, parts: Sequence[Manifest], key: str, default: str, rule: RuleName) -> Iterator[JsonFile]:
        paths = [join(self._root, default)]
        for part in parts:
            for at, written in manifests.items(part.data, key):
                if isinstance(written, str) and written.endswith(".json"):
                    node = self._reader.named_path(part.file, (*part.trail, *at), self._root, written)
                    if not isinstance(node, Problem) and is_within(node.written, self._root):
                        paths.append(node.written)
        for path in dict.fromkeys(paths):
            if file := self._reader.read(path, rule):
                self.files.append(file.path)
                if file.usable:
                    yield file

    def _hooks_file(self, file: JsonFile) -> None:
        declared = Declarations(file.path, file.line_at)
        declared.read_hooks(file.data.get("hooks"), ("hooks",), _NO_LOAD)
        self._take(declared)
        if unwrapped := [key for key in file.data if key in claude_code.HOOK_EVENTS]:
            is_guard = any(event in claude_code.GUARD_EVENTS for event in unwrapped)
            effect = _NO_LOAD if is_guard else "its hooks never run"
            trail: Trail = (unwrapped[0],)
            message = f"`{unwrapped[0]}` stands outside the `hooks` object, so {effect}."
            problem = file.problem(
                "invalid-hook", trail, message, 'Wrap the events in `{"hooks": {…}}`.', "hooks"
            )
            self._reader.problems.append(problem)
            if is_guard:
                self.stops.append(problem)
