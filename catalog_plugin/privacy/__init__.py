"""Finds credentials once, and keeps them out of everything that is shown."""
