"""The one finder of references: which entries a text names, and which of those it orders."""
