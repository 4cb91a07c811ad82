"""Where a body plainly orders a skill or an agent, and what the tools make of each such name."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.claude import claude_code
from catalog_plugin.core.document import ILLUSTRATION, STEP_HEADING, Passage, last_sentence
from catalog_plugin.core.entries import Call, EntryFile
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.plugins import Plugin

Firmness = Literal["literal", "ordered", "loose"]
"""`literal` goes to the tool as written. `ordered` must exist. `loose` counts only if it does."""
OrderKind = Literal["skill", "agent", "either"]


class Form(NamedTuple):
    """A wording of an order. Only a literal one counts in code, and in an aside such as a table."""

    kind: OrderKind
    firmness: Firmness
    """If the name is quoted."""
    cues: str
    """A passage is searched only if its lower case holds one of these words, which `|` separates."""
    pattern: str
    needs_step: bool = False
    """It counts only in a numbered item or heading."""
    beside: str = ""
    """A pattern that the passage, or the text that introduces it, must hold too. Lines are kept apart."""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII | re.MULTILINE)


_NAME = (
    r"""(?P<quote>[`"'])?[/@]?(?P<name>[A-Za-z0-9][\w:-]{0,120}(?<![:-]))"""
    r"(?![\w:/{<$*-]{2}|[\w/{<$*-]|\.\w|`')"
)
_QUOTED = rf"""{_NAME}(?: [^`"'\n]{{1,80}}(?=`))?[`"']?"""
# Without a word such as "skill" beside it, a name has to look like one.
_MARKED = rf"""(?=[`"'/@]|\w{{1,60}}[:-]\w){_QUOTED}"""
_TYPE = rf"(?=`[A-Za-z0-9:-]{{1,120}}`)(?!`(?:model|prompt|description|isolation|name)`){_NAME}"
_TOOL = r"`?(?:Skill|SlashCommand)`? tool"
_SKILL_KEY = r"""[`"']?(?:skill(?:[ _]name)?|command|name)[`"']?"""
_AGENT = r"(?:sub-?)?agent"
_HAND_OVER = r"(?:delegate|defer|hand(?: off| over)?|route|send|pass) (?:[\w ]{1,30} )?to"
_INVOKE = r"\b(?:(?:re-?)?(?:invoke|run)|call|load|use|execute|follow|apply|activate|delegate to|hand off to)"
_START = rf"\b(?:(?:re-?)?(?:invoke|run|launch|spawn|dispatch)|call|use|start|{_HAND_OVER})"
# After a participle, as in "created via the X skill", it tells of the past.
_BY_MEANS_OF = r"(?<!ed )\b(?:via|using|through|that runs) (?:the |an? )?"
_HOW_MANY = r"(?:(?:the|an?|\d[\d-]*x?|one|two|three|four|five|N|another|new|fresh|single|parallel) ){0,3}"
_OTHER_NAMES = r"(?:(?:,? and|,? or|,) `?/?[\w:-]{1,120}`?){0,8}"
_IN_JAPANESE = (
    r"(?:スキル|コマンド|(?:サブ)?エージェント)? ?(?:を(?:実行|使用|起動|呼び出|使[うっい])|に委譲)"
    r"(?![^。]{0,20}(?:ください|下さい|ますか)|[^。]{0,4}(?:よう|ない|ず|済|た後|でき|こと))"
)

_SUBAGENT_TYPE = rf"""["']?subagent_type[`"']?(?: ?[:=]\s{{0,20}}| (?=[`"'])){_NAME}"""
_SKILL_CALL = rf"(?-i:\bSkill)\([\s{{]{{0,40}}(?:{_SKILL_KEY} ?[=:] ?)?{_NAME}"
_SKILL_ARGUMENT = rf"""(?:^[\s{{-]{{0,20}}[`"']?skill(?:[ _]name)?[`"']? ?[:=] ?|name="skill">){_NAME}"""
_NAMES_THE_SKILL_TOOL = rf"{_TOOL}|(?-i:\bSkill)[(:]|name=\"Skill\""
_AFTER_THE_TOOL = (
    rf"(?:{_TOOL}(?::| with| to (?:invoke|call|run|load)| on| for)?|SlashCommand`?:) \(?(?:the )?"
    rf"(?:`?{_SKILL_KEY}(?: ?[:=] ?| )?)?"
)
_BEFORE_THE_TOOL = rf"(?: skill| command)? \(?(?:via|using|with|through) (?:the )?{_TOOL}"
_HAND_TO_EITHER = (
    rf"(?:\b(?:(?:re-?)?invoke|call|activate|delegate (?:[\w ]{{1,30}} )?to) {_HOW_MANY}"
    r"|(?<![不勿别可])(?<!不要)(?<!可以)调用 ?|(?<![Нн]е )[Вв]ызови (?:[а-я]{4,12} )?)"
)
_STARTS_A_CLAUSE = r"(?:^|(?<=[.:] )|\bif [^.,]{1,80}, )"
_SKILL_TOOL_CUES = "skill tool|skill` tool|slashcommand"
_SPAWN = "spawn|launch|dispatch"

_TOOL_SYNTAX = (
    Form("agent", "literal", "subagent_type", _SUBAGENT_TYPE),
    Form("skill", "literal", "skill(", _SKILL_CALL),
)
_FORMS = (
    *_TOOL_SYNTAX,
    Form("skill", "literal", _SKILL_TOOL_CUES, _AFTER_THE_TOOL + _QUOTED),
    Form("skill", "literal", _SKILL_TOOL_CUES, rf"{_INVOKE} (?:the )?{_QUOTED}{_BEFORE_THE_TOOL}"),
    Form("skill", "literal", "skill", _SKILL_ARGUMENT, beside=_NAMES_THE_SKILL_TOOL),
    Form(
        "agent",
        "literal",
        " tool w| tool t",
        rf"`?(?:Agent|Task)`? tool (?:with|to {_START}) (?:the )?{_TYPE}",
    ),
    Form("skill", "ordered", "skill", rf"{_INVOKE} (?:the )?{_QUOTED} skill\b(?!'|-)"),
    Form("skill", "ordered", "skill", rf"(?:{_INVOKE} (?:the )?skill|sub-skill:? use) {_QUOTED}"),
    Form("skill", "ordered", "`/", rf"\b(?:invoke|call) (?=`/){_QUOTED}"),
    Form("agent", "ordered", "agent", rf"{_START} the {_QUOTED} {_AGENT}\b(?!'|-)"),
    # The text says of which kind the name is.
    Form("skill", "loose", "skill", rf"{_INVOKE} (?:the )?skills?: {_QUOTED}"),
    Form("skill", "loose", "skill", rf"{_INVOKE} (?:the )?{_MARKED}(?={_OTHER_NAMES} skills?\b)"),
    Form("agent", "loose", "agent", rf"{_START} {_HOW_MANY}(?:\w{{3,20}} (?=`))?{_QUOTED} {_AGENT}s?\b"),
    Form("agent", "loose", "agent", rf"{_START} {_HOW_MANY}{_AGENT}s?:? \(?{_QUOTED}"),
    Form("skill", "loose", "skill", rf"{_BY_MEANS_OF}{_QUOTED} skill\b"),
    Form("agent", "loose", "agent", rf"{_BY_MEANS_OF}{_QUOTED} {_AGENT}\b"),
    # Only Claude is told to invoke or spawn. A user too is told to run or use, so those need more.
    Form("agent", "loose", _SPAWN, rf"\b(?:re-?)?(?:{_SPAWN}) (?:to )?{_HOW_MANY}{_MARKED}"),
    Form("either", "loose", "invoke|call |activate|delegate|调用|вызови", _HAND_TO_EITHER + _MARKED),
    Form("either", "loose", "run |execute ", rf"\b(?:(?:re-?)?run|execute) {_HOW_MANY}(?!/){_MARKED}", True),
    Form("either", "loose", "use ", rf"{_STARTS_A_CLAUSE}use (?=`?[\w-]{{1,60}}:\w){_QUOTED}"),
    Form("either", "loose", "を|委譲", rf"(?<![\w`/@.:-]){_MARKED} ?{_IN_JAPANESE}"),
)

_NEXT_IN_SERIES = _compiled(
    rf"(?: {_AGENT}s?| skills?)?(?: \([^()]{{0,60}}\))?(?:,? and|,? or|,| \+|,? then) {_HOW_MANY}{_MARKED}"
)
"""Follows an order, as in "spawn one `a` and two `b`"."""
_OPENS_A_LIST = _compiled(
    rf"\b(?:launch|spawn|dispatch|invoke|delegate)\b[^.:]{{0,80}}\b(?:{_AGENT}s|skills)\b"
)
_LEADS_AN_ITEM = _compiled(
    rf"\A(?:[\w ]{{1,24}}(?:: | [—–-] | \()(?=[`\"']|\w{{1,60}}-\w))?{_QUOTED}(?= ?[:(—–-]| {_AGENT}|$)"
)


class Order(NamedTuple):
    kind: OrderKind
    name: str
    line: int
    firmness: Firmness
    is_syntax: bool = False
    """It stands as the tool's argument, rather than in a sentence."""


_NO_ORDER = re.compile(
    r"\b(?:not|never|don't|no need|without|avoid|instead of|rather than"
    r"|they|users? (?:can|may|should|must|will)"
    r"|suggest\w*|recommend\w*|offer\w*|consider|prefer|can|could|may|might|to use|how to|tell|remind|advise"
    r"|(?:ask|prompt|direct|instruct)\w* (?:the user|user|them)|say|print|display)\b"
    r"|案内|提案|推奨|建议|提示|告诉|предлож|рекоменд|мож",
    re.IGNORECASE,
)
_IF_PRESENT = re.compile(
    r"\b(?:if|when|where|unless)\b[^.]{0,80}\b(?:available|installed|present|exists?|defined|have|has)\b"
    r"|\boptional|\binstead\b|\bfall(?:s| )? ?back",
    re.IGNORECASE,
)
# "(use X)" and "For Y, use the X skill" say where another job is done.
_POINTS_ELSEWHERE = re.compile(
    r"\binstead\b(?! of)|\(use |^for (?!each|every).{1,160}, use (?:the )?\S+ skill"
    r"|代わりに|改用|вместо этого",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"(?:^|[:-])(?:my|your|some|foo|bar|name|type|xxx?|example|[a-z])(?:$|:|-(?:skill|agent|plugin|name))"
    r"|^(?:skill|agent|plugin|subagent|string|str|none|null|the|an|one|any|use|from|see|same)$",
    re.IGNORECASE,
)
# An open quotation runs to the passage's end. A mark in inline code, or after a letter, opens none.
_QUOTATION = re.compile(
    r"""`[^`]*`|((?<!\w)"[^"]*"?|“[^”]*”?|「[^」]*」?|«[^»]*»?|(?<![\w`])'\w(?:[^']|'\w){0,400}+')""",
    re.ASCII,
)
_PROGRAMS = ("python", "py", "typescript", "ts", "javascript", "js", "json", "jsonc")
_MOST_IN_A_PASSAGE, _MOST_IN_A_SERIES = 200, 20
_NEAR_LINES = 6


def orders_in(passages: Iterable[Passage]) -> tuple[Order, ...]:
    """Returns the orders by line, with the firmer of two readings of one place."""
    # Inside tags such as `<process>`, Markdown's emphasis is left unparsed.
    searched = [
        passage._replace(text=passage.text.replace("**", "")) if "**" in passage.text else passage
        for passage in passages
        if not passage.is_example
        # A block of code stands or falls with the words that introduce it, such as "Never write:".
        if not (passage.kind == "code" and passage.lead.endswith((":", "：")) and _is_led_away(passage))
    ]
    anywhere, in_prose = _finder(searched), _finder([*filter(_is_running_prose, searched)])
    orders = [
        order
        for form in _FORMS
        for passage in (anywhere if form.firmness == "literal" else in_prose)(form.cues)
        if not form.needs_step or passage.kind in ("step", "heading")
        if not form.beside or _stands_beside(form.beside, passage)
        for order in _worded(form, passage)
    ]
    items = (passage for passage in searched if "gents" in passage.lead or "kills" in passage.lead)
    orders += (order for item in items for order in _listed(item))
    readings = grouped(((order.line, order.name), order) for order in orders)
    return tuple(sorted((first for first, *_ in readings.values()), key=lambda order: order.line))


def _finder(passages: Sequence[Passage]) -> Callable[[str], list[Passage]]:
    """Returns a search for the passages that hold one of some cues. Most cues are in none of them."""
    texts = [passage.text.lower().replace("\n", " ") for passage in passages]
    whole = "\0".join(texts)

    @cache
    def holding(cues: str) -> list[Passage]:
        present = [cue for cue in cues.split("|") if cue in whole]
        return [
            passage for cue in present for passage, text in zip(passages, texts, strict=True) if cue in text
        ]

    return holding


def _is_running_prose(passage: Passage) -> bool:
    if passage.kind == "heading":
        return bool(STEP_HEADING.match(passage.text))
    return not passage.is_aside and passage.kind != "code"


def _is_led_away(passage: Passage) -> bool:
    return _is_withdrawn(last_sentence(passage.lead))


def _stands_beside(pattern: str, passage: Passage) -> bool:
    return bool(_compiled(pattern).search(f"{passage.lead} {passage.text}")) and not _is_led_away(passage)


def _worded(form: Form, passage: Passage) -> Iterator[Order]:
    text = passage.text.replace("\n", " ") if passage.language is None and not form.beside else passage.text
    for match in islice(_compiled(form.pattern).finditer(text), _MOST_IN_A_PASSAGE):
        before = passage.before(match.start())
        sentence = before + passage.after(match.start())
        if _is_withdrawn(before) or _is_quoted(passage, match.start()):
            continue
        # Inline code may hold a tool's syntax, but a sentence in it is only shown.
        is_shown = text.count("`", 0, match.start()) % 2
        if form.firmness != "literal" and (is_shown or _POINTS_ELSEWHERE.search(sentence)):
            continue
        order = _order(form.kind, match, passage, _firmness(form, match, passage, sentence))
        yield order._replace(is_syntax=form in _TOOL_SYNTAX)
        for other in islice(_series_after(match, text), _MOST_IN_A_SERIES):
            yield _order(form.kind, other, passage, "loose")


def _is_quoted(passage: Passage, position: int) -> bool:
    # What stands in quotation marks is said to somebody else. In code, only its line is looked at.
    start = 0 if passage.language is None else passage.text.rfind("\n", 0, position) + 1
    for span in _QUOTATION.finditer(passage.text, start):
        if span.end() > position:
            return bool(span[1]) and span.start() < position
    return False


def _is_withdrawn(before: str) -> bool:
    return bool(_NO_ORDER.search(before) or ILLUSTRATION.search(before))


def _series_after(match: re.Match[str], text: str) -> Iterator[re.Match[str]]:
    while following := _NEXT_IN_SERIES.match(text, match.end()):
        yield (match := following)


def _listed(item: Passage) -> Iterator[Order]:
    """Yields the name that leads an item below words such as "Launch three agents:"."""
    opening = item.kind in ("bullet", "step") and _OPENS_A_LIST.search(item.lead)
    name = opening and _LEADS_AN_ITEM.match(item.text)
    if opening and name and not _is_withdrawn(last_sentence(item.lead[: opening.end()])):
        yield _order("skill" if opening[0].lower().endswith("skills") else "agent", name, item, "loose")


def _order(kind: OrderKind, match: re.Match[str], passage: Passage, firmness: Firmness) -> Order:
    return Order(kind, match["name"], passage.line_at(match.start("name")), firmness)


def _firmness(form: Form, match: re.Match[str], passage: Passage, sentence: str) -> Firmness:
    is_named = match["quote"] or form in _TOOL_SYNTAX or ":" in match["name"]
    is_hedged = _IF_PRESENT.search(sentence) or _STAND_IN.search(match["name"])
    is_data = passage.language in _PROGRAMS or (passage.is_aside and form.kind == "skill")
    return form.firmness if is_named and not is_hedged and not is_data else "loose"


class CallResolver:
    def __init__(self, lookup: NameLookup, plugins: Collection[Plugin]) -> None:
        self._lookup = lookup
        self._local_prefixes = {plugin.name for plugin in plugins if plugin.root is not None}
        self._local_prefixes.update(name.partition(":")[0] for name in lookup.skills if ":" in name)
        named = (name for plugin in plugins for name in (plugin.name, *plugin.dependencies))
        self._declared_plugins = {
            name.partition("@")[0] for name in (*named, *lookup.settings.enabled_plugins)
        }

    def of(self, caller: EntryFile, orders: Collection[Order]) -> tuple[Call, ...]:
        spelt_out = {(order.name, order.line) for order in orders if order.is_syntax}
        made = ((order, self._made_by(order, caller)) for order in orders)
        return by_target(_excused(call, order, spelt_out) for order, call in made if call)

    def _made_by(self, order: Order, caller: EntryFile) -> Call | None:
        """Returns None where the wording turns out to order nothing, or the caller itself."""
        calls = (
            self._skill(order, caller) if order.kind != "agent" else None,
            self._agent(order, caller) if order.kind != "skill" else None,
        )
        return next((call for call in calls if call and call.key != caller.key), None)

    def _skill(self, order: Order, caller: EntryFile) -> Call | None:
        name, lookup = order.name, self._lookup
        call = Call("skill", name, (order.line,))
        exact = lookup.invoked_skill(name, caller)
        skill = exact or lookup.skill(name, caller)
        is_from_elsewhere = name in claude_code.BUNDLED_SKILLS or name in lookup.options.external_skills
        if is_from_elsewhere and not (exact if order.firmness == "literal" else skill):
            return None if order.firmness == "loose" else call
        if not skill and name in claude_code.BUILT_IN_COMMANDS:
            return None
        return self._to(skill, call, order, caller, is_exact=bool(exact))

    def _agent(self, order: Order, caller: EntryFile) -> Call | None:
        lookup, call = self._lookup, Call("agent", order.name, (order.line,))
        agent = lookup.started_agent(order.name, caller)
        if not agent and (name := lookup.agent_from_elsewhere(order.name)):
            # In loose wording, "plan" and "claude" are only words.
            is_a_word = order.name.isalpha() and name != claude_code.EXPLORE_AGENT
            return None if is_a_word and order.firmness == "loose" else replace(call, name=name)
        return self._to(agent, call, order, caller, is_exact=bool(agent))

    def _to(
        self, target: EntryFile | None, call: Call, order: Order, caller: EntryFile, *, is_exact: bool
    ) -> Call | None:
        """Returns the call with its target, which a short name may give too, and with any fault."""
        target = target or self._lookup.by_short_name(call.kind, call.name, caller)
        if target is None:
            return None if order.firmness == "loose" else self._unresolved(call, order, caller)
        if call.kind == "skill" and not self._lookup.claude_may_invoke(target):
            # Loose wording about such a skill is meant for the user.
            return None if order.firmness == "loose" else replace(call, key=target.key, fault="closed")
        if not is_exact and order.firmness == "literal" and target.registrations:
            return replace(call, key=target.key, fault="misnamed", meant=target.label)
        return replace(call, key=target.key)

    def _unresolved(self, call: Call, order: Order, caller: EntryFile) -> Call | None:
        name, lookup = call.name, self._lookup
        plugin, colon, short = name.partition(":")
        is_other_kind = lookup.by_short_name("skill" if call.kind == "agent" else "agent", name, caller)
        if is_other_kind and order.firmness != "literal":
            return None
        if not caller.registrations:  # A library's skills are copied to places of which nothing is known.
            return call
        if not colon or plugin in self._local_prefixes:
            meant = lookup.meant_agent(name, caller) if call.kind == "agent" else lookup.meant_call(name)
            return replace(call, fault="absent", meant=meant)
        # A plugin that nothing declares may be a wrong name for the one here that has such an entry.
        found = None if plugin in self._declared_plugins else lookup.by_short_name(call.kind, short, caller)
        # A skill that calls its namesake hands over to another plugin's.
        is_here = found and found.home_plugin and found.key != caller.key
        return replace(call, fault="absent", meant=found.label) if found and is_here else call


def _excused(call: Call, order: Order, spelt_out: Collection[tuple[str, int]]) -> Call:
    # A sentence may use the short name where the tool's argument beside it has the full one.
    beside = range(order.line - _NEAR_LINES, order.line + _NEAR_LINES + 1)
    is_excused = call.fault == "misnamed" and any((call.meant, line) in spelt_out for line in beside)
    return replace(call, fault=None, meant=None) if is_excused and not order.is_syntax else call


def by_target(calls: Iterable[Call]) -> tuple[Call, ...]:
    """Returns one call for each target, with all its lines."""
    groups = grouped((call.target, call) for call in calls)
    return tuple(sorted(map(_as_one, groups.values()), key=lambda call: call.lines))


def _as_one(calls: list[Call]) -> Call:
    """Returns one call with all the lines, and with the fault if any of them has one."""
    failing = [call for call in calls if call.fault]
    return replace(
        (failing or calls)[0],
        lines=tuple(sorted({line for call in calls for line in call.lines})),
        failing_lines=tuple(sorted({line for call in failing for line in call.lines})),
    )
