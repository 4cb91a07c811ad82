"""An estimate of one text, without a repository around it."""

from catalog_plugin.analysis.estimating import estimate
from catalog_plugin.fork.verdict import with_needs
from catalog_plugin.scan.frontmatter import read_source


def inspected(text):
    return estimate(read_source("skills/x/SKILL.md", text.encode()), (), (), may_fork=True)


def judged(text):
    found = inspected(text)
    return with_needs(found.verdict, found.needs)
