"""The usage file as other programs write it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog_plugin.core.errors import CatalogError
from catalog_plugin.runs.usage_counts import UsageRow, load_usage, usage_text
from tests.support.repositories import PROJECT

PERIOD = {"start": "2026-03-02", "end": "2026-03-15"}


def loaded(*skills, **changes):
    return load_usage(json.dumps({"version": 1, "period": PERIOD, "skills": skills} | changes).encode())


def test_a_name_and_its_runs_are_enough():
    counts = loaded({"name": "a", "runs": "3", "people": None}, {"name": "b", "runs": 0.0})
    usage = counts.of("command", ["a"])
    assert (usage.runs, usage.typed, usage.people, usage.weeks, usage.last_used) == (
        3,
        None,
        None,
        None,
        None,
    )
    assert counts.of("skill", ["b"]).unknown_because == "short-period"
    assert counts.of("skill", ["b"], "2026-03-03").unknown_because == "new"
    assert counts.of("agent", ["a"]).unknown_because == "not-counted"
    assert counts.of("skill", ["a"], shared=True).shared


@pytest.mark.parametrize(
    ("end", "added", "committed", "doubt"),
    [
        ("2026-03-28", None, None, "short-period"),
        ("2026-03-29", None, None, None),
        ("2026-03-29", "2026-03-03", "2026-01-01", "new"),
        ("2026-03-29", None, "2026-03-03", "new"),
        ("2026-03-30", "2026-03-03", None, None),
    ],
)
def test_unused_takes_four_weeks(end, added, committed, doubt):
    counts = loaded({"name": "a", "runs": 0, "added": added}, period=PERIOD | {"end": end})
    usage = counts.of("skill", ["a"], committed)
    assert (usage.unknown_because, usage.is_unused, usage.typed) == (doubt, not doubt, None if doubt else 0)


def test_days_and_other_weeks_are_added_to_their_monday():
    weeks = {"2026-03-01": 1, "2026-03-03T00:00:00Z": 2, "2026-03-15": 3, "2026-03-15T09:00": 1}
    usage = loaded({"name": "a", "runs": 7, "weeks": weeks}).of("skill", ["a"])
    assert [*usage.weeks.items()] == [("2026-03-02", 3), ("2026-03-09", 4)]


def test_an_entry_with_two_names_has_their_runs_but_not_their_people():
    row = {"runs": 2, "typed": 1, "people": 2, "weeks": {"2026-03-02": 2}}
    usage = loaded(row | {"name": "a:x"}, row | {"name": "b:x"}).of("skill", ["a:x", "b:x", "a:x"])
    assert (usage.runs, usage.typed, usage.people, usage.weeks["2026-03-02"]) == (4, 2, None, 4)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "upgrade"),
        ({"version": None}, "not a usage file"),
        ({"period": None}, "`period` of the file must be an object"),
        ({"period": PERIOD | {"end": "03/04/2026"}}, "`end` of `period` of the file must be a date"),
        ({"period": PERIOD | {"end": "2026-01-01"}}, "ends before it starts"),
        ({"period": PERIOD | {"start": "1970-01-01"}}, "must lie in the years"),
        ({"hiden": {}}, "unknown key `hiden`"),
        ({"skills": {"a": 1}}, "`skills` of the file must be a list"),
        ({"skills": [{"runs": 1}]}, "item 1 of `skills` lacks the key `name`"),
        ({"skills": [{"name": "a"}]}, "`a` in `skills` lacks the key `runs`"),
        ({"skills": [{"name": "a", "runs": None}]}, "`runs` of `a` in `skills` must be a whole number"),
        ({"skills": [{"name": "a", "runs": 1.5}]}, "whole number"),
        ({"skills": [{"name": "a", "runs": 1}] * 2}, "`a` stands twice"),
        ({"skills": [{"name": "a", "runs": 1, "typed": 2}]}, "fewer `runs`"),
        ({"skills": [{"name": "a", "runs": 1, "weeks": {"2026-04-06": 1}}]}, "outside the period"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(changes, cause):
    with pytest.raises(CatalogError, match=re.escape(cause)):
        loaded(**changes)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.dates().map(str),
    lambda values: st.lists(values) | st.dictionaries(st.dates().map(str), values),
    max_leaves=3,
)


@given(st.sampled_from([key for key in UsageRow.__struct_fields__ if key != "name"]), VALUES)
def test_any_value_is_refused_or_survives_saving(key, value):
    try:
        counts = loaded({"name": "a", "runs": 10**6, key: value})
    except CatalogError as error:
        assert "`a` in `skills`" in str(error)
    else:
        assert load_usage(usage_text(counts).encode()) == counts


def test_the_manual_has_every_field_and_a_file_that_loads():
    page = (PROJECT / "docs/usage.md").read_text("utf-8").partition("## The file")[2]
    assert [key for key in UsageRow.__struct_fields__ if f"`{key}`" not in page] == []
    assert load_usage(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1].encode()).rows
