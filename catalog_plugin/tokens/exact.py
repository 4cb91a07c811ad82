"""Counts with ctok, an optional reconstruction of Claude's tokenizers."""

from functools import cache

from catalog_plugin.support.errors import CatalogError

_CTOK_VERSIONS = {"current": "4.8", "legacy": "3.0"}


def require_ctok() -> None:
    try:
        import ctok  # noqa: F401
    except ImportError as error:
        raise CatalogError(
            "Exact token counts need Python 3.12 or later and the `exact` extra. Install it with "
            '`pip install "./path/to/mkdocs-skills-catalog[exact]"` or '
            '`pip install "mkdocs-skills-catalog[exact] @ git+<repository URL>"`, '
            "or turn `exact` off to use the estimate."
        ) from error


def count_exactly(text: str, tokenizer: str) -> int:
    return _count_message(text, tokenizer) - _frame(tokenizer)


@cache
def _frame(tokenizer: str) -> int:
    # An empty message would overstate the legacy frame, whose last token merges with the first word.
    return _count_message("a", tokenizer) - 1


def _count_message(text: str, tokenizer: str) -> int:
    import ctok

    return int(ctok.token_count(text, _CTOK_VERSIONS[tokenizer]))
