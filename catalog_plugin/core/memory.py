"""Tunes Python's collector for a run that makes many objects and few cycles."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 400_000


def collect_garbage_seldom() -> None:
    gc.set_threshold(max(gc.get_threshold()[0], _OBJECTS_BETWEEN_COLLECTIONS))
