"""Which of the repository's files get a page, and their text."""

import re
from dataclasses import dataclass

from catalog_plugin.analysis import addresses
from catalog_plugin.model import Catalog, Skill, SupportFile
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.tree import Tree, UnreadableError
from catalog_plugin.site.bodies import Document

_FRONTMATTER = re.compile(r"---\n([\w-]+:.*?\n)---\n", re.DOTALL)


@dataclass(frozen=True)
class Supporting:
    file: SupportFile
    skill: Skill


def collect(
    catalog: Catalog, tree: Tree, *, supporting_pages: bool
) -> tuple[dict[str, Document], list[Supporting]]:
    documents = {
        entry.path: Document(entry.page, entry.source.readable_body, entry.source.body_line)
        for entry in reversed(catalog.entries)
    }
    pages = addresses.Addresses(
        (*(entry.page for entry in catalog.entries), *(p.page for p in catalog.plugins))
    )
    supporting = []
    for skill in catalog.skills if supporting_pages else ():
        for file in skill.files:
            if file.kind != "markdown" or file.path in documents or file.tokens is None:
                continue
            try:
                text = readable_text(tree.read(file.path))
            except UnreadableError:
                continue  # it changed since the scan, which reports such files
            if found := _FRONTMATTER.match(text):
                text = f"~~~~yaml\n{found[1]}~~~~\n{text[found.end() :]}"
            documents[file.path] = Document(pages.claim(addresses.page_of(file.path), file.path), text)
            supporting.append(Supporting(file, skill))
    return documents, supporting
