"""Where the repository lives, for source links and install commands."""

import os
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import quote

from catalog_plugin.core import git, remotes
from catalog_plugin.core.options import BASE_VARIABLE
from catalog_plugin.core.project import Project

# A runner's checkout does not say which branch is the default, nor which is published.
BRANCH_VARIABLE = "SKILLS_CATALOG_BRANCH"
SOURCE_VARIABLE = "SKILLS_CATALOG_SOURCE_REF"

_BELOW_ACTION = re.compile(r"(?:^|/)(?:_?edit|blob|src/branch|src)/([^{?]+)")
_VIEW = {"github": "blob", "gitlab": "-/blob", "bitbucket": "src", "gitea": "src/branch"}
_EDIT = {"github": "edit", "gitlab": "-/edit", "bitbucket": "src", "gitea": "_edit"}


@dataclass(frozen=True)
class Hosting:
    repository: str | None = None
    forge: remotes.Forge | None = None
    branch: str | None = "main"
    prefix: str = ""
    """From the top of the repository to the scanned root."""
    install_branch: str | None = None
    """None where the repository's default branch will do."""
    previewed: str | None = None
    """The branch or commit that a preview shows, to which its links lead."""

    @property
    def url(self) -> str | None:
        """The repository's address, if its files can be linked."""
        return self.repository if self.forge and self.branch else None

    def why_no_links(self, repository: str) -> str | None:
        pages = f"Pages of {repository} have no source links" if repository else "Pages have no source links"
        if self.repository is None:
            where = "under `sources`" if repository else "in mkdocs.yml"
            return f"{pages}: `origin` names no web host. Set `repo_url` {where}."
        if self.forge is None:
            return f"{pages}: the catalog cannot link to files at {self.repository}."
        if self.branch is None:
            return f"{pages}: the branch is unclear. Set `edit_uri` to edit/BRANCH/DOCS/."
        return None

    def source_url(self, path: str, line: int | None = None) -> str | None:
        url = self._url(_VIEW, path)
        if not (url and line):
            return url
        if self.forge == "bitbucket":
            return f"{url}#lines-{line}"
        # A rendered Markdown file has no line anchors.
        as_source = "?display=source" if self.forge == "gitea" else "?plain=1"
        return f"{url}{as_source}#L{line}" if path.endswith(".md") else f"{url}#L{line}"

    def edit_url(self, path: str) -> str | None:
        return self._url(_EDIT, path)

    def _url(self, actions: Mapping[str, str], path: str) -> str | None:
        ref = self.previewed or self.branch
        return (
            self.forge
            and ref
            and f"{self.repository}/{actions[self.forge]}/{quote(ref)}/{quote(self.prefix + path)}"
        )

    def marketplace_source(self, folder: str) -> str:
        """Returns what follows `/plugin marketplace add`. One below the top needs a clone."""
        if self.repository is None or self.prefix or folder:
            return f"./{self.prefix}{folder}"
        name = remotes.github_name(self.repository)
        source, separator = (name, "@") if name else (f"{self.repository}.git", "#")
        return f"{source}{separator}{self.install_branch}" if self.install_branch else source


def find_hosting(project: Project) -> Hosting:
    root, host, top = project.root, project.host, project.top
    origin = top or (
        project.config_file.parent.resolve() if project.config_file and not project.name else None
    )
    prefix = git.prefix_from(origin, root)
    address = remotes.address_of(project)
    if not address:
        return Hosting(prefix=prefix)
    known = git.branches(root) if top else []
    usual = git.default_branch(root) if top else None
    # The variables speak of the site's own repository, not of a source from elsewhere.
    home = project.config_file and git.top_level(project.config_file.parent.resolve())
    variables: Mapping[str, str] = {} if project.name and top != home else os.environ
    published, previewed = variables.get(BRANCH_VARIABLE) or None, None
    if variables.get(BASE_VARIABLE):
        current = git.current_branch(root)
        previewed = variables.get(SOURCE_VARIABLE) or (current if current != usual else None)
    # `edit_uri` says where changes go, which need not be what people should install.
    install_branch = project.branch or (published if published != usual else None)
    branch = project.branch
    if not branch and (written := _BELOW_ACTION.search(host.edit_uri or "")):
        docs = git.prefix_from(origin, host.docs_folder) if host.docs_folder else ""
        branch = _branch_in(written[1].strip("/"), docs.rstrip("/"), known)
    elif not branch:
        branch = published or usual or next(iter(known), "main")
    repository, forge = remotes.without_suffix(address), remotes.forge_of(address)
    return Hosting(repository, forge, branch, prefix, install_branch, previewed)


def _branch_in(path: str, docs: str, known: Collection[str]) -> str | None:
    """Returns the branch, whose name may hold slashes, from a path that goes on with the docs folder."""
    # No branch lies below another, so one that starts the path is the only one that can.
    for name in (*known, *git.USUAL_DEFAULTS):
        if f"{path}/".startswith(f"{name}/"):
            return name
    if docs and path.endswith(f"/{docs}"):
        return path.removesuffix(f"/{docs}")
    return posixpath.dirname(path) or path if path.count("/") < 2 else None
