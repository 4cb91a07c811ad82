"""What one text needs: to ask, the conversation, to write, to start agents, other tools."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from catalog_plugin.client import claude_code, fields, shell
from catalog_plugin.fork.cautions import word_of_asking, word_of_conversation
from catalog_plugin.fork.reading import MOST_HITS, Hit, Reading
from catalog_plugin.fork.sentences import Sentences
from catalog_plugin.fork.signals import brief, conversation, purpose, work
from catalog_plugin.fork.signals.base import sentence_count
from catalog_plugin.fork.steps import affirmed, standing_of, with_standing
from catalog_plugin.model import Needs, Sign

# Other tools' names are ordinary words, so those count only before "tool".
_UNMISTAKABLE = {tool.lower(): tool for tool in claude_code.KNOWN_TOOLS if re.search("[a-z][A-Z]", tool)}
_ALL_TOOLS = {tool.lower(): tool for tool in claude_code.KNOWN_TOOLS}
_TOOL = re.compile(
    rf"\b(?:({'|'.join(sorted(_UNMISTAKABLE))})\b"
    rf"|({'|'.join(sorted(_ALL_TOOLS))})`? tool\b|({claude_code.MCP_PREFIX}[\w-]+))"
)
_CODE_SPAN = re.compile(r"`([^`\n]{3,200})`")
_SAVED = re.compile(r"\b(?:saved|written|writes|saves|output)\b")
_LEAVES_A_TRACE = re.compile(
    r"\w\.[a-z]{2,4}\b|\w/|\b(?:file|disk|director|folder|artifact|document|comment|issue|save)|[^\x00-\u024f\u2000-\u206f]",
    re.IGNORECASE,
)
_AGENT_CALL = re.compile(r"subagent|\b(?:Task|Agent)[(:]|(?:Task|Agent) tool")
_OPENING_WORD = re.compile(r"(?:^|[.!?;] |, then )([a-z]+)", re.MULTILINE)
_READING_WORDS = frozenset(
    """analyse analyze answer assess audit check cite compare count do don explain explore find flag give
    grep group identify ignore inspect investigate list locate look name never quote rank read report research
    return review scan search show skip sort summarise summarize trace""".split()  # noqa: SIM905
)
_RULE = re.compile(r"\((.*?)(?::?\*.*)?\)")


def own_needs(skill: Reading) -> Needs:
    return _Finder(skill).needs()


class _Finder:
    def __init__(self, skill: Reading) -> None:
        self._skill, self._sentences = skill, Sentences(skill.source)
        self._orders = skill.instructions
        self._hands_off = self._orders.hits("hands_off") or skill.description.hits("hands_off")
        self._declared = {
            tool: self._field("allowed-tools", tool)
            for tool in map(fields.tool_name, skill.source.intent.allowed_tools)
        }

    def needs(self) -> Needs:
        named_tools = dict(self._tools_named())
        writes, agents, acts = self._writes(named_tools), self._agents(), self._acts(named_tools)
        if commands := self._commands_ordered():
            named_tools.setdefault(claude_code.SHELL_TOOL, commands)
        return Needs(
            asks=self._asks(),
            conversation=self._conversation(),
            lasting=self._first(
                affirmed(self._orders, "lasting"),
                [*self._firm("may_last"), *self._skill.description.hits("lasting")],
            ),
            request=self._first(self._firm("needs_request")),
            writes=writes,
            agents=agents,
            acts=acts,
            tools=named_tools | self._declared,
            only_reads=None if writes or agents or acts else self._only_reads(),
        )

    def _field(self, key: str, text: str) -> Sign:
        return Sign(self._skill.source.path, self._skill.source.line_of(key), text)

    def _first(self, sure: Sequence[Hit], unsure: Sequence[Hit] = ()) -> Sign | None:
        hits = sure or unsure
        hit = next(filter(self._sentences.is_prose, hits), hits[0]) if hits else None
        return hit and Sign(self._skill.source.path, *self._sentences.around(hit), sure=bool(sure))

    def _firm(self, *cues: str) -> list[Hit]:
        return with_standing(self._skill, cues, "firm")

    def _if_declared(self, *tools: str) -> Sign | None:
        return next(
            (self._declared[tool]._replace(sure=False) for tool in tools if tool in self._declared), None
        )

    def _asks(self) -> Sign | None:
        skill = self._skill
        asking = self._first(
            self._firm(*conversation.ASKING), word_of_asking(skill) or self._orders.hits("wait")
        )
        return asking or self._if_declared(claude_code.ASK_TOOL)

    def _conversation(self) -> Sign | None:
        skill = self._skill
        return self._first(
            conversation.works_on_conversation(skill).hits,
            word_of_conversation(skill) or self._orders.hits("history"),
        )

    def _writes(self, named_tools: dict[str, Sign]) -> Sign | None:
        skill, orders = self._skill, self._orders
        saves = [hit for hit in self._firm("saves") if not _SAVED.match(hit.words)]
        changes = self._firm("changes_files")
        # A review is full of fixes that it only suggests.
        is_about_changes = len(changes) * 12 > sentence_count(skill) and not self._hands_off
        is_meant = is_about_changes and (brief.brevity(skill) or purpose.described_as_edit(skill).hits)
        named = next(
            (
                named_tools[tool]
                for tool in sorted(claude_code.EDIT_TOOLS)
                if tool in named_tools and named_tools[tool].sure
            ),
            None,
        )
        if sure := self._first(saves or (changes if is_meant else ())) or named:
            return sure
        unsure = [hit for cue in ("saves", "changes_files", "may_write") for hit in affirmed(orders, cue)]
        unsure += affirmed(skill.headings, "may_write") + affirmed(skill.description, "may_write")
        if self._hands_off:
            unsure = [hit for hit in unsure if _LEAVES_A_TRACE.search(self._sentences.around(hit).text)]
        return self._if_declared(*sorted(claude_code.EDIT_TOOLS)) or self._first((), unsure)

    def _agents(self) -> Sign | None:
        skill = self._skill
        unsure = affirmed(self._orders, "may_start_agents") + affirmed(skill.headings, "may_start_agents")
        unsure += [Hit(code.line + 1, "") for code in skill.code if _AGENT_CALL.search(code.text)]
        return self._first(self._firm("starts_agents"), unsure) or self._if_declared(claude_code.AGENT_TOOL)

    def _acts(self, named_tools: dict[str, Sign]) -> Sign | None:
        skill = self._skill
        for rule in skill.source.intent.allowed_tools:
            allowed = _RULE.search(rule)
            is_reading = (
                allowed
                and rule.startswith(claude_code.SHELL_TOOL)
                and shell.changes_nothing(allowed[1] or "?")
            )
            if not is_reading and fields.tool_name(rule) not in claude_code.READING_TOOLS:
                return self._field("allowed-tools", rule)._replace(sure=False)
        hits = [
            hit
            for cue in ("builds", "side_effect")
            for hit in affirmed(self._orders, cue)
            if not self._runs_a_reader(hit)
        ]
        for code in skill.code:
            if (
                code.language in shell.LANGUAGES or shell.is_command(code.text)
            ) and not shell.changes_nothing(code.text):
                hits.append(Hit(code.line + 1, ""))
        for block in skill.prose:
            spans = _CODE_SPAN.findall(block.text) if "`" in block.text else ()
            hits += [
                Hit(block.line, span)
                for span in spans
                if shell.is_command(span) and not shell.changes_nothing(span)
            ]
        others = (
            sign
            for tool, sign in named_tools.items()
            if tool not in (*claude_code.READING_TOOLS, claude_code.SHELL_TOOL)
        )
        return self._first((), hits) or next((sign._replace(sure=False) for sign in others), None)

    def _runs_a_reader(self, hit: Hit) -> bool:
        span = _CODE_SPAN.search(self._sentences.around(hit).text)
        return bool(span and shell.changes_nothing(span[1]))

    def _commands_ordered(self) -> Sign | None:
        """An order to run something, with the command in its sentence or just below."""
        fences = {code.line for code in self._skill.code if code.language in shell.LANGUAGES}
        for hit in self._firm("builds"):
            span = _CODE_SPAN.search(self._sentences.around(hit).text)
            if (span and shell.is_command(span[1])) or fences & {hit.line + 1, hit.line + 2}:
                return self._first([hit])
        return None

    def _tools_named(self) -> Iterator[tuple[str, Sign]]:
        named: dict[str, tuple[list[Hit], list[Hit]]] = {}
        for match in islice(_TOOL.finditer(self._orders.text), MOST_HITS):
            tool = _ALL_TOOLS.get(match[1] or match[2]) or match[3]
            sure, unsure = named.setdefault(tool, ([], []))
            standing = "void" if sure else standing_of(self._orders, match.span())
            if standing != "void":
                (sure if standing == "firm" else unsure).append(self._orders.hit(match.span()))
        for tool, hits in named.items():
            if sign := self._first(*hits):
                # The prose was read in lower case, and an MCP tool's name may not be.
                as_written = (
                    re.search(re.escape(tool), sign.text, re.IGNORECASE)
                    if tool not in claude_code.KNOWN_TOOLS
                    else None
                )
                yield as_written[0] if as_written else tool, sign

    def _only_reads(self) -> Sign | None:
        """It says so, it declares only tools that read, or it is a few lines of nothing but reading."""
        skill = self._skill
        if said := self._first(self._hands_off):
            return said
        if self._declared:
            return self._field("allowed-tools", " ".join(skill.source.intent.allowed_tools))
        inquiry = brief.brief_inquiry(skill)
        if inquiry.strength < 1 and not (brief.brevity(skill) == 1 and work.looks_up_in_files(skill).hits):
            return None
        openings = _OPENING_WORD.findall(self._orders.text)
        is_all_reading = skill.language == "english" and _READING_WORDS.issuperset(openings)
        is_all_reading &= not any(map(self._orders.find, ("edit", "craft")))
        return self._first(inquiry.hits or work.looks_up_in_files(skill).hits) if is_all_reading else None
