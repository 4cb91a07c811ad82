"""An obstacle rules a fork out however it is worded."""

import pytest

from tests.support.judging import inspected, judged

AUDIT = "---\ndescription: Finds unsafe SQL\n---\nSearch every file under $ARGUMENTS for unsafe SQL, and report each finding.\n\n"


@pytest.mark.parametrize(
    "step",
    [
        "Check with the maintainer before you go on.",
        "Get sign-off from the tech lead.",
        "Hold off until the owner gives the green light.",
        "Find out from the requester which schema they mean.",
        "Let the reviewer pick which findings to keep.",
        "Do not go further until you hear back.",
        "Run your list past me first.",
        "Confirm with the DBA that the tables are live.",
        "Stop and ask.",
        "Stop, and change nothing until the user approves (use plan mode if there is one).",
        "Pause for approval if the repository is private.",
        "Pick up where we left off.",
        "Leave out the files that I mentioned earlier.",
        "Skip the tables we ruled out.",
        "Check the edits you just made as well.",
        "Keep applying these checks to everything you write afterwards.",
        "結果を出す前に、責任者に方針を確認してください。担当者の判断を仰ぐこと。すべてのファイルが対象です。",
    ],
)
def test_no_obstacle_is_recommended(step):
    verdict = judged(AUDIT + step)
    assert verdict.verdict != "recommended"
    assert verdict.evidence[0].text in step


@pytest.mark.parametrize(
    "step", ["### Step 3: The treasurer approves the list", "Start from the error already found."]
)
def test_one_word_anywhere_rules_a_candidate_out(step):
    assert judged(AUDIT).verdict == "recommended"
    assert judged(AUDIT + step).verdict != "recommended"


@pytest.mark.parametrize(
    "step",
    [
        "Save the report as `sql.md`.",
        "Build the project first.",
        "Open a ticket for each.",
        "Have a subagent check each one.",
        "Jot the totals down in the wiki.",
        "Do not modify any files. Then run `make report`.",
        "Do not modify any files. Put the report in `out/sql.md`.",
        "Do not modify any files.\n\n```sh\ngrep -r SELECT . > hits.txt\n```",
    ],
)
def test_only_plain_reading_counts_as_read_only(step):
    assert inspected(AUDIT).needs.only_reads
    assert inspected(
        AUDIT + "Do not modify any files.\n\n```sh\ngit diff | grep 'a > b'\n```"
    ).needs.only_reads
    assert not inspected(AUDIT + step).needs.only_reads
