"""Paths in a body that lead to nothing."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from catalog_plugin.analysis import written_paths
from catalog_plugin.analysis.inspection import FileMention
from catalog_plugin.analysis.scripts import body_surroundings
from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.check.running import MOVE_IN, working_path
from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.findings import Problem, unplaced
from catalog_plugin.core.grouping import grouped
from catalog_plugin.scan.gaps import lfs_pointers
from catalog_plugin.scan.tree import Node, is_within, join

_FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$|/$")
_PLACEHOLDER = re.compile(
    r"[{}<>\[\]$*…|]|\.\.\.|path/to|(?:^|/)(?:file-?name|foo)\.|(?:^|[/_-])(?:XXX+|NNN+|YYYY|xxx+)"
)
_ABOUT_PLUGINS = re.compile(r"plugin\.json|hooks\.json|CLAUDE_PLUGIN_ROOT\}?`")
_SUPPORT_FOLDERS = ("references", "reference", "scripts", "assets", "templates", "examples", "resources")
_CORRECT_OR_ADD = "Correct the path, or add the file."
_LEAVES = "`{subject}` is outside the plugin, which is installed alone from git, so Claude will not find it."


def _without_variable(path: str) -> str:
    first, _, rest = path.partition("/")
    return rest if first in (*written_paths.SKILL_VARIABLES, claude_code.PLUGIN_ROOT_VARIABLE) else path


def _target(checked: Checked[Skill], written: str) -> Node | None:
    nodes = map(checked.scan.tree.find, written_paths.in_body(written, checked.entry))
    return next((node for node in nodes if node.kind != "missing"), None)


def _leaves_plugin(checked: Checked[Skill], written: str, node: Node) -> bool:
    # A skill that is linked into its plugin lies outside it, and is not judged.
    root = checked.entry.plugin_root if checked.entry.home_plugin else None
    is_inside = root is not None and is_within(checked.entry.path, root)
    return is_inside and ".." in written.split("/") and not is_within(node.written, root or "")


def _linked(checked: Checked[Skill]) -> dict[str, list[int]]:
    local = (link for link in checked.inspection.links if not written_paths.is_external(link.text))
    return grouped((written_paths.split_link(target)[0], line) for line, target in local)


@checks(Skill)
def links(checked: Checked[Skill]) -> Iterator[Problem]:
    for path, lines in _linked(checked).items():
        if not _FILE_NAME.search(path) or _PLACEHOLDER.search(_without_variable(path)) or path[0] in "/~":
            continue
        node = _target(checked, path)
        if node is None:
            message = "The link to `{subject}` leads to no file."
            yield checked.problem("broken-link", lines, message, _CORRECT_OR_ADD, path)
        elif _leaves_plugin(checked, path, node):
            yield checked.problem("path-leaves-plugin", lines, _LEAVES, MOVE_IN, path)
        elif node.kind == "file" and not checked.scan.ignoring.reason(node.path):
            yield from lfs_pointers(checked.scan.tree, [node.path])


@checks(Skill)
def named_files(checked: Checked[Skill]) -> Iterator[Problem]:
    inspection = checked.inspection
    # Links and `!` commands have rules of their own.
    linked = {path.removeprefix("./") for path in _linked(checked)}
    commands = {line + n for line, text in inspection.shell_commands for n in range(text.count("\n") + 2)}
    uncovered = (
        mention
        for mention in inspection.file_mentions
        if mention.line not in commands and mention.written.removeprefix("./") not in linked
    )
    by_path = grouped((one.written, one) for one in uncovered if not _PLACEHOLDER.search(one.path))
    lines: dict[Problem, list[int]] = defaultdict(list)
    for mentions in by_path.values():
        if fault := _fault(checked, max(mentions, key=lambda mention: mention.is_ordered)):
            lines[fault] += (mention.line for mention in mentions)
    yield from (fault.at(checked.entry.path, places) for fault, places in lines.items())


def _fault(checked: Checked[Skill], mention: FileMention) -> Problem | None:
    skill, written, surroundings = checked.entry, mention.written, body_surroundings(checked.entry)
    node = _target(checked, written)
    if mention.variable in surroundings.empty:
        meant = _target(checked, mention.path)
        if meant or (mention.is_ordered and not _ABOUT_PLUGINS.search(skill.source.body)):
            message = "Claude Code does not fill in `${{{variable}}}` here, so the path leads nowhere."
            fix, path = "Write `{meant}`.", working_path(meant and meant.written, surroundings)
            return unplaced("empty-variable", message, fix, written, variable=mention.variable, meant=path)
    elif node and _leaves_plugin(checked, written, node):
        return unplaced("path-leaves-plugin", _LEAVES, MOVE_IN, written)
    elif node is None and _should_be_there(checked, mention):
        folder = posixpath.dirname(written) + "/"
        absent = written if _target(checked, folder) else folder
        return unplaced("missing-file", "`{subject}` does not exist.", _CORRECT_OR_ADD, absent)
    return None


def _should_be_there(checked: Checked[Skill], mention: FileMention) -> bool:
    skill, scan = checked.entry, checked.scan
    folder = body_surroundings(skill).folders.get(mention.variable or claude_code.SKILL_DIR)
    if folder is None or scan.may_be_elsewhere(posixpath.normpath(join(folder, mention.path))):
        return False
    if mention.variable:
        return mention.variable == claude_code.SKILL_DIR or not _ABOUT_PLUGINS.search(skill.source.body)
    if any(name in skill.source.body for name in scan.skills_holding.get(mention.path, ())):
        return False  # it speaks of another skill's file
    # Any other folder may be the user's.
    top = mention.path.removeprefix("./").partition("/")[0]
    has_folder = top in _SUPPORT_FOLDERS and scan.tree.find(join(folder, top)).kind == "folder"
    signs = [has_folder, mention.is_ordered, top == "references"]
    return signs.count(True) >= 2


@checks(Skill)
def attachments(checked: Checked[Skill]) -> Iterator[Problem]:
    folder, tree = posixpath.dirname(checked.entry.path), checked.scan.tree
    places = grouped((written, line) for line, written in checked.inspection.at_paths)
    for attachment in checked.entry.attachments:
        if attachment.path or any(attachment.line in block for block in checked.inspection.code_lines):
            continue
        written = attachment.written
        lines = places[written]
        if _without_variable(written) != written:
            place = written_paths.in_body(written, checked.entry)[0]
            if tree.find(place).kind == "missing" and not _PLACEHOLDER.search(_without_variable(written)):
                message = "`@{subject}` names no file, so nothing is attached."
                yield checked.problem("attachment-not-found", lines, message, "Correct the path.", written)
        elif folder and tree.find(join(folder, written)).kind == "file":
            message = "`@{subject}` is looked up from the project root, not this folder, and is not attached."
            meant = f"@{claude_code.SKILL_DIRECTORY_VARIABLE}/{written.removeprefix('./')}"
            fix = "Write `{meant}`."
            problem = checked.problem("attachment-not-found", lines, message, fix, written, meant=meant)
            yield checked.replacing(problem, f"@{written}", meant)
