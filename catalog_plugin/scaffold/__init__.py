"""The files that set a repository up to publish its catalog."""

from catalog_plugin.scaffold.setup import Choices, Outcome, set_up

__all__ = ["Choices", "Outcome", "set_up"]
