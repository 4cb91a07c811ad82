"""Hooks and MCP servers, read as Claude Code reads them from JSON or a frontmatter."""

import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from catalog_plugin.claude import claude_code, fields, shapes
from catalog_plugin.claude.schemas import HOOK, HOOK_GROUP, SERVER
from catalog_plugin.claude.shapes import Fault
from catalog_plugin.claude.structured_files import Change, StructuredFile, Trail, items_in, said_once
from catalog_plugin.core.findings import Problem, RuleName
from catalog_plugin.core.plugins import Hook, Program, Programs, Server
from catalog_plugin.core.source import Fields
from catalog_plugin.core.suggestions import plainly_meant

_HOOK_SHAPE = '`[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]`'
_PLAIN_WORD = re.compile(r"[\w${}@%+=:,./-]+")
_COMMENT_KEY = re.compile(r"[$_/#]|(?:description|comment|note|version)s?$", re.IGNORECASE)
_WRITTEN_FOR_A_SHELL = re.compile(r"""["']|[\w.-]+ +\S""")

_Hooks = list[tuple[Trail, Any]]


class Strictness(NamedTuple):
    """How much Claude Code forgives where hooks are declared."""

    loss: str
    """What a broken guard costs."""
    needs_object: bool = False
    """Whether `hooks` that are no object cost as much."""
    forgives: bool = True
    """If not, so does any fault."""


class ProgramReader:
    """Collects the hooks and servers of one file, and their problems."""

    def __init__(self, document: StructuredFile) -> None:
        self._document = document
        self._hooks: list[Hook] = []
        self._servers: list[Server] = []
        self._stops: list[Problem] = []
        self._others: list[Problem] = []
        self.from_other_keys = Programs()

    @property
    def programs(self) -> Programs:
        hooks = () if self._stops else tuple(self._hooks)
        return Programs(hooks, tuple(self._servers)) + self.from_other_keys

    @property
    def stops(self) -> list[Problem]:
        """Returns those of `problems` that void what is declared beside them."""
        return said_once(self._stops)

    @property
    def problems(self) -> list[Problem]:
        return [*self.stops, *said_once(self._others)]

    def read_hooks(self, events: object, trail: Trail, strictness: Strictness) -> None:
        if not isinstance(events, dict):
            stops = _may_guard(events, "hooks") or (strictness.needs_object and events is not None)
            if events or stops:
                cause = "`hooks` is not an object with one key for each event"
                fault = Fault(trail, cause, f'Write it as `{{"EVENT": {_HOOK_SHAPE[1:-1]}}}`.')
                self._hook_fault(fault, "hooks", strictness.loss if stops else None)
            return
        for event, groups in events.items():
            at = (*trail, event)
            if event in claude_code.HOOK_EVENTS:
                stops = event in claude_code.GUARD_EVENTS or not strictness.forgives
                for fault in _event_faults([] if groups is None and strictness.forgives else groups, at):
                    self._hook_fault(fault, event, strictness.loss if stops else None)
                for place, group, hooks in hook_groups(groups, at):
                    if not any(HOOK_GROUP(group, place)):
                        self._read_group(event, fields.mapping(group), place, hooks)
                continue
            is_a_group = isinstance(fields.mapping(groups).get("hooks"), list)
            stops = is_a_group or not strictness.forgives or _may_guard(groups)
            if stops or (groups and not _COMMENT_KEY.match(event)):
                self._hook_fault(_unknown_event(events, at), event, strictness.loss if stops else None)

    def read_hooks_of_file(self, data: Fields, strictness: Strictness) -> None:
        """`data` is a whole file, whose events belong under `hooks`."""
        self.read_hooks(data.get("hooks"), ("hooks",), strictness)
        if stray := [key for key in data if key in claude_code.HOOK_EVENTS and data[key]]:
            cause = f"`{stray[0]}` stands outside the `hooks` object"
            fault = Fault((stray[0],), cause, 'Move the events into `"hooks": {…}`.')
            is_guard = any(event in claude_code.GUARD_EVENTS for event in stray)
            self._hook_fault(fault, "hooks", strictness.loss if is_guard else None)

    def _hook_fault(self, fault: Fault, event: str, loss: str | None) -> None:
        self.report("invalid-hook", fault, loss or "the hook never runs", event, stops=bool(loss))

    def _read_group(self, event: str, group: Fields, trail: Trail, hooks: _Hooks) -> None:
        self._ignored(HOOK_GROUP.slips(group, trail))
        self._ignored(_misplaced(group, ("if", "timeout", "async", "once"), trail, "into each of its hooks"))
        for at, hook in hooks:
            if any(HOOK(hook, at)):
                continue
            self._ignored(HOOK.slips(hook, at))
            if "matcher" not in group:
                self._ignored(_misplaced(hook, ("matcher",), at, "up one level, beside `hooks`"))
            key = claude_code.HOOK_ACTIONS[hook["type"]]
            for fault in _unstartable(hook, key, at, has_shell="args" not in hook):
                self._hook_fault(fault, event, None)
            shell = hook.get("shell", "bash") if key == "command" and "args" not in hook else None
            self._hooks.append(
                Hook(
                    **vars(self._program(hook["type"], key, hook, at, shell)),
                    event=event,
                    matcher=str(group.get("matcher", "")),
                    condition=hook.get("if", ""),
                    timeout=shapes.amount_of(hook["timeout"]) if "timeout" in hook else None,
                    is_async=key == "command" and bool(hook.get("async") or hook.get("asyncRewake")),
                )
            )

    def read_servers(self, servers: Fields, trail: Trail, loss: str | None = None) -> None:
        """`loss` is what a malformed one costs, if more than itself."""
        for name, written in servers.items():
            server, at = fields.mapping(written), (*trail, name)
            faults = list(SERVER(written, at))
            for fault in faults:
                self.server_fault(fault, name, loss)
            if faults:
                continue
            kind = str(server.get("type", "stdio"))
            key = claude_code.SERVER_ACTIONS[kind]
            self._ignored(SERVER.slips(server, at))
            for fault in _unstartable(server, key, at, has_shell=False):
                self.server_fault(fault, name)
            self._servers.append(Server(**vars(self._program(kind, key, server, at)), name=name))

    def server_fault(self, fault: Fault, name: str, loss: str | None = None) -> None:
        effect = f"the server `{name}` " + (f"is malformed and {loss}" if loss else "never starts")
        self.report("invalid-server", fault, effect, name, stops=bool(loss))

    def add_bundle(self, written: str, trail: Trail) -> None:
        """A packed server, whose own name and command are inside the archive."""
        name = written.rpartition("/")[2].rpartition(".")[0]
        program = self._program("bundle", "url", {"url": written}, trail)
        self._servers.append(Server(**vars(program), name=name))

    def _ignored(self, faults: Iterator[Fault]) -> None:
        for fault in faults:
            self.report(fault.rule, fault, "it does nothing", str(fault.trail[-1]))

    def report(self, rule: RuleName, fault: Fault, effect: str, subject: str, *, stops: bool = False) -> None:
        problem = fault._replace(rule=rule).in_(self._document, effect, subject)
        (self._stops if stops else self._others).append(problem)

    def _program(
        self, kind: str, key: str, written: Fields, trail: Trail, shell: str | None = None
    ) -> Program:
        return Program(
            kind=kind,
            action=action_of(written, kind, key),
            path=self._document.path,
            line=self._document.line_at((*trail, key)),
            env=tuple(map(str, fields.mapping(written.get("env")))),
            headers=tuple(map(str, fields.mapping(written.get("headers")))),
            scripts=(),
            trail=trail,
            shell=shell,
        )


def hook_groups(groups: object, trail: Trail) -> Iterator[tuple[Trail, object, _Hooks]]:
    """Yields each group of one event with its hooks, valid or not."""
    for at, group in items_in(groups, trail):
        yield at, group, items_in(fields.mapping(group).get("hooks"), (*at, "hooks"))


def _event_faults(groups: object, trail: Trail) -> Iterator[Fault]:
    event, fix = trail[-1], f"Write it as {_HOOK_SHAPE}."
    if not isinstance(groups, list):
        yield Fault(trail, f"`{event}` is not a list", fix)
    for at, group, hooks in hook_groups(groups, trail):
        faults = [*HOOK_GROUP(group, at), *(fault for place, hook in hooks for fault in HOOK(hook, place))]
        if isinstance(fields.mapping(group).get("hooks"), list) or any(fault.change for fault in faults):
            yield from (fault._replace(cause=f"Under `{event}`, {fault.cause}") for fault in faults)
        else:
            yield Fault(at, f"An item of `{event}` has no `hooks` list", fix)


def _unknown_event(events: Fields, trail: Trail) -> Fault:
    written = str(trail[-1])
    cause, meant = f"`{written}` is not a hook event", plainly_meant(written, claude_code.HOOK_EVENTS)
    # Under its right name, it must neither replace other hooks nor, as a malformed guard, void them.
    if meant and meant not in events and not any(_event_faults(events[written], trail)):
        return Fault(trail, cause, f"Write `{meant}`.", change=Change(trail, "key", meant))
    fix = f"Put its hooks straight under an event such as `{meant or 'PreToolUse'}`, as {_HOOK_SHAPE}."
    return Fault(trail, cause, fix)


def _may_guard(value: object, *more_keys: str) -> bool:
    """Returns whether a guard may be lost somewhere inside a value that Claude Code cannot read."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict) and any(map(item.get, (*claude_code.GUARD_EVENTS, *more_keys))):
            return True
        pending += item if isinstance(item, list) else fields.mapping(item).values()
    return False


def _misplaced(written: Fields, keys: tuple[str, ...], trail: Trail, where: str) -> Iterator[Fault]:
    for key in filter(written.get, keys):
        yield Fault((*trail, key), f"`{key}` is not read at this level", f"Move it {where}.", "field-ignored")


def _unstartable(written: Fields, key: str, trail: Trail, *, has_shell: bool) -> Iterator[Fault]:
    """Claude Code takes these values, and fails only when it uses them."""
    action, at = str(written[key]), (*trail, key)
    if not action.strip():
        yield Fault(at, f"`{key}` is empty", "Fill it in.")
    elif key == "url" and "${" not in action:
        yield from shapes.URL(action, at)
    elif key == "command" and not has_shell and _WRITTEN_FOR_A_SHELL.match(action):
        fix = "Keep only the program in `command`, unquoted, and make each other word an item of `args`."
        yield Fault(at, "`command` holds arguments or quotes, and no shell reads it", fix)


def action_of(written: Fields, kind: str, key: str) -> str:
    """Returns the command, address or prompt, which stands under `key`, with its arguments."""
    action, arguments = fields.text(written.get(key)), written.get("args")
    if kind == "mcp_tool":
        return f"{fields.text(written.get('server'))} {action}"
    if key == "command" and (isinstance(arguments, list) or kind == "stdio"):
        words = [action, *map(fields.text, arguments if isinstance(arguments, list) else ())]
        return " ".join(map(_quoted, words))
    return action


def declared_action(written: Fields, *, is_hook: bool) -> tuple[str, str]:
    """Returns the key that says what a hook or server does, and its action, even if it is malformed."""
    kind = fields.text(written.get("type")) or ("command" if is_hook else "stdio")
    actions = claude_code.HOOK_ACTIONS if is_hook else claude_code.SERVER_ACTIONS
    key = actions.get(kind, "url" if "url" in written else "command")
    return key, action_of(written, kind, key) if key in written else ""


def _quoted(word: str) -> str:
    """Returns it as a shell would take it, with its variables still at work."""
    if _PLAIN_WORD.fullmatch(word):
        return word
    return f'"{word}"' if "$" in word and '"' not in word else shlex.quote(word)


def tool_prefix(server: str, plugin: str | None = None) -> str:
    """Returns what the names of a server's tools start with."""
    name = f"plugin_{plugin}_{server}" if plugin else server
    return claude_code.MCP_PREFIX + re.sub(r"[^A-Za-z0-9_-]", "_", name)
