"""`skills-catalog build` and `serve`."""

import gc
import logging
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

from catalog_plugin.cli.arguments import repo_argument
from catalog_plugin.default_site import default_config
from catalog_plugin.errors import CatalogError
from catalog_plugin.options import BASE_VARIABLE, PLUGIN_NAME
from catalog_plugin.output import is_free, refuse_other_files, refuse_sources_inside
from catalog_plugin.project import Project, open_project

_base_option = click.option("--base", metavar="REF", help="Mark what changed since a git ref.")


@contextmanager
def _config_file(project: Project, base: str | None, *, search: bool = True) -> Iterator[str]:
    """The repository's mkdocs.yml, or the built-in set-up in a temporary folder."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)-7s -  %(message)s"))
    logger = logging.getLogger("mkdocs")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    if base:
        os.environ[BASE_VARIABLE] = base
    if project.config_file:
        yield str(project.config_file)
        return
    site_name = re.sub(r"[^\w .+-]", " ", project.root.name) or "Skills"  # themes do not escape it
    config = default_config(site_name)
    plugin = config["plugins"][-1]
    plugin[PLUGIN_NAME]["root"] = str(project.root)
    if not search:
        config["plugins"] = [plugin]
    with tempfile.TemporaryDirectory(prefix="skills-catalog-") as folder:
        Path(folder, "docs").mkdir()
        Path(folder, "mkdocs.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
        yield os.path.join(folder, "mkdocs.yml")


@click.command("build")
@repo_argument
@click.option(
    "-d", "--site-dir", type=click.Path(path_type=Path), help="Where to write. By default REPO/site."
)
@click.option("--strict", is_flag=True, help="Fail on MkDocs's warnings.")
@_base_option
@click.option("--portable", is_flag=True, help="Make links work without a web server, for a downloaded copy.")
def build_command(repo: Path, site_dir: Path | None, strict: bool, base: str | None, portable: bool) -> None:
    """Build the site for REPO."""
    project = open_project(repo)
    if site_dir is None and project.config_file is None:
        site_dir = project.root / ("site" if is_free(project.root / "site") else "skills-site")
    if site_dir:
        refuse_sources_inside(site_dir, project.root, ())
    # Material's search needs a web server.
    with _config_file(project, base, search=not portable) as config_file:
        config = load_config(
            config_file,
            site_dir=str(site_dir.resolve()) if site_dir else None,
            strict=strict or None,
            use_directory_urls=False if portable else None,
        )
        refuse_other_files(Path(config.site_dir))
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    gc.freeze()  # the process is about to end, and need not search the whole site for cycles first


@click.command("serve")
@repo_argument
@click.option("-a", "--dev-addr", metavar="HOST:PORT", help="Where to listen. By default 127.0.0.1:8000.")
@_base_option
def serve_command(repo: Path, dev_addr: str | None, base: str | None) -> None:
    """Serve the site for REPO, and rebuild it on every save."""
    from mkdocs.commands.serve import serve  # the server is slow to import

    with _config_file(open_project(repo), base) as config_file:
        try:
            serve(config_file, dev_addr=dev_addr)
        except OSError as error:
            raise CatalogError(
                f"Cannot serve: {error}. If the port is taken, choose another with -a."
            ) from None
