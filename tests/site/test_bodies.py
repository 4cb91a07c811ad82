"""Bodies as on GitHub, with links that lead somewhere."""

import pytest

from tests.support.repositories import commit, git, skill, write
from tests.support.sites import PNG, build, dead_links, read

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
        '<input type="checkbox" disabled checked aria-label="Done"> done',
        '<td style="text-align:left">a<br>b</td><td style="text-align:right"><del>c</del></td>',
        '<div class="sc-alert sc-alert-warning">',
        'with &lt;branch&gt; and README.md, see <a href="https://example.invalid/a_(b)">',
        '<span class="k">def </span><span class="nf">f</span>',
        "<details><summary>More</summary>",
        '<h3 id="手順-1">',
        '<a href="#шаг-1-начало">here</a>',
        '<a class="sc-missing" title="No such heading: #absent">nowhere</a>',
        '<a class="sc-missing" title="No such file: gone.md">gone</a>',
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
