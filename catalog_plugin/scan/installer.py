"""What version 1.7.4 of the installer `skills`, from npm, accepts. It passes over the rest in silence."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import yaml

from catalog_plugin.scan import yaml12

INDEX_FILE = ".well-known/agent-skills/index.json"
INDEX_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
MOST_FILES, MOST_BYTES = 1000, 50 * 2**20
NAME_CHARACTERS = 64
DESCRIPTION_UNITS = 1024  # of UTF-16

InstallerRefusal = Literal["frontmatter", "yaml", "name", "description"]

_FRONTMATTER = re.compile(r"---\r?\n(.*?)\r?\n---", re.DOTALL)


class InstallerVerdict(NamedTuple):
    name: str = ""
    """`--skill` matches it as well as the name in the index."""
    refusal: InstallerRefusal | None = None


def read_as_installer(skill_file: bytes) -> InstallerVerdict:
    """Unlike Claude Code, it repairs no YAML and has no defaults."""
    block = _FRONTMATTER.match(skill_file.decode("utf-8-sig", "replace"))
    if block is None:
        return InstallerVerdict(refusal="frontmatter")
    text = block[1].replace("\r\n", "\n")
    try:
        value = yaml12.load(text).value  # This comes first, since it bounds the depth and the aliases.
        if any(_faults(yaml.compose(text, yaml12.LOADER), text.split("\n"), 0)):
            return InstallerVerdict(refusal="yaml")
    except (yaml12.NotReadError, yaml.YAMLError):
        return InstallerVerdict(refusal="yaml")
    fields = value if isinstance(value, dict) else {}
    for key in ("name", "description"):
        if type(fields.get(key)) is not str:
            return InstallerVerdict(refusal=key)
    return InstallerVerdict(fields["name"].strip().lower())


def _faults(node: yaml.Node | None, lines: list[str], indent: int) -> Iterator[bool]:
    """Yields True for what YAML forbids and PyYAML lets pass. A continued line needs `indent`."""
    if node is None:
        return
    is_flow = isinstance(node, yaml.CollectionNode) and node.flow_style
    if is_flow or (isinstance(node, yaml.ScalarNode) and node.style in ("'", '"')):
        for line in lines[node.start_mark.line + 1 : node.end_mark.line + 1]:
            may_hang = is_flow and line.lstrip(" ").startswith(("]", "}"))
            yield bool(line.strip()) and not line.startswith(" " * (indent - bool(may_hang)))
        yield lines[node.end_mark.line].startswith("#", node.end_mark.column)
    if isinstance(node, yaml.CollectionNode):
        children = node.value
        if isinstance(node, yaml.MappingNode):
            yield len({str(key.value) for key, _ in node.value}) < len(node.value)
            children = [value for _, value in node.value]
        for child in children:
            yield from _faults(child, lines, indent if is_flow else node.start_mark.column + 1)
