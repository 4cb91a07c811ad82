"""Lexers for the programming languages that most code in skills is in.

Those of Pygments yield every name, bracket and space, none of which gets a colour. These skip such text in
one step.
"""

import keyword
from typing import Any, NamedTuple

from pygments.lexer import Lexer, RegexLexer
from pygments.token import Token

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
_SLASH_COMMENT = r"(?<![:\\])//.*|/\*[\s\S]*?(?:\*/|\Z)"


class _Syntax(NamedTuple):
    comment: str
    string: str
    keywords: str


_PYTHON = _Syntax(
    r"#.*",
    rf"""[rbfRBF]{{0,2}}(?:("{{3}}|'{{3}})[\s\S]*?(?:\1|\Z)|{_QUOTED})""",
    " ".join(keyword.kwlist),
)
_SCRIPT = _Syntax(_SLASH_COMMENT, rf"(?<!\w){_QUOTED}|`(?:[^`\\]|\\[\s\S])*+`?", _SCRIPT_KEYWORDS)
# Single quotes hold one character, or else they mark a lifetime in Rust.
_C_FAMILY = _Syntax(
    _SLASH_COMMENT,
    r"""\"{3}[\s\S]*?(?:"{3}|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\[^\n]\w{0,8})'|`[^`]*+`""",
    _C_FAMILY_KEYWORDS,
)
QUICK_LANGUAGES = {
    **dict.fromkeys(("python", "py", "python3"), _PYTHON),
    **dict.fromkeys(("javascript", "js", "jsx", "typescript", "ts", "tsx"), _SCRIPT),
    **dict.fromkeys(("csharp", "cs", "go", "java", "kotlin", "rust", "swift"), _C_FAMILY),
}


def quick_lexer(language: str) -> Lexer:
    comment, string, keywords = QUICK_LANGUAGES[language]
    word = rf"(?:{keywords.replace(' ', '|')})\b"
    rules: list[tuple[Any, ...]] = [
        (rf"(?:[^\w\"'`#/@.]++|\.[^\W\d]\w*+|(?!{word})[^\W\d]\w*+(?![\"']))++", Token.Text),
        (rf"(?=(?:def|class|function|func|fun|fn) \w){word} ", Token.Keyword, "name"),
        (word, Token.Keyword),
        (string, Token.String),
        (comment, Token.Comment),
        (r"\d\w*(?:\.\d\w*)?", Token.Number),
        (r"@[\w.]+", Token.Name.Decorator),
        (r"\w+|.", Token.Text),
    ]

    class QuickLexer(RegexLexer):
        tokens = {"root": rules, "name": [(r"\w+", Token.Name.Function, "#pop")]}  # noqa: RUF012

    return QuickLexer()
