"""What the Skill and Agent tools make of each name that a body calls."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from catalog_plugin.analysis.call_wording import Mention
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.client import claude_code
from catalog_plugin.model import Call, Plugin
from catalog_plugin.scan.naming import Named


class Calls:
    def __init__(self, lookup: NameLookup, plugins: Collection[Plugin]) -> None:
        self._lookup = lookup
        self._local_plugins = {plugin.name for plugin in plugins if plugin.root is not None}

    def of(self, caller: Named, mentions: Iterable[Mention]) -> tuple[Call, ...]:
        """One for each target and outcome, with all its lines."""
        found: dict[tuple[object, ...], tuple[Call, set[int]]] = {}
        for mention in mentions:
            call = self._skill(mention, caller) if mention.kind == "skill" else self._agent(mention, caller)
            if call and call.key != caller.key:
                target = call.name if call.fault or not call.key else call.key
                found.setdefault((call.kind, target, call.fault), (call, set()))[1].add(mention.line)
        calls = (replace(call, lines=tuple(sorted(lines))) for call, lines in found.values())
        return tuple(sorted(calls, key=lambda call: call.lines))

    def _skill(self, mention: Mention, caller: Named) -> Call | None:
        name, lookup = mention.name, self._lookup
        call = Call("skill", name, ())
        exact = lookup.invoked_skill(name, caller)
        skill = exact or lookup.skill(name, caller)
        is_from_elsewhere = name in claude_code.BUNDLED_SKILLS or name in lookup.external_skills
        if is_from_elsewhere and not (exact if mention.firmness == "literal" else skill):
            return None if mention.firmness == "loose" else call
        if not skill and name in claude_code.BUILT_IN_COMMANDS:
            return None
        skill = skill or lookup.by_short_name("skill", name, caller)
        if skill is None:
            return self._unresolved(call, mention, caller)
        call = replace(call, key=skill.key)
        if not lookup.claude_may_invoke(skill):
            # Loose wording about such a skill is meant for the user.
            return None if mention.firmness == "loose" else replace(call, fault="closed")
        if not exact and mention.firmness == "literal" and skill.registrations:
            return replace(call, fault="misnamed", meant=skill.registrations[0].name)
        return call

    def _agent(self, mention: Mention, caller: Named) -> Call | None:
        lookup, call = self._lookup, Call("agent", mention.name, ())
        if agent := lookup.started_agent(mention.name, caller):
            return replace(call, key=agent.key)
        if name := lookup.agent_from_elsewhere(mention.name):
            # In loose wording, "plan" and "claude" are only words.
            is_a_word = (
                mention.firmness == "loose" and mention.name.isalpha() and name != claude_code.EXPLORE_AGENT
            )
            return None if is_a_word else replace(call, name=name)
        agent = lookup.by_short_name("agent", mention.name, caller)
        if agent is None:
            return self._unresolved(call, mention, caller)
        call = replace(call, key=agent.key)
        if mention.firmness == "literal" and agent.registrations:
            return replace(call, fault="misnamed", meant=agent.registrations[0].name)
        return call

    def _unresolved(self, call: Call, mention: Mention, caller: Named) -> Call | None:
        name, lookup = call.name, self._lookup
        plugin, colon, _ = name.partition(":")
        if mention.firmness == "loose":
            return None
        is_other_kind = lookup.by_short_name("skill" if call.kind == "agent" else "agent", name, caller)
        if is_other_kind and mention.firmness != "literal":
            return None
        # A library's skills are copied to places of which nothing is known.
        is_elsewhere = colon and plugin not in self._local_plugins and not lookup.has_namespace(plugin)
        if is_elsewhere or not caller.registrations:
            return call
        meant = lookup.meant_agent(name, caller) if call.kind == "agent" else lookup.meant_call(name)
        return replace(call, fault="absent", meant=meant)
