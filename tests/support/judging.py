"""A verdict on one text, without a repository around it."""

from catalog_plugin.analysis.inspection import inspect
from catalog_plugin.fork.verdict import with_needs
from catalog_plugin.model import Needs
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.tokens import TokenCounter


def inspected(text, findings_only=False):
    return inspect(read_source("skills/x/SKILL.md", text.encode()), False, (), TokenCounter(), findings_only)[
        1
    ]


def judged(text):
    found = inspected(text)
    if found.verdict.verdict == "recommended":
        assert inspected(text, findings_only=True), "`check` would pass it over"
    return with_needs(found.verdict, found.needs or Needs())
