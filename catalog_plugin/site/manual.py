"""The pages that ship with the package: decision guides and rules."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import Path

from markupsafe import Markup

from catalog_plugin.markdown.fragment import Fragment, Heading, Reference, render
from catalog_plugin.site.bodies import fill, opening_tag
from catalog_plugin.site.links import Links

GUIDE_FILES = Path(__file__).with_name("guides")

# A line such as `<!-- examples: candidates -->` stands for a template, which shows the reader's catalog.
_SLOT = re.compile(r"^<!-- ([\w-]+)(?:: ([\w-]+))? -->$", re.MULTILINE)
_rendered = cache(render)


def read_guide(name: str) -> tuple[str, str, str]:
    """Its title, its first paragraph, and all its text below the title."""
    title, _, text = (GUIDE_FILES / f"{name}.md").read_text(encoding="utf-8").partition("\n\n")
    return title.removeprefix("# "), " ".join(text.partition("\n\n")[0].split()), text


def own_html(text: str, links: Links, slot: Callable[[str, str], str]) -> tuple[Markup, list[Heading]]:
    """The HTML and the headings of a guide or rule."""
    pieces = _SLOT.split(text)
    html, fragments = [], list[Fragment]()
    for index in range(0, len(pieces), 3):
        # Line anchors must not repeat between the pieces.
        fragments.append(_rendered(pieces[index], 1 + "".join(pieces[:index:3]).count("\n")))
        html.append(str(fill(fragments[-1], lambda reference: _resolve(reference, links))))
        if index + 1 < len(pieces):
            html.append(slot(pieces[index + 1], pieces[index + 2]))
    headings = [heading for fragment in fragments for heading in fragment.headings]
    return Markup("".join(html)), headings


def _resolve(reference: Reference, links: Links) -> str:
    if reference.kind == "code":
        return f"<code>{escape(reference.target)}</code>"
    scheme, _, name = reference.target.partition(":")
    href = {"guide": links.guide, "rule": links.rule, "page": links.page}[scheme](name)
    return opening_tag(href) if href else '<a class="sc-unlinked">'
