"""Findings. `table.py` leads from a rule to its check, and its page in pages/ gives its severity."""
