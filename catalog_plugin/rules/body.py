"""Bodies that point at nothing, or that Claude Code rewrites by accident."""

import posixpath
import re
from collections.abc import Iterator

from catalog_plugin.analysis import references
from catalog_plugin.client import claude_code
from catalog_plugin.config import limits
from catalog_plugin.model import Entry, Problem, Skill
from catalog_plugin.rules.case import Case, on_agents, on_skills
from catalog_plugin.scan.gaps import lfs_pointers
from catalog_plugin.scan.tree import join

_FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$|/$")
_PLACEHOLDER = re.compile(r"[{}<>\[\]$*…|]|\.\.\.|path/to|(?:^|[/_-])(?:XXX+|NNN+|YYYY|xxx+)")


@on_skills
@on_agents
def nesting(case: Case[Entry]) -> Iterator[Problem]:
    if line := case.inspection.too_deep_at:
        message = (
            f"The Markdown nests more than {limits.MARKDOWN_DEPTH} levels deep, so its page shows plain text."
        )
        yield case.problem("markdown-too-deep", line, message, "Flatten the lists or quotes.")


@on_skills
def empty_body(case: Case[Skill]) -> Iterator[Problem]:
    source = case.file.source
    if not source.body.strip():
        message = "There is no text after the frontmatter, so invoking it tells Claude nothing."
        yield case.problem("empty-body", max(source.body_line - 1, 1), message, "Write the instructions.")


def _without_variable(path: str) -> str:
    first, _, rest = path.partition("/")
    return rest if first in (*references.SKILL_VARIABLES, claude_code.PLUGIN_ROOT_VARIABLE) else path


@on_skills
def broken_links(case: Case[Skill]) -> Iterator[Problem]:
    file, tree = case.entry.path, case.scan.tree
    seen = set()
    for line, target in case.inspection.links:
        path = references.split_link(target)[0]
        is_file = _FILE_NAME.search(path) and not _PLACEHOLDER.search(_without_variable(path))
        if path in seen or references.is_external(target) or not is_file or path.startswith(("/", "~")):
            continue
        seen.add(path)
        places = references.candidates(path, file, posixpath.dirname(file), case.entry.plugin_root)
        node = next((node for node in map(tree.find, places) if node.kind != "missing"), None)
        if node and node.kind == "file" and not case.scan.ignoring.reason(node.path):
            yield from lfs_pointers(tree, [node.path])
        elif node is None:
            message = f"The link to `{path}` leads to no file."
            yield case.problem("broken-link", line, message, "Correct the path, or add the file.", path)


@on_skills
def attachments(case: Case[Skill]) -> Iterator[Problem]:
    folder, tree = posixpath.dirname(case.entry.path), case.scan.tree
    for attachment in case.entry.attachments:
        written = attachment.written
        is_example = not attachment.path and any(
            attachment.line in lines for lines in case.inspection.code_lines
        )
        if attachment.path or is_example:
            continue
        if _without_variable(written) != written:
            place = references.candidates(written, case.entry.path, folder, case.entry.plugin_root)[0]
            if tree.find(place).kind == "missing" and not _PLACEHOLDER.search(_without_variable(written)):
                message = f"`@{written}` names no file, so nothing is attached."
                yield case.problem(
                    "attachment-not-found", attachment.line, message, "Correct the path.", written
                )
        elif folder and tree.find(join(folder, written)).kind == "file":
            message = (
                f"`@{written}` is looked up from the project root, not this folder, and is not attached."
            )
            fix = f"Write `@{claude_code.SKILL_DIRECTORY_VARIABLE}/{written.removeprefix('./')}`."
            yield case.problem("attachment-not-found", attachment.line, message, fix, written)


@on_skills
def accidental_substitution(case: Case[Skill]) -> Iterator[Problem]:
    skill = case.entry
    # `$5` changes only for a caller who passes six words, which a skill that takes none hardly meets.
    takes_arguments = (
        skill.argument_hint or skill.arguments or claude_code.ARGUMENTS_VARIABLE in skill.source.body
    )
    found = [q for q in case.inspection.accidental_positionals if takes_arguments or q.text == "$0"]
    if found:
        line, written = found[0]
        others = f" {len(found) - 1} more follow." if len(found) > 1 else ""
        message = (
            f"`{written}` is replaced by word {int(written[1]) + 1} of the arguments, even here.{others}"
        )
        yield case.problem("accidental-substitution", line, message, f"Write `\\{written}`.", written)
