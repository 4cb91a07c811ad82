"""Each signal, on one skill that shows it and a near miss that does not."""

import pytest

from catalog_plugin.fork.phrases import chinese, english, japanese, russian
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.scoring import BIAS
from catalog_plugin.fork.signals import SIGNALS
from catalog_plugin.fork.weights import WEIGHTS
from catalog_plugin.markdown.outline import outline
from catalog_plugin.model import SupportFile
from catalog_plugin.scan.frontmatter import read_source
from tests.support.repositories import PROJECT


def skill(body="Text.", frontmatter="description: Something", path="skills/x/SKILL.md", files=()):
    source = read_source(path, f"---\n{frontmatter}\n---\n{body}\n".encode())
    return Reading(source, outline(source.readable_body, source.body_line), files)


def described(shows, misses):
    return fields(f"description: {shows}", f"description: {misses}")


def fields(shows, misses):
    return skill(frontmatter=shows), skill(frontmatter=misses)


def bodies(shows, misses):
    return skill(shows), skill(misses)


def fenced(language, text):
    return f"```{language}\n{text}\n```\n"


SCRIPTS = fenced("bash", "python scripts/a.py\npython scripts/b.py\npython scripts/c.py")
COMMANDS = fenced("bash", "tool --flag\n" * 30)
PAIRS = {
    "described_as_investigation": described("Audits the logs", "Creates a file and audits it"),
    "described_as_edit": described("Renames a symbol", "Finds a symbol and renames it"),
    "described_as_operation": described("Deploys the site", "Notes on how we deploy"),
    "described_as_procedure": described("Runs the linter", "Runs a security audit"),
    "described_as_craft": described("Design scalable services", "A design for services"),
    "described_as_knowledge": described("Our naming conventions", "Names a branch"),
    "headlined_as_knowledge": bodies("# Style guide\n\nText.", "# Lint\n\n## Style guide\n\nText."),
    "about_a_technology": described("The payments SDK", "The payments team"),
    "triggered_by_topic": described("Use when writing SQL", "Use when the build is red"),
    "promises_findings": described("Ends in a report", "Ends in a commit"),
    "named_for_inquiry": fields("name: log-audit", "name: auditorium"),
    "named_for_action": fields("name: create-page", "name: creative-page"),
    "opens_with_investigation": bodies("Scan the logs.", "A scan takes a minute."),
    "opens_with_change": bodies("Rename the file.", "Read the file."),
    "opens_with_order": bodies("Fetch new mail.", "Design good APIs."),
    "opens_with_assignment": bodies("Dockerise the service.", "Write short functions."),
    "opens_with_knowledge": bodies("Patterns for queues.", "Drain the queue."),
    "persona": bodies("You are a tax adviser.", "You are done when it builds."),
    "takes_arguments": bodies("Open $ARGUMENTS.", "It costs $5."),
    "command_file": (skill(path="commands/x.md"), skill(path="commands/x/SKILL.md")),
    "injects_state": bodies("Status: !`git status`", "Run `git status`!"),
    "typed_by_user": fields("disable-model-invocation: true", "disable-model-invocation: false"),
    "background_knowledge": fields("user-invocable: false", "user-invocable: true"),
    "may_edit": fields("allowed-tools: Read, Edit", "allowed-tools: Read"),
    "may_ask": fields("allowed-tools: AskUserQuestion", "disallowed-tools: AskUserQuestion"),
    "step_headings": bodies("## Step 1: Fetch", "## Step functions"),
    "procedure_heading": bodies("## Workflow", "## Process isolation"),
    "input_heading": bodies("## Arguments", "## Input validation"),
    "output_heading": bodies("## Output format", "The output format is free."),
    "guide_headings": bodies("## Common pitfalls", "## Common errors"),
    "menu_headings": bodies("## Use cases", "## Workflow"),
    "numbered_orders": bodies("1. One\n2. Two", "- One\n- Two"),
    "lists_many_uses": described("Cut, join, turn, sign, lock or read files", "Cut, then join files"),
    "action_headings": bodies("## Collect the logs", "## The logs"),
    "many_topics": bodies("## Topic\n" * 9, "## Step 1\n" * 9),
    "gives_orders": bodies("Read it. Run it.", "It was read and never run."),
    "gives_advice": bodies("Prefer small modules.", "Modules grew."),
    "names_its_subject": bodies("Lint the given file.", "Given time, lint."),
    "code_samples": bodies(fenced("python", "x = 1"), fenced("bash", "ls")),
    "command_menu": bodies(COMMANDS, "## Step 1\n" + COMMANDS),
    "runs_a_script": bodies(fenced("bash", "python scripts/a.py"), SCRIPTS),
    "script_menu": bodies(SCRIPTS, "## Step 1\n" + SCRIPTS),
    "reference_files": (
        skill(files=[SupportFile("x/a.md", "a.md", "markdown", 9)]),
        skill(files=[SupportFile("x/a.py", "a.py", "script", 9)]),
    ),
    "long_body": bodies("Many words. " * 200, fenced("text", "Many words. " * 200)),
    "ends_in_report": bodies("Return a short summary.", "Do not return a summary."),
    "grades_findings": bodies("Give each a severity.", "Give each a name."),
    "reads_widely": bodies("Open every source file.", "Open the source file."),
    "mostly_investigates": bodies("Search the logs.", "Delete the logs."),
    "leaves_files_alone": bodies("Do not modify any files.", "Do not change the order."),
    "changes_files": bodies("Create a test file.", "Create a report on the test file."),
    "has_side_effects": bodies("Push the branch.", "Never push the branch."),
    "asks_user": bodies("Ask the user for a name.", "If none is given, ask the user for a name."),
    "uses_question_tool": bodies("Call `AskUserQuestion`.", "Never call `AskUserQuestion`."),
    "waits_for_user": bodies("Wait for their reply.", "Wait for the server."),
    "sometimes_asks": bodies("If it is large, ask the user.", "If it is missing, ask the user."),
    "acts_on_replies": bodies("If the user declines, stop.", "If the server declines, stop."),
    "scripted_questions": bodies('Say "Would you like tea?"', "Is the query indexed?"),
    "dialogue_headings": bodies("## Interview", "## No interview"),
    "described_as_dialogue": described("An interactive set-up", "A non-interactive set-up"),
    "works_on_conversation": bodies("List what we agreed.", "Be brief for the rest of this conversation."),
    "described_by_conversation": described("Sums up this conversation", "Builds this chat window"),
    "lasts_beyond_task": bodies("From now on, be brief.", "From here, go to step 2."),
    "imposes_discipline": bodies("Reproduce it before any fix.", "Reproduce it before the fix."),
    "demands_tests_first": bodies("Write the test first.", "Build $ARGUMENTS. Write the test first."),
    "brief_assignment": bodies("Restart the server.", "Restart the server. " * 100),
    "brief_rules": bodies("Always pin versions.", "Pin the versions. Always use hashes."),
    "brief_inquiry": bodies("Scan every file.", "Scan every file and fix it."),
}


@pytest.mark.parametrize("name", SIGNALS)
def test_signal_sees_its_case_and_not_the_near_miss(name):
    shows, misses = PAIRS[name]
    assert 0 < SIGNALS[name](shows).strength <= 1
    assert SIGNALS[name](misses).strength == 0


def test_every_signal_has_a_weight_but_the_one_that_marks_a_role():
    weighted = {name for weights in WEIGHTS.values() for name in weights}
    assert weighted == {BIAS, *SIGNALS} - {"persona"}


def test_the_manual_names_every_signal():
    manual = (PROJECT / "docs/fork-badge.md").read_text(encoding="utf-8")
    assert [name for name in SIGNALS if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("language", [chinese, japanese, russian])
def test_no_language_has_wording_for_a_misspelt_cue(language):
    assert set(language.PATTERNS) <= set(english.PHRASES)
