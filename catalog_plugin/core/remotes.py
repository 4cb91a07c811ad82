"""The one reading of a remote's address."""

import re
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from catalog_plugin.core.git import ask
from catalog_plugin.core.project import Project

Forge = Literal["github", "gitlab", "bitbucket", "gitea"]

_SCP_FORM = re.compile(r"(?:[^/@]+@)?([^/:]{2,}):(?!//)/?(.+)")
_PLAIN_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d+)?/[\w./~%+-]+")
_WEB_HOSTS = {
    **dict.fromkeys(("github.com", "ssh.github.com", "www.github.com"), "github.com"),
    **dict.fromkeys(("gitlab.com", "altssh.gitlab.com"), "gitlab.com"),
    **dict.fromkeys(("bitbucket.org", "altssh.bitbucket.org"), "bitbucket.org"),
}
# A name from the user's SSH configuration, such as `github.com-work`, or a host that serves only SSH.
_NO_WEB_HOST = re.compile(
    r"^(?:alt)?ssh[.-]|\.[^.]*[^a-z.][^.]*$|^(?:github|gitlab|bitbucket)\.[^.]+$"
    r"|(?:^|[.-])(?:github\.com|gitlab\.com|bitbucket\.org)(?![a-z])"
)
_IP_ADDRESS = re.compile(r"[\d.]+")
_OTHER_LAYOUT = ("azure.com", "visualstudio.com", "amazonaws.com", "googlesource.com", "sr.ht")


def web_address(url: str) -> str | None:
    """Returns it without credentials, such as CI's token. None for a path or an unknown web host."""
    if match := _SCP_FORM.fullmatch(url):
        url = f"ssh://{match[1]}/{match[2]}"
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", f":{parts.port}" if parts.port else ""
    except ValueError:
        return None
    if "." not in host or host.startswith("127."):
        return None
    if parts.scheme in ("http", "https"):
        address = f"{parts.scheme}://{_WEB_HOSTS.get(host, host)}{port}{parts.path}"
    elif parts.scheme in ("ssh", "git", "git+ssh") and (
        host in _WEB_HOSTS or _IP_ADDRESS.fullmatch(host) or not _NO_WEB_HOST.search(host)
    ):
        address = f"https://{_WEB_HOSTS.get(host, host)}{parts.path}"
    else:
        return None
    return address if _PLAIN_ADDRESS.fullmatch(address) else None


def origin(folder: Path) -> str | None:
    return web_address(ask(folder, "remote", "get-url", "origin") or "")


def address_of(project: Project) -> str | None:
    return project.host.repo_url or (origin(project.root) if project.top else None)


def without_suffix(address: str) -> str:
    return address.rstrip("/").removesuffix(".git")


def forge_of(address: str) -> Forge | None:
    # By the host alone. Others are taken to link as GitHub does, unless they are known not to.
    host = urlsplit(address).hostname or ""
    words = re.split(r"[.-]", host)
    if host == "bitbucket.org":
        return "bitbucket"
    if host.endswith(_OTHER_LAYOUT) or "bitbucket" in words:
        return None
    if "gitlab" in words:
        return "gitlab"
    return "gitea" if {"gitea", "forgejo", "codeberg"} & set(words) else "github"


def github_name(address: str) -> str | None:
    """Returns `OWNER/REPO`, on github.com."""
    match = re.fullmatch(r"https?://github\.com/([\w-]+/[\w.-]+)", without_suffix(address))
    return match[1] if match else None


def pages_url(folder: Path) -> str | None:
    """Returns where GitHub Pages serves the repository, unless it has a domain of its own."""
    owner, _, name = (github_name(origin(folder) or "") or "").partition("/")
    host = f"{owner.lower()}.github.io"
    return None if not name else f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"
