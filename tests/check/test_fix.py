"""`check --fix` and `--diff`, through the real command."""

import json
import os
import secrets
import subprocess

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_plugin.cli import main
from tests.support.catalogs import Listed, check
from tests.support.repositories import PROJECT, TASK, agent, commit, git, hooks, skill, write
from tests.support.sites import build, read

PATH = "kit/skills/audit/SKILL.md"
KIT = {"kit/.claude-plugin/plugin.json": {"name": "kit"}, "kit/agents/judge.md": agent("judge")}
ASKS = "Use AskUserQuestion to ask which folder is meant, and wait. Then search it.\n"


def described(extra):
    return skill(f"description: Audits\n{extra}")


MENDED = {
    "colon": (skill("description: Use when: asked"), skill('description: "Use when: asked"')),
    "quotes": (skill('description: Use when: told "go"'), skill("description: 'Use when: told \"go\"'")),
    "inner quote": (skill("description: 'When it's late'"), skill('description: "When it\'s late"')),
    "two quotations": (skill('description: "a" or "b"'), skill('description: \'"a" or "b"\'')),
    "backslash": (skill('description: "In C:\\docs"'), skill("description: 'In C:\\docs'")),
    "hint": (described("argument-hint: [a] [b]"), described('argument-hint: "[a] [b]"')),
    "comment": (skill("description: Files #12 too"), skill('description: "Files #12 too"')),
    "a list by accident": (skill("description: [draft]"), skill('description: "[draft]"')),
    "wrapped": (
        skill("description: Use when: asked\n  to go"),
        skill('description: "Use when: asked to go"'),
    ),
    "dialogue": (
        skill("description: Examples:\n\nuser: go\n</example>\nteam: a\nmodel: opus"),
        skill("description: |-\n  Examples:\n\n  user: go\n  </example>\nteam: a\nmodel: opus"),
    ),
    "escapes": (
        skill(r'description: "Say \"a\" or "b" now"'),
        skill(r'description: "Say \"a\" or \"b\" now"'),
    ),
    "nested": (described("metadata:\n  note: a: b"), described('metadata:\n  note: "a: b"')),
    "unclosed": (f"---\ndescription: Audits\n\n{TASK}", skill("description: Audits")),
    "above a list": (
        skill("description: a: b\ntags: [\n  c,\n]"),
        skill('description: "a: b"\ntags: [\n  c,\n]'),
    ),
    "tabs": (described("metadata:\n\towner: a"), described("metadata:\n  owner: a")),
    "wide colon": (skill("name: audit\ndescription：Audits"), skill("name: audit\ndescription: Audits")),
    "key": (described("user_invocable: false # why"), described("user-invocable: false # why")),
    "boolean": (described("user-invocable: ture"), described("user-invocable: true")),
    "context": (described('context: "Fork"'), described('context: "fork"')),
    "fork as a key": (described("fork: true"), described("context: fork")),
    "agent": (described("context: fork\nagent: judge"), described("context: fork\nagent: kit:judge")),
    "first line": (skill().replace("---\n", "---", 1), skill()),
    "blank line": ("\n" + skill(), skill()),
    "licence": ("<!-- MIT -->\n" + skill(), skill(body="<!-- MIT -->\n\n" + TASK)),
    "one behind another": (
        "\n" + skill("description: a: b\ncontext: Fork\nagent: explore"),
        skill('description: "a: b"\ncontext: fork\nagent: Explore'),
    ),
}


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("name", MENDED)
def test_only_the_fault_changes(tmp_path, name, start, line_end):
    bad, good = ((start + text.replace("\n", line_end)).encode() for text in MENDED[name])
    file = write(tmp_path, {**KIT, PATH: bad}) / PATH
    file.chmod(0o640)
    assert check(tmp_path, "--fix", "--fail-on", "warning").exit_code == 0
    assert file.read_bytes() == good
    assert file.stat().st_mode & 0o777 == 0o640
    assert check(tmp_path, "--diff").exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        described("allowed_tools: Bash"),
        described("tools: Bash"),
        "\n" + described("allowed-tools: Bash"),
        skill("description: 'It's late'\nallowed-tools: Bash"),
        described("agent: Explore"),
        described("context: fork\nagent: judges"),
        described("context: subagent"),
        described("description: Twice"),
        described("argument: a"),
        skill("description: Audits # to be reworded"),
        skill("description: Audits\ncontext: Fork", ASKS),
        "A command may start like this.\n\n" + skill(),
        skill("description: Prüft: alles").encode("cp1252"),
    ],
)
def test_what_is_not_plain_or_not_safe_stays(tmp_path, text):
    before = (write(tmp_path, {**KIT, PATH: text}) / PATH).read_bytes()
    assert check(tmp_path, "--fix", "--fail-on", "warning").exit_code == 1
    assert (tmp_path / PATH).read_bytes() == before


GUARD = {"hooks": {"PreToolUse": [{"matcher": "bash", "hooks": [{"type": "command", "command": "make"}]}]}}
RUNS = {".claude/settings.json": {"hooks": hooks('sh "$CLAUDE_PROJECT_DIR"/go.sh')}}
STOPPED = {"kit/.claude-plugin/plugin.json": {"name": "kit", "version": 1.5}}
GRANTING = {
    "lost frontmatter": {PATH: "\n" + described("allowed-tools: Bash")},
    "matcher": {".claude/settings.json": GUARD},
    "matcher of a plugin": {"kit/hooks/hooks.json": GUARD},
    "matcher of a skill": {PATH: described(f"hooks: {json.dumps(GUARD['hooks'])}")},
    "void settings": {".claude/settings.json": {"skillListingBudgetFraction": "0.1", "hooks": hooks("make")}},
    "line ends": {**RUNS, "go.sh": "true\r\n"},
    "run bit": {".claude/settings.json": {"hooks": hooks('"$CLAUDE_PROJECT_DIR"/go.sh')}, "go.sh": "true\n"},
    "plugin with a hook": {**STOPPED, "kit/hooks/hooks.json": {"hooks": hooks("make")}},
    "plugin with a skill": {**STOPPED, PATH: described("allowed-tools: Bash")},
    "agent that starts to load": {".claude/agents/a.md": "\n" + agent("a", "permissionMode: acceptEdits")},
}
UNSAFE = {
    **GRANTING,
    "key of an agent": {"kit/agents/a.md": agent("a", "Tools: Read")},
    "lost frontmatter of an agent": {"kit/agents/a.md": "\n" + agent("a", "tools: Read")},
    "call": {PATH: skill(body="Set `subagent_type: judge`.")},
    "awk": {PATH: skill(body="Run `awk '{s+=$1} END {print s}'`.")},
    "argument": {PATH: skill("description: Audits\nargument-hint: <a> <b>", "Copy $1 to $2.")},
}


@pytest.mark.parametrize("name", UNSAFE)
def test_an_unsafe_edit_says_so_and_is_made_only_on_request(tmp_path, name):
    root = commit(write(tmp_path, {**KIT, **UNSAFE[name]}))
    found = json.loads(check(root, "--format", "json").stdout)["findings"]
    assert {(f["fixable"], edit["safe"]) for f in found for edit in f["edits"]} == {(False, False)}
    result = check(root, "--fix", "--notes")
    assert git(root, "status", "--short") == ""
    assert "edit: unsafe, as" in result.stdout
    assert result.stdout.endswith(". 1 with an unsafe edit for --fix --unsafe-fixes.\n")
    assert "Left out: 1 unsafe edit," in check(root, "--diff").stderr
    assert check(root, "--diff", "--unsafe-fixes").exit_code == 1
    assert check(root, "--fix", "--unsafe-fixes", "--fail-on", "warning").exit_code == 0
    assert check(root, "--base", "main", "--fail-on-grants").exit_code == (name in GRANTING)


def test_a_safe_edit_is_made_beside_an_unsafe_one(tmp_path):
    keys = "allowed_tools: Bash\nwhen-to-use: Always"
    write(tmp_path, {**KIT, PATH: described(keys)})
    assert "1 with an edit for --fix. 1 with an unsafe edit" in check(tmp_path).stdout
    check(tmp_path, "--fix")
    assert (tmp_path / PATH).read_text() == described(keys.replace("when-to-use", "when_to_use"))


def test_a_plugin_that_grants_nothing_is_mended(tmp_path):
    assert check(write(tmp_path, {**KIT, **STOPPED, PATH: skill()}), "--fix").exit_code == 0


def test_what_an_excluded_file_would_grant_stops_an_edit(tmp_path):
    config = {"site_name": "T", "plugins": [{"skills-catalog": {"exclude": ["kit/skills/audit/"]}}]}
    root = commit(write(tmp_path, {**KIT, **GRANTING["plugin with a skill"], "mkdocs.yml": config}))
    assert "so it needs --unsafe-fixes" in check(root, "--fix").stderr
    assert git(root, "status", "--short") == ""


@pytest.mark.parametrize("keys", ["mode: agent", "hook: A catchy first line"])
def test_a_key_is_never_turned_into_one_that_means_something_else(tmp_path, keys):
    assert check(write(tmp_path, {**KIT, PATH: described(keys)}), "--diff", "--unsafe-fixes").exit_code == 0


def in_agent(before, after=""):
    return "kit/agents/a.md", *(
        skill(f"name: a\ndescription: Acts\n{keys}".strip()) for keys in (before, after)
    )


def in_skill(before, after=""):
    return PATH, *(skill(f"description: Audits\n{keys}".strip()) for keys in (before, after))


MECHANICAL = {
    "tools of a skill": in_skill("tools:\n- Read\n\n- Bash\n# why\nmodel: opus", "# why\nmodel: opus"),
    "slip for a key that grants": in_skill("allowed_tools: Bash"),
    "slip for a mode": (".claude/agents/a.md", *in_agent("permission-mode: acceptEdits")[1:]),
    "preloads of a skill": in_skill("skills: [\n  audit,\n]"),
    "settings of a fork": in_skill("agent: Explore\nbackground: false"),
    "overruled key": in_skill("model: haiku\neffort: low\nmodel: opus", "effort: low\nmodel: opus"),
    "spaces at the end": (PATH, described("skills: audit  "), skill("description: Audits")),
    "approvals of an agent": in_agent("allowed-tools: Skill"),
    "slip for an ignored key": in_agent("mcp_servers: [db]"),
    "neighbours": in_agent("context: fork\npermissionMode: plan"),
    "tool in a line": in_agent("tools: Read, TaskOutput, Bash(a, b), Workflow", "tools: Read, Bash(a, b)"),
    "tool in brackets": in_agent('tools: ["Read", "Juggle"]', 'tools: ["Read"]'),
    "tool in a block": in_agent("tools:\n  - Read\n  - AskUserQuestion", "tools:\n  - Read"),
    "former plugin": (PATH, *(skill(body=f"Set `subagent_type: {name}:judge`.") for name in ("old", "kit"))),
    "rule": (".claude/rules/a.md", *(skill(f"{key}: ['*.py']") for key in ("globs", "paths"))),
}


@pytest.mark.parametrize("name", MECHANICAL)
def test_a_mechanical_edit_is_made_only_on_request(tmp_path, name):
    path, bad, good = MECHANICAL[name]
    file = write(tmp_path, {**KIT, path: bad.replace("\n", "\r\n").encode()}) / path
    assert check(tmp_path, "--diff").exit_code == 0
    assert check(tmp_path, "--fix", "--unsafe-fixes", "--fail-on", "warning").exit_code == 0
    assert file.read_bytes() == good.replace("\n", "\r\n").encode()


def test_an_agents_last_tool_is_never_removed(tmp_path):
    write(tmp_path, {**KIT, "kit/agents/a.md": agent("a", "tools: Juggle\nmemory: project")})
    assert check(tmp_path, "--diff", "--unsafe-fixes").exit_code == 0


@pytest.mark.parametrize("key", ["tools", "allowedTools"])
def test_removing_an_ignored_key_comes_before_a_grant(tmp_path, key):
    output = check(write(tmp_path, {**KIT, PATH: described(f"{key}: Bash")})).stdout
    assert "fix: Remove it. Or, to let these tools run" in output
    assert "3 | (removed)" in output


def test_a_removal_shows_no_value_of_a_server(tmp_path):
    keys = "mcpServers:\n  - db:\n      command: db\n      env: {REGION: north-of-here}"
    write(tmp_path, {**KIT, "kit/agents/a.md": agent("a", keys)})
    outputs = [check(tmp_path, "--format", form).output for form in ("text", "json", "sarif")]
    assert all("field-ignored" in output and "north-of-here" not in output for output in outputs)


def test_unsafe_fixes_needs_fix_or_diff(tmp_path):
    result = check(write(tmp_path, KIT), "--unsafe-fixes")
    assert (result.exit_code, "needs --diff" in result.stderr) == (2, True)


@pytest.mark.parametrize("keys", ["context: Fork", "Context: fork", "fork: true", "agent: Explore"])
def test_no_fork_is_advised_for_a_skill_that_asks(tmp_path, keys):
    write(tmp_path, {**KIT, PATH: skill(f"description: Audits\n{keys}", ASKS)})
    found = json.loads(check(tmp_path, "--format", "json").stdout)["findings"]
    (fix,) = (finding["fix"] for finding in found if finding["severity"] == "warning")
    assert fix.startswith("Remove")


def test_an_edit_that_would_raise_a_warning_is_left_and_its_neighbours_are_made(tmp_path):
    keys = "user-invocable: false\ndisable_model_invocation: true\nwhen-to-use: Always"
    result = check(write(tmp_path, {**KIT, PATH: described(keys)}), "--fix")
    assert (tmp_path / PATH).read_text() == described(keys.replace("when-to-use", "when_to_use"))
    assert "would raise nobody-can-invoke" in result.stderr


def test_a_warning_in_another_file_stops_an_edit_too(tmp_path):
    closed = described("disable_model_invocation: true")
    others = {f"kit/skills/{name}/SKILL.md": skill(f"description: {name}: b") for name in ("a", "z")}
    write(tmp_path, {**KIT, **others, PATH: closed, "kit/agents/clerk.md": agent("clerk", "skills: audit")})
    result = check(tmp_path, "--fix")
    assert (tmp_path / PATH).read_text() == closed
    assert "would raise preload-skipped" in result.stderr
    assert "Fixed 2 findings in 2 files" in result.stderr


@settings(max_examples=40)
@given(st.text("ab :#'\"\\[]*é", max_size=12))
def test_quoting_keeps_what_claude_code_read(tmp_path_factory, text):
    root = write(tmp_path_factory.mktemp("quoting"), {**KIT, PATH: skill(f"description: Use: {text}.")})
    before = Listed(root).named("audit")["description"]
    check(root, "--fix")
    assert yaml.safe_load((root / PATH).read_text("utf-8").split("---")[1]) == {"description": before}


def scripted(root):
    settings_file = {"hooks": hooks('"$CLAUDE_PROJECT_DIR"/tools/lint.sh')}
    files = {".claude/settings.json": settings_file, "tools/lint.sh": "#!/bin/sh\r\nexit 0\r\n"}
    return commit(write(root, {**KIT, **files, PATH: "\r\n---\r\ndescription: a: b\r\n---\r\n\tLook."}))


def test_a_script_gets_its_run_bit_in_git_too_and_no_text_is_staged(tmp_path):
    assert check(scripted(tmp_path), "--fix", "--unsafe-fixes").exit_code == 0
    assert (tmp_path / "tools/lint.sh").read_bytes() == b"#!/bin/sh\nexit 0\n"
    assert os.access(tmp_path / "tools/lint.sh", os.X_OK)
    assert git(tmp_path, "diff", "--cached", "--numstat", "--summary").split("\n")[:2] == [
        "0\t0\ttools/lint.sh",
        " mode change 100644 => 100755 tools/lint.sh",
    ]


def test_diff_changes_nothing_and_git_can_apply_it(tmp_path, monkeypatch):
    shown, fixed = scripted(tmp_path / "shown"), scripted(tmp_path / "fixed")
    monkeypatch.chdir(shown)
    result = check(shown, "--diff", "--unsafe-fixes")
    assert (result.exit_code, git(shown, "status", "--short")) == (1, "")
    subprocess.run(["git", "apply", "--index"], input=result.stdout_bytes, check=True, capture_output=True)
    check(fixed, "--fix", "--unsafe-fixes")
    assert git(shown, "diff", "HEAD") == git(fixed, "diff", "HEAD") != ""


def test_nothing_outside_the_repository_is_written(tmp_path):
    bad = skill("description: a: b")
    write(tmp_path / "other", {".claude/skills/a/SKILL.md": bad})
    sources = [{"name": "own", "root": "."}, {"name": "other", "root": "../other"}]
    files = {
        ".claude/skills/linked": tmp_path / "other/.claude/skills/a",
        ".claude/skills/b/SKILL.md": bad,
        "mkdocs.yml": {"site_name": "T", "plugins": [{"skills-catalog": {"sources": sources}}]},
    }
    result = check(write(tmp_path / "own", files), "--fix")
    assert (tmp_path / "other/.claude/skills/a/SKILL.md").read_text() == bad
    assert (tmp_path / "own/.claude/skills/b/SKILL.md").read_text() != bad
    assert "the source other" in result.stderr


def test_with_a_base_only_what_is_new_is_fixed(tmp_path):
    bad = skill("description: a: b")
    write(commit(write(tmp_path, {**KIT, PATH: bad})), {"kit/skills/new/SKILL.md": bad})
    check(tmp_path, "--fix", "--base", "main")
    assert (tmp_path / PATH).read_text() == bad != (tmp_path / "kit/skills/new/SKILL.md").read_text()


def test_every_format_and_the_page_have_the_edit(tmp_path):
    site = build(tmp_path / "repo", {**KIT, PATH: described("context: fork\nagent: judge")})
    root = tmp_path / "repo"
    assert "4 | agent: kit:judge" in check(root).stdout
    assert "Line 4: agent: kit:judge" in check(root, "--format", "github").stdout
    found = json.loads(check(root, "--format", "json").stdout)["findings"]
    (edit,) = (edit for finding in found if finding["fixable"] for edit in finding["edits"])
    assert (edit["line"], edit["column"], edit["old"], edit["new"]) == (4, 8, "judge", "kit:judge")
    results = json.loads(check(root, "--format", "sarif").stdout)["runs"][0]["results"]
    (fix,) = (fix for result in results for fix in result.get("fixes", ()))
    assert fix["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 4, "startColumn": 8, "endLine": 4, "endColumn": 13},
            "insertedContent": {"text": "kit:judge"},
        }
    ]
    assert fix["properties"] == {"safe": True}
    assert all(result["partialFingerprints"]["primaryLocationLineHash"] for result in results)
    assert "skills-catalog check --fix makes this edit" in read(site, "kit/skills/audit").text
    assert "agent: kit:judge" in read(site, "health").text


def test_a_credential_is_kept_in_the_file_and_out_of_the_output(tmp_path):
    token = "ghp_" + secrets.token_urlsafe(60).replace("-", "").replace("_", "")[:36]
    write(tmp_path, {**KIT, PATH: skill(f"description: Use when: token={token}")})
    ways = [["--diff"], ["--notes"], *(["--format", form] for form in ("json", "sarif", "github"))]
    assert not any(token[8:24] in check(tmp_path, *way).output for way in ways)
    assert not any(f["edits"] for f in json.loads(check(tmp_path, "--format", "json").stdout)["findings"])
    check(tmp_path, "--fix")
    assert f'"Use when: token={token}"' in (tmp_path / PATH).read_text()


def test_the_fixing_hook_runs_the_command(tmp_path):
    offered = {hook["id"]: hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())}
    _, command, *flags = offered["skills-catalog-fix"]["entry"].split()
    write(tmp_path, {**KIT, PATH: MENDED["colon"][0]})
    CliRunner().invoke(main, [command, str(tmp_path), *flags])
    assert (tmp_path / PATH).read_text() == MENDED["colon"][1]
