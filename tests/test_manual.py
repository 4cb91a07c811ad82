"""The manual's reference pages and sample output, against the code."""

import re
from dataclasses import fields
from pathlib import Path

import click
import pytest
import yaml

from catalog_plugin.cli import main
from catalog_plugin.core.options import Options, SourceOptions, parse_options
from tests.support.client import answer, mock_service
from tests.support.repositories import commit, run, skill, write
from tests.support.telemetry import activated, line
from tests.support.transcripts import Transcript, loaded

DOCS = Path(__file__).parent.parent / "docs"
COMMANDS = {name: main.get_command(click.Context(main), name) for name in main.list_commands(None)}
SHARED_FLAGS = {"--config-file", "--isolated"}

AUDIT = """\
Search every lock file under $ARGUMENTS, and compare each version with the changelog.
Judge each package by [our policy](references/policy.md).
Report the outdated packages in a table. Do not change any file.
"""
POLICY = "A package is outdated if it is a major version behind, or if a later one mends a security fault.\n"
RELEASE = """\
1. Invoke the `audit` skill.
2. Ask the user which version to release, and wait for the answer.
3. Update the changelog, and tag the commit.
"""
STYLE = """\
- Prefer small functions with plain names.
- Always give public functions type hints.
- Never catch an exception that you cannot handle.
"""
THREE_SKILLS = {
    ".claude/skills/audit/SKILL.md": skill(
        "description: Reports outdated packages. Use before a release.", AUDIT
    ),
    ".claude/skills/audit/references/policy.md": POLICY,
    ".claude/skills/release/SKILL.md": skill(
        "description: Prepares a release.\ndisable-model-invocation: true", RELEASE
    ),
    ".claude/skills/style/SKILL.md": skill("description: Our conventions. Use when writing Python.", STYLE),
}
"""The repository in the samples of the pages on costs, badges, reviews, measuring and use."""


def sections(page):
    _, *parts = re.split(r"^## (.*)\n", (DOCS / page).read_text("utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def rows(text):
    return [row[2:-2].split(" | ") for row in text.splitlines() if row.startswith("| `")]


def flags(cell):
    return re.findall(r"`(--?[\w-]+)", cell)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def samples(page):
    """Each command that the page shows, with its output."""
    parts = (block.partition("\n") for block in blocks(page, "console"))
    return {command.removeprefix("$ skills-catalog "): output for command, _, output in parts}


def test_every_option_stands_with_its_default():
    table = {name.strip("`"): default for name, default, _ in rows((DOCS / "options.md").read_text("utf-8"))}
    assert list(table) == [option.name for option in fields(Options)]
    written = {name: yaml.safe_load(text.strip("`")) for name, text in table.items() if text.startswith("`")}
    assert parse_options(written) == Options()
    assert [name for name in table.keys() - written if getattr(Options(), name)] == []


def test_every_key_of_a_source_stands():
    cells = " ".join(row[0] for row in rows(sections("repositories.md")["The keys of a source"]))
    assert re.findall(r"`(\w+)`", cells) == [key.name for key in fields(SourceOptions)]


def test_the_commands_and_their_shared_flags_stand():
    page = sections("commands.md")
    assert [title[1:].split()[0] for title in page if title.startswith("`")] == list(COMMANDS)
    shared = rows(page["Which configuration is in force"])
    assert {flag for row in shared for flag in flags(row[0])} == SHARED_FLAGS


def own_options(name):
    options = [option for option in COMMANDS[name].params if isinstance(option, click.Option)]
    assert {option.opts[0] for option in options} >= SHARED_FLAGS
    return {tuple(option.opts): option for option in options if option.opts[0] not in SHARED_FLAGS}


def command_section(name):
    _, *arguments = COMMANDS[name].collect_usage_pieces(click.Context(COMMANDS[name]))
    return sections("commands.md")[f"`{' '.join([name, *arguments])}`"]


def meaning(name, flag):
    """What the page says of a flag, following "as for" to the command that explains it."""
    section = command_section(name)
    text = next((text for cell, text in rows(section) if flag in flags(cell)), None)
    text = text or section.partition(f"`{flag}")[2]
    other = re.search(r"[Aa]s for `(\w+)`", text)
    return meaning(other[1], flag) if other else text


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_stands_with_its_arguments_flags_and_choices(name):
    section, options = command_section(name), own_options(name)
    assert set(flags(section)) == {flag for spellings in options for flag in spellings}
    for spellings, option in options.items():
        for choice in getattr(option.type, "choices", ()):
            assert f"`{choice}`" in meaning(name, spellings[-1])


def test_the_first_finding_and_the_sample_report_are_real(tmp_path):
    path, sample = ".claude/skills/audit/SKILL.md", blocks("index.md", "text")[0]
    root = write(tmp_path, {path: sample})
    assert samples("index.md") == {"check": run("check", cwd=root).stdout}

    commit(write(root, {path: sample.replace("Explorer", "Explore")}))
    write(root, {path: sample.replace("Explorer", "Explore\nallowed-tools: Bash(npm outdated:*)")})
    shown, printed = samples("diff.md")["diff main"], run("diff", "main", cwd=root).stdout
    assert re.sub(r"`[0-9a-f]{7}`", "", shown) == re.sub(r"`[0-9a-f]{7}`", "", printed)


def test_the_sample_finding_is_real(tmp_path):
    root = write(tmp_path, {".claude/skills/deploy/SKILL.md": blocks("findings.md", "text")[0]})
    assert samples("findings.md") == {"check": run("check", cwd=root).stdout}


def test_the_sample_costs_are_real(tmp_path):
    root = write(tmp_path, THREE_SKILLS)
    assert samples("costs.md") == {"list": run("list", cwd=root).stdout}


def test_the_sample_review_is_real(tmp_path):
    answers = {
        AUDIT: {},
        RELEASE: {"verdict": "unsuitable", "reason": "interactive", "needs": ["asks"]},
        STYLE: {"verdict": "unsuitable", "reason": "reference"},
    }

    def reply(prompt):
        body = next(body for body in answers if body in prompt.partition("</BODY")[0])
        return answer(body.splitlines()[0], **answers[body])

    with mock_service(tmp_path / "home") as service:
        service.replies(reply)
        printed = service.review(write(tmp_path / "shop", THREE_SKILLS), typed="y\n")
    # A terminal echoes the answer, and interleaves the two streams.
    assert [
        shown
        for shown in samples("reviews.md")["review"].replace(": y\n", ":\n").splitlines()
        if shown not in printed
    ] == []


def test_the_sample_measurements_are_real(tmp_path):
    def work(transcript, packages):
        lock_file = "".join(
            f'name = "package-{number}"\nversion = "1.{number}.0"\n' for number in range(packages)
        )
        return transcript.call().result(lock_file).say(report)

    report = "| Package | Has | Latest |\n| --- | --- | --- |\n| package-7 | 1.7.0 | 2.1.0 |"
    instructions, transcript = loaded("audit", AUDIT), Transcript()
    for packages in (180, 240, 310):
        work(transcript.typed("audit", instructions), packages)
    for packages in (220, 260):
        transcript.prompt("/audit .")
        work(transcript.child(f"a{packages}", instructions, {}, isMeta=True), packages)
        transcript.printed(report)
    done = run("measure", transcript.save(tmp_path / "project"), cwd=write(tmp_path / "shop", THREE_SKILLS))
    assert samples("measuring.md") == {"measure ~/.claude/projects/PROJECT": done.stdout}


def test_the_sample_counts_are_real(tmp_path):
    def runs(name, trigger, *days):
        return [activated(name, f"2026-03-{day:02}", trigger, {"user.id": f"id-{day % 3}"}) for day in days]

    events = runs("audit", "user-slash", 2, 9, 13) + runs("audit", "claude-proactive", 4, 11, 18, 31)
    write(tmp_path, {"events.json": line(*events, *runs("release", "user-slash", 12, 27))})
    done = run("usage", tmp_path / "events.json", cwd=write(tmp_path / "shop", THREE_SKILLS))
    assert samples("usage.md") == {"usage /var/log/claude-code": done.stdout}
