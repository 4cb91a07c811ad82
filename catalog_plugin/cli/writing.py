"""What `build` and `export` share when they fill an output folder."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catalog_plugin.cli.arguments import tell
from catalog_plugin.site.output.replacing import replace_site
from catalog_plugin.support.errors import CatalogError

_MOST_NAMED = 5


@contextmanager
def reported_disk_failure() -> Iterator[None]:
    """A cancelled job also cleans up, as Ctrl-C does."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except OSError as error:
        place = f" ({error.filename2 or error.filename})" if error.filename else ""
        raise CatalogError(
            f"Cannot build the site: {error.strerror or error}{place}. The output folder is as it was."
        ) from None
    finally:
        signal.signal(signal.SIGTERM, previous)


def put_in_place(built: Path, folder: Path) -> None:
    edited = replace_site(built, folder)
    tell(
        *(
            f"Replaced {name}, which was edited after the last build."
            for name in edited.replaced[:_MOST_NAMED]
        )
    )
    tell(*(f"Kept {name}: it left the site, but was edited after the last build." for name in edited.kept))
