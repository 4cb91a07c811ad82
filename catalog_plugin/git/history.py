"""Reads commits with git's plumbing, which runs no hook and writes nothing."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from catalog_plugin.git.runner import GitError, ask, records, run, top_level
from catalog_plugin.git.worktree import SUBMODULE
from catalog_plugin.support.errors import CatalogError

_DEEPEN = "Run `git fetch --unshallow`; in GitHub Actions, give actions/checkout `fetch-depth: 0`."


class Tracked(NamedTuple):
    mode: str
    object_id: str
    repository: Path
    is_untouched: bool
    """Git vouches that the working tree has the same."""


class Commit(NamedTuple):
    files: dict[str, Tracked]
    maybe_changed: set[str]
    """The paths in which the working tree may differ, new ones included."""
    unfetched_commits: list[tuple[str, str]]
    """Each submodule that lacks the commit which this one names, with that commit."""


def merge_base(folder: Path, ref: str) -> str:
    if ask(folder, "--version") is None:
        raise CatalogError(f"Comparing with `{ref}` needs git. Install it, and put it on the PATH.")
    if top_level(folder) is None:
        raise CatalogError(
            f"{folder} is not in a git repository, so there is no `{ref}` to compare with. "
            "Run this in a clone, or start one with `git init` and a commit."
        )
    is_shallow = run(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"
    if commit_of(folder, "HEAD") is None:
        raise CatalogError("The current branch has no commit yet, so there is nothing to compare with.")
    commit = commit_of(folder, ref)
    if commit is None:
        raise CatalogError(f"Git knows no commit `{ref}` here. {_how_to_get(folder, ref, is_shallow)}")
    if shared := ask(folder, "merge-base", commit, "HEAD"):
        return shared
    if is_shallow:
        raise CatalogError(f"This shallow clone does not reach the point where HEAD left `{ref}`. {_DEEPEN}")
    raise CatalogError(f"`{ref}` and HEAD share no history. Name the branch that this one started from.")


def commit_of(folder: Path, ref: str) -> str | None:
    return ask(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def _how_to_get(folder: Path, ref: str, is_shallow: bool) -> str:
    if commit_of(folder, f"origin/{ref}"):
        return f"Did you mean `origin/{ref}`?"
    if is_shallow:
        return (
            "The clone is shallow. Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; "
            "in GitHub Actions, give actions/checkout `fetch-depth: 0`."
        )
    return "Check the name with `git branch --all`, or get it with `git fetch`."


def read_commit(folder: Path, commit: str) -> Commit:
    """Everything below the folder, with the files of submodules that are checked out."""
    touched = set(
        records(folder, "diff-index", "-z", "--name-only", "--relative", "--ignore-submodules", commit)
    )
    read = Commit({}, touched | set(records(folder, "ls-files", "-z", "--others", "--exclude-standard")), [])
    for record in records(folder, "ls-tree", "-r", "-z", commit):
        description, _, path = record.partition("\t")
        mode, _, object_id = description.split()
        if {"", ".", "..", ".git"} & set(path.replace(os.sep, "/").split("/")):
            continue  # git would not check it out either
        read.files[path] = Tracked(mode, object_id, folder, path not in touched)
        if mode == SUBMODULE and (folder / path / ".git").exists():
            if commit_of(folder / path, object_id) is None:
                read.unfetched_commits.append((path, object_id))
                object_id = "HEAD"
            inner = read_commit(folder / path, object_id)
            read.files.update({f"{path}/{name}": file for name, file in inner.files.items()})
            read.maybe_changed.update(f"{path}/{name}" for name in inner.maybe_changed)
            read.unfetched_commits.extend(inner.unfetched_commits)
    return read


def moved_submodules(folder: Path, commit: str, paths: Sequence[str]) -> list[str]:
    """Those of the paths for which the index names another commit."""
    arguments = ("-z", "--cached", "--name-only", "--relative", "--ignore-submodules=none", commit)
    return sorted(set(paths).intersection(records(folder, "diff-index", *arguments))) if paths else []


def paths_at(top: Path, commit: str) -> list[str]:
    return records(top, "ls-tree", "-r", "-z", "--name-only", commit)


def file_at(top: Path, commit: str, path: str) -> bytes | None:
    try:
        return run(top, "cat-file", "blob", f"{commit}:{path}")
    except GitError:
        return None


def read_blobs(files: Sequence[Tracked]) -> dict[str, bytes]:
    """As they are stored: unlike `git archive` and `git checkout`, this ignores `.gitattributes`."""
    blobs = {}
    for repository in {file.repository for file in files}:
        wanted = {file.object_id for file in files if file.repository == repository}
        stream = io.BytesIO(run(repository, "cat-file", "--batch", given="\n".join([*wanted, ""]).encode()))
        while header := stream.readline().decode().split():
            if header[1] != "blob":
                raise CatalogError(
                    f"Git lacks the object {header[0]} of the base. Run `git fetch --refetch`."
                )
            blobs[header[0]] = stream.read(int(header[2]))
            stream.readline()
    return blobs
