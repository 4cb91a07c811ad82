"""What a repository's own configuration files keep out of its handbook. It stays out of any other too."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from catalog_plugin.core import git
from catalog_plugin.core.config_file import (
    CONFIG_NAMES,
    Opener,
    config_files,
    from_disk,
    our_entry,
    read_config,
)
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.options import PLUGIN_NAME, Options, parse_options

_GLOB_CHARACTER = re.compile(r"[\\*?\[\] ]")
_NOT_SEARCHED = frozenset({"node_modules", ".git", ".venv", "venv", "site-packages", "fixtures", "testdata"})


def only_this_path(path: str) -> str:
    """Returns a pattern for `exclude` that matches nothing else."""
    return "/" + _GLOB_CHARACTER.sub(r"\\\g<0>", path)


def scanned_by(options: Options, file: Path) -> dict[Path, tuple[str, ...]]:
    """Returns each folder that the file scans, with what it excludes from it."""
    scanned = [(source.root, source.exclude) for source in options.sources] or [(options.root, ())]
    return {(file.parent / root).resolve(): (*options.exclude, *exclude) for root, exclude in scanned}


def config_files_around(folder: Path) -> Iterator[Path]:
    """Yields those above the folder in its repository, in it, and below it."""
    top = git.top_level(folder)
    for above in folder.parents:
        if top and above.is_relative_to(top):
            yield from config_files(above)
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_SEARCHED)
        if not set(CONFIG_NAMES).isdisjoint(names):
            yield from config_files(Path(place))


def is_around(folder: Path, file: Path) -> bool:
    """Returns whether `config_files_around` would find a file that lay there."""
    if file.is_relative_to(folder):
        return file.name in CONFIG_NAMES and _NOT_SEARCHED.isdisjoint(file.relative_to(folder).parts)
    return file.name in CONFIG_NAMES and folder.is_relative_to(file.parent)


def kept_out_of(folder: Path, files: Iterable[Path], open_file: Opener = from_disk) -> tuple[str, ...]:
    """Returns what these files exclude, as patterns that start from the folder."""
    patterns = (
        _seen_from(folder, root, pattern)
        for file in files
        for root, exclude in exclusions_in(file, open_file).items()
        for pattern in exclude
    )
    return tuple(filter(None, patterns))


def exclusions_in(file: Path, open_file: Opener = from_disk) -> dict[Path, tuple[str, ...]]:
    """Returns them by each folder that the file scans."""
    try:
        written = our_entry(file, read_config(file, open_file))
        if not isinstance(written, dict):
            return {}
        options = parse_options({name: written.get(name) for name in ("root", "sources", "exclude")})
    except CatalogError as error:
        # A fault in a file that is not in force stops nothing, unless private pages could get out.
        if may_hold(file, PLUGIN_NAME, "exclude", open_file=open_file):
            raise CatalogError(f"Cannot tell what {file.parent} keeps out of its handbook. {error}") from None
        return {}
    return scanned_by(options, file)


def may_hold(file: Path, *words: str, open_file: Opener = from_disk) -> bool:
    """Returns whether it has them all, or cannot be opened. It need not be valid YAML."""
    try:
        with open_file(file) as stream:
            text = stream.read()
    except OSError:
        return True
    return all(word.encode() in text for word in words)


def _seen_from(folder: Path, root: Path, pattern: str) -> str | None:
    """Returns a pattern from `root` as one from the folder, or None if it names nothing inside that."""
    if root == folder:
        return pattern
    negation = "!" if pattern.startswith("!") else ""
    path = pattern.removeprefix("!").removeprefix("./")
    is_anchored = "/" in path.rstrip("/")
    if root.is_relative_to(folder):
        below = path.lstrip("/") if is_anchored else f"**/{path}"
        return f"{negation}{only_this_path(root.relative_to(folder).as_posix())}/{below}"
    if not folder.is_relative_to(root):
        return None
    if not is_anchored:
        return pattern
    steps = path.lstrip("/").split("/")
    for name in folder.relative_to(root).parts:
        if steps[:1] != ["**"] and not (steps and fnmatchcase(name, steps.pop(0))):
            return None
    # Whoever names an excluded folder as the root wants it scanned.
    return f"{negation}/{'/'.join(steps)}" if any(steps) else None
