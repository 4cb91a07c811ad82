"""Where the repository lives, for source links and install commands."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from catalog_plugin import git

# The user part is left out on purpose: in CI it can be a token.
_REMOTE = re.compile(
    r"(?:(?:https?|ssh|git)://)?(?:[^/]*@)?([\w-]+(?:\.[\w-]+)+)(?::\d+(?=/))?[:/]([\w./~-]+)"
)
_BRANCH_IN_EDIT_URI = re.compile(r"(?:^|/)(?:edit|blob|src)/([^/]+)/")


@dataclass(frozen=True)
class Hosting:
    url: str | None = None
    branch: str = "main"
    prefix: str = ""
    """From the top of the repository to the scanned root."""

    def source_url(self, path: str) -> str | None:
        return self._url("blob", path)

    def edit_url(self, path: str) -> str | None:
        return self._url("edit", path)

    def _url(self, action: str, path: str) -> str | None:
        if self.url is None:
            return None
        action = "src" if "bitbucket" in self.url else f"-/{action}" if "gitlab" in self.url else action
        return f"{self.url}/{action}/{quote(self.branch)}/{quote(self.prefix + path)}"

    def marketplace_source(self, folder: str) -> str:
        """What follows `/plugin marketplace add`. One below the top can be added only from a clone."""
        if self.url is None or self.prefix or folder:
            return f"./{self.prefix}{folder}"
        return (
            self.url.removeprefix("https://github.com/") if "//github.com/" in self.url else f"{self.url}.git"
        )


def find_hosting(root: Path, config_folder: Path, repo_url: str | None, edit_uri: str | None) -> Hosting:
    """`edit_uri` as the user wrote it; MkDocs's default always says `master`."""
    top = git.top_level(root)
    url = repo_url.rstrip("/").removesuffix(".git") if repo_url else None
    if (
        url is None
        and top
        and (remote := _REMOTE.fullmatch(git.ask(root, "remote", "get-url", "origin") or ""))
    ):
        url = f"https://{remote[1]}/{remote[2].strip('/').removesuffix('.git')}"
    if written := _BRANCH_IN_EDIT_URI.search(edit_uri or ""):
        branch = written[1]
    else:
        branch = (git.default_branch(root) or _first_branch(root)) if url and top else "main"
    return Hosting(url, branch, git.prefix_from(top or config_folder, root))


def _first_branch(root: Path) -> str:
    first = git.ask(
        root, "for-each-ref", "--count=1", "--format=%(refname:short)", "refs/heads", "refs/remotes"
    )
    return (first or "main").removeprefix("origin/")
