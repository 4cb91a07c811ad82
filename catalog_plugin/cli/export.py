"""`skills-catalog export`."""

import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from catalog_plugin.check import report
from catalog_plugin.cli.arguments import base_option, language_option, pass_choice, repo_argument, tell
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.config_file import config_files, host_of, read_config
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.project import Project
from catalog_plugin.core.terminal import shown
from catalog_plugin.pipeline import build_site
from catalog_plugin.scan import installer
from catalog_plugin.scan.report import scan_notes
from catalog_plugin.site import output
from catalog_plugin.site.plain_pages import plain_files
from catalog_plugin.site.values import CATALOG_JSON, LLMS_TXT, Site, SiteFile

_ZENSICAL_FILE = "zensical.toml"


def _exported_to(project: Project, folder: Path, language: str | None) -> tuple[Project, Path | None]:
    """Returns the project with the addresses that it has there, and the site's file if one is found."""
    site_file, site, prefix = None, replace(project.host, site_url=None), ""
    files = (file for above in folder.parents for file in (above / _ZENSICAL_FILE, *config_files(above)))
    for file in filter(Path.is_file, (*files, *filter(None, [project.config_file]))):
        found = host_of(file, _read(file))
        if found.docs_folder and folder.is_relative_to(found.docs_folder):
            site_file, site, prefix = file, found, "/".join(folder.relative_to(found.docs_folder).parts)
            break
    host = replace(
        project.host,
        directory_urls=site.directory_urls,
        mermaid=site.mermaid,
        site_url=site.site_url,
        language=language or site.language,
    )
    return replace(project, host=host, options=replace(project.options, url_prefix=prefix)), site_file


def _read(file: Path) -> dict[str, Any]:
    if file.name != _ZENSICAL_FILE:
        return read_config(file)
    try:
        config = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        return dict(config.get("project", config))
    except (OSError, ValueError, TypeError) as error:
        raise CatalogError(f"Cannot read {file}: {error}") from None


@click.command("export")
@repo_argument
@click.option(
    "-d",
    "--directory",
    metavar="DIR",
    required=True,
    type=click.Path(path_type=Path),
    help="Where to write: a folder in the site's docs folder, such as docs/catalog.",
)
@base_option
@language_option
@pass_choice
def export_command(choice: Choice, directory: Path, base: str | None, language: str | None) -> None:
    """Write the site as plain pages, for Zensical or for MkDocs without the plugin."""
    folder = directory.resolve()
    output.refuse_unusable(folder, may_hold_others=True)
    project, site_file = _exported_to(choice.project, folder, language)
    site = build_site(project, base)
    output.refuse_scanned_inside(folder, project, site.catalog)
    tell(*scan_notes(site.catalog.parts), *site.notes, report.tally(site.catalog))
    if failure := report.failure(site.catalog, project.options.fail_on):
        raise click.ClickException(failure)
    with output.reported_disk_failure(), tempfile.TemporaryDirectory(prefix="skills-catalog-") as scratch:
        built = Path(scratch, "pages")
        for file in _files(site, project, folder):
            (built / file.name).parent.mkdir(parents=True, exist_ok=True)
            (built / file.name).write_bytes(file.read())
        tell(*output.replace_site(built, folder))
    if site_file:
        tell(
            f"The pages are in {shown(folder)}. In the `nav` of {shown(site_file)}, list these and no others:"
        )
        click.echo("\n".join(map(project.source_uri, (*site.navigation, *site.guides[:1]))))
    else:
        tell(f"The pages are in {shown(folder)}, which is in the docs folder of no site that was found.")
    if site.installer_index:
        tell(
            f"Generators drop hidden folders. For `npx skills add`, copy {shown(folder / '.well-known')} "
            "into the top folder of the built site, after every build."
        )


def _files(site: Site, project: Project, folder: Path) -> Iterator[SiteFile]:
    yield from plain_files(site)
    yield SiteFile(CATALOG_JSON, site.catalog_json)
    if site.installer_index:
        yield SiteFile(installer.INDEX_FILE, site.installer_index)
    prefix = project.file_url("")
    docs = folder.parents[prefix.count("/") - 1] if prefix else folder
    if not output.is_foreign(docs, LLMS_TXT) and not output.is_foreign(folder, LLMS_TXT):
        yield SiteFile(LLMS_TXT, site.llms_txt(prefix).encode())
