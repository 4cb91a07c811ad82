"""Chooses the configuration that a command runs with, and from it the folders to scan."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from catalog_plugin.core import git
from catalog_plugin.core.config_file import (
    config_files,
    enabled_plugins,
    host_of,
    is_enabled,
    our_entry,
    read_config,
)
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.exclusions import config_files_around, kept_out_of, may_hold, only_this_path
from catalog_plugin.core.options import PLUGIN_NAME, Options, SourceOptions, parse_options
from catalog_plugin.core.project import Host, Project
from catalog_plugin.core.terminal import shown

_BUILT_IN = "Using no configuration file but the built-in set-up"
_UNLISTED = f"its `plugins` do not list `{PLUGIN_NAME}`."
_DISABLED = f"`{PLUGIN_NAME}` is disabled there, by `enabled: false`."


def configured_project(config_file: Path, options: Options, host: Host, here: Path | None = None) -> Project:
    # `here` lies in the repository that a comparison is about. By default that is the file's.
    root = (config_file.parent / options.root).resolve()
    if not root.is_dir():
        raise CatalogError(f"{config_file}: `root: {options.root}` is not a folder (looked for {root}).")
    site = Project(root, options, config_file, host)
    if not options.sources:
        return site
    roots = _roots(config_file, options.sources)
    sources = (_source(site, config_file.resolve(), folder, roots) for folder in roots)
    return replace(site, root=here or root, sources=tuple(sources))


def other_sources_in(root: Path, roots: Iterable[Path]) -> tuple[str, ...]:
    """Returns the patterns that keep a source inside this one from being scanned twice."""
    inner = (other.relative_to(root).as_posix() for other in roots if root in other.parents)
    return tuple(f"{only_this_path(path)}/" for path in inner)


def _roots(config_file: Path, sources: tuple[SourceOptions, ...]) -> dict[Path, SourceOptions]:
    roots: dict[Path, SourceOptions] = {}
    for source in sources:
        root = (config_file.parent / source.root).resolve()
        if not (root.is_dir() and any(child.name != ".git" for child in root.iterdir())):
            raise CatalogError(
                f"{config_file}: the source `{source.name}` is missing: {root} is "
                f"{'empty' if root.is_dir() else 'not a folder'}. The build fetches nothing, so check "
                f"{source.repo_url or 'the repository'} out there, or correct `root: {source.root}`."
            )
        if (first := roots.setdefault(root, source)) is not source:
            raise CatalogError(
                f"{config_file}: the sources `{first.name}` and `{source.name}` are one folder."
            )
    return roots


def _source(site: Project, site_file: Path, root: Path, roots: dict[Path, SourceOptions]) -> Project:
    source, top = roots[root], git.top_level(root)
    stands_alone = top not in (None, root) and not git.ask(root, "ls-files", "-z")
    # The site's own address and branch are right only for its own repository.
    is_at_home = root == site.root or (top is not None and not stands_alone and top == site.top)
    host = site.host if is_at_home else replace(site.host, repo_url=None, edit_uri=None)
    options = replace(
        site.options,
        root=source.root,
        sources=(),
        include=(*site.options.include, *source.include),
        exclude=(
            *kept_out_of(root, (file for file in config_files_around(root) if file.resolve() != site_file)),
            *site.options.exclude,
            *source.exclude,
            *other_sources_in(root, roots),
        ),
    )
    return replace(
        site,
        root=root,
        options=options,
        host=replace(host, repo_url=source.repo_url or host.repo_url),
        name=source.name,
        branch=source.branch,
        stands_alone=stands_alone,
    )


class Choice(NamedTuple):
    repo: Path
    project: Project
    notes: Sequence[str]
    """Which file is in force, and why no other is."""
    isolated: bool = False
    code_warning: str = ""
    """For the commands that hand the file to MkDocs."""


def choose(repo: Path, config_file: Path | None = None, *, isolated: bool = False) -> Choice:
    if not repo.is_dir():
        raise CatalogError(f"{repo} is not a folder. Name the repository that holds the skills.")
    repo = repo.resolve()
    if isolated:
        exclude = kept_out_of(repo, config_files_around(repo))
        notes = [f"{_BUILT_IN}, as --isolated asks."]
        notes += ["What the repository's configuration excludes is still left out."] if exclude else []
        return Choice(repo, _built_in(repo, exclude), notes, isolated=True)
    files = [_named_file(repo, config_file)] if config_file else config_files(repo)
    notes = []
    for position, file in enumerate(files):
        config = read_config(file)
        written = our_entry(file, config)
        if written is not None and is_enabled(written):
            notes += map(_how_to_use, files[position + 1 :])
            return _configured(repo, file, config, written, notes)
        if config_file:
            raise CatalogError(f"{file} does not enable `{PLUGIN_NAME}`. List it under `plugins:`.")
        notes.append(f"{shown(file)} is not used: {_UNLISTED if written is None else _DISABLED}")
    # What a file excludes holds all the same, lest it be published. Those in the folder come first.
    exclude = ()
    for file in dict.fromkeys([*files, *config_files_around(repo)]):
        patterns = kept_out_of(repo, [file])
        exclude += patterns
        if file not in files and (patterns or may_hold(file, PLUGIN_NAME)):
            notes.append(_how_to_use(file))
        if patterns:
            notes.append(f"Of the options in {shown(file)}, only `exclude` is honoured.")
    first = f"{_BUILT_IN}." if notes else f"{_BUILT_IN}: found no mkdocs.yml or properdocs.yml."
    return Choice(repo, _built_in(repo, exclude), [first, *notes])


def _how_to_use(file: Path) -> str:
    return f"{shown(file)} is not used. To use it, add `--config-file {shown(file)}`."


def _built_in(repo: Path, exclude: tuple[str, ...]) -> Project:
    return Project(repo, Options(url_prefix="", exclude=exclude))  # the built-in site is the catalog alone


def _named_file(repo: Path, written: Path) -> Path:
    for file in (written, repo / written):
        if file.is_file():
            return file.parent.resolve() / file.name
    raise CatalogError(f"--config-file: there is no file {written}, from here or from {repo}.")


def _configured(repo: Path, file: Path, config: dict[str, Any], written: object, notes: list[str]) -> Choice:
    try:
        options = parse_options(written)
    except CatalogError as error:
        raise CatalogError(f"{file}: {error}") from None
    project, using = configured_project(file, options, host_of(file, config), repo), f"Using {shown(file)}"
    if project.sources:
        using += f", with the sources {', '.join(source.name for source in project.sources)}"
    elif project.root != repo:
        using += f", whose `root` scans {shown(project.root)}"
    return Choice(repo, project, [f"{using}.", *notes], code_warning=_code_warning(config))


def _code_warning(config: dict[str, Any]) -> str:
    written = config.get("hooks")
    hooks = ", ".join(map(str, written if isinstance(written, list) else ()))
    plugins = ", ".join(name for name in enabled_plugins(config) if name != PLUGIN_NAME)
    return (
        f"MkDocs will run the code that this file names (hooks: {hooks or 'none'}; other plugins: "
        f"{plugins or 'none'}). For a repository that you do not trust, add --isolated."
    )
