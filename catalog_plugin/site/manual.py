"""The pages that ship with the package: the guides, with their chooser, and the rules."""

import re
from collections.abc import Iterator
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import BinaryIO

from markupsafe import Markup

from catalog_plugin.check.registry import RULE_NAMES, Rule, rule
from catalog_plugin.core.language import Language
from catalog_plugin.core.messages import Message, translated
from catalog_plugin.core.options import GUIDES, Options
from catalog_plugin.site.bodies import fill, opening_tag
from catalog_plugin.site.fragment import Reference, render, slug
from catalog_plugin.site.links import Links
from catalog_plugin.site.pages import GUIDE_LIST, RULE_LIST
from catalog_plugin.site.search import OTHER_RANK, Findable
from catalog_plugin.site.templating import Templates
from catalog_plugin.site.values import SitePage, packed

_GUIDE_FILES = Path(__file__).with_name("guides")
_STARTERS = Path(__file__).with_name("starters")

# A line such as `<!-- examples: heaviest -->` stands for a template, which shows the reader's catalog.
# It is found after rendering, which shows markup as text.
_SLOT = re.compile(r"<p [^<>]*>&lt;!-- ([\w-]+)(?:: ([\w-]+))? --&gt;</p>")
# Each other line of a guide is one message, without the mark of a heading or a list. Examples are not.
_LINE = re.compile(r"^```(?s:.*?)^```$|^(?:<!--|\| -|`[^`]*`:$).*|^(#+ |- |\d+\. |)(.+)", re.MULTILINE)
_ALERT_TITLE = re.compile(r'(?<=<p class="sc-alert-title">)\w+')
_ANCHOR = re.compile(r'(?:(?<= id=")|(?<= href="#))[^"]+')
_rendered = cache(render)


def read_guide(name: str) -> tuple[str, str, str]:
    """Returns its title, its first paragraph, and all its text below the title."""
    title, _, text = (_GUIDE_FILES / f"{name}.md").read_text(encoding="utf-8").partition("\n\n")
    return Message((title.removeprefix("# "),), {}), Message((text.partition("\n")[0],), {}), text


def guide_messages(
    file: BinaryIO, *_: object, **options: object
) -> Iterator[tuple[int, None, str, list[str]]]:
    """Yields what there is to translate, as an extractor of Babel's does."""
    yield from ((0, None, line[2], []) for line in _LINE.finditer(file.read().decode()) if line[2])


def _translated(markdown: str, language: Language) -> str:
    return _LINE.sub(lambda line: line[1] + language.words.gettext(line[2]) if line[2] else line[0], markdown)


def guides_in_use(options: Options) -> dict[str, tuple[str, str, str]]:
    return {name: read_guide(name) for name in GUIDES if options.guides.get(name) is not False}


def manual_pages(templates: Templates, options: Options, index: list[Findable]) -> Iterator[SitePage]:
    if guides_in_use(options):
        starters = {file.stem: file.read_text(encoding="utf-8").rstrip() for file in _STARTERS.glob("*.md")}
        yield GUIDE_LIST.page(templates, starters=starters)
    yield from (_guide_page(name, templates, index) for name in GUIDES if name not in options.guides)
    yield RULE_LIST.page(templates)
    yield from (_rule_page(rule(name), templates) for name in RULE_NAMES)


def _guide_page(name: str, templates: Templates, index: list[Findable]) -> SitePage:
    title, summary, text = read_guide(name)
    address, language = f"guides/{name}", templates.language
    links, fragment = templates.links_from(address), _rendered(_translated(text, language))
    # A heading keeps its English anchor, so that a link to it works in every language.
    english = (slug(line[2]) for line in _LINE.finditer(text) if line[0].startswith("#"))
    anchors = dict(zip((heading.anchor for heading in fragment.headings), english, strict=True))
    body = _ANCHOR.sub(
        lambda found: anchors.get(found[0], found[0]), fill(fragment, partial(_resolve, links))
    )
    # The guides' alerts are notes and warnings, whose titles are also the names of severities.
    body = _ALERT_TITLE.sub(lambda word: escape(language.words.gettext(word[0])), body)
    body = _SLOT.sub(lambda slot: templates.html(f"guides/{slot[1]}.html", links, argument=slot[2]), body)
    title, summary = translated(title, language), translated(summary, language).replace("`", "")
    index.append(
        Findable((title,), templates.href(address), "guide", summary, OTHER_RANK, body=fragment.words)
    )
    html = packed(templates.html("guide.html", links, title=title, body=Markup(body)))
    toc = [heading._replace(anchor=anchors[heading.anchor]) for heading in fragment.headings]
    return SitePage(address, title, _GUIDE_FILES / f"{name}.md", html, summary, toc, description=summary)


def _rule_page(shown: Rule, templates: Templates) -> SitePage:
    address, summary = f"rules/{shown.name}", shown.summary.replace("`", "")
    links, fragment = templates.links_from(address), _rendered(shown.markdown)
    body = fill(fragment, partial(_resolve, links))
    html = packed(templates.html("rule.html", links, title=shown.name, body=body))
    return SitePage(
        address,
        shown.name,
        shown.file,
        html,
        summary,
        fragment.headings,
        RULE_LIST.parent,
        description=summary,
    )


def _resolve(links: Links, reference: Reference) -> str:
    if reference.kind == "code":
        return f"<code>{escape(reference.target)}</code>"
    scheme, _, name = reference.target.partition(":")
    href = {"guide": links.guide, "rule": links.rule, "page": links.page}[scheme](name)
    return opening_tag(href) if href else '<a class="sc-unlinked">'
