"""Scripts that fail on their Windows line ends."""

import posixpath
import re

from catalog_plugin.core import git
from catalog_plugin.scan.tree import Tree

_NAMES_A_SHELL = re.compile(rb"\b(?:ba|z|da|k)?sh\b")
_SHELL = re.compile(r"(?:ba|z|da|k)?sh|source|\.")


def breaks_on_line_ends(tree: Tree, path: str, program: str | None) -> bool:
    """`program` is the interpreter that the command names. With None, the script's first line chooses."""
    if program is None:
        if not (tree.first_bytes(path).startswith(b"#!") or path.endswith(".sh")):
            return False
    elif not _SHELL.fullmatch(posixpath.basename(program)):
        return False
    data = tree.read_if_any(path)
    first_line = data.partition(b"\n")[0]
    has_other_interpreter = first_line.startswith(b"#!") and not _NAMES_A_SHELL.search(first_line)
    if program is None and has_other_interpreter:
        # Other interpreters take either line end, once they are found. `env -S` drops the carriage return.
        breaks = first_line.endswith(b"\r") and b" -S" not in first_line
    else:
        breaks = first_line.endswith(b"\r") or data.count(b"\r\n") * 2 > data.count(b"\n")
    return breaks and not _is_converted_here(tree, path)


def _is_converted_here(tree: Tree, path: str) -> bool:
    """Git on Windows may write a file with other line ends than it stores, and than others get."""
    file = tree.root / path
    if not git.top_level(file.parent):
        return False
    record = git.ask(file.parent, "ls-files", "--eol", "--", f":(literal){file.name}") or ""
    converts = git.ask(file.parent, "config", "--type=bool-or-str", "core.autocrlf") == "true"
    return record.startswith("i/lf") and "eol=crlf" not in record and (converts or "attr/text" in record)
