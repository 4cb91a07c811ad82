"""What a marketplace.json offers, and what in it stops an installation."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from catalog_plugin.claude import claude_code, fields, schemas
from catalog_plugin.claude.schemas import name_in
from catalog_plugin.claude.shapes import Fault, Record
from catalog_plugin.claude.structured_files import Change, Trail, items_in, one_or_more, said_once
from catalog_plugin.core import remotes
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.project import Project
from catalog_plugin.core.source import Fields
from catalog_plugin.scan.json_file import JsonFile, JsonReader
from catalog_plugin.scan.tree import is_within, join

_REFUSED = "Claude Code refuses the whole marketplace"


class Manifest(NamedTuple):
    """A plugin.json, or one entry of a marketplace."""

    file: JsonFile
    data: Fields
    trail: Trail = ()

    def stop(self, fault: Fault, effect: str = "the plugin does not install") -> Problem:
        """Returns the fault as a problem. Its trail starts at the top of the file."""
        keys = (step for step in fault.trail[len(self.trail) :] if isinstance(step, str))
        subject = " ".join([name_in(self.data), *keys] if self.trail else keys)
        return fault.in_(self.file, effect, subject)

    def at(self, key: str) -> Trail:
        return (*self.trail, key)

    def items(self, key: str) -> list[tuple[Trail, object]]:
        """Returns the values of a key that takes one or a list, each with its trail."""
        value, at = self.data.get(key, []), self.at(key)
        if key == "commands" and isinstance(value, dict):
            commands = ((name, fields.mapping(command)) for name, command in value.items())
            return [((*at, name), item.get("source")) for name, item in commands if "content" not in item]
        return one_or_more(value, at)

    def paths(self, key: str, ending: str = "") -> list[tuple[Trail, str]]:
        return [(at, item) for at, item in self.items(key) if isinstance(item, str) and item.endswith(ending)]

    def slips(self, record: Record) -> list[Problem]:
        return [self.stop(fault, "it does nothing") for fault in record.slips(self.data, self.trail)]


def entries_in(marketplace: JsonFile) -> Iterator[Manifest]:
    for trail, entry in items_in(marketplace.data.get("plugins"), ("plugins",)):
        yield Manifest(marketplace, fields.mapping(entry), trail)


@dataclass(eq=False)
class Offer:
    """An entry of a marketplace, with the place that its source leads to."""

    entry: Manifest
    name: str
    marketplace: str
    folder: str
    """The marketplace's."""
    stopped_by: tuple[Problem, ...]
    root: str | None = None
    """None for a remote plugin, and where the source leads nowhere."""
    remote: str | None = None
    shares_root: bool = False


def offers_in(reader: JsonReader, folder: str, project: Project) -> list[Offer]:
    file = reader.read(join(folder, claude_code.MARKETPLACE_MANIFEST))
    if file is None or not (file.usable or file.data):
        return []
    whole = Manifest(file, file.data)
    faults = (*schemas.MARKETPLACE(file.data, ()), *_reserved_name(reader, file, project))
    refusals = [whole.stop(fault, _REFUSED) for fault in faults]
    reader.problems += refusals
    stops = (*(() if file.usable else file.problems), *refusals)
    offers, names, slips = [], set(), whole.slips(schemas.MARKETPLACE)
    for number, entry in enumerate(entries_in(file), 1):
        if not (name := name_in(entry.data)):
            message = f"Plugin entry {number} has no `name`, so it cannot be installed."
            fix = "Make it an object with a `name` and a `source`."
            reader.report("invalid-manifest", file, entry.trail, message, fix, "plugins")
            continue
        slips += entry.slips(schemas.ENTRY)
        offers.append(Offer(entry, name, name_in(file.data), folder, stops))
        _examine(reader, offers[-1], is_repeat=name in names)
        names.add(name)
    reader.problems += said_once(slips)
    sharing = Counter(offer.root for offer in offers)
    for offer in offers:
        offer.shares_root = sharing[offer.root] > 1
    return offers


def _reserved_name(reader: JsonReader, file: JsonFile, project: Project) -> Iterator[Fault]:
    name, owner = name_in(file.data), claude_code.OFFICIAL_OWNER
    if not schemas.is_reserved(name):
        return
    cause, fix = f"The name `{name}` is reserved for `{owner}` on GitHub", "Choose another name."
    if (address := remotes.address_of(project)) is None:
        message = f"{cause}. From anywhere else {_REFUSED}; this repository's remote is unknown."
        reader.report("reserved-marketplace-name", file, ("name",), message, fix, "name")
    elif not (remotes.github_name(address) or "").lower().startswith(f"{owner}/"):
        yield Fault(("name",), cause, fix)


def _examine(reader: JsonReader, offer: Offer, *, is_repeat: bool) -> None:
    """Fills in where its source leads, and what stops it."""
    entry, name = offer.entry, offer.name
    source, at = entry.data.get("source"), entry.at("source")
    faults: list[Fault | Problem] = list(schemas.ENTRY(entry.data, entry.trail))
    if is_repeat:
        cause = f"An earlier entry is named `{name}` too"
        faults.append(Fault(entry.at("name"), cause, "Rename one of them."))
    if isinstance(source, dict):
        where = next(filter(None, map(source.get, ("repo", "url", "package", "source"))), "elsewhere")
        unusable = list(schemas.REMOTE_SOURCE(source, at))
        offer.remote = None if unusable else fields.text(where)
        faults += unusable
    elif isinstance(source, str) and source:
        offer.root, fault = _root(reader, offer, source)
        faults += [fault] if fault else []
    else:
        faults.append(Fault(at, "The entry has no `source`", "Add one, such as `./plugins/NAME`."))
    stops = [entry.stop(item, f"`{name}` does not install") for item in faults if isinstance(item, Fault)]
    reader.problems += stops
    offer.stopped_by += (*stops, *(item for item in faults if isinstance(item, Problem)))


def _root(reader: JsonReader, offer: Offer, source: str) -> tuple[str | None, Fault | Problem | None]:
    """Returns the folder that a local source means, and what stops it. A problem is reported already."""
    file, tree, folder = offer.entry.file, reader.tree, offer.folder
    at = offer.entry.at("source")
    base = fields.text(fields.mapping(file.data.get("metadata")).get("pluginRoot"))
    is_relative = source == "." or source.startswith("./")
    below_base = tree.find(posixpath.join(folder, base, source))
    direct = tree.find(posixpath.join(folder, source))
    meant = next((node for node in (direct, below_base) if node.kind == "folder"), None)
    leads_astray = not is_relative or ".." in source.split("/") or (meant and meant is not direct)
    if base and not is_relative and "/" not in source:
        folder = posixpath.join(folder, base)
    elif leads_astray and direct.kind != "outside":  # That gets a finding of another rule below.
        cause = f"The source `{source}` is not a path that starts with `./` and leads straight down"
        if meant and is_within(meant.path, folder):
            path = f"./{meant.path[len(folder) :].lstrip('/')}"
            return meant.path, Fault(at, cause, f"Write `{path}`.", change=Change(at, "value", path))
        fix = 'Name a folder below it, or write `{"source": "github", "repo": "OWNER/REPO"}`.'
        return meant.path if meant else None, Fault(at, cause, fix)
    node = reader.named_path(file, at, folder, source)
    if isinstance(node, Problem):
        return None, node
    if node.kind != "folder":
        return None, Fault(at, f"The source `{source}` is a file", "Name the plugin's folder.")
    return node.path, None
