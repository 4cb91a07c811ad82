"""When each file was last committed."""

from collections.abc import Collection
from pathlib import Path

from catalog_plugin.git.runner import ask

_MOST_PLACES = 200
_LOG = (
    "log",
    "-z",
    "--format=/%cs",
    "--name-only",
    "--relative",
    "--no-renames",
    "--no-show-signature",
    "--",
)


def last_changes(folder: Path, places: Collection[str]) -> dict[str, str]:
    """ISO dates by path. A shallow clone gives none, since its oldest commit seems to add every file."""
    if not places or ask(folder, "rev-parse", "--is-shallow-repository") != "false":
        return {}
    is_too_wide = len(places) > _MOST_PLACES or "" in places
    pathspecs = ["."] if is_too_wide else [f":(literal){place}" for place in sorted(places)]
    dates: dict[str, str] = {}
    date = ""
    for record in (ask(folder, *_LOG, *pathspecs) or "").split("\0"):
        if record.startswith("/"):  # no path does
            date = record[1:]
        else:
            dates.setdefault(record.removeprefix("\n"), date)
    return dates
