"""A repository's saved reviews, and what one means for a skill's verdict, needs and calls."""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from catalog_plugin.analysis.calls import by_target
from catalog_plugin.analysis.mentions import SearchedFile, occurrences_in
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.claude import claude_code
from catalog_plugin.core.advice import Estimate, Evidence, ForkVerdict, Needs, Review, Sign
from catalog_plugin.core.entries import Call, EntryFile
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.findings import stated
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.source import Source
from catalog_plugin.core.words import HIDDEN
from catalog_plugin.fork.estimate import outranked
from catalog_plugin.fork.linked_files import linked_files
from catalog_plugin.fork.reviews import Quotable, Reviews, SavedReview, body_digest, digest, load_reviews
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import UnreadableError

_PROSE = (".md", ".markdown", ".txt")
_MOST_SOUGHT = 200
"""Of the reviews that no skill claims, so many are compared with each skill."""


def saved_reviews(scan: Scan, written: str) -> Reviews:
    try:
        data = scan.tree.read_saved(written)
        return Reviews() if data is None else load_reviews(data)
    except CatalogError as error:
        message = "The reviews cannot be used, so badges are estimates: {cause}."
        fix = "Restore the file, or upgrade if a newer release wrote it."
        path = scan.tree.find(written).path
        return Reviews(problems=(stated("unreadable-reviews", path, 1, message, fix, cause=str(error)),))


class ReadText(NamedTuple):
    name: str
    """A called skill's name, or a file's path."""
    stem: str
    """What copies of it have in common."""
    text: str


def _text_at(path: str, scan: Scan, survey: Survey) -> ReadText | None:
    if skill := survey.skills.get(key_of(scan.repository, path)):
        return ReadText(path, skill.name, skill.source.readable_body)
    with suppress(UnreadableError):  # The costs report such a file.
        if path.endswith(_PROSE):
            return ReadText(path, posixpath.basename(path), readable_text(scan.tree.read(path)))
    return None


class ReviewCheck:
    """A review holds while the texts that it read are unchanged, whichever would be chosen for it today."""

    def __init__(self, survey: Survey, saved: Mapping[str, Reviews]) -> None:
        self._survey, self._saved = survey, saved
        self.evidence_of = cache(_evidence_of)
        self.links = cache(lambda key: linked_files(survey.skills[key], survey))
        self._earlier = {
            key: saved[skill.repository].about(skill.source) for key, skill in survey.skills.items()
        }
        self.holding = {
            key: review for key, skill in survey.skills.items() if (review := self._review_of(skill))
        }
        """By the skill's key."""

    def linked_texts(self, skill: EntryFile) -> list[ReadText]:
        """Returns the prose that a review reads: the files that the skill names, and the skills it calls."""
        survey, links = self._survey, self.links(skill.key)
        required_first = sorted(links, key=lambda path: not links[path])
        texts = [_text_at(path, survey.scans[skill.repository], survey) for path in required_first]
        for call in calls_of(skill, None, survey):
            if call.kind == "skill" and (called := survey.skills.get(call.key or "")):
                texts.append(ReadText(call.name, called.name, called.source.readable_body))
        return list(filter(None, texts))

    def _review_of(self, skill: EntryFile) -> Review | None:
        return next((item.review for item in self._earlier[skill.key] if self._holds(item, skill)), None)

    def _holds(self, item: SavedReview, skill: EntryFile) -> bool:
        source, description = skill.source, digest(skill.source.intent.description)
        is_same = description in item.descriptions and item.read.body == body_digest(source)
        # The file can be edited by hand, so its quotations are checked again.
        if not (is_same and self.evidence_of(item.review, source)):
            return False
        linked = self.linked_texts(skill) if item.read.linked else []
        elsewhere = set(item.read.linked) - {digest(text.text) for text in linked}
        # An old copy does not stand in for a linked text that has changed.
        stems = {text.stem for text in linked}
        return not any(stems.issuperset(self._stems[wanted]) for wanted in elsewhere)

    @cached_property
    def _stems(self) -> Mapping[str, list[str]]:
        """Of all prose, by digest."""
        texts: list[tuple[str, str]] = []
        for scan in self._survey.scans.values():
            paths = {*filter(scan.public_file, scan.markdown_files), *(file.path for file in scan.files)}
            paths.update(file.path for files in scan.support.values() for file in files)
            found = (_text_at(path, scan, self._survey) for path in paths)
            texts += ((digest(item.text), item.stem) for item in found if item)
        return grouped(texts)

    def has_ended(self, skill: EntryFile) -> bool:
        """Returns whether the skill has had a review, and none holds."""
        # A review of its body under another path is its own if no skill is there any more.
        keys = (key_of(skill.repository, item.path) for item in self._earlier[skill.key])
        had_one = any(key == skill.key or key not in self._survey.skills for key in keys)
        return skill.key not in self.holding and (had_one or self._left_one_behind(skill))

    def _left_one_behind(self, skill: EntryFile) -> bool:
        """Returns whether a review that no skill claims has its description, or quotes only its words."""
        lost, source = self._lost[skill.repository][:_MOST_SOUGHT], skill.source
        if not lost:
            return False
        body = Quotable(source.readable_body, source.body_line)
        description = source.intent.description and digest(source.intent.description)
        return any(
            description in item.descriptions or all(map(body.find, item.review.quotes)) for item in lost
        )

    @cached_property
    def _lost(self) -> Mapping[str, list[SavedReview]]:
        """The reviews that no skill claims by its path or by its body, by repository."""
        skills = self._survey.skills
        claimed = {(skills[key].repository, item) for key, items in self._earlier.items() for item in items}
        all_saved = ((name, item) for name, reviews in self._saved.items() for item in reviews.saved)
        return grouped(pair for pair in all_saved if pair not in claimed)


def named_in_body(skill: EntryFile, survey: Survey) -> Iterator[tuple[str, int, EntryFile]]:
    """Yields each name as written, with its line and the entry that it may mean."""
    source, names = skill.source, survey.names[skill.repository]
    body = SearchedFile(skill.repository, source.path, skill, skill.plugin_ids)
    for occurrence in occurrences_in(source.readable_body, source.body_line, names.spellings):
        yield from ((occurrence.name, occurrence.line, target) for target in names.meant_by(occurrence, body))


def calls_of(skill: EntryFile, review: Review | None, survey: Survey) -> tuple[Call, ...]:
    # A review settles loose wording. What goes to a tool as written is a call whatever it says.
    resolver, lookup = survey.resolvers[skill.repository], survey.lookups[skill.repository]
    orders = survey.inspections[skill.key].orders
    if review is None:
        return resolver.of(skill, orders)
    exact = resolver.of(skill, [order for order in orders if order.firmness != "loose"])
    known = {call.key for call in exact}
    named = (
        Call("agent" if target.kind == "agent" else "skill", name, (line,), target.key)
        for name, line, target in (named_in_body(skill, survey) if review.calls else ())
        if name in review.calls and target.key not in known
        if target.kind == "agent" or lookup.claude_may_invoke(target)
    )
    return by_target([*exact, *named])


def _evidence_of(review: Review, source: Source) -> tuple[Evidence, ...]:
    body = Quotable(source.readable_body, source.body_line)
    # The model saw a mask where the file has a credential.
    found = (body.find(quote) or body.find(max(quote.split(HIDDEN), key=len)) for quote in review.quotes)
    return tuple(Evidence(*quote, "Quoted by its review") for quote in found if quote)


def reviewed(review: Review, evidence: tuple[Evidence, ...], estimated: Needs) -> Estimate:
    # The review takes the estimate's place. The tools that the file declares or names stand.
    sign = Sign(evidence[0].line, "", review.sure)
    listed = {tool: sign._replace(sure=False) for tool in review.tools if tool in claude_code.KNOWN_TOOLS}
    needs = Needs(
        asks=sign if "asks" in review.needs else None,
        conversation=sign if "conversation" in review.needs else None,
        request=estimated.request,
        writes=sign if "writes" in review.needs else None,
        agents=sign if "agents" in review.needs else None,
        conventions=estimated.conventions,
        tools={**listed, **estimated.tools},
        only_reads={"writes", "agents", "commands"}.isdisjoint(review.needs),
    )
    verdict = ForkVerdict(
        review.verdict,
        review.reason,
        review.summary,
        evidence,
        review.sure,
        clear=review.sure and review.verdict == "unsuitable",
        basis="review",
    )
    return Estimate(outranked(verdict, needs), needs)
