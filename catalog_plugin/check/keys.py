"""Keys and values that Claude Code passes over or misreads."""

from collections.abc import Iterator
from functools import lru_cache

from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.check.forks import STAY_INLINE, would_break_in_a_fork
from catalog_plugin.check.registry import RULE_NAMES
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.frontmatter import IGNORE_KEY, REASON_KEY, VERDICT_KEY
from catalog_plugin.core.advice import VERDICTS
from catalog_plugin.core.entries import Entry, Skill
from catalog_plugin.core.findings import Problem, replacement
from catalog_plugin.core.suggestions import Spellings, is_slip_for

_NEAR_MISS = 0.85
# Fields of the other kind of file, which authors carry over. They mean something else there.
_ON_SKILLS = {"tools": "allowed-tools"}
_ON_AGENTS = dict.fromkeys(("allowed-tools", "allowedTools", "allowed_tools"), "tools")
_OF_OTHER_TOOLS = ("agents", "content", "mode", "models", "path")
# A slip in one of these changes nothing that Claude Code does.
_INERT_FIELDS = ("license", "compatibility", "metadata", "color")
# To rename a key to one of these may grant something, so its removal comes first.
_GRANTING_FIELDS = ("allowed-tools", "hooks", "mcpServers", "permissionMode")
_REMOVE_OR_RENAME = {
    **dict.fromkeys(
        _GRANTING_FIELDS, "Remove it. Or rename it to `{meant}`, which may let something run without asking."
    ),
    "allowed-tools": (
        "Remove it. Or, to let these tools run without asking, rename it to `{meant}`, "
        "which restricts nothing."
    ),
    "tools": "Remove it, and the agent keeps every tool. Or, to leave it only these, rename it to `{meant}`.",
}
_IGNORED = {
    "paths": (
        "`paths` does nothing on a command file: it is always listed.",
        "Remove it, or move the command into a skill folder.",
    ),
    "skills": (
        "`skills` is a field of agents. In a {kind} it preloads nothing.",
        "Remove it. Have the body invoke those skills, or fork into an agent that lists them.",
    ),
    **dict.fromkeys(
        claude_code.IGNORED_ON_PLUGIN_AGENTS,
        (
            "Claude Code ignores `{subject}` on a plugin's agent.",
            "Remove it, or keep the agent in `.claude/agents/`.",
        ),
    ),
}
"""The message and the fix for each field that does nothing in some kind of file."""


@lru_cache(maxsize=1024)
def _meant_key(key: str, is_agent: bool) -> str | None:
    known = claude_code.AGENT_FIELDS if is_agent else claude_code.SKILL_FIELDS
    carried_over = _ON_AGENTS if is_agent else _ON_SKILLS
    if key in known or key in _OF_OTHER_TOOLS:
        return None
    meant = carried_over[key] if key in carried_over else Spellings(known).closest(key, _NEAR_MISS)
    return None if meant in _INERT_FIELDS else meant


@checks(Entry)
def misspelt_keys(checked: Checked[Entry]) -> Iterator[Problem]:
    is_agent = checked.entry.kind == "agent"
    for key in checked.fields.keys:
        meant = _meant_key(key, is_agent)
        # `tools` is another client's key, and library skills may be kept for that client.
        is_foreign = checked.entry.scope == "library" and key in ("tools", "mcp-servers")
        if meant and meant not in checked.fields.keys and not is_foreign:
            yield _misspelt(checked, key, meant)


def _misspelt(checked: Checked[Entry], key: str, meant: str) -> Problem:
    message = "Claude Code does not know `{subject}` here, so it does nothing. Did you mean `{meant}`?"
    breaks_it = meant == "context" and would_break_in_a_fork(checked)
    fix = STAY_INLINE if breaks_it else _REMOVE_OR_RENAME.get(meant, "Rename it to `{meant}`.")
    problem = checked.problem("misspelt-key", key, message, fix, key, meant=meant)
    # A key that is merely like a field may be another word, so only a slip is renamed.
    text = checked.text_of(problem.line)
    is_slip = is_slip_for(key, meant) and text.startswith(key)
    if is_slip and not breaks_it and meant not in _GRANTING_FIELDS:
        return problem.corrected_by(replacement(text, 0, len(key), meant, problem.line))
    is_to_go = is_slip or breaks_it or meant in ("allowed-tools", "tools")
    return checked.removing(problem, key) if is_to_go else problem


@checks(Entry)
def invalid_booleans(checked: Checked[Entry]) -> Iterator[Problem]:
    for key, word in checked.fields.odd_booleans:
        if checked.entry.kind != "agent" or key in claude_code.AGENT_FIELDS:
            message = ("`{subject}: {value}`" if word else "This value of `{subject}`") + " counts as false."
            fix = "Write `true` or `false`."
            problem = checked.problem("invalid-boolean", key, message, fix, key, value=word)
            meant = next((known for known in ("true", "false") if is_slip_for(word, known)), None)
            yield checked.replacing(problem, word, meant)


@checks(Entry)
def catalog_metadata(checked: Checked[Entry]) -> Iterator[Problem]:
    for name in checked.source.intent.ignored_rules:
        if name not in RULE_NAMES:
            message = f"`{IGNORE_KEY}` names `{{subject}}`, which is no rule.{{hint}}"
            fix, meant = "Use a rule's exact name.", Spellings(RULE_NAMES).closest(name)
            yield checked.problem("invalid-catalog-metadata", "metadata", message, fix, name, meant=meant)
    is_whole = checked.fields.fork_verdict in VERDICTS and checked.fields.fork_reason
    if checked.fields.fork_verdict is not None and not is_whole:
        message = f"`{VERDICT_KEY}` overrules the badge only with a known verdict and a reason."
        fix = f"Set it to {', '.join(VERDICTS[:-1])} or {VERDICTS[-1]}, and add `{REASON_KEY}`."
        yield checked.problem("invalid-catalog-metadata", "metadata", message, fix, VERDICT_KEY)


@checks(Entry)
def ignored_fields(checked: Checked[Entry]) -> Iterator[Problem]:
    kind, scope = checked.entry.kind, checked.entry.scope
    is_ignored = {
        "paths": kind == "command",
        "skills": kind != "agent" and scope != "library",  # That one may be kept for a client that reads it.
        **dict.fromkeys(claude_code.IGNORED_ON_PLUGIN_AGENTS, kind == "agent" and scope == "plugin"),
    }
    for key, (message, fix) in _IGNORED.items():
        if is_ignored[key] and key in checked.fields.filled_keys:
            yield checked.removing(checked.problem("field-ignored", key, message, fix, key, kind=kind), key)


@checks(Skill)
def differing_name(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, written = checked.entry, checked.fields.name
    if not written or written == skill.name:
        return
    if skill.kind != "command" or skill.alias:
        place = "file" if skill.kind == "command" else "folder"
        message = f"The command is `/{{name}}`, after the {place}; `{{written}}` is "
        message += "only an alias." if skill.alias else "no alias to type, since it has a space."
        fix = f"Give the {place} and `name` one name."
        yield checked.problem(
            "name-differs-from-path", "name", message, fix, name=skill.label, written=written
        )
    elif written not in (skill.name.rpartition(":")[2], *skill.names):
        message = "A command's `name` is ignored: it is `/{name}`, after its file."
        fix = "Remove `name`, or rename the file."
        problem = checked.problem("name-differs-from-path", "name", message, fix, name=skill.label)
        yield checked.removing(problem, "name")
