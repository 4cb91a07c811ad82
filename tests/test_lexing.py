"""The faster loop gives exactly the tokens that Pygments gives."""

import pytest
from helpers import PROJECT
from hypothesis import given, settings
from hypothesis import strategies as st
from pygments.lexers import get_lexer_by_name

from catalog_plugin.render.lexing import tokens

SOURCES = [
    PROJECT / "catalog_plugin" / name
    for name in ("render/lexing.py", "render/assets/index.js", "render/templates/index.html")
]
TEXT = (
    "".join(path.read_text(encoding="utf-8") for path in SOURCES)
    + "SELECT a FROM b; é → $(x) <<EOF\n# 日本語\n"
)


@pytest.mark.parametrize(
    "language",
    [
        "python",
        "tsx",
        "typescript",
        "bash",
        "sql",
        "html",
        "markdown",
        "go",
        "rust",
        "toml",
        "docker",
        "powershell",
    ],
)
@settings(max_examples=25)
@given(st.integers(0, len(TEXT)), st.text(max_size=10))
def test_same_tokens(monkeypatch, language, start, noise):
    monkeypatch.setattr("catalog_plugin.render.lexing._VISITS_WORTH_SORTING", 0)
    lexer, code = get_lexer_by_name(language), noise + (TEXT + TEXT)[start : start + 800]
    assert list(tokens(lexer, code)) == list(lexer.get_tokens_unprocessed(code))
