"""Gives every skill of a repository a made-up review and made-up runs."""

import json
from datetime import date, timedelta
from pathlib import Path

from catalog_plugin.core.config_choice import choose
from catalog_plugin.fork.review_client import Response
from catalog_plugin.fork.review_session import checked
from catalog_plugin.fork.reviews import Reviews, SavedReview
from catalog_plugin.pipeline import load_reviewable

_FIRST_MONDAY, _WEEKS = date(2026, 1, 5), 12
_ANSWER = {
    "needs": [],
    "tools": [],
    "calls": [],
    **dict.fromkeys(("argument_hint", "description"), ""),
    "summary": "It holds knowledge, and no task.",
    "verdict": "unsuitable",
    "reason": "reference",
    "sure": True,
}


def add_to(repo: Path) -> Path:
    (shelf,) = load_reviewable(choose(repo, isolated=True).project)
    reviews, rows = [], {}
    for number, skill in enumerate(shelf.skills):
        request = skill.request
        quote = max(request.body.split("\n")[:20], key=len).strip()[:200]
        review = checked(Response(_ANSWER | {"quotes": [quote]}, "benchmark"), request)
        reviews.append(SavedReview(skill.file.source.path, request.read, review))
        weeks = {str(_FIRST_MONDAY + timedelta(weeks=week)): number % 7 for week in range(_WEEKS)}
        for name in skill.file.registrations:
            rows[name.name] = {"name": name.name, "runs": sum(weeks.values()), "weeks": weeks}
    shelf.file.write_text(Reviews(reviews).text(), encoding="utf-8")
    period = {"start": str(_FIRST_MONDAY), "end": str(_FIRST_MONDAY + timedelta(weeks=_WEEKS, days=-1))}
    usage = {"version": 1, "period": period, "skills": list(rows.values())}
    (repo / "skills-usage.json").write_text(json.dumps(usage), encoding="utf-8")
    return repo
