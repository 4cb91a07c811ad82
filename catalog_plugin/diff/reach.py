"""Which files a command can come to run. It errs towards yes, and runs nothing.

A word that leads to a file names it, whatever stands around the word. Where the text leaves open which file
will run, the scripts in a folder count too.
"""

import posixpath
import re
from collections import deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from catalog_plugin.claude import claude_code, fields, shell
from catalog_plugin.core.grouping import grouped
from catalog_plugin.scan.encoding import client_text
from catalog_plugin.scan.json_file import parse_json
from catalog_plugin.scan.tree import Tree, folders_above, is_within, join

_PROSE = re.compile(
    r"\.(?:md|markdown|mdx|rst|adoc|log|jsonl|png|jpe?g|gif|webp|avif|svg|ico|pdf)$"
    r"|(?:^|/)(?:readme|licen[cs]e|notice|changelog|authors|codeowners|version|\.git(?:ignore|keep|attributes))"
    r"(?:\.txt)?$",
    re.IGNORECASE,
)
_MODULE_ENDINGS = (
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".rb", ".sh"),
    *("/__init__.py", "/__main__.py", "/index.js", "/index.ts"),
)
_SOURCE = r"sh|bash|zsh|fish|py|[cm]?[jt]s|tsx|rb|pl|php|lua|go|rs"
_SCRIPT_NAME = re.compile(rf"\.(?:{_SOURCE}|ps1|psm1|cmd|bat)$")
_BRINGS_CODE = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|(?:pyproject|Cargo)\.toml|requirements\.txt|go\.mod|pnpm-lock\.yaml"
    r"|(?:uv|bun|yarn|Cargo)\.lock)$|\.(?:exe|dll|so|node|jar|wasm|pyc|pyz|awk|jq|applescript)$"
)
_NAMES_ITS_MODULES = re.compile(r"\.(?:py|[cm]?[jt]s|tsx)$")
_FINDS_MODULES = re.compile(
    r"importlib|__import__|pkgutil|runpy|\bimport \*"
    r"""|(?<![\w.])(?:exec|eval|require|import)\(\s*+(?!['"][^'"\n]*['"]\s*\))"""
)
_STARTS_PROGRAMS = re.compile(r"subprocess|child_process|\bos\.(?:system|exec|popen)|\b(?:Bun|Deno)\.")
_KNOWS_ITS_PLACE = re.compile(r"__file__|__dirname|import\.meta|argv\[0\]|CLAUDE_\w+_(?:ROOT|DIR)")
_TAKE_PROGRAMS = frozenset({"fd", "find", "parallel", "run-parts", "xargs"})
_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__)/|(?:^|/)test[-_][^/]*$|[._](?:test|spec)\.\w+$|\.bats$")
_SHELL_SCRIPT = re.compile(r"#![^\n]*\b(?:ba|z|da|k)?sh\b")
_WORD = re.compile(r"[\w.@+/*?-]+")
_NAME = re.compile(r"[\w-]+")
_QUOTED_PATH = re.compile(r"""["']([^"'\n$]* [^"'\n$]*)["']|/([^"'\n$]* [^"'\n$]*)["']""")
_VARIABLE = re.compile(r"\$\{?\w+\}?|%~?\w+%?")
_LEADING_VARIABLE = re.compile(r"\$\{?\w+\}?\"?/")
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_IMPORT_LINE = re.compile(r"^.*\b(?:import|require|from)\b.*", re.MULTILINE)
_OPEN_ENDED = re.compile(r"(?<![\w.-])((?:[\w.-]+/)+)[\w.-]*\"?[$*]")
_HOME_VARIABLE = re.compile(rf"(?:{claude_code.PLUGIN_ROOT}|{claude_code.SKILL_DIR})\}}?+\"?+(?!\"?/[\w.])")
_TASK_FILES = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
    "mise": ("mise.toml", ".mise.toml"),
    "tox": ("tox.ini",),
    "nox": ("noxfile.py",),
    "pre-commit": (".pre-commit-config.yaml",),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}
_ONLY_READ_FOLDERS = frozenset({"biome", "black", "eslint", "gofmt", "mypy", "prettier", "ruff", "tsc"})
_OPEN_NAME = re.compile(r"[$*`]")
# Not a `case` pattern such as `*`, nor a piece of a message, which the splitting takes for commands too.
_OPEN_PROGRAM = re.compile(r"(?:.*/[^/]*[$*`]|\$(?!0)|`)[^/]*")
_MOST_FOLDERS = 8


class Lead(NamedTuple):
    """The way from a declaration to a file."""

    owner: Hashable
    folders: tuple[str, ...]
    """Those that its paths may start from, its own first. A plugin is installed alone, so it has no other."""
    counts_data: bool = False
    """What its scripts read counts too, as a list of blocked commands does for a hook."""
    folder: str | None = None
    """Set where nothing is known to name the file, and it counts because it lies there."""
    is_named_by_a_script: bool = False


def is_script(path: str, text: str) -> bool:
    return bool(_SCRIPT_NAME.search(path)) or text.startswith("#!")


def is_source(path: str) -> bool:
    """Returns whether its name has a language's ending, without which no shell would find it."""
    return bool(re.search(rf"\.(?:{_SOURCE})$", path))


class Reach:
    def __init__(self, tree: Tree, paths: Collection[str]) -> None:
        # `paths` are those of the files on either side, since deleting a script changes what runs too.
        self._tree, self._paths = tree, paths
        self._below = grouped((folder, path) for path in sorted(paths) for folder in folders_above(path))
        self._by_name = grouped((posixpath.basename(path), path) for path in paths)
        self._named: deque[tuple[str, Lead]] = deque()
        self._by_folder: deque[tuple[str, Lead]] = deque()
        self._folders: set[str] = set()

    def start_at_name(self, lead: Lead, text: str) -> None:
        """Takes a path, or a setting or a rule, in which only a file's name counts."""
        self._add(lead, [text] if text in self._paths else self._named_in(text, lead.folders))

    def start_at_command(self, lead: Lead, text: str) -> None:
        if all(map(_runs_nothing, shell.all_steps(text))):
            return
        words = _words_in(text)
        folders = [*lead.folders, *self._folders_named(words, lead.folders)][:_MOST_FOLDERS]
        self._add(lead, self._named_in(text, folders, modules=True))
        if _ONLY_READ_FOLDERS.isdisjoint(map(posixpath.basename, words)):
            self._add_folders(lead, folders[len(lead.folders) :])
        if _HOME_VARIABLE.search(text):
            self._add_folders(lead, lead.folders[:1])
        self._follow_shell(
            lead, text, folders, lead.folders[:1] if lead.folders[0] else claude_code.PLUGIN_FOLDERS, words
        )

    def files(self) -> dict[str, Lead]:
        """Returns each with the first lead that names it, else the first to its folder."""
        reached: dict[str, Lead] = {}
        followed = set()
        while self._named or self._by_folder:
            path, lead = (self._named or self._by_folder).popleft()
            reached.setdefault(path, lead)
            if (path, lead.counts_data) not in followed:
                followed.add((path, lead.counts_data))
                self._follow_file(lead, path)
        return reached

    def _follow_file(self, lead: Lead, path: str) -> None:
        if (target := self._tree.find(path).path) != path:
            self._add(lead, [target], even_prose=True)
        text = client_text(self._content(path))
        is_code = is_script(path, text)
        folder, name = posixpath.split(path)
        if name == "package.json":
            return  # Only the scripts that a command names are followed.
        if not is_code and (lead.is_named_by_a_script or lead.folder is not None):
            return  # It is data. Were its names followed too, a workflow would lead to everything.
        folders = [folder, *lead.folders]
        folders += [
            above for above in folders_above(folder) if any(is_within(above, known) for known in folders)
        ]
        code = _COMMENT.sub("", text)
        named = self._named_in(code, folders)
        if lead.folder is not None or not lead.counts_data:
            named = filter(self._is_code, named)
        self._add(lead._replace(is_named_by_a_script=is_code), named)
        if _SHELL_SCRIPT.match(text) or path.endswith((".sh", ".bash", ".zsh")):
            self._follow_shell(lead._replace(is_named_by_a_script=False), code, folders, [folder])
        elif is_code:
            self._add(lead, self._named_in("\n".join(_IMPORT_LINE.findall(code)), folders, modules=True))
            # An import can span lines, so any word may be the name of a module beside it.
            beside = (
                join(folder, word + ending) for word in set(_NAME.findall(code)) for ending in _MODULE_ENDINGS
            )
            self._add(lead, sorted(filter(self._paths.__contains__, beside)))
            may_start_any = _STARTS_PROGRAMS.search(code) and _KNOWS_ITS_PLACE.search(code)
            if may_start_any or _FINDS_MODULES.search(code) or not _NAMES_ITS_MODULES.search(path):
                self._add_folders(lead, [folder])

    def _follow_shell(
        self, lead: Lead, text: str, folders: Sequence[str], homes: Iterable[str], words: Sequence[str] = ()
    ) -> None:
        """Any of `words` may be a task runner or a task. Without them, only the programs may."""
        commands = shell.all_steps(text)
        self._add(lead, self._run_by(commands, folders), even_prose=True)
        words = words or [command.plain[0] for command in commands if command.plain]
        names = [name for word in words for name in _TASK_FILES.get(posixpath.basename(word), ())]
        for path in filter(self._paths.__contains__, {join(at, name) for name in names for at in folders}):
            tasks = "\n".join(self._package_scripts(path, set(words))) if path.endswith(".json") else ""
            named = self._named_in(tasks, (*lead.folders, posixpath.dirname(path)), modules=True)
            self._add(lead, [path, *named])
        if any(map(_hides_a_program, commands)):
            # A path such as `checks/$name` may lead to any file of its folder.
            open_ended = _OPEN_ENDED.findall(_LEADING_VARIABLE.sub(" ", text))
            self._add_folders(lead, [*homes, *self._folders_named(open_ended, folders)])

    def _package_scripts(self, path: str, names: set[str]) -> Iterator[str]:
        scripts = dict(fields.mapping(parse_json(path, self._content(path)).data.get("scripts")))
        while wanted := [
            name for name in scripts if {name, name.removeprefix("pre"), name.removeprefix("post")} & names
        ]:
            for command in (fields.text(scripts.pop(name)) for name in wanted):
                names.update(command.split())
                yield command

    def _add(self, lead: Lead, paths: Iterable[str], *, even_prose: bool = False) -> None:
        # What a file that counts by its folder names, counts by that folder too.
        (self._named if lead.folder is None else self._by_folder).extend(
            (path, lead) for path in dict.fromkeys(paths) if even_prose or not _PROSE.search(path)
        )

    def _add_folders(self, lead: Lead, folders: Iterable[str]) -> None:
        for folder in filterfalse(self._folders.__contains__, folders):
            self._folders.add(folder)
            # At the top, all of the repository would count, and no team would keep the gate.
            paths = (
                path
                for path in self._below.get(folder, ())
                if (folder or "/" not in path) and not _TEST.search(path.removeprefix(folder))
            )
            self._add(lead._replace(folder=folder), filter(self._is_code, paths))

    def _is_code(self, path: str) -> bool:
        """Returns whether it could be run, or decides which code is. A link may lead to anything."""
        has_no_ending = "." not in posixpath.basename(path)
        if (
            has_no_ending
            or _SCRIPT_NAME.search(path)
            or _BRINGS_CODE.search(path)
            or self._tree.link_target(path)
        ):
            return True
        return self._tree.find(path).kind == "file" and self._tree.first_bytes(path).startswith(b"#!")

    def _folders_named(self, words: Iterable[str], folders: Sequence[str]) -> list[str]:
        places = (place for word in words for place in _places(word, folders))
        return [place for place in dict.fromkeys(places) if place in self._below and place not in folders]

    def _run_by(self, commands: Iterable[shell.Step], folders: Sequence[str]) -> Iterator[str]:
        for command in commands:
            # An interpreter runs its first argument, whatever that is named.
            is_given = shell.starts_others(command)
            for word in _words_in(command.script or (" ".join(command.plain[1:2]) if is_given else "")):
                yield from (path for path in self._files_at(word, folders) if is_given or self._is_code(path))

    def _named_in(self, text: str, folders: Sequence[str], *, modules: bool = False) -> Iterator[str]:
        for word in _words_in(text):
            spellings = [word]
            if modules:
                stems = {word.removesuffix(".js"), word if "/" in word else word.strip(".").replace(".", "/")}
                spellings += [stem + ending for stem in stems for ending in _MODULE_ENDINGS]
            for spelling in spellings:
                if not self._by_name.keys().isdisjoint(spelling.split("/")):
                    yield from [*self._files_at(spelling, folders)] or self._only_file(spelling, folders)

    def _files_at(self, word: str, folders: Sequence[str]) -> Iterator[str]:
        for place in _places(word, folders):
            if place in self._paths:
                yield place
            # A link or a submodule on the way decides which file is meant.
            elif link := next((above for above in folders_above(place) if above in self._paths), None):
                yield link
                yield from filter(self._paths.__contains__, [self._tree.find(place).path])

    def _only_file(self, word: str, folders: Sequence[str]) -> list[str]:
        """Returns the script whose path ends so, if just one does. A path may be put together from parts."""
        namesakes = self._by_name.get(posixpath.basename(word), []) if _SCRIPT_NAME.search(word) else []
        ending = "/" + word.rpartition("../")[2].removeprefix("./").lstrip("/")
        found = [
            path
            for path in namesakes
            if f"/{path}".endswith(ending) and any(is_within(path, folder) for folder in folders)
        ]
        return found if len(found) == 1 else []

    def _content(self, path: str) -> bytes:
        """Returns nothing for what is no readable text."""
        data = self._tree.read_if_any(path)
        return b"" if 0 in data else data


def _runs_nothing(command: shell.Step) -> bool:
    is_nested = "$(" in command.text or "`" in command.text
    return shell.only_reads(command) and not (is_nested or shell.starts_others(command))


def _hides_a_program(command: shell.Step) -> bool:
    """Whether a variable, a pattern or its input decides what it runs."""
    words = command.plain
    if shell.starts_others(command) and not command.script:
        return len(words) == 1 or words[0] in _TAKE_PROGRAMS or any(map(_OPEN_NAME.search, words))
    return any(_OPEN_PROGRAM.fullmatch(word) for word in (*words[:1], command.script or ""))


def _words_in(text: str) -> list[str]:
    # Quotes may stand anywhere in a path, and a variable stands for one of the known folders.
    spaced = (first or second for first, second in _QUOTED_PATH.findall(text))
    joined = _VARIABLE.sub(" ", text.replace("\\", "/").replace('"/', "/").replace('/"', "/"))
    words = (word.removeprefix("-") for word in _WORD.findall(joined.replace(":-", " ")))
    return list(dict.fromkeys([*words, *spaced]))


def _places(word: str, folders: Sequence[str]) -> Iterator[str]:
    for folder in dict.fromkeys(folders):
        place = posixpath.normpath(posixpath.join(folder, word.lstrip("/") or "."))
        if place != "." and not place.startswith(".."):
            yield place
