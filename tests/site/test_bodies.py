"""Bodies as on GitHub, with links that lead somewhere."""

import html
import re

import pytest

from tests.support.repositories import commit, git, hooks, skill, write
from tests.support.sites import PNG, all_bytes, build, dead_links, handbook, read

pytestmark = pytest.mark.slow

BODY = """# Title

Steps:
- one
  - nested
- [x] done

| Left | Right |
| :-- | --: |
| a<br>b | ~~c~~ |

> [!WARNING]
> Careful with <branch> and README.md, see https://example.invalid/a_(b).

````markdown
```python
inner
```
````

```python
def f(): return "<b>"
```

<details>
<summary>More</summary>

Folded.[^1]

</details>

[^1]: A note.

## Шаг 1: начало!
## 手順
## 手順

[here](#шаг-1-начало) [second](#手順-1) [nowhere](#absent) [part](references/guide.md#the-part)
[sibling](../b/) [gone](gone.md) `references/guide.md` `scripts/run.sh` `README.md`
![shot](shot%20one.png) ![remote](https://example.invalid/a.png)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {
        "README.md": "",
        "skills/a/SKILL.md": skill(body=BODY),
        "skills/a/references/guide.md": "---\ntitle: x\n---\n## The part\n[back](../SKILL.md#手順)",
        "skills/a/scripts/run.sh": "true",
        "skills/a/shot one.png": PNG,
        "skills/b/SKILL.md": skill(),
    }
    root = commit(write(tmp_path_factory.mktemp("bodies") / "repo", files))
    git(root, "remote", "add", "origin", "https://user:hunter2@github.com/team/kit.git")
    return build(root)


@pytest.mark.parametrize(
    "html",
    [
        '<li id="L8">one<ul><li id="L9">nested</li></ul></li>',
        '<input type="checkbox" disabled checked aria-label="☑"> done',
        '<td style="text-align:left">a<br>b</td><td style="text-align:right"><del>c</del></td>',
        '<div class="sc-alert sc-alert-warning">',
        'with &lt;branch&gt; and README.md, see <a href="https://example.invalid/a_(b)">',
        '<span class="k">def </span><span class="nf">f</span>',
        "<details><summary>More</summary>",
        '<h3 id="手順-1">',
        '<a href="#шаг-1-начало">here</a>',
        '<a class="sc-missing" title="No such heading: #absent" data-label="missing">nowhere</a>',
        '<a class="sc-missing" title="No such file: gone.md" data-label="missing">gone</a>',
        '<a href="../../skills/a/references/guide/#the-part">part</a>',
        '<a href="../../skills/b/">sibling</a>',
        '<a href="../../skills/a/references/guide/"><code>references/guide.md</code></a>',
        '<a href="https://github.com/team/kit/blob/main/skills/a/scripts/run.sh"><code>scripts/run.sh</code></a> <code>',
        '<a href="https://example.invalid/a.png">Image: remote</a>',
        '<a href="https://github.com/team/kit/edit/main/skills/a/SKILL.md">Edit</a>',
    ],
)
def test_structure_and_links(site, html):
    assert html in read(site, "skills/a").source


def test_a_nested_fence_stays_one_block(site):
    assert "```python inner ```" in read(site, "skills/a").text


def test_images_show_and_no_link_is_dead(site):
    (shown,) = set(read(site, "skills/a").values("img", "src"))
    assert (site / "skills/a" / shown).read_bytes() == PNG
    assert dead_links(site) == []


def test_a_remotes_password_stays_private(site):
    assert "hunter2" not in read(site, "skills/a").source


def test_a_table_loses_no_text(tmp_path):
    rows = "| Do | How |\n| - | - |\n| Count | `ls | wc -l` |\n| `a\\|b` | one | two |\n\n```\n| `x | y` |\n```\n"
    page = read(build(tmp_path / "repo", {"skills/a/SKILL.md": skill(body=rows)}), "skills/a")
    for cell in (
        "<td><code>ls | wc -l</code></td>",
        "<td><code>a|b</code></td><td>one | two</td>",
        "| `x | y` |",
    ):
        assert cell in page.source


def test_links_to_the_top_and_to_html_anchors_work(tmp_path):
    links = "[a](#order) [b](#top) [c](#Old) [d](more.md#far) [e](#steps) [f](#gone)"
    body = f'{links}\n\n<a id="order"></a>\n\n## Rows <a name=Old></a>\n\n<div id="steps">\n\n## Steps\n'
    site = build(
        tmp_path / "repo", {"skills/a/SKILL.md": skill(body=body), "skills/a/more.md": "x <i id='far'>"}
    )
    page = read(site, "skills/a")
    assert page.source.count('class="sc-missing"') == 1
    assert {"#order", "#", "#old", "../../skills/a/more/#far", "#steps"} <= set(page.values("a", "href"))
    assert len(page.ids) == len(set(page.ids))
    assert dead_links(site) == []


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", "Mermaid diagram, as text"),
        (
            "markdown_extensions:\n- pymdownx.superfences:\n    custom_fences:\n    - name: mermaid\n      class: mermaid\n"
            "      format: !!python/name:pymdownx.superfences.fence_code_format\n",
            '<pre class="mermaid"><code>flowchart LR\n  A --&gt; B[&lt;b&gt;]',
        ),
        ("extra_javascript: [mermaid.min.js]\n", '<div class="mermaid">flowchart LR'),
    ],
)
def test_mermaid(tmp_path, config, expected):
    files = {
        "skills/a/SKILL.md": skill(body="```mermaid\nflowchart LR\n  A --> B[<b>]\n```\n"),
        "mkdocs.yml": f"site_name: T\ntheme: material\nplugins: [skills-catalog]\n{config}",
        "docs/index.md": "",
    }
    assert expected in read(build(tmp_path / "repo", files), "catalog/skills/a").source


@pytest.mark.parametrize("is_on", [False, True])
def test_source_pages(tmp_path, is_on):
    files = {
        "skills/a/SKILL.md": skill(body="Run [it](scripts/go.py)."),
        "skills/a/scripts/go.py": "print('<script>TYPED')",
        "skills/a/page.html": "<script>TYPED</script>",
        "skills/a/.env": "SECRET1",
        "skills/a/servers.json": '{"env": {"A": "SECRET2"}}',
        ".claude/settings.json": {"hooks": hooks("sh ci/lint.sh")},
        "ci/lint.sh": "echo TYPED",
    }
    site = build(handbook(tmp_path / "repo", files, {"source_pages": is_on}))
    written = all_bytes(site)
    assert sum(b"TYPED" in data for name, data in written.items() if name.endswith(".html")) == 3 * is_on
    assert not any(b"<script>TYPED" in data or b"SECRET" in data for data in written.values())
    page = read(site, "catalog/skills/a")
    assert "set repo_url" in page.text
    assert any(href.endswith("go.py/") for href in page.values("a", "href")) == is_on
    assert (
        any(href.endswith("lint.sh/") for href in read(site, "catalog/health/project").values("a", "href"))
        == is_on
    )
    assert dead_links(site) == []


@pytest.mark.parametrize(
    ("language", "code", "coloured"),
    [
        (
            "python",
            '@task\ndef go(a_in=1.5e3):  # it\'s\n    """a\n    b"""\n    return f"{a.if_}\\""',
            ["@task", "def", "go", "1.5e3", "# it's", '"""a\n    b"""', "return", 'f"{a.if_}\\""'],
        ),
        (
            "tsx",
            "const a = `b\nc`; /* d */ e.catch(<p>Don't see http://f, it's 'g'</p>) // h",
            ["const", "`b\nc`", "/* d */", "'g'", "// h"],
        ),
        (
            "rust",
            "pub fn go<'a>(b: &'a str) { let c = '\"'; d(\"e // f\") } // g",
            ["pub fn", "go", "let", "'\"'", '"e // f"', "// g"],
        ),
        ("yaml", "a: 'b' # c\nd: it's x#y at 9\ne: 1", ["a", "'b'", "# c", "d", "e", "1"]),
        ("json", '{"a": ["b: c", null]}', ['"a"', '"b: c"', "null"]),
        ("bash", 'if a#b "$C"; then do-it ${D}; fi # e', ["if", '"$C"', "then", "${D}", "fi", "# e"]),
        ("toml", "a = 'b' # c", ["'b'", "# c"]),
    ],
)
def test_code_is_coloured_and_whole(tmp_path, language, code, coloured):
    block = f"```{language}\n{code}\n```\n"
    files = {"a/SKILL.md": skill(body=block), "a/short.md": block, "a/long.md": block + "Words. " * 1000}
    site = build(tmp_path / "repo", files)
    for page in ("a", "a/short", "a/long"):
        markup = read(site, page).source.rpartition('class="nohighlight">')[2].partition("</code>")[0]
        spans = [html.unescape(text).strip() for text in re.findall(r'<span class="\w+">([^<]*)', markup)]
        assert spans == ([] if (language, page) == ("toml", "a/long") else coloured)
        assert html.unescape(re.sub("<[^>]*>", "", markup)) == code + "\n"
