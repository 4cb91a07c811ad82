"""Bytes to text, twice: as Claude Code decodes them, and for people."""

from collections.abc import Callable
from contextlib import suppress

from catalog_plugin.core.findings import Problem
from catalog_plugin.scan.tree import Tree, UnreadableError

# A short text fits dozens of encodings, so the library chooses among those that editors really save.
_SAVED_BY_EDITORS = [
    "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030", "cp949",
]  # fmt: skip


def client_text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def readable_text(data: bytes) -> str:
    if _first_foreign_byte(data) is None:
        return client_text(data)
    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    likeliest = from_bytes(data, cp_isolation=_SAVED_BY_EDITORS).best()
    return str(likeliest).replace("\r\n", "\n") if likeliest else client_text(data)


def is_binary(path: str, data: bytes) -> bool:
    """Markdown never is, since UTF-16 has zero bytes too."""
    return 0 in data and not path.endswith((".md", ".markdown"))


def text_of(tree: Tree, path: str, decode: Callable[[bytes], str] = readable_text) -> str | None:
    """Returns None for a file that is binary, too large or unreadable."""
    with suppress(UnreadableError):
        data = tree.read(path)
        return None if is_binary(path, data) else decode(data)
    return None


def encoding_problem(path: str, data: bytes) -> Problem | None:
    position = _first_foreign_byte(data)
    if position is None:
        return None
    if 0 in data[:4]:
        cause, lost = "holds zero bytes, as UTF-16 does", "all of it, and drops any frontmatter"
    else:
        cause, lost = f"holds the byte 0x{data[position]:02X}, of another encoding", "the text there"
    message = f"The file is not UTF-8: it {cause}. Claude Code reads only UTF-8, so it garbles {lost}."
    return Problem("not-utf8", path, data.count(b"\n", 0, position) + 1, message, "Save the file as UTF-8.")


def _first_foreign_byte(data: bytes) -> int | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return error.start
    return 0 if 0 in data[:2] else None  # UTF-16 without a byte order mark can be valid UTF-8
