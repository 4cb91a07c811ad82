"""`measure` on transcripts that are damaged, oddly saved or very large."""

import copy
import gzip
import json
import random
import tracemalloc

import pytest

from tests.support.branches import printed
from tests.support.repositories import run, write
from tests.support.transcripts import REPO, Transcript, brief, characters, loaded, measured, notification

pytestmark = pytest.mark.slow


@pytest.fixture
def repo(tmp_path):
    return write(tmp_path / "repo", REPO)


def test_there_is_no_default_location():
    assert "Missing argument" in run("measure", expect=2).stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "does not exist"), ("folder", "holds no transcripts"), ("folder/notes.txt", "notes.txt:1:")],
)
def test_paths_without_a_transcript(repo, tmp_path, name, cause):
    write(tmp_path, {"folder/notes.txt": "Not a transcript.\n"})
    assert cause in run("measure", tmp_path / name, "--repo", repo, expect=2).stderr


def test_damaged_lines_are_counted_and_spoil_only_their_own_run(repo, tmp_path):
    t = Transcript().typed().say("Looking.", stop=None).step(10).say().typed().step(20).say()
    lines = t.text().splitlines()
    lines[2] = lines[2][:-20]
    write(tmp_path, {"cut.jsonl": "\n".join([*lines, "[]", "", '{"type": "us'])})
    done = run("measure", tmp_path / "cut.jsonl", "--repo", repo, "--format", "json")
    assert (
        "cut.jsonl:3: passed over: cut off or not JSON" in done.stderr
        and done.stderr.count("passed over") == 3
    )
    document = json.loads(done.stdout)
    assert [line["line"] for line in document["damaged_lines"][0]["first"]] == [3, 12, 14]
    assert [outcome for _, _, outcome in brief(document["runs"])] == [
        "line 3 of cut.jsonl is damaged",
        (20, None),
    ]


def test_links_that_are_broken_or_go_round(repo, tmp_path):
    logs = Transcript().typed().step(10).say().save(tmp_path / "logs").parent
    write(logs, {"gone.jsonl": tmp_path / "absent", "again": logs})
    done = run("measure", logs, "--repo", repo, "--format", "json")
    assert len(json.loads(done.stdout)["runs"]) == 1
    assert "gone.jsonl:1: passed over: not a regular file" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks_and_crlf(repo, tmp_path, encoding):
    text = Transcript().typed().call().result("é\u2028🐑").say().text()
    write(tmp_path, {"a.jsonl": text.replace("\n", "\r\n").encode(encoding)})
    assert brief(measured(repo, tmp_path / "a.jsonl")) == [("herd", "inline", (3, None))]


def test_very_long_lines_are_counted_to_the_character(repo, tmp_path):
    unit = 'a "quoted" \\ sheep\n\x01é🐑 '
    t = Transcript()
    for repeats in (1000, 300_000):
        t.typed().call("Write", {"content": "w" * 10 * repeats}).result(unit * repeats).say()
    short, long = measured(repo, t.save(tmp_path))
    assert characters(long, "main") == len(unit) * 300_000
    assert characters(long, "main", "tool_calls") == len('Write{"content":""}') + 3_000_000
    tokens = [found["main"]["tool_results"]["tokens"] for found in (short, long)]
    assert tokens[1] == pytest.approx(300 * tokens[0], rel=0.02)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": "' + "x" * 3_000_000, "cut off"),
        ('{"a": "\\uZZZZ' + "x" * 3_000_000 + '"}', "cut off"),
        ("[" * 100_000, "cut off"),
    ],
    ids=["unclosed", "bad-escape", "deep"],
)
def test_reading_goes_on_after_a_monstrous_line(repo, tmp_path, line, cause):
    write(tmp_path, {"a.jsonl": line + "\n" + Transcript().typed().step(10).say().text()})
    done = run("measure", tmp_path / "a.jsonl", "--repo", repo, "--format", "json")
    assert f"a.jsonl:1: passed over: {cause}" in done.stderr and done.stderr.count("passed over") == 1
    assert [(found["line"], found["complete"]) for found in json.loads(done.stdout)["runs"]] == [(2, True)]


def test_a_line_may_hold_a_large_pdf_twice(repo, tmp_path):
    pdf = {"type": "document", "source": {"type": "base64", "data": "A" * 43_000_000}}
    t = Transcript().typed().call().result([pdf], {"file": pdf}).say()
    assert [(found["complete"], found["images"]) for found in measured(repo, t.save(tmp_path))] == [(True, 1)]


@pytest.mark.parametrize("command", ["measure", "usage"])
def test_a_line_over_the_limit_is_named_even_after_much_other_damage(repo, tmp_path, command):
    long = gzip.compress(b"x" * 1_000_000) * 251
    rest = "\n" + Transcript().typed().step(10).say().text()
    write(tmp_path, {"a.jsonl.gz": gzip.compress(b"[]\n" * 11) + long + gzip.compress(rest.encode())})
    done = run(command, tmp_path / "a.jsonl.gz", "--repo", repo)
    [note] = (note for note in done.stderr.splitlines() if "a.jsonl.gz:12: " in note)
    assert "longer than the limit of 250,000,000 characters" in note
    assert "herd" in done.stdout and "a.jsonl.gz:13" not in done.stderr


def test_an_agent_that_claims_to_have_launched_itself(repo, tmp_path):
    t = Transcript().prompt().delegate(lambda sub: sub.call("Agent").result("x", {"agentId": "a1"}).say())
    assert [found["complete"] for found in measured(repo, t.say().save(tmp_path))] == [True, False]


ODD_VALUES = [
    None,
    True,
    0,
    -1.5,
    10**30,
    "",
    "/",
    "\0",
    "0001-01-01T00:00+23:00",
    [],
    [[]],
    [{}],
    {},
    {"type": []},
]


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def test_any_field_may_hold_any_type(repo, tmp_path):
    chance = random.Random(9)
    for number in range(400):
        ids = (f"a{number}x{index}" for index in range(4))
        t = Transcript().typed().step(5).invoked("shear").say().typed_fork(5, agent_id=next(ids))
        t.prompt().invoked_fork(5, agent_id=(late := next(ids)), background=True)
        t.delegate(lambda sub: sub.invoked().step(5).say(), agent_id=next(ids)).say().user(notification(late))
        everything = [*t.records, *(r for child, meta in t.agents.values() for r in (*child.records, meta))]
        places = [place for record in everything for place in _places(record)]
        for holder, key in chance.sample(places, chance.choice([1, 5, 40])):
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        t.save(tmp_path / "logs", f"s{number}")
    intact = Transcript("2026-04-01").typed().step(777).say().save(tmp_path / "logs", "whole")
    for form in ("table", "json"):  # the second time also loads what the first saved
        done = run("measure", intact.parent, "--repo", repo, "--format", form, "-o", tmp_path / "saved.json")
    runs = json.loads(done.stdout)["runs"]
    assert brief(found for found in runs if found["file"] == str(intact)) == [("herd", "inline", (777, None))]
    assert all(found["fork"] for found in runs if found["complete"] and found["mode"] != "inline")
    assert ": 0 new" in done.stderr


def test_memory_does_not_grow_with_the_forks_instructions(repo, tmp_path):
    forks, size = 100, 200_000
    t = Transcript()
    for number in range(forks):
        t.prompt("/scout").child(f"a{number}", loaded("scout") + "x" * size, {}, isMeta=True).say()
        t.printed("Twelve.")
    arguments = "usage", t.save(tmp_path / "logs"), "--repo", repo, "--format", "json"
    assert json.loads(printed(*arguments).stdout)["skills"][1]["runs"] == forks  # This does the imports too.
    tracemalloc.start()
    printed(*arguments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < forks * size / 2
