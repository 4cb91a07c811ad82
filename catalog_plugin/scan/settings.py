"""The repository's `.claude/settings.json` and `.mcp.json`."""

from collections.abc import Mapping
from dataclasses import replace

from catalog_plugin.claude import claude_code, fields, schemas, setup_keys
from catalog_plugin.claude.programs import ProgramReader, Strictness
from catalog_plugin.core.catalog import Settings
from catalog_plugin.core.plugins import Programs
from catalog_plugin.core.source import Fields
from catalog_plugin.scan.checkouts import Checkouts
from catalog_plugin.scan.json_file import JsonFile, JsonReader
from catalog_plugin.scan.programs import other_keys_in

_MOST_CHARACTERS = 10**9
_VOID = "nothing in this file is applied"


def is_personal(path: str, checkouts: Checkouts) -> bool:
    """The local settings are one person's, unless git tracks them."""
    return path.endswith(claude_code.LOCAL_SETTINGS_FILE) and not checkouts.tracks(path)


def is_void(file: JsonFile) -> bool:
    """Returns whether a fault makes Claude Code apply none of a settings file."""
    return not file.usable or bool(_declared(file).stops)


def read_settings(reader: JsonReader, checkouts: Checkouts) -> tuple[Settings, Programs]:
    settings, programs, key = Settings(), Programs(), claude_code.NO_HOOKS_SETTING
    for path in (claude_code.SETTINGS_FILE, claude_code.LOCAL_SETTINGS_FILE):
        if is_personal(path, checkouts):
            continue
        if file := reader.read(path, "invalid-settings"):
            if file.data.get(key) is False:
                programs = replace(programs, hooks_disabled_at=None)
            declared = _declared(file)
            reader.problems += declared.problems if file.usable else ()
            if declared.stops or not file.usable:
                programs += Programs(unread_files=(path,))
                continue
            disabled_at = (file.path, file.line_at((key,))) if file.data.get(key) else None
            programs += replace(declared.programs, hooks_disabled_at=disabled_at)
            settings = _with_file(settings, file, reader)
        elif (file := reader.load(path)) and not is_void(file):
            # Claude Code does not heed `exclude`, so what the file does to the skills still holds.
            settings = _with_file(settings, file, None)
        programs += other_keys_in(reader, path, setup_keys.SETTINGS)
    programs += _servers(reader)
    return settings, programs + other_keys_in(reader, claude_code.SERVERS_FILE, setup_keys.SERVERS)


def _declared(file: JsonFile) -> ProgramReader:
    declared = ProgramReader(file)
    for fault in schemas.SETTINGS(file.data, ()):
        declared.report("invalid-settings", fault, _VOID, str(fault.trail[-1]), stops=True)
    declared.read_hooks_of_file(file.data, Strictness(_VOID))
    return declared


def _servers(reader: JsonReader) -> Programs:
    file = reader.read(claude_code.SERVERS_FILE, "invalid-server")
    if file is None or not file.usable:
        return Programs()
    declared = ProgramReader(file)
    declared.read_servers(fields.mapping(file.data.get("mcpServers")), ("mcpServers",))
    # A plugin at the top may do without that key.
    has_manifests = reader.tree.find(claude_code.MANIFEST_FOLDER).kind == "folder"
    if file.data and "mcpServers" not in file.data and not has_manifests:
        message = "There is no `mcpServers`, so no server starts."
        fix = 'Put the servers in `{"mcpServers": {…}}`.'
        reader.report("invalid-server", file, (), message, fix, "mcpServers")
    reader.problems += declared.problems
    return declared.programs


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(fields.text, value if isinstance(value, list) else [value])))


def _fixed_budget(file: JsonFile, reader: JsonReader | None) -> int | None:
    trail = ("env", claude_code.BUDGET_VARIABLE)
    value = file.value_at(trail)
    if isinstance(value, str) and value.isdecimal():
        value = float(value)
    if isinstance(value, float) and 0 < value <= _MOST_CHARACTERS:
        return int(value)
    if value is not None and reader:
        message = f"`{trail[-1]}` has a value that Claude Code cannot use."
        fix = f"Use a number above 0, at most {_MOST_CHARACTERS}."
        reader.report("invalid-settings", file, trail, message, fix, trail[-1])
    return None


def _with_rules(earlier: Mapping[str, tuple[str, ...]], written: Fields) -> dict[str, tuple[str, ...]]:
    rules = dict(earlier)
    for key, value in written.items():
        if texts := _texts(value):
            rules[key] = texts if key == "defaultMode" else (*rules.get(key, ()), *texts)
    return rules


def _with_file(earlier: Settings, file: JsonFile, reader: JsonReader | None) -> Settings:
    """Returns them with those of a valid file laid on top. Without `reader` nothing of it is shown."""
    overrides = fields.mapping(file.data.get("skillOverrides"))
    fraction, cap = map(file.data.get, (claude_code.FRACTION_SETTING, claude_code.TEXT_CAP_SETTING))
    plugins = fields.mapping(file.data.get(claude_code.ENABLED_PLUGINS_SETTING))
    disables_shell = file.data.get("disableSkillShellExecution")
    rules = fields.mapping(file.data.get("permissions"))
    return Settings(
        {**earlier.overrides, **{name: str(state) for name, state in overrides.items()}},
        fraction if isinstance(fraction, float) else earlier.budget_fraction,
        _fixed_budget(file, reader) or earlier.budget_characters,
        int(min(cap, _MOST_CHARACTERS)) if isinstance(cap, float) else earlier.description_characters,
        _with_rules(earlier.permissions, rules if reader else {}),
        earlier.excluded_instructions + _texts(file.data.get("claudeMdExcludes")),
        {**earlier.enabled_plugins, **{name: state is not False for name, state in plugins.items()}},
        _with_rules(earlier.rules, rules),
        disables_shell if isinstance(disables_shell, bool) else earlier.disables_shell,
    )
