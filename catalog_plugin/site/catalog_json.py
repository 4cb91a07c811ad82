"""The catalog for programs: `list --format json` and catalog.json."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from catalog_plugin.analysis.addresses import PROJECT_PAGE, below
from catalog_plugin.analysis.budget import Workplace, workplaces
from catalog_plugin.analysis.savings import pointer_line
from catalog_plugin.check.report import SCHEMA, finding_json, mentioning_file
from catalog_plugin.claude import claude_code
from catalog_plugin.core.advice import Edit
from catalog_plugin.core.catalog import Catalog, Saving
from catalog_plugin.core.entries import Agent, Call, Entry, Mention, Skill
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Hook, Programs, Server
from catalog_plugin.core.project import Project
from catalog_plugin.core.terminal import json_text
from catalog_plugin.core.usage_figures import Usage

_OF_A_REVIEW = ("model", "verdict", "sure", "needs", "argument_hint")


def catalog_json(catalog: Catalog, project: Project, *, private: bool = False) -> Iterator[str]:
    """Yields it in pieces, since the whole of a large catalog takes ten times its size in memory.

    `private` adds the paths that git ignores or the options exclude.
    """
    yield f'{{"schema": {SCHEMA}, "client": {json_text(claude_code.CHECKED_VERSION)}, "skills": ['
    for number, skill in enumerate(catalog.skills):
        yield (", " if number else "") + json_text(_skill(skill, catalog, project))
    yield "], " + json_text(_all_but_skills(catalog, project, private=private)).removeprefix("{")


def _all_but_skills(catalog: Catalog, project: Project, *, private: bool) -> dict[str, Any]:
    options = project.options
    places = workplaces(catalog, options)
    by_source = {place.catalog.repository: _of_one_source(place, options) for place in places}
    return {
        "agents": [_agent(agent, catalog, project) for agent in catalog.agents],
        "plugins": [
            {
                "name": plugin.name,
                "description": plugin.description,
                "source": plugin.repository or None,
                "path": plugin.root,
                "remote": plugin.remote,
                "url": project.page_url(plugin.page) if plugin.page else None,
                "version": plugin.version or None,
                "owner": plugin.owner or None,
                "category": plugin.category or None,
                "loads": plugin.installs,
                "stopped_by": [_problem(problem) for problem in plugin.stopped_by],
                "dependencies": plugin.dependencies,
                "enabled_by_default": plugin.is_enabled_by_default,
                "runs": _programs(plugin.programs),
                "services": [*map(_server, plugin.programs.services)],
                "abilities": None
                if plugin.root is None
                else [ability._asdict() for ability in catalog.abilities[plugin.id]],
            }
            for plugin in catalog.plugins
        ],
        **by_source[places[0].catalog.repository],
        "source": places[0].catalog.repository or None,
        "sources": [{"name": part.name, **by_source[part.name]} for part in project.sources],
        "savings": [_saving(saving, catalog, project) for saving in catalog.savings],
        "findings": [finding_json(finding) for finding in catalog.findings],
        "skipped": [
            {"source": s.repository or None, "path": s.path, "reason": s.reason}
            for s in catalog.skipped
            if private or not s.private
        ],
    }


def _of_one_source(place: Workplace, options: Options) -> dict[str, Any]:
    """Returns what each repository has for itself."""
    catalog, fit = place.catalog, place.fit
    return {
        "project": {
            "runs": _programs(catalog.programs),
            "permissions": catalog.settings.permissions,
        },
        "instructions": [
            _fields(file, "path", "at_start", "tokens", "paths", "imported_by")
            for file in catalog.instructions
        ],
        "budget": {
            "context_window": options.context_window,
            "characters": fit.budget,
            "wanted": fit.wanted,
            "kept": [line.registration.name for line in fit.kept],
            "cut": [line.registration.name for line in fit.cut],
        },
    }


def _fields(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _place(entry: Entry | None, prefix: str = "") -> dict[str, Any]:
    return {
        f"{prefix}source": entry.repository or None if entry else None,
        f"{prefix}path": entry and entry.path,
    }


def _problem(problem: Problem) -> dict[str, Any]:
    return _fields(problem, "rule", "path", "line", "message", "fix")


def _program(program: Hook | Server) -> dict[str, Any]:
    scripts = [script.path for script in program.scripts if script.path]
    return _fields(program, "kind", "action", "path", "line", "env", "headers") | {"scripts": scripts}


def _hook(hook: Hook) -> dict[str, Any]:
    limits = {"if": hook.condition or None, "timeout": hook.timeout, "async": hook.is_async}
    return {"event": hook.event, "matcher": hook.matcher} | limits | _program(hook)


def _server(server: Server) -> dict[str, Any]:
    return {"name": server.name} | _program(server)


def _programs(programs: Programs) -> dict[str, Any]:
    return {
        "hooks": [*map(_hook, programs.hooks)],
        "servers": [*map(_server, programs.servers)],
        "services": [*map(_server, programs.services)],
        "unknown_keys": [unknown._asdict() for unknown in programs.unknown_keys],
        "unread_files": programs.unread_files,
        "complete": not programs.may_be_more,
    }


def _edit(edit: Edit) -> dict[str, Any]:
    return {"set": edit.set, "remove": edit.remove}


def _saving(saving: Saving, catalog: Catalog, project: Project) -> dict[str, Any]:
    skill = None if saving.kind == "instructions" else catalog.by_key[saving.key]
    return {
        "kind": saving.kind,
        "name": skill.label if skill else saving.path,
        "source": saving.repository or None,
        "path": saving.path,
        "url": project.page_url(skill.page if skill else below(saving.repository, PROJECT_PAGE)),
        "tokens": saving.tokens,
        "per": saving.per,
        "tokens_a_week": saving.tokens_a_week,
        "basis": saving.basis,
        **_edit(saving.edit),
        "move": [section._asdict() | {"leave": pointer_line(section)} for section in saving.sections],
    }


def _call(call: Call, catalog: Catalog) -> dict[str, Any]:
    return _fields(call, "kind", "name", "lines", "fault", "meant") | _place(
        catalog.by_key.get(call.key or "")
    )


def _mention(mention: Mention, catalog: Catalog) -> dict[str, Any]:
    named = catalog.by_key[mention.key]
    return _place(named) | {"name": mention.name, "file": mention.path, "lines": mention.lines}


def _entry(entry: Entry, catalog: Catalog, project: Project) -> dict[str, Any]:
    gone, copy, at = entry.deprecation, entry.copy_of, catalog.by_key.get
    callers = catalog.callers.get(entry.key, ())
    return {
        **_place(entry),
        "kind": entry.kind,
        "name": entry.name,
        "description": entry.description,
        "url": project.page_url(entry.page),
        "scope": entry.scope,
        "plugins": entry.plugins,
        "owner": entry.owner or None,
        "version": entry.version or None,
        "category": entry.category or None,
        "tags": entry.tags,
        "last_changed": entry.last_changed,
        "deprecated": gone
        and {"reason": gone.reason, "replaced_by": gone.replaced_by}
        | _place(at(gone.replacement_key or ""), "replacement_"),
        "internal": entry.is_internal,
        "shadowed_by": entry.shadowed_by and catalog.by_key[entry.shadowed_by].path,
        "copy_of": copy and _place(at(copy.key)) | {"drifted": not copy.is_same},
        "hooks": entry.hooks,
        "runs": _programs(entry.programs),
        "calls": [_call(call, catalog) for call in entry.calls],
        "called_by": [caller.path for caller in callers if caller.repository == entry.repository],
        "called_from": [_place(caller) for caller in callers if caller.repository != entry.repository],
        "mentions": [_mention(mention, catalog) for mention in catalog.mentions_by.get(entry.key, ())],
        "mentioned_in": [mentioning_file(mention) for mention in catalog.mentions_of.get(entry.key, ())],
        "measured": [asdict(measured) for measured in entry.measured],
        "usage": entry.usage and _usage(entry.usage),
    }


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "runs": None if usage.unknown_because else usage.runs,
        **_fields(
            usage, "typed", "chosen", "people", "last_used", "shared", "hidden_runs", "unknown_because"
        ),
        "weeks": usage.weeks,
        "period": asdict(usage.period),
    }


def _skill(skill: Skill, catalog: Catalog, project: Project) -> dict[str, Any]:
    verdict = skill.fork
    return _entry(skill, catalog, project) | {
        "commands": skill.names,
        "user_invocable": skill.user_invocable,
        "model_invocable": skill.model_invocable,
        "listing": skill.listing,
        "mode": skill.execution.mode,
        "agent": skill.execution.agent,
        "background": skill.execution.background,
        "model": skill.execution.model,
        "allowed_tools": skill.allowed_tools,
        "shell_commands": [command.text for command in skill.shell_commands],
        "similar": [
            {"kind": likeness.kind} | _place(catalog.by_key[likeness.key]) for likeness in skill.similar
        ],
        "cost": vars(skill.cost),
        "fork": {
            "verdict": verdict.verdict,
            "reason": verdict.reason,
            "evidence": [
                {"line": quote.line, "text": quote.text, "label": quote.label} for quote in verdict.evidence
            ],
            "summary": verdict.summary,
            "sure": verdict.sure,
            "overruled": verdict.overruled is not None,
            "basis": verdict.basis,
            "review": skill.review and _fields(skill.review, *_OF_A_REVIEW),
            "review_ended": skill.has_ended_review,
            "advice": _fields(skill.advice, "outcome", "headline", "frontmatter", "notes", "questions")
            | _edit(skill.advice.edit),
        },
    }


def _agent(agent: Agent, catalog: Catalog, project: Project) -> dict[str, Any]:
    return _entry(agent, catalog, project) | {
        "names": agent.names,
        "model": agent.model,
        "tools": agent.tools.only,
        "preloads": [preload.name for preload in agent.preloads if not preload.skipped_because],
        "cost": {"always_on": agent.always_on, "body": agent.prompt_tokens},
    }
