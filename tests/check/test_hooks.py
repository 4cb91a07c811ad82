"""Hooks and servers that are well formed and still fail, and the edits that mend hooks and manifests."""

import json

import pytest

from catalog_plugin.core.config_choice import choose
from catalog_plugin.pipeline import load_catalog
from tests.support.repositories import agent, commit, git, hooks, marketplace, skill, write

SETTINGS, HOOKS, MANIFEST = ".claude/settings.json", "kit/hooks/hooks.json", "kit/.claude-plugin/plugin.json"
SKILL, MARKETPLACE = ".claude/skills/a/SKILL.md", ".claude-plugin/marketplace.json"
KIT = {
    MANIFEST: {"name": "kit"},
    "kit/agents/auditor.md": agent("auditor"),
    "kit/.mcp.json": {"db": {"command": "db"}},
    "kit/go.sh": "true\n",
    "go.sh": "true\n",
}
COMMAND = {"type": "command", "command": "make"}


def catalog(root, files):
    return load_catalog(choose(write(root, {**KIT, **files})).project)


def findings(root, files):
    return [finding for finding in catalog(root, files).findings if finding.rule != "fork-recommended"]


def one_hook(event="Stop", matcher="", **fields):
    return {"hooks": {event: [{"matcher": matcher, "hooks": [COMMAND | fields]}]}}


def in_skill(hook):
    return skill(f"description: Goes\nhooks:\n  Stop:\n    - hooks:\n        - {hook}")


def server(*arguments):
    return {"mcpServers": {"db": {"command": "sh", "args": arguments}}}


def corrected(text, finding):
    lines = text.split("\n")
    for line, column, old, new, _ in sorted(finding.correction.replacements, reverse=True):
        assert lines[line - 1][column:].startswith(old)
        lines[line - 1] = lines[line - 1][:column] + new + lines[line - 1][column + len(old) :]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("event", "firing", "dead"),
    [
        (
            "PreToolUse",
            [
                "*",
                "Edit, Write",
                "Bash*",
                "Bash(.*)",
                "Web(Fetch|Search)",
                "mcp__a__*",
                "Edit|edit|apply_patch",
            ],
            [
                "Bash(git push*)",
                "Bash(*)",
                "Edit(*.ts)|Bash",
                "bash",
                "Edit Write",
                "mcp__a",
                "*.py",
                "(?i)bash",
            ],
        ),
        (
            "SubagentStop",
            ["kit:auditor", ".*auditor", "theirs"],
            ["auditor", "^(auditor|Plan)$", "kit:auditor, Plan"],
        ),
        ("SessionStart", ["startup|clear", ""], ["Startup", "init"]),
        ("Stop", ["(", "bash"], []),
    ],
)
def test_matchers(tmp_path, event, firing, dead):
    groups = ",\n".join(json.dumps({"matcher": matcher, "hooks": [COMMAND]}) for matcher in dead + firing)
    found = findings(tmp_path, {HOOKS: f'{{"hooks": {{"{event}": [{groups}]}}}}'})
    assert {f.rule for f in found} <= {"hook-never-fires"}
    assert sorted(line for f in found for line in (f.line, *f.other_lines)) == [*range(1, len(dead) + 1)]


@pytest.mark.parametrize(
    ("path", "data", "rules"),
    [
        (HOOKS, one_hook("PreToolUse", **{"if": "Bash(git log | head)"}), []),
        (HOOKS, one_hook("PreToolUse", **{"if": "Bash(git *)|Bash(gh *)"}), ["hook-never-fires"]),
        (HOOKS, one_hook("PreToolUse", **{"if": "Skill(audit)"}), ["hook-never-fires"]),
        (HOOKS, one_hook("SessionStart", **{"if": "Bash(git *)"}), ["hook-never-fires"]),
        (HOOKS, one_hook(command='lint "${user_config.level}"'), ["invalid-hook"]),
        (HOOKS, one_hook(args=["${user_config.level}", "${CLAUDE_PLUGIN_ROOT}/go.sh"]), []),
        (HOOKS, one_hook(command="make lint", args=[]), ["invalid-hook"]),
        (
            HOOKS,
            one_hook(command='A=$CLAUDE_PLUGIN_ROOT; sh "$A/go.sh" "$(dirname "$CLAUDE_PLUGIN_ROOT")"'),
            [],
        ),
        (HOOKS, one_hook(command="A=$CLAUDE_PLUGIN_ROOT sh -c 'ls $CLAUDE_PLUGIN_ROOT'"), []),
        (HOOKS, {"hooks": {"description": "Ours", "Stop": None}}, []),
        (HOOKS, {"hooks": {"before_run": "make"}}, ["invalid-hook"]),
        (HOOKS, {"hooks": hooks("make", "PreToolUse", **{"if": "Bash"})}, ["field-ignored"]),
        (".mcp.json", server("${CLAUDE_PROJECT_DIR:-.}/go.sh"), []),
        (".mcp.json", server("${CLAUDE_PROJECT_DIR:-.}/gone.sh"), ["missing-script"]),
        (".mcp.json", server("-c", 'sh "$CLAUDE_PROJECT_DIR/go.sh"'), []),
        (".mcp.json", {"mcpServers": {"db": {"command": "npx -y db"}}}, ["invalid-server"]),
        (".claude/agents/a.md", agent("a", "mcpServers: {db: {command: db}}"), ["invalid-server"]),
        (MARKETPLACE, marketplace({"name": "kit", "source": "./kit", "hooks": "./a.json"}), ["invalid-hook"]),
    ],
)
def test_what_fails_only_when_it_is_used(tmp_path, path, data, rules):
    assert [finding.rule for finding in findings(tmp_path, {path: data})] == rules


@pytest.mark.parametrize(
    ("path", "data", "shown"),
    [
        (SETTINGS, one_hook("PreToolUse", **{"async": "true"}), '"async": true'),
        (SETTINGS, one_hook(timeout="30"), '"timeout": 30'),
        (SETTINGS, one_hook(timeOut=30), '"timeout": …'),
        (SETTINGS, one_hook(type="Command"), '"type": "command"'),
        (SETTINGS, one_hook("preToolUse"), '"PreToolUse": …'),
        (SETTINGS, one_hook("PreToolUse", "edit|Wirte"), '"matcher": "Edit|Write"'),
        (
            SETTINGS,
            one_hook(command="é $CLAUDE_PROJECT_DIR/*"),
            '"command": "\\u00e9 \\"$CLAUDE_PROJECT_DIR/\\"*"',
        ),
        (
            HOOKS,
            one_hook(command="sh '$CLAUDE_PLUGIN_ROOT/go.sh'"),
            '"command": "sh \\"$CLAUDE_PLUGIN_ROOT/go.sh\\""',
        ),
        (HOOKS, one_hook("SubagentStart", "auditor, Plan"), '"matcher": "^(kit:auditor|Plan)$"'),
        (HOOKS, one_hook("PreToolUse", "mcp__db__.*"), '"matcher": "mcp__plugin_kit_db__.*"'),
        (".mcp.json", server("--port", 8080), '"8080"'),
        (MANIFEST, {"name": "kit", "version": 1.5}, '"version": "1.5"'),
        (MANIFEST, {"name": "kit", "workflows": "agents"}, '"workflows": "./agents"'),
        (MARKETPLACE, marketplace({"name": "kit", "source": "kit"}), '"source": "./kit"'),
        (SKILL, in_skill("{type: command, command: make, async: 'true'} # ours"), "async: true"),
        (SKILL, in_skill("{type: command, comand: make}"), "command: …"),
        (SKILL, in_skill("{type: 'Command', command: make}"), "type: 'command'"),
        (
            SKILL,
            in_skill("type: command\n          command: ls $CLAUDE_PROJECT_DIR"),
            'command: ls "$CLAUDE_PROJECT_DIR"',
        ),
        (
            SKILL,
            in_skill("{type: command, command: $CLAUDE_PROJECT_DIR}"),
            "command: '\"$CLAUDE_PROJECT_DIR\"'",
        ),
        (SETTINGS, {"hooks": {"Stop": [{"Hooks": [COMMAND]}]}}, '"hooks": …'),
        (SETTINGS, {"hooks": {"Stop": [{"hooks": [{"Type": "command", "command": "make"}]}]}}, '"type": …'),
        (".mcp.json", {"mcpServers": {"db": {"comand": "db"}}}, '"command": …'),
        (MANIFEST, {"Name": "kit"}, '"name": …'),
    ],
)
def test_a_correction_mends_the_file_and_shows_one_member(tmp_path, path, data, shown):
    text = data if isinstance(data, str) else json.dumps(data)
    (finding,) = findings(tmp_path, {path: text})
    assert {edit.corrected for edit in finding.correction.replacements} == {shown}
    assert findings(tmp_path, {path: corrected(text, finding)}) == []


@pytest.mark.parametrize(
    ("path", "data", "meant"),
    [
        (HOOKS, one_hook(command="sh", args=["$CLAUDE_PLUGIN_ROOT/go.sh"]), "${CLAUDE_PLUGIN_ROOT}/go.sh"),
        (".mcp.json", server("${CLAUDE_PROJECT_DIR}/go.sh"), "${CLAUDE_PROJECT_DIR:-.}/go.sh"),
        (
            ".claude/agents/a.md",
            agent("a", f"mcpServers: [{json.dumps(server('${CLAUDE_PROJECT_DIR}/go.sh')['mcpServers'])}]"),
            "./go.sh",
        ),
    ],
)
def test_the_fix_names_the_spelling_of_a_path_that_works(tmp_path, path, data, meant):
    text = data if isinstance(data, str) else json.dumps(data)
    (finding,) = findings(tmp_path, {path: text})
    assert finding.fix == f"Write `{meant}`."
    assert corrected(text, finding) == text.replace(finding.subject, meant)
    assert findings(tmp_path, {path: corrected(text, finding)}) == []


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (SETTINGS, one_hook("PreToolUse", timeout="30") | {"permissions": {"allow": ["Bash"]}}),
        (SETTINGS, {"permissions": {"defaultMode": "bypasspermissions"}}),
        (SETTINGS, {"hooks": {"preToolUse": [COMMAND]}}),
        (SETTINGS, {"hooks": hooks("make", "stop") | hooks("make")}),
        (".mcp.json", {"mcpServers": {"db": {"command": "db", "env": {"PIN": 1234}}}}),
    ],
)
def test_no_safe_edit_grants_voids_overwrites_or_shows_a_private_value(tmp_path, path, data):
    (finding,) = findings(tmp_path, {path: data})
    assert not (finding.correction and finding.correction.is_safe)
    assert "1234" not in repr(finding)


def test_one_cause_is_one_finding(tmp_path):
    commands = ['"$CLAUDE_PROJECT_DIR/go.sh" a', '"${CLAUDE_PROJECT_DIR}"/go.sh b', "./go.sh c"]
    group = {"matcher": "bash", "hooks": [COMMAND | {"command": command} for command in commands]}
    text = json.dumps({"hooks": {"PreToolUse": [group]}, "disableAllHooks": True}, indent=1)
    found = findings(tmp_path, {SETTINGS: text, "go.sh": b"#!/bin/sh\r\ntrue\r\n"})
    assert [(f.rule, len(f.other_lines), f.correction and f.correction.script) for f in found] == [
        ("hook-never-fires", 0, None),
        ("script-line-ends", 2, ("go.sh", "line-ends")),
        ("script-not-executable", 2, ("go.sh", "run-bit")),
        ("hook-never-fires", 0, None),
    ]


@pytest.mark.parametrize(
    ("program", "first_line", "breaks"),
    [
        ("bash", "", True),
        ("python3", "", False),
        ("", "#!/usr/bin/env node", True),
        ("", "#!/usr/bin/env -S uv run", False),
    ],
)
def test_line_ends_matter_to_a_shell_and_in_the_first_line(tmp_path, program, first_line, breaks):
    files = {SETTINGS: one_hook(command=f"{program} ./go"), "go": f"{first_line}\r\ngo\r\n".encode()}
    assert ("script-line-ends" in [finding.rule for finding in findings(tmp_path, files)]) == breaks


def test_line_ends_that_git_converts_here_are_no_fault(tmp_path):
    commit(write(tmp_path, KIT))
    git(tmp_path, "config", "core.autocrlf", "true")
    assert findings(tmp_path, {SETTINGS: one_hook(command="sh ./go.sh"), "go.sh": b"true\r\n"}) == []


def test_an_edit_holds_only_the_words_that_change(tmp_path):
    (finding,) = findings(tmp_path, {HOOKS: one_hook(command="sh $CLAUDE_PLUGIN_ROOT/go.sh --now")})
    assert [edit.old for edit in finding.correction.replacements] == ["$CLAUDE_PLUGIN_ROOT/go.sh"]


def test_a_newer_entry_asks_for_the_manifest_to_be_raised(tmp_path):
    shop = marketplace({"name": "kit", "source": "./kit", "version": "1.10.0"})
    (finding,) = findings(tmp_path, {MARKETPLACE: shop, MANIFEST: {"name": "kit", "version": "1.4.0"}})
    assert "`1.10.0`" in finding.fix and f"raise `version` in `{MANIFEST}`" in finding.fix


@pytest.mark.parametrize(("entry", "is_enabled"), [({}, False), ({"defaultEnabled": True}, True)])
def test_a_plugin_and_its_hooks_keep_their_settings(tmp_path, entry, is_enabled):
    files = {
        MARKETPLACE: marketplace({"name": "kit", "source": "./kit", **entry}),
        MANIFEST: {"name": "kit", "defaultEnabled": False},
        HOOKS: one_hook("PreToolUse", timeout=5, **{"if": "Bash(git *)", "async": True}),
    }
    (plugin,) = catalog(tmp_path, files).plugins
    (hook,) = plugin.programs.hooks
    assert plugin.is_enabled_by_default == is_enabled
    assert (hook.condition, hook.timeout, hook.is_async) == ("Bash(git *)", 5, True)
