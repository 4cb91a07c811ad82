"""The wording by which a text tells Claude to invoke a skill or start an agent."""

import re
from typing import Literal, NamedTuple

Firmness = Literal["literal", "ordered", "loose"]
"""`literal` goes to the tool as written. `ordered` must exist. `loose` counts only if it does."""
OrderKind = Literal["skill", "agent", "either"]
Place = Literal["anywhere", "steps", "prose", "heading"]
"""`steps` is all prose, tables included. `prose` leaves out what only points elsewhere."""


class Form(NamedTuple):
    kind: OrderKind
    cues: tuple[str, ...]
    """A passage without any of them, in lower case, is not searched."""
    firmness: Firmness
    """If the name is quoted."""
    place: Place
    pattern: re.Pattern[str]
    is_syntax: bool


def _form(
    kind: OrderKind, cues: str, firmness: Firmness, place: Place, pattern: str, *, is_syntax: bool = False
) -> Form:
    return Form(kind, tuple(cues.split("|")), firmness, place, _compiled(pattern), is_syntax)


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII | re.MULTILINE)


_NAME = (
    r"""(?P<quote>[`"'])?[/@]?(?P<name>[A-Za-z0-9][\w:-]{0,120}(?<![:-]))"""
    r"(?![\w:/{<$*-]{2}|[\w/{<$*-]|\.\w)"
)
_QUOTED = rf"""{_NAME}(?: [^`"'\n]{{1,80}}(?=`))?[`"']?"""
# Without a word such as "skill" beside it, a name has to look like one.
_MARKED = rf"""(?=[`"'/@]|\w{{1,60}}[:-]\w){_QUOTED}"""
_STARTS_A_WORD = r"(?<![\w`/@.:-])"
_TYPE = rf"(?=`[A-Za-z0-9:-]{{1,120}}`)(?!`(?:model|prompt|description|isolation|name)`){_NAME}"
_TOOL = r"`?(?:Skill|SlashCommand)`? tool"
_AGENT_TOOL = r"`?(?:Agent|Task)`? tool"
_SKILL_KEY = r"""[`"']?(?:skill(?:[ _]name)?|command|name)[`"']?"""
_HAND_OVER = r"(?:delegate|defer|hand(?: off| over)?|route|send|pass) (?:[\w ]{1,30} )?to"
_INVOKE = r"\b(?:(?:re-?)?(?:invoke|run)|call|load|use|execute|follow|apply|activate|delegate to|hand off to)"
_START = rf"\b(?:(?:re-?)?(?:invoke|run|launch|spawn|dispatch)|call|use|start|{_HAND_OVER})"
_HOW_MANY = r"(?:(?:the|an?|\d[\d-]*x?|one|two|three|four|five|N|another|new|fresh|single|parallel) ){0,3}"
_OTHER_NAMES = r"(?:(?:,? and|,? or|,) `?/?[\w:-]{1,120}`?){1,8}"
_AGENT = r"(?:sub-?)?agent"
_IN_JAPANESE = (
    r"(?:スキル|コマンド|(?:サブ)?エージェント)? ?(?:を(?:実行|使用|起動|呼び出|使[うっい])|に委譲)"
    r"(?![^。]{0,20}(?:ください|下さい|ますか)|[^。]{0,4}(?:よう|ない|ず|済|た後|でき|こと))"
)
_IN_RUSSIAN = r"(?:[Вв]ызови|[Зз]апусти|[Ии]спользуй|[Вв]ыполни|[Дд]елегируй)(?:те)? (?:[а-я]{4,12} )?"

FORMS = (
    _form(
        "agent",
        "subagent_type",
        "literal",
        "anywhere",
        rf"""subagent_type[`"']?(?: ?[:=]\s{{0,20}}| (?=[`"'])){_NAME}""",
        is_syntax=True,
    ),
    _form(
        "skill",
        "skill(",
        "literal",
        "anywhere",
        rf"(?-i:\bSkill)\([\s{{]{{0,40}}(?:{_SKILL_KEY} ?[=:] ?)?{_NAME}",
        is_syntax=True,
    ),
    _form(
        "skill",
        " tool",
        "literal",
        "anywhere",
        rf"{_TOOL}(?::| with| to (?:invoke|call|run|load)| on| for)? \(?(?:the )?"
        rf"(?:`?{_SKILL_KEY}(?: ?[:=] ?| )?)?{_QUOTED}",
    ),
    _form("skill", "slashcommand", "literal", "anywhere", rf"SlashCommand`?: {_QUOTED}"),
    _form(
        "skill",
        " tool",
        "literal",
        "anywhere",
        rf"{_INVOKE} (?:the )?{_QUOTED}(?: skill| command)? \(?(?:via|using|with|through) (?:the )?{_TOOL}",
    ),
    _form(
        "agent", " tool", "literal", "anywhere", rf"{_AGENT_TOOL} (?:with|to {_START[2:]}) (?:the )?{_TYPE}"
    ),
    _form("skill", "skill", "ordered", "prose", rf"{_INVOKE} (?:the )?{_QUOTED} skill\b(?!'|-)"),
    _form("skill", "skill", "ordered", "prose", rf"{_INVOKE} (?:the )?skill {_QUOTED}"),
    _form("skill", "sub-skill", "ordered", "prose", rf"sub-skill:? use {_QUOTED}"),
    _form("skill", "/", "ordered", "prose", rf"\b(?:invoke|call) (?=`/){_QUOTED}"),
    _form("agent", "agent", "ordered", "prose", rf"{_START} the {_QUOTED} {_AGENT}\b(?!'|-)"),
    _form(
        "skill",
        "/",
        "loose",
        "prose",
        rf"\b(?:invoke|call|run|execute|delegate to) (?:the |an? )?(?=`?/){_QUOTED}",
    ),
    _form("skill", "/", "loose", "prose", rf"\b(?:use|follow) the (?=`?/){_QUOTED} (?:command|workflow)\b"),
    _form("either", ":", "loose", "prose", rf"{_INVOKE} (?=`?[\w-]{{1,60}}:\w){_QUOTED}"),
    _form("skill", "skill", "loose", "prose", rf"\b{_HAND_OVER} (?:the )?{_QUOTED} skill\b"),
    _form("skill", "skill", "loose", "prose", rf"{_INVOKE} (?:the )?skills?: {_QUOTED}"),
    _form("skill", "skill", "loose", "prose", rf"{_INVOKE} (?:the )?{_MARKED}(?={_OTHER_NAMES} skills?\b)"),
    _form("agent", "agent", "loose", "prose", rf"{_START} (?:the|an?) \w{{3,20}} {_MARKED} {_AGENT}\b"),
    _form("skill", "skill", "loose", "heading", rf"{_INVOKE} (?:the )?{_QUOTED} skill\b"),
    _form("skill", "$arguments", "loose", "anywhere", rf"^\s{{0,8}}(?=`?/){_NAME}(?= \$ARGUMENTS)"),
    _form("agent", "agent", "loose", "prose", rf"{_START} {_HOW_MANY}{_QUOTED} {_AGENT}s?\b"),
    _form("agent", "agent", "loose", "heading", rf"{_START} {_HOW_MANY}{_QUOTED} {_AGENT}s?\b"),
    _form("agent", "agent", "loose", "prose", rf"{_START} {_HOW_MANY}{_AGENT}s?:? \(?{_QUOTED}"),
    _form(
        "agent", " tool", "loose", "prose", rf"{_START} {_QUOTED} (?:via|using|with) (?:the )?{_AGENT_TOOL}"
    ),
    _form(
        "agent",
        " tool",
        "loose",
        "anywhere",
        rf"{_AGENT_TOOL}(?::| with| to \w{{3,8}}| →)? \(?(?:the )?"
        rf"(?:(?:{_AGENT} )?(?:type|{_AGENT}):? )?{_MARKED}",
    ),
    _form(
        "agent",
        "agent|task",
        "loose",
        "anywhere",
        rf"""(?:(?-i:\b(?:Agent|Task))\(\s{{0,20}}|\b{_AGENT}[_ ]?type[`"']? ?[:=] ?){_NAME}""",
        is_syntax=True,
    ),
    _form("agent", "task ", "loose", "anywhere", rf"^[\s-]{{0,8}}(?-i:Task) {_NAME}(?=[(:])"),
    _form(
        "agent",
        "spawn|launch|dispatch",
        "loose",
        "prose",
        rf"\b(?:re-?)?(?:spawn|launch|dispatch) (?:to )?{_HOW_MANY}{_MARKED}",
    ),
    _form(
        "agent",
        "use |run |start |ask |execute |hand ",
        "loose",
        "prose",
        rf"\b(?:use|run|start|ask|execute|hand off to) {_HOW_MANY}{_MARKED}",
    ),
    _form(
        "either",
        "invoke|call |activate|delegate",
        "loose",
        "prose",
        rf"\b(?:(?:re-?)?invoke|call|activate|delegate (?:[\w ]{{1,30}} )?to) "
        rf"{_HOW_MANY}{_MARKED}",
    ),
    _form("either", "を|委譲", "loose", "steps", rf"{_STARTS_A_WORD}{_MARKED} ?{_IN_JAPANESE}"),
    _form(
        "either",
        "用|启动|派|执行|运行",
        "loose",
        "prose",
        rf"(?<![不勿别可])(?<!不要)(?<!可以)(?<!建议)(?:调用|使用|启动|派遣|分派|派发|执行|运行) ?{_MARKED}",
    ),
    _form(
        "either",
        "вызови|запусти|используй|выполни|делегируй",
        "loose",
        "prose",
        rf"(?<![Нн]е ){_IN_RUSSIAN}{_MARKED}",
    ),
)

NEXT_IN_SERIES = _compiled(
    rf"(?: {_AGENT}s?| skills?)?(?: \([^()]{{0,60}}\))?(?:,? and|,? or|,| \+|,? then) {_HOW_MANY}{_MARKED}"
)
"""Follows an order, as in "spawn one `a` and two `b`"."""
OPENS_A_LIST = _compiled(
    rf"(?:\b(?:launch|spawn|dispatch|invoke|delegate)\b|^\W*(?:run|use|start|load|call)\b)"
    rf"[^.:]{{0,80}}\b(?P<kind>{_AGENT}s|skills)\b"
)
LEADS_AN_ITEM = _compiled(
    rf"\A(?:[\w ]{{1,24}}(?:: | [—–-] | \| | \()(?=[`\"']|\w{{1,60}}-\w))?{_QUOTED}(?= ?[:(|—–-]| {_AGENT}|$)"
)
NAMES_THE_SKILL_TOOL = _compiled(rf"{_TOOL}|(?-i:\bSkill)[(:]|name=\"Skill\"")
SKILL_ARGUMENT = _compiled(
    rf"""(?:^[\s{{-]{{0,20}}[`"']?skill(?:[ _]name)?[`"']? ?[:=] ?|name="skill">){_NAME}"""
)
"""Stands below the tool's name, on a line of its own."""
