"""`skills-catalog init` decides which files a repository lacks, writes them, and says what is left to do."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path

import click
import yaml

from catalog_plugin.cli import init_install, init_workflows
from catalog_plugin.cli.arguments import language_option, pass_choice, repo_argument
from catalog_plugin.cli.default_site import default_config
from catalog_plugin.core import git
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.config_file import config_files, host_of, read_config
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.options import PLUGIN_NAME
from catalog_plugin.core.remotes import pages_url
from catalog_plugin.core.terminal import shown
from catalog_plugin.scan.clutter import SITE_MARKER

_DEPENDABOT_FILES = (".github/dependabot.yml", ".github/dependabot.yaml")
_ACTION_UPDATES = """\
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    groups:
      actions:
        patterns: ["*"]
"""


@click.command("init")
@repo_argument
@click.option(
    "--hosted-previews",
    is_flag=True,
    help="Host a preview of each pull request. Pages is then deployed from the gh-pages branch.",
)
@click.option("--branch", metavar="NAME", help="The branch to publish. By default the repository's main one.")
@click.option(
    "--install",
    metavar="SOURCE",
    help="Where the workflows get this tool: a pip URL, or a path in the repository. "
    "By default, from where this copy came.",
)
@click.option("--vendor", is_flag=True, help="Put a wheel of this copy in the repository, and install that.")
@click.option(
    "--fail-on-grants",
    is_flag=True,
    help="Add a check that fails on a grant, such as a new hook, until a reviewer approves it.",
)
@language_option
@pass_choice
def init_command(
    choice: Choice,
    hosted_previews: bool,
    branch: str | None,
    install: str | None,
    vendor: bool,
    fail_on_grants: bool,
    language: str | None,
) -> None:
    """Write a mkdocs.yml, and GitHub workflows that preview and publish the catalog. Overwrites nothing."""
    if vendor and install is not None:
        raise click.UsageError("Give --install or --vendor, not both.")
    repo, project = choice.repo, choice.project
    top = git.top_level(repo) or repo
    if others := [source.name for source in project.sources if source.top != top]:
        raise CatalogError(
            f"`init` cannot know how a runner gets the sources {', '.join(others)}. "
            'Copy the workflow from the manual\'s page "Several repositories" instead.'
        )
    if clashing := init_workflows.of_other_kind(top, hosted_previews=hosted_previews):
        raise CatalogError(
            f"The workflows here were set up {'without' if hosted_previews else 'with'} "
            f"--hosted-previews, and the two kinds do not mix. To switch, delete {' and '.join(clashing)} "
            f"in {init_workflows.FOLDER} and run this again."
        )
    config_file = None if choice.isolated else project.config_file or next(iter(config_files(repo)), None)
    config = read_config(config_file) if config_file else {}
    host = host_of(config_file, config) if config_file else project.host
    if config_file and language not in (None, host.language):
        raise CatalogError(f"Set `language: {language}` under `theme:` in {config_file.name} instead.")
    site_url = host.site_url or pages_url(top)
    branch = branch or git.default_branch(top) or git.current_branch(top) or "main"
    tool = init_install.chosen(top, install, vendor=vendor)
    files = init_workflows.render(
        choice,
        tool,
        top,
        branch,
        site_url,
        language=language,
        hosted_previews=hosted_previews,
        fail_on_grants=fail_on_grants,
    )
    writes_workflows = not all(map(os.path.lexists, files))
    if writes_workflows or vendor:
        files |= {top / path: content for path, content in tool.files.items()}
    if writes_workflows and not any((top / name).exists() for name in _DEPENDABOT_FILES):
        files[top / _DEPENDABOT_FILES[0]] = f"version: 2\nupdates:\n{_ACTION_UPDATES}".encode()
    if config_file:
        site = config_file.parent / str(config.get("site_dir") or "site")
    else:
        site = _unused(repo, "site", reuses_a_build=True)
    if config_file is None and not choice.isolated:
        files = _new_site(repo, site, site_url, language) | files
    kept = [path for path in (config_file, *files) if path and os.path.lexists(path)]
    written = {path: content for path, content in files.items() if path not in kept}
    try:
        _write(written)
        _ignore_site(top, site)
    except OSError as error:
        raise CatalogError(f"Cannot write {error.filename}: {error.strerror}.") from None
    for path in kept:
        click.echo(f"Kept  {shown(path)}, which exists")
    steps = [*_config_steps(choice, config_file, config)] if config_file else []
    steps += _warnings(top, written)
    if writes_workflows:
        steps += [tool.note, *_workflow_steps(top, fail_on_grants=fail_on_grants)]
        steps += _publishing_steps(top, branch, site_url, hosted_previews=hosted_previews)
    click.echo("".join(f"\n- {step}" for step in steps if step))


def _write(files: Mapping[Path, bytes]) -> None:
    for path in files:  # first, so that a folder that cannot be made leaves no half of the set
        path.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        with path.open("xb") as file:
            file.write(content)
        click.echo(f"Wrote {shown(path)}")


def _config_steps(choice: Choice, file: Path, config: Mapping[str, object]) -> Iterator[str]:
    if choice.project.config_file is None:
        plugins = config.get("plugins")
        # Naming any plugin turns off the search that MkDocs has by default.
        names = ["search", PLUGIN_NAME] if plugins is None else [PLUGIN_NAME]
        items = [f"{PLUGIN_NAME}: {{}}"] if isinstance(plugins, dict) else [f"- {name}" for name in names]
        lines = "\n      ".join(["    plugins:", *items])
        yield f"Add this to {file.name}. Until then only the catalog is published.\n\n{lines}\n"
    yield f"If {file.name} needs other themes or plugins, add them to the workflows' install step."


def _warnings(top: Path, written: Iterable[Path]) -> Iterator[str]:
    for path in written:
        if git.is_ignored(top, path):
            yield f"Git ignores {path.relative_to(top).as_posix()}. Add it with `git add --force`."
    for name in init_workflows.other_publishers(top):
        yield (
            f"{init_workflows.FOLDER}/{name} also deploys to Pages, and a repository has one site: "
            f"each would replace the other's. Delete it or {init_workflows.NAMES[1]}."
        )


def _workflow_steps(top: Path, *, fail_on_grants: bool) -> Iterator[str]:
    for name in _DEPENDABOT_FILES:
        if (top / name).is_file() and b"github-actions" not in (top / name).read_bytes():
            lines = textwrap.indent(_ACTION_UPDATES, "  ")
            yield f"To keep the workflows' actions current, add this under `updates` in {name}:\n\n{lines}"
    if fail_on_grants:
        yield (
            "Make `grants` a required check, and give .github/ an owner in CODEOWNERS: "
            "a pull request can edit the workflows. The check names the label that approves its grants."
        )
    else:
        yield (
            "To have a reviewer approve each new hook, server or pre-approved tool, "
            "run `init --fail-on-grants`, which adds one workflow."
        )
    if git.submodules(top):
        yield "The workflows check out submodules. For a private one, give their checkout steps a `token`."


def _publishing_steps(
    top: Path, branch: str, site_url: str | None, *, hosted_previews: bool
) -> Iterator[str]:
    yield "A Pages site is usually public, even when its repository is private. It shows every skill's text."
    settings = "In the repository's Settings > Pages, set Source to"
    if not hosted_previews:
        yield f'{settings} "GitHub Actions".'
        if branch != (git.default_branch(top) or "main"):
            yield (
                f"Unless `{branch}` is the default branch on GitHub, Pages refuses it at first. In Settings "
                '> Environments > github-pages, add it under "Deployment branches and tags".'
            )
    yield f"Commit the new files and push them to `{branch}` on GitHub."
    if hosted_previews:
        yield f'{settings} "Deploy from a branch" and choose gh-pages, which the first run makes.'
    if site_url:
        yield f"The site will be at {site_url}"


def _new_site(repo: Path, site: Path, site_url: str | None, language: str | None) -> dict[Path, bytes]:
    docs = _unused(repo, "catalog-docs")
    config = {"site_name": repo.name, **({"site_url": site_url} if site_url else {})}
    config |= {"docs_dir": docs.name, "site_dir": site.name, **default_config(repo.name, language)}
    text = f"# Pages of your own go in {docs.name}/. The site is built into {site.name}/.\n"
    # PyYAML would not indent the list, and options pasted from the manual would then not fit.
    plugins = textwrap.indent(yaml.safe_dump(config.pop("plugins")), "  ")
    text += f"{yaml.safe_dump(config, sort_keys=False, allow_unicode=True)}plugins:\n{plugins}"
    return {repo / "mkdocs.yml": text.encode(), docs / ".gitkeep": b""}


def _unused(repo: Path, name: str, *, reuses_a_build: bool = False) -> Path:
    """A repository's own docs/ would be published and could fail a strict build, and its site/ be emptied."""
    folders = chain([repo / name], (repo / f"{name}-{number}" for number in count(2)))
    return next(
        folder
        for folder in folders
        if not os.path.lexists(folder) or (reuses_a_build and (folder / SITE_MARKER).is_file())
    )


def _ignore_site(top: Path, site: Path) -> None:
    file, line = site.parent / ".gitignore", f"/{site.name}/".encode()
    is_ours = site.is_relative_to(top) and site.parent.is_dir() and not file.is_symlink()
    if not is_ours or git.is_ignored(top, site / "index.html"):
        return
    before = file.read_bytes() if file.exists() else b""
    if line not in before.splitlines():
        line_end = b"\r\n" if b"\r\n" in before else b"\n"
        with file.open("ab") as stream:
            stream.write(line_end * (before[-1:] not in (b"", b"\n")) + line + line_end)
        click.echo(f"Added the site's folder to {shown(file)}")
