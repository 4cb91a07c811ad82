"""The form of a model's answer, as the client enforces it and as the saved file holds it."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from catalog_plugin.core.advice import NEEDS, Need, Obstacle, Review, Verdict


class Answer(Struct, forbid_unknown_fields=True):
    # The evidence comes first, so that a model finds it before it decides.
    quotes: Annotated[tuple[Annotated[str, Meta(max_length=400)], ...], Meta(min_length=1, max_length=3)]
    needs: Annotated[tuple[Need, ...], Meta(max_length=len(NEEDS))]
    tools: Annotated[tuple[Annotated[str, Meta(max_length=120)], ...], Meta(max_length=30)]
    calls: Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=100)]
    summary: Annotated[str, Meta(max_length=400)]
    verdict: Verdict
    reason: Literal[Obstacle, None]
    sure: bool
    argument_hint: Annotated[str, Meta(max_length=120)]
    description: Annotated[str, Meta(max_length=2000)]

    def review_by(self, model: str) -> Review:
        said = {name: getattr(self, name) for name in Answer.__struct_fields__}
        said |= {name: _one_line(said[name]) for name in ("summary", "argument_hint", "description")}
        said["reason"] = self.reason if self.verdict == "unsuitable" else None
        return Review(without_accounts(model), **said)


class Digests(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """Of what a review rests on. It rests on no key that advice edits, and on no path."""

    body: str
    description: str
    linked: tuple[str, ...]


class SavedAnswer(Answer):
    path: str
    model: str
    read: Digests

    def __post_init__(self) -> None:
        try:
            msgspec.json.encode(self)
        except UnicodeEncodeError:  # It could be shown nowhere.
            raise ValueError("holds half of a surrogate pair") from None


class ReviewsFile(Struct, forbid_unknown_fields=True):
    reviews: list[Any]


ANSWER_SCHEMA = msgspec.json.schema(Answer)["$defs"]["Answer"]
del ANSWER_SCHEMA["title"]  # The model is sent nothing but the form.

_ACCOUNT_PATH = re.compile(r"\b(?:arn(?::|%3A)|projects/)[^\s\"'()]+", re.IGNORECASE)


def without_accounts(text: str) -> str:
    """Returns the text with each ARN or Vertex path, which names an account, cut down to its model."""

    def model_in(path: re.Match[str]) -> str:
        name = re.search(r"(?<=[./])claude-[^/]+$", path[0])
        return name[0] if name else "(private name)"

    return _ACCOUNT_PATH.sub(model_in, text)


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
