"""The sentences that a shorter description has to keep."""

import re

LONG_DESCRIPTION = 400
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)\s+|(?<=[。！？])")
# It errs towards yes, since a sentence that is kept in vain only costs tokens.
_LIMITS = re.compile(
    r"\b(?:not|no|never|only|unless|except|avoid|skip|instead|without|не|только|никогда|кроме)\b|n['’]t\b"
    r"|ない|ません|のみ|禁止|不要|不适用|不用|仅|勿",
    re.IGNORECASE,
)


def guards_in(description: str) -> list[str]:
    """Returns the sentences that may say when the skill should not run."""
    return [sentence for sentence in _SENTENCE_END.split(description) if _LIMITS.search(sentence)]


def is_fit_to_replace(shorter: str, description: str) -> bool:
    is_wanted = len(description) > LONG_DESCRIPTION and len(shorter) < len(description)
    return is_wanted and all(sentence in shorter for sentence in guards_in(description))
