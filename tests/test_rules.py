"""Each rule's page is its test: the bad example raises it, and the good one is clean."""

import re

import pytest
from catalogs import Listed
from helpers import PROJECT, skill
from sites import example_files

from catalog_plugin.config.options import GUIDES
from catalog_plugin.rules.registry import rule, rule_names
from catalog_plugin.site.manual import read_guide


@pytest.mark.parametrize("name", rule_names())
def test_examples(tmp_path, name):
    bad, good = rule(name).markdown.split("## Good")
    (finding, *_) = (f for f in Listed(tmp_path / "bad", example_files(bad)).findings if f["rule"] == name)
    assert finding["severity"] in ("error", "warning", "info")
    assert finding["line"] >= 1
    assert finding["fix"]
    fixed = Listed(tmp_path / "good", example_files(good))
    assert example_files(good)
    assert name not in fixed.rules
    assert fixed.problems == []


def test_every_rule_in_the_source_has_a_page():
    source = "".join(path.read_text(encoding="utf-8") for path in (PROJECT / "catalog_plugin").rglob("*.py"))
    named = set(re.findall(r'(?:Problem|\.problem|\._report)\(\s*"([a-z0-9-]+)"', source))
    assert len(named) > 40
    assert named <= set(rule_names())


def test_the_guides_examples_pass(tmp_path):
    files = {path: text for name in GUIDES for path, text in example_files(read_guide(name)[2]).items()}
    catalog = Listed(tmp_path, files)
    assert len(catalog.commands) + len(catalog.agents) == len(files) > 5
    assert catalog.findings == []


def test_the_projects_own_examples_show_every_badge_and_no_problem():
    catalog = Listed(PROJECT)
    assert {s["fork"]["verdict"] for s in catalog.skills.values()} == {
        "recommended",
        "possible",
        "unsuitable",
    }
    assert catalog.problems == []


@pytest.mark.parametrize(
    "body",
    [
        "Write [a title](URL), [a link](path/to/page.md) or [a note]({name}.md).",
        "```markdown\n[example](missing.md) and @${CLAUDE_SKILL_DIR}/missing.md\n```",
        "See [the site](https://example.invalid/a.md), [below](#end) and [the README](README.md).",
        "Install @types/node, mark it @deprecated, and write to a@example.invalid.",
        "Copy $ARGUMENTS from `in/$0/` to `out/$1/`, for \\$5.00.",
    ],
)
def test_ordinary_text_raises_no_alarm(tmp_path, body):
    assert Listed(tmp_path, {"README.md": "", ".claude/skills/a/SKILL.md": skill(body=body)}).problems == []
