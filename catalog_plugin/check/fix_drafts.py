"""Makes corrections on a draft of a repository's files, and says which are safe."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace

from catalog_plugin.core.findings import Finding, Replacement, Risk, flattened
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.project import Draft
from catalog_plugin.core.words import spliced

_BYTE_ORDER_MARK = "\ufeff"


_Splice = tuple[int, int, str]
"""A start, an end and the new text."""


def _edited(saved: bytes, findings: Iterable[Finding]) -> tuple[bytes, list[Finding]]:
    """Returns one file with each correction that finds the text it expects and touches no earlier one."""
    text = saved.decode(errors="surrogateescape")
    starts = [int(text.startswith(_BYTE_ORDER_MARK)), *(end.end() for end in re.finditer("\n", text))]
    splices, made, taken = list[_Splice](), [], set[int]()
    for finding in findings:
        edits = finding.correction.replacements if finding.correction else ()
        usable = [splice for edit in edits if (splice := _splice(text, starts, edit))]
        places = {at for start, end, _ in usable for at in range(start, end + 1)}
        if len(usable) == len(edits) and taken.isdisjoint(places):
            taken |= places
            splices += usable
            made.append(finding)
    return spliced(text, splices).encode(errors="surrogateescape"), made


def _splice(text: str, starts: Sequence[int], edit: Replacement) -> _Splice | None:
    if edit.line > len(starts):
        return None
    # A frontmatter is kept without the spaces at its end.
    old = re.compile(r"[ \t]*\r?\n".join(map(re.escape, edit.old.split("\n"))))
    found = old.match(text, starts[edit.line - 1] + edit.column)
    # The last line has no end of its own to follow.
    is_crlf = text.endswith("\r\n", 0, starts[min(edit.line, len(starts) - 1)])
    return found and (*found.span(), edit.new.replace("\n", "\r\n") if is_crlf else edit.new)


def drafted(
    read: Callable[[str], bytes], draft: Draft, findings: Iterable[Finding]
) -> tuple[Draft, list[Finding]]:
    """Returns the new draft, and the findings whose correction is in it."""
    contents, run_bits = dict(draft.contents), set(draft.run_bits)

    made = []
    for path, in_file in grouped((finding.path, finding) for finding in findings).items():
        contents[path], made_here = _edited(contents.get(path) or read(path), in_file)
        made += made_here
    for script in (finding.correction.script for finding in made if finding.correction):
        if script and script.kind == "run-bit":
            run_bits.add(script.path)
        elif script:
            contents[script.path] = (contents.get(script.path) or read(script.path)).replace(b"\r\n", b"\n")
    changed = {path: content for path, content in contents.items() if content != read(path)}
    return Draft(changed, frozenset(run_bits)), made


def judged(
    findings: Sequence[Finding],
    entries: Container[str],
    read: Callable[[str], bytes],
    risks: Callable[[Mapping[str, bytes]], Mapping[str, Risk]],
) -> tuple[Finding, ...]:
    """Returns the findings, with each risky edit marked as unsafe.

    `entries` are the paths of the skills and agents. `risks` takes edited files, by their paths.
    """
    plain = [found for found in flattened(findings) if found.has_safe_edit]
    # A plugin may need several edits before it loads, so those to the set-up are judged together.
    batches = [[found] for found in plain if found.path in entries]
    batches.append([found for found in plain if found.path not in entries])
    risk_of: dict[Finding, Risk | None] = {}
    for batch in filter(None, batches):
        by_path = risks(drafted(read, Draft(), batch)[0].contents)
        risk_of |= {found: by_path.get(found.path) for found in batch}

    def marked(finding: Finding) -> Finding:
        correction = finding.correction
        if correction and (risk := risk_of.get(finding)):
            correction = replace(correction, is_safe=False, risk=risk)
        return replace(finding, correction=correction, effects=tuple(map(marked, finding.effects)))

    return tuple(map(marked, findings))
