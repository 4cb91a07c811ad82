"""The values that make Claude Code refuse a marketplace, one of its entries, or a plugin.json."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from catalog_plugin.client import claude_code, fields
from catalog_plugin.client.programs import Trail
from catalog_plugin.model import Fields, RuleName


class Fault(NamedTuple):
    trail: Trail
    cause: str
    fix: str
    rule: RuleName = "invalid-manifest"


class _Type(NamedTuple):
    accepts: Callable[[object], object]
    name: str
    example: str


def _is_url(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(urlsplit(value).scheme)
    except ValueError:
        return False


def _holds_objects(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(item, dict) for item in value.values())


def _list_of(*kinds: type) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and all(isinstance(item, kinds) for item in value)


_TEXT = _Type(lambda value: isinstance(value, str), "text", "one string, in quotes")
_OBJECT = _Type(lambda value: isinstance(value, dict), "an object", "an object, in braces")
_TEXTS = _Type(_list_of(str), "a list of text", 'a list, such as `["a", "b"]`')
_PERSON = _Type(lambda value: name_in(fields.mapping(value)), "an object with a `name`", '`{"name": "…"}`')

_OF_MARKETPLACE = {"version": _TEXT, "description": _TEXT, "metadata": _OBJECT}
_OF_METADATA = {"version": _TEXT, "description": _TEXT, "pluginRoot": _TEXT}
_OF_PLUGIN = {
    "version": _TEXT,
    "dependencies": _Type(_list_of(str, dict), "a list", "a list of plugins' names"),
    "userConfig": _Type(_holds_objects, "an object of objects", "one object for each setting"),
    "settings": _OBJECT,
}
# In plugin.json, Claude Code passes over these when they are malformed.
_OF_ENTRY = {
    **_OF_PLUGIN,
    **dict.fromkeys(("description", "license", "repository", "category"), _TEXT),
    "homepage": _Type(_is_url, "a URL", "an address that starts with `https://`"),
    "author": _PERSON,
    "keywords": _TEXTS,
    "tags": _TEXTS,
    "strict": _Type(lambda value: isinstance(value, bool), "true or false", "`true` or `false`, unquoted"),
}
_PATH_ENDINGS: Mapping[str, tuple[str, ...]] = {
    "skills": ("",),
    "commands": ("",),
    "outputStyles": ("",),
    "agents": (".md",),
    "hooks": (".json",),
    "lspServers": (".json",),
    "mcpServers": (".json", *claude_code.SERVER_BUNDLES),
}
_MAY_BE_INLINE = ("hooks", "mcpServers")
_RENAME = "Use letters, digits, dots, hyphens and underscores, and start with a letter or digit."


def name_in(data: Fields) -> str:
    name = data.get("name")
    return name.strip() if isinstance(name, str) else ""


def items(data: Fields, key: str) -> list[tuple[Trail, object]]:
    """Of a key that takes one value or a list."""
    value = data.get(key, [])
    if key == "commands" and isinstance(value, dict):
        commands = ((name, fields.mapping(command)) for name, command in value.items())
        return [
            ((key, name), command.get("source")) for name, command in commands if "content" not in command
        ]
    return (
        [((key, at), item) for at, item in enumerate(value)] if isinstance(value, list) else [((key,), value)]
    )


def marketplace_faults(data: Fields) -> Iterator[Fault]:
    name = data.get("name")
    if not isinstance(name, str) or not name:
        yield Fault(("name",), "The marketplace has no `name`", "Add a `name` string.")
    elif not claude_code.PLUGIN_ID_PART.fullmatch(name) or ".." in name:
        yield Fault(("name",), f"`{name}` is not a valid name", _RENAME)
    elif name.lower() in claude_code.INTERNAL_MARKETPLACES:
        yield Fault(("name",), f"Claude Code keeps the name `{name}` for itself", "Choose another name.")
    elif not is_reserved(name) and claude_code.SOUNDS_OFFICIAL.search(name.lower()):
        fix = "Name it after your team, without `official`, `claude` or `anthropic`."
        yield Fault(("name",), f"The name `{name}` sounds like one of Anthropic's", fix)
    if "owner" not in data:
        yield Fault(("owner",), "The marketplace has no `owner`", 'Add `"owner": {"name": "…"}`.')
    if not isinstance(data.get("plugins"), list):
        yield Fault(("plugins",), "`plugins` is not a list", "List the plugins there.")
    yield from _mistyped(data, {"owner": _PERSON, **_OF_MARKETPLACE})
    yield from _mistyped(fields.mapping(data.get("metadata")), _OF_METADATA, ("metadata",))


def is_reserved(name: str) -> bool:
    return name.lower() in claude_code.OFFICIAL_MARKETPLACES


def entry_faults(entry: Fields) -> Iterator[Fault]:
    if not claude_code.PLUGIN_ID_PART.fullmatch(str(entry["name"])):
        yield Fault(("name",), f"`{entry['name']}` is not a valid name", _RENAME)
    yield from _mistyped(entry, _OF_ENTRY)
    yield from _path_faults(entry)


def plugin_faults(data: Fields) -> Iterator[Fault]:
    if not name_in(data):
        yield Fault(("name",), "The manifest has no `name`", "Add a `name` string.")
    elif " " in str(data["name"]):
        fix = f"Write `{'-'.join(name_in(data).lower().split())}`."
        yield Fault(("name",), f"The name `{data['name']}` has a space", fix)
    yield from _mistyped(data, _OF_PLUGIN)
    yield from _path_faults(data)


def remote_faults(source: Fields) -> Iterator[Fault]:
    kind = fields.text(source.get("source"))
    key = claude_code.REMOTE_SOURCES.get(kind)
    if kind in ("", "local", "directory", "file"):
        fix = 'Write a path that starts with `./`, or `{"source": "github", "repo": "OWNER/REPO"}`.'
        yield Fault(("source",), "`source` names no kind of source that a plugin can have", fix)
    elif key and not isinstance(source.get(key), str):
        yield Fault(("source",), f"A `{kind}` source needs a `{key}`", f"Add `{key}`.")


def _mistyped(data: Fields, types: Mapping[str, _Type], trail: Trail = ()) -> Iterator[Fault]:
    for key, expected in types.items():
        if key in data and not expected.accepts(data[key]):
            yield Fault((*trail, key), f"`{key}` is not {expected.name}", f"Write it as {expected.example}.")


def _path_faults(data: Fields) -> Iterator[Fault]:
    for key, endings in _PATH_ENDINGS.items():
        for trail, path in items(data, key):
            if not isinstance(path, str):
                if not (
                    _holds_objects(path)
                    if key == "lspServers"
                    else key in _MAY_BE_INLINE and isinstance(path, dict)
                ):
                    fix = f"Use a path or a list of paths, or remove `{key}`."
                    yield Fault(trail, f"`{key}` holds something other than a path", fix)
            elif (key, path) == ("skills", ".") or (key == "mcpServers" and _is_url(path)):
                continue
            elif key == "agents" and not path.endswith(endings):
                fix = "List each agent's `.md` file, or remove `agents` to use the default folder."
                yield Fault(
                    trail, f"`agents` names `{path}`, not a `.md` file", fix, "agents-entry-is-folder"
                )
            elif not path.endswith(endings):
                yield Fault(trail, f"`{key}` names `{path}`, not a `.json` file", "Name the file itself.")
            elif not path.startswith("./"):
                inside = path.removeprefix(claude_code.PLUGIN_ROOT_VARIABLE).lstrip("/")
                fix = (
                    "Move it into the plugin, and start its path with `./`."
                    if path.startswith("../")
                    else f"Write `./{'' if inside == '.' else inside}`."
                )
                yield Fault(trail, f"The path `{path}` does not start with `./`", fix)
