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
PAIRS = {
    "described_as_edit": described("Renames a symbol", "Finds a symbol and renames it"),
    "headlined_as_knowledge": bodies("# Style guide\n\nText.", "# Lint\n\n## Style guide\n\nText."),
    "triggered_by_topic": described("Use when writing SQL", "Use when the build is red"),
    "promises_findings": described("Ends in a report", "Ends in a commit"),
    "named_for_inquiry": fields("name: log-audit", "name: auditorium"),
    "named_for_action": fields("name: create-page", "name: creative-page"),
    "opens_with_change": bodies("Rename the file.", "Read the file."),
    "takes_arguments": bodies("Open $ARGUMENTS.", "It costs $5."),
    "command_file": (skill(path="commands/x.md"), skill(path="commands/x/SKILL.md")),
    "typed_by_user": fields("disable-model-invocation: true", "disable-model-invocation: false"),
    "background_knowledge": fields("user-invocable: false", "user-invocable: true"),
    "step_headings": bodies("## Step 1: Fetch", "## Step functions"),
    "procedure_heading": bodies("## Workflow", "## Process isolation"),
    "output_heading": bodies("## Output format", "The output format is free."),
    "guide_headings": bodies("## Common pitfalls", "## Common errors"),
    "many_topics": bodies("## Topic\n" * 9, "## Step 1\n" * 9),
    "gives_orders": bodies("Read it. Run it.", "It was read and never run."),
    "gives_advice": bodies("Prefer small modules.", "Modules grew."),
    "runs_a_script": bodies(fenced("bash", "python scripts/a.py"), SCRIPTS),
    "reference_files": (
        skill(files=[SupportFile("x/a.md", "a.md", "markdown", 9)]),
        skill(files=[SupportFile("x/a.py", "a.py", "script", 9)]),
    ),
    "grades_findings": bodies("Give each a severity.", "Give each a name."),
    "reads_widely": bodies("Open every source file.", "Open the source file."),
    "mostly_investigates": bodies("Search the logs.", "Delete the logs."),
    "changes_files": bodies("Create a test file.", "Create a report on the test file."),
    "asks_user": bodies("Ask the user for a name.", "If none is given, ask the user for a name."),
    "waits_for_user": bodies("Wait for their reply.", "Wait for the server."),
    "dialogue_headings": bodies("## Interview", "## No interview"),
    "works_on_conversation": bodies("List what we agreed.", "Be brief for the rest of this conversation."),
    "lasts_beyond_task": bodies("From now on, be brief.", "From here, go to step 2."),
    "imposes_discipline": bodies("Reproduce it before any fix.", "Reproduce it before the fix."),
    "demands_tests_first": bodies("Write the test first.", "Build $ARGUMENTS. Write the test first."),
    "output_template": bodies(fenced("markdown", "# Report"), fenced("python", "# Report")),
    "opens_with_assignment": bodies("Dockerise the service.", "Write short functions."),
    "saves_files": bodies("Save the result to `out.md`.", "Do not save the result to a file."),
    "looks_up_in_files": tuple(
        skill(
            "Look $ARGUMENTS up in `api.md`, and answer.",
            files=[SupportFile("x/api.md", "api.md", "markdown", size)],
        )
        for size in (40_000, 400)
    ),
    "brief_obstacle": bodies("Wait for approval.", "Wait for approval. " + "Sort the rows. " * 100),
    "is_brief": bodies("Restart the server.", "Restart the server. " * 100),
    "brief_inquiry": bodies("Scan every file.", "Scan every file and fix it."),
}


@pytest.mark.parametrize("name", SIGNALS)
def test_signal_sees_its_case_and_not_the_near_miss(name):
    shows, misses = PAIRS[name]
    assert 0 < SIGNALS[name](shows).strength <= 1
    assert SIGNALS[name](misses).strength == 0


def test_every_signal_has_a_weight():
    assert set(WEIGHTS) == {BIAS, *SIGNALS}


@pytest.mark.parametrize("language", [chinese, japanese, russian])
def test_no_language_has_wording_for_a_misspelt_cue(language):
    assert set(language.PATTERNS) <= set(english.PHRASES)
