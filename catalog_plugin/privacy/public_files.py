"""The site's only way to a repository's text, less its credentials and what is withheld."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from catalog_plugin.core.catalog import Catalog, merged
from catalog_plugin.core.entries import Agent, Skill
from catalog_plugin.core.findings import Finding
from catalog_plugin.core.messages import say
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.source import Frontmatter, Source
from catalog_plugin.core.words import HIDDEN, counted
from catalog_plugin.privacy.search import Search
from catalog_plugin.privacy.secrets import Secrets
from catalog_plugin.scan.encoding import text_of
from catalog_plugin.scan.repository import Scan

EntryT = TypeVar("EntryT", Skill, Agent)
WITHHELD = say("Its author marks it as internal, so its text is not published.")


def withheld_note(scans: Sequence[Scan]) -> Iterator[str]:
    """Yields one line for the build's log, if anything is withheld."""
    names = [key_of(scan.repository, path) for scan in scans for path in scan.publicity.top_documents]
    if internal := sum(len(scan.publicity.internal) for scan in scans):
        names.append(f"the text of {counted(internal, 'file')} marked as internal")
    if names:
        yield f"Not published: {', '.join(names)}. To publish a file, name it in the option `include`."


def without_texts(catalog: Catalog, keys: Container[str]) -> Catalog:
    """`keys` are those of the withheld files. How each runs, what it runs and what it costs stay."""
    return merged(
        [
            replace(
                part,
                skills=tuple(_skill(skill) if skill.key in keys else skill for skill in part.skills),
                agents=tuple(_entry(agent) if agent.key in keys else agent for agent in part.agents),
                findings=findings_without_texts(part.findings, keys),
                savings=tuple(item for item in part.savings if item.key not in keys or item.kind == "fork"),
            )
            for part in catalog.parts
        ]
    )


def findings_without_texts(findings: Iterable[Finding], keys: Container[str]) -> tuple[Finding, ...]:
    """A finding may quote its file."""

    def shown(finding: Finding) -> Finding:
        if finding.key in keys:
            finding = replace(
                finding,
                message="It may quote a file that is not published.",
                fix="Run `skills-catalog check` to read it.",
                subject="",
                data={},
                correction=None,
            )
        return replace(finding, effects=tuple(map(shown, finding.effects)))

    return tuple(map(shown, findings))


def _entry(entry: EntryT) -> EntryT:
    fields = Frontmatter(is_internal=True)
    source = Source(
        entry.path, entry.source.digest, effect=fields, intent=fields, body_line=entry.source.body_line
    )
    deprecation = entry.deprecation and replace(entry.deprecation, reason="")
    return replace(entry, description=WITHHELD, source=source, deprecation=deprecation)


def _skill(skill: Skill) -> Skill:
    summary = skill.fork.summary if skill.fork.basis == "estimate" else say("Its reason is not published.")
    return replace(
        _entry(skill),
        listed=tuple(replace(line, text=line.text and HIDDEN) for line in skill.listed),
        argument_hint="",
        arguments=(),
        shell_commands=tuple(replace(command, text=HIDDEN, scripts=()) for command in skill.shell_commands),
        fork=replace(skill.fork, summary=summary, evidence=()),
        review=skill.review and replace(skill.review, summary="", quotes=(), description=""),
    )


class PublicText(NamedTuple):
    path: str
    text: str
    first_line: int
    supporting: tuple[str, ...]
    """The paths of its skill's other Markdown files."""


class PublicFiles:
    def __init__(self, scan: Scan, search: Search, secrets: Secrets) -> None:
        self._scan, self._searched, self._secrets = scan, search.searched, secrets
        self.find, self.size, self.first_bytes = scan.tree.find, scan.tree.size, scan.tree.first_bytes
        self.may_link_to, self.shows = scan.publicity.may_link_to, scan.publicity.shows
        self.is_kept_out = scan.ignoring.reason
        self.plugin_documents = scan.publicity.plugin_documents
        self.withheld_at_top = scan.publicity.top_documents

    def text(self, path: str) -> str | None:
        """Returns None for a file that is private, binary or unreadable."""
        if not self.shows(path) or (text := text_of(self._scan.tree, path)) is None:
            return None
        unsearched = [] if path in self._searched else [text]
        return self._secrets.with_those_in(unsearched, path).hidden_in(text, path)

    def bodies(self) -> Iterator[PublicText]:
        """Yields those of the skills and then of the agents, each by name, as the pages are made."""
        files = sorted(
            self._scan.files, key=lambda file: (file.kind == "agent", file.name.casefold(), file.source.path)
        )
        for file in files:
            source = self._secrets.hidden(file.source)
            text = source.readable_body if self.shows(source.path) else ""
            supporting = self._scan.support.get(source.path, ())
            markdown = tuple(other.path for other in supporting if other.kind == "markdown")
            yield PublicText(source.path, text, source.body_line, markdown)
