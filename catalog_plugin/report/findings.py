"""Findings in the formats of `check`. Each takes the prefix that its reader needs before a path."""

from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote

from catalog_plugin import __version__
from catalog_plugin.model import SEVERITIES, Finding, Severity
from catalog_plugin.report.catalog_json import SCHEMA, finding_json
from catalog_plugin.report.terminal import json_text, one_line
from catalog_plugin.rules.registry import rule
from catalog_plugin.support.words import counted

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_GITHUB_PROPERTY = {ord(character): f"%{ord(character):02X}" for character in "%:,\r\n"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_NOUNS = {"error": "error", "warning": "warning", "info": "note"}


def at_or_above(findings: Iterable[Finding], least: Severity) -> list[Finding]:
    return [finding for finding in findings if SEVERITIES.index(finding.severity) <= SEVERITIES.index(least)]


def summary(findings: Sequence[Finding]) -> str:
    counts = [
        (sum(finding.severity == severity for finding in findings), _NOUNS[severity])
        for severity in SEVERITIES
    ]
    return ", ".join(counted(*count) for count in counts if count[0]) or "No findings"


def finding_line(finding: Finding, prefix: str = "") -> str:
    return one_line(
        f"{prefix}{finding.path}:{finding.line}: {finding.severity}: {finding.message} [{finding.rule}]"
    )


def _as_text(findings: Sequence[Finding], prefix: str) -> str:
    lines = [f"{finding_line(finding, prefix)}\n    fix: {one_line(finding.fix)}" for finding in findings]
    return "\n".join([*lines, summary(findings) + "."])


def _as_json(findings: Sequence[Finding], prefix: str) -> str:
    return json_text({"schema": SCHEMA, "findings": [*map(finding_json, findings)]}, indent=2)


def _as_github(findings: Sequence[Finding], prefix: str) -> str:
    lines = []
    # GitHub shows only the first few annotations of a step.
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        path = one_line((prefix + finding.path).translate(_GITHUB_PROPERTY))
        message = one_line(f"{finding.message} Fix: {finding.fix}").replace("%", "%25")
        level = _GITHUB_LEVELS[finding.severity]
        lines.append(f"::{level} file={path},line={finding.line},title={finding.rule}::{message}")
    return "\n".join([*lines, summary(findings) + "."])


def _as_sarif(findings: Sequence[Finding], prefix: str) -> str:
    rules = [
        {
            "id": used.name,
            "shortDescription": {"text": used.summary},
            "help": {"text": used.markdown, "markdown": used.markdown},
            "defaultConfiguration": {"level": _SARIF_LEVELS[used.severity]},
        }
        for used in map(rule, sorted({finding.rule for finding in findings}))
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _SARIF_LEVELS[finding.severity],
            # In a SARIF message, brackets make links.
            "message": {
                "text": f"{finding.message} Fix: {finding.fix}".replace("[", "\\[").replace("]", "\\]")
            },
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(prefix + finding.path)},
                        "region": {"startLine": finding.line},
                    }
                }
            ],
        }
        for finding in findings
    ]
    driver = {"name": "skills-catalog", "version": __version__, "rules": rules}
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
    return json_text(log, indent=2)


FORMATS: dict[str, Callable[[Sequence[Finding], str], str]] = {
    "text": _as_text,
    "json": _as_json,
    "github": _as_github,
    "sarif": _as_sarif,
}
