"""What `skills-ref`, the validator of the open Agent Skills specification, refuses."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import yaml

from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.check.keys import ignored_fields, misspelt_keys
from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.source import Source

SPEC_FIELDS = frozenset({"name", "description", "license", "compatibility", "metadata", "allowed-tools"})
SPEC_NAME = re.compile(r"(?=.{1,64}$)[^\W_]+(-[^\W_]+)*")
SPEC_CHARACTERS = {"description": 1024, "compatibility": 500}

# The validator reads a subset of YAML that has none of these.
_BEYOND_STRICT_YAML = (
    yaml.FlowSequenceStartToken, yaml.FlowMappingStartToken, yaml.AnchorToken, yaml.AliasToken, yaml.TagToken,
)  # fmt: skip
_MAY_BE_BEYOND = re.compile(r"[:-]\s+[\[{&*!]")

_Objection = tuple[str, str, list[str]]
"""A cause, its remedy, and the keys that they are about."""


@checks(Skill)
def portability(checked: Checked[Skill]) -> Iterator[Problem]:
    # A cause that another rule reports, such as a missing description, is left to that rule.
    if checked.entry.kind != "skill" or not checked.fields.keys:
        return
    if objections := list(_objections(checked)):
        causes, remedies, keys = zip(*objections, strict=True)
        line = min(checked.source.line_of(key) for some in keys for key in some)
        message = "The Agent Skills validator refuses it: {causes}."
        fix = "If other clients should load it, {remedies}."
        yield checked.problem(
            "not-portable", line, message, fix, causes="; ".join(causes), remedies="; ".join(remedies)
        )


def _objections(checked: Checked[Skill]) -> Iterator[_Objection]:
    skill, written = checked.entry, checked.fields.name
    # The top of a repository has whatever name its clone was given, so the skill's name stands in.
    folder = posixpath.basename(posixpath.dirname(skill.path)) or skill.name
    # Claude Code takes the name of a plugin's only skill from `name`, so no other rule minds a difference.
    if written == skill.name != folder:
        yield "`name` differs from its folder's", "give it and its folder one name", ["name"]
    # Where only one of the two is valid, making them the same is the whole remedy.
    if not _is_name(folder) and not _is_name(written):
        cause = "its name is not up to 64 lower-case letters, digits and single hyphens between them"
        yield cause, "rename it and its folder", ["name"]
    for key, most in SPEC_CHARACTERS.items():
        if isinstance(value := skill.source.fields.get(key), str) and len(value) > most:
            yield f"`{key}` has {len(value):,} characters", f"shorten `{key}` to {most:,} characters", [key]
    if isinstance(skill.source.fields.get("compatibility"), list | dict):
        yield "`compatibility` is not text", "write `compatibility` as a sentence", ["compatibility"]
    extra = [key for key in checked.fields.keys if key not in SPEC_FIELDS]
    # Claude Code's own fields are the point of a skill that it loads, and no tidying would make that travel.
    if skill.scope != "library" and not set(extra).isdisjoint(claude_code.SKILL_FIELDS):
        return
    if not written:
        remedy = f"add `name: {folder}`" if _is_name(folder) else "add the folder's name as `name`"
        yield "it has no `name`", remedy, ["name"]
    reported = {problem.subject for problem in (*misspelt_keys(checked), *ignored_fields(checked))}
    extra = [key for key in extra if key not in reported]
    # Claude Code would no longer read its own fields under `metadata`.
    if keys := [key for key in extra if key in claude_code.SKILL_FIELDS]:
        yield f"only Claude Code knows {_listed(keys)}", f"do without {_listed(keys)}", keys
    if keys := [key for key in extra if key not in claude_code.SKILL_FIELDS]:
        yield (
            f"{_listed(keys)} may not stand at the top level",
            f"move {_listed(keys)} under `metadata`",
            keys,
        )
    if keys := list(dict.fromkeys(_beyond_strict_yaml(skill.source))):
        cause = f"it reads no brackets, braces, anchors or tags of YAML, as in {_listed(keys)}"
        yield cause, f"write {_listed(keys)} as plain text or indented lines", keys


def _is_name(name: str) -> bool:
    name = unicodedata.normalize("NFKC", name)
    return bool(SPEC_NAME.fullmatch(name)) and name == name.lower()


def _beyond_strict_yaml(source: Source) -> Iterator[str]:
    """Yields the keys whose values use more YAML than the validator reads."""
    if not _MAY_BE_BEYOND.search(source.frontmatter):
        return
    starts, key = {line: key for key, line in source.key_lines.items()}, ""
    with suppress(yaml.YAMLError):  # Invalid YAML has a rule of its own.
        for token in yaml.scan(source.frontmatter, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            key = starts.get(token.start_mark.line + 2, key) if token.start_mark else key
            is_claude_codes = key in claude_code.SKILL_FIELDS and key not in SPEC_FIELDS
            if isinstance(token, _BEYOND_STRICT_YAML) and key and not is_claude_codes:
                yield key


def _listed(keys: list[str]) -> str:
    return ", ".join(f"`{key}`" for key in keys)
