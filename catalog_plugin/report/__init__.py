"""The catalog and its findings as text for terminals and programs."""
