"""Hooks that never fire, or whose command the shell does not get as it was meant."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from catalog_plugin.check.full_names import FullNames
from catalog_plugin.claude import claude_code, shell
from catalog_plugin.claude.structured_files import Change, StructuredFile, Trail, correction_for
from catalog_plugin.core.findings import Problem, Value, unplaced
from catalog_plugin.core.plugins import Hook, PluginId
from catalog_plugin.core.suggestions import plainly_meant

_TOOLS = frozenset[str]().union(
    claude_code.KNOWN_TOOLS,
    claude_code.OCCASIONAL_TOOLS,
    claude_code.RENAMED_TOOLS,
    claude_code.RETIRED_TOOLS,
)
_LONGEST_MATCHER = 2000
# With a capital in it, as in `Web(Fetch|Search)`, the group may be a part of a tool's name.
_RULE = re.compile(r"(?:^|\|)([A-Z]\w+)\((?![A-Z?])([^()]*)\)(?=\||$)")
_OPTIONAL = re.compile(r"(?:\\.|\[[^\]\[]*\]|.)[*?]")
_ONE_RULE = re.compile(r"([\w-]+)(?:\(.*\))?", re.DOTALL)
_SECOND_RULE = re.compile(r"\) ?(?:\|\|?|&&|,|or)? ?[A-Z]\w+\(")
_ONLY_A_SERVER = re.compile(r"mcp__(?:(?!__)[\w-])+(?:__)?")
_ANCHORED_NAMES = re.compile(r"\^(?:[\w-]+|\([\w|-]+\))\$")
_NAME_OR_PATTERN = re.compile(r"[\w:.*-]+")
# Python and JavaScript differ in much, but both refuse these.
_SURE_ERRORS = ("nothing to repeat", "missing ), unterminated", "unbalanced parenthesis")
_TEST_IN_COMMAND = (
    "Keep only the tool's name there, and have the command test the `tool_input` that it is sent."
)


def hook_problems(
    hook: Hook,
    document: StructuredFile,
    names: FullNames,
    plugin: PluginId | None,
    agents: Mapping[str, str],
) -> Iterator[Problem]:
    """`agents` has the full names of its plugin's agents, by their short ones."""
    at_matcher = (*hook.trail[:-2], "matcher")
    for trail, misses in (
        ((*hook.trail, "if"), _of_condition(hook)),
        (at_matcher, _of_matcher(hook, agents)),
    ):
        if miss := next(misses, None):
            problem = replace(miss, subject=f"{hook.event} {trail[-1]}")
            yield _placed(problem, document, trail, miss.data["meant"])
    if hook.shell and "$" in hook.action:
        yield from _shell_problems(hook, document, in_plugin=plugin is not None)
    for problem in names.mistakes([hook.matcher], plugin):
        prefix, wrong = problem.data.get("meant"), rf"{re.escape(problem.subject)}(?=__|[^\w-]|$)"
        meant = re.sub(wrong, str(prefix), hook.matcher) if prefix else None
        yield _placed(problem, document, at_matcher, meant)


def _shell_problems(hook: Hook, document: StructuredFile, *, in_plugin: bool) -> Iterator[Problem]:
    trail = (*hook.trail, "command")
    command = str(document.value_at(trail) or hook.action)
    if in_plugin and (option := claude_code.USER_CONFIG_VARIABLE.search(command)):
        message = "Claude Code does not hand `{subject}` to a shell, so the hook never runs."
        fix = f'Read it as `"${claude_code.OPTION_VARIABLE_PREFIX}{option[1].upper()}"` instead.'
        yield _placed(unplaced("invalid-hook", message, fix, option[0]), document, trail, None)
    if hook.shell != "bash":
        return
    for step in shell.steps(command):
        quoted = f"'{step.script}'"
        if quoted in step.words and quoted.startswith(("'$CLAUDE_", "'${CLAUDE_")):
            message = "The shell fills in no variable in `'{subject}'`, so the hook fails."
            problem = unplaced("invalid-hook", message, "Use double quotes there.", str(step.script))
            yield _placed(problem, document, trail, command.replace(quoted, f'"{step.script}"'))
    if shell.with_quoted_folders(hook.action) != hook.action:
        message = "A folder's variable stands outside quotes, so the hook fails where that path has a space."
        fix = 'Put each path that starts with one in double quotes. In JSON, write them as `\\"`.'
        correction = correction_for(document, Change(trail, "value", shell.with_quoted_folders(command)))
        yield Problem("unquoted-folder", hook.path, hook.line, message, fix, correction=correction)


def _placed(problem: Problem, document: StructuredFile, trail: Trail, meant: Value) -> Problem:
    """Returns it at the value that `trail` leads to, with the edit that writes `meant` there."""
    correction = correction_for(document, Change(trail, "value", meant)) if meant else None
    return replace(problem, path=document.path, line=document.line_at(trail), correction=correction)


def _miss(cause: str, fix: str = "Write `{meant}`.", meant: str | None = None) -> Problem:
    """`meant` is the value that would work."""
    message = "{cause}, so the hook never fires as it was meant to."
    return unplaced("hook-never-fires", message, fix, cause=cause, meant=meant)


def _of_condition(hook: Hook) -> Iterator[Problem]:
    if not hook.condition:
        return
    rule = _ONE_RULE.fullmatch(hook.condition)
    if hook.event not in claude_code.TOOL_EVENTS:
        fix = "Remove `if`, and test in the command; or move the hook to an event such as `PreToolUse`."
        yield _miss(f"`if` tests a tool's call, and `{hook.event}` has none", fix)
    elif not rule or _SECOND_RULE.search(hook.condition):
        fix = "Write one rule, such as `Bash(git push *)`. For several, repeat the hook with one rule each."
        yield _miss("`if` is not a single permission rule", fix)
    elif rule[1] in claude_code.TOOLS_WITHOUT_IF_PATTERN and hook.condition[len(rule[1]) :] not in (
        "",
        "(*)",
    ):
        yield _miss(f"`if` cannot tell one call of `{rule[1]}` from another", _TEST_IN_COMMAND)
    elif rule[1] not in _TOOLS and (tool := plainly_meant(rule[1], _TOOLS)):
        yield _miss(f"`{rule[1]}` is not spelt like the tool", meant=tool + hook.condition[len(rule[1]) :])


def _of_matcher(hook: Hook, agents: Mapping[str, str]) -> Iterator[Problem]:
    """Yields the plainest miss first."""
    matcher = hook.matcher
    if matcher in ("", "*") or hook.event in claude_code.EVENTS_WITHOUT_PATTERN or matcher[_LONGEST_MATCHER:]:
        return
    is_exact = claude_code.EXACT_MATCHER.fullmatch(matcher)
    if hook.event in claude_code.AGENT_EVENTS and (is_exact or _ANCHORED_NAMES.fullmatch(matcher)):
        names = re.findall(r"[\w-]+(?: +[\w-]+)*", matcher)
        if bare := next(filter(agents.__contains__, names), None):
            cause = f"The plugin's agent goes by `{agents[bare]}`, not `{bare}`"
            yield _miss(cause, meant=_any_of([agents.get(name, name) for name in names]))
    yield from _of_names(hook) if is_exact else _of_pattern(hook)


def _any_of(patterns: Sequence[str]) -> str:
    # Without its anchors, a regular expression would also match longer names.
    return f"^({'|'.join(patterns)})$" if patterns[1:] else f"^{patterns[0]}$"


def _of_names(hook: Hook) -> Iterator[Problem]:
    matcher, event, values = hook.matcher, hook.event, claude_code.MATCHED_VALUES.get(hook.event, ())
    known = _TOOLS if event in claude_code.TOOL_EVENTS else values
    names = re.findall(r"[\w-]+", matcher)
    if known is _TOOLS and (servers := [*filter(_ONLY_A_SERVER.fullmatch, names)]):
        patterns = [f"{name.removesuffix('__')}__.*" if name in servers else name for name in names]
        cause = f"`{servers[0]}` names a server, but a matcher needs a tool's whole name"
        yield _miss(cause, meant=_any_of(patterns) if names[1:] else patterns[0])
    spelt = {name: name if name in known else plainly_meant(name, known) or "" for name in names}
    if values and not any(spelt.values()):
        yield _miss(f"`{event}` never has the value `{matcher}`", f"Use one of `{'`, `'.join(values)}`.")
    # A list that also holds unknown names is written for other clients too.
    if all(spelt.values()) and (not set(spelt.values()) <= set(names) or re.search(r"\w +\w", matcher)):
        cause = f"`{matcher}` is not made of exact names with `|` between them"
        yield _miss(cause, meant="|".join(spelt.values()))


def _of_pattern(hook: Hook) -> Iterator[Problem]:
    matcher, error = hook.matcher, _is_invalid(hook.matcher)
    if hook.event in claude_code.TOOL_EVENTS:
        cause = "The matcher holds a permission rule or a condition, but sees only a tool's name"
        fix = (
            "Keep only the tool's name in the matcher, and give each hook one rule under `if`: "
            '`"matcher": "Bash"` with `"if": "Bash(git push *)"`.'
        )
        for tool, inside in _RULE.findall(matcher):
            if tool in _TOOLS and (error or all(_OPTIONAL.sub("", part) for part in inside.split("|"))):
                yield _miss(cause, _TEST_IN_COMMAND if tool in claude_code.TOOLS_WITHOUT_IF_PATTERN else fix)
        if "==" in matcher and "|" not in matcher:
            yield _miss(cause, fix)
    if error:
        fix = "Write names with `|` between them, and `.*` for any text."
        yield _miss(f"The matcher `{matcher}` is not a regular expression that Claude Code reads", fix)
    parts = [part.strip() for part in matcher.split(",")]
    if parts[1:] and all(map(_NAME_OR_PATTERN.fullmatch, parts)):
        yield _miss("In a regular expression a comma does not separate names", meant=_any_of(parts))


def _is_invalid(pattern: str) -> bool:
    """Whether Claude Code surely cannot compile it. It is never run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except re.error as error:
        return error.msg.startswith(_SURE_ERRORS)
    except (RecursionError, OverflowError):
        return False
    return pattern.startswith("(?i)")
