"""Hooks and MCP servers, read as Claude Code reads them from JSON or a frontmatter."""

import re
import shlex
from collections.abc import Callable, Mapping

from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import Fields, Hook, Problem, Program, Programs, RuleName, Server
from catalog_plugin.support.suggestions import Spellings

Trail = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_HOOK_SHAPE = 'Write it as `[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]`.'
_PLAIN_WORD = re.compile(r"[\w${}@%+=:,./-]+")


class Declarations:
    """Collects what one file declares."""

    def __init__(self, path: str, line_at: Callable[[Trail], int]) -> None:
        self._path, self._line_at = path, line_at
        self._hooks: list[Hook] = []
        self._servers: list[Server] = []
        self.problems: list[Problem] = []
        self.broken_guards: list[Problem] = []
        """Those of `problems` that void what is declared beside them."""

    @property
    def programs(self) -> Programs:
        return Programs(() if self.broken_guards else tuple(self._hooks), tuple(self._servers))

    def read_hooks(self, events: object, trail: Trail, voided: str) -> None:
        """`voided` says what a broken guard costs here."""

        def fault(at: Trail, event: str, cause: str, fix: str, *, is_guard: bool = False) -> None:
            is_guard = is_guard or event in claude_code.GUARD_EVENTS
            message = f"{cause}, so {voided if is_guard else 'the hook never runs'}."
            problem = self._report("invalid-hook", (*trail, *at), message, fix, event)
            if is_guard:
                self.broken_guards.append(problem)

        if not isinstance(events, Mapping):
            if events:
                cause = "`hooks` is not an object with one key for each event"
                fault((), "hooks", cause, "Put each hook below its event's name.", is_guard=True)
            return
        for event, groups in events.items():
            if event == "hooks":
                is_guard = any(key in claude_code.GUARD_EVENTS for key in fields.mapping(groups))
                fault((event,), event, "`hooks` is nested in `hooks`", "Remove one level.", is_guard=is_guard)
            elif event not in claude_code.HOOK_EVENTS:
                if groups and not isinstance(groups, str):
                    meant = Spellings(claude_code.HOOK_EVENTS).closest(str(event))
                    fix = f"Write `{meant}`." if meant else "Use one of Claude Code's hook events."
                    fault((event,), str(event), f"`{event}` is not a hook event", fix)
            elif isinstance(groups, list):
                for number, group in enumerate(groups):
                    for at, cause, fix in self._group(event, group, (*trail, event, number)):
                        fault(at[len(trail) :], event, cause, fix)
            elif groups is not None:
                fault((event,), event, f"`{event}` is not a list", _HOOK_SHAPE)

    def _group(self, event: str, written: object, trail: Trail) -> list[tuple[Trail, str, str]]:
        group = fields.mapping(written)
        hooks, matcher = group.get("hooks"), group.get("matcher", "")
        if not isinstance(hooks, list):
            return [(trail, f"An item of `{event}` has no `hooks` list", _HOOK_SHAPE)]
        if not isinstance(matcher, str):
            return [(trail, f"A `matcher` of `{event}` is not text", 'Write it like `"Edit|Write"`.')]
        faults = []
        for number, hook in enumerate(map(fields.mapping, hooks)):
            at, kind = (*trail, "hooks", number), fields.text(hook.get("type"))
            key = claude_code.HOOK_ACTIONS.get(kind)
            if key is None:
                fix = f"Set `type` to one of `{'`, `'.join(claude_code.HOOK_ACTIONS)}`."
                faults.append((at, f"A `{event}` hook has no valid `type`", fix))
            elif not isinstance(hook.get(key), str):
                faults.append((at, f"A `{event}` hook has no `{key}`", f"Give it a `{key}`, as text."))
            elif not fields.is_number(hook.get("timeout", 1)):
                faults.append((at, f"A `{event}` hook's `timeout` is not a number", "Remove its quotes."))
            else:
                self._hooks.append(
                    Hook(**vars(self._program(kind, key, hook, at)), event=event, matcher=matcher)
                )
        return faults

    def read_servers(self, servers: Fields, trail: Trail, lost: str = "it never starts") -> None:
        for name, written in servers.items():
            server, at = fields.mapping(written), (*trail, name)
            kind = fields.text(server.get("type")) or "stdio"
            key = claude_code.SERVER_ACTIONS.get(kind)
            if fault := _server_fault(server, key):
                message = f"The server `{name}` {fault[0]}, so {lost}."
                self._report("invalid-server", at, message, fault[1], str(name))
            else:
                self._servers.append(
                    Server(**vars(self._program(kind, key or "url", server, at)), name=str(name))
                )

    def add_bundle(self, written: str, trail: Trail) -> None:
        """A packed server, whose own name and command are inside the archive."""
        name = written.rpartition("/")[2].rpartition(".")[0]
        self._servers.append(
            Server(**vars(self._program("bundle", "url", {"url": written}, trail)), name=name)
        )

    def _report(self, rule: RuleName, trail: Trail, message: str, fix: str, subject: str) -> Problem:
        self.problems.append(Problem(rule, self._path, self._line_at(trail), message, fix, subject=subject))
        return self.problems[-1]

    def _program(self, kind: str, key: str, written: Fields, trail: Trail) -> Program:
        return Program(
            kind=kind,
            action=action_of(written, kind, key),
            path=self._path,
            line=self._line_at((*trail, key)),
            env=tuple(map(str, fields.mapping(written.get("env")))),
            headers=tuple(map(str, fields.mapping(written.get("headers")))),
            scripts=(),
        )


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


def _server_fault(server: Fields, key: str | None) -> tuple[str, str] | None:
    if key == "command" and "url" in server and "command" not in server:
        return "has a `url` but no `type`", 'Add `"type": "http"`.'
    if key and not (isinstance(server.get(key), str) and server[key]):
        return f"has no `{key}`", f"Give it a `{key}`, as text."
    arguments = server.get("args", [])
    if not (isinstance(arguments, list) and all(isinstance(word, str) for word in arguments)):
        return "has `args` that are not a list of text", "Write each argument as a quoted item of a list."
    if not all(isinstance(value, str) for value in fields.mapping(server.get("env")).values()):
        return "has a value under `env` that is not text", "Put every value in quotes."
    return None


def _quoted(word: str) -> str:
    """As a shell would take it, with its variables still at work."""
    if _PLAIN_WORD.fullmatch(word):
        return word
    return f'"{word}"' if "$" in word and '"' not in word else shlex.quote(word)


def tool_prefix(server: str, plugin: str | None = None) -> str:
    """What the names of a server's tools start with."""
    name = f"plugin_{plugin}_{server}" if plugin else server
    return claude_code.MCP_PREFIX + re.sub(r"[^A-Za-z0-9_-]", "_", name)
