"""The files that set a repository up to publish its catalog."""

from catalog_plugin.scaffold.setup import Outcome, Wishes, set_up

__all__ = ["Outcome", "Wishes", "set_up"]
