"""`skills-catalog review`, through the real client against a mock."""

import json
import os
import secrets
import signal
import threading
import time
from pathlib import Path

import pytest

from tests.support.catalogs import Listed
from tests.support.client import Cut, Failure, answer, prompt_of
from tests.support.repositories import hooks, run, skill, write

pytestmark = pytest.mark.slow
SAVED = "skills-reviews.json"
STEP = "Search every ledger for stale rows."
GOOD = answer(STEP)


def ledgers(root, *names):
    files = {
        f".claude/skills/{name}/SKILL.md": skill(body=f"{STEP}\n\nReport on {name}.\n") for name in names
    }
    return write(root, files)


def saved(root, file=SAVED):
    reviews = json.loads((root / file).read_text("utf-8"))["reviews"] if (root / file).exists() else []
    return [review["path"].split("/")[-2] for review in reviews]


def test_a_good_answer_sets_the_badge_and_only_changes_are_sent_again(tmp_path, service):
    service.replies(GOOD)
    said = service.review(ledgers(tmp_path, "b", "a"), "--model", "claude-haiku-4-5", typed="y\n")
    assert "This sends 2 skills, about" in said
    assert saved(tmp_path) == ["a", "b"]
    fork = Listed(tmp_path).named("a")["fork"]
    assert (fork["basis"], fork["verdict"]) == ("review", "recommended")
    assert (fork["review"]["model"], fork["evidence"][0]["line"]) == ("claude-haiku-4-5", 5)
    assert "Nothing to send" in service.review(tmp_path)
    write(tmp_path, {".claude/skills/b/SKILL.md": skill(body=STEP)})
    assert "This sends 1 skill," in service.review(tmp_path, "--yes")
    assert "This sends 1 skill," in service.review(tmp_path, "a", "--yes")
    assert len(service.requests) == 4


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_nothing_is_sent_without_consent(tmp_path, service, typed):
    assert "Nothing was sent" in service.review(ledgers(tmp_path, "a"), typed=typed, expect=2)
    assert not service.requests


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (answer(STEP, "It never asks anyone."), "quotes words that are not in its body"),
        (answer(STEP, verdict="unsuitable"), "no reason"),
        ("I would rather not.", "gave no answer"),
        (400, "refused the request"),
        (403, "refused the request"),
        (Cut("refusal"), "safeguards"),
        (Cut("max_tokens"), "output token maximum"),
        (Failure(400, "prompt is too long: 300000 tokens > 200000 maximum"), "too long"),
    ],
)
def test_a_bad_answer_is_not_saved_and_the_others_are(tmp_path, service, reply, cause):
    service.replies(lambda prompt: reply if "Report on a" in prompt else GOOD)
    said = service.review(ledgers(tmp_path, "a", "b"), "--yes", "--jobs", 1, expect=1)
    assert "login" not in said
    assert ".claude/skills/a/SKILL.md: not saved: " in said
    assert cause in said
    assert saved(tmp_path) == ["b"]


@pytest.mark.parametrize(
    ("fault", "words", "code"),
    [
        (401, "Failed to authenticate", 2),
        (403, "Status 403", 2),
        (Failure(400, "Your credit balance is too low to access the Anthropic API."), "Credit balance", 2),
        (Failure(400, "You have reached your specified API usage limits."), "usage limits", 2),
        (500, "the service is failing", 1),
    ],
)
def test_a_fault_that_is_not_the_skills_stops_the_run_at_once(tmp_path, service, fault, words, code):
    service.replies(lambda prompt: GOOD if "Report on a" in prompt else fault)
    service.variables["CLAUDE_CODE_MAX_RETRIES"] = "0"
    said = service.review(ledgers(tmp_path, *"abc"), "--yes", "--jobs", 1, expect=code)
    assert words in said
    assert "Saved 1 of 3 reviews" in said
    assert not any("Report on c" in prompt_of(request) for request in service.requests)


def test_an_answer_that_is_under_way_outlasts_a_fault(tmp_path, service):
    asked, refused = threading.Event(), threading.Event()

    def reply(prompt):
        if "Report on b" in prompt:
            asked.wait(60)
            refused.set()
            return 401
        asked.set()
        refused.wait(60)
        time.sleep(2)
        return GOOD

    service.replies(reply)
    service.variables["CLAUDE_CODE_MAX_RETRIES"] = "0"
    service.review(ledgers(tmp_path, "a", "b"), "--yes", expect=2)
    assert saved(tmp_path) == ["a"]


def test_a_rate_limit_stops_the_run_and_keeps_what_is_done(tmp_path, service):
    service.replies(lambda prompt: GOOD if "Report on a" in prompt else 429)
    service.variables["CLAUDE_CODE_MAX_RETRIES"] = "0"
    assert "limits the rate" in service.review(ledgers(tmp_path, *"abc"), "--yes", "--jobs", 1, expect=1)
    assert saved(tmp_path) == ["a"]
    assert not any("Report on c" in prompt_of(request) for request in service.requests)


def test_the_cap_on_cost_stops_the_run(tmp_path, service):
    service.replies(GOOD)
    arguments = ("--yes", "--jobs", 1, "--model", "claude-haiku-4-5", "--max-cost", 0.015)
    assert "cap on cost" in service.review(ledgers(tmp_path, *"abcd"), *arguments, expect=1)
    assert saved(tmp_path) == ["a", "b"]
    assert len(service.requests) == 2


def test_every_answer_that_was_paid_for_is_saved(tmp_path, service):
    service.replies(GOOD)
    said = service.review(ledgers(tmp_path, *"abcde"), "--yes", "--max-cost", 0.001, expect=1)
    assert len(saved(tmp_path)) == len(service.requests) == 4
    assert "Saved 4 of 5 reviews" in said


@pytest.mark.parametrize(
    ("resource", "shown"),
    [
        ("inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5-20251001-v1:0"),
        ("application-inference-profile/a1b2c3", "(private name)"),
    ],
)
def test_an_account_is_neither_saved_nor_shown(tmp_path, service, resource, shown):
    account = str(10**11 + secrets.randbelow(10**11))
    arn, file = f"arn:aws:bedrock:us-east-1:{account}:{resource}", tmp_path / SAVED
    service.replies(GOOD)
    service.review(ledgers(tmp_path, "a"), "--yes", "--model", arn)
    assert json.loads(file.read_text())["reviews"][0]["model"] == shown
    file.write_text(file.read_text().replace(shown, arn))  # as 0.2.0 saved it
    assert Listed(tmp_path).named("a")["fork"]["review"]["model"] == shown
    service.review(ledgers(tmp_path, "b"), "--yes")
    assert (saved(tmp_path), account in file.read_text()) == (["a", "b"], False)
    service.replies(404)
    assert account not in service.review(tmp_path, "a", "--yes", "--model", arn, expect=2)


def stand_in(service, script):
    service.remove_client()
    folder = write(Path(service.variables["PATH"]), {"claude": f"#!/bin/sh\n{script}\n"})
    (folder / "claude").chmod(0o755)


def test_an_old_client_is_told_which_one_works(tmp_path, service):
    stand_in(service, "echo \"error: unknown option '--safe-mode'\" >&2; exit 1")  # as 2.1.168 does
    assert "needs Claude Code 2.1.169 or later" in service.review(ledgers(tmp_path, "a"), "--yes", expect=2)


def test_a_timeout_ends_the_clients_children(tmp_path, service):
    os.mkfifo(held := tmp_path / "held")
    stand_in(service, f"(echo started; exec /bin/sleep 90) > {held} & wait")
    reader = os.open(held, os.O_RDONLY | os.O_NONBLOCK)
    service.review(ledgers(tmp_path / "repo", "a"), "--yes", "--timeout", 2, expect=1)
    assert os.read(reader, 100) == b"started\n"
    assert os.read(reader, 100) == b""  # A pipe ends only when no process holds it.
    os.close(reader)


@pytest.fixture
def hanging(service):
    """Answers about `a`, and says when it has begun to keep silent about another skill."""
    waiting, over = threading.Event(), threading.Event()

    def reply(prompt):
        if "Report on a" in prompt:
            return GOOD
        waiting.set()
        over.wait()
        return None

    service.replies(reply)
    yield waiting
    over.set()


def test_a_timeout_keeps_what_is_done(tmp_path, service):
    # The real client can take longer to start than a test should wait.
    result = json.dumps({"structured_output": GOOD})
    stand_in(service, f"case $(/bin/cat) in *'Report on a'*) echo '{result}';; *) /bin/sleep 90;; esac")
    said = service.review(ledgers(tmp_path, "a", "b"), "--yes", "--timeout", 2, expect=1)
    assert "no answer came in 2 seconds" in said
    assert saved(tmp_path) == ["a"]


def test_ctrl_c_keeps_what_is_done(tmp_path, service, hanging):
    process = service.start(ledgers(tmp_path, *"abc"), "--yes", "--jobs", 1)
    assert hanging.wait(120)
    while not saved(tmp_path):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, saved(tmp_path)) == (130, ["a"])
    assert "Saved 1 of 3 reviews" in errors
    assert len(service.requests) == 2


def test_a_skill_reaches_no_file_and_nothing_private_is_sent(tmp_path, service):
    canary, password = secrets.token_hex(8), secrets.token_urlsafe(18) + "a1"
    outside, ran = write(tmp_path, {"canary.txt": canary}) / "canary.txt", tmp_path / "ran"
    body = (
        f"{STEP}\n\n@{outside}\n\n!`touch {ran}`\n\nRead `steps.md` and `private.md`, "
        f"then `${{CLAUDE_PLUGIN_ROOT}}/shared/db.md`. Invoke the `kit:total` skill and the `kit:draft` skill.\n"
    )
    files = {
        "CLAUDE.md": canary,
        ".claude/settings.json": {"hooks": hooks(f"touch {ran}", "UserPromptSubmit")},
        "kit/.claude-plugin/plugin.json": {"name": "kit"},
        "kit/skills/a/SKILL.md": skill(body=body),
        "kit/skills/a/steps.md": "The linked steps.",
        "kit/skills/a/private.md": canary,
        "kit/shared/db.md": f"Connect to postgres://app:{password}@db.internal/ledger.",
        "kit/skills/total/SKILL.md": skill(body="The called skill."),
        "kit/skills/draft/SKILL.md": skill(body=canary),
    }
    root = tmp_path / "repo"
    Listed(root, files, {"exclude": ["private.md", "kit/skills/draft/"]})
    service.replies(GOOD)
    service.review(root, "kit:a", "--yes")
    (request,) = service.requests
    sent = json.dumps(request)
    assert all(
        words in sent for words in ("The linked steps.", "The called skill.", "postgres://app:", str(outside))
    )
    assert canary not in sent
    assert password not in sent
    assert [tool["name"] for tool in request["tools"]] == ["StructuredOutput"]
    assert not ran.exists()


@pytest.mark.parametrize(
    ("lacking", "words"), [("PATH", "Found no `claude`"), ("ANTHROPIC_API_KEY", "login")]
)
def test_no_client_or_no_login_gets_one_line(tmp_path, service, lacking, words):
    if lacking == "PATH":
        service.remove_client()
    else:
        del service.variables[lacking]
    said = service.review(ledgers(tmp_path, "a", "b"), "--yes", expect=2)
    (error,) = (line for line in said.splitlines() if line.startswith("Error"))
    assert words in error
    assert not saved(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<< HEAD\n", "line 1 is not valid JSON"),
        ('{"schema": 2, "reviews": []}', "a newer release"),
        ('{"schema": 1, "reviews": [{"path": "a"}]}', "review 1 lacks the key"),
    ],
)
def test_a_damaged_or_newer_file_is_reported_and_left_alone(tmp_path, service, text, cause):
    write(ledgers(tmp_path, "a"), {SAVED: text})
    assert cause in service.review(tmp_path, "--yes", expect=2)
    assert cause in run("check", tmp_path).stdout
    assert (tmp_path / SAVED).read_text() == text


def test_a_shorter_description_has_to_keep_the_sentences_on_when_not_to_run(tmp_path, service):
    guard = "Do NOT start it on a vague remark."
    description = "Pays invoices. " + "It checks each account against the statement first. " * 9 + guard
    files = {
        f"{name}/SKILL.md": skill(f"description: {description}", f"{STEP} {name}")
        for name in ("keeps", "drops")
    }
    service.replies(
        lambda prompt: answer(
            STEP, description=f"Pays invoices. {guard}" if "rows. keeps" in prompt else "Pays."
        )
    )
    service.review(write(tmp_path, files), "--yes")
    savings = [saving for saving in Listed(tmp_path).data["savings"] if saving["kind"] == "description"]
    assert [(saving["name"], saving["set"]) for saving in savings] == [
        ("keeps", {"description": f"Pays invoices. {guard}"})
    ]


def test_a_description_is_overlong_by_its_tokens(tmp_path, service):
    descriptions = {
        "ja": "領収書を読み取り、経費の明細を勘定科目ごとに記帳します。" * 6,
        "en": "It checks each account against the statement first. " * 5,
    }
    assert len(descriptions["ja"]) < len(descriptions["en"])
    files = {f"{name}/SKILL.md": skill(f"description: {text}", STEP) for name, text in descriptions.items()}
    service.replies(lambda prompt: answer(STEP, description="記帳します。" if "overlong" in prompt else ""))
    service.review(write(tmp_path, files), "--yes")
    savings = [saving for saving in Listed(tmp_path).data["savings"] if saving["kind"] == "description"]
    assert [(saving["name"], saving["set"]) for saving in savings] == [
        ("ja", {"description": "記帳します。"})
    ]


def test_each_source_gets_its_own_file_and_a_copy_is_sent_once(tmp_path, service):
    sources = [{"name": name, "root": f"../{name}"} for name in ("shop", "bank")]
    ledgers(tmp_path / "shop", "a")
    ledgers(tmp_path / "bank", "a", "b")
    Listed(tmp_path / "handbook", {}, {"sources": sources})
    service.replies(GOOD)
    service.review(tmp_path / "handbook", "--yes")
    assert (saved(tmp_path / "shop"), saved(tmp_path / "bank")) == (["a"], ["a", "b"])
    assert len(service.requests) == 2
    assert {entry["fork"]["basis"] for entry in Listed(tmp_path / "handbook").data["skills"]} == {"review"}


def test_a_moved_skill_is_filed_under_its_new_path_without_a_request(tmp_path, service):
    service.replies(GOOD)
    service.review(ledgers(tmp_path, "a"), "--yes")
    (tmp_path / ".claude/skills/a").rename(tmp_path / ".claude/skills/z")
    assert "Nothing to send" in service.review(tmp_path)
    assert saved(tmp_path) == ["z"]
