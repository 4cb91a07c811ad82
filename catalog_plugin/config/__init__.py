"""The options, the project that they describe, and the limits on input."""
