"""“Did you mean” for names that nearly match."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

_NEIGHBOURS = 100
_LONGEST_NAME = 200
_SHORTEST_WITH_A_SLIP, _SHORTEST_WITH_A_WRONG_LETTER = 5, 7


def _fold(name: str) -> str:
    """Returns the name without case or separators."""
    return name[:_LONGEST_NAME].lower().replace("-", "").replace("_", "").replace(" ", "")


class Spellings:
    """A slip spares a name's start or its end, so only the names that sort near either are weighed."""

    def __init__(self, known: Iterable[str]) -> None:
        self._names = {_fold(name): name for name in known}
        self._by_start = sorted(self._names)
        self._by_end = sorted(self._names, key=_backwards)

    def closest(
        self, name: str, cutoff: float = 0.75, is_usable: Callable[[str], object] = bool
    ) -> str | None:
        from rapidfuzz import fuzz, process  # most runs have nothing to suggest

        folded = _fold(name)
        near = [
            *_around(self._by_start, bisect_left(self._by_start, folded)),
            *_around(self._by_end, bisect_left(self._by_end, _backwards(folded), key=_backwards)),
        ]
        matches = process.extract(folded, near, scorer=fuzz.ratio, score_cutoff=cutoff * 100, limit=20)
        return next(filter(is_usable, (self._names[match[0]] for match in matches)), None)


def _backwards(name: str) -> str:
    return name[::-1]


def _around(names: list[str], position: int) -> list[str]:
    return names[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS]


def hint(meant: object) -> str:
    return f" Did you mean `{meant}`?" if meant else ""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Returns a hint from a short list. Keep the `Spellings` of one that grows with the catalog."""
    return hint(Spellings(known).closest(name))


def is_slip_for(written: str, meant: str) -> bool:
    """Returns whether it differs only in case and separators, or by one key stroke."""
    from rapidfuzz.distance import OSA

    written, meant = _fold(written), _fold(meant)
    if len(meant) < _SHORTEST_WITH_A_WRONG_LETTER and sorted(written) != sorted(meant):
        return False
    is_a_plural = meant == f"{written}s" or written == f"{meant}s"
    return OSA.distance(written, meant) <= 1 and not is_a_plural


def plainly_meant(written: str, known: Iterable[str]) -> str | None:
    """Returns the name that differs only in case and separators, or else by one slip of the hand."""
    from rapidfuzz import distance, process  # most files have nothing to suggest

    most = int(len(_fold(written)) >= _SHORTEST_WITH_A_SLIP)
    near = process.extract(
        written, list(known), scorer=distance.OSA.distance, processor=_fold, score_cutoff=most
    )
    nearest = [name for name, slips, _ in near if slips == near[0][1]]
    return nearest[0] if len(nearest) == 1 else None
