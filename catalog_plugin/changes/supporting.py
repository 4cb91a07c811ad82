"""Changes to the supporting files of a skill."""

import filecmp
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from catalog_plugin.changes.export import Export
from catalog_plugin.changes.model import FileChange
from catalog_plugin.config import limits
from catalog_plugin.model import Skill, SupportFile
from catalog_plugin.scan.encoding import readable_text


def file_changes(before: Skill, after: Skill, base: Export, root: Path) -> Iterator[FileChange]:
    old, new = ({file.name: file for file in skill.files} for skill in (before, after))
    for name in sorted(old.keys() | new.keys()):
        was, now = old.get(name), new.get(name)
        if was and now and _is_same(base.real_file(was.path), root / now.path):
            continue
        texts = _text(base.root, was), _text(root, now)
        if not (was and now):
            yield FileChange("added" if now else "removed", name, *texts)
        elif texts[0] != texts[1] or not texts[0]:  # else only the line ends differ
            yield FileChange("changed", name, *texts)


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one == other or filecmp.cmp(one, other, shallow=False)
    return False


def _text(root: Path, file: SupportFile | None) -> str:
    if file and file.kind not in ("image", "binary") and file.size <= limits.FILE_BYTES:
        with suppress(OSError):
            text = readable_text((root / file.path).read_bytes())
            return "" if "\0" in text else text
    return ""
