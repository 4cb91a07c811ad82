"""Chooses between the estimate and the exact count."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from catalog_plugin.tokens import weights
from catalog_plugin.tokens.estimate import estimate
from catalog_plugin.tokens.exact import count_exactly, require_ctok

if TYPE_CHECKING:
    from catalog_plugin.model import Tokenizer


@dataclass(frozen=True)
class TokenCounter:
    """Call it with a text to get its tokens: 0 for empty text, at least 1 for any other."""

    tokenizer: "Tokenizer" = "current"
    """`legacy` stands for models before Opus 4.7."""
    exact: bool = False
    """Count with ctok, without its message frame."""

    def __post_init__(self) -> None:
        if self.exact:
            require_ctok()

    def __call__(self, text: str) -> int:
        if not text:
            return 0
        if self.exact:
            return max(1, count_exactly(text, self.tokenizer))
        return max(1, estimate(text, weights.load(self.tokenizer)))
