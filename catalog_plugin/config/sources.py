"""From a configuration file's options to the folders to scan: one `root`, or each of `sources`."""

import re
from dataclasses import replace
from pathlib import Path

from catalog_plugin import git
from catalog_plugin.config.file import config_files, our_entry, read_config
from catalog_plugin.config.options import PLUGIN_NAME, Options, SourceOptions, parse_options
from catalog_plugin.config.project import Host, Project
from catalog_plugin.git.worktree import tracks_anything
from catalog_plugin.support.errors import CatalogError

_GLOB_CHARACTER = re.compile(r"[\\*?\[\] ]")


def configured_project(config_file: Path, options: Options, host: Host, here: Path | None = None) -> Project:
    """`here` lies in the repository that a comparison is about. By default that is the file's."""
    root = (config_file.parent / options.root).resolve()
    if not root.is_dir():
        raise CatalogError(f"{config_file}: `root: {options.root}` is not a folder (looked for {root}).")
    site = Project(root, options, config_file, host)
    if not options.sources:
        return site
    roots = _roots(config_file, options.sources)
    sources = (_source(site, source, own, roots) for own, source in roots.items())
    return replace(site, root=here or root, sources=tuple(sources))


def only_this_path(path: str) -> str:
    """As a pattern for `exclude`."""
    return "/" + _GLOB_CHARACTER.sub(r"\\\g<0>", path)


def exclusions_for(folder: Path, file: Path, written: object) -> tuple[str, ...]:
    """What a configuration file that is not in force would keep out of this same folder."""
    if not isinstance(written, dict):
        return ()
    options = parse_options({name: written.get(name) for name in ("root", "sources", "exclude")})
    return scanned_by(options, file).get(folder, ())


def scanned_by(options: Options, file: Path) -> dict[Path, tuple[str, ...]]:
    """Each folder, with what the file excludes from it."""
    scanned = [(source.root, source.exclude) for source in options.sources] or [(options.root, ())]
    return {(file.parent / root).resolve(): (*options.exclude, *own) for root, own in scanned}


def _roots(config_file: Path, sources: tuple[SourceOptions, ...]) -> dict[Path, SourceOptions]:
    roots: dict[Path, SourceOptions] = {}
    for source in sources:
        root = (config_file.parent / source.root).resolve()
        if not (root.is_dir() and any(root.iterdir())):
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


def _source(site: Project, source: SourceOptions, root: Path, roots: dict[Path, SourceOptions]) -> Project:
    top = git.top_level(root)
    stands_alone = top not in (None, root) and not tracks_anything(root)
    # The site's own address and branch are right only for its own repository.
    is_at_home = root == site.root or (top is not None and not stands_alone and top == site.top)
    host = site.host if is_at_home else replace(site.host, repo_url=None, edit_uri=None)
    inner = (other.relative_to(root).as_posix() for other in roots if root in other.parents)
    options = replace(
        site.options,
        root=source.root,
        sources=(),
        include=(*site.options.include, *source.include),
        exclude=(
            *_own_exclusions(root, site),
            *site.options.exclude,
            *source.exclude,
            *(f"{only_this_path(path)}/" for path in inner),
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


def _own_exclusions(root: Path, site: Project) -> list[str]:
    """What a repository keeps out of its own handbook stays out of this one."""
    patterns: list[str] = []
    for file in config_files(root) if root != site.root else ():
        try:
            patterns += exclusions_for(root, file, our_entry(file, read_config(file)))
        except CatalogError as error:
            # A fault in a file that is not in force stops nothing, unless private pages could get out.
            if _may_exclude(file):
                raise CatalogError(f"Cannot tell what {root} keeps out of its handbook. {error}") from None
    return patterns


def _may_exclude(file: Path) -> bool:
    try:
        text = file.read_bytes()
    except OSError:
        return True
    return PLUGIN_NAME.encode() in text and b"exclude" in text
