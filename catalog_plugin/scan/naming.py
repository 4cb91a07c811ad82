"""The names under which Claude Code registers each file, and who loses when two want the same."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from catalog_plugin.claude import claude_code, listing
from catalog_plugin.core.entries import EntryFile, Kind, Registration, Scope
from catalog_plugin.core.findings import Problem, stated
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import say
from catalog_plugin.core.plugins import PluginId
from catalog_plugin.core.project import Project
from catalog_plugin.core.source import Source
from catalog_plugin.scan.discovery import Claim, Origin
from catalog_plugin.scan.programs import frontmatter_programs

_SCOPE_ORDER: tuple[Scope, ...] = ("project", "plugin", "nested", "library")


def name_files(
    claims: Iterable[Claim], sources: Mapping[str, Source], project: Project, problems: list[Problem]
) -> list[EntryFile]:
    named = [_named(claim, sources, project.root.name) for claim in claims]
    settled = _with_aliases(list(_settled(named, sources)), sources)
    by_file = grouped(((claim.path, claim.kind == "agent"), claim) for claim in settled)
    return [
        _entry(routes, sources[path], project.name, problems) for (path, _), routes in sorted(by_file.items())
    ]


def _entry(routes: list[Claim], source: Source, repository: str, problems: list[Problem]) -> EntryFile:
    routes.sort(key=lambda it: (not it.registration, it.is_misplaced, _SCOPE_ORDER.index(it.origin.scope)))
    first = routes[0]
    if first.registration:
        routes = [route for route in routes if route.registration]
    elif first.problem:
        problems.append(first.problem)
    plugin = first.origin.plugin
    return EntryFile(
        source=source,
        kind=first.kind,
        name=first.name,
        alias=_alias(source, first),
        scope=first.origin.scope,
        plugin_ids=tuple(dict.fromkeys(route.origin.plugin.id for route in routes if route.origin.plugin)),
        registrations=tuple(route.registration for route in routes if route.registration),
        not_loaded_because=first.because,
        stopped_by=first.problem or next(iter(plugin.stopped_by if plugin else ()), None),
        repository=repository,
    )


def _alias(source: Source, claim: Claim) -> str | None:
    """Returns it without the plugin's name. Of the command files, only a plugin's have one."""
    if claim.kind != "skill":
        listed = claim.registration and claim.registration.alias
        return listed.partition(":")[2] if listed else None
    written = source.effect.name
    # Any script will do, but a typed command ends at the first space.
    return written if written != claim.name and len(written.split()) == 1 else None


def _named(claim: Claim, sources: Mapping[str, Source], root_name: str) -> Claim:
    source, origin = sources[claim.path], claim.origin
    namespace = claim.name.split(":")[:-1] if claim.kind == "agent" else []
    claim = claim._replace(name=_short_name(claim, source, root_name))
    # A skill that points to one inside its own folder uses it as a supporting file.
    if claim.parent_skill and claim.name in sources[claim.parent_skill].body:
        return claim._replace(problem=None)
    if claim.is_misplaced or origin.scope == "library":
        return claim
    if origin.plugin and not origin.plugin.installs:
        stop = origin.plugin.stopped_by[0]
        return claim._replace(because=say("a fault in `{path}` stops its plugin", path=stop.path))
    if origin.plugin:
        full_name = ":".join([origin.plugin.name, *namespace, claim.name])
        return claim._replace(registration=Registration("plugin", full_name, origin.plugin.id))
    if claim.kind == "agent" and (fault := _agent_fault(source)):
        message = "Claude Code skips this agent without a word: {cause}."
        because, fix = fault
        problem = stated("agent-not-loaded", claim.path, source.line_of("name"), message, fix, cause=because)
        return claim._replace(because=because, problem=problem)
    if claim.kind == "agent" and frontmatter_programs(source, is_agent=True).stops:
        return claim._replace(because=say("its `hooks` are malformed"))  # `invalid-hook` reports it.
    return claim._replace(registration=Registration(origin.scope, claim.name, folder=origin.folder))


def _short_name(claim: Claim, source: Source, root_name: str) -> str:
    # A plugin's agent loads whatever happens, so there only what Claude Code reads counts.
    written = (source.effect if claim.origin.plugin else source.intent).name
    if claim.kind == "agent":
        return written or claim.name.rpartition(":")[2]
    return claim.name or written or posixpath.basename(posixpath.dirname(claim.path)) or root_name


def _agent_fault(source: Source) -> tuple[str, str] | None:
    if source.lost_frontmatter:
        return say("its frontmatter cannot be read"), "Repair the frontmatter."
    name = source.effect.name
    for key, value in (("name", name), ("description", source.effect.description)):
        if not value:
            return say("it has no `{key}`", key=key), f"Add a `{key}`."
    if ":" in name or name.startswith("-"):
        return say("its name has a colon or a leading hyphen"), "Use letters, digits and inner hyphens."
    return None


def _rank(claim: Claim) -> tuple[int, bool, bool]:
    winning_kind = "command" if claim.origin.plugin else "skill"
    is_link = claim.kind == "skill" and not claim.path.endswith(f"{claim.name}/{claude_code.SKILL_FILE}")
    return _SCOPE_ORDER.index(claim.origin.scope), claim.kind != winning_kind, is_link


def _settled(claims: list[Claim], sources: Mapping[str, Source]) -> Iterator[Claim]:
    """Yields them with each name in the hands of one file."""
    holders: dict[tuple[bool, str, PluginId | None], Claim] = {}
    loaded: set[tuple[Origin, str, Kind]] = set()
    for claim in sorted(claims, key=_rank):
        if (registration := claim.registration) is None:
            yield claim
            continue
        if (claim.origin, claim.path, claim.kind) in loaded:  # one target loads once
            continue
        loaded.add((claim.origin, claim.path, claim.kind))
        is_agent = claim.kind == "agent"
        holder = holders.setdefault((is_agent, registration.name, None), claim)
        if claim.origin.plugin and holder.origin.plugin:  # plugins of one name are installed apart
            holder = holders.setdefault((is_agent, registration.name, registration.plugin_id), claim)
        if holder.path == claim.path:
            yield claim
        elif claim.origin.scope == "nested" and holder.origin != claim.origin:
            # A nested agent keeps its name: the nearest one wins where Claude works.
            renamed = replace(registration, name=f"{registration.folder}:{registration.name}")
            keeps_name = is_agent or holder.origin.scope != "project"
            yield claim if keeps_name else claim._replace(registration=renamed)
        else:
            yield _lost_to(claim, holder, registration.name, sources)


def _with_aliases(claims: list[Claim], sources: Mapping[str, Source]) -> Iterator[Claim]:
    """An alias gives way to any name, and to an earlier alias."""
    taken = {claim.registration for claim in claims if claim.kind != "agent"}
    for claim in claims:
        known = claim.registration
        if known and (claim.kind == "skill" or (claim.kind == "command" and known.plugin)):
            alias = listing.alias(known.name, sources[claim.path].effect.name, known.plugin)
            if alias and (as_a_name := replace(known, name=alias)) not in taken:
                taken.add(as_a_name)
                claim = claim._replace(registration=replace(known, alias=alias))
        yield claim


def _lost_to(claim: Claim, holder: Claim, name: str, sources: Mapping[str, Source]) -> Claim:
    fix = "Rename or remove one of the two."
    rule, message = "shadowed-name", "The {kind} `{holder}` takes the name `{name}`, so this never runs."
    if holder.kind == claim.kind:
        rule, message = "duplicate-name", "`{holder}` has the name `{name}` too, and only one of them loads."
    elif _points_to(sources[holder.path], claim):
        message = "The command `{holder}` takes the name `{name}`, so this skill is only read from there."
        fix = "Keep this skill, since the command reads it. Remove the command, or rename it."
    line = sources[claim.path].line_of("name") if claim.kind == "agent" else 1  # Others go by their path.
    problem = stated(rule, claim.path, line, message, fix, name=name, holder=holder.path, kind=holder.kind)
    because = say("`{path}` has the same name", path=holder.path)
    return claim._replace(registration=None, because=because, problem=problem)


def _points_to(source: Source, skill: Claim) -> bool:
    """Returns whether a command's body names the skill's folder or file, or the skill as a skill."""
    name = re.escape(skill.name)
    named = rf"skills/{name}(?![\w-])|\b{name}(?:/SKILL\.md|[`*]* skill\b)"
    return skill.kind == "skill" and bool(re.search(named, source.body))
