"""Turns a catalog into pages, with no knowledge of MkDocs."""
