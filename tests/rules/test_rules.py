"""Each rule's page is its test: the bad example raises it, and the good one is clean."""

import pytest

from catalog_plugin.config.options import GUIDES
from catalog_plugin.model import RULE_NAMES
from catalog_plugin.rules.registry import rule
from catalog_plugin.site.manual import read_guide
from tests.support.catalogs import Listed
from tests.support.repositories import PROJECT, skill
from tests.support.sites import example_files


@pytest.mark.parametrize("name", RULE_NAMES)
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


def test_every_page_is_a_registered_rules():
    assert sorted(page.stem for page in rule(RULE_NAMES[0]).file.parent.iterdir()) == sorted(RULE_NAMES)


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
