"""Takes one side's set-up apart into declarations. Nothing is judged valid or not."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from catalog_plugin.claude import claude_code, fields, powers
from catalog_plugin.claude.programs import hook_groups
from catalog_plugin.claude.schemas import name_in
from catalog_plugin.claude.structured_files import Trail, items_in
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.plugins import Declaration, Plugin, dotted
from catalog_plugin.core.source import Fields
from catalog_plugin.scan import clutter
from catalog_plugin.scan.json_file import JsonFile, JsonReader
from catalog_plugin.scan.marketplaces import entries_in
from catalog_plugin.scan.settings import is_void
from catalog_plugin.scan.walk import is_project_setup

_LISTS = powers.ALLOWING_LISTS | powers.FORBIDDING_LISTS

_PathTest = Callable[[str], bool]
_Parts = Iterator[tuple[Literal["hook", "server", "key"], tuple[str, ...], object, Trail]]
"""Of each declaration: its kind, its keys, its value, and where it is written."""


def is_in_a_list(declaration: Declaration) -> bool:
    return declaration.kind == "key" and declaration.key in _LISTS


def declarations_in(data: Fields, file: JsonFile, start: Trail = ()) -> list[Declaration]:
    """`start` leads to `data` in the file."""
    return [
        Declaration(kind, keys, _plain(value), file.path, file.line_at((*start, *trail)))
        for kind, keys, value, trail in _parts(data)
    ]


def declarations_of(entry: Skill | Agent) -> list[Declaration]:
    """Returns those of its frontmatter and its `!` commands, without the harmless keys."""
    source, read = entry.source, entry.source.effect
    typed: dict[str, object]
    if isinstance(entry, Skill):
        keys = set(claude_code.SKILL_FIELDS) - powers.HARMLESS_IN_SKILLS
        typed = {
            "allowed-tools": list(read.allowed_tools),
            "disallowed-tools": list(read.disallowed_tools),
            "disable-model-invocation": None if read.model_invocable else True,
        }
    else:
        ignored = set(claude_code.SKILL_FIELDS) - set(claude_code.AGENT_FIELDS)
        ignored.update(claude_code.IGNORED_ON_PLUGIN_AGENTS if entry.scope == "plugin" else ())
        keys = set(read.keys) - powers.HARMLESS_IN_AGENTS - ignored
        typed = {
            "tools": ["*"] if read.tools is None else list(read.tools),
            "disallowedTools": list(read.withheld_tools),
        }
    data = {key: value for key, value in source.fields.items() if key in keys} | typed
    found = [
        Declaration(kind, names, _plain(value), source.path, source.line_of(str(trail[0])))
        for kind, names, value, trail in _parts(data)
    ]
    for command in entry.shell_commands if isinstance(entry, Skill) else ():
        found.append(Declaration("command", ("!",), command.text, source.path, command.line))
    return found


def _parts(value: object, keys: tuple[str, ...] = (), trail: Trail = ()) -> _Parts:
    match keys, value:
        case ["mcpServers", name], Mapping():
            yield "server", (name,), _without_captions(value), (*trail, "command")
        case ["hooks", event], list():
            yield from _hooks(event, value, trail)
        case _, Mapping() as members:
            for key, item in members.items():
                yield from _parts(item, (*keys, str(key)), (*trail, key))
        case _, list() if dotted(keys) in _LISTS:
            yield from (("key", keys, item, at) for at, item in items_in(value, trail))
        case [key], list() if key in powers.COMPONENT_KEYS and trail == keys:
            for at, item in items_in(value, trail):
                yield from _parts(item, keys, at)
        case _ if value is not None and not _is_a_local_path(dotted(keys), value):
            yield "key", keys, value, trail


def _hooks(event: str, groups: object, trail: Trail) -> _Parts:
    for at, group, hooks in hook_groups(groups, trail):
        has_a_list = isinstance(fields.mapping(group).get("hooks"), list)
        if not (has_a_list and all(isinstance(hook, Mapping) for _, hook in hooks)):
            yield "key", ("hooks", event), group, at
            continue
        shared = {
            key if key == "matcher" else f"group.{key}": value
            for key, value in _without_captions(group).items()
            if key != "hooks" and value != ""
        }
        for place, hook in hooks:
            written = {key: value for key, value in _without_captions(hook).items() if key != "matcher"}
            yield "hook", (event,), written | shared, (*place, "command")


def _is_a_local_path(key: str, value: object) -> bool:
    if key not in powers.COMPONENT_KEYS or not isinstance(value, str):
        return False
    return value.endswith(".json") and "://" not in value if key in ("hooks", "mcpServers") else True


def _without_captions(program: object) -> dict[str, object]:
    return {
        key: value
        for key, value in fields.mapping(program).items()
        if not (key in powers.HARMLESS_IN_PROGRAMS and isinstance(value, str))
    }


def _plain(value: object) -> object:
    """Returns it with each number in one form, whether JSON or YAML held it."""
    match value:
        case Mapping():
            return {str(key): _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case fields.Numeral() if value.replace(".", "", 1).isdigit():
            return float(value)
    return value


class SetupFiles:
    def __init__(
        self, reader: JsonReader, plugins: Sequence[Plugin], paths: Iterable[str], compares: _PathTest
    ) -> None:
        """`paths` are those of all files, on either side."""
        self._reader, self._compares = reader, compares
        self._entries: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        self.projects: dict[str, list[Declaration]] = defaultdict(list)
        """By the folder in which Claude Code would be started. A marketplace counts as its folder's."""
        of_plugins = {path for plugin in plugins if plugin.root for path in plugin.declared_in}
        offered = {_offer(plugin) for plugin in plugins}
        for path in sorted(paths):
            if is_project_setup(path) and path not in of_plugins and (file := self._file(path)):
                self.projects[_folder_of(path)] += declarations_in(file.data, file)
                # A harmless key with a wrong value voids the file, and so lifts its guards and `deny` rules.
                if file.usable and not path.endswith(claude_code.SERVERS_FILE) and is_void(file):
                    void = Declaration("key", ("the whole file",), "void", path, 1)
                    self.projects[_folder_of(path)].append(void)
            elif _is_a_marketplace(path) and (file := self._file(path)):
                self._read_marketplace(file, offered)

    def of_plugin(self, plugin: Plugin) -> list[Declaration]:
        found = list(self._entries.get(_offer(plugin), ()))
        for file in filter(None, map(self._file, dict.fromkeys(plugin.setup_files))):
            data = file.data
            if file.path.endswith(claude_code.SERVERS_FILE) and "mcpServers" not in data:
                data = {"mcpServers": data}
            elif file.path.endswith(claude_code.LANGUAGE_SERVERS_FILE):
                data = {"lspServers": data}
            found += declarations_in(data, file)
        return found

    def _read_marketplace(self, file: JsonFile, offered: set[tuple[str, str]]) -> None:
        folder = _folder_of(file.path)
        beside_entries = {key: value for key, value in file.data.items() if key != "plugins"}
        self.projects[folder] += declarations_in(beside_entries, file)
        for entry in entries_in(file):
            found = declarations_in(entry.data, file, entry.trail)
            if (offer := (folder, name_in(entry.data))) in offered:
                self._entries[offer] += found
            else:
                # It is excluded, malformed, or offered twice. Only what it would run is of interest.
                self.projects[folder] += (item for item in found if item.kind != "key")

    def _file(self, written: str) -> JsonFile | None:
        file = self._reader.as_saved(written) if self._compares(written) else None
        return file and replace(file, path=written)


def _offer(plugin: Plugin) -> tuple[str, str]:
    return plugin.marketplace_root, (plugin.install_id or "").rpartition("@")[0]


def _is_a_marketplace(path: str) -> bool:
    is_named_so = f"/{path}".endswith(f"/{claude_code.MARKETPLACE_MANIFEST}")
    return is_named_so and not clutter.reason_to_leave_out(_folder_of(path), declares=True)


def _folder_of(path: str) -> str:
    folder = posixpath.dirname(path)
    return folder if path.endswith(claude_code.SERVERS_FILE) else posixpath.dirname(folder)
