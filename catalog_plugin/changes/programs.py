"""Differences in hooks and MCP servers, and in the scripts that they run."""

from collections.abc import Hashable, Iterable, Iterator

from catalog_plugin.changes.model import Detail, Fact, FileChange, Grant
from catalog_plugin.changes.pairing import take_pairs
from catalog_plugin.model import Hook, Runs, Script, Server, described


def _identity(program: Hook | Server) -> Hashable:
    return _fact(program), program.name, program.fingerprint


def _in_full(program: Hook | Server) -> str:
    names = (("env", program.env), ("headers", program.headers))
    return described(program) + "".join(f" [{key}: {', '.join(own)}]" for key, own in names if own)


def program_details(before: Runs, after: Runs) -> Iterator[Detail]:
    """One for each that differs, so that no long neighbour can push it out of sight."""
    old, new = list(before.programs), list(after.programs)
    take_pairs(old, new, _identity)
    pairs = take_pairs(old, new, _in_full) + take_pairs(
        old, new, lambda program: (_fact(program), program.name)
    )
    for was, now in pairs:
        remark = " (a hidden value or an option differs)" * (_in_full(was) == _in_full(now))
        yield Detail(_fact(now), _in_full(was), _in_full(now) + remark)
    yield from (Detail(_fact(now), "", _in_full(now)) for now in new)
    yield from (Detail(_fact(was), _in_full(was), "") for was in old)


def _fact(program: Hook | Server) -> Fact:
    return Fact.HOOKS if isinstance(program, Hook) else Fact.SERVERS


def program_grants(before: Runs, after: Runs) -> list[Grant]:
    known = set(map(_identity, before.programs))
    return [
        Grant(
            "hook" if isinstance(program, Hook) else "MCP server",
            described(program),
            (program.path, program.line),
        )
        for program in after.programs
        if _identity(program) not in known
    ]


def script_details(before: Iterable[Script], after: Iterable[Script]) -> Iterator[Detail]:
    states = {script.written: script.state for script in before}
    for script in dict.fromkeys(after):
        if (was := states.get(script.written, script.state)) != script.state:
            yield Detail(Fact.SCRIPT, was.replace("-", " "), script.state.replace("-", " "), script.written)


def script_grants(
    before: Iterable[Script], after: Iterable[Script], files: Iterable[FileChange]
) -> list[Grant]:
    """An old command can run new code: its script was edited, or could not run before."""
    states = {script.written: script.state for script in before}
    edited = {file.path for file in files}
    paths = (
        script.path
        for script in after
        if script.state == "found" and script.written in states
        if script.path in edited or states[script.written] != "found"
    )
    return [Grant("changed script", str(path), (str(path), 1)) for path in dict.fromkeys(paths)]
