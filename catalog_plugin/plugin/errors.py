"""The catalog's errors, in the form that MkDocs prints without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from mkdocs.exceptions import PluginError

from catalog_plugin.errors import CatalogError
from catalog_plugin.options import PLUGIN_NAME


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except CatalogError as error:
        raise PluginError(f"{PLUGIN_NAME}: {error}") from None
