"""Read-only questions to git."""

import os
from pathlib import Path


def top_level(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def ask(folder: Path, *arguments: str) -> str | None:
    """Git's answer, or None if it has none or is not installed."""
    import subprocess  # most runs never ask

    # A repository's own configuration can name a program as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", "--no-optional-locks", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return None
    return os.fsdecode(done.stdout).rstrip("\n") if done.returncode == 0 else None


def prefix_from(origin: Path | None, folder: Path) -> str:
    """What to put before a path in `folder` to reach it from `origin`; nothing if it is not below."""
    is_below = origin is not None and origin in folder.parents
    return folder.relative_to(origin).as_posix() + "/" if origin and is_below else ""


def default_branch(folder: Path) -> str | None:
    """The one that `origin` names, else `main` or `master` if there is one."""
    if remote := ask(folder, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return remote.removeprefix("refs/remotes/origin/")
    for name in ("main", "master"):
        if ask(folder, "for-each-ref", f"refs/heads/{name}", f"refs/remotes/origin/{name}"):
            return name
    return None
