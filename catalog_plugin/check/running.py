"""Hooks, servers and scripts that will fail."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache

from catalog_plugin.analysis.entries import Analysis
from catalog_plugin.analysis.scripts import (
    PROJECT,
    Surroundings,
    declared_by,
    hook_surroundings,
    plugin_surroundings,
)
from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.check.full_names import FullNames
from catalog_plugin.check.hooks import hook_problems
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.structured_files import Change, StructuredFile, correction_for, items_in, said_once
from catalog_plugin.core.entries import Entry
from catalog_plugin.core.findings import Correction, Problem, RuleName, ScriptRepair, Value, stated, unplaced
from catalog_plugin.core.plugins import PluginId, Program, Programs, Script, Server
from catalog_plugin.scan.json_file import parse_json
from catalog_plugin.scan.programs import FrontmatterPlaces
from catalog_plugin.scan.tree import is_within

MOVE_IN = "Move the file into the plugin's folder."
Documents = Callable[[str], StructuredFile]
"""By path."""
_UNFILLED: Mapping[str | None, RuleName] = {
    "server": "invalid-server",
    "hook": "invalid-hook",
    None: "empty-variable",
}
"""The rule for a variable that is spelt wrongly, by what Claude Code starts there without a shell."""


def project_and_plugin_problems(analysis: Analysis, names: FullNames) -> Iterator[Problem]:
    scan = analysis.scan
    documents = cache(lambda path: parse_json(path, scan.tree.read(path)))
    # A plugin at the top shares its `.mcp.json` with the project, and it is written for the plugin.
    of_plugins = {path for plugin in analysis.plugins for path in plugin.declared_in}
    enabled = [p.id for p in analysis.plugins if scan.settings.enabled_plugins.get(p.install_id or "")]
    at_hand = {short: full for plugin in enabled for short, full in names.agents[plugin]}
    of_project = _program_problems(analysis.programs, PROJECT, names, None, documents, at_hand)
    yield from (problem for problem in of_project if problem.path not in of_plugins)
    yield from _disabled_hooks(analysis)
    for plugin in analysis.plugins:
        inside, agents = plugin_surroundings(plugin.root or ""), dict(names.agents[plugin.id])
        yield from _program_problems(plugin.programs, inside, names, plugin.id, documents, agents)


def _disabled_hooks(analysis: Analysis) -> Iterator[Problem]:
    entries = [entry for entry in analysis.skills_and_agents if entry.scope in ("project", "nested")]
    disabled = [*analysis.programs.hooks, *(hook for entry in entries for hook in entry.programs.hooks)]
    if disabled and (place := analysis.programs.hooks_disabled_at):
        message = "`{subject}` is on, so no hook fires in this project: `{hooks}`."
        fix = "Remove `{subject}` if these hooks should run, or else remove them."
        places = tuple(dict.fromkeys(f"{hook.path}:{hook.line}" for hook in disabled))
        yield stated("hook-never-fires", *place, message, fix, claude_code.NO_HOOKS_SETTING, hooks=places)


def _program_problems(
    programs: Programs, surroundings: Surroundings, names: FullNames, plugin: PluginId | None,
    documents: Documents, agents: Mapping[str, str],
) -> list[Problem]:  # fmt: skip
    problems = list(_broken_scripts(programs, surroundings, documents))
    for hook in programs.hooks:
        problems += hook_problems(hook, documents(hook.path), names, plugin, agents)
    return said_once(problems)


def _broken_scripts(
    programs: Programs, surroundings: Surroundings, documents: Documents
) -> Iterator[Problem]:
    # A file that several commands name has each fault once, however they spell its path.
    repairs: dict[ScriptRepair, Problem] = {}
    for program in programs.all:
        is_server = isinstance(program, Server)
        effect = f"the server `{program.name}` does not start" if is_server else "the hook fails"
        for script in program.scripts:
            for problem in script_problems(script, surroundings.of(program), effect):
                if problem.correction and problem.correction.script:
                    problem = repairs.setdefault(problem.correction.script, problem)
                elif problem.rule in ("invalid-hook", "invalid-server"):
                    problem = _respelt(problem, program, documents(program.path))
                yield problem.at(program.path, program.line)


def _respelt(problem: Problem, program: Program, document: StructuredFile) -> Problem:
    """Returns the problem with an edit, if its path is the whole of the command or of an argument."""
    command, arguments = (*program.trail, "command"), (*program.trail, "args")
    words = [(command, document.value_at(command)), *items_in(document.value_at(arguments), arguments)]
    changes = (Change(at, "value", problem.data["meant"]) for at, word in words if word == problem.subject)
    return replace(problem, correction=correction_for(document, next(changes, None)))


def script_problems(script: Script, surroundings: Surroundings, effect: str) -> Iterator[Problem]:
    """Yields them unplaced. A script may lack its run bit and have the wrong line ends too."""

    def problem(rule: RuleName, cause: str, fix: str, **data: Value) -> Problem:
        return unplaced(rule, cause + ", so {effect}.", fix, script.written, **data, effect=effect)

    path, variable = str(script.path), script.variable
    match script.state:
        case "missing":
            yield problem("missing-script", "`{subject}` does not exist", "Correct the path, or add it.")
        case "wrong-folder":
            cause = "`{subject}` is looked up from the user's working folder, not this one"
            yield problem("missing-script", cause, "Write `{meant}`.", meant=working_path(path, surroundings))
        case "no-run-bit":
            fix = "Run `chmod +x {quoted}` and `git add --chmod=+x {quoted}`."
            found = problem(
                "script-not-executable", "`{file}` has no run bit", fix, file=path, quoted=shlex.quote(path)
            )
            yield _repaired(found, ScriptRepair(path, "run-bit"))
        case "outside-plugin":
            cause = "`{subject}` is outside the plugin, which is installed alone from git"
            yield problem("path-leaves-plugin", cause, MOVE_IN)
        case "empty-variable" if variable in surroundings.empty:
            cause, meant = "`{variable}` is empty here", working_path(script.path, surroundings)
            yield problem("empty-variable", cause, "Write `{meant}`.", variable=variable, meant=meant)
        case "empty-variable":
            meant = re.sub(
                rf"\$(?:\{{{variable}[^}}]*\}}|{variable})", surroundings.spelling(variable), script.written
            )
            cause = "Claude Code does not fill in the variable in `{subject}`"
            yield problem(_UNFILLED[surroundings.started], cause, "Write `{meant}`.", meant=meant)
    if script.path and script.breaks_on_line_ends:
        fix = "Save it with LF line ends. The line `{name} text eol=lf` in `.gitattributes` keeps them."
        name = posixpath.basename(path).replace(" ", "?")
        found = problem("script-line-ends", "`{file}` has Windows line ends", fix, file=path, name=name)
        yield _repaired(found, ScriptRepair(path, "line-ends"))


def _repaired(problem: Problem, repair: ScriptRepair) -> Problem:
    # The gate takes either repair of a script for a grant, so it need not be asked each time.
    return replace(problem, correction=Correction(script=repair, is_safe=False, risk="grant"))


def working_path(file: str | None, surroundings: Surroundings, otherwise: str = "…") -> str:
    """Returns how to name a file from there, by the first variable whose folder holds it."""
    usable = (pair for pair in surroundings.folders.items() if not file or is_within(file, pair[1]))
    name, folder = next(usable, (claude_code.PROJECT_DIR, ""))
    return f"{surroundings.spelling(name)}/{posixpath.relpath(file, folder or '.') if file else otherwise}"


@checks(Entry)
def declared_programs(checked: Checked[Entry]) -> Iterator[Problem]:
    # Other clients have hooks and servers of their own shapes.
    if checked.entry.scope != "library":
        yield from declared_by(checked.entry).problems
    file, programs, plugin = checked.entry, checked.entry.programs, checked.entry.home_plugin
    if programs:
        places, surroundings = FrontmatterPlaces(file.source), hook_surroundings(file)
        agents = dict(checked.names.agents[plugin]) if plugin else {}
        yield from _program_problems(programs, surroundings, checked.names, plugin, lambda _: places, agents)


@checks(Entry)
def mcp_tools(checked: Checked[Entry]) -> Iterator[Problem]:
    read = checked.fields
    by_key: dict[str, Iterable[str]] = (
        {"tools": read.tools or (), "disallowedTools": read.withheld_tools}
        if checked.entry.kind == "agent"
        else {"allowed-tools": read.allowed_tools, "disallowed-tools": read.disallowed_tools}
    )
    for key, tools in by_key.items():
        for problem in checked.names.mistakes(tools, checked.entry.home_plugin):
            yield problem.at(checked.entry.path, checked.source.line_of(key))
