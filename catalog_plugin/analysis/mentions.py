"""Which entries each file of a repository names, in any language."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from catalog_plugin.analysis.name_lookup import short_names
from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import Call, EntryFile, Mention
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import PluginId
from catalog_plugin.core.workers import Workers
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import folders_above

# Scripts without spaces have no words, so there each character may start a name.
_TOKEN = re.compile(r"[A-Za-z0-9]++(?:[-_:][A-Za-z0-9]++)*+|[^\x00-\x7f]")
_ONLY_WORDS = bytes(byte if re.match(rb"[a-z0-9\n-]", bytes([byte])) else ord(" ") for byte in range(256))
_INNER_COLON = re.compile(r":(?<=[A-Za-z0-9]:)(?=[A-Za-z0-9])")
_REACH = 24
_SKILL_WORD = (
    r"(?:skills?|commands?|スキル|コマンド|技能|命令|스킬|навык\w*|скилл\w*|команд\w*|comando|habilidad\w*)"
)
_AGENT_WORD = (
    r"(?:(?:sub-?)?agente?s?|subagent_type|task(?=\()|teammates?|(?:サブ)?エージェント|子?代理"
    r"|智能体|에이전트|(?:суб)?агент\w*)"
)
_WRAPPING = r"""[\s`*"'“”«»「」:=(]{0,6}"""
_KIND_BEFORE = re.compile(
    rf"(?<![a-z])(?:(?P<skill>{_SKILL_WORD})|(?P<agent>{_AGENT_WORD}))(?:/|{_WRAPPING})\Z", re.IGNORECASE
)
_KIND_AFTER = re.compile(
    rf"(?:/|{_WRAPPING})(?:(?P<skill>{_SKILL_WORD})|(?P<agent>{_AGENT_WORD}))(?![a-z])", re.IGNORECASE
)
_TYPED = re.compile(r"(?<![\w./~*}>:\]-])[/@]\Z", re.ASCII)
_FLAG_BEFORE = re.compile(r"(?<![\w-])--\Z", re.ASCII)
_GOES_ON = re.compile(r"/|\.\w|>", re.ASCII)
_PATH_BEFORE = re.compile(r"\b(?:skills|agents|commands)/\Z")
_SET_OFF_BEFORE = re.compile(r"""(?:[`"'“«「\[]|\*\*|\| ?)\Z""")
_SET_OFF_AFTER = re.compile(r"""[`"'”»」\]]|\*\*| ?\|""")
_STEP_BEFORE = re.compile(
    r"(?:→|->|\b(?:spawn|launch|dispatch|invoke|activate|delegate to)) (?:the |an? )?\Z", re.IGNORECASE
)
_ORDER_BEFORE = re.compile(r"\b(?:run|execute|invoke|call|delegate to) (?:the )?[`*]{0,3}/\Z", re.IGNORECASE)
_STEP_AFTER = re.compile(r" (?:→|->)")


class Occurrence(NamedTuple):
    name: str
    """As written, with any plugin's name before it."""
    line: int
    kind: Literal["skill", "agent"] | None
    """Where the text says which it means."""
    is_near_only: bool
    """An ordinary word that is merely set off, so it means no entry of another plugin."""
    is_built_in: bool = False
    """Typed as one of Claude Code's commands, whose name only a skill outside plugins can take over."""


def occurrences_in(text: str, first_line: int, names: frozenset[str]) -> tuple[Occurrence, ...]:
    """Returns where the text holds one of `names`, which are in lower case. It runs in workers."""
    index, cues, has_other_scripts = _indexed(names)
    text = text.replace("@agent-", " @")
    lines, occurrences = text.split("\n"), []
    # Splitting is far faster than `_TOKEN`, and rules out most lines. It sees only ASCII.
    for number, has_no_cue in enumerate(map(cues.isdisjoint, map(str.split, _spaced(text).split("\n")))):
        if not has_no_cue or (has_other_scripts and not cues.isdisjoint(lines[number].lower())):
            line = lines[number]
            occurrences += [_occurrence(line, *place, first_line + number) for place in _places(line, index)]
    return tuple(dict.fromkeys(filter(None, occurrences)))


def _spaced(text: str) -> str:
    joined = _INNER_COLON.sub("-", text)
    return joined.encode("ascii", "replace").lower().translate(_ONLY_WORDS).decode()


@lru_cache(maxsize=2)
def _indexed(names: frozenset[str]) -> tuple[Mapping[str, list[str]], set[str], bool]:
    """Returns the names by first token, the last word of each such token, and whether any is not ASCII."""
    index = grouped((first[0], name) for name in sorted(names) if (first := _TOKEN.match(name)))
    cues = {token.replace(":", "-").rpartition("_")[2] for token in index}
    return index, cues, not "".join(index).isascii()


def _places(line: str, index: Mapping[str, list[str]]) -> Iterator[tuple[int, int]]:
    for token in _TOKEN.finditer(line):
        word, start = token[0].lower(), token.start()
        if ":" in word and word.replace(":", "-") in index:  # Some write `/sum:rows` for `sum-rows`.
            yield token.span()
        for name in index.get(word, ()):
            end = start + len(name)
            if line[start:end].lower() == name and not _joins(line, start, end):
                yield start, end


def _joins(line: str, start: int, end: int) -> bool:
    """Returns whether a letter of the same script goes on from the name, on either side."""
    pairs = (line[max(start - 1, 0) : start + 1], line[end - 1 : end + 1])
    return any(len(pair) == 2 and pair.isalnum() and all(ord(c) < 0x2E80 for c in pair) for pair in pairs)


def _occurrence(line: str, start: int, end: int, number: int) -> Occurrence | None:
    name = line[start:end]
    before, after = line[max(start - _REACH, 0) : start], line[end : end + _REACH]
    if _FLAG_BEFORE.search(before):
        return None
    is_typed = _TYPED.search(before) and not _GOES_ON.match(after)
    beside = _KIND_AFTER.match(after) or _KIND_BEFORE.search(before)
    kind: Literal["skill", "agent"] | None = None
    if is_typed and before.endswith("/"):
        kind = "skill"
        if name in claude_code.BUILT_IN_COMMANDS:
            # An author who has Claude run it means the plugin's own, since Claude cannot run a built-in.
            return Occurrence(name, number, kind, True, is_built_in=not _ORDER_BEFORE.search(before))
    elif beside:
        kind = "skill" if beside["skill"] else "agent"
    is_set_off = _SET_OFF_BEFORE.search(before) and _SET_OFF_AFTER.match(after)
    is_path = _PATH_BEFORE.search(before) or after.startswith("/SKILL.md")
    if not _is_ordinary(name) or is_typed or is_path or (beside and is_set_off):
        return Occurrence(name, number, kind, False)
    is_step = _STEP_BEFORE.search(before) or _STEP_AFTER.match(after)
    return Occurrence(name, number, kind, True) if beside or is_set_off or is_step else None


def _is_ordinary(name: str) -> bool:
    # `review` and "code review" stand in any prose. `code-review` and "Code Reviewer" do not.
    if " " in name:
        return name.islower()
    return name.isalnum() and (len(name) < 4 or ord(name[0]) < 0x2E80)


_MOST_NAMESAKES = 20


class SearchedFile(NamedTuple):
    repository: str
    path: str
    entry: EntryFile | None
    """The one that it is part of."""
    plugin_ids: tuple[PluginId, ...]


class NameIndex:
    """The entries that one repository can name, by each of their spellings."""

    def __init__(self, files: Iterable[EntryFile]) -> None:
        named = [(name, file) for file in files for name in _spellings(file)]
        self._everywhere = grouped(named)
        self._at_home = grouped(
            ((name, file.repository, plugin), file)
            for name, file in named
            for plugin in file.plugin_ids or (None,)
        )
        self.spellings = frozenset(self._everywhere)

    def meant_by(self, occurrence: Occurrence, text: SearchedFile) -> list[EntryFile]:
        """Returns the nearest entries of that name. Where the text leaves it open, all that it may mean."""
        name = occurrence.name.lower()
        name = name if name in self.spellings else name.replace(":", "-")
        homes = (self._at_home.get((name, text.repository, home), []) for home in text.plugin_ids or (None,))
        near = [file for home in homes for file in home[:_MOST_NAMESAKES]]
        if text.entry and name in _spellings(text.entry):
            # It speaks of itself, unless it says that it means its namesake of another kind.
            return [file for file in _of_its_kind(near, occurrence) if file.kind != text.entry.kind]
        if occurrence.is_built_in:
            return [file for file in _of_its_kind(near, occurrence) if not file.plugin_ids]
        if occurrence.is_near_only and not (occurrence.kind or occurrence.name.islower()):
            # "**Test**" is a step's title, whereas "**Architect**" may well be an agent.
            near = [file for file in near if file.kind == "agent" or file.name == occurrence.name]
        everywhere = self._everywhere.get(name, [])
        far = [] if occurrence.is_near_only or len(everywhere) > _MOST_NAMESAKES else everywhere
        meant = _of_its_kind(near, occurrence) or _of_its_kind(far, occurrence) or near or far
        folder = text.entry and _siblings_folder(text.entry)
        if all(_siblings_folder(file) != folder for file in meant):
            return meant
        # In a plugin, a command takes the name from a skill that has it too.
        return [
            file
            for file in meant
            if _siblings_folder(file) == folder or (file.kind == "command" and file.plugin_ids)
        ]


def _siblings_folder(file: EntryFile) -> tuple[str, list[str]]:
    """Returns the folder of an entry and its siblings. A library can keep a second set for another client."""
    return file.repository, file.path.split("/")[: -2 if file.kind == "skill" else -1]


def _spellings(file: EntryFile) -> set[str]:
    short = {*short_names(file), file.alias or file.name}
    full = {f"{plugin.name}:{name}" for plugin in file.plugin_ids for name in short}
    return {name.lower() for name in (*short, *full, *file.names)}


def _of_its_kind(files: Iterable[EntryFile], occurrence: Occurrence) -> list[EntryFile]:
    return [file for file in files if occurrence.kind == ("agent" if file.kind == "agent" else "skill")]


def occurrences_in_files(
    scan: Scan, spellings: frozenset[str], workers: Workers
) -> Iterator[tuple[SearchedFile, Occurrence]]:
    """Returns each occurrence with its file. The workers start at once."""
    texts = list(_texts(scan))
    found = workers.each(occurrences_in, [(content, line, spellings) for _, content, line in texts])
    files = [text for text, _, _ in texts]  # The contents can go once the workers have them.
    return ((file, one) for file, occurrences in zip(files, found, strict=True) for one in occurrences)


def _texts(scan: Scan) -> Iterator[tuple[SearchedFile, str, int]]:
    """Yields each file with its content, and the line on which that starts."""
    others = []
    for file in {file.key: file for file in scan.files}.values():
        body = SearchedFile(scan.repository, file.path, file, file.plugin_ids)
        yield body, file.source.readable_body, file.source.body_line
        supporting = scan.support.get(body.path, ())
        others += [body._replace(path=part.path) for part in supporting if part.kind in ("markdown", "text")]
    by_root = grouped((plugin.root, plugin.id) for plugin in scan.plugins)
    for path in scan.other_markdown:
        plugins = next((by_root[folder] for folder in folders_above(path) if folder in by_root), [])
        others.append(SearchedFile(scan.repository, path, None, tuple(plugins)))
    # The costs report a supporting file that cannot be read.
    yield from ((other, readable_text(scan.tree.read_if_any(other.path)), 1) for other in others)


def find_mentions(
    scan: Scan,
    names: NameIndex,
    occurrences: Iterable[tuple[SearchedFile, Occurrence]],
    calls: Mapping[str, Sequence[Call]],
) -> list[Mention]:
    """Returns one mention for each file and target. `calls` are by the caller's key."""
    places = [
        (text, target.key, occurrence.name, occurrence.line)
        for text, occurrence in occurrences
        for target in names.meant_by(occurrence, text)
    ]
    # The tools take some spellings that no search for a name would find.
    places += [
        (SearchedFile(scan.repository, file.path, file, file.plugin_ids), call.key, call.name, line)
        for file in scan.files
        for call in calls[file.key]
        for line in call.lines
        if call.key
    ]
    return gathered(places)


def gathered(places: Iterable[tuple[SearchedFile, str, str, int]]) -> list[Mention]:
    """Returns the mentions at places, each a file, a target's key, its name as written, and a line."""
    found: dict[tuple[str, str | None, str], tuple[SearchedFile, str, set[int]]] = {}
    for text, key, name, line in places:
        by = text.entry.key if text.entry else None
        found.setdefault((text.path, by, key), (text, name, set()))[2].add(line)
    return [
        Mention(path, tuple(sorted(lines)), name, key, by, text.plugin_ids, repository=text.repository)
        for (path, by, key), (text, name, lines) in found.items()
    ]
