"""The catalog's errors and findings, in MkDocs's log."""

from collections.abc import Iterator
from contextlib import contextmanager

from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger

from catalog_plugin.config.options import PLUGIN_NAME, Options
from catalog_plugin.report import findings
from catalog_plugin.report.configuration import scan_notes
from catalog_plugin.report.terminal import one_line
from catalog_plugin.site.values import Site
from catalog_plugin.support.errors import CatalogError

log = get_plugin_logger(PLUGIN_NAME)


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except CatalogError as error:
        raise PluginError(f"{PLUGIN_NAME}: {error}") from None


def report(site: Site, options: Options, *, stop: bool) -> None:
    """As `info`, because `--strict` fails on warnings and only `fail_on` may fail a build."""
    catalog = site.catalog
    for note in (*scan_notes(catalog.checkups), *site.notes):
        log.info(one_line(note))
    failing = findings.at_or_above(catalog.findings, options.fail_on) if options.fail_on else []
    for finding in failing or findings.at_or_above(catalog.findings, "warning"):
        log.info(findings.finding_line(finding))
    log.info(findings.tally(catalog))
    if stop and (failure := findings.failure(catalog, options.fail_on)):
        raise PluginError(f"{PLUGIN_NAME}: {failure}")
