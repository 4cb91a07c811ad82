"""What is sent about each skill: masked, and never anything that is excluded or ignored."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from catalog_plugin.analysis.savings import SHORT_DESCRIPTION_TOKENS
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.advice import Review
from catalog_plugin.core.entries import EntryFile
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.project import Project
from catalog_plugin.core.saved_files import replace_file
from catalog_plugin.core.words import rounded
from catalog_plugin.fork.review_format import Digests
from catalog_plugin.fork.reviewed import ReviewCheck, named_in_body
from catalog_plugin.fork.reviews import Reviews, SavedReview, body_digest, digest
from catalog_plugin.privacy.secrets import Secrets

_LONG_DESCRIPTION_TOKENS = 100
# A review is saved for the whole team, so no option changes what it is asked.
_count = TokenCounter()
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)\s+|(?<=[。！？])")
# It errs towards yes, since a sentence that is kept in vain only costs tokens.
_LIMITS = re.compile(
    r"\b(?:not|no|never|only|unless|except|avoid|skip|instead|without|не|только|никогда|кроме)\b|n['’]t\b"
    r"|ない|ません|のみ|以外|対象外|禁止|[不除仅僅只勿]|않|금지|제외|마세요",
    re.IGNORECASE,
)


def guards_in(description: str) -> list[str]:
    """Returns the sentences that may say when the skill should not run."""
    return [sentence for sentence in _SENTENCE_END.split(description) if _LIMITS.search(sentence)]


def is_fit_to_replace(shorter: str, description: str) -> bool:
    tokens = _count(description)
    is_wanted = tokens > _LONG_DESCRIPTION_TOKENS and _count(shorter) < tokens
    return is_wanted and all(sentence in shorter for sentence in guards_in(description))


LONGEST_BODY = 400_000
_LONGEST_LINKED, _ALL_LINKED = 16_000, 40_000
_MOST_MENTIONS = 100
_LONGEST_FIELD = 4000
RUBRIC = Path(__file__).with_name("rubric.md")


@dataclass(frozen=True)
class Request:
    prompt: str
    read: Digests
    body: str
    description: str
    mentions: frozenset[str]
    """These three are as the prompt has them, to check the answer against."""


@dataclass(frozen=True)
class Reviewable:
    file: EntryFile
    review: Review | None
    """The one that still holds."""
    request: Request

    @property
    def refusal(self) -> str | None:
        if not self.request.body.strip():
            return "it has no text that can be read"
        if len(self.request.body) > LONGEST_BODY:
            return f"its body has more than {LONGEST_BODY:,} characters"
        return None

    def is_named(self, name: str) -> bool:
        file, path = self.file, self.file.path
        places = (path, file.key, posixpath.dirname(path) if file.kind == "skill" else path)
        return name.strip("/") in (file.name, *places, *file.names)


@dataclass
class ReviewFile:
    """One repository's skills, and its file of reviews."""

    repository: str
    file: Path
    root: Path
    reviews: Reviews
    skills: list[Reviewable]

    def add(self, skill: Reviewable, review: Review) -> None:
        self._save([SavedReview(skill.file.path, skill.request.read, review)], ())

    def follow_moves(self) -> None:
        # A review is filed under its skill's new path, so that a later edit is known to end it.
        new, left = [], set()
        for skill in self.skills:
            holding = [item for item in self.reviews.about(skill.file.source) if item.review is skill.review]
            if holding and holding[0].path != skill.file.path:
                new.append(holding[0]._replace(path=skill.file.path))
                left |= {item.path for item in holding if not os.path.lexists(self.root / item.path)}
        if new:
            self._save(new, left)

    def _save(self, new: Collection[SavedReview], without: Collection[str]) -> None:
        replaced = {*without, *(item.path for item in new)}
        self.reviews = Reviews([*(item for item in self.reviews.saved if item.path not in replaced), *new])
        replace_file(self.file, self.reviews.text().encode())


def review_files(
    project: Project, survey: Survey, saved: Mapping[str, Reviews], secrets: Secrets
) -> list[ReviewFile]:
    found, check = [], ReviewCheck(survey, saved)
    linked = {
        key: {item.name: item.text for item in check.linked_texts(skill)}
        for key, skill in survey.skills.items()
    }
    # A file that a plugin's skills share belongs to none of them, and has not been searched yet.
    texts = {text for by_name in linked.values() for text in by_name.values()}
    secrets = secrets.with_those_in(texts)
    for part in project.parts:
        file, reviews = part.root / project.options.reviews, saved[part.name]
        if reviews.problems:
            cause = reviews.problems[0].data["cause"]
            raise CatalogError(f"{file} cannot be used: {cause}. It is left as it is.")
        if not file.resolve().is_relative_to(part.root):
            raise CatalogError(f"{file} leads outside the scanned folder, so nothing is saved there.")
        skills = [
            Reviewable(skill, check.holding.get(key), _request(skill, linked[key], survey, secrets))
            for key, skill in sorted(survey.skills.items())
            if skill.repository == part.name
        ]
        found.append(ReviewFile(part.name, file, part.root, reviews, skills))
    return found


def _request(skill: EntryFile, linked: Mapping[str, str], survey: Survey, secrets: Secrets) -> Request:
    source = secrets.hidden(skill.source)
    description = " ".join(source.intent.description.split())
    mentions = {name: target.kind for name, _, target in named_in_body(skill, survey)}
    listed = [f"- {name} ({kind})" for name, kind in mentions.items()][:_MOST_MENTIONS]
    # No text can close a section, since none can hold its own digest.
    mark = digest(" ".join([source.readable_body, *linked.values()]))[:8]
    parts = [
        "\n".join(_fields(skill, secrets)),
        f"<BODY-{mark}>\n{source.readable_body.strip()}\n</BODY-{mark}>",
        *(f"<LINKED-{mark} {name}>\n{text}\n</LINKED-{mark}>" for name, text in _cut(linked, secrets)),
        "\n".join(["Mentions in the body:", *(listed or ["none"])]),
    ]
    if (tokens := _count(description)) > _LONG_DESCRIPTION_TOKENS:
        aim = rounded(len(description) * SHORT_DESCRIPTION_TOKENS // tokens)
        order = f"Its description is overlong. Write a shorter one, of about {aim} characters, which keeps:"
        kept = [f"- {sentence}" for sentence in guards_in(description)] or ["none"]
        parts.append("\n".join([order, *kept]))
    prompt = secrets.hidden_in("\n\n".join(parts)).replace("\r\n", "\n")
    read = Digests(
        body_digest(skill.source),
        digest(skill.source.intent.description),
        tuple(sorted(set(map(digest, linked.values())))),
    )
    return Request(prompt, read, source.readable_body, description, frozenset(mentions))


def _fields(skill: EntryFile, secrets: Secrets) -> Iterator[str]:
    """Yields its fields, but not its hooks, its metadata or how it runs, which would sway the verdict."""
    read = skill.source.intent
    fields = {
        f"Review this {skill.kind}": skill.name,
        "description": read.description,
        "when_to_use": read.when_to_use,
        "argument-hint": read.argument_hint,
        "allowed-tools": ", ".join(read.allowed_tools),
        "paths": ", ".join(read.paths),
        "user-invocable": "" if read.user_invocable else "false",
        "disable-model-invocation": "" if read.model_invocable else "true",
    }
    for key, value in fields.items():
        if value:
            yield f"{key}: {' '.join(secrets.hidden_in(value).split())[:_LONGEST_FIELD]}"


def _cut(linked: Mapping[str, str], secrets: Secrets) -> Iterator[tuple[str, str]]:
    """Yields each text masked and then cut, so that no part of a credential is left."""
    room = _ALL_LINKED
    for name, text in linked.items():
        most = min(room, _LONGEST_LINKED)
        whole = secrets.hidden_in(text).strip() if most else text
        shown = whole[:most]
        room -= len(shown)
        yield name, shown if shown == whole else f"{shown}\n[cut here]"
