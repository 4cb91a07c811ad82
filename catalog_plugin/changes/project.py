"""What changed about the project's own settings, programs and instruction files."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from catalog_plugin.analysis.addresses import PROJECT_PAGE, below
from catalog_plugin.changes import programs
from catalog_plugin.changes.facts import differing
from catalog_plugin.changes.files import Files
from catalog_plugin.changes.model import Detail, Fact, FileChange, Grant, SetupChange, Status
from catalog_plugin.client import claude_code
from catalog_plugin.model import Catalog, Instruction, Value

Permissions = Mapping[str, tuple[str, ...]]

_RESTRICTIONS = ("deny", "ask", "disableBypassPermissionsMode")
_SWITCHED_OFF = ("false", "[]", "{}", "null")


def project_changes(
    before: Catalog, after: Catalog, files: Files, told: Collection[str]
) -> Iterator[SetupChange]:
    was, now = before.settings, after.settings
    scripts = before.runs.scripts, after.runs.scripts
    loose = (path for path in files.in_doubt_below(claude_code.PROJECT_FOLDER) if path not in told)
    changed = tuple(files.among(sorted({*before.runs.script_paths, *after.runs.script_paths, *loose})))
    details = (
        *programs.program_details(before.runs, after.runs),
        *programs.script_details(*scripts),
        *_permission_details(was.permissions, now.permissions),
        *value_details(was.others, now.others),
        *file_details(changed),
    )
    grants = (
        *programs.program_grants(before.runs, after.runs),
        *programs.script_grants(*scripts, changed),
        *_permission_grants(was.permissions, now.permissions),
        *value_grants(was.others, now.others),
    )
    if details:
        page = below(after.repository, PROJECT_PAGE) if after.has_project_setup else None
        yield SetupChange(
            "changed", "project", "This project", claude_code.SETTINGS_FILE, page, details, grants, changed
        )


def file_details(files: Iterable[FileChange]) -> Iterator[Detail]:
    return (Detail(Fact.FILE, "", file.status, file.name) for file in files)


def value_details(was: Mapping[str, Value], now: Mapping[str, Value]) -> Iterator[Detail]:
    for key in sorted({*was, *now}):
        if was.get(key) != now.get(key):
            old, new = (values[key].text if key in values else "" for values in (was, now))
            yield Detail(Fact.SETTING, old, new + " (a hidden value differs)" * (old == new), key)


def may_run(key: str) -> bool:
    return key.partition(".")[0] in claude_code.KEYS_THAT_RUN


def value_grants(was: Mapping[str, Value], now: Mapping[str, Value]) -> Iterator[Grant]:
    for key, value in now.items():
        is_sandbox = key.startswith("sandbox")  # there, switching off is the risk
        if may_run(key) and was.get(key) != value and (is_sandbox or value.text not in _SWITCHED_OFF):
            yield Grant("setting", f"{key}: {value.text}")


def _only_in(one: Permissions, other: Permissions, key: str) -> list[str]:
    known = set(other.get(key, ()))
    return [rule for rule in one.get(key, ()) if rule not in known]


def _permission_details(was: Permissions, now: Permissions) -> Iterator[Detail]:
    for key in sorted({*was, *now}):
        yield from (Detail(Fact.PERMISSIONS, rule, "", key) for rule in _only_in(was, now, key))
        yield from (Detail(Fact.PERMISSIONS, "", rule, key) for rule in _only_in(now, was, key))


def _permission_grants(was: Permissions, now: Permissions) -> Iterator[Grant]:
    for key in ("allow", "additionalDirectories"):
        yield from (Grant("permission", f"{key}: {rule}") for rule in _only_in(now, was, key))
    for mode in _only_in(now, was, "defaultMode"):
        if mode not in claude_code.MODES_THAT_ASK:
            yield Grant("permission mode", mode)
    for key in _RESTRICTIONS:
        lifted = (rule for rule in _only_in(was, now, key) if rule not in now.get("deny", ()))
        yield from (Grant("lifted restriction", f"{key}: {rule}") for rule in lifted)


def instruction_changes(before: Catalog, after: Catalog, files: Files) -> Iterator[SetupChange]:
    old, new = ({file.path: file for file in catalog.instructions} for catalog in (before, after))
    for path in sorted({*old, *new}):
        was, now = old.get(path), new.get(path)
        details = differing(_facts(was), _facts(now))
        if details or (was and now and was.digest != now.digest):
            status: Status = "changed" if was and now else "added" if now else "removed"
            is_excluded = files.exclusions.match(path)
            yield SetupChange(
                status,
                "instructions",
                path,
                path,
                below(after.repository, PROJECT_PAGE) if now and not is_excluded else None,
                tuple(details),
                files=tuple(files.between({path: path} if was else {}, {path: path} if now else {})),
                is_excluded=is_excluded,
            )


def _facts(file: Instruction | None) -> dict[Fact, str]:
    if file is None:
        return {Fact.LOADS: "", Fact.TOKENS: ""}
    when = "at the start" if file.at_start else f"with {', '.join(file.paths)}"
    return {Fact.LOADS: when, Fact.TOKENS: f"{file.tokens:,}"}
