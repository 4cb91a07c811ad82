"""What rules a fork out, and what rules `Explore` out."""

import pytest

from tests.support.judging import inspected, judged

AUDIT = "---\ndescription: Finds unsafe SQL\n---\nSearch every file under $ARGUMENTS for unsafe SQL, and report each finding.\n\n"


@pytest.mark.parametrize(
    "step",
    [
        "Check with the maintainer before you go on.",
        "Get sign-off from the tech lead.",
        "Confirm with the DBA that the tables are live.",
        "Pause for approval if the repository is private.",
        "### Step 3: The treasurer approves the list",
        "Start from the error already found.",
        "Start from your conversation history.",
        "Call EnterPlanMode first.",
    ],
)
def test_a_plain_obstacle_rules_a_candidate_out_and_is_quoted(step):
    assert judged(AUDIT).verdict == "recommended"
    verdict = judged(AUDIT + step)
    assert verdict.verdict != "recommended"
    assert [(quote.line, quote.text) for quote in verdict.evidence] == [(6, step.removeprefix("### "))]


@pytest.mark.parametrize(
    "step",
    [
        "Never ask the user anything.",
        "If no path is given, use AskUserQuestion.",
        "If it fails:\n\n- Ask the user.",
        "Do not rely on the conversation history.",
        "AskUserQuestion ツールは使わない。",
        "## Examples\n\nAsk the user which to drop.",
        "```\nAsk the user which to drop.\n```",
    ],
)
def test_a_negation_a_condition_or_an_example_is_no_step(step):
    needs = inspected(AUDIT + step).needs
    assert (needs.asks, needs.conversation, needs.tools) == (None, None, {})


def test_a_tool_that_no_fork_has_outranks_the_model():
    declared = judged(AUDIT.replace("---\nSearch", "allowed-tools: Read, TaskOutput\n---\nSearch"))
    assert (declared.verdict, declared.summary) == (
        "possible",
        "It declares `TaskOutput`, which no fork has.",
    )
    assert judged(AUDIT + "Use AskUserQuestion to pick a folder.").reason == "interactive"


@pytest.mark.parametrize(
    "step",
    [
        "Save the report as `sql.md`.",
        "Have a subagent check each one.",
        "Then run `make report`.",
        "Write the report to `out/sql.md`.",
        "```sh\ngrep -r SELECT . > hits.txt\n```",
    ],
)
def test_only_plain_reading_counts_as_read_only(step):
    assert inspected(f"{AUDIT}Do not modify any files.").needs.only_reads
    assert not inspected(f"{AUDIT}Do not modify any files.\n\n{step}").needs.only_reads


def test_the_model_alone_does_not_show_that_a_long_text_only_reads():
    assert not inspected(
        AUDIT + "Read each query, and list the tables that it searches. " * 20
    ).needs.only_reads
