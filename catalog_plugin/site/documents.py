"""Which of the repository's files get a page, and their text."""

from collections.abc import Mapping
from dataclasses import dataclass

from catalog_plugin.analysis import addresses
from catalog_plugin.client.secrets import may_hold_secrets
from catalog_plugin.model import Catalog, Skill, SupportFile
from catalog_plugin.scan import clutter
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.tree import Tree, UnreadableError
from catalog_plugin.site.bodies import Document


@dataclass(frozen=True)
class Supporting:
    file: SupportFile
    skill: Skill


def collect(
    catalog: Catalog, supporting_texts: Mapping[str, str]
) -> tuple[dict[str, Document], list[Supporting]]:
    documents = {
        entry.path: Document(entry.page, entry.source.readable_body, entry.source.body_line)
        for entry in reversed(catalog.entries)
    }
    pages = addresses.Addresses(
        (*(entry.page for entry in catalog.entries), *(p.page for p in catalog.plugins))
    )
    supporting = []
    for skill in catalog.skills:
        for file in skill.files:
            if file.path in supporting_texts and file.path not in documents and file.tokens is not None:
                page = pages.claim(
                    addresses.below(catalog.repository, addresses.page_of(file.path)), file.path
                )
                documents[file.path] = Document(page, supporting_texts[file.path])
                supporting.append(Supporting(file, skill))
    return documents, supporting


def add_sources(documents: dict[str, Document], catalog: Catalog, tree: Tree) -> list[str]:
    """Gives a page to each script and other text file, and returns their paths."""
    scripts = {path for path in catalog.script_paths if not clutter.is_hidden(path)}
    supporting = {
        file.path for skill in catalog.skills for file in skill.files if file.kind in ("script", "text")
    }
    pages = addresses.Addresses((*(d.page for d in documents.values()), *(p.page for p in catalog.plugins)))
    added = []
    for path in sorted((scripts | supporting) - documents.keys()):
        try:
            data = tree.read(path)
        except UnreadableError:
            continue  # its skill's page lists it as not counted
        text = "" if 0 in data else readable_text(data)
        if text and not (path.endswith(".json") and may_hold_secrets(text)):
            documents[path] = Document(
                pages.claim(addresses.below(catalog.repository, addresses.mirror(path)), path), text
            )
            added.append(path)
    return added
