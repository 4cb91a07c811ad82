"""Findings in the formats of `check`. Each takes, by repository, what its reader needs before a path."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from catalog_plugin import __version__
from catalog_plugin.check.registry import rule
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Mention
from catalog_plugin.core.findings import (
    SEVERITIES,
    Correction,
    Finding,
    Problem,
    Repair,
    Replacement,
    Severity,
    flattened,
    worst_first,
)
from catalog_plugin.core.git import RUNNABLE
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.terminal import json_text, one_line, table
from catalog_plugin.core.words import counted

_MOST_LINES_SHOWN = 6
_RISKS = {"grant": "may let something run without asking", "fewer-tools": "takes tools from the agent"}


def corrected_lines(problem: Problem) -> list[tuple[int, str]]:
    """The first few lines as its edit leaves them, each with its number in the file."""
    lines = dict.fromkeys(
        (number, text)
        for edit in (problem.correction.replacements if problem.correction else ())
        for number, text in enumerate(_as_corrected(edit), edit.line)
    )
    shown = list(lines)[:_MOST_LINES_SHOWN]
    return [*shown[:-1], (shown[-1][0], "…")] if len(lines) > len(shown) else shown


def _as_corrected(edit: Replacement) -> list[str]:
    if edit.old.endswith("\n") and not edit.new:
        return ["(removed)"]
    return edit.corrected.split("\n") if edit.corrected else []


def _safety(correction: Correction) -> str:
    if correction.risk:
        return f"unsafe, as it {_RISKS[correction.risk]}"
    return "safe" if correction.is_safe else "unsafe, as only the author knows what was meant"


def usable_replacements(problem: Problem) -> tuple[Replacement, ...]:
    return problem.correction.replacements if problem.correction and not problem.correction.is_masked else ()


def edits_json(problem: Problem) -> list[dict[str, Any]]:
    edits = [
        {"kind": "replace", "path": problem.path, **edit._asdict(), "column": edit.column + 1}
        for edit in usable_replacements(problem)
    ]
    script = problem.correction.script if problem.correction else None
    edits += [{"kind": script.kind, "path": script.path}] if script else []
    return [edit | {"safe": problem.has_safe_edit} for edit in edits]


def patch(repair: Repair, prefix: str) -> Iterator[str]:
    """Yields the lines of a patch in git's format."""
    for file in repair.files:
        old, new = (one_line(f"{side}/{prefix}{file.path}") for side in "ab")
        yield f"diff --git {old} {new}"
        yield from ("old mode 100644", f"new mode {RUNNABLE}") if file.gains_run_bit else ()
        yield from (f"--- {old}", f"+++ {new}") if file.hunks else ()
        for line in file.hunks:
            text = line.removesuffix("\n")
            ending = "\r" if text.endswith("\r") else ""
            yield "\t".join(map(one_line, text.removesuffix(ending).split("\t"))) + ending
            yield from () if line.endswith("\n") else ["\\ No newline at end of file"]


def repair_lines(
    repairs: Sequence[Repair], prefixes: dict[str, str], *, is_saved: bool, unsafe: bool
) -> Iterator[str]:
    for finding, raised, risk in (refusal for repair in repairs for refusal in repair.refused):
        harm = f"would raise {raised}" if raised else "does not clear it"
        why = f"{_RISKS[risk]}, so it needs --unsafe-fixes" if risk else harm
        yield f"Not fixed: {finding.rule} at {_place(finding, prefixes)}. The edit {why}."
    rules = Counter(finding.rule for repair in repairs for finding in repair.fixed)
    if rules:
        files = counted(sum(len(repair.files) for repair in repairs), "file")
        done = f"{'Fixed' if is_saved else 'Would fix'} {counted(rules.total(), 'finding')} in {files}"
        yield f"{done}: {', '.join(f'{count} {rule}' for rule, count in rules.most_common())}."
    else:
        yield "Nothing can be fixed." if unsafe else "Nothing can be fixed safely."
    if left := sum(repair.unsafe_left for repair in repairs):
        yield f"Left out: {counted(left, 'unsafe edit')}, which --diff --unsafe-fixes shows."


SCHEMA = 1
"""Of the JSON that `list`, `check` and `diff` print."""
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_GITHUB_PROPERTY = {ord(character): f"%{ord(character):02X}" for character in "%:,\r\n"}
_NOUNS = {"error": "error", "warning": "warning", "info": "note"}
"""They are SARIF's levels too."""
# In a message of SARIF, braces make placeholders and brackets make links.
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_BRACKETS = str.maketrans({"[": "\\[", "]": "\\]"})


def at_or_above(findings: Iterable[Finding], least: Severity) -> list[Finding]:
    return [finding for finding in findings if SEVERITIES.index(finding.severity) <= SEVERITIES.index(least)]


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [counted(counts[level], _NOUNS[level]) for level in SEVERITIES if counts[level]]
    return ", ".join(parts) or "No findings"


def finding_line(finding: Finding, prefixes: Mapping[str, str] | None = None) -> str:
    return one_line(f"{_place(finding, prefixes)}: {finding.severity}: {finding.message} [{finding.rule}]")


def tally(catalog: Catalog) -> str:
    found = f"{counted(len(catalog.skills), 'skill')}, {counted(len(catalog.agents), 'agent')}"
    return f"{found}. {summary(catalog.findings)}."


def failure(catalog: Catalog, fail_on: Severity | None) -> str | None:
    """Why the option stops a build."""
    if failing := at_or_above(catalog.findings, fail_on) if fail_on else []:
        return f"{summary(failing)} at or above `fail_on: {fail_on}`, the first at {finding_line(failing[0])}"
    return None


def as_text(findings: Sequence[Finding], prefixes: Mapping[str, str], *, lists_notes: bool) -> str:
    listed = findings if lists_notes else at_or_above(findings, "warning")
    lines = [line for finding in listed for line in _text_lines(finding, prefixes)]
    notes = Counter(finding.rule for finding in findings if finding.severity == "info" and not lists_notes)
    if notes:
        by_rule = ", ".join(f"{count:,} {rule}" for rule, count in notes.most_common())
        lines.append(f"Notes, which --notes lists: {by_rule}.")
    edits = [found.has_safe_edit for found in flattened(findings) if found.correction]
    counts = (
        (edits.count(True), "with an edit for --fix"),
        (edits.count(False), "with an unsafe edit for --fix --unsafe-fixes"),
    )
    totals = [summary(findings), *(f"{count:,} {words}" for count, words in counts if count)]
    return "\n".join([*lines, ". ".join(totals) + "."])


def statistics(findings: Sequence[Finding], form: str) -> str:
    """Returns how many findings each rule has, the most first, as `text` or `json`."""
    by_rule = grouped(((finding.rule, finding.severity), finding) for finding in findings)
    rows: list[tuple[str | int, ...]] = []
    for (name, severity), group in sorted(by_rule.items(), key=lambda item: (-len(item[1]), item[0])):
        edits = [finding.has_safe_edit for finding in group if finding.correction]
        rows.append((len(group), name, severity, edits.count(True), edits.count(False)))
    if form == "json":
        keys = ("count", "rule", "severity", "safe_edits", "unsafe_edits")
        listed = [dict(zip(keys, row, strict=True)) for row in rows]
        return json_text({"schema": SCHEMA, "statistics": listed}, indent=2)
    lines = [table(("Count", "Rule", "Severity", "Safe edits", "Unsafe edits"), rows)] if rows else []
    return "\n".join([*lines, f"{summary(findings)}."])


def _text_lines(finding: Finding, prefixes: Mapping[str, str]) -> Iterator[str]:
    yield finding_line(finding, prefixes)
    yield from (f"    affects: {one_line(_place(one, prefixes))} [{one.rule}]" for one in finding.effects)
    yield f"    fix: {one_line(finding.fix)}"
    yield from (f"    {number:>4} | {one_line(text)}" for number, text in corrected_lines(finding))
    if finding.correction:
        yield f"    edit: {_safety(finding.correction)}"


def _place(finding: Finding, prefixes: Mapping[str, str] | None) -> str:
    return f"{prefixes[finding.repository] + finding.path if prefixes else finding.key}:{finding.line}"


def _whole_message(finding: Finding, prefixes: Mapping[str, str]) -> Iterator[str]:
    yield finding.message
    if finding.effects:
        yield f"It also affects {', '.join(_place(effect, prefixes) for effect in finding.effects)}."
    yield f"Fix: {finding.fix}"
    if finding.correction:
        yield f"The edit is {_safety(finding.correction)}."
    yield from (f"Line {number}: {text}" for number, text in corrected_lines(finding))


def mentioning_file(mention: Mention) -> dict[str, Any]:
    return {"source": mention.repository or None, "path": mention.path, "lines": mention.lines}


def finding_json(finding: Finding) -> dict[str, Any]:
    keys = ("rule", "severity", "path", "line", "message", "fix")
    return {key: getattr(finding, key) for key in keys} | {
        "source": finding.repository or None,
        "fixable": finding.has_safe_edit,
        "edits": edits_json(finding),
        "affects": [
            {key: getattr(effect, key) for key in keys if key != "severity"} for effect in finding.effects
        ],
    }


def _as_json(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    return json_text({"schema": SCHEMA, "findings": [*map(finding_json, findings)]}, indent=2)


def annotation(level: str, path: str, line: int, title: str, message: str) -> str:
    path, message = one_line(path.translate(_GITHUB_PROPERTY)), one_line(message).replace("%", "%25")
    return f"::{level} file={path},line={line},title={title}::{message}"


def _as_github(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    lines = []
    # GitHub shows only the first few annotations of a step.
    for found in worst_first(findings):
        path, message = prefixes[found.repository] + found.path, " ".join(_whole_message(found, prefixes))
        lines.append(annotation(_GITHUB_LEVELS[found.severity], path, found.line, found.rule, message))
    return "\n".join([*lines, summary(findings) + "."])


def _as_sarif(findings: Sequence[Finding], prefixes: Mapping[str, str]) -> str:
    rules = [
        {
            "id": used.name,
            "shortDescription": {"text": used.summary.translate(_BRACES)},
            "fullDescription": {"text": used.reason.translate(_BRACES)},
            "help": dict.fromkeys(("text", "markdown"), used.markdown.translate(_BRACES)),
            "defaultConfiguration": {"level": _NOUNS[used.severity]},
        }
        for used in map(rule, sorted({finding.rule for finding in findings}))
    ]
    seen = Counter[str]()
    results = [_sarif_result(finding, prefixes[finding.repository], seen) for finding in findings]
    driver = {"name": "skills-catalog", "version": __version__, "rules": rules}
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }
    return json_text(log, indent=2)


def _sarif_result(finding: Finding, prefix: str, seen: Counter[str]) -> dict[str, Any]:
    # The fingerprint outlasts a moved line and a reworded message.
    identity = "\0".join((finding.rule, prefix + finding.path, finding.subject))
    seen[identity] += 1
    fingerprint = f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}:{seen[identity]}"
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": _NOUNS[finding.severity],
        "message": _sarif_message(f"{finding.message} Fix: {finding.fix}"),
        "locations": [_sarif_location(finding, prefix)],
        # GitHub reads only the first.
        "partialFingerprints": {
            "primaryLocationLineHash": fingerprint,
            "skillsCatalogSubject/v1": fingerprint,
        },
    }
    if finding.effects:
        result["relatedLocations"] = [
            {"id": number, "message": _sarif_message(effect.message), **_sarif_location(effect, prefix)}
            for number, effect in enumerate(finding.effects, 1)
        ]
    if edits := usable_replacements(finding):
        change = {
            "artifactLocation": {"uri": quote(prefix + finding.path)},
            "replacements": [_sarif_replacement(edit) for edit in edits],
        }
        fix = {"description": _sarif_message(finding.fix), "artifactChanges": [change]}
        result["fixes"] = [fix | {"properties": {"safe": finding.has_safe_edit}}]
    return result


def _sarif_message(text: str) -> dict[str, str]:
    return {"text": text.translate(_BRACES | _BRACKETS)}


def _sarif_location(finding: Finding, prefix: str) -> dict[str, Any]:
    file = {"uri": quote(prefix + finding.path)}
    return {"physicalLocation": {"artifactLocation": file, "region": {"startLine": finding.line}}}


def _sarif_replacement(edit: Replacement) -> dict[str, Any]:
    *whole_lines, last = edit.old.split("\n")
    region = {
        "startLine": edit.line,
        "startColumn": edit.column + 1,
        "endLine": edit.line + len(whole_lines),
        "endColumn": (0 if whole_lines else edit.column) + len(last) + 1,
    }
    return {"deletedRegion": region, "insertedContent": {"text": edit.new}}


FORMATS = {"json": _as_json, "github": _as_github, "sarif": _as_sarif}
"""Those for programs."""
