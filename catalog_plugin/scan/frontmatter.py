"""Reads a skill, command or agent file as Claude Code does, and notes where that loses something."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from catalog_plugin.claude import claude_code
from catalog_plugin.claude.claude_code import FRONTMATTER_LINE
from catalog_plugin.claude.frontmatter import typed
from catalog_plugin.core import limits
from catalog_plugin.core.findings import Problem, stated
from catalog_plugin.core.source import Source
from catalog_plugin.core.words import numbered
from catalog_plugin.scan import frontmatter_edits, yaml12
from catalog_plugin.scan.encoding import client_text, encoding_problem, readable_text

_OPENING = re.compile(r"---[^\S\n]*\n")
_KEY_VALUE = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)$", re.MULTILINE)
_LOOSE_KEY = re.compile(r"^([A-Za-z_][\w-]*):[ \t]*(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_LOOSE_FENCE = re.compile(r"^[ \t\ufeff]*(?:-{3,}|[–—]+-*)[ \t]*$", re.MULTILINE)
_FENCE_BEFORE_TEXT = re.compile(r"---[ \t]*(?=[^\s-])")
_END_OF_FIELDS = re.compile(r"---[ \t]*$|(?<=.)\n(?=\n)|\Z", re.MULTILINE)
_TELLING_KEY = re.compile(r"^(?:name|description|context|allowed-tools|argument-hint):", re.MULTILINE)
_LOOKALIKE_SEPARATOR = re.compile(r"^[\w-]+(?:：|:[\xa0\u2000-\u200b\u202f\u3000])", re.MULTILINE)
_MORE_FRONTMATTER = re.compile(r".*\n(?:[ \t]+\S|[\w-]+:|---)")
_FIELDS_BELOW = re.compile(
    r"(?P<beside>.*)\n(?:\s*+---\n)?\n*+(?P<fields>(?:[\w-]+:.*\n(?:[ \t#].*\n|- .*\n|\n)*+)++)"
)
_MISPLACED_WITHIN_LINES = 12
_AS_A_BLOCK = "Write the value as a block: `>-` after the key, and the text on indented lines below it."
_AS_SHOWN = "Write it as shown, which keeps its text as it is."


def read_source(path: str, data: bytes) -> Source:
    unread = Source(path, hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16])
    text = client_text(data)
    source = _read(unread, text)
    if garbled := encoding_problem(path, data):
        source = _misread(source, _read(unread, readable_text(data)), garbled)
    elif text.startswith("---") and "\r" in text and "\n" not in text.rstrip():
        message = "Lines end in a bare carriage return, so Claude Code finds no frontmatter."
        problem = Problem("frontmatter-not-first", path, 1, message, "Save it with LF or CRLF.")
        source = _misread(source, _read(unread, text.replace("\r", "\n")), problem)
    effect = typed(source.fields)
    intent = effect if source.declared is source.fields else typed(source.declared)
    return replace(source, effect=effect, intent=intent)


def _misread(source: Source, meant: Source, problem: Problem) -> Source:
    """Returns what Claude Code reads of a file that is saved in another form, with what people read there."""
    return replace(
        meant,
        fields=source.fields,
        body=source.body,
        lost_frontmatter=bool(meant.declared) and not source.fields,
        # The places of an edit hold only for the text that Claude Code reads.
        problems=(problem, *(replace(other, correction=None) for other in meant.problems)),
    )


def _read(source: Source, text: str) -> Source:
    opening = _OPENING.match(text)
    end = text.find("---", opening.end()) if opening else -1
    if opening is None or end < 0:
        source = replace(source, body=text, readable_body=text)
        return _unclosed(source, text) if opening else _without_opening(source, text)
    block, body = text[opening.end() : end], text[end + 3 :].lstrip()
    # Indentation on the body's first line is Markdown, so people get it back.
    start = max(text.rfind("\n", 0, len(text) - len(body)) + 1, end + 3)
    readable = body if start == len(text) - len(body) else text[start:]
    line = text.count("\n", 0, start) + 1
    source = replace(source, frontmatter=block.rstrip(), body=body, readable_body=readable, body_line=line)
    source = _parse(source, block)
    before_fence = block.rpartition("\n")[2]
    inside_value = before_fence.strip() or (before_fence and _MORE_FRONTMATTER.match(text, end + 3))
    if inside_value or _has_stranded_fields(text, end):
        return _ended_early(source, text, opening.end(), end)
    return source


def _has_stranded_fields(text: str, end: int) -> bool:
    """Returns whether fields go on below the `---` at `end`, which is then a stray one."""
    below = _FIELDS_BELOW.match(text, end + 3)
    if not below or not (below["beside"].strip("- \t") or _LOOSE_FENCE.match(text, below.end())):
        return False
    return any(key in frontmatter_edits.FIELDS for key, _ in _LOOSE_KEY.findall(below["fields"]))


def _parse(source: Source, block: str) -> Source:
    try:
        document, first_error = load_with_retry(block)
        if not isinstance(document.value, dict | None):
            raise yaml12.YamlError(FRONTMATTER_LINE, "it holds no `key: value` lines")
    except yaml12.YamlLimitError as error:
        message = f"The frontmatter {error}, so the catalog did not read it."
        problem = Problem("frontmatter-too-complex", source.path, error.line, message, "Simplify it.")
        return replace(source, problems=(problem,), lost_frontmatter=True)
    except yaml12.YamlError as error:
        line = min(error.line, FRONTMATTER_LINE + block.rstrip().count("\n"))
        message = f"The frontmatter is not valid YAML ({error}), so Claude Code drops every field."
        edits = frontmatter_edits.mended_yaml(block)
        fix = _AS_SHOWN if edits else f"Mend this line. If its value is text: {_AS_A_BLOCK}"
        if odd := _LOOKALIKE_SEPARATOR.search(block):
            line = FRONTMATTER_LINE + block.count("\n", 0, odd.start())
            fix = f"Replace U+{ord(odd[0][-1]):04X} after the key: YAML needs a plain colon and space."
        problem = Problem("frontmatter-invalid", source.path, line, message, fix)
        return _lost(source, block, problem.corrected_by(*edits))
    fields = document.value if isinstance(document.value, dict) else {}
    problems = tuple(_slips(source.path, block, document, first_error))
    return replace(source, fields=fields, declared=fields, key_lines=dict(document.keys), problems=problems)


def load_with_retry(block: str) -> tuple[yaml12.Loaded, yaml12.YamlError | None]:
    """Returns the YAML, with the error that Claude Code had to repair."""
    if len(block) > limits.FRONTMATTER_CHARACTERS:
        cause = f"is longer than {limits.FRONTMATTER_CHARACTERS:,} characters"
        raise yaml12.YamlLimitError(FRONTMATTER_LINE, cause)
    try:
        return yaml12.load(block), None
    except yaml12.YamlError as error:
        with suppress(yaml12.YamlError):
            return yaml12.load(_KEY_VALUE.sub(_quoted, frontmatter_edits.with_spaces(block))), error
        raise  # The first error is the one that the author can see in the file.


def _quoted(line: re.Match[str]) -> str:
    value = line[2].rstrip()
    wrapped = value[:1] in "\"'" and value[:1] == value[-1:]
    is_a_list = value[:1] + value[-1:] == "[]" and yaml12.is_a(list, value)
    if wrapped or is_a_list or not claude_code.RETRY_QUOTES_VALUE.search(value):
        return line[0]
    return f"{line[1]}: {json.dumps(value, ensure_ascii=False)}"


def _slips(
    path: str, block: str, document: yaml12.Loaded, error: yaml12.YamlError | None
) -> Iterator[Problem]:
    """Yields those of a frontmatter that Claude Code reads, if only by repairing `error`."""
    seen: dict[str, int] = {}
    for key, line in document.keys:
        if key in seen:
            message = "`{subject}` is set twice. Claude Code keeps only the last value."
            fix = "Keep one `{subject}`."
            problem = stated("duplicate-key", path, line, message, fix, key, first_line=seen[key])
            yield problem.corrected_by(*frontmatter_edits.removed_field(block, seen[key]), is_safe=False)
        seen[key] = line
    for key in frontmatter_edits.PROSE_KEYS:
        if key in seen and (comment := document.comment_after(key)):
            line, rest = comment
            message = "` #` starts a YAML comment, so `{subject}` loses “{lost}”."
            edits = frontmatter_edits.quoted_field(block, line)
            fix = f"{_AS_SHOWN if edits else _AS_A_BLOCK} If it is a comment, give it a line of its own."
            problem = stated("value-cut-by-comment", path, line, message, fix, key, lost=rest[:60])
            yield problem.corrected_by(*edits, is_safe=not rest.startswith("# "))
    if error:
        message = "The frontmatter is not valid YAML ({cause}). Claude Code repairs it; others may not."
        edits = frontmatter_edits.mended_yaml(block)
        fix = _AS_SHOWN if any(edit.corrected for edit in edits) else f"Indent with spaces. {_AS_A_BLOCK}"
        problem = stated("frontmatter-repaired", path, error.line, message, fix, cause=str(error))
        yield problem.corrected_by(*edits)


def _lost(source: Source, block: str, problem: Problem, line: int = FRONTMATTER_LINE) -> Source:
    """Returns the source with what a block that Claude Code cannot use was meant to say."""
    declared: dict[str, object] = {}
    key_lines = {}
    for number, found in numbered(_LOOSE_KEY.finditer(block, 0, limits.FRONTMATTER_CHARACTERS), line):
        value = " ".join(found[2].lstrip(">|").removeprefix("-\n").split())
        wrapped = len(value) > 1 and value[0] in "\"'" and value[0] == value[-1]
        declared[found[1]], key_lines[found[1]] = value[1:-1] if wrapped else value, number
    return replace(
        source,
        declared=declared,
        key_lines=key_lines,
        frontmatter=block.rstrip(),
        problems=(problem,),
        lost_frontmatter=not source.fields,
    )


def _ended_early(source: Source, text: str, start: int, end: int) -> Source:
    below = _FIELDS_BELOW.match(text, end + 3)
    closing = _LOOSE_FENCE.search(text, below.start("fields") if below else end + 3)
    message = "Claude Code ends the frontmatter at the `---` in this line. The rest becomes body text."
    fix = "Keep one `---` above the fields and one below them, alone on its line. In text, use a dash (—)."
    problem = Problem("frontmatter-ends-early", source.path, text.count("\n", 0, end) + 1, message, fix)
    if closing is None:
        return replace(source, problems=(*source.problems, problem))
    return _resume_after(_lost(source, text[start : closing.start()], problem), text, closing.end())


def _unclosed(source: Source, text: str) -> Source:
    block = text.partition("\n")[2].partition("\n\n")[0]
    if not _LOOSE_KEY.match(block):
        return source
    message = "The frontmatter has no closing `---`, so Claude Code reads all of it as body text."
    fix = "Add a `---` line after the last field."
    edits = frontmatter_edits.closed_after(block)
    problem = Problem("frontmatter-unclosed", source.path, 1, message, fix).corrected_by(*edits)
    return _resume_after(_lost(source, block, problem), text, text.index("\n") + 1 + len(block))


def _resume_after(source: Source, text: str, position: int) -> Source:
    return replace(source, readable_body=text[position:], body_line=text.count("\n", 0, position) + 1)


def _without_opening(source: Source, text: str) -> Source:
    crowded = _FENCE_BEFORE_TEXT.match(text)
    opening = crowded or _LOOSE_FENCE.search(text)
    closing = _LOOSE_FENCE.search(text, opening.end()) if opening else None
    if crowded and not closing:
        closing = _END_OF_FIELDS.search(text, crowded.end())
    if opening is None or closing is None:
        return source
    above, below = text[: opening.start()], text[opening.end() : closing.start()]
    block = below.removeprefix("\n")
    line = above.count("\n") + 1
    is_example = "```" in above or "~~~" in above
    if line > _MISPLACED_WITHIN_LINES or is_example or not _TELLING_KEY.search(block):
        return source
    message = "The file does not begin with exactly `---`, so Claude Code reads this block as body text."
    fix = "Make `---` the very first line, with nothing beside it. Move anything above it into the body."
    edits, is_plain = frontmatter_edits.moved_to_top(text, opening, closing)
    if crowded and not (closing.re is _LOOSE_FENCE and (_LOOSE_KEY.match(block) or block[0] == "#")):
        edits = []  # Only the author can tell where such a line's fields begin and end.
    problem = Problem("frontmatter-not-first", source.path, line, message, fix)
    source = _lost(source, block, problem.corrected_by(*edits, is_safe=is_plain), line + (block != below))
    gap = "\n" * text.count("\n", opening.start(), closing.end())
    return replace(source, readable_body=above + gap + text[closing.end() :])
