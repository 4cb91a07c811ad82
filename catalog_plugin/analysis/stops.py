"""Where each of a skill's destinations leads."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from catalog_plugin.analysis import written_paths
from catalog_plugin.analysis.destinations import Destination
from catalog_plugin.analysis.references.calls import Calls
from catalog_plugin.client import claude_code
from catalog_plugin.model import Call, key_of
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import is_within


class Stop(NamedTuple):
    destination: Destination
    call: Call | None
    path: str | None
    """Of a file that is read. A stop has this or a call."""
    skill: Named | None
    """Set where a skill is called, or its file is read."""


def stops_of(
    skill: Named, destinations: Iterable[Destination], scan: Scan, calls: Calls, skills: Mapping[str, Named]
) -> list[Stop]:
    """Returns one for each target, those of every run first. `skills` holds all repositories', by key."""
    stops: dict[object, Stop] = {}
    for stop in sorted(_found(skill, destinations, scan, calls, skills), key=_is_optional):
        if not stop.skill or stop.skill.key != skill.key:
            stops.setdefault((stop.call.key or stop.call.name,) if stop.call else stop.path, stop)
    return list(stops.values())


def _is_optional(stop: Stop) -> bool:
    return not stop.destination.always


def _found(
    skill: Named, destinations: Iterable[Destination], scan: Scan, calls: Calls, skills: Mapping[str, Named]
) -> Iterator[Stop]:
    for destination in destinations:
        if not isinstance(destination.target, str):
            if call := calls.made_by(destination.target, skill):
                yield Stop(
                    destination, call, None, skills.get(call.key or "") if call.kind == "skill" else None
                )
        elif path := _file(destination.target, skill, scan, skills):
            yield Stop(destination, None, path, skills.get(key_of(scan.repository, path)))


def _file(written: str, skill: Named, scan: Scan, skills: Mapping[str, Named]) -> str | None:
    """One that comes with the skill. A bare `README.md` is the user's, and no instruction."""
    path, plugin_root = skill.source.path, skill.plugin_root
    own = {file.path for file in scan.support.get(path, ())}
    is_shared = written.startswith(("../", claude_code.PLUGIN_ROOT_VARIABLE, claude_code.PROJECT_FOLDER))
    for place in written_paths.candidates(written, path, posixpath.dirname(path), plugin_root):
        if place in own or (key_of(scan.repository, place) in skills and "/" in written):
            return place
        is_in_plugin = "/" in written and plugin_root and is_within(place, plugin_root)
        if (is_shared or is_in_plugin) and (found := scan.public_file(place)):
            return found
    return next((place for place in sorted(own) if place.endswith(f"/{written}")), None)
