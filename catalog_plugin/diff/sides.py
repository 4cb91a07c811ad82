"""What each project, plugin and entry declares, before and after. It needs no commit, and so no git."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from catalog_plugin.claude import claude_code, shell
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.plugins import Declaration, Plugin
from catalog_plugin.diff.declarations import SetupFiles, declarations_of
from catalog_plugin.diff.gate import Difference, differences
from catalog_plugin.diff.pairing import take_pairs
from catalog_plugin.scan.tree import join

PluginPair = tuple[Plugin | None, Plugin | None]


@dataclass(frozen=True)
class Powers:
    """One side of a project, a plugin or an entry."""

    declarations: Sequence[Declaration]
    folders: tuple[str, ...]
    """Those that its paths may start from. Its own is first, and counts where a command is not understood."""
    approved_files: Sequence[str] = ()
    """Code that Claude may run unasked, although no command of the set-up names it."""
    programs: str = ""
    """A folder that Claude Code puts on the PATH, where a file can take a pre-approved program's name."""


@dataclass(frozen=True, eq=False)
class Sides:
    before: Powers | None
    after: Powers | None
    guarding_plugins: Collection[str] = ()
    """Those with a hook that can stop an action, so that switching one off lifts a restriction."""

    def differences(self) -> list[Difference]:
        before, after = (side.declarations if side else () for side in (self.before, self.after))
        return differences(before, after, self.guarding_plugins)


def project_sides(
    folder: str, old: SetupFiles, new: SetupFiles, guarding_plugins: Collection[str] = ()
) -> Sides:
    folders = join(folder, claude_code.PROJECT_FOLDER), folder
    before, after = (Powers(setup.projects.get(folder, ()), folders) for setup in (old, new))
    return Sides(before, after, guarding_plugins)


def plugin_pairs(before: Iterable[Plugin], after: Iterable[Plugin]) -> list[PluginPair]:
    removed, added = list(before), list(after)
    pairs = take_pairs(removed, added, attrgetter("id"), attrgetter("name"), attrgetter("root"))
    return [*((None, now) for now in added), *((was, None) for was in removed), *pairs]


def plugin_sides(pair: PluginPair, old: SetupFiles, new: SetupFiles) -> Sides:
    was, now = pair
    if was and now and was.installs != now.installs:
        was, now = (plugin if plugin.installs else None for plugin in (was, now))
    return Sides(_of_plugin(was, old) if was else None, _of_plugin(now, new) if now else None)


def _of_plugin(plugin: Plugin, setup: SetupFiles) -> Powers:
    home = claude_code.MANIFEST_FOLDER if plugin.root is None else plugin.root
    return Powers(setup.of_plugin(plugin), (home,), programs=join(home, claude_code.PLUGIN_PROGRAMS_FOLDER))


def entry_sides(before: Skill | Agent | None, after: Skill | Agent | None) -> Sides:
    # What a file grants takes effect only once it loads, or can be copied to where it does.
    if after is None or after.not_loaded_because:
        return Sides(None, None)
    # A plugin's entry loads only for those who install it, and a project's for everyone.
    reaches_more = before and (
        before.not_loaded_because
        or (after.registrations and not before.registrations)
        or (before.scope, after.scope) == ("plugin", "project")
    )
    old = _of_entry(before) if before and not reaches_more else None
    new = _of_entry(after)
    # A new agent has no tool that the conversation lacks, and asks as the conversation does.
    declared = [item for item in new.declarations if old or item.key != "tools"]
    return Sides(old, replace(new, declarations=[*declared, *_tools_that_a_fork_gains(before, after)]))


def _of_entry(entry: Skill | Agent) -> Powers:
    project = entry.registrations[0].folder if entry.registrations else ""
    around = join(project, claude_code.PROJECT_FOLDER) if entry.plugin_root is None else entry.plugin_root
    home = posixpath.dirname(entry.path) if entry.kind == "skill" else around
    folders = (home, entry.plugin_root or "") if entry.scope == "plugin" else (home, around, project)
    return Powers(declarations_of(entry), folders, _approved_files(entry))


def _approved_files(entry: Skill | Agent) -> list[str]:
    # A skill that pre-approves an interpreter runs the scripts that it names without asking.
    if not (isinstance(entry, Skill) and any(map(shell.admits_any_script, entry.allowed_tools))):
        return []
    scripts = (file for file in entry.files if file.kind == "script")
    return [file.path for file in scripts if posixpath.basename(file.name) in entry.source.body]


def _tools_that_a_fork_gains(before: Skill | Agent | None, after: Skill | Agent) -> list[Declaration]:
    # A fork's agent limits its tools. An edit to that agent's own file is the agent's grant.
    if not (isinstance(before, Skill) and isinstance(after, Skill)):
        return []
    old, new = before.execution, after.execution
    if not old.agent or (old.agent, old.agent_key) == (new.agent, new.agent_key):
        return []
    tools = {*claude_code.BACKGROUND_TOOLS, *(new.tools.only or ())} - set(before.disallowed_tools)
    gained = sorted(tool for tool in tools if new.tools.has(tool) and not old.tools.has(tool))
    return [
        Declaration("key", ("tools",), tool, after.path, after.source.line_of("agent")) for tool in gained
    ]
