"""GitHub-flavoured Markdown, as an outline for analysis and as inert HTML."""
