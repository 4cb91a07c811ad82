"""Hooks, servers and `!` commands that will fail."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator

from catalog_plugin.analysis.running import declared_by
from catalog_plugin.analysis.scripts import Surroundings, body_surroundings, hook_surroundings
from catalog_plugin.client import claude_code, shell
from catalog_plugin.model import Entry, PluginId, Problem, Programs, RuleName, Script, Server, Skill
from catalog_plugin.rules.checked import Checked, lines_by, on_agents, on_skills
from catalog_plugin.rules.server_names import ServerNames
from catalog_plugin.scan.tree import is_within

_LONGEST_QUOTE = 60
_STAND_IN = re.compile(r"<[\w -]+>|…|\.\.\.")


def program_problems(
    programs: Programs, surroundings: Surroundings, servers: ServerNames, plugin: PluginId | None
) -> Iterator[Problem]:
    for program in programs.all:
        effect = (
            f"the server `{program.name}` does not start" if isinstance(program, Server) else "the hook fails"
        )
        for script in program.scripts:
            if fault := script_fault(script, surroundings, effect):
                yield Problem(fault[0], program.path, program.line, *fault[1:], subject=script.written)
    for hook in programs.hooks:
        for prefix, message, fix in servers.mistakes([hook.matcher], plugin):
            yield Problem("unknown-mcp-tool", hook.path, hook.line, message, fix, subject=prefix)


def script_fault(script: Script, surroundings: Surroundings, effect: str) -> tuple[RuleName, str, str] | None:
    written, variable = script.written, script.variable
    match script.state:
        case "missing":
            return (
                "missing-script",
                f"`{written}` does not exist, so {effect}.",
                "Correct the path, or add it.",
            )
        case "wrong-folder":
            message = f"`{written}` is looked up from the user's working folder, not this one, so {effect}."
            return "missing-script", message, f"Write `{working_path(str(script.path), surroundings)}`."
        case "no-run-bit":
            path = shlex.quote(str(script.path))
            fix = f"Run `chmod +x {path}` and `git add --chmod=+x {path}`."
            return "script-not-executable", f"`{script.path}` has no run bit, so {effect}.", fix
        case "outside-plugin":
            message = f"`{written}` is outside the plugin, which is installed alone from git, so {effect}."
            return "path-leaves-plugin", message, "Move the file into the plugin's folder."
        case "empty-variable" if variable not in surroundings.empty:
            message = f"Without braces `${variable}` is empty here, so {effect}."
            return "empty-variable", message, f"Write `${{{variable}}}`."
        case "empty-variable":
            return (
                "empty-variable",
                f"`{variable}` is empty here, so {effect}.",
                path_fix(script.path, surroundings),
            )
    return None


def working_path(path: str, surroundings: Surroundings) -> str:
    """How to name a file from there, by the nearest folder that a variable gives."""
    usable = [(folder, name) for name, folder in surroundings.folders.items() if is_within(path, folder)]
    if not usable:
        return f"${{{claude_code.PROJECT_DIR}}}/{path}"
    # In a project, the documented variable is the safer one.
    folder, name = max(usable, key=lambda pair: (pair[1] != claude_code.PLUGIN_ROOT, len(pair[0])))
    return f"${{{name}}}/{posixpath.relpath(path, folder or '.')}"


def path_fix(meant: str | None, surroundings: Surroundings) -> str:
    if meant:
        return f"Write `{working_path(meant, surroundings)}`."
    return f"Start the path with `${{{next(iter(surroundings.folders), claude_code.PROJECT_DIR)}}}`."


@on_skills
@on_agents
def own_programs(checked: Checked[Entry]) -> Iterator[Problem]:
    # Other clients have hooks and servers of their own shapes.
    if checked.entry.scope != "library":
        yield from declared_by(checked.file).problems
    yield from program_problems(
        checked.entry.programs, hook_surroundings(checked.file), checked.servers, checked.file.own_plugin
    )


@on_skills
@on_agents
def mcp_tools(checked: Checked[Entry]) -> Iterator[Problem]:
    read = checked.fields
    by_key: dict[str, Iterable[str]] = (
        {"tools": read.tools or (), "disallowedTools": read.withheld_tools}
        if checked.entry.kind == "agent"
        else {"allowed-tools": read.allowed_tools, "disallowed-tools": read.disallowed_tools}
    )
    for key, tools in by_key.items():
        for prefix, message, fix in checked.servers.mistakes(tools, checked.file.own_plugin):
            yield checked.problem("unknown-mcp-tool", key, message, fix, prefix)


@on_skills
def shell_commands(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, surroundings = checked.entry, body_surroundings(checked.file)
    example_lines = (
        {line for lines in checked.inspection.examples for line in lines} if skill.shell_commands else ()
    )
    shown = {c.line for c in skill.shell_commands if c.line in example_lines or _STAND_IN.fullmatch(c.text)}
    if shown:
        message = (
            "This `!` command is in an example, but Claude Code runs it all the same, on every invocation."
        )
        fix = "If it is only an example, put a backslash before the `!`."
        yield checked.at_lines("shell-command-in-example", shown, message, fix, "")
    meant = [command for command in skill.shell_commands if command.line not in shown]
    scripts = lines_by((command.line, script) for command in meant for script in command.scripts)
    for script, lines in scripts.items():
        if fault := script_fault(script, surroundings, "the skill stops before it starts"):
            yield checked.at_lines(fault[0], lines, *fault[1:], script.written)
    if skill.source.lost_frontmatter or "shell" in checked.fields.filled_keys:
        return
    allowed = [
        *skill.allowed_tools,
        *(checked.scan.settings.allowed if skill.scope != "plugin" else ()),
    ]
    refused = [(command.line, step) for command in meant for step in shell.unapproved(command.text, allowed)]
    if refused:
        first = refused[0][1].text
        quoted = first if len(first) <= _LONGEST_QUOTE else first[:_LONGEST_QUOTE] + "…"
        message = (
            f"`{quoted}` needs a permission that `allowed-tools` does not "
            "give, so the skill stops before it starts."
        )
        rules = dict.fromkeys(shell.rule_for(step) for _, step in refused)
        fix = (
            "Move it into a script that `allowed-tools` names, or add "
            "`Bash` there, which approves any command."
            if claude_code.SHELL_TOOL in rules
            else f"Add `{'`, `'.join(rules)}` to `allowed-tools`."
        )
        yield checked.at_lines("shell-command-not-allowed", (line for line, _ in refused), message, fix, "")
