"""Works out what a build wrote into a folder whose marker lists no files, from the site's own indexes."""

import json
import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from catalog_plugin.site.output.record import digest, own_file

_SEARCH_INDEX, _CATALOG = "search/search_index.json", "catalog.json"
_ASSETS = "catalog-assets/"
_ADDRESS = re.compile(r'\b(?:href|src)="?([^"#?:\s>]+)')
_MALFORMED = (OSError, ValueError, LookupError, TypeError)


def inferred_record(folder: Path, now_written: Collection[str]) -> dict[str, str]:
    """A page counts if the site leads to it and it loads our stylesheet. In doubt, a file is not ours."""
    ours: dict[str, str] = {}
    pending = ["index.html", "404.html", *(name for name in now_written if name.endswith(".html"))]
    for name, list_keys, key in (
        (_SEARCH_INDEX, ("docs",), "location"),
        (_CATALOG, ("skills", "agents", "plugins"), "url"),
    ):
        with suppress(*_MALFORMED):
            data = (folder / name).read_bytes()
            index = json.loads(data)
            pending += [
                unquote(item[key] or "").partition("#")[0] for items in list_keys for item in index[items]
            ]
            ours[name] = digest(data)
    seen = set()
    while pending:
        name = posixpath.normpath(pending.pop())
        if name in seen:
            continue
        seen.add(name)
        if (file := own_file(folder, name)) is None:
            pending += [] if name.endswith(".html") else [f"{name}/index.html"]
        elif f"/{_ASSETS}" in f"/{name}":
            ours[name] = digest(file.read_bytes())
        elif name.endswith(".html") and f"{_ASSETS}catalog.css".encode() in (data := file.read_bytes()):
            ours[name] = digest(data)
            links = _ADDRESS.findall(data.decode(errors="replace"))
            pending += {posixpath.join(posixpath.dirname(name), unquote(link)) for link in links}
    if not any(name.endswith(".html") for name in ours):
        return {}
    # The same set-up wrote the same theme files and sitemap then, and nothing in the site lists those.
    for name in now_written:
        if not name.endswith(".html") and (file := own_file(folder, name)):
            ours[name] = digest(file.read_bytes())
    return ours
