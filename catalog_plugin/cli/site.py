"""`skills-catalog build` and `serve`."""

import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import click
import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

from catalog_plugin.cli.arguments import base_option, language_option, pass_choice, repo_argument, tell
from catalog_plugin.cli.default_site import default_config
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.git import merge_base
from catalog_plugin.core.options import BASE_VARIABLE, PLUGIN_NAME, REPO_VARIABLE
from catalog_plugin.plugin import SkillsCatalogPlugin
from catalog_plugin.site import output
from catalog_plugin.site.values import Site


def _show_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)-7s -  %(message)s"))
    handler.addFilter(_is_about_the_site)
    logger = logging.getLogger("mkdocs")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)


def _is_about_the_site(record: logging.LogRecord) -> bool:
    """MkDocs's own steps concern the temporary folder, and a failure of the disk gets one line of ours."""
    if record.name != build.__module__:
        return True
    if record.levelno == logging.INFO:
        return not str(record.msg).startswith(("Cleaning site directory", "Building documentation to"))
    return not isinstance(sys.exception(), OSError)


@contextmanager
def _config_file(choice: Choice, base: str | None, language: str | None) -> Iterator[str]:
    """Yields the repository's file, or the built-in set-up in a temporary folder."""
    project = choice.project
    if base:
        merge_base(project.root, base)  # refuse an unknown ref before anything starts
        os.environ.update({BASE_VARIABLE: base, REPO_VARIABLE: str(choice.repo)})
    if project.config_file and language:
        raise CatalogError(
            f"--language is for the built-in set-up. Set `language: {language}` under `theme:` in "
            f"{project.config_file}, so that the theme's own words follow too."
        )
    if project.config_file:
        tell(choice.code_warning)
        yield str(project.config_file)
        return
    site_name = re.sub(r"[^\w .+-]", " ", project.root.name) or "Skills"  # themes do not escape it
    config = default_config(site_name, language, root=str(project.root), exclude=[*project.options.exclude])
    with tempfile.TemporaryDirectory(prefix="skills-catalog-") as folder:
        Path(folder, "docs").mkdir()
        Path(folder, "mkdocs.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
        yield os.path.join(folder, "mkdocs.yml")


site_dir_option = click.option(
    "-d", "--site-dir", type=click.Path(path_type=Path), help="Where to write. By default REPO/site."
)
strict_option = click.option("--strict", is_flag=True, help="Fail on MkDocs's warnings.")


@click.command("build")
@repo_argument
@site_dir_option
@strict_option
@base_option
@click.option("--portable", is_flag=True, help="Make links work without a web server, for a downloaded copy.")
@language_option
@pass_choice
def build_command(choice: Choice, **flags: Any) -> None:
    """Build the site for REPO."""
    build_into(choice, **flags)


def build_into(
    choice: Choice,
    site_dir: Path | None,
    *,
    strict: bool,
    base: str | None,
    portable: bool,
    language: str | None,
    receive: Callable[[Site], None] | None = None,
) -> None:
    """`receive` is given the catalog's part of the site as soon as that is made."""
    _show_log()
    with output.reported_disk_failure():
        if site_dir is None and choice.project.config_file is None:
            site_dir = _default_folder(choice.project.root)
        if site_dir:
            output.refuse_scanned_inside(site_dir, choice.project)
        with _config_file(choice, base, language) as config_file:
            config = load_config(
                config_file,
                site_dir=str(site_dir.resolve()) if site_dir else None,
                strict=strict or None,
                use_directory_urls=False if portable else None,
            )
            if portable:
                _make_portable(config)
            _build_and_replace(config, receive)


def _default_folder(root: Path) -> Path:
    """Never through a link, which a clone could aim anywhere."""
    for folder in (root / "site", root / "skills-site"):
        if output.is_free(folder) and folder.resolve().is_relative_to(root):
            return folder
    raise CatalogError(
        f"Both site and skills-site in {root} hold other files. Name an output folder with -d."
    )


def _build_and_replace(config: MkDocsConfig, receive: Callable[[Site], None] | None) -> None:
    folder = Path(config.site_dir).resolve()
    output.refuse_unusable(folder)
    cast(SkillsCatalogPlugin, config.plugins[PLUGIN_NAME]).stage_for(folder, receive)
    with tempfile.TemporaryDirectory(prefix="skills-catalog-") as scratch:
        built = Path(scratch, "site")
        config.site_dir = str(built)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
        tell(*output.replace_site(built, folder))
    tell(f"The site is in {folder}.")


@click.command("serve")
@repo_argument
@click.option("-a", "--dev-addr", metavar="HOST:PORT", help="Where to listen. By default 127.0.0.1:8000.")
@base_option
@language_option
@pass_choice
def serve_command(choice: Choice, dev_addr: str | None, base: str | None, language: str | None) -> None:
    """Serve the site for REPO, and rebuild it on every save."""
    from mkdocs.commands.serve import serve  # the server is slow to import

    _show_log()
    with _config_file(choice, base, language) as config_file:
        try:
            serve(config_file, dev_addr=dev_addr)
        except OSError as error:
            raise CatalogError(
                f"Cannot serve: {error}. If the port is taken, choose another with -a."
            ) from None


def _make_portable(config: MkDocsConfig) -> None:
    """Turns off what Material needs a web server for. Opened as a file, it would stop all the scripts."""
    if features := config.theme.get("features"):
        config.theme["features"] = [name for name in features if not name.startswith("navigation.instant")]
    config.extra.pop("version", None)
    offline = config.plugins.get("material/offline")
    search = config.plugins.get("material/search")
    if search and not (offline and offline.config["enabled"]):
        search.config["enabled"] = False
        del config.plugins["material/search"]  # the theme asks only whether it is listed
