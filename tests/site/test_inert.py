"""A skill's text stays text, whatever the host has switched on."""

import json

import pytest

from tests.support.repositories import commit, hooks, run, write
from tests.support.sites import Html, handbook, mkdocs_build

pytestmark = pytest.mark.slow

ATTACK = "</title></script><x-evil onclick=1>'\" data-evil=1 {{ 6*7000 }} {% raise %} [a](javascript:alert(1)) *b*{onclick=1}"
NAME = "<x-evil>{{ 6*7000 }}'\" data-evil=1"
BODY = f"""# {ATTACK}

{ATTACK} <javascript:alert(1)> ![{ATTACK}](JaVaScRiPt:alert(1)) [t](a.md "{NAME}") !`{ATTACK}`

--8<-- "private.txt"

```{NAME}
--8<-- "private.txt"
```

<script>alert(1)</script>

<!-- skills-catalog: nonsense -->

Ask the user {ATTACK} and wait for their approval.
"""


def hostile(version):
    keys = (
        "description",
        "when_to_use",
        "argument-hint",
        "allowed-tools",
        "model",
        "agent",
        "version",
        "author",
        "tags",
    )
    fields = dict.fromkeys((*keys, "skills", "tools"), ATTACK + version) | {"context": "fork", "name": NAME}
    fields["hooks"] = hooks(ATTACK + version, matcher=ATTACK) | {ATTACK: [{}]}
    servers = {"mcpServers": {ATTACK: {"command": ATTACK + version, "env": {ATTACK: ""}}}}
    text = (
        "---\n"
        + "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
        + f"---\n{BODY}{version}"
    )
    plugin = {"name": ATTACK, "description": ATTACK, "version": ATTACK, "author": ATTACK}
    return {
        f"skills/{NAME}/SKILL.md": text,
        f"skills/{NAME}/{NAME}.md": BODY + version,
        f"agents/{NAME}.md": text,
        f"tests/{NAME}/SKILL.md": text,
        ".claude-plugin/marketplace.json": {
            "name": "shop",
            "owner": {"name": ATTACK},
            "plugins": [plugin | {"source": "./"}, plugin | {"source": {"url": "javascript:alert(1)"}}],
        },
        "kit/.claude-plugin/plugin.json": {"name": "kit", "description": ATTACK + version},
        "kit/hooks/hooks.json": {"hooks": fields["hooks"]},
        "kit/.mcp.json": servers,
        f"kit/skills/{NAME}/SKILL.md": "Invoke the `gone` skill.",
        ".claude/settings.json": {"hooks": fields["hooks"], "permissions": {ATTACK: [ATTACK + version]}},
        f".claude/rules/{NAME}.md": f"---\npaths: {json.dumps([ATTACK])}\n---\n{BODY}{version}",
        "private.txt": "PRIVATE-TEXT",
    }


@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_no_page_acts_on_it(tmp_path, theme):
    extensions = ["attr_list", "md_in_html", "pymdownx.snippets", "pymdownx.superfences"]
    files = {**hostile("old"), "docs/table.md": "<!-- skills-catalog kind=skill,agent -->"}
    root = commit(handbook(tmp_path, files, plugins=["macros"], theme=theme, markdown_extensions=extensions))
    run("build", write(root, hostile("new")), "--strict", "--base", "main")
    pages = {
        path.relative_to(root / "site").as_posix(): Html(path) for path in (root / "site").rglob("*.html")
    }
    for name, page in pages.items():
        for tag, attributes in page.elements:
            assert tag != "x-evil", name
            assert not {"onclick", "data-evil"} & attributes.keys(), name
            assert not (attributes.get("href") or "").lower().startswith("javascript:alert"), name
        assert not any(text in page.source for text in ("42000", "PRIVATE-TEXT", "<script>alert")), name
    showing = {name for name, page in pages.items() if "<x-evil onclick=1>" in page.text}
    assert {"table/index.html", "catalog/index.html", "catalog/changes/index.html"} <= showing
    assert len(showing) >= 8
    entries = json.loads((root / "site/search/search_index.json").read_bytes())["docs"]
    own = [entry for entry in entries if entry["location"].startswith("catalog/")]
    assert "x-evil" in str(own)
    assert "<x-evil" not in str(own)


def test_the_hosts_own_pages_still_use_their_extensions(tmp_path):
    files = {"docs/own.md": '{{ 6*7000 }}\n\n--8<-- "private.txt"', "private.txt": "PRIVATE-TEXT"}
    mkdocs_build(handbook(tmp_path, files, plugins=["macros"], markdown_extensions=["pymdownx.snippets"]))
    assert "42000 PRIVATE-TEXT" in Html(tmp_path / "site/own/index.html").text
