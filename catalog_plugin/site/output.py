"""The folder that a site is written to. A build removes from it only what a build put there.

A record in the folder lists the files that the last build wrote, and builds into one folder take turns.
"""

import hashlib
import json
import os
import shutil
import signal
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import accumulate
from pathlib import Path

from filelock import FileLock

from catalog_plugin.core import git
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.project import Project
from catalog_plugin.scan.clutter import SITE_MARKER, SWAP_FOLDER
from catalog_plugin.scan.tree import folders_above

_SCHEMA = 1
# It lies in the folder, the one place that two builds are sure to share. Removing it would be a race.
_LOCK_FILE = ".skills-catalog-lock"
_MOST_NAMED = 5
_VISIBLE = "[!.]*"


def _digest(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return hashlib.sha256(file.read()).hexdigest()[:16]


def _files_in(folder: Path) -> Iterator[str]:
    top = os.path.join(folder, "")
    for place, _, names in os.walk(top):
        below = os.path.join(place, "").removeprefix(top).replace(os.sep, "/")
        yield from (below + name for name in names if below or name != SITE_MARKER)


def _present(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Returns the digests of the regular files to which no link or `..` leads. The folder is resolved."""
    paths = {name: f"{folder}{os.sep}{name.replace('/', os.sep)}" for name in names}
    return {
        name: _digest(path)
        for name, path in paths.items()
        if os.path.isfile(path) and os.path.realpath(path) == path
    }


def _record_bytes(digests: Mapping[str, str]) -> bytes:
    return json.dumps({"schema": _SCHEMA, "files": digests}, indent=0, sort_keys=True).encode() + b"\n"


def _read_record(folder: Path) -> dict[str, str] | None:
    """Returns each file's digest, or None where there is no marker, or one that lists no files."""
    try:
        record = json.loads((folder / SITE_MARKER).read_bytes())
        return dict(record["files"]) if record["schema"] == _SCHEMA else None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def is_foreign(folder: Path, name: str) -> bool:
    """Whether there is such a file, and no build wrote it."""
    return os.path.lexists(folder / name) and name not in (_read_record(folder) or {})


def mark_as_site(folder: Path) -> None:
    """Keeps scans out of the folder, even if the build is interrupted."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(folder / SITE_MARKER):
        (folder / SITE_MARKER).write_text("This folder is a built site.\n")


def remove_recorded(folder: Path, name: str) -> None:
    """Removes a hidden file that the last build wrote, since MkDocs would leave it."""
    digest = _present(folder.resolve(), [name]).get(name)
    if digest and (_read_record(folder) or {}).get(name) == digest:
        (folder / name).unlink()
        with suppress(OSError):  # The folders above it may hold other files.
            for above in Path(name).parents[:-1]:
                (folder / above).rmdir()


def record_all(folder: Path, written_hidden: Collection[str]) -> None:
    """Records a folder that MkDocs has emptied and filled. MkDocs leaves hidden names at the top alone."""
    names = (name for name in _files_in(folder) if name in written_hidden or not name.startswith("."))
    record = _record_bytes({name: _digest(f"{folder}/{name}") for name in names})
    (folder / SITE_MARKER).unlink(missing_ok=True)  # never write through a link
    (folder / SITE_MARKER).write_bytes(record)


def is_free(folder: Path) -> bool:
    """Whether it is absent, was built into before, or has nothing but hidden files."""
    if not folder.is_dir():
        return not os.path.lexists(folder)
    return os.path.lexists(folder / SITE_MARKER) or not any(folder.glob(_VISIBLE))


def refuse_unusable(folder: Path, *, may_hold_others: bool = False) -> None:
    existing = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not existing.is_dir() or not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        cause = "is read-only" if existing.is_dir() else "is not a folder"
        raise CatalogError(f"Cannot write the site: {existing} {cause}. Choose another output folder.")
    if os.path.lexists(folder / SITE_MARKER) and _read_record(folder) is None and any(folder.glob(_VISIBLE)):
        raise CatalogError(
            f"{folder} holds a site with no usable list of its files, so the catalog cannot tell them from "
            "yours. Move out anything that you added, such as a CNAME, delete the folder, and build again."
        )
    if not (may_hold_others or is_free(folder)):
        raise CatalogError(
            f"{folder} holds files that no site build made, as far as the catalog knows. "
            "Choose another output folder, or empty this one."
        )


def refuse_scanned_inside(folder: Path, project: Project, catalog: Catalog | None = None) -> None:
    """Before there is a catalog, only the scanned folders themselves are known."""
    folder = folder.resolve()
    for number, part in enumerate(project.parts):
        entries = catalog.parts[number].entries if catalog else ()
        below = git.prefix_from(part.root, folder)
        if part.root.is_relative_to(folder) or (below and any(e.path.startswith(below) for e in entries)):
            raise CatalogError(f"{folder} holds the sources. Choose another output folder.")


def _has_been_used(folder: Path) -> bool:
    return (folder / _LOCK_FILE).exists() or (folder / SITE_MARKER).exists()


def take_turn(folder: Path) -> AbstractContextManager[object]:
    """Entering it waits until no other build writes there. The system frees the lock of a killed one."""
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / _LOCK_FILE)


@contextmanager
def reported_disk_failure() -> Iterator[None]:
    # A cancelled job also cleans up, as Ctrl-C does.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except OSError as error:
        place = f" ({error.filename2 or error.filename})" if error.filename else ""
        raise CatalogError(
            f"Cannot build the site: {error.strerror or error}{place}. The output folder is as it was."
        ) from None
    finally:
        signal.signal(signal.SIGTERM, previous)


def replace_site(built: Path, folder: Path) -> list[str]:
    """Puts the whole site in place, or on any failure none of it, and returns a note for each edited file.

    `folder` is resolved. The files may be moved out of `built`.
    """
    new = {name: _digest(f"{built}/{name}") for name in _files_in(built)}
    # A refusal leaves no lock in a folder that was never ours. Another build can begin while this one looks.
    for name, digest in _present(folder, () if _has_been_used(folder) else new).items():
        if digest != new[name] and not _has_been_used(folder):
            _refuse_if_taken(folder / name)
    with take_turn(folder):
        recorded = _read_record(folder) or {}
        present = _present(folder, sorted({*recorded, *new}))
        ours = [name for name in present if name in recorded or present[name] == new[name]]
        edited = [name for name in ours if present[name] not in (recorded.get(name), new.get(name))]
        kept = {name for name in edited if name not in new}
        # Where case is ignored, a stale file can be the very one that a new name seems to have already.
        staying = kept | {name for name in ours if name in recorded and present[name] == new.get(name)}
        emptied = {above for name in set(ours) - new.keys() for above in folders_above(name) if above}
        with _staged(built, folder) as undo:
            # Both lists first, so that a build that is killed from here on leaves no file unclaimed.
            _write_record(folder, new | recorded)
            for source, target in _renames(folder, set(ours) - staying | emptied, new.keys() - staying):
                undo.callback(_rename_back, source, target)
                source.rename(target)
            _write_record(folder, new)
    replaced = [name for name in edited if name in new][:_MOST_NAMED]
    return [
        *(f"Replaced {name}, which was edited after the last build." for name in replaced),
        *(f"Kept {name}: it left the site, but was edited after the last build." for name in sorted(kept)),
    ]


def _refuse_if_taken(place: Path) -> None:
    if os.path.lexists(place):
        raise CatalogError(
            f"The site needs the place of {place}, which no build of ours wrote. "
            "Move it, or choose another output folder. Nothing was changed."
        )


@contextmanager
def _staged(built: Path, folder: Path) -> Iterator[ExitStack]:
    """Brings the files to the folder's disk, since only that needs room, and yields the steps back.

    A failure takes those steps, and restores the record.
    """
    scratch, marker = folder / SWAP_FOLDER, folder / SITE_MARKER
    shutil.rmtree(scratch, ignore_errors=True)  # a killed build's
    try:
        scratch.mkdir()
        shutil.move(built, scratch / "new", shutil.copy)
        with ExitStack() as undo:
            if os.path.lexists(marker):
                undo.callback(os.replace, shutil.copy(marker, scratch, follow_symlinks=False), marker)
            else:
                undo.callback(marker.unlink, missing_ok=True)
            yield undo
            undo.pop_all()
    except shutil.Error as error:  # It lists a failure for each file.
        (_, _, cause), *_ = error.args[0]
        raise OSError(cause) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _write_record(folder: Path, digests: Mapping[str, str]) -> None:
    """In one step, so that a build that is just starting never finds the folder without it."""
    draft = folder / SWAP_FOLDER / "record"
    draft.write_bytes(_record_bytes(digests))
    draft.replace(folder / SITE_MARKER)


def _renames(folder: Path, leaving: Iterable[str], arriving: Iterable[str]) -> Iterator[tuple[Path, Path]]:
    """Yields each once the one before it is made. A folder leaves after its files, and only if empty."""
    for number, name in enumerate(sorted(leaving, reverse=True)):
        place = folder / name
        # It may have left under another spelling.
        if place.is_file() or (place.is_dir() and not os.listdir(place)):
            yield place, folder / SWAP_FOLDER / str(number)
    for name in sorted({_highest_new(folder, name) for name in arriving}):
        _refuse_if_taken(folder / name)
        yield folder / SWAP_FOLDER / "new" / name, folder / name


def _highest_new(folder: Path, name: str) -> str:
    """Returns the file, or a folder above it that the site lacks. That moves in whole, in one step."""
    for above in accumulate(name.split("/"), "{}/{}".format):
        if not os.path.isdir(path := f"{folder}/{above}") or os.path.islink(path):
            return above
    return name


def _rename_back(source: Path, target: Path) -> None:
    with suppress(OSError):  # It was interrupted before it was done.
        target.rename(source)
