"""Turns scanned files into a catalog: effects, costs, verdicts and findings."""
