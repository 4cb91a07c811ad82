"""Saved reviews: their file, and the form of an answer."""
