"""One skill's signals, each read when it is first needed."""

from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.signals import SIGNALS, Seen


class Observation(dict[str, Seen]):
    """Most skills are settled before the question of payoff, so its signals are often never read."""

    def __init__(self, skill: Reading) -> None:
        self.skill = skill

    def __missing__(self, name: str) -> Seen:
        self[name] = seen = SIGNALS[name](self.skill)
        return seen
