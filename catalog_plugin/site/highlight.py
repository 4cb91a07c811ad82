"""Code to HTML, in the few colours that the stylesheet knows."""

import keyword
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from html import escape
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, get_all_lexers
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String

from catalog_plugin.core import limits

_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_SCRIPT_KEYWORDS = (
    "as async await break case catch class const continue default delete do else enum export extends false "
    "finally for from function if implements import in instanceof interface let new null of private "
    "protected public readonly return static super switch this throw true try typeof undefined var void "
    "while yield"
)
# One list serves the whole family, so it leaves out what is a common name in any of them.
_C_FAMILY_KEYWORDS = (
    "abstract as async await break case catch class const continue default defer do else enum extends "
    "extension false final finally fn for foreach fun func guard if impl implements import in interface "
    "let match mut namespace new nil null override package private protected protocol pub public readonly "
    "return sealed self static struct super suspend switch this throw throws trait true try use "
    "using val var virtual void when where while"
)
_DEFINERS = ("def", "class", "function", "func", "fun", "fn")
_SLASH_COMMENT = r"(?<![:\\])//.*|/\*[\s\S]*?(?:\*/|\Z)"


def _syntax(comment: str, string: str, keywords: str) -> str:
    """Returns a pattern whose groups are named for their colours."""
    word = rf"(?:{keywords.replace(' ', '|')})\b"
    after_definer = "|".join(rf"(?<=\b{name} )" for name in keywords.split() if name in _DEFINERS)
    plain = rf"(?:[^\w\"'`#/@.]++|\.[^\W\d]\w*+|(?!{word})[^\W\d]\w*+(?![\"']))++"
    return (
        rf"(?P<nf>(?:{after_definer})\w+|@[\w.]+)|{plain}|(?P<k>{word} ?)|(?P<s>{string})|(?P<c>{comment})"
        r"|(?P<m>\d\w*(?:\.\d\w*)?)|\w+|."
    )


_PYTHON = _syntax(
    r"#.*",
    rf"""[rbfRBF]{{0,2}}(?:(?P<quotes>"{{3}}|'{{3}})[\s\S]*?(?:(?P=quotes)|\Z)|{_QUOTED})""",
    " ".join(keyword.kwlist),
)
_SCRIPT = _syntax(_SLASH_COMMENT, rf"(?<!\w){_QUOTED}|`(?:[^`\\]|\\[\s\S])*+`?", _SCRIPT_KEYWORDS)
# Single quotes hold one character, or else they mark a lifetime in Rust.
_C_FAMILY = _syntax(
    _SLASH_COMMENT,
    r"""\"{3}[\s\S]*?(?:"{3}|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\[^\n]\w{0,8})'|`[^`]*+`""",
    _C_FAMILY_KEYWORDS,
)
_HASH_COMMENT = r"(?<!\S)#.*"
_SHELL_KEYWORDS = "case|do|done|elif|else|esac|export|fi|for|function|if|local|return|then|until|while"
_SHELL = (
    rf"(?P<k>(?:{_SHELL_KEYWORDS})(?![^\s;]))|(?P<s>(?<!\w){_QUOTED}|(?<=[\w=])\"[^\"\n]*+\")|(?P<c>{_HASH_COMMENT})"
    r"|(?P<m>\$(?:\w+|\{[^{}\n]*+\}))|(?:[^\n;\"'#$\\]++|\\.)++|[\n;]\s*+|."
)
# It serves YAML and JSON alike. A value without quotes keeps the colour of the text.
_DATA = (
    rf"(?P<nt>(?:{_QUOTED}|[\w$./][\w$./-]*+)(?=:\s|:[\[{{\"]))|(?P<s>{_QUOTED})|(?P<c>(?<!\S)(?:#|// ).*)"
    r"|(?P<m>(?:-?\d[\d.]*+|true|false|null)(?=,|[ \]}]*+(?:\n|\Z| #)))"
    r"|[\s:,\[\]{}-]++|(?:[^\n,#]|(?<=\S)#)++|."
)
# The lexers of Pygments yield every name, bracket and space, none of which gets a colour.
# These patterns, for the languages that most code in skills is in, skip such text in one step.
_QUICK_LANGUAGES = {
    **dict.fromkeys(("python", "py", "python3"), _PYTHON),
    **dict.fromkeys(("javascript", "js", "jsx", "mjs", "typescript", "ts", "tsx"), _SCRIPT),
    **dict.fromkeys(("csharp", "cs", "dart", "go", "java", "kotlin", "rust", "swift"), _C_FAMILY),
    **dict.fromkeys(("bash", "sh", "shell", "zsh", "env"), _SHELL),
    **dict.fromkeys(("yaml", "yml", "json", "jsonc", "json5"), _DATA),
}

_CLASSES = {
    "c": (Comment, Generic.Prompt),
    "k": (Keyword, Operator.Word),
    "s": (String,),
    "m": (Number, Name.Attribute, Name.Builtin, Name.Variable, Name.Constant),
    "nf": (Name.Function, Name.Class, Name.Decorator, Generic.Heading, Generic.Subheading),
    "nt": (Name.Tag,),
    "gi": (Generic.Inserted,),
    "gd": (Generic.Deleted,),
}
_PROSE = ("", "text", "txt", "markdown", "md")


@cache
def _known_languages() -> frozenset[str]:
    # Asking Pygments for a name that it lacks makes it search every installed package.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    create: Callable[[], Lexer] = find_lexer_class_by_name(language)
    return create()


@cache
def _css_class(kind: Any) -> str | None:
    return next((name for name, parents in _CLASSES.items() for parent in parents if kind in parent), None)


def _pieces(code: str, language: str) -> Iterator[tuple[str | None, str]]:
    """Returns each with its class in the stylesheet."""
    if language in _QUICK_LANGUAGES:
        return ((found.lastgroup, found[0]) for found in re.finditer(_QUICK_LANGUAGES[language], code))
    return ((_css_class(kind), text) for _, kind, text in _lexer(language).get_tokens_unprocessed(code))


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
    if language in ("markdown", "md") and code.startswith("---\n") and (end := code.find("\n---")) > 0:
        fields = _highlighted(code[4 : end + 1], "yaml", any_language)
        return f"---\n{fields}{escape(code[end + 1 :], quote=False)}"
    # Lexers can take quadratic time, so they get only what is of ordinary shape.
    if (
        language in _PROSE
        or language not in (_known_languages() if any_language else _QUICK_LANGUAGES)
        or len(code) > limits.HIGHLIGHT_BLOCK_CHARACTERS
        or max(map(len, code.split("\n"))) > limits.HIGHLIGHT_LINE_CHARACTERS
        or any(marker in code for marker in "\0\1\2")  # these stand for markup below
    ):
        return escape(code, quote=False)
    parts, current = [], None
    try:
        for css, text in _pieces(code, language):
            if css != current and not text.isspace():
                # Markup goes in as control characters first, so that the text is escaped in one go.
                parts.append(("\2" if current else "") + (f"\0{css}\1" if css else ""))
                current = css
            parts.append(text)
    except Exception:  # a lexer's own fault must not cost the page
        return escape(code, quote=False)
    marked = escape("".join(parts), quote=False) + ("\2" if current else "")
    return marked.replace("\0", '<span class="').replace("\1", '">').replace("\2", "</span>")
