"""Read-only questions to git. This is the one place that starts it."""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from catalog_plugin.core.errors import CatalogError

# Git sets these for a hook, to name the repository that runs it. We name ours by its folder.
_ANOTHER_REPOSITORYS = frozenset({
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
    "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS",
})  # fmt: skip
_READS_WORKING_FILES = ("diff-index", "status")
_READS_THE_INDEX = (*_READS_WORKING_FILES, "check-ignore", "grep", "ls-files")
_EMPTY = "_SKILLS_CATALOG_EMPTY"
_MOST_LINES = 12
# A repository's own configuration can name a program as its file monitor.
_GIT = ("git", "-c", "core.fsmonitor=", "--no-optional-locks")


class GitError(CatalogError):
    """Git cannot be started, or has refused."""


def top_level(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def run(folder: Path, *arguments: str, given: bytes = b"", most_status: int = 0) -> bytes:
    import subprocess  # a folder outside any repository never asks

    command, environment = _invocation(folder, *arguments)
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=environment, check=False)
    except OSError as error:
        raise GitError(
            f"Git cannot be started: {error.strerror}. Install it, and put it on the PATH"
        ) from None
    if not 0 <= done.returncode <= most_status:
        raise GitError(f"`git {arguments[0]}` failed in {folder}: {_cause(os.fsdecode(done.stderr))}")
    return done.stdout


@contextmanager
def blob_reader(folder: Path) -> Iterator[Callable[[str], bytes]]:
    """Yields a function from an object's id to its bytes. Unlike a checkout, it ignores `.gitattributes`."""
    from subprocess import PIPE, Popen
    from tempfile import TemporaryFile

    def read(object_id: str) -> bytes:
        assert git.stdin is not None
        assert git.stdout is not None
        with suppress(BrokenPipeError):
            os.write(git.stdin.fileno(), f"{object_id}\n".encode())
        header = git.stdout.readline().split()
        if not header:
            complaint.seek(0)
            raise GitError(f"`git cat-file` failed in {folder}: {_cause(os.fsdecode(complaint.read()))}")
        if header[1] != b"blob":
            raise CatalogError(f"Git lacks the object {object_id} of the base. Run `git fetch --refetch`.")
        return git.stdout.read(int(header[2]) + 1)[:-1]

    command, environment = _invocation(folder, "cat-file", "--batch")
    with (
        TemporaryFile() as complaint,
        Popen(command, stdin=PIPE, stdout=PIPE, stderr=complaint, env=environment) as git,
    ):
        try:
            yield read
        finally:
            git.terminate()  # a forked worker holds the pipe too, so closing it would not end git


def _cause(complaint: str) -> str:
    """Returns git's words on one line. Its remedy comes last, and is often an indented command."""
    lines = [line for line in complaint.partition("\nusage:")[0].splitlines() if line.strip()]
    return " ".join(f"`{line.strip()}`" if line[0] == "\t" else line for line in lines[-_MOST_LINES:])


def ask(folder: Path, *arguments: str) -> str | None:
    """Returns git's answer, or None if it has none or is not installed."""
    try:
        return os.fsdecode(run(folder, *arguments)).rstrip("\n")
    except GitError:
        return None


def records(folder: Path, *arguments: str) -> list[str]:
    """Returns the records of a command with `-z`."""
    return os.fsdecode(run(folder, *arguments)).split("\0")[:-1]


def _invocation(folder: Path, action: str, *arguments: str) -> tuple[list[str], dict[str, str]]:
    """Returns the command and its environment."""
    command = [*_GIT, "-C", str(folder)]
    environment = {name: value for name, value in os.environ.items() if name not in _ANOTHER_REPOSITORYS}
    # This turns off the programs which a repository has git run on its files. `-c` would stop at any `=`.
    if action in _READS_WORKING_FILES:
        keys = ask(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
        command += [f"--config-env={key}={_EMPTY}" for key in keys.split("\0") if key]
    # `commit -a` and `commit PATH` show a hook a temporary index, which lies beside the usual one.
    if action in _READS_THE_INDEX and (named := os.environ.get("GIT_INDEX_FILE")):
        index, git_folder = Path(named).resolve(), ask(folder, "rev-parse", "--absolute-git-dir")
        if git_folder and index.parent == Path(git_folder).resolve():
            environment["GIT_INDEX_FILE"] = str(index)
    return [*command, action, *arguments], environment | {_EMPTY: ""}


def prefix_from(origin: Path | None, folder: Path) -> str:
    """Returns what to put before a path in `folder` to reach it from `origin`; nothing if it is not below."""
    return f"{folder.relative_to(origin).as_posix()}/" if origin and origin in folder.parents else ""


_DEEPEN = (
    "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; "
    "in GitHub Actions, give actions/checkout `fetch-depth: 0`."
)


def merge_base(folder: Path, ref: str) -> str:
    if top_level(folder) is None:
        raise CatalogError(
            f"{folder} is not in a git repository, so there is no `{ref}` to compare with. "
            "Run this in a clone, or start one with `git init` and a commit."
        )
    commit = commit_of(folder, ref)
    if commit and (shared := ask(folder, "merge-base", commit, "HEAD")):
        return shared
    is_shallow = run(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"
    if commit_of(folder, "HEAD") is None:
        raise CatalogError("The current branch has no commit yet, so there is nothing to compare with.")
    if commit is None:
        raise CatalogError(f"Git knows no commit `{ref}` here. {_how_to_get(folder, ref, is_shallow)}")
    if is_shallow:
        raise CatalogError(f"This shallow clone does not reach the point where HEAD left `{ref}`. {_DEEPEN}")
    raise CatalogError(f"`{ref}` and HEAD share no history. Name the branch that this one started from.")


def commit_of(folder: Path, ref: str) -> str | None:
    return ask(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def _how_to_get(folder: Path, ref: str, is_shallow: bool) -> str:
    if commit_of(folder, f"origin/{ref}"):
        return f"Did you mean `origin/{ref}`?"
    if is_shallow:
        return f"The clone is shallow. {_DEEPEN}"
    return "Check the name with `git branch --all`, or get it with `git fetch`."


def file_at(top: Path, commit: str, path: str) -> bytes | None:
    try:
        return run(top, "cat-file", "blob", f"{commit}:{path}")
    except GitError:
        return None


USUAL_DEFAULTS = ("main", "master")


def branches(folder: Path) -> list[str]:
    refs = ask(folder, "for-each-ref", "--format=%(refname)", "refs/heads/", "refs/remotes/origin/") or ""
    return re.findall(r"^refs/(?:heads|remotes/origin)/(?!HEAD$)(.+)", refs, re.MULTILINE)


def default_branch(folder: Path) -> str | None:
    """Returns the one that `origin` names, else `main` or `master` if there is one."""
    if remote := ask(folder, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return remote.removeprefix("refs/remotes/origin/")
    known = branches(folder)
    return next((name for name in USUAL_DEFAULTS if name in known), None)


def current_branch(folder: Path) -> str | None:
    return ask(folder, "symbolic-ref", "--quiet", "--short", "HEAD")


_MOST_PLACES = 200
_LOG = (
    "-z",
    "--format=/%cs",
    "--name-only",
    "--relative",
    # Each of these overrules a setting that the user may have.
    "--root",
    "--encoding=UTF-8",
    "--no-follow",
    "--no-renames",
    "--no-show-signature",
    "--",
)


def commit_dates(folder: Path, places: Collection[str], *options: str) -> dict[str, str] | None:
    """Returns the ISO date of each path's newest commit, or None where the clone lacks its history."""
    is_too_wide = len(places) > _MOST_PLACES or "" in places
    pathspecs = ["."] if is_too_wide else [f":(literal){place}" for place in sorted(places)]
    log = ask(folder, "log", *options, *_LOG, *pathspecs) if places and _has_history(folder) else None
    if log is None:
        return None
    dates: dict[str, str] = {}
    for commit in f"\0{log}".split("\0/")[1:]:  # No path starts with a slash.
        date, *paths = commit.split("\0")
        for path in paths:
            dates.setdefault(path.removeprefix("\n"), date)
    return dates


def _has_history(folder: Path) -> bool:
    # A shallow clone's oldest commit seems to add every file.
    # A clone without trees would fetch them, one commit at a time. Blobs are not needed.
    return ask(folder, "rev-parse", "--is-shallow-repository") == "false" and left_out(folder) <= {"blob"}


def left_out(folder: Path) -> set[str]:
    """Returns the kinds of a partial clone's filters, such as `blob` or `tree`."""
    filters = ask(folder, "config", "--get-regexp", r"^remote\..*\.partialclonefilter$") or ""
    return {line.rpartition(" ")[2].partition(":")[0] for line in filters.splitlines()}


_OPTIONS = (
    "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--text", "--unified=3",
    "--src-prefix=a/", "--dst-prefix=b/",
)  # fmt: skip


def hunks(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
    """Returns, for each pair, lines that start with `@@`, `+`, `-`, a space or a backslash."""
    from tempfile import TemporaryDirectory

    differing = {number: pair for number, pair in enumerate(pairs) if pair[0] != pair[1]}
    if not differing:
        return [() for _ in pairs]
    with TemporaryDirectory(prefix="skills-catalog-") as scratch:
        for side, name in enumerate(("old", "new")):
            Path(scratch, name).mkdir()
            for number, pair in differing.items():
                Path(scratch, name, str(number)).write_bytes(pair[side].encode(errors="replace"))
        output = run(Path(scratch), "diff", *_OPTIONS, "old", "new", most_status=1).decode()
    found: list[tuple[str, ...]] = [() for _ in pairs]
    for file in ("\n" + output.removesuffix("\n")).split("\ndiff --git ")[1:]:
        heading, _index, _old, _new, *lines = file.split("\n")
        found[int(heading.rpartition("/")[2])] = tuple(line or " " for line in lines)
    return found


RUNNABLE, LINK, SUBMODULE = "100755", "120000", "160000"


def is_ignored(folder: Path, path: Path) -> bool:
    return ask(folder, "check-ignore", "--quiet", "--", str(path)) is not None


def uses_lfs(top: Path) -> bool:
    arguments = ("--untracked", "--quiet", "-E", "^[^#]*filter=lfs", "--", ":(glob)**/.gitattributes")
    return ask(top, "grep", *arguments) is not None


def submodules(top: Path) -> list[str]:
    """Returns those that .gitmodules declares."""
    answer = ask(top, "config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$") or ""
    return [record.partition("\n")[2] for record in answer.split("\0") if record]


def converted_to_crlf(folder: Path) -> set[str]:
    """Returns the files that are committed with LF and have CRLF here, though no attribute asks for it."""
    rows = (record.partition("\t") for record in records(folder, "ls-files", "-z", "--eol"))
    return {
        path for ends, _, path in rows if ends.split()[:2] == ["i/lf", "w/crlf"] and "eol=crlf" not in ends
    }


_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:(\w{64})\n")


class Tracked(NamedTuple):
    mode: str
    object_id: str
    repository: Path


class Commit:
    """It includes the files of submodules that are checked out. Closing `cleanup` stops git."""

    def __init__(self, root: Path, commit: str, cleanup: ExitStack) -> None:
        self.root = root
        self.files: dict[str, Tracked] = {}
        self.maybe_changed: set[str] = set()
        """The paths in which the working tree may differ, new ones included."""
        self.unfetched_commits: list[tuple[str, str]] = []
        """Each submodule that lacks the commit which this one names, with that commit."""
        self._reader_of = cache(lambda repository: cleanup.enter_context(blob_reader(repository)))
        self._contents: dict[str, bytes | None] = {}
        self._list("", commit)
        self.unfetched_submodules = {
            path
            for path, file in self.files.items()
            if file.mode == SUBMODULE and not any((root / path).glob("*"))
        }
        self.moved_submodules = dict(self._moved(commit))
        """The commit that the index names for each that is new, moved or gone, and is not checked out."""
        self.maybe_changed.update(self.moved_submodules)

    def differing_content(self, path: str) -> bytes | None:
        """Returns the file as it is stored, or None if the disk has it or it is no file of the commit."""
        file = self.files.get(path)
        if file is None or file.mode == SUBMODULE or path not in self.maybe_changed:
            return None
        if path not in self._contents:
            blob = self._reader_of(file.repository)(file.object_id)
            # The working copy has been through the line-end conversion and filters that the blob has not.
            self._contents[path] = None if _is_checkout_of(self.root / path, blob) else blob
        return self._contents[path]

    def _list(self, prefix: str, commit: str) -> None:
        folder = self.root / prefix
        touched = records(
            folder, "diff-index", "-z", "--name-only", "--relative", "--ignore-submodules", commit
        )
        untracked = records(folder, "ls-files", "-z", "--others", "--exclude-standard")
        self.maybe_changed.update(prefix + path for path in (*touched, *untracked))
        for record in records(folder, "ls-tree", "-r", "-z", commit):
            description, _, path = record.partition("\t")
            mode, _, object_id = description.split()
            if {"", ".", "..", ".git"} & set(path.replace(os.sep, "/").split("/")):
                continue  # git would not check it out either
            self.files[prefix + path] = Tracked(mode, object_id, folder)
            if mode == SUBMODULE and (folder / path / ".git").exists():
                if commit_of(folder / path, object_id) is None:
                    self.unfetched_commits.append((path, object_id))
                    object_id = "HEAD"
                self._list(f"{prefix}{path}/", object_id)

    def _moved(self, commit: str) -> Iterator[tuple[str, str]]:
        rows = records(
            self.root, "diff-index", "-z", "--cached", "--relative", "--ignore-submodules=none", commit
        )
        for description, path in zip(rows[::2], rows[1::2], strict=True):
            *modes, _, object_id, _ = description.removeprefix(":").split()
            if SUBMODULE in modes and not any((self.root / path).glob("*")):
                yield path, object_id


def _is_checkout_of(working: Path, blob: bytes) -> bool:
    if working.is_symlink() or not working.is_file():
        return False
    with suppress(OSError), working.open("rb") as file:
        content = file.read(2 * len(blob) + 1)
        if (pointer := _LFS_POINTER.match(blob)) and content != blob:
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest() == pointer[1].decode()
        return blob in (content, content.replace(b"\r\n", b"\n"))
    return False
