"""The changes for a reviewer: a pull request's comment or a job summary, the most important first."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import quote

from catalog_plugin.changes.model import STATUSES, Changes, Detail, EntryChange, Status
from catalog_plugin.changes.text_diff import shared_start
from catalog_plugin.config.project import Project
from catalog_plugin.model import Agent, Entry, Finding, Skill
from catalog_plugin.report.findings import summary
from catalog_plugin.report.markdown_quoting import LONGEST, code, sentence
from catalog_plugin.report.markdown_tables import Table, fitted, row
from catalog_plugin.support.words import MODE_LABELS

# GitHub refuses a comment of more than 65,536 characters. The rest is for what a workflow adds.
_MOST_BYTES = 60_000
_MOST_NOTES = 5
_LEAD_IN = 30  # characters kept before the first difference between two long values
_ENTRY_COLUMNS = ("Name", "Kind", "Runs", "Fork badge", "Always on", "On invoke", "On demand")
_CHANGE_COLUMNS = ("Name", "What", "Before", "After")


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
        notes = [sentence(note) for note in changes.notes[:_MOST_NOTES]]
        if changes.is_empty:
            return [f"No skill, agent or finding changed since {since}.", *notes]
        counts = Counter(change.status for change in changes.entries)
        tally = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
        before, after = changes.always_on_before, changes.always_on_after
        cost = f"{before:,} → {after:,} tokens ({after - before:+,})"
        lines = [
            f"- Skills and agents: {tally or 'none changed'}",
            f"- New findings: {summary(changes.new_findings) if changes.new_findings else 'none'}",
            f"- Always-on cost: {cost if before != after else f'{after:,} tokens, unchanged'}",
        ]
        if self._preview_url:
            lines.append(f"- Preview: {self._link('catalog', '')}, {self._link('what changed', 'changes')}")
        return [f"Since {since}:", "\n".join(lines), *notes]

    def tables(self) -> list[Table]:
        changes = self._changes
        grants = [(grant, change.entry) for change in changes.entries for grant in change.grants]
        grants.sort(key=lambda item: item[0].kind == "tool")  # what runs unprompted before what merely may
        return [
            _findings("New errors and warnings", (f for f in changes.new_findings if f.severity != "info")),
            Table(
                "Newly runs without asking",
                ("Name", "Kind", "What"),
                [row(self._name(entry), grant.kind, code(grant.text)) for grant, entry in grants],
            ),
            self._listing("Falls off the listing: Claude sees the name alone", changes.fell_off),
            Table("Removed", _ENTRY_COLUMNS, self._entries("removed")),
            Table("Added", _ENTRY_COLUMNS, self._entries("added")),
            Table("Renamed", _CHANGE_COLUMNS, self._differences("renamed")),
            Table("Changed", _CHANGE_COLUMNS, self._differences("changed")),
            self._listing("Returns to the listing", changes.returned),
            _findings("Fixed findings", changes.fixed_findings),
            _findings("New notes", (f for f in changes.new_findings if f.severity == "info")),
        ]

    def _link(self, text: str, page: str) -> str:
        if self._preview_url is None:
            return text
        return f"[{text}]({quote(self._preview_url, safe='/:%[]')}{quote(self._project.page_url(page))})"

    def _name(self, entry: Entry) -> str:
        return self._link(code(entry.label), entry.page)

    def _listing(self, title: str, skills: Iterable[Skill]) -> Table:
        return Table(title, ("Name", "Path"), [row(self._name(skill), code(skill.path)) for skill in skills])

    def _entries(self, status: Status) -> list[str]:
        return [
            row(
                self._name(change.entry) if change.after else code(change.entry.label),
                *_profile(change.entry),
            )
            for change in self._changes.entries
            if change.status == status
        ]

    def _differences(self, status: Status) -> list[str]:
        chosen = [change for change in self._changes.entries if change.status == status]
        chosen.sort(key=lambda change: not change.changes_behaviour)
        return [*map(self._difference, chosen)]

    def _difference(self, change: EntryChange) -> str:
        name = self._name(change.entry) + (" (through another file)" if change.is_indirect else "")
        cells = [(detail.label, *_sides(detail)) for detail in change.details] or [("Text", "", "edited")]
        return "\n".join(row("" if number else name, *rest) for number, rest in enumerate(cells))


def _findings(title: str, findings: Iterable[Finding]) -> Table:
    rows = [row(f.severity, code(f.rule), code(f"{f.path}:{f.line}"), sentence(f.message)) for f in findings]
    return Table(title, ("Severity", "Rule", "Where", "Finding"), rows)


def _profile(entry: Skill | Agent) -> list[str]:
    kind = f"{entry.kind}, not loaded" if entry.not_loaded_because else f"{entry.scope} {entry.kind}"
    if isinstance(entry, Agent):
        return [kind, "subagent", "", f"{entry.always_on:,}", f"{entry.prompt_tokens:,}", ""]
    runs, cost = entry.execution, entry.cost
    mode = MODE_LABELS[runs.style] + (f", in {code(runs.agent)}" if runs.agent else "")
    return [
        kind,
        mode,
        entry.fork.verdict,
        f"{cost.always_on:,}",
        f"{cost.on_invoke:,}",
        f"{cost.on_demand:,}",
    ]


def _sides(detail: Detail) -> list[str]:
    """Long values start where they part, or both would be cut to the same text."""
    sides = [detail.before, detail.after]
    skipped = shared_start(detail.before, detail.after) - _LEAD_IN
    if skipped > 0 and max(map(len, sides)) > LONGEST:
        sides = ["…" + side[skipped:] for side in sides]
    return [*map(code, sides)]
