"""Each skill's verdict and needs: from its author, its review or the estimate, and from what it leads to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from catalog_plugin.analysis.survey import Survey
from catalog_plugin.core.advice import VERDICTS, Estimate, Evidence, ForkVerdict, Needs, Sign
from catalog_plugin.core.entries import Call, EntryFile, Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import say
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.source import Source
from catalog_plugin.core.workers import Workers
from catalog_plugin.fork.estimate import BRIEF_CHARACTERS, estimate
from catalog_plugin.fork.reviewed import ReviewCheck, calls_of, reviewed
from catalog_plugin.fork.reviews import Reviews
from catalog_plugin.scan.frontmatter import read_source

_FORK_KEY = re.compile("cont|agent$|background$", re.IGNORECASE)  # `context` may be misspelt
_MOST_HOPS, _LONGEST_QUOTE = 3, 240


class _Lead(NamedTuple):
    """A skill that is called, or a Markdown file that is read on every run."""

    name: str
    line: int
    estimate: Estimate
    counts: bool
    """Whether an obstacle in it is one for the skill that leads to it."""


def may_fork(skill: EntryFile, saved: Mapping[str, Reviews]) -> bool:
    """Returns whether its keys, its author or a review speak of a fork, so that findings need a verdict."""
    read = skill.source.effect
    has_keys = read.misplaced_fork or any(map(_FORK_KEY.match, read.filled_keys))
    return bool(has_keys or read.fork_verdict or saved[skill.repository].about(skill.source))


class Assessor:
    """It knows the calls of every entry, by key. It estimates what the survey has not, if need be."""

    def __init__(self, survey: Survey, saved: Mapping[str, Reviews], workers: Workers) -> None:
        self._survey, self._workers = survey, workers
        self._reviews = ReviewCheck(survey, saved)
        files = {file.key: file for scan in survey.scans.values() for file in scan.files} | survey.skills
        self.calls = {
            key: calls_of(file, self._reviews.holding.get(key), survey) for key, file in files.items()
        }
        self._callers = grouped(
            (call.key, files[key].name)
            for key, calls in self.calls.items()
            for call in calls
            if not call.fault
        )
        # Caching a method would make a cycle, and keep the survey in memory while the pages are made.
        self._estimate_at = cache(partial(_estimate_of_file, survey, workers))
        self._judgements: dict[tuple[str, int], Estimate] = {}

    def assessed(self, skill: Skill) -> Skill:
        """Returns the skill with all of its fork part but the advice."""
        verdict, needs = self._judged(skill.key, _MOST_HOPS)
        required = (path for path, line in self._reviews.links(skill.key).items() if line)
        return replace(
            skill,
            fork=verdict,
            needs=needs,
            review=self._reviews.holding.get(skill.key),
            has_ended_review=self._reviews.has_ended(skill),
            callers=tuple(sorted(self._callers[skill.key])),
            required_files=tuple(sorted(required)),
        )

    def _judged(self, key: str, hops: int) -> Estimate:
        if (key, hops) not in self._judgements:
            self._judgements[key, hops] = self._judge(key, hops)
        return self._judgements[key, hops]

    def _judge(self, key: str, hops: int) -> Estimate:
        skill, own = self._survey.skills[key], self._survey.inspections[key].estimate
        review = self._reviews.holding.get(key)
        own = own or self._workers.once(estimate, skill.source)
        verdict, needs = (
            reviewed(review, self._reviews.evidence_of(review, skill.source), own.needs) if review else own
        )
        for lead in self._leads(skill, hops - 1) if hops and not review else ():
            if lead.counts and _is_an_obstacle(lead.estimate.verdict):
                verdict = _held_back(verdict, lead, skill.source)
            if lead.estimate.needs.writes and not needs.writes:
                needs = replace(needs, writes=Sign(lead.line, "", sure=False), only_reads=False)
        return Estimate(_overruled(verdict, skill.source), _with_calls(needs, self.calls[key]))

    def _leads(self, skill: EntryFile, hops: int) -> Iterator[_Lead]:
        for call in self.calls[skill.key]:
            if call.kind == "skill" and (called := self._survey.skills.get(call.key or "")):
                runs_apart = called.source.effect.forks
                yield _Lead(call.name, call.lines[0], self._judged(called.key, hops), not runs_apart)
        for path, line in self._reviews.links(skill.key).items():
            if line and (key := key_of(skill.repository, path)) in self._survey.skills:
                yield _Lead(path, line, self._judged(key, hops), counts=True)
            elif line and path.endswith(".md"):
                found = self._estimate_at(skill.repository, path)
                # The model knows only skills, so a file counts only with a quoted line.
                yield _Lead(path, line, found, bool(found.verdict.evidence))


def _estimate_of_file(survey: Survey, workers: Workers, repository: str, path: str) -> Estimate:
    data = survey.scans[repository].tree.read_if_any(path)  # The costs report an unreadable one.
    return workers.once(estimate, read_source(path, data))


def _is_an_obstacle(verdict: ForkVerdict) -> bool:
    # A fork can load knowledge.
    return verdict.verdict == "unsuitable" and (verdict.reason != "reference" or verdict.basis == "author")


def _held_back(verdict: ForkVerdict, lead: _Lead, source: Source) -> ForkVerdict:
    # A brief skill is what it leads to. A long one may take only a part of that.
    is_brief = len(source.readable_body) <= BRIEF_CHARACTERS
    if verdict.verdict != "recommended" and (verdict.evidence or not is_brief):
        return verdict
    text = source.readable_body.split("\n")[lead.line - source.body_line].strip()[:_LONGEST_QUOTE]
    evidence = (Evidence(lead.line, text, say("It leads to `{name}`", name=lead.name)),)
    theirs = lead.estimate.verdict
    if theirs.reason == "interactive":
        summary = say("It leads to `{name}`, which seems to ask someone. A fork cannot ask.", name=lead.name)
    elif theirs.reason == "history":
        summary = say("It leads to `{name}`, which seems to rely on the conversation.", name=lead.name)
    else:
        summary = say("It leads to `{name}`, which does not seem to suit a fork.", name=lead.name)
    if is_brief:
        return ForkVerdict("unsuitable", theirs.reason, summary, evidence, theirs.sure)
    return ForkVerdict("possible", None, summary, evidence, sure=False)


def _with_calls(needs: Needs, calls: tuple[Call, ...]) -> Needs:
    started = next((Sign(call.lines[0], "") for call in calls if call.kind == "agent"), None)
    return replace(needs, agents=started or needs.agents, only_reads=needs.only_reads and not calls)


def _overruled(verdict: ForkVerdict, source: Source) -> ForkVerdict:
    fields = source.effect
    if not fields.fork_reason or fields.fork_verdict not in VERDICTS:
        return verdict
    chosen, clear = fields.fork_verdict, fields.fork_verdict == "unsuitable"
    reason = verdict.reason if clear else None
    return ForkVerdict(
        chosen, reason, fields.fork_reason, clear=clear, basis="author", overruled=verdict.verdict
    )
