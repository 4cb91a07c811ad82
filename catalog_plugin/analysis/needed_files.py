"""What a skill names that a copy of its folder would lack."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import DownloadGap
from catalog_plugin.core.entries import Skill
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.supporting_files import kind_of
from catalog_plugin.scan.tree import Node, folders_above, is_within, join

_PATH = re.compile(r"(?<![\w./%-])[\w./%-]{3,300}+")
_LINK = re.compile(r"\[[^\[\]\n]{0,300}\]\([^()\n]{0,300}\)")
_PLUGIN_VALUE = re.compile(
    r"""(?P<entered>\bcd "?)?(?:\$\{?)?\b(?P<name>CLAUDE_PLUGIN_(?:ROOT|DATA))\b\}?"?(?P<path>/[\w./-]*)?"""
)


class Requirement(NamedTuple):
    gap: DownloadGap
    is_firm: bool
    """False where the skill may only mention it, or may mean a file of its user's project."""


def needs_of(skill: Skill, texts: Mapping[str, str], scan: Scan) -> Iterator[Requirement]:
    """Yields what a copy lacks. `texts` has each of its files by name; a binary one's text is empty."""
    folder = posixpath.dirname(skill.path)
    present = {join(folder, name) for name in texts}
    present |= {above for path in present for above in folders_above(path)}
    scripts = {file.name for file in skill.files if file.kind == "script"}
    for name, text in texts.items():
        is_followed = name == claude_code.SKILL_FILE or name in scripts
        for gap, is_firm in (
            *_of_plugin(skill, text, scan, is_script=name in scripts),
            *_files(skill, join(folder, name), text, present, scan),
        ):
            yield Requirement(gap, is_firm and is_followed)
    if skill.execution.agent_key:
        yield Requirement(DownloadGap("entry", skill.execution.agent or ""), is_firm=True)
    for call in skill.calls:
        if call.key and call.key != skill.key:
            # A skill can be installed beside it, but then it has no plugin's name before its own.
            is_out_of_reach = bool(skill.plugin_ids) and (call.kind == "agent" or ":" in call.name)
            yield Requirement(DownloadGap("entry", call.name), is_out_of_reach)


def _of_plugin(skill: Skill, text: str, scan: Scan, *, is_script: bool) -> Iterator[Requirement]:
    # A skill about writing plugins has these in its examples, where they lead to no file.
    if skill.plugin_root is None:
        return
    runs = (skill.source.frontmatter, *(command.text for command in skill.shell_commands))
    for found in _PLUGIN_VALUE.finditer(text) if "CLAUDE_PLUGIN_" in text else ():
        variable, path = f"${{{found['name']}}}", (found["path"] or "").rstrip(".").strip("/")
        exists = path and scan.tree.find(join(skill.plugin_root, path)).kind != "missing"
        is_used = is_script or found["entered"] or found["name"].endswith("DATA")
        is_run = any(variable in run.replace(skill.description, "") for run in runs)
        gap = DownloadGap("plugin-part", f"{variable}/{path}" if exists else variable)
        yield Requirement(gap, bool(exists or is_used or is_run))
    tools = (rf"mcp__plugin_{re.escape(plugin)}_[\w-]+" for plugin in skill.plugins)
    for pattern in (claude_code.USER_CONFIG_VARIABLE.pattern, *tools):
        yield from (
            Requirement(DownloadGap("plugin-part", part[0]), True) for part in re.finditer(pattern, text)
        )


def _paths_in(text: str) -> Iterator[str]:
    """Yields the words that may be a path. Most are code, such as `rows.sort`."""
    pieces = " ".join(dict.fromkeys(text.replace("\\", "/").split()))
    # What follows a variable or a placeholder, as in `$DIR/run.sh`, is tried as a relative path.
    plain = re.sub(r"""(?:\$\w+|[})>\]%])"?/""", " ./", _PLUGIN_VALUE.sub(" ", pieces))
    words = (unquote(word).rstrip(".") for word in _PATH.findall(plain))
    yield from dict.fromkeys(word for word in words if word.strip("./"))


def _files(skill: Skill, file: str, text: str, present: set[str], scan: Scan) -> Iterator[Requirement]:
    folder, root, unlinked = posixpath.dirname(skill.path), skill.plugin_root, _LINK.sub(" ", text)
    near = (posixpath.dirname(file), folder)
    of_plugin = [] if root is None else [*(join(root, name) for name in claude_code.PLUGIN_FOLDERS), root]
    folders = (*near, *of_plugin, "", posixpath.dirname(folder))
    bases = {base: scan.tree.names_in(scan.tree.find(base).path) for base in folders}
    for word in _paths_in(text):
        node, written = next(_places(word, bases, near, scan), None), word.removeprefix("./")
        if node is None or node.written in present or node.path in present:
            continue
        # What lies outside its folder is needed only if it is run, or read on every run.
        if file == skill.path:
            is_needed = node.path in skill.required_files or (_is_program(node, scan) and written in unlinked)
        else:
            is_needed = kind_of(node.written, node.written) not in ("markdown", "image")
        # At the top of a repository, or by its name alone, it may be a file of the user's project.
        is_meant = written.startswith("..") or ("/" in written and root and is_within(node.written, root))
        is_private = node.name.startswith(".") or scan.ignoring.is_ignored(node.written)
        # Another skill can be installed beside it. One that it hands work to is among the calls.
        is_a_skill = node.path in scan.support or join(node.path, claude_code.SKILL_FILE) in scan.support
        is_firm = is_within(node.written, folder) or bool(is_meant and is_needed)
        yield Requirement(DownloadGap("file", written), is_firm and not (is_private or is_a_skill))


def _places(
    word: str, bases: Mapping[str, frozenset[str]], near: Collection[str], scan: Scan
) -> Iterator[Node]:
    """Yields what the word may lead to, the likeliest first. `bases` has the names in each folder."""
    steps = posixpath.normpath(word).split("/")
    # A program's path may start with anything, so the first steps are left off in turn.
    for start, base in product(range(max(len(steps) - 1, 1)), bases):
        is_near, is_spelt_out = start == 0 and base in near, start == 0 and len(steps) > 1
        if steps[start] in bases[base] or (is_near and steps[0] == ".."):
            node = scan.tree.find(join(base, "/".join(steps[start:])))
            is_beside = is_near and ("." in word or "/" in word) and _exists(node, scan)
            if is_beside or (scan.public_file(node.written) and (is_spelt_out or _is_program(node, scan))):
                yield node


def _is_program(node: Node, scan: Scan) -> bool:
    is_script = kind_of(node.name, node.written) == "script"
    return is_script or (node.kind == "file" and scan.tree.first_bytes(node.path).startswith(b"#!"))


def _exists(node: Node, scan: Scan) -> bool:
    # A path above the scanned folder cannot be looked at, but a link to there is a file of the skill.
    if node.kind == "missing":
        return scan.may_be_elsewhere(node.written)
    return not node.written.startswith("..")
