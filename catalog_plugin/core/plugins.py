"""Plugins, and the hooks, servers and other programs that run without a skill's say."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from catalog_plugin.core.findings import Problem
from catalog_plugin.core.repositories import InRepository, key_of

ScriptState = Literal[
    "found", "private", "missing", "no-run-bit", "outside-plugin", "wrong-folder", "empty-variable"
]  # fmt: skip


@dataclass(frozen=True)
class Script:
    """A file of the repository that a command names."""

    written: str
    state: ScriptState
    path: str | None = None
    """Set if the file exists and may be published. For a misdirected path, the file that was meant."""
    variable: str = ""
    """The one that `written` starts with."""
    breaks_on_line_ends: bool = False


@dataclass(frozen=True)
class Program:
    """What hooks and servers have in common."""

    kind: str
    """A hook's type, or a server's transport."""
    action: str
    """The command, address or prompt."""
    path: str
    line: int
    env: tuple[str, ...]
    headers: tuple[str, ...]
    """Names only, like `env`."""
    scripts: tuple[Script, ...]
    trail: tuple[str | int, ...]
    """The keys and indexes that lead to it in its file."""
    shell: str | None
    """The one that reads its command. None where Claude Code starts the program itself."""

    @property
    def command(self) -> str | None:
        return self.action if self.kind in ("command", "stdio") else None


@dataclass(frozen=True)
class Hook(Program):
    event: str
    matcher: str
    condition: str = ""
    """Its `if`."""
    timeout: float | None = None
    """In seconds."""
    is_async: bool = False

    @property
    def name(self) -> str:
        return f"{self.event} ({self.matcher})" if self.matcher else self.event


@dataclass(frozen=True)
class Server(Program):
    name: str


class UnknownKey(NamedTuple):
    """A key of a set-up that may start a program. Its value may be private, and is not kept."""

    key: str
    path: str
    line: int


@dataclass(frozen=True)
class Programs:
    hooks: tuple[Hook, ...] = ()
    servers: tuple[Server, ...] = ()
    hooks_disabled_at: tuple[str, int] | None = None
    """The file and line of a project's `disableAllHooks`."""
    services: tuple[Server, ...] = ()
    """Every other program, such as a mod, a helper or a monitor, with that as its `kind`."""
    unknown_keys: tuple[UnknownKey, ...] = ()
    unread_files: tuple[str, ...] = ()
    has_excluded_files: bool = False
    """Their names stay off the site."""

    def __bool__(self) -> bool:
        return bool(self.hooks or self.servers or self.services or self.unknown_keys or self.unread_files)

    def __add__(self, other: "Programs") -> "Programs":
        """A file that is reached in two ways tells its services and its gaps once."""
        return Programs(
            self.hooks + other.hooks,
            self.servers + other.servers,
            self.hooks_disabled_at or other.hooks_disabled_at,
            tuple(dict.fromkeys(self.services + other.services)),
            tuple(dict.fromkeys(self.unknown_keys + other.unknown_keys)),
            tuple(dict.fromkeys(self.unread_files + other.unread_files)),
            self.has_excluded_files or other.has_excluded_files,
        )

    @property
    def may_be_more(self) -> bool:
        """Returns whether a part of the set-up was not read, or not understood."""
        return bool(self.unknown_keys or self.unread_files or self.has_excluded_files)

    @property
    def all(self) -> tuple[Hook | Server, ...]:
        return (*self.hooks, *self.servers)

    @property
    def script_paths(self) -> list[str]:
        return [script.path for program in self.all for script in program.scripts if script.path]


@dataclass(frozen=True)
class Declaration:
    """One thing that a set-up file or a frontmatter says, as written, whether or not it is valid."""

    kind: Literal["hook", "server", "command", "key"]
    keys: tuple[str, ...]
    """A hook's event, a server's name, or the keys that lead to the value. Empty where it is withheld."""
    value: object
    path: str
    line: int

    @property
    def key(self) -> str:
        return dotted(self.keys)


def dotted(keys: tuple[str, ...]) -> str:
    """A key with a dot in it is quoted, or it would pass for two."""
    return ".".join(f'"{key}"' if "." in key else key for key in keys)


class PluginId(NamedTuple):
    """Two plugins can share a name, or a folder, but in one repository not both."""

    name: str
    root: str | None
    repository: str


AbilityKind = Literal[
    "hook", "mod", "helper", "monitor", "status-line", "install-command", "shell-command", "on-the-path",
    "unknown-key", "unread-file", "excluded-file", "pre-approval", "server", "language-server", "address",
    "address-in-text",
]  # fmt: skip


class Ability(NamedTuple):
    """One fact about what a plugin may do on the machine of whoever installs it."""

    kind: AbilityKind
    name: str
    """An event, a permission rule, a host, a key, or the name of a program, a skill or a file."""
    path: str
    line: int


@dataclass(frozen=True)
class Plugin(InRepository):
    name: str
    manifest: str
    root: str | None
    """None for a remote plugin."""
    description: str = ""
    version: str = ""
    owner: str = ""
    category: str = ""
    install_id: str | None = None
    """`PLUGIN@MARKETPLACE`, if a marketplace offers it."""
    marketplace_root: str = ""
    remote: str | None = None
    stopped_by: tuple[Problem, ...] = ()
    """Why Claude Code will not install or load it."""
    dependencies: tuple[str, ...] = ()
    programs: Programs = field(default_factory=Programs)
    declared_in: tuple[str, ...] = ()
    """Its plugin.json, and the files that hold its hooks and servers."""
    setup_files: tuple[str, ...] = ()
    """Those, and the usual places of its other programs, where there may be no file."""
    entry_lines: tuple[str, range] | None = None
    """The marketplace's file, and the lines of its entry there."""
    is_enabled_by_default: bool = True
    """If not, it does nothing until the user enables it."""
    page: str = ""
    has_namesake: bool = False

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def id(self) -> PluginId:
        return PluginId(self.name, self.root, self.repository)

    @property
    def installs(self) -> bool:
        return not self.stopped_by

    @property
    def label(self) -> str:
        return f"{self.name} ({self.folder})" if self.has_namesake else self.name

    @property
    def folder(self) -> str:
        """Returns it as people name it, to tell it from a namesake."""
        return key_of(self.repository, self.root or "").rstrip("/") or "."
