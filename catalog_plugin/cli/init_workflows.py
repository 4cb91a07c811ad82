"""The GitHub workflows: one previews a pull request, one publishes a branch, and one may gate grants."""

import json
import re
import shlex
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from catalog_plugin.cli.init_install import Install
from catalog_plugin.core import git
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.config_file import config_files
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.site.hosting import BRANCH_VARIABLE, SOURCE_VARIABLE

FOLDER = ".github/workflows"
NAMES = ("skills-catalog-preview.yml", "skills-catalog-publish.yml")
GATE = "skills-catalog-grants.yml"

_ACTIONS = {
    "checkout": "actions/checkout@v7",
    "setup_python": "actions/setup-python@v7",
    "upload_artifact": "actions/upload-artifact@v7",
    "download_artifact": "actions/download-artifact@v8",
    "upload_pages_artifact": "actions/upload-pages-artifact@v5",
    "deploy_pages": "actions/deploy-pages@v5",
    "deploy_branch": "JamesIves/github-pages-deploy-action@v4",
    "pr_preview": "rossjrw/pr-preview-action@v1",
}
_SPECIAL_IN_FILTER = re.compile(r"[*?+\[\]!\\]")
_DEPLOYS_PAGES = re.compile(r"deploy-pages|gh-deploy|actions-gh-pages|github-pages-deploy-action")


def render(
    choice: Choice,
    tool: Install,
    top: Path,
    branch: str,
    site_url: str | None,
    *,
    language: str | None,
    hosted_previews: bool,
    fail_on_grants: bool,
) -> dict[Path, bytes]:
    requirement = tool.requirement(exact=choice.project.options.exact)
    folder = git.prefix_from(top, choice.repo).rstrip("/")
    repo = f"./{folder}" if folder else ".", *_config_arguments(choice, top)
    for value in (requirement, *repo, branch, site_url or ""):
        if "${{" in value or not value.isprintable():
            raise CatalogError(f"A workflow cannot hold {value!r}: GitHub would not read it as text.")
    environment = Environment(
        loader=PackageLoader(__package__),
        # Jinja's own braces are GitHub's too.
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    values = {
        "action": _ACTIONS,
        "requirement": shlex.quote(requirement),
        "repo": shlex.join(repo),
        "language": f" --language {language}" if language and choice.isolated else "",
        "branch": json.dumps(branch, ensure_ascii=False),
        "branch_filter": json.dumps(_SPECIAL_IN_FILTER.sub(r"\\\g<0>", branch), ensure_ascii=False),
        "branch_variable": BRANCH_VARIABLE,
        "source_variable": SOURCE_VARIABLE,
        # In a merge queue, the base is the commit of the pull request ahead.
        "base": "${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}",
        "gate_file": f"{FOLDER}/{GATE}",
        "tool_file": tool.file and shlex.quote(tool.file),
        "submodules": git.submodules(top),
        "lfs": git.uses_lfs(top),
        "hosted": hosted_previews,
        "site_url": site_url and json.dumps(site_url.rstrip("/"), ensure_ascii=False),
    }
    names = (*NAMES, GATE) if fail_on_grants else NAMES
    return {
        top / FOLDER / name: environment.get_template(f"{name}.jinja").render(values).encode()
        for name in names
    }


def _config_arguments(choice: Choice, top: Path) -> tuple[str, ...]:
    """Returns those that make a workflow choose the same configuration."""
    file = choice.project.config_file
    if file is None or [file] == config_files(choice.repo)[:1]:
        return ("--isolated",) if choice.isolated else ()
    if not file.is_relative_to(top):
        raise CatalogError(f"{file} is outside the repository, so a workflow could not read it.")
    return "--config-file", f"./{file.relative_to(top).as_posix()}"


def _existing(top: Path) -> dict[str, str]:
    files = sorted(path for path in (top / FOLDER).glob("*.y*ml") if path.is_file())
    return {path.name: path.read_text("utf-8", "replace") for path in files}


def of_other_kind(top: Path, *, hosted_previews: bool) -> list[str]:
    """Returns ours that were written for the other way to deploy."""
    # Pages takes a branch or an artifact, never both.
    ours = {name: text for name, text in _existing(top).items() if name in NAMES and "skills-catalog" in text}
    return [name for name, text in ours.items() if ("pr-preview" in text) != hosted_previews]


def other_publishers(top: Path) -> list[str]:
    return [
        name for name, text in _existing(top).items() if name not in NAMES and _DEPLOYS_PAGES.search(text)
    ]
