"""A rough estimate from the text's size."""

_BYTES_PER_100_TOKENS = {"current": 265, "legacy": 375}


def estimate(text: str, tokenizer: str) -> int:
    return len(text.encode("utf-8", "replace")) * 100 // _BYTES_PER_100_TOKENS[tokenizer]
