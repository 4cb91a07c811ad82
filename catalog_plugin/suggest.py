"""“Did you mean” for names that nearly match."""

from collections.abc import Iterable
from difflib import get_close_matches


def fold(name: str) -> str:
    """Without case or separators."""
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def closest(name: str, known: Iterable[str], cutoff: float = 0.75) -> str | None:
    by_fold = {fold(candidate): candidate for candidate in known}
    matches = get_close_matches(fold(name[:200]), by_fold, n=1, cutoff=cutoff)
    return by_fold[matches[0]] if matches else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    match = closest(name, known)
    return f" Did you mean `{match}`?" if match else ""
