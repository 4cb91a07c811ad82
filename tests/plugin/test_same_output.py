"""A site's bytes do not depend on how they were made."""

import os
import pty
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from tests.support.repositories import run, skill
from tests.support.sites import Html, all_bytes, handbook, mkdocs_build

pytestmark = pytest.mark.slow

ONE = {"skills/a/SKILL.md": skill()}
MANY = {f"skills/s{n}/SKILL.md": skill(body=f"# Step {n}\n\n```python\nprint({n})\n```\n") for n in range(60)}
SAME_DAY = {"SOURCE_DATE_EPOCH": "1800000000"}


def test_same_bytes_with_and_without_workers(tmp_path):
    spawning = "import multiprocessing as m\nm.set_start_method('spawn', force=True)"
    outputs = []
    for seed, (workers, hook) in enumerate([(1, ""), (2, ""), (2, spawning)]):
        handbook(
            tmp_path,
            {**MANY, ".gitignore": "site/", "hook.py": hook},
            {"workers": workers},
            hooks=["hook.py"],
        )
        run("build", tmp_path, env={**SAME_DAY, "PYTHONHASHSEED": str(seed)})
        outputs.append(all_bytes(tmp_path / "site"))
    assert outputs[0] == outputs[1] == outputs[2]


@pytest.mark.parametrize(("ci", "is_shown"), [("", True), ("true", False)])
def test_progress_shows_only_on_a_terminal_outside_ci(tmp_path, ci, is_shown):
    slow = "import time\ndef on_post_page(output, **rest): time.sleep(0.01)"
    root = handbook(tmp_path, {**ONE, "hook.py": slow}, hooks=["hook.py"])
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "catalog_plugin", "build", root]
    subprocess.run(command, stderr=theirs, env={**os.environ, "CI": ci}, check=True)
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert (b"\rWriting " in shown) == is_shown


def resolved(page, path):
    def absolute(attributes):
        return {k: urljoin(path.as_uri(), v) if k in ("href", "src") else v for k, v in attributes.items()}

    return [(tag, absolute(attributes)) for tag, attributes in page.elements], page.text


def test_a_shared_frame_gives_the_page_that_the_theme_would(tmp_path):
    files = MANY | {
        "deep/er/skills/é & b/SKILL.md": skill(body="## A & 'b'\n### C\n## <D>"),
        "deep/er/skills/é & b/notes.md": "## A\n### B\n## C",
        "docs/catalog/skills/s0/extra.md": "# A host page among the catalog's",
        "empty/.keep": "",
    }
    features = ["navigation.tabs", "navigation.path", "navigation.footer", "content.action.edit"]
    config = {"repo_url": "https://github.com/team/kit", "site_url": "https://example.invalid/a/"}
    pages = []
    for own in ({}, {"custom_dir": "empty"}):  # with templates of its own, the theme renders every page
        mkdocs_build(
            handbook(tmp_path, files, theme={"name": "material", "features": features, **own}, **config)
        )
        pages.append({path: Html(path) for path in (tmp_path / "site").rglob("*.html")})
    assert pages[0].keys() == pages[1].keys()
    for path, page in pages[0].items():
        assert resolved(page, path) == resolved(pages[1][path], path), path


@pytest.mark.parametrize(
    "hook",
    [
        "def on_config(config): config.theme.dirs.insert(0, FOLDER)",
        "def on_env(env, **rest): env.loader = jinja2.ChoiceLoader([jinja2.FileSystemLoader(FOLDER), env.loader])",
    ],
)
def test_a_hooks_templates_see_each_pages_own_file(tmp_path, hook):
    files = {
        "hook.py": f"import jinja2\nFOLDER = {str(tmp_path / 'own')!r}\n{hook}",
        "own/main.html": '{% extends "base.html" %}{% block footer %}[{{ page and page.file.src_uri }}]{% endblock %}',
    }
    mkdocs_build(
        handbook(tmp_path, files | {f"skills/{n}/SKILL.md": skill() for n in "abc"}, hooks=["hook.py"])
    )
    for name in "abc":
        assert (
            f"[catalog/skills/{name}/index.md]"
            in Html(tmp_path / f"site/catalog/skills/{name}/index.html").text
        )


def test_a_guides_replacement_is_linked_where_another_plugin_puts_it(tmp_path):
    hook = "def on_files(files, **rest):\n  file = files.get_file_from_path('ours.md')\n  file.dest_uri, file.url = 'moved/index.html', 'moved/'"
    files = {**ONE, "hook.py": hook, "docs/ours.md": "# Ours"}
    mkdocs_build(handbook(tmp_path, files, {"guides": {"inline-or-fork": "ours.md"}}, hooks=["hook.py"]))
    assert "../../../moved/" in Html(tmp_path / "site/catalog/skills/a/index.html").values("a", "href")
