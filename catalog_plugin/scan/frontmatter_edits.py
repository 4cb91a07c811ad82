"""Edits that make a frontmatter say, in valid YAML and in the right place, what its author wrote."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from catalog_plugin.claude import claude_code
from catalog_plugin.claude.claude_code import FRONTMATTER_LINE
from catalog_plugin.core.findings import Replacement, replacement
from catalog_plugin.core.words import spliced
from catalog_plugin.scan import yaml12

PROSE_KEYS = ("description", "when_to_use", "argument-hint")
FIELDS = frozenset({*claude_code.SKILL_FIELDS, *claude_code.AGENT_FIELDS})
_KEY = re.compile(r"([A-Za-z_][\w-]*)(:[ \t]+|:$|： ?|:[\xa0\u2000-\u200b\u202f\u3000][ \t]*)")
_NESTED_VALUE = re.compile(r"^ +[\w-]+: +(\S(?:.*\S)?)", re.MULTILINE)
_WHOLE_FIELD = re.compile(r"[\w-]+:.*\n(?:(?:#.*\n|\n)*+[ \t\]}-].*\n)*+")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_ONLY_A_PREAMBLE = re.compile(r"(?:\s|<!--(?:(?!-->).)*-->|#[^\n]*\n)*+", re.DOTALL)
_is_valid = partial(yaml12.is_a, dict)


class _Field(NamedTuple):
    """A top-level key, with the lines that belong to it."""

    line: int
    key: str
    separator: str
    text: str

    @property
    def value_start(self) -> int:
        return len(self.key) + len(self.separator)

    def replacing(self, start: int, end: int, new: str) -> Replacement:
        return replacement(self.text, start, end, new, self.line)


def with_spaces(text: str) -> str:
    return _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), text)


def mended_yaml(block: str) -> list[Replacement]:
    """Returns edits to each field that fails by itself, or none unless the whole is then valid."""
    failing = (
        field
        for field in _fields_from_last(block)
        if not (_is_valid(field.text) and field.separator[:2].strip(" \t") == ":")
    )
    edits = sorted(edit for field in failing for edit in _mended(field))
    starts = list(accumulate((len(line) + 1 for line in block.split("\n")), initial=0))
    places = ((starts[edit.line - FRONTMATTER_LINE] + edit.column, edit) for edit in edits)
    mended = spliced(block, ((start, start + len(edit.old), edit.new) for start, edit in places))
    return edits if _is_valid(mended) else []


def quoted_field(block: str, line: int) -> list[Replacement]:
    """Returns the edits that make text of the whole value at a line, a comment at its end included."""
    field = next((field for field in _fields_from_last(block) if field.line <= line), None)
    return _as_text(field) if field else []


def removed_field(block: str, line: int) -> list[Replacement]:
    """Returns the edit that takes out the field which starts at a line."""
    field = _WHOLE_FIELD.match(f"{block}\n".split("\n", max(line - FRONTMATTER_LINE, 0))[-1])
    return [Replacement(line, 0, field[0], "", "")] if field and line >= FRONTMATTER_LINE else []


def removed_items(block: str, line: int, names: Iterable[str]) -> list[Replacement]:
    """Returns the edit that takes names out of the list, in any style, which starts at a line."""
    old = new = "".join(edit.old for edit in removed_field(block, line))
    item = rf"""(?<![^\s,\["'])(["']?)(?:{"|".join(map(re.escape, names))})\1(?![^\s,\]"'])"""
    # An item goes with its line, else with the comma after it, else with what stands before it.
    for form in (rf"(?m)^ *- +{item} *\n", rf"{item}, *", rf",? ?{item}"):
        new = re.sub(form, "", new)
    return [replacement(old, 0, len(old) - 1, new.removesuffix("\n"), line)] if new != old else []


def moved_to_top(text: str, opening: re.Match[str], closing: re.Match[str]) -> tuple[list[Replacement], bool]:
    """Returns edits that move what is above the block below it, and whether that is a mere preamble."""
    above = text[: opening.start()]
    moved = f"\n\n{above.strip()}" if above.strip() else ""
    edits = [replacement(text, 0, opening.end(), "---" if text[opening.end()] == "\n" else "---\n")]
    if moved or closing[0] != "---":
        edits.append(replacement(text, *closing.span(), f"---{moved}")._replace(corrected=""))
    return edits, bool(_ONLY_A_PREAMBLE.fullmatch(above))


def closed_after(block: str) -> list[Replacement]:
    end = len(block.rstrip())
    fence = replacement(block, end, end, "\n---", FRONTMATTER_LINE)._replace(corrected="---")
    return [fence] if _is_valid(block) else []


def _fields_from_last(block: str) -> Iterator[_Field]:
    lines = block.split("\n")
    # Prose that goes on without indentation may hold lines such as `user: …`, which are no keys.
    end, is_in_prose = len(lines), False
    for start in reversed(range(end)):
        key = _KEY.match(lines[start])
        if key and (key[1] in FIELDS or not is_in_prose):
            while not lines[end - 1].strip() or lines[end - 1].startswith("#"):
                end -= 1
            yield _Field(start + FRONTMATTER_LINE, key[1], key[2], "\n".join(lines[start:end]).rstrip())
            end, is_in_prose = start, False
        elif lines[start] and not lines[start].startswith((" ", "\t", "#", "- ", "]", "}")):
            is_in_prose = True


def _mended(field: _Field) -> list[Replacement]:
    value = field.text[field.value_start :]
    if _is_valid(f"{field.key}: {value}") and " #" not in value:
        return [field.replacing(len(field.key), field.value_start, ": " if value[:1].strip() else ":")]
    if _is_valid(with_spaces(field.text)):
        # The lines are not shown, since a value under `env` may stand on one.
        return [
            field.replacing(*tabs.span(), "  " * len(tabs[0]))._replace(corrected="")
            for tabs in _LEADING_TABS.finditer(field.text)
        ]
    if field.key == "metadata":
        nested = (found for found in _NESTED_VALUE.finditer(field.text) if not _is_valid(found[0]))
        return [field.replacing(*found.span(1), _quoted(found[1])) for found in nested]
    is_one_value = "\n" not in value and not value.startswith(("[", "{"))
    return _as_text(field) if field.key in PROSE_KEYS or is_one_value else []


def _as_text(field: _Field) -> list[Replacement]:
    first, *others = field.text[field.value_start :].split("\n")
    if re.fullmatch(r"[>|][-+\d]*\s*", first):
        return []  # It is a block already, and its fault is in the indentation.
    if all(line[:1] in (" ", "\t") for line in others):
        new = _quoted(" ".join(line.strip() for line in (first, *others)).strip())
    else:
        lines = "\n".join((first, *others)).strip().split("\n")
        new = "\n".join(["|-", *(f"  {line}".rstrip() for line in lines)])
    return [field.replacing(len(field.key), len(field.text), f": {new}")]


def _quoted(value: str) -> str:
    quote, inner = value[:1], value[1:-1]
    # In `"a" or "b"` the outer quotes belong to the text, as the first inner one closes a quotation.
    if quote in ("'", '"') and value.endswith(quote) and not re.match(rf"[^{quote}]*\S{quote}(?!\w)", inner):
        escaped = re.sub(r'(\\.)|"', lambda found: found[1] or '\\"', inner)
        if quote == '"' and _is_valid(f'key: "{escaped}"'):
            return f'"{escaped}"'  # Its escapes keep their meaning.
        value = inner.replace("''", "'") if quote == "'" else inner
    needs_no_escape = "'" not in value and ('"' in value or "\\" in value)
    return f"'{value}'" if needs_no_escape else json.dumps(value, ensure_ascii=False)
