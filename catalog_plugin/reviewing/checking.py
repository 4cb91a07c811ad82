"""Checks an answer against what was sent."""

from dataclasses import replace

from catalog_plugin.model import Review
from catalog_plugin.reviewing.client import Answer, NoReviewError
from catalog_plugin.reviewing.descriptions import is_fit_to_replace
from catalog_plugin.reviewing.requests import Request
from catalog_plugin.reviews import answer as form
from catalog_plugin.reviews.quotes import Quotable
from catalog_plugin.support.words import HIDDEN


def checked(answer: Answer, request: Request) -> Review:
    if fault := form.fault_in(answer.value, form.SCHEMA):
        raise NoReviewError(f"in the answer, {fault}")
    review = form.review_of(answer.model, answer.value)
    if review.verdict == "unsuitable" and review.reason is None:
        raise NoReviewError("the answer gives no reason for `unsuitable`")
    body = Quotable(request.body, 1)
    if not all(map(body.find, review.quotes)):
        raise NoReviewError("the answer quotes words that are not in its body")
    # Applying a masked description would put the mask into the file.
    is_masked = HIDDEN in review.description
    is_usable = is_fit_to_replace(review.description, request.description) and not is_masked
    has_obstacle = not {"asks", "conversation"}.isdisjoint(review.needs)
    return replace(
        review,
        sure=review.sure and not (has_obstacle and review.verdict != "unsuitable"),
        calls=tuple(name for name in review.calls if name in request.mentions),
        description=review.description if is_usable else "",
    )
