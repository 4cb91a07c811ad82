"""Agent files that promise what Claude Code will not do."""

from collections.abc import Iterator

from catalog_plugin import claude_code
from catalog_plugin.analysis.rules.subject import Subject
from catalog_plugin.model import Agent, Problem
from catalog_plugin.scan import fields
from catalog_plugin.suggest import hint


def fork_on_agent(subject: Subject[Agent]) -> Iterator[Problem]:
    if fields.text(subject.fields.get("context")).lower() == "fork":
        message = "`context` is a field of skills. On an agent it does nothing, and passes no history."
        yield subject.problem(
            "misplaced-fork", "context", message, "Remove it: an agent always has its own context."
        )


def ignored_fields(subject: Subject[Agent]) -> Iterator[Problem]:
    for key in claude_code.IGNORED_ON_PLUGIN_AGENTS:
        if subject.entry.scope == "plugin" and subject.fields.get(key):
            message = f"Claude Code ignores `{key}` on a plugin's agent."
            yield subject.problem(
                "field-ignored", key, message, "Remove it, or keep the agent in `.claude/agents/`."
            )


def unavailable_tools(subject: Subject[Agent]) -> Iterator[Problem]:
    listed = fields.words(subject.fields.get("tools"))
    lacking = [
        tool for tool in listed if tool in claude_code.SUBAGENTS_LACK and not subject.entry.tools.has(tool)
    ]
    if lacking:
        message = f"It lists `{'`, `'.join(lacking)}`, which no subagent gets."
        yield subject.problem("agent-lacks-tool", "tools", message, "Remove it, and any step that needs it.")


def skipped_preloads(subject: Subject[Agent]) -> Iterator[Problem]:
    for preload in subject.entry.preloads:
        if preload.skipped_because:
            meant = None if preload.path else subject.directory.meant_skill(preload.name, subject.file)
            message = f"`{preload.name}` is not preloaded: {preload.skipped_because}.{hint(meant)}"
            fix = (
                "Let Claude invoke the skill."
                if preload.path
                else "Correct it, or list it under `external_skills`."
            )
            yield subject.problem("preload-skipped", "skills", message, fix)


def undescribed_plugin_agent(subject: Subject[Agent]) -> Iterator[Problem]:
    agent = subject.entry
    if agent.scope != "plugin" or not agent.registrations or agent.source.lost_frontmatter:
        return
    if agent.name.lower() == "readme" and not subject.fields:
        message = f"Claude Code loads this README as the agent `{agent.label}`."
        yield subject.problem("readme-loaded", 1, message, "Move it out of the agents folder.")
    elif not fields.text(subject.fields.get("description")):
        message = f"It loads as `{agent.label}` with no `description`, so Claude cannot tell when to use it."
        yield subject.problem(
            "missing-description", "description", message, "Add a `description`, or move the file."
        )


CHECKS = (fork_on_agent, ignored_fields, unavailable_tools, skipped_preloads, undescribed_plugin_agent)
