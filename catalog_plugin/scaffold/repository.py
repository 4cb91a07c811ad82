"""What `init` needs to know of a git repository."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from catalog_plugin import git

_SCP_FORM = re.compile(r"(?:[^/@]+@)?([^/:]{2,}):(?!//)/?(.+)")


def web_address(url: str) -> str | None:
    """The address that a runner could fetch, without credentials. None for a path on this machine."""
    if match := _SCP_FORM.fullmatch(url):
        url = f"ssh://{match[1]}/{match[2]}"
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = parts.hostname or ""
    if "." not in host or host.startswith("127."):  # this machine, or an alias in its SSH configuration
        return None
    if parts.scheme in ("http", "https"):
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return f"https://{host}{parts.path}" if parts.scheme in ("ssh", "git") else None


def origin(folder: Path) -> str | None:
    url = git.ask(folder, "config", "--get", "remote.origin.url")
    return web_address(url) if url else None


def pages_url(folder: Path) -> str | None:
    """Where GitHub Pages serves the repository, unless it has a domain of its own."""
    match = re.fullmatch(r"https?://github\.com/([\w-]+)/([\w.-]+?)(?:\.git)?/?", origin(folder) or "")
    if match is None:
        return None
    host = f"{match[1].lower()}.github.io"
    return f"https://{host}/" if match[2].lower() == host else f"https://{host}/{match[2]}/"


def default_branch(folder: Path) -> str:
    return (
        git.default_branch(folder) or git.ask(folder, "symbolic-ref", "--quiet", "--short", "HEAD") or "main"
    )
