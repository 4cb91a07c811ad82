"""What a verdict carries besides its name: evidence, doubt, and the facts that advice is built on."""

import pytest

from catalog_plugin.model import Evidence
from tests.support.judging import judged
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
    sentence = "List the stale branches, and then **ask the user** which to drop."
    assert verdict(body.replace("\n", newline)).evidence[0] == Evidence(6, sentence, "It asks the user")


def test_evidence_finds_its_line_below_a_wrapped_code_span():
    assert verdict("Run `git branch\n--merged` first.\nWait for approval.\n").evidence[0].line == 6


def test_evidence_from_a_folded_description_is_the_sentence_with_the_words():
    found = verdict(GUIDE, "description: >-\n  Queues.\n  Use when designing consumers.").evidence
    assert (2, "Use when designing consumers.") in [(quote.line, quote.text) for quote in found]


def test_a_long_line_is_cut_around_the_deciding_words():
    line = f"{'Sort the list. ' * 20}Wait for approval. {'Sort it again. ' * 20}"
    quoted = verdict(line).evidence[0].text
    assert "Wait for approval." in quoted
    assert quoted in line
    assert len(quoted) <= 200


def test_three_sentences_are_quoted_and_no_name_heading_or_row():
    body = "# Audit and report\n\n| Check | Severity |\n| --- | --- |\n| Search all files for keys | high severity |\n\n"
    body += "Search every file for keys. Review each finding closely. Give each one a severity. Report the findings as a list.\n"
    found = verdict(body, "name: key-audit\ndescription: Audit").evidence
    assert len(found) == 3
    assert all(quote.text.endswith(".") and quote.text in body and "_" not in quote.label for quote in found)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (TASK, "working steps"),
        ("Rename the file.", "little bulky work"),
        (RULES, "nothing to deliver"),
        ("Wait for approval.", "cannot reach the user"),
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
    assert verdict(f"{body}\ncontext: fork\n\n```yaml\ncontext: fork\n```\n", declared) == plain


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
        "Analysez tous les fichiers de $ARGUMENTS et rédigez un rapport.",
        "모든 파일을 분석하고 보고서를 작성하세요.",
        "Проаналізуй усі файли і склади звіт.",
    ],
)
def test_another_language_is_unsure_and_says_so(body):
    found = verdict(body, "description: Audits the code and reports findings")
    assert (found.verdict, found.sure, found.clear) == ("possible", False, False)
    assert "not in English" in found.summary


def test_a_few_foreign_words_leave_english_understood():
    assert verdict(TASK + "Skip the de, en and el locales, and the café folder.").verdict == "recommended"


def test_thin_evidence_is_unsure():
    assert not verdict("Lorem ipsum.").sure


@pytest.mark.parametrize(
    ("body", "clear"),
    [
        (RULES, True),
        (GUIDE, True),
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
        (TASK + "Do not write the findings to a file.", False),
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
def test_edits_files(body, edits):
    assert verdict(body).edits_files == edits


@pytest.mark.parametrize(
    ("body", "is_role"),
    [
        ("You are a patient tutor. You explain with examples.", True),
        ("あなたは経験豊富な税理士です。丁寧に説明します。", True),
        ("You are a security auditor. " + TASK, False),
        (RULES, False),
    ],
)
def test_a_role_is_a_persona_without_a_task(body, is_role):
    assert verdict(body).is_role == is_role


def test_a_step_is_found_at_the_end_of_a_huge_line():
    found = verdict("Sort $ARGUMENTS. " + "write1" * 50_000 + ". Ask the user. Wait for approval.")
    assert found.reason == "interactive"
    assert found.evidence[0].text.endswith("Wait for approval.")
