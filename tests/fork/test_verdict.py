"""What a verdict carries besides its name: evidence, doubt, and the facts that advice is built on."""

import pytest

from catalog_plugin.core.advice import Evidence
from catalog_plugin.fork.model import WEIGHTS_FILE
from tests.support.judging import inspected, judged
from tests.support.repositories import TASK

RULES = "# API conventions\n\n- Use plural nouns.\n- Never return a bare list.\n"
GUIDE = "\n".join(
    f"## {topic}\n\nPrefer small queues. A consumer should be idempotent, as messages can arrive twice.\n\n"
    f"{'Brokers differ in how they order and retry messages. ' * 6}\n"
    for topic in ("Core concepts", "Retry patterns", "Best practices", "Common pitfalls")
)


def verdict(body, frontmatter="description: A skill"):
    return judged(f"---\n{frontmatter}\n---\n{body}")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_evidence_is_a_whole_sentence_with_its_line(newline):
    body = "# Tidy\n\n1. List the stale branches,\n   and then\n   **ask the user** which to drop.\n"
    sentence = "List the stale branches, and then ask the user which to drop."
    assert verdict(body.replace("\n", newline)).evidence[0] == Evidence(6, sentence, "It asks someone")


def test_a_long_line_is_cut_around_the_deciding_words():
    line = f"{'Sort the list. ' * 20}Wait for approval. {'Sort it again. ' * 20}"
    quoted = verdict(line).evidence[0].text
    assert "Wait for approval." in quoted
    assert quoted in line
    assert len(quoted) <= 40


@pytest.mark.parametrize("body", [TASK, RULES, GUIDE, "Rename the file."])
def test_a_verdict_that_rests_on_the_whole_text_says_so_and_quotes_nothing(body):
    found = verdict(body)
    assert found.summary.startswith("It reads like") and found.evidence == ()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (TASK, "working steps"),
        ("Rename the file.", "save little"),
        (RULES, "nothing to deliver"),
        ("Wait for approval.", "ask someone or wait for them"),
        ("List what we discussed.", "cannot see"),
        ("From now on, be brief.", "rest of the conversation"),
    ],
)
def test_the_summary_gives_the_specific_reason(body, words):
    assert words in verdict(body).summary


@pytest.mark.parametrize("body", [TASK, RULES, GUIDE, "Wait for approval.\n", "Push the branch.\n"])
def test_the_declared_mode_moves_nothing(body):
    plain = verdict(body, "description: A skill\nmodel: a\neffort: b\nlicense: c")
    declared = "description: A skill\ncontext: fork\nagent: Explore\nbackground: false"
    assert verdict(body, declared) == plain


@pytest.mark.parametrize("body", ["", " \n\n", "<!-- to do -->"])
def test_an_empty_body_is_unsure(body):
    found = verdict(body, "description: Audits the code and reports")
    assert (found.verdict, found.sure) == ("possible", False)
    assert "empty" in found.summary


@pytest.mark.parametrize(
    "body",
    [
        "Lee todos los archivos de $ARGUMENTS y escribe un informe con los errores.",
        "Durchsuche alle Dateien und erstelle einen Report.",
        "Проаналізуй усі файли і склади звіт.",
    ],
)
def test_a_text_of_unknown_words_is_not_assessed(body):
    found = verdict(body, "description: Audits the code and reports findings")
    assert (found.verdict, found.sure, found.clear) == ("possible", False, False)
    assert not found.is_assessed and "unknown" in found.summary


def test_a_few_foreign_words_leave_english_understood():
    assert verdict(TASK + "Skip the de, en and el locales, and the café folder.").verdict == "recommended"


@pytest.mark.parametrize(
    ("body", "clear"),
    [
        ("Wait for approval.", True),
        ("Brokers differ in how they order and retry messages. " * 40, False),
    ],
)
def test_only_strong_evidence_is_clear(body, clear):
    found = verdict(body)
    assert (found.verdict, found.clear) == ("unsuitable", clear)


@pytest.mark.parametrize(
    ("body", "edits"),
    [
        (TASK, False),
        (TASK + "Save the report to `dead-code.md`.", True),
        (TASK + "Do not modify any files. Write the findings to a file.", True),
        ("Fix the imports in $ARGUMENTS.", True),
        ("Create a React component named $ARGUMENTS.", True),
        ("Print the version.", False),
        ("すべてのファイルを調査し、結果を report.md に保存する。", True),
        ("扫描所有文件，把报告写入 report.md。", True),
        ("Проанализируй все файлы и сохрани отчёт в report.md.", True),
    ],
)
def test_whether_it_writes(body, edits):
    assert bool(inspected(f"---\ndescription: A skill\n---\n{body}").needs.writes) == edits


def test_a_step_is_found_at_the_end_of_a_huge_line():
    found = verdict("Sort $ARGUMENTS. " + "sort the rows " * 20_000 + ". Use AskUserQuestion to pick one.")
    assert found.reason == "interactive"
    assert found.evidence[0].text == "Use AskUserQuestion to pick one."


@pytest.mark.parametrize("tools", [("ExitPlanMode", "AskUserQuestion"), ("AskUserQuestion", "ExitPlanMode")])
def test_the_order_of_the_tools_does_not_change_the_verdict(tools):
    steps = "".join(f"\n\nUse {tool}." for tool in tools)
    found = verdict("Sort $ARGUMENTS. " + "sort the rows " * 200 + steps)
    assert (found.verdict, found.reason) == ("unsuitable", "interactive")


def test_the_weights_stay_small():
    assert WEIGHTS_FILE.stat().st_size <= 500_000
