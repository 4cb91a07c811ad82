"""Code to HTML, in the few colours that the stylesheet knows."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from html import escape

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, get_all_lexers
from pygments.token import Token

from catalog_plugin.config import limits
from catalog_plugin.markdown.lexers import QUICK_LANGUAGES, quick_lexer

# The first match counts, so narrower kinds stand first.
_CLASSES = (
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.String, "s"),
    (Token.Number, "m"),
    (Token.Name.Function, "nf"),
    (Token.Name.Class, "nf"),
    (Token.Name.Decorator, "nf"),
    (Token.Name.Tag, "nt"),
    (Token.Name.Attribute, "m"),
    (Token.Name.Builtin, "m"),
    (Token.Name.Variable, "m"),
    (Token.Name.Constant, "m"),
    (Token.Generic.Inserted, "gi"),
    (Token.Generic.Deleted, "gd"),
    (Token.Generic.Heading, "nf"),
    (Token.Generic.Subheading, "nf"),
    (Token.Generic.Prompt, "c"),
)
_ALIASES = {"yml": "yaml", "jsonc": "json", "json5": "json", "txt": "text", "env": "bash", "mjs": "js"}
_PROSE = ("", "text", "markdown", "md")


@cache
def _known_languages() -> frozenset[str]:
    # Asking Pygments for a name that it lacks makes it search every installed package.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    if language in QUICK_LANGUAGES:
        return quick_lexer(language)
    create: Callable[[], Lexer] = find_lexer_class_by_name(language)
    return create()


class _CssClasses(dict[tuple[str, ...], str]):
    def __missing__(self, kind: tuple[str, ...]) -> str:
        self[kind] = next((name for parent, name in _CLASSES if kind[: len(parent)] == parent), "")
        return self[kind]


_CSS_CLASSES = _CssClasses()


def code_block(code: str, info: str = "", attributes: str = "", *, any_language: bool = True) -> str:
    return _framed(_highlighted(code, info, any_language), attributes)


def anchored_block(lines: Mapping[str, str]) -> str:
    return _framed("".join(f'<span id="{anchor}">{escape(line)}</span>\n' for anchor, line in lines.items()))


def diff_block(lines: Iterable[str]) -> str:
    classes = {"+": "gi", "-": "gd", "@": "c"}
    return _framed(
        "\n".join(f'<span class="{classes.get(line[:1], "")}">{escape(line)}</span>' for line in lines)
    )


def _framed(html: str, attributes: str = "") -> str:
    # `no-copy` and `nohighlight` keep the theme's own scripts off; catalog.js adds the copy button.
    return (
        f'<div class="highlight no-copy"{attributes}><pre><code class="nohighlight">{html}</code></pre></div>'
    )


def _highlighted(code: str, info: str, any_language: bool) -> str:
    language = info.replace(",", " ").partition(" ")[0].lower()
    language = _ALIASES.get(language, language)
    if language in ("markdown", "md") and code.startswith("---\n") and (end := code.find("\n---")) > 0:
        fields = _highlighted(code[4 : end + 1], "yaml", any_language)
        return f"---\n{fields}{escape(code[end + 1 :], quote=False)}"
    # Lexers can take quadratic time, so they get only what is of ordinary shape.
    if (
        language in _PROSE
        or language not in (_known_languages() if any_language else QUICK_LANGUAGES)
        or len(code) > limits.HIGHLIGHT_BLOCK_CHARACTERS
        or max(map(len, code.split("\n"))) > limits.HIGHLIGHT_LINE_CHARACTERS
        or any(marker in code for marker in "\0\1\2")  # these stand for markup below
    ):
        return escape(code, quote=False)
    parts, current = [], ""
    try:
        for _, kind, text in _lexer(language).get_tokens_unprocessed(code):
            css = _CSS_CLASSES[kind]
            if css != current and not text.isspace():
                # Markup goes in as control characters first, so that the text is escaped in one go.
                parts.append(("\2" if current else "") + (f"\0{css}\1" if css else ""))
                current = css
            parts.append(text)
    except Exception:  # a lexer's own fault must not cost the page
        return escape(code, quote=False)
    marked = escape("".join(parts), quote=False) + ("\2" if current else "")
    return marked.replace("\0", '<span class="').replace("\1", '">').replace("\2", "</span>")
