"""The rules. A page in pages/ makes one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import cast

from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.findings import Severity
from catalog_plugin.core.suggestions import did_you_mean

_PAGES = Path(__file__).with_name("pages")
RULE_NAMES = tuple(sorted(page.stem for page in _PAGES.glob("*.md")))


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    summary: str
    markdown: str
    """Why it matters, with a bad and a good example."""
    file: Path

    @property
    def reason(self) -> str:
        """The summary and the page's prose, without tables and examples."""
        paragraphs = self.markdown.partition("## ")[0].split("\n\n")
        return " ".join([self.summary, *(text for text in paragraphs if text and not text.startswith("|"))])


@cache
def rule(name: str) -> Rule:
    """Returns the rule as its page gives it, whose first line is `SEVERITY: summary`."""
    file = _PAGES / f"{name}.md"
    heading, _, markdown = file.read_text(encoding="utf-8").partition("\n")
    severity, _, summary = heading.partition(": ")
    return Rule(name, cast(Severity, severity), summary, markdown.strip(), file)


def severity_of(name: str, chosen: Mapping[str, Severity]) -> Severity:
    return chosen.get(name) or rule(name).severity


def check_rule_names(option: str, names: Iterable[str]) -> None:
    for name in names:
        if name not in RULE_NAMES:
            raise CatalogError(
                f"Option `{option}`: there is no rule `{name}`.{did_you_mean(name, RULE_NAMES)}"
            )
