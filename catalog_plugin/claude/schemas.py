"""The values that Claude Code takes in hooks, servers, settings, plugins and marketplaces."""

from collections.abc import Iterator

from catalog_plugin.claude import claude_code, fields
from catalog_plugin.claude.shapes import (
    BOOLEAN,
    COUNT,
    FILLED,
    LIST,
    OBJECT,
    POSITIVE,
    TEXT,
    TEXT_BY_NAME,
    TEXTS,
    URL,
    Fault,
    Kinds,
    Record,
    Shape,
    anything,
    demanding,
    either,
    is_url,
    list_of,
    map_of,
    matching,
    number,
    one_of,
    scalar,
)
from catalog_plugin.claude.structured_files import Change, Trail
from catalog_plugin.core.source import Fields

# Hooks, servers and settings

_OF_ANY_HOOK = {"timeout": POSITIVE, "if": TEXT, "statusMessage": TEXT, "once": BOOLEAN}
_ON_FAILURE = one_of("continue", "block")
_OF_COMMAND = {
    "args": TEXTS,
    "async": BOOLEAN,
    "asyncRewake": BOOLEAN,
    "shell": one_of("bash", "powershell"),
    "onFailure": _ON_FAILURE,
}
_OF_HTTP = {"headers": TEXT_BY_NAME, "allowedEnvVars": TEXTS, "onFailure": _ON_FAILURE}
HOOK = Kinds(
    "type",
    {
        "command": Record({"command": TEXT}, _OF_ANY_HOOK | _OF_COMMAND),
        "http": Record({"url": URL}, _OF_ANY_HOOK | _OF_HTTP),
        "prompt": Record({"prompt": TEXT}, _OF_ANY_HOOK | {"model": TEXT, "continueOnBlock": BOOLEAN}),
        "agent": Record({"prompt": TEXT}, _OF_ANY_HOOK | {"model": TEXT}),
        "mcp_tool": Record({"server": TEXT, "tool": TEXT}, _OF_ANY_HOOK | {"input": OBJECT}),
    },
)
HOOK_GROUP = Record({"hooks": LIST}, {"matcher": TEXT})
HOOKS_FILE = Record(optional={"description": TEXT})

_HTTPS = matching(r"https://.+", "an address that starts with `https://`")
_OF_ANY_SERVER = {"timeout": COUNT, "alwaysLoad": BOOLEAN}
_OF_REMOTE = _OF_ANY_SERVER | {"headers": TEXT_BY_NAME, "headersHelper": TEXT}
_OAUTH = Record(
    optional={"clientId": TEXT, "callbackPort": COUNT, "scopes": FILLED, "authServerMetadataUrl": _HTTPS}
)
_OVER_HTTP = Record({"url": TEXT}, _OF_REMOTE | {"oauth": _OAUTH})
SERVER = Kinds(
    "type",
    {
        "stdio": Record({"command": FILLED}, _OF_ANY_SERVER | {"args": TEXTS, "env": TEXT_BY_NAME}),
        **dict.fromkeys(("http", "streamable-http", "sse"), _OVER_HTTP),
        "ws": Record({"url": TEXT}, _OF_REMOTE),
    },
    default="stdio",
)

_PERMISSIONS = {
    **dict.fromkeys(("allow", "deny", "ask"), LIST),
    "additionalDirectories": TEXTS,
    "defaultMode": one_of("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"),
}
SETTINGS = Record(
    optional={
        "skillOverrides": map_of(one_of(*claude_code.SKILL_OVERRIDES)),
        claude_code.FRACTION_SETTING: number("a number above 0, at most 1", lambda amount: 0 < amount <= 1),
        claude_code.TEXT_CAP_SETTING: COUNT,
        claude_code.ENABLED_PLUGINS_SETTING: map_of(either(BOOLEAN, if_list=anything)),
        claude_code.NO_HOOKS_SETTING: BOOLEAN,
        "enableAllProjectMcpServers": BOOLEAN,
        "claudeMdExcludes": TEXTS,
        "permissions": Record(optional=_PERMISSIONS),
        "env": OBJECT,
        "model": TEXT,
    }
)
"""Only those that bear on the catalog."""

# Plugins and marketplaces

_NAME = "a name of letters, digits, dots, hyphens and underscores that starts with a letter or digit"


def _path(*endings: str) -> Shape:
    def shape(path: object, trail: Trail) -> Iterator[Fault]:
        key = next(step for step in reversed(trail) if isinstance(step, str))
        if not isinstance(path, str):
            fix = f"Use a path or a list of paths, or remove `{key}`."
            yield Fault(trail, f"`{key}` holds something other than a path", fix)
        elif (key, path) == ("skills", ".") or (key == "mcpServers" and is_url(path)):
            return
        elif key == "agents" and not path.endswith(endings):
            fix = "List each agent's `.md` file, or remove `agents` to use the default folder."
            yield Fault(trail, f"`agents` names `{path}`, not a `.md` file", fix, "agents-entry-is-folder")
        elif endings and not path.endswith(endings):
            yield Fault(trail, f"`{key}` names `{path}`, not a `.json` file", "Name the file itself.")
        elif not path.startswith("./"):
            cause = f"The path `{path}` does not start with `./`"
            inside = path.removeprefix(claude_code.PLUGIN_ROOT_VARIABLE).lstrip("/")
            meant = f"./{'' if inside == '.' else inside}"
            if inside.startswith(("..", "~", "$")) or path[:1] in ("", "/"):
                yield Fault(trail, cause, "Name a place inside the plugin, by a path that starts with `./`.")
            else:
                yield Fault(trail, cause, f"Write `{meant}`.", change=Change(trail, "value", meant))

    return shape


def _paths(*endings: str, inline: Shape | None = None) -> Shape:
    one = either(_path(*endings), if_object=inline)
    return either(one, if_list=list_of(one))


def _monitors(value: object, trail: Trail) -> Iterator[Fault]:
    yield from either(_path(".json"), if_list=list_of(_MONITOR))(value, trail)
    names = [name_in(fields.mapping(item)) for item in value] if isinstance(value, list) else []
    if len(set(filter(None, names))) < len(list(filter(None, names))):
        yield Fault(trail, "Two monitors have the same `name`", "Rename one of them.")


def _plugin_name(name: object, trail: Trail) -> Iterator[Fault]:
    yield from FILLED(name, trail)
    if isinstance(name, str) and (" " in name or not name.isprintable()):
        yield Fault(trail, f"The name `{name}` has a space or a control character", f"Write it as {_NAME}.")


def _marketplace_name(name: object, trail: Trail) -> Iterator[Fault]:
    if not isinstance(name, str) or not name:
        yield from FILLED(name, trail)
    elif not claude_code.PLUGIN_ID_PART.fullmatch(name) or ".." in name:
        yield Fault(trail, f"`{name}` is not a valid name", f"Write it as {_NAME}.")
    elif claude_code.INTERNAL_MARKETPLACES.fullmatch(name.lower()):
        yield Fault(trail, f"Claude Code keeps the name `{name}` for itself", "Choose another name.")
    elif not is_reserved(name) and claude_code.SOUNDS_OFFICIAL.search(name.lower()):
        fix = "Name it after your team, without `official`, `claude` or `anthropic`."
        yield Fault(trail, f"The name `{name}` sounds like one of Anthropic's", fix)


_PERSON = either(
    scalar(lambda value: isinstance(value, dict), "an object with a `name`", '`{"name": "…"}`'),
    if_object=Record({"name": FILLED}, {"email": TEXT, "url": TEXT}),
)
_NUMBER = number("a number", lambda _: True)
_COMMAND = demanding(
    Record(
        optional=dict.fromkeys(("content", "description", "argumentHint", "model"), TEXT)
        | {"source": _path(), "allowedTools": TEXTS}
    ),
    lambda command: ("source" in command) != ("content" in command),
    "needs either `source` or `content`",
    "Give it just one of them.",
)
_DEFAULT = scalar(
    lambda value: isinstance(value, str | int | float), "one value", "a text, number or boolean"
)
_OPTION = demanding(
    Record(
        {
            "type": one_of("string", "number", "boolean", "directory", "file"),
            "title": TEXT,
            "description": TEXT,
        },
        dict.fromkeys(("required", "sensitive", "multiple"), BOOLEAN)
        | {"default": either(_DEFAULT, if_list=TEXTS), "min": _NUMBER, "max": _NUMBER, "options": TEXTS},
        is_closed=True,
    ),
    lambda option: "options" not in option or "default" in option or option.get("required"),
    "has `options`, but neither a `default` nor `required`",
    "Add one of the options as its `default`.",
)
_OPTIONS = map_of(
    _OPTION, "[A-Za-z_][A-Za-z0-9_]*", "Use letters, digits and underscores, and no digit first."
)
_MONITOR = Record(
    dict.fromkeys(("name", "command", "description"), FILLED),
    {"when": matching("always|on-skill-invoke:.+", "`always` or `on-skill-invoke:SKILL`")},
    is_closed=True,
)
LANGUAGE_SERVER = Record(
    {
        "command": matching(r"/.*|[^ ]+", "a program without its arguments"),
        "extensionToLanguage": demanding(
            map_of(FILLED, r"\..+", "Start it with a dot."),
            bool,
            "is empty",
            'Add one, such as `".go": "go"`.',
        ),
    },
    {
        "args": TEXTS,
        "transport": one_of("stdio", "socket"),
        "env": TEXT_BY_NAME,
        "workspaceFolder": TEXT,
        "maxRestarts": _NUMBER,
        **dict.fromkeys(("initializationOptions", "settings"), anything),
        **dict.fromkeys(("startupTimeout", "shutdownTimeout", "requestTimeout"), COUNT),
        **dict.fromkeys(("restartOnCrash", "diagnostics"), BOOLEAN),
    },
    is_closed=True,
)
_EXPERIMENTAL = {"themes": _paths(), "monitors": _monitors}
_DEPENDENCY = either(matching(r"[^\s@]+(?:@.+)?", "a plugin's name"), if_object=Record({"name": FILLED}))
_OF_PLUGIN: dict[str, Shape] = {
    "version": TEXT,
    "defaultEnabled": BOOLEAN,
    "dependencies": list_of(_DEPENDENCY),
    "userConfig": _OPTIONS,
    "settings": OBJECT,
    "channels": list_of(
        Record({"server": FILLED}, {"displayName": TEXT, "userConfig": _OPTIONS}, is_closed=True)
    ),
    **dict.fromkeys(("skills", "outputStyles", "workflows"), _paths()),
    "commands": either(_paths(), if_object=map_of(_COMMAND)),
    "agents": _paths(".md"),
    # What stands inline in these two is read with the plugin's other hooks and servers.
    "hooks": _paths(".json", inline=anything),
    "mcpServers": _paths(".json", *claude_code.SERVER_BUNDLES, inline=anything),
    "lspServers": _paths(".json", inline=map_of(LANGUAGE_SERVER)),
    "experimental": either(
        anything, if_object=Record(optional=_EXPERIMENTAL | {"evals": either(TEXT, if_list=TEXTS)})
    ),
    **_EXPERIMENTAL,
}
_DESCRIPTIVE: dict[str, Shape] = {
    **dict.fromkeys(("$schema", "displayName", "description", "license", "repository"), TEXT),
    "homepage": URL,
    "author": _PERSON,
    "keywords": TEXTS,
}
"""In plugin.json, Claude Code passes over these when they are malformed."""
PLUGIN = Record({"name": _plugin_name}, _OF_PLUGIN | dict.fromkeys(_DESCRIPTIVE, anything))
ENTRY = Record(
    optional=_OF_PLUGIN
    | _DESCRIPTIVE
    | {"name": matching(claude_code.PLUGIN_ID_PART.pattern, _NAME), "source": anything}
    | {"category": TEXT, "tags": TEXTS, "strict": BOOLEAN, "headers": TEXT_BY_NAME, "headersHelper": TEXT}
)
MARKETPLACE = Record(
    {"name": _marketplace_name, "owner": _PERSON, "plugins": LIST},
    {
        **dict.fromkeys(("$schema", "version", "description"), TEXT),
        "metadata": Record(optional=dict.fromkeys(("version", "description", "pluginRoot"), TEXT)),
        "forceRemoveDeletedPlugins": BOOLEAN,
        "allowCrossMarketplaceDependenciesOn": TEXTS,
    },
)
_IN_GIT = {"ref": TEXT, "sha": matching("[0-9a-f]{40}", "a commit's 40 digits, in lower case")}
_SECONDS = number("a whole number from 1 to 600", lambda amount: 0 < amount <= 600 and amount.is_integer())
REMOTE_SOURCE = Kinds(
    "source",
    {
        "github": Record({"repo": TEXT}, _IN_GIT),
        "url": Record({"url": TEXT}, _IN_GIT),
        "git-subdir": Record({"url": TEXT, "path": FILLED}, _IN_GIT),
        "npm": Record({"package": TEXT}, {"version": TEXT, "registry": URL}),
        "archive": Record({"url": _HTTPS}, {"sha256": matching("[0-9a-fA-F]{64}", "a digest's 64 digits")}),
        "command": Record({"command": FILLED}, {"timeout": _SECONDS, "mode": one_of("copy", "link")}),
    },
)


def name_in(data: Fields) -> str:
    name = data.get("name")
    return name.strip() if isinstance(name, str) else ""


def is_reserved(name: str) -> bool:
    return name.lower() in claude_code.OFFICIAL_MARKETPLACES
