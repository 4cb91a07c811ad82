"""`downloads: true`: what a zip holds, who gets none, and the real installer."""

import gzip
import io
import json
import os
import random
import shutil
import string
import zipfile
from pathlib import Path

import pytest

from tests.support.browsing import axe_violations
from tests.support.installer import install
from tests.support.repositories import agent, commit, git, marketplace, run, skill, write
from tests.support.sites import PNG, all_bytes, dead_links, handbook, mkdocs_build, read

pytestmark = pytest.mark.slow

ON = {"downloads": True}
INDEX = ".well-known/agent-skills/index.json"
TOKEN = "ghp_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


def named(name, body="Audit the ledger.\n", extra="description: Audits ledgers"):
    return skill(f"name: {name}\n{extra}", body)


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", text * 9)
    return buffer.getvalue()


AUDIT = {
    "SKILL.md": named(
        "audit", "Run `scripts/run.sh` on $ARGUMENTS.\n", "description: Audits\ncontext: fork"
    ).encode(),
    "scripts/run.sh": b"#!/bin/sh\necho audit\n",
    "手順.md": b"# Steps\n",
    "flow.png": PNG,
    "form.docx": zipped("<p>A form</p>"),
    "templates/.github/workflows/ci.yml": b"on: push\n",
    "templates/.gitignore": b"dist/\n",
    ".env.example": b"REGION=\n",
}
ONE = {"skills/audit/SKILL.md": named("audit"), ".gitignore": "site/"}
# Each is a skill of the plugin: its reason, its body and its other files.
REFUSED = {
    "in-body": ("credential", f"Use {TOKEN} here.", {}),
    "in-script": ("credential", "Go.", {"run.py": f"key = '{TOKEN}'"}),
    "in-utf16": ("credential", "Go.", {"run.ps1": f"$key = '{TOKEN}'".encode("utf-16")}),
    "in-image": ("credential", "Go.", {"a.png": PNG + f"\0{TOKEN}\0".encode()}),
    "in-office": ("credential", "Go.", {"a.docx": zipped(f"<p>{TOKEN} </p>")}),
    "gzip": ("unsearchable", "Go.", {"a.txt": gzip.compress(TOKEN.encode())}),
    "pdf": ("unsearchable", "Go.", {"a.pdf": "%PDF-1.4\n"}),
    "large": ("unsearchable", "Go.", {"a.csv": "1,2\n" * 600_000}),
    "many": ("too-large", "Go.", {f"{number}.txt": "" for number in range(1000)}),
    "lfs": ("lfs-pointer", "Go.", {"a.png": "version https://git-lfs.github.com/spec/v1\n"}),
    "rooted": ("plugin-part", "Run ${CLAUDE_PLUGIN_ROOT}/tools/x.sh.", {}),
    "upward": ("file", "Run `../../tools/x.sh`.", {}),
    "from-plugin": ("file", "Run `tools/x.sh`.", {}),
    "sourcing": ("file", "Go.", {"run.sh": '. "$(dirname "$0")/../../tools/x.sh"'}),
    "placeholder": ("file", "Run `<plugin-root>/tools/x.sh`.", {}),
    "installed": ("file", "Run `sh ~/.claude/plugins/cache/shop/kit/tools/x.sh`.", {}),
    "defaulted": ("file", 'Run `"${KIT:-.}"/tools/x.sh`.', {}),
    "required": ("file", "Read `../../docs/rules.md` first.", {}),
    "linked": ("file", "Run `x.sh`.", {"x.sh": Path("../../tools/x.sh")}),
    "excluded": ("file", "Read [this](private.md).", {"private.md": "Private"}),
    "backslash": ("misnamed", "Go.", {"a\\b.txt": ""}),
}
SEE_ALSO = """In the kit, run `kit-sync` and `tally.py`.

See also [audit](../audit/SKILL.md), [the rules](../../docs/rules.md) and [a tool](../../tools/x.sh).
"""
PASSED_OVER = {
    "nameless": (skill(), "needs a text under name"),
    "number": (named("42"), "needs a text under name"),
    "bare": ("Audit it.\n", "does not start with a frontmatter"),
    "colon": (named("colon", extra="description: Use when: asked"), "not strictly valid"),
    "twice": (named("twice", extra="description: A\nmetadata:\n  a: 1\n  a: 2"), "not strictly valid"),
    "hanging": (named("hanging", extra='description: "One\ntwo"'), "not strictly valid"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory, serve_folder):
    """A site below a sub-path, and its address."""
    top = tmp_path_factory.mktemp("downloads")
    files = {f"kit/skills/audit/{name}": data for name, data in AUDIT.items()}
    files |= {f"kit/skills/audit/{name}": "Private" for name in (".env", "private.md", "run.log")}
    for name, (_, body, others) in REFUSED.items():
        files |= {
            f"kit/skills/{name}/{own}": data
            for own, data in {"SKILL.md": named(name, body), **others}.items()
        }
    files |= {f"kit/skills/{name}/SKILL.md": text for name, (text, _) in PASSED_OVER.items()}
    files |= {
        ".gitignore": "site/\n*.log",
        ".claude-plugin/marketplace.json": marketplace({"name": "kit", "source": "./kit"}),
        "docs/.well-known/security.txt": "Contact: us",
        "kit/tools/x.sh": "echo",
        "kit/bin/kit-sync": "#!/bin/sh",
        "kit/scripts/tally.py": "",
        "kit/docs/rules.md": "Be brief.",
        "kit/skills/audit/.config.yml": f"key: {TOKEN}",
        "kit/skills/audit/templates/.netrc": "machine a login b password c",
        "kit/skills/audit/.settings": Path(".env"),
        "kit/agents/judge.md": agent("judge"),
        "kit/skills/audit/outside.sh": Path("../../tools/x.sh"),
        "kit/skills/forking/SKILL.md": named(
            "forking", extra="description: A\ncontext: fork\nagent: kit:judge"
        ),
        "kit/skills/ours/SKILL.md": named("ours", extra="description: A\nmetadata:\n  internal: true"),
        "kit/skills/review/SKILL.md": named("review", SEE_ALSO),
        "skills/review/SKILL.md": named("review", "Alone."),
        "skills/監査/SKILL.md": named("監査", extra="description: " + "😀" * 600),
    }
    url = serve_folder(top) + "repo/site/"
    options = {**ON, "exclude": ["private.md"]}
    root = handbook(top / "repo", files, options, site_url=url, exclude_docs="!.well-known")
    (root / "kit/skills/audit/scripts/run.sh").chmod(0o755)
    write(commit(root), {"kit/skills/audit/draft.txt": "Draft", "kit/skills/new/SKILL.md": named("new")})
    mkdocs_build(root)
    return root / "site", url


def lines(site, page):
    return [line for line in read(site, page).values("div", "data-sc-copy") if line.startswith("DISABLE")]


def archive_of(site, page):
    (link,) = (link for link in read(site, page).values("a", "href") if link.endswith(".zip"))
    return zipfile.ZipFile(site / page / link)


def test_the_real_installer_installs_what_a_page_offers(built, tmp_path):
    site, _ = built
    (line,) = lines(site, "catalog/kit/skills/audit")
    assert all_bytes(install(line, tmp_path)) == {f"audit/{name}": data for name, data in AUDIT.items()}


def test_each_line_installs_one_skill_and_the_index_has_no_other(built, tmp_path):
    site, _ = built
    pages = ("kit/skills/review", "skills/review", "skills/監査")
    for number, page in enumerate(pages):
        installed = install(*lines(site, f"catalog/{page}"), tmp_path / str(number))
        assert list(all_bytes(installed).values()) == [(site.parent / page / "SKILL.md").read_bytes()]
    names = {item["name"] for item in json.loads((site / INDEX).read_text())["skills"]}
    assert len(names) == len(pages) + 1 and {"audit", "kit-review"} < names


def test_a_namesakes_page_says_the_command_that_its_download_gets(built):
    site, _ = built
    assert "Invoke: /kit-review" in read(site, "catalog/kit/skills/review").text


def test_a_zip_holds_tracked_public_files_with_their_run_bits(built):
    site, _ = built
    modes = {
        item.filename: item.external_attr >> 16
        for item in archive_of(site, "catalog/kit/skills/audit").filelist
    }
    assert modes == dict.fromkeys(AUDIT, 0o100644) | {"scripts/run.sh": 0o100755}
    text = read(site, "catalog/kit/skills/audit").text
    assert ".config.yml, .env, .settings, draft.txt, outside.sh, …" in text and "templates/.netrc" in text
    assert "files that this site keeps private" in text and "private.md" not in text
    assert "chmod +x on scripts/run.sh" in text and "$env:DISABLE_TELEMETRY=1; npx skills add" in text
    assert "may ignore context, $ARGUMENTS." in text
    assert ".agents/skills/audit/ for Codex and Cursor" in text
    lacking = (
        "kit-sync, tally.py, ../audit/SKILL.md, ../../docs/rules.md, ../../tools/x.sh, which the zip lacks"
    )
    assert lacking in read(site, "catalog/kit/skills/review").text
    assert (site / ".well-known/security.txt").is_file()
    assert not any(TOKEN.encode() in data for name, data in all_bytes(site).items() if name.endswith(".zip"))


def test_a_skill_that_is_unsafe_or_incomplete_gets_a_reason_and_no_zip(built):
    site, _ = built
    wanted = {name: kind for name, (kind, _, _) in REFUSED.items()}
    wanted |= {"forking": "entry", "ours": "internal", "new": "untracked"}
    shown = {name: read(site, f"catalog/kit/skills/{name}").values("dl", "data-download") for name in wanted}
    assert shown == {name: [kind] for name, kind in wanted.items()}
    assert len(list(site.rglob("*.zip"))) == len(PASSED_OVER) + 4


def test_what_the_installer_would_pass_over_has_a_zip_and_no_line(built):
    site, _ = built
    for name, (text, cause) in PASSED_OVER.items():
        page = f"catalog/kit/skills/{name}"
        assert archive_of(site, page).read("SKILL.md") == text.encode()
        assert lines(site, page) == [] and cause in read(site, page).text


def test_a_reader_downloads_it(built, open_page):
    _, url = built
    page = open_page(viewport={"width": 360, "height": 700})
    page.goto(f"{url}catalog/kit/skills/audit/")
    assert axe_violations(page, ".sc-download") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    with page.expect_download() as started:
        page.get_by_role("link", name="Download audit.zip").click()
    assert started.value.suggested_filename == "audit.zip"
    assert sorted(zipfile.ZipFile(started.value.path()).namelist()) == sorted(AUDIT)


def test_another_checkout_gives_the_same_zip_and_a_preview_no_line(tmp_path):
    first = commit(handbook(tmp_path / "first", ONE, ON))
    assert "Set `site_url`" in run("build", first).stderr
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", "first", "second")
    git(tmp_path / "second", "config", "core.autocrlf", "false")  # as when WSL reads what Windows checked out
    second = handbook(tmp_path / "second", {}, ON, site_url="https://example.com/")
    assert b"\r\n" in (second / "skills/audit/SKILL.md").read_bytes()
    os.utime(second / "skills/audit/SKILL.md", (1e9, 1e9))
    run("build", second, "--base", "HEAD")
    (one,), (other,) = (list(root.rglob("*.zip")) for root in (first, second))
    assert one.read_bytes() == other.read_bytes()
    assert [lines(root / "site", "catalog/skills/audit") for root in (first, second)] == [[], []]
    assert [(root / "site" / INDEX).exists() for root in (first, second)] == [True, False]


@pytest.mark.parametrize("module", ["mkdocs", "catalog_plugin"])
def test_turning_it_off_removes_what_it_wrote_and_nothing_else(tmp_path, module):
    run("build", module=module, cwd=commit(handbook(tmp_path, ONE, ON)))
    assert (tmp_path / "site" / INDEX).is_file()
    write(tmp_path, {"site/.well-known/security.txt": "Ours"})
    run("build", module=module, cwd=handbook(tmp_path, {}))
    assert os.listdir(tmp_path / "site/.well-known") == ["security.txt"]
    assert list(tmp_path.rglob("*.zip")) == []


def test_it_never_replaces_the_hosts_own_index(tmp_path):
    root = handbook(tmp_path, {**ONE, f"docs/{INDEX}": "{}"}, ON, exclude_docs="!.well-known")
    assert "of its own" in mkdocs_build(root, expect=1).stderr


def test_an_export_of_several_repositories_installs(tmp_path, serve_folder):
    for name in ("shop", "bank"):
        commit(write(tmp_path / name, {"skills/audit/SKILL.md": named("audit", f"Audit the {name}.")}))
    sources = [{"name": name, "root": f"../{name}"} for name in ("shop", "bank")]
    site = tmp_path / "book/site"
    root = handbook(site.parent, {}, {**ON, "sources": sources}, site_url=serve_folder(site))
    assert "copy docs/catalog/.well-known" in run("export", "-d", "docs/catalog", cwd=root).stderr
    run("build", module="zensical", cwd=root)
    shutil.copytree(root / "docs/catalog/.well-known", site / ".well-known")
    assert [link for link in dead_links(site) if link[1].endswith(".zip")] == []
    installed = install(*lines(site, "catalog/bank/skills/audit"), tmp_path / "reader")
    assert all_bytes(installed) == {"bank-audit/SKILL.md": named("audit", "Audit the bank.").encode()}
