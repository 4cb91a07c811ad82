"""What is wrong between entries: refused calls, and skills that are replaced, copied or described alike."""

from collections.abc import Iterator

from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.claude.frontmatter import REPLACEMENT_KEY
from catalog_plugin.core.entries import Entry, EntryFile, Skill
from catalog_plugin.core.findings import Problem

_REFUSALS = {
    "closed": (
        "`{subject}` is closed to Claude, so the Skill tool refuses it.",
        "Tell the user to type it instead, or let Claude invoke `{target}`.",
    ),
    "misnamed": ("The {tool} tool refuses `{subject}`: it takes only the full name.", "Write `{meant}`."),
    "absent": (
        "No {kind} `{subject}` loads here, so the {tool} tool refuses it.{hint}",
        "Correct the name or remove the call. If users have it from elsewhere, "
        "list it under `external_{kind}s`.",
    ),
}
"""The message and the fix for each fault of a call."""


@checks(Entry)
def broken_calls(checked: Checked[Entry]) -> Iterator[Problem]:
    for call in checked.entry.calls:
        if not call.fault:
            continue
        data = {"kind": call.kind, "tool": call.kind.capitalize(), "target": call.key, "meant": call.meant}
        message, fix = _REFUSALS[call.fault]
        problem = checked.problem("broken-call", call.failing_lines, message, fix, call.name, **data)
        # Only the plugin's part of a name is mended. Any other likeness is a guess.
        if call.fault == "misnamed" or (call.meant or "").rpartition(":")[2] == call.name.rpartition(":")[2]:
            problem = checked.replacing(problem, call.name, call.meant)
        yield checked.naming(problem, call.kind) if call.fault == "absent" else problem


@checks(Entry)
def replacement(checked: Checked[Entry]) -> Iterator[Problem]:
    gone = checked.entry.deprecation
    elsewhere = (*checked.lookup.options.external_skills, *checked.lookup.options.external_agents)
    if gone and (name := gone.replaced_by) and not gone.replacement_key and name not in elsewhere:
        message = f"`{REPLACEMENT_KEY}` names `{{subject}}`, which is no other skill or agent here.{{hint}}"
        fix, meant = "Correct the name, or list it under `external_skills`.", checked.lookup.meant_call(name)
        yield checked.problem("unknown-replacement", "metadata", message, fix, name, meant=meant)


@checks(Entry)
def deprecated_calls(checked: Checked[Entry]) -> Iterator[Problem]:
    entry = checked.entry
    uses = [(call.key, call.name, call.lines) for call in entry.calls]
    if isinstance(entry, Skill):
        uses.append((entry.execution.agent_key, checked.fields.agent, (entry.source.line_of("agent"),)))
    for key, name, lines in uses if entry.deprecation is None else ():
        used = checked.lookup.at(key) if key else None
        if used and (theirs := used.source.intent).deprecated is not None:
            fix = "Use `{meant}` instead." if theirs.replaced_by else "Do without it."
            message = "It uses `{subject}`, which is deprecated."
            yield checked.problem("calls-deprecated", lines, message, fix, name, meant=theirs.replaced_by)


@checks(Entry)
def drift(checked: Checked[Entry]) -> Iterator[Problem]:
    copy = checked.entry.copy_of
    if copy and not copy.is_same and not checked.entry.deprecation:
        message = "It looks like a copy of `{original}`, but the two differ."
        fix = "Bring them in line, or keep one in a plugin that both repositories install."
        yield checked.problem("drifted-copy", 1, message, fix, original=copy.key)


@checks(Skill)
def alike(checked: Checked[Skill]) -> Iterator[Problem]:
    skill = checked.entry
    if skill.deprecation or skill.not_loaded_because:
        return

    def others(kind: str) -> list[EntryFile]:
        files = (checked.lookup.at(like.key) for like in skill.similar if like.kind == kind)
        return [file for file in files if file and not file.not_loaded_because]

    in_use = (file for file in others("copy") if file.source.intent.deprecated is None)
    if copies := [file.key for file in in_use if file.repository == skill.repository]:
        message = "Its instructions are the same as those of `{others}`."
        fix = "Keep one, and remove the others or make them symbolic links to it."
        yield checked.problem("copied-skill", skill.source.body_line, message, fix, others=tuple(copies))
    invocable = filter(checked.lookup.claude_may_invoke, others("indistinct"))
    rivals = [file.key for file in invocable if bool(file.registrations) == bool(skill.registrations)]
    if rivals and skill.listed:
        message = "Claude can hardly tell it from `{others}`: the descriptions say the same."
        fix = "Say in each description when to choose that one."
        yield checked.problem("indistinct-description", "description", message, fix, others=tuple(rivals))
