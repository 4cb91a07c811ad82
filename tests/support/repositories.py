"""Small repositories, and the real command to run on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support import forking

PROJECT = Path(__file__).parents[2]
TASK = "Search every file under $ARGUMENTS for dead code, and report each finding with its file and line.\n"


def skill(frontmatter="description: Finds dead code", body=TASK):
    return f"---\n{frontmatter}\n---\n\n{body}"


def agent(name, extra="", body="You review code.\n"):
    return f"---\nname: {name}\ndescription: Reviews code\n{extra}\n---\n{body}"


def marketplace(*plugins, **changes):
    return {"name": "shop", "owner": {"name": "Team"}, "plugins": list(plugins), **changes}


def hooks(command, event="Stop", **group):
    return {event: [{**group, "hooks": [{"type": "command", "command": command}]}]}


def write(root, files):
    """Values are text, bytes, JSON data, or a Path for a symbolic link."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return root


def run(*arguments, module="catalog_plugin", cwd=None, env=None, expect=0, fresh=False):
    """`fresh` starts a new interpreter. So does a variable that Python reads as it starts."""
    arguments = list(map(str, arguments))
    variables = {**os.environ, "NO_MKDOCS_2_WARNING": "1", **(env or {})}
    if fresh or any(name.startswith("PYTHON") for name in env or ()) or module not in forking.MODULES:
        done = subprocess.run(
            [sys.executable, "-m", module, *arguments],
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env=variables,
            timeout=300,
            check=False,
        )
    else:
        done = forking.run_forked(module, arguments, cwd, variables)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def listed(root, *arguments):
    return json.loads(run("list", root, "--format", "json", *arguments).stdout)


def git(root, *arguments, env=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", str(root), "-c", "maintenance.auto=false", *identity, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | (env or {}), check=True, capture_output=True, encoding="utf-8"
    ).stdout


def commit(root, message="Add files", date=None):
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main", "--template=")
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", message, env={"GIT_COMMITTER_DATE": date} if date else {})
    return root
