"""Markdown to HTML as GitHub structures it. Markup stays text, and links are left open for the page."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

from catalog_plugin.core import limits
from catalog_plugin.core.document import events
from catalog_plugin.core.terms import WordCounts, word_counts
from catalog_plugin.site.highlight import code_block

_SIMPLE = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del", "BlockQuote": "blockquote"}
_BARE_URL = re.compile(r"(?<![\w/@.])(?:https?://|www\.)[A-Za-z0-9][!#-&(-;=?-Z_a-z~]*")
_LOOKS_LIKE_PATH = re.compile(r"[^\s<>*|]{0,200}\.[A-Za-z]\w{0,8}(?:#[\w-]+)?")
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_DETAILS = re.compile(
    r"<details( open)?>\s*<summary>(?:<(?:b|strong)>)?([^<]*)(?:</(?:b|strong)>)?</summary>"
)
_HTML_ANCHOR = re.compile(
    r"""<(?:a [^<>]{0,200}?\bname|\w{1,20} [^<>]{0,200}?(?<![\w-])id)=["']?([^"'\s<>]{1,200})"""
)
_NOT_IN_SLUG = re.compile(r"[^\w -]")
_TAKEN_BY_THE_PAGE = ("__", "sc-", "mkdocs")


class Reference(NamedTuple):
    kind: Literal["link", "image", "image-in-link", "code", "diagram"]
    """A link stands for its opening tag alone. A diagram's `target` is its text."""
    target: str
    label: str = ""
    attributes: str = ""
    """In HTML: a diagram's anchor, or an image's size."""


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


class LineAnchors(NamedTuple):
    lines: Sequence[int] = ()
    """Those on which blocks start. Each block has the anchor `L` and its line, or its heading's."""
    headings: Mapping[int, str] = {}

    def __call__(self, line: int) -> str | None:
        """Returns the anchor of the block that holds the line."""
        index = bisect_right(self.lines, line)
        return self.headings.get(self.lines[index - 1], f"L{self.lines[index - 1]}") if index else None


class Fragment(NamedTuple):
    parts: tuple[str | Reference, ...]
    headings: Sequence[Heading] = ()
    anchor_at: LineAnchors = LineAnchors()
    anchors: frozenset[str] = frozenset()
    """Those of its headings, and those that its HTML declares."""
    words: WordCounts = ()


def slug(text: str) -> str:
    """Returns GitHub's anchor for a heading. Combining marks stay: they are vowels in Hindi and Thai."""
    kept = _NOT_IN_SLUG.sub(
        lambda c: c[0] if unicodedata.category(c[0])[0] == "M" else "", text.strip().lower()
    )
    kept = kept.replace(" ", "-") or "section"
    return f"h-{kept}" if kept.startswith(_TAKEN_BY_THE_PAGE) else kept


class TooDeepError(Exception):
    pass


class Writer:
    def __init__(self, text: str, first_line: int, any_language: bool) -> None:
        self.data, self.any_language = text.encode(), any_language
        self.line, self.position = first_line, 0
        self.out: list[Any] = []
        self.closers: list[str] = []
        self.lines: list[int] = []
        self.headings: list[Heading] = []
        self.heading_lines: dict[int, str] = {}
        self.slugs: dict[str, int] = {}
        self.html_anchors: dict[str, int] = {}
        self.mended, self.mended_to = bytearray(), 0  # the text with its rows mended, up to that byte
        self.footnotes: dict[str, int] = {}
        self.words: list[str] | None = None  # of the heading being written
        self.open_levels: list[int] = []  # as written, of the headings above this place
        self.heading_at = self.heading_line = self.in_link = self.open_details = self.column = (
            self.cell_at
        ) = 0
        self.alignments: tuple[str, ...] = ()
        self.cell = "td"
        self.events = events(text)

    def write(self) -> Fragment:
        add = self.out.append
        for event, value, details, start, end in self.events:
            if event == "Text" or event == "Code":
                if self.words is not None:
                    self.words.append(value)
                if event == "Code":
                    self.add_whole(self.code_span(value))
                elif ("://" in value or "www." in value) and not self.is_in_link:
                    add(_autolinked(value))
                else:
                    add(escape(value, quote=False))
            elif event == "Start":
                if len(self.closers) >= limits.MARKDOWN_DEPTH:
                    raise TooDeepError
                if value == "TableRow":
                    self.mend_row(start, end)
                self.start(value, details, start)
            elif event == "End":
                if value == "Heading":
                    self.end_heading()
                elif value == "Link":
                    self.in_link -= 1
                elif value == "TableCell" and self.closers[-1] == "</th>" and len(self.out) == self.cell_at:
                    self.out[-1], self.closers[-1] = "<td>", "</td>"  # an empty cell heads nothing
                add(self.closers.pop())
            else:
                self.leaf(event, value)
        add("</details>" * self.open_details)
        for anchor, place in self.html_anchors.items():
            self.out[place] = "" if anchor in self.slugs else f'<span id="{anchor}"></span>'
        anchors = frozenset([*self.slugs, *self.html_anchors])
        return Fragment(joined(self.out), self.headings, LineAnchors(self.lines, self.heading_lines), anchors)

    @property
    def is_in_link(self) -> bool:
        return bool(self.in_link)

    def add_whole(self, part: str | Reference) -> None:
        """Adds an element that is complete in itself."""
        self.out.append(part)

    def inline_html(self, html: str) -> None:
        if self.words is not None:
            self.words.append(html)
        self.declare_anchors(html)
        self.out.append("<br>" if _LINE_BREAK.fullmatch(html) else escape(html, quote=False))

    def mend_row(self, start: int, end: int) -> None:
        row = self.data[start:end]
        if (mended := _mended_row(row, len(self.alignments))) != row:
            self.mended += self.data[self.mended_to : start] + mended
            self.mended_to = end

    def declare_anchors(self, html: str) -> None:
        # Each gets its element at the end, unless a heading has the same anchor.
        for anchor in map(slug, _HTML_ANCHOR.findall(html)):
            self.html_anchors.setdefault(anchor, len(self.out))
            self.out.append("")

    def leaf(self, event: str, value: Any) -> None:
        if event == "InlineHtml":
            self.inline_html(value)
        elif event == "TaskListMarker":
            # A screen reader names these signs in its own language.
            state = 'checked aria-label="☑"' if value else 'aria-label="☐"'
            self.add_whole(f'<input type="checkbox" disabled {state}> ')
        elif event == "FootnoteReference":
            number = self.footnotes.setdefault(value.casefold(), len(self.footnotes) + 1)
            self.add_whole(f'<sup><a href="#sc-note-{number}">{number}</a></sup>')
        else:
            if self.words is not None:
                self.words.append(" ")
            self.out.append({"HardBreak": "<br>", "Rule": "<hr>"}.get(event, "\n"))

    def code_span(self, code: str) -> str | Reference:
        if "." in code and not self.is_in_link and self.words is None and _LOOKS_LIKE_PATH.fullmatch(code):
            return Reference("code", code)
        return f"<code>{escape(code, quote=False)}</code>"

    def line_id(self, start: int) -> str:
        if start > self.position:
            self.line += self.data.count(b"\n", self.position, start)
            self.position = start
        if self.lines and self.lines[-1] == self.line:
            return ""
        self.lines.append(self.line)
        return f' id="L{self.line}"'

    def open(self, opening: str | Reference, closing: str) -> None:
        self.out.append(opening)
        self.closers.append(closing)

    def contents(self) -> str:
        """Returns the plain text up to the end of the element that just started."""
        words, depth = [], 1
        for event, value, *_ in self.events:
            depth += (event == "Start") - (event == "End")
            if not depth:
                break
            if event in ("Text", "Code", "Html", "InlineHtml"):
                words.append(value)
        return "".join(words)

    def start(self, tag: str, details: Any, start: int) -> None:
        if tag == "Item":
            self.open(f"<li{self.line_id(start)}>", "</li>")
        elif tag == "Paragraph":
            self.open(f"<p{self.line_id(start)}>", "</p>")
        elif tag == "BlockQuote" and details:
            title = f'<p class="sc-alert-title">{details}</p>'
            self.open(f'<div class="sc-alert sc-alert-{details.lower()}">{title}', "</div>")
        elif tag in _SIMPLE:
            self.open(f"<{_SIMPLE[tag]}>", f"</{_SIMPLE[tag]}>")
        elif tag.startswith("Table"):
            self.start_table_part(tag, details, start)
        elif tag == "Heading":
            self.start_heading(int(details["level"][1]), start)
        elif tag == "List":
            name = "ul" if details is None else "ol"
            self.open(f"<{name}>" if details in (None, 1) else f'<ol start="{details}">', f"</{name}>")
        elif tag == "CodeBlock":
            info = details["Fenced"] if details != "Indented" else ""
            code, line_id = self.contents(), self.line_id(start)
            is_diagram = info.strip().lower() == "mermaid"
            self.add_whole(
                Reference("diagram", code, attributes=line_id)
                if is_diagram
                else code_block(code, info, line_id, any_language=self.any_language)
            )
        elif tag == "Link":
            self.in_link += 1
            scheme = "mailto:" if details["link_type"] == "Email" else ""
            self.open(Reference("link", scheme + details["dest_url"], details["title"]), "</a>")
        elif tag == "Image":
            kind: Literal["image", "image-in-link"] = "image-in-link" if self.is_in_link else "image"
            self.add_whole(Reference(kind, details["dest_url"], self.contents()))
        elif tag == "HtmlBlock":
            self.html_block(self.contents().strip("\n"), start)
        elif tag == "FootnoteDefinition":
            number = self.footnotes.setdefault(details.casefold(), len(self.footnotes) + 1)
            self.open(f'<div class="sc-footnote" id="sc-note-{number}"><sup>{number}</sup>', "</div>")
        else:
            self.open("", "")

    def start_table_part(self, tag: str, details: Any, start: int) -> None:
        if tag == "TableCell":
            side = self.alignments[self.column] if self.column < len(self.alignments) else "None"
            self.column += 1
            style = "" if side == "None" else f' style="text-align:{side.lower()}"'
            self.open(f"<{self.cell}{style}>", f"</{self.cell}>")
            self.cell_at = len(self.out)
        elif tag == "Table":
            self.alignments = details
            self.open("<table>", "</tbody></table>")
        elif tag == "TableHead":
            self.cell, self.column = "th", 0
            self.open(f"<thead><tr{self.line_id(start)}>", "</tr></thead><tbody>")
        else:
            self.cell, self.column = "td", 0
            self.open(f"<tr{self.line_id(start)}>", "</tr>")

    def start_heading(self, level: int, start: int) -> None:
        # The page has its own h1, and a level that is skipped would mislead a screen reader.
        self.open_levels = [*(above for above in self.open_levels if above < level), level]
        self.heading_line = self.line if self.line_id(start) else 0
        self.words, self.heading_at = [], len(self.out)
        self.open("", "")

    def end_heading(self) -> None:
        text, level = "".join(self.words or ()), min(len(self.open_levels) + 1, 6)
        base = anchor = slug(text)
        while anchor in self.slugs:
            self.slugs[base] += 1
            anchor = f"{base}-{self.slugs[base]}"
        self.slugs[anchor] = 0
        self.headings.append(Heading(level, anchor, text))
        self.heading_lines[self.heading_line], self.words = anchor, None
        self.out[self.heading_at], self.closers[-1] = f'<h{level} id="{anchor}">', f"</h{level}>"
        self.add_whole(f'<a class="headerlink" href="#{anchor}">¶</a>')

    def html_block(self, html: str, start: int) -> None:
        # A plain `<details>` folds, as on GitHub. All other markup is shown, since Claude reads it too.
        self.declare_anchors(html)
        if not self.closers and (found := _DETAILS.match(html)):
            self.open_details += 1
            self.out.append(f"<details{found[1] or ''}><summary>{escape(found[2])}</summary>")
            html = html[found.end() :].strip()
        closes = not self.closers and self.open_details and html.endswith("</details>")
        if html := html.removesuffix("</details>").rstrip() if closes else html:
            self.out.append(f'<p class="sc-markup"{self.line_id(start)}>{escape(html, quote=False)}</p>')
        if closes:
            self.open_details -= 1
            self.out.append("</details>")


def render(
    text: str, first_line: int = 1, any_language: bool = True, writing: type[Writer] = Writer
) -> Fragment:
    """Returns the text as HTML. Without `any_language`, only code that has a quick lexer is coloured."""
    try:
        writer = writing(text, first_line, any_language)
        fragment = writer.write()
        if writer.mended:
            mended = writer.mended + writer.data[writer.mended_to :]
            fragment = writing(mended.decode(), first_line, any_language).write()
    except TooDeepError:
        fragment = Fragment((code_block(text),))
    return fragment._replace(words=word_counts(text))


def _autolinked(text: str) -> str:
    parts, position = [], 0
    for found in _BARE_URL.finditer(text):
        url = found[0].rstrip(".,:;!?*_~")
        unopened = url.count(")") - url.count("(")
        if unopened > 0:
            url = url[: max(len(url.rstrip(")")), len(url) - unopened)].rstrip(".,")
        href = escape(url if url.startswith("http") else f"http://{url}")
        parts += [escape(text[position : found.start()]), f'<a href="{href}">{escape(url)}</a>']
        position = found.start() + len(url)
    return "".join(parts) + escape(text[position:])


def joined(out: Iterable[Any]) -> tuple[str | Reference, ...]:
    """Returns the parts, with each run of text as one."""
    runs = (run if kind is Reference else ["".join(run)] for kind, run in groupby(out, type))
    return tuple(chain.from_iterable(runs))


_CODE_SPAN = re.compile(rb"``(?:[^`]|`(?!`)){1,2000}``|`[^`]{1,2000}`")
_PIPE = re.compile(rb"(?<!\\)\|")


def _mended_row(row: bytes, columns: int) -> bytes:
    """Returns the row with the pipes in its code escaped, and those that would open a cell too many."""
    # GitHub drops the text after such a pipe, but Claude reads all of it.
    if b"`" in row:
        row = _CODE_SPAN.sub(lambda span: _PIPE.sub(rb"\|", span[0]), row)
    if row.count(b"|") < columns:
        return row
    inner = [pipe.start() for pipe in _PIPE.finditer(row, 1, len(row.rstrip()) - 1)]
    if len(inner) < columns:
        return row
    start, end = inner[columns - 1], inner[-1] + 1
    return row[:start] + _PIPE.sub(rb"\|", row[start:end]) + row[end:]
