"""Words that the terminal, the comparison and the site share."""

MODE_LABELS = {"inline": "inline", "background": "fork, background", "awaited": "fork, awaited"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
