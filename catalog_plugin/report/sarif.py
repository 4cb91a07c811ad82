"""Findings as SARIF 2.1.0, for code scanning."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from catalog_plugin import __version__
from catalog_plugin.model import Finding
from catalog_plugin.report.terminal import json_text
from catalog_plugin.rules.registry import rule

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
# In a message, braces make placeholders and brackets make links.
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_BRACKETS = str.maketrans({"[": "\\[", "]": "\\]"})


def as_sarif(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    rules = [
        {
            "id": used.name,
            "shortDescription": {"text": used.summary.translate(_BRACES)},
            "fullDescription": {"text": used.reason.translate(_BRACES)},
            "help": dict.fromkeys(("text", "markdown"), used.markdown.translate(_BRACES)),
            "defaultConfiguration": {"level": _LEVELS[used.severity]},
        }
        for used in map(rule, sorted({finding.rule for finding in findings}))
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _LEVELS[finding.severity],
            "message": {"text": f"{finding.message} Fix: {finding.fix}".translate(_BRACES | _BRACKETS)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(prefixes[finding.repository] + finding.path)},
                        "region": {"startLine": finding.line},
                    }
                }
            ],
            "partialFingerprints": {"skillsCatalogSubject/v1": fingerprint},
        }
        for finding, fingerprint in zip(findings, _fingerprints(findings, prefixes), strict=True)
    ]
    driver = {"name": "skills-catalog", "version": __version__, "rules": rules}
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
    return json_text(log, indent=2)


def _fingerprints(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> Iterator[str]:
    """They outlast a moved line and a reworded message."""
    seen: Counter[str] = Counter()
    for finding in findings:
        identity = "\0".join((finding.rule, prefixes[finding.repository] + finding.path, finding.subject))
        seen[identity] += 1
        yield f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}:{seen[identity]}"
