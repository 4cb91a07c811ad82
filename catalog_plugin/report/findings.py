"""Findings in the formats of `check`. Each takes, by repository, what its reader needs before a path."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from catalog_plugin.model import SEVERITIES, Catalog, Finding, Severity
from catalog_plugin.report.catalog_json import SCHEMA, finding_json
from catalog_plugin.report.sarif import as_sarif
from catalog_plugin.report.terminal import json_text, one_line
from catalog_plugin.support.words import counted

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_GITHUB_PROPERTY = {ord(character): f"%{ord(character):02X}" for character in "%:,\r\n"}
_NOUNS = {"error": "error", "warning": "warning", "info": "note"}


def at_or_above(findings: Iterable[Finding], least: Severity) -> list[Finding]:
    return [finding for finding in findings if SEVERITIES.index(finding.severity) <= SEVERITIES.index(least)]


def summary(findings: Sequence[Finding]) -> str:
    counts = [
        (sum(finding.severity == severity for finding in findings), _NOUNS[severity])
        for severity in SEVERITIES
    ]
    return ", ".join(counted(*count) for count in counts if count[0]) or "No findings"


def finding_line(finding: Finding, prefixes: Mapping[str, str] | None = None) -> str:
    path = prefixes[finding.repository] + finding.path if prefixes else finding.key
    return one_line(f"{path}:{finding.line}: {finding.severity}: {finding.message} [{finding.rule}]")


def tally(catalog: Catalog) -> str:
    found = f"{counted(len(catalog.skills), 'skill')}, {counted(len(catalog.agents), 'agent')}"
    return f"{found}. {summary(catalog.findings)}."


def failure(catalog: Catalog, fail_on: Severity | None) -> str | None:
    """Why the option stops a build."""
    if failing := at_or_above(catalog.findings, fail_on) if fail_on else []:
        return f"{summary(failing)} at or above `fail_on: {fail_on}`, the first at {finding_line(failing[0])}"
    return None


def _as_text(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    lines = [f"{finding_line(finding, prefixes)}\n    fix: {one_line(finding.fix)}" for finding in findings]
    return "\n".join([*lines, summary(findings) + "."])


def _as_json(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    return json_text({"schema": SCHEMA, "findings": [*map(finding_json, findings)]}, indent=2)


def annotation(level: str, path: str, line: int, title: str, message: str) -> str:
    path, message = one_line(path.translate(_GITHUB_PROPERTY)), one_line(message).replace("%", "%25")
    return f"::{level} file={path},line={line},title={title}::{message}"


def _as_github(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    # GitHub shows only the first few annotations of a step.
    lines = [
        annotation(
            _GITHUB_LEVELS[f.severity],
            prefixes[f.repository] + f.path,
            f.line,
            f.rule,
            f"{f.message} Fix: {f.fix}",
        )
        for f in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
    ]
    return "\n".join([*lines, summary(findings) + "."])


FORMATS: dict[str, Callable[[Sequence[Finding], Mapping[str, str]], str]] = {
    "text": _as_text,
    "json": _as_json,
    "github": _as_github,
    "sarif": as_sarif,
}
