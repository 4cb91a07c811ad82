"""What a runner gives to `pip install`. The package is not on PyPI, so its name alone will not do."""

import base64
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

import catalog_plugin
from catalog_plugin.core import git
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.remotes import web_address

VENDOR_FOLDER = ".github/skills-catalog"
_CREDENTIALS = re.compile(r"https?://[^/\s]*@|://[^/\s]*:[^/\s]*@")
_OVER_SSH = re.compile(r"\bssh://|^(?:git\+)?[\w.-]+@[\w.-]+:(?!//)", re.IGNORECASE)

DISTRIBUTION = "mkdocs-skills-catalog"
PACKAGE = Path(catalog_plugin.__file__).resolve().parent

_WHEEL = "Wheel-Version: 1.0\nGenerator: skills-catalog\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True)
class Install:
    source: str
    """A URL or requirement, or a path from the top of the repository."""
    note: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What the repository must hold for it, by path from its top."""

    @property
    def file(self) -> str | None:
        """Returns the one by which a commit is known to hold it. A URL has none."""
        if not self.source.startswith("."):
            return None
        is_packed = self.source.endswith((".whl", ".tar.gz", ".zip"))
        return self.source if is_packed else f"{self.source}/pyproject.toml"

    def requirement(self, *, exact: bool) -> str:
        if not exact or "[" in self.source:
            return self.source
        if self.source.startswith("."):
            return f"{self.source}[exact]"
        return f"{DISTRIBUTION}[exact] @ {re.sub(r'^[a-zA-Z_.-]+ *@ *', '', self.source)}"


def chosen(top: Path, source: str | None, *, vendor: bool) -> Install:
    if source is not None:
        return _given(source, top)
    return (None if vendor else _derived(top)) or _vendored()


def _given(source: str, top: Path) -> Install:
    if _CREDENTIALS.search(source):
        raise CatalogError("--install holds credentials, which would be committed. Use --vendor instead.")
    if _OVER_SSH.search(source):
        raise CatalogError(
            f"A runner has no SSH key, so it could not install `{source}`. "
            "Give a git+https:// URL if the repository is public, or else use --vendor."
        )
    if "://" in source and "file://" not in source:
        return Install(source)
    places = [(folder / source).resolve() for folder in (top, Path.cwd())]
    if place := next((place for place in places if place.is_relative_to(top) and place.exists()), None):
        return Install(_from_top(place, top))
    raise CatalogError(
        f"A runner could not install `{source}`: it is neither a URL nor a path in this repository, and this "
        "tool is not on PyPI. Give a URL such as git+https://HOST/OWNER/REPO@REF, or use --vendor."
    )


def _vendored() -> Install:
    name, content = packed_wheel()
    path = f"{VENDOR_FOLDER}/{name}"
    note = f"The workflows install this tool from {path}, a copy of the one running now. Commit it."
    return Install(f"./{path}", note, {path: content})


def _derived(top: Path) -> Install | None:
    """Returns the way that this copy was installed, if a runner could do the same."""
    record: dict[str, Any] = json.loads(installed().read_text("direct_url.json") or "{}")
    url, subdirectory = record.get("url", ""), record.get("subdirectory", "")
    if "dir_info" not in record:
        return _fetched(url, record.get("vcs_info"), subdirectory)
    folder = Path(url2pathname(url.removeprefix("file://")), subdirectory).resolve()
    clone = git.top_level(folder)
    # A folder that merely lies inside some repository is not in its clones.
    if clone is None or not git.ask(folder, "ls-files", "--", f"{PACKAGE.name}/__init__.py"):
        return None
    if clone == top:
        return Install(_from_top(folder, top))
    is_pushed = git.ask(folder, "for-each-ref", "--contains", "HEAD", "refs/remotes/origin")
    if not is_pushed or git.ask(folder, "status", "--porcelain", "--", PACKAGE.name, "pyproject.toml"):
        return None
    origin = git.ask(folder, "remote", "get-url", "origin") or ""
    vcs = {"vcs": "git", "commit_id": git.commit_of(folder, "HEAD")}
    return _fetched(origin, vcs, git.prefix_from(clone, folder).rstrip("/"))


def _fetched(url: str, vcs: Mapping[str, object] | None, subdirectory: str) -> Install | None:
    # A runner has no SSH key, and a query is often a token that expires.
    if _OVER_SSH.search(url) or "?" in url or not (address := web_address(url)):
        return None
    source = f"{vcs['vcs']}+{address}@{vcs['commit_id']}" if vcs else address
    source += f"#subdirectory={subdirectory}" if subdirectory else ""
    return Install(
        source,
        f"The workflows install this tool from {source}. A runner fetches it without logging in: "
        "if it is private, delete the workflows and run `init --vendor`.",
    )


def _from_top(place: Path, top: Path) -> str:
    return "." if place == top else f"./{place.relative_to(top).as_posix()}"


def installed() -> metadata.Distribution:
    try:
        return metadata.distribution(DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise CatalogError(
            "This copy was not installed with pip, so nothing says how a runner could install it. "
            "Give its git URL with --install."
        ) from None


def packed_wheel() -> tuple[str, bytes]:
    """Returns the running copy as a wheel's name and content, with no build tool and no network.

    The same copy always gives the same bytes.
    """
    distribution = installed()
    stem = f"{DISTRIBUTION.replace('-', '_')}-{distribution.version}"
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (distribution.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", archive.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
