"""The manual's reference pages and sample output, against the code."""

import re
from dataclasses import fields
from pathlib import Path

import click
import pytest
import yaml

from catalog_plugin.cli import main
from catalog_plugin.config.options import Options, SourceOptions, parse_options
from tests.support.repositories import commit, run, write

DOCS = Path(__file__).parent.parent / "docs"
COMMANDS = {name: main.get_command(click.Context(main), name) for name in main.list_commands(None)}
SHARED_FLAGS = {"--config-file", "--isolated"}


def sections(page):
    _, *parts = re.split(r"^## (.*)\n", (DOCS / page).read_text("utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def rows(text):
    return [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| `")]


def flags(cell):
    return re.findall(r"`(--?[\w-]+)", cell)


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


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_stands_with_its_arguments_flags_and_choices(name):
    command = COMMANDS[name]
    _, *arguments = command.collect_usage_pieces(click.Context(command))
    table = rows(sections("commands.md")[f"`{' '.join([name, *arguments])}`"])
    options = [option for option in command.params if isinstance(option, click.Option)]
    assert {option.opts[0] for option in options} >= SHARED_FLAGS
    own = [option for option in options if option.opts[0] not in SHARED_FLAGS]
    meanings = {tuple(flags(cell)): meaning for cell, meaning in table}
    assert meanings.keys() == {tuple(option.opts) for option in own}
    for option in own:
        for choice in getattr(option.type, "choices", ()):
            assert f"`{choice}`" in meanings[tuple(option.opts)]


def test_the_sample_output_is_real(tmp_path):
    page = (DOCS / "index.md").read_text("utf-8")
    sample = re.search(r"```text\n(---.*?)```", page, re.DOTALL)[1]
    shown = dict(re.findall(r"```console\n\$ skills-catalog (.*?)\n(.*?)```", page, re.DOTALL))
    path = ".claude/skills/audit/SKILL.md"
    root = commit(write(tmp_path, {path: sample}))
    printed = {command: run(command, cwd=root).stdout for command in ("check", "list")}
    write(root, {path: sample.replace("Explorer", "Explore")})
    printed["diff main"] = run("diff", "main", cwd=root).stdout

    def without_commit(outputs):
        return {command: re.sub(r"`[0-9a-f]{7}`", "", text) for command, text in outputs.items()}

    assert without_commit(shown) == without_commit(printed)
