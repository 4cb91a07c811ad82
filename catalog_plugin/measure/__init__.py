"""What skills and agents really cost, from Claude Code's transcripts.

Every command loads the saved figures, so only that part is imported here.
"""

from catalog_plugin.measure.store import Measurements, load_measurements

__all__ = ["Measurements", "load_measurements"]
