"""The changes for a reviewer: a pull request's comment or a job summary, the most important first."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import quote

from catalog_plugin.check.report import summary
from catalog_plugin.core.entries import Agent, Entry, Mention, Skill
from catalog_plugin.core.findings import Finding
from catalog_plugin.core.git import hunks
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.project import Project
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.words import MODE_LABELS, SETUP_KINDS, word_edits
from catalog_plugin.diff.facts import BEHAVIOUR, Detail
from catalog_plugin.diff.github_markdown import LONGEST, Table, code, fitted, row, sentence, short_difference
from catalog_plugin.diff.model import STATUSES, Change, Changes, EntryChange, Grant, SetupChange
from catalog_plugin.diff.wording import grant_text, moved_along, row_of

# GitHub refuses a comment of more than 65,536 characters. The rest is for what a workflow adds.
_MOST_BYTES = 60_000
_MOST_NOTES = 5
_MOST_FILES = 5
_LONGEST_GRANT = 1000
_LEAD_IN = 30  # characters kept around each difference between two long values
_ENTRY_COLUMNS = ("Name", "Kind", "Runs", "Fork badge", "Always on", "On invoke", "On demand", "Files")
_CHANGE_COLUMNS = ("Name", "What", "Before", "After")

Cells = tuple[str, str, str]


def changes_markdown(changes: Changes, project: Project, preview_url: str | None) -> str:
    report = _Report(changes, project, preview_url)
    opening = "\n\n".join(["## Skills catalog", *report.opening()])
    return "\n\n".join(
        [opening, *fitted(report.tables(), _MOST_BYTES - len(opening.encode(errors="replace")))]
    )


class _Report:
    def __init__(self, changes: Changes, project: Project, preview_url: str | None) -> None:
        self._changes, self._project, self._preview_url = changes, project, preview_url

    def opening(self) -> list[str]:
        changes = self._changes
        since = f"{code(changes.base)} ({code(changes.commit[:7])})"
        notes = [sentence(note) for note in changes.gaps[:_MOST_NOTES]]
        if changes.is_empty:
            scope = "Nothing else that was compared" if notes else "Nothing that Claude loads, runs or may do"
            return [*notes, f"{scope} changed since {since}."]
        before, after = changes.always_on_before, changes.always_on_after
        cost = f"{before:,} → {after:,} tokens ({after - before:+,})"
        lifted = sum(grant.lifts for grant, _ in changes.grants)
        runs = len(changes.grants) - lifted
        findings = summary(changes.new_findings) if changes.new_findings else "none"
        if changes.silenced:
            findings += f"; {changes.silenced:,} silenced or lowered by this branch"
        lines = [
            f"- Newly runs without asking: {f'{runs:,}' if runs else 'nothing'}",
            *([f"- Restrictions lifted: {lifted:,}"] if lifted else []),
            f"- Plugins and set-up: {_tally(changes.setup)}",
            f"- Skills and agents: {_tally(changes.entries)}",
            f"- New findings: {findings}",
            f"- Always-on cost: {cost if before != after else f'{after:,} tokens, unchanged'}",
        ]
        if self._preview_url:
            lines.append(f"- Preview: {self._link('catalog', '')}, {self._link('what changed', 'changes')}")
        return [f"Since {since}:", "\n".join(lines), *notes]

    def tables(self) -> list[Table]:
        changes = self._changes
        by_weight = sorted(changes.entries, key=lambda c: BEHAVIOUR.isdisjoint(d.fact for d in c.details))
        entries = grouped((change.status, change) for change in by_weight)
        return [
            _findings("New errors and warnings", (f for f in changes.new_findings if f.severity != "info")),
            self._grants("Newly runs without asking", lifts=False),
            self._grants("Restrictions lifted", lifts=True),
            Table(
                "Plugins and set-up",
                _CHANGE_COLUMNS,
                [r for c in changes.setup for r in self._setup(c)],
                len(changes.setup),
            ),
            Table(
                "Removed or renamed, but still mentioned",
                ("Name", "Mentioned as", "Where"),
                [
                    row(self._title(change), code(mention.name), code(_place(mention)))
                    for change in changes.every
                    for mention in change.mentioned_in
                ],
            ),
            self._listing("Falls off the listing: Claude sees the name alone", changes.fell_off),
            Table("Removed", _ENTRY_COLUMNS, [*map(self._entry, entries["removed"])]),
            Table("Added", _ENTRY_COLUMNS, [*map(self._entry, entries["added"])]),
            Table("Renamed", _CHANGE_COLUMNS, [*map(self._difference, entries["renamed"])]),
            Table("Changed", _CHANGE_COLUMNS, [*map(self._difference, entries["changed"])]),
            Table("Changed scripts", (), self._scripts()),
            self._listing("Returns to the listing", changes.returned),
            _findings("Fixed findings", changes.fixed_findings),
            _findings("New notes", (f for f in changes.new_findings if f.severity == "info")),
        ]

    def _grants(self, title: str, *, lifts: bool) -> Table:
        chosen = ((grant, change) for grant, change in self._changes.grants if grant.lifts == lifts)
        rows = [row(self._title(change), grant.kind, _granted(grant)) for grant, change in chosen]
        return Table(title, ("Name", "Kind", "What"), rows, is_vital=True)

    def _scripts(self) -> list[str]:
        scripts = {
            key_of(change.repository, file.path): file.texts
            for change in sorted(self._changes.every, key=lambda change: not change.grants)
            for file in change.files
            if file.is_script and file.texts and file.status != "removed"
        }
        return [*map(short_difference, scripts, hunks(list(scripts.values())))]

    def _link(self, text: str, page: str | None) -> str:
        if self._preview_url is None or page is None:
            return text
        return f"[{text}]({quote(self._preview_url, safe='/:%[]')}{quote(self._project.page_url(page))})"

    def _title(self, change: Change) -> str:
        name = self._link(code(change.name), change.page)
        name += f" in {code(change.repository)}" if change.repository else ""
        return f"{name} (now excluded from the site)" if change.is_excluded else name

    def _setup(self, change: SetupChange) -> list[str]:
        # A row each, since one change can have more rows than a comment has room for.
        cells = [cell for detail in change.details for cell in _cells(detail)]
        if change.kind == "instructions" and change.status == "changed":
            cells.append(("Text", "", "edited"))
        cells += [("Note", "", sentence(note)) for note in change.notes]
        title = f"{self._title(change)} ({SETUP_KINDS[change.kind]}, {change.status}{moved_along(change)})"
        return _rows(title, cells or [("", "", "")])

    def _listing(self, title: str, skills: Iterable[Entry]) -> Table:
        rows = [row(self._link(code(skill.label), skill.page), code(skill.key)) for skill in skills]
        return Table(title, ("Name", "Path"), rows)

    def _entry(self, change: EntryChange) -> str:
        return row(self._title(change), *_profile(change.entry), _files(change))

    def _difference(self, change: EntryChange) -> str:
        name = self._title(change) + (" (through another file)" if change.is_indirect else "")
        cells = [cell for detail in change.details for cell in _cells(detail)]
        if change.before and change.after and change.before.source.body != change.after.source.body:
            cells.append(("Instructions", "", "edited"))
        return "\n".join(_rows(name, cells or [("Text", "", "edited")]))


def _place(mention: Mention) -> str:
    return f"{mention.file_key}:{','.join(map(str, mention.lines))}"


def _rows(name: str, cells: Iterable[Cells]) -> list[str]:
    return [row("" if number else name, *rest) for number, rest in enumerate(cells)]


def _tally(changes: Iterable[Change]) -> str:
    counts = Counter(change.status for change in changes)
    return (
        ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status]) or "none changed"
    )


def _granted(grant: Grant) -> str:
    text = grant_text(grant)
    more = len(text) - _LONGEST_GRANT
    return code(text, _LONGEST_GRANT) + (f" **and {more:,} more characters**" if more > 0 else "")


def _files(change: EntryChange) -> str:
    names = ", ".join(code(file.name) for file in change.files[:_MOST_FILES])
    return names + (f" and {len(change.files) - _MOST_FILES:,} more" if change.files[_MOST_FILES:] else "")


def _findings(title: str, findings: Iterable[Finding]) -> Table:
    rows = [row(f.severity, code(f.rule), code(f"{f.key}:{f.line}"), sentence(f.message)) for f in findings]
    return Table(title, ("Severity", "Rule", "Where", "Finding"), rows)


def _profile(entry: Skill | Agent) -> list[str]:
    kind = f"{entry.kind}, not loaded" if entry.not_loaded_because else f"{entry.scope} {entry.kind}"
    if isinstance(entry, Agent):
        return [kind, "subagent", "", f"{entry.always_on:,}", f"{entry.prompt_tokens:,}", ""]
    execution, cost = entry.execution, entry.cost
    mode = MODE_LABELS[execution.style] + (f", in {code(execution.agent)}" if execution.agent else "")
    return [
        kind,
        mode,
        f"{entry.fork.verdict} ({entry.fork.basis})",
        f"{cost.always_on:,}",
        f"{cost.on_invoke:,}",
        f"{cost.on_demand:,}",
    ]


def _cells(detail: Detail) -> list[Cells]:
    # Long values get a row for each place where they part, or both would be cut to the same text.
    _, old, new, key = row_of(detail)
    label = f"{detail.label} {code(key)}".rstrip()
    if not (old and new) or max(len(old), len(new)) <= LONGEST:
        return [(label, code(old), code(new))]
    return [
        (label, _excerpt(old, edit.old_start, edit.old_end), _excerpt(new, edit.new_start, edit.new_end))
        for edit in word_edits(old, new, gap=2 * _LEAD_IN)
    ]


def _excerpt(text: str, start: int, end: int) -> str:
    start, end = max(start - _LEAD_IN, 0), end + _LEAD_IN
    opening, closing = "…" if start else "", "…" if text[end:] else ""
    return code(opening + text[start:end] + closing)
