"""What git knows about the files of a checkout. Paths start from the folder that is asked about."""

from pathlib import Path
from typing import NamedTuple

from catalog_plugin.git.runner import ask, records

LINK, SUBMODULE = "120000", "160000"


class Absent(NamedTuple):
    """What the repository tracks, and this checkout may not hold."""

    submodules: list[str]
    outside_sparse_checkout: list[str]


def is_ignored(folder: Path, path: Path) -> bool:
    return ask(folder, "check-ignore", "--quiet", "--", str(path)) is not None


def ignored_paths(folder: Path) -> list[str]:
    """Untracked paths that git ignores. A folder stands for all that it holds, and `.` for everything."""
    paths = records(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return [path.rstrip("/") for path in paths]


def possibly_absent(folder: Path) -> Absent:
    absent = Absent([], [])
    for record in records(folder, "ls-files", "-z", "-t", "--stage"):
        if record.startswith(SUBMODULE, 2):
            absent.submodules.append(record.partition("\t")[2])
        elif record.startswith("S"):
            absent.outside_sparse_checkout.append(record.partition("\t")[2])
    return absent
