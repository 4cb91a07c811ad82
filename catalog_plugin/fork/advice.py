"""Decides what to do about a fork verdict."""

from dataclasses import replace

from catalog_plugin.analysis.execution import can_write, lacking_tools, model_of, resolve
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.frontmatter import edited
from catalog_plugin.claude.placeholders import takes_arguments
from catalog_plugin.core.advice import Action, Advice, Caveat, Edit, ForkVerdict, Needs
from catalog_plugin.core.entries import Execution, Skill
from catalog_plugin.fork.estimate import BRIEF_CHARACTERS, tool_that_forks_lack

_FORK_KEYS = ("context", "agent", "background")
Wanted = dict[str, str | bool | None]
"""By a frontmatter's key. None stands for a key that should not be there."""
Reasons = dict[Caveat, object]
"""Each with whether it applies."""


def advised(skill: Skill, lookup: NameLookup) -> Skill:
    """Returns an assessed skill with advice that has yet to be tried and worded."""
    adviser = _Adviser(skill, lookup)
    return replace(skill, needs=adviser.needs, advice=adviser.advice())


def after_edit(skill: Skill, edit: Edit, lookup: NameLookup) -> Skill:
    """Returns the skill as it would be. Advice edits only the keys that say how it runs and what it takes."""
    source = edited(skill.source, edit)
    skill = replace(skill, source=source, argument_hint=source.intent.argument_hint)
    return replace(skill, execution=resolve(skill, lookup))


def inline_edit(skill: Skill) -> Edit:
    return Edit(remove=tuple(key for key in _FORK_KEYS if key in skill.source.effect.keys))


def may_break_in_a_fork(verdict: ForkVerdict, needs: Needs) -> bool:
    # Any quoted line counts, since the advice would be to fork. An unsure guess at the whole does not.
    if tool_that_forks_lack(needs) or (
        verdict.verdict == "unsuitable" and (verdict.sure or verdict.evidence)
    ):
        return True
    return not verdict.is_settled and bool(needs.asks or needs.conversation or verdict.evidence)


def edits_in_background(needs: Needs, execution: Execution) -> bool:
    can_edit = execution.agent is not None and can_write(execution.tools)
    return bool(execution.background and needs.writes and needs.writes.sure and can_edit)


class _Adviser:
    def __init__(self, skill: Skill, lookup: NameLookup) -> None:
        self._skill, self._lookup = skill, lookup
        self._fields, self._verdict = skill.source.effect, skill.fork
        self._passed = skill.review.argument_hint if skill.review else ""
        self._delegate, self.needs = self._only_agent(), skill.needs
        if self._delegate:
            # Forked into that agent, it has none to start.
            tools = {tool: sign for tool, sign in self.needs.tools.items() if tool != claude_code.AGENT_TOOL}
            self.needs = replace(self.needs, agents=None, tools=tools)

    def _only_agent(self) -> str | None:
        """Returns the agent that a brief skill hands all of its work to, unless its file names another."""
        calls, default = self._skill.calls, claude_code.DEFAULT_AGENT
        is_brief = len(self._skill.source.readable_body) <= BRIEF_CHARACTERS
        if not is_brief or [call.kind for call in calls] != ["agent"]:
            return None
        agent = self._lookup.at(calls[0].key or "")
        name = agent.label if agent and agent.registrations else calls[0].name
        is_free = name != default and self._fields.agent in ("", default, name)
        return name if is_free and self._awaited_in(name).agent == name else None

    def advice(self) -> Advice:
        fields, verdict = self._fields, self._verdict
        asking = self.needs.tools.get(claude_code.ASK_TOOL)
        if fields.forks and verdict.verdict == "unsuitable" and (verdict.clear or (asking and asking.sure)):
            caveats = self._why_inline() + (("model-goes-inline",) if model_of(fields) else ())
            return Advice(
                "stop-forking" if verdict.is_settled else "doubt-fork",
                inline_edit(self._skill),
                caveats=caveats,
            )
        if fields.forks:
            return self._mended()
        if verdict.verdict == "recommended":
            return self._new_fork("fork" if verdict.is_settled else "candidate")
        context = f"{fields.context} {fields.miscased_context}".lower()
        is_asked_for = fields.misplaced_fork or fields.agent or "fork" in context
        if is_asked_for and not may_break_in_a_fork(verdict, self.needs):
            return self._new_fork("meant-fork")
        if verdict.verdict == "unsuitable":
            return Advice("stay-inline" if verdict.is_settled else "seems-inline", caveats=self._why_inline())
        return Advice("may-fork" if verdict.is_settled else "check-first")

    def _why_inline(self) -> tuple[Caveat, ...]:
        obstacle = self._verdict.reason or "ruled-out"
        if obstacle == "reference":
            can_be_preloaded = self._fields.model_invocable and self._skill.key not in self._lookup.preloaded
            return ("may-preload",) if can_be_preloaded else ()
        could_be_passed = self._passed and obstacle in ("interactive", "history")
        return (obstacle, "pass-input") if could_be_passed else (obstacle,)

    def _named_agent(self) -> str | None:
        """Returns the one that the file names, or is likely to mean."""
        name = self._fields.agent
        if name and self._awaited_in(name).agent != name:
            return self._lookup.meant_agent(name, self._skill)
        return name

    def _new_fork(self, action: Action) -> Advice:
        fields, needs = self._fields, self.needs
        # The agent that the file already names comes first, if it would do.
        may_explore = needs.only_reads and not self._lookup.agent(claude_code.EXPLORE_AGENT, self._skill)
        choices = (self._named_agent(), claude_code.EXPLORE_AGENT if may_explore else None)
        agent = self._delegate or next(filter(self._would_do, choices), None)
        reasons: Reasons = {
            "delegates": self._delegate,
            "only-reads": agent in claude_code.READ_ONLY_AGENTS and not self._delegate,
            "needs-conventions": needs.only_reads and needs.conventions and not agent,
        }
        misspelt = (key for key in fields.keys if key != "context" and key.lower() in ("context", "fork"))
        may_edit = not needs.only_reads and can_write(self._awaited_in(agent).tools)
        edit, caveats = self._completed(
            {"context": "fork", "agent": agent, **dict.fromkeys(misspelt)}, reasons, may_edit=may_edit
        )
        tools = after_edit(self._skill, edit, self._lookup).execution.tools
        lost = tuple(
            tool for tool in needs.tools if not tools.has(tool) and tool not in fields.disallowed_tools
        )
        return Advice(action, edit, agent, (*caveats, "loses-tool") if lost else caveats, lost=lost)

    def _would_do(self, name: str | None) -> bool:
        if not name or name == claude_code.DEFAULT_AGENT:
            return False
        execution = self._awaited_in(name)
        lacking = lacking_tools(self.needs, execution.tools, self._fields.disallowed_tools)
        return execution.agent == name and not (lacking or self._doubt_about(execution))

    def _doubt_about(self, execution: Execution) -> Caveat | None:
        """Returns what speaks against an agent, on signs too weak for a warning."""
        needs, tools = self.needs, execution.tools
        if (needs.writes and not can_write(tools)) or (
            needs.agents and not tools.has(claude_code.AGENT_TOOL)
        ):
            return "may-write"
        return "skips-conventions" if needs.conventions and not execution.reads_instructions else None

    def _mended(self) -> Advice:
        # Its author chose this fork, so only what is surely wrong with it changes.
        fields, needs = self._fields, self.needs
        # An unknown agent may come from elsewhere, so it stays unless the skill refuses to run with it.
        agent = self._delegate or self._named_agent() or (self._skill.execution.agent and fields.agent)
        execution = self._awaited_in(agent)
        wants = lacking_tools(needs, execution.tools, fields.disallowed_tools)
        lacking = tuple(tool for tool in wants if tool not in claude_code.SUBAGENTS_LACK)
        # The default agent runs it today, so the one that was meant would take something away.
        is_meant = agent not in (fields.agent, self._delegate) and agent in claude_code.READ_ONLY_AGENTS
        objection = self._doubt_about(execution) if is_meant else None
        if lacking and agent and not objection:
            objection = "custom-agent-lacks-tool" if execution.agent_key else "agent-lacks-tool"
        if objection:
            agent, execution = None, self._awaited_in(None)
        doubt = self._doubt_about(execution)
        reasons: Reasons = dict.fromkeys(filter(None, (objection, doubt)), True)
        edit, caveats = self._completed(
            {} if agent == fields.agent else {"agent": agent},
            {"delegates": self._delegate and not objection, **reasons},
            may_edit=edits_in_background(needs, replace(execution, background=True)),
        )
        action = "mend-fork" if edit else self._without_an_edit(doubt)
        agent = None if agent == claude_code.DEFAULT_AGENT else agent or None
        return Advice(action, edit, agent, caveats, lacking)

    def _without_an_edit(self, doubt: Caveat | None) -> Action:
        verdict, has_obstacle = self._verdict, self.needs.asks or self.needs.conversation
        if verdict.verdict == "unsuitable" or (has_obstacle and not verdict.is_settled):
            return "check-fork"
        return "check-agent" if doubt else "keep-fork" if verdict.is_settled else "unconfirmed-fork"

    def _completed(
        self, wanted: Wanted, reasons: Reasons, *, may_edit: bool
    ) -> tuple[Edit, tuple[Caveat, ...]]:
        """Returns the edit, with any `background` and `argument-hint` that it needs, and the caveats."""
        fields, tools = self._fields, self.needs.tools
        to_wait: Reasons = {
            "wait-for-caller": self._skill.callers,
            "wait-for-tool": any(tools[tool].sure for tool in tools.keys() & claude_code.FOREGROUND_TOOLS),
            "wait-for-edits": may_edit,
        }
        if fields.background and any(to_wait.values()):
            wanted, reasons = wanted | {"background": False}, reasons | to_wait
        source = self._skill.source
        has_input = source.intent.argument_hint or (
            takes_arguments(source) and (fields.forks or not self._passed)
        )
        if not has_input and (hint := self._passed or self._hint()):
            wanted, reasons = wanted | {"argument-hint": hint}, reasons | {"pass-request": True}
        elif not has_input and not self._skill.review:
            reasons = reasons | {"takes-no-input": True}
        present = {"context": fields.context, "agent": fields.agent, "background": fields.background}
        edit = Edit(
            {key: value for key, value in wanted.items() if value is not None and present.get(key) != value},
            tuple(key for key, value in wanted.items() if value is None and key in fields.keys),
        )
        return edit, tuple(caveat for caveat, applies in reasons.items() if applies)

    def _hint(self) -> str | None:
        request = self.needs.request
        if request and request.sure:
            return "[question]"
        return "[subject]" if request and not self._skill.review else None

    def _awaited_in(self, agent: str | None) -> Execution:
        """Returns how it would run as an awaited fork, which has all of its agent's tools."""
        fields = replace(self._fields, context="fork", agent=agent or "", background=False)
        return resolve(self._skill, self._lookup, fields)
