"""The signals: each reads one thing from a skill, as a strength from 0 to 1 and the lines that show it."""

from catalog_plugin.fork.signals import brief, conversation, invocation, purpose, shape, work
from catalog_plugin.fork.signals.base import SIGNALS, Seen

__all__ = ["SIGNALS", "Seen", "brief", "conversation", "invocation", "purpose", "shape", "work"]
