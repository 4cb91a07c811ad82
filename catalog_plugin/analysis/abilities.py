"""What each plugin may do on the machine of whoever installs it. These are facts, and no verdict."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Ability, AbilityKind, Plugin, PluginId
from catalog_plugin.core.words import numbered
from catalog_plugin.scan.encoding import client_text
from catalog_plugin.scan.ignoring import EXCLUDED
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import is_within, join

_HOST = re.compile(
    r"(?:://(?:[^\s/@\"']{1,200}@)?|\(domain:)((?:[a-z0-9*][a-z0-9-]{0,62}\.){1,8}[a-z0-9-]{1,63}|localhost)(?![\w$<{-]|\.[\w$<{])",
    re.IGNORECASE | re.ASCII,
)
# These names are reserved for examples, and lead nowhere.
_EXAMPLE_HOST = re.compile(r"(?:^|\.)example\.(?:com|org|net)$|\.(?:example|invalid|test)$")


def abilities_of(
    plugins: Iterable[Plugin], entries: Iterable[Skill | Agent], scan: Scan
) -> dict[PluginId, tuple[Ability, ...]]:
    contents = grouped((plugin_id, entry) for entry in entries for plugin_id in entry.plugin_ids)
    return {
        plugin.id: tuple(dict.fromkeys(_abilities(plugin, plugin.root, contents[plugin.id], scan)))
        for plugin in plugins
        if plugin.root is not None
    }


def _abilities(plugin: Plugin, root: str, entries: Sequence[Skill | Agent], scan: Scan) -> Iterator[Ability]:
    skills = [entry for entry in entries if isinstance(entry, Skill)]
    programs = sum((skill.programs for skill in skills), plugin.programs)
    scripts = programs.script_paths
    yield from (Ability("hook", hook.event, hook.path, hook.line) for hook in programs.hooks)
    yield from (Ability("server", server.name, server.path, server.line) for server in programs.servers)
    for service in programs.services:
        yield Ability(cast(AbilityKind, service.kind), service.name, service.path, service.line)
        scripts += (script.path for script in service.scripts if script.path)
    yield from (Ability("unknown-key", *unknown) for unknown in programs.unknown_keys)
    for unread in (*programs.unread_files, *(skill.path for skill in skills if not skill.source.digest)):
        yield Ability("unread-file", unread, unread, 1)
    if programs.has_excluded_files or _has_excluded_parts(root, skills, scan):
        yield Ability("excluded-file", "", plugin.manifest, 1)
    for program in (*programs.all, *programs.services):
        yield from (
            host._replace(line=program.line) for host in _hosts("address", program.action, program.path)
        )
    folder = scan.tree.find(join(root, claude_code.PLUGIN_PROGRAMS_FOLDER))
    for child in scan.tree.children(folder.path) if folder.kind == "folder" else ():
        if not child.name.startswith(".") and (path := scan.public_file(child.written)):
            scripts.append(path)
            yield Ability("on-the-path", child.name, path, 1)
    for skill in skills:
        yield from _of_skill(skill, is_shown=scan.publicity.shows(skill.path))
        scripts += (
            script.path for command in skill.shell_commands for script in command.scripts if script.path
        )
        scripts += (file.path for file in skill.files if file.kind == "script")
    for path in filter(scan.publicity.shows, dict.fromkeys(scripts)):
        # The pages say that large files are not searched.
        yield from _hosts("address", client_text(scan.tree.read_if_any(path)), path)
    for entry in (entry for entry in entries if scan.publicity.shows(entry.path)):
        yield from _hosts("address-in-text", entry.source.readable_body, entry.path, entry.source.body_line)


def _has_excluded_parts(root: str, skills: Sequence[Skill], scan: Scan) -> bool:
    """Returns whether the options exclude a skill, a command or a program, any of which may run something."""
    folders = [join(root, name) for name in ("skills", "commands", claude_code.PLUGIN_PROGRAMS_FOLDER)]
    shown = [posixpath.dirname(skill.path) for skill in skills if skill.kind == "skill"]
    return any(
        any(is_within(item.path, folder) for folder in folders)
        and not any(is_within(item.path, folder) for folder in shown)
        for item in scan.skipped
        if item.reason == EXCLUDED
    )


def _of_skill(skill: Skill, *, is_shown: bool) -> Iterator[Ability]:
    line = skill.source.line_of("allowed-tools")
    for rule in skill.allowed_tools:
        yield Ability("pre-approval", rule, skill.path, line)
        yield from _hosts("address", rule, skill.path, line)
    for command in skill.shell_commands:
        yield Ability("shell-command", skill.name, skill.path, command.line)
        yield from _hosts("address", command.text, skill.path, command.line) if is_shown else ()


def _hosts(kind: AbilityKind, text: str, path: str, line: int = 1) -> list[Ability]:
    """Returns each host once, with its first line."""
    found = _HOST.finditer(text) if "://" in text or "(domain:" in text else ()
    lines = grouped((host[1].lower(), number) for number, host in numbered(found, line))
    return [Ability(kind, host, path, lines[host][0]) for host in lines if not _EXAMPLE_HOST.search(host)]
