"""Any word of asking, of approval or of the earlier conversation, whatever its sentence means.

One is enough to rule `recommended` out. That loses good candidates, whereas a missed one breaks a skill.
"""

import re

from catalog_plugin.fork.reading import Hit, Reading

_ASKING = re.compile(
    # To ask oneself, a tool or an agent is no question for a person, and nor is what a user asks.
    r"\b(?:(?<!can )(?<!they )(?<!users )(?<!didn't )(?<!is )ask(?:ing)?"
    r"(?: (?:the|an?|your)\b(?! (?:\w+ )?(?:sub)?agent)|[.;]|$|: [\"“]"
    r"| (?:users?|me|them|him|her|for|about|before|first|if|whether|wh\w+|how|to|only|once|one|up)\b)"
    r"|askuser|(?<!auto-)(?<!pre-)approv(?:e|es|als?)\b|(?:if|once|until|when|after) (?:\w+ ){0,3}approved"
    r"|consent|clarif(?:ying|ication)"
    r"|(?:for|on|after|until|without|user|user's|their|explicit|get|await|needs?) confirmation"
    r"|(?:confirm|clarify) (?:\w+ ){0,3}with\b"
    r"|interview (?:the|me)\b|sign(?:s|ed)?[- ]?off|go-ahead|green light|hear back"
    r"|check (?:in )?with\b"
    r"|find out from|prompt the user|(?:pause|hold off)\w* (?:for|until)|would you like|want me to|past me\b"
    r"|(?:user|they|i|me) (?:to )?(?:confirm|choose|pick|select|decide|agree)"
    r"|let the \w+ (?:pick|choose|decide|select))"
    r"|承認|質問|尋ね|に.{0,12}確認|相談|询问|提问|批准|征求|(?:用户|等待).{0,6}(?:确认|同意|选择)"
    r"|спрос|спраш|подтвержд|согласу|согласи|уточни|одобр|дождись"
)
_LOOKING_BACK = re.compile(
    r"\b(?:(?:this|our|current|prior|previous|recent|from(?: the)?) (?:conversation|thread|discussion)"
    r"|(?:conversation|chat) (?:history|context|so far)|discussed|from earlier\b|earlier in (?:the|this)"
    r"|(?:already|just|previously) (?:found|made|agreed|chosen|identified|raised|shown|wrote|written|said)"
    r"|(?:plan|discussion) above|(?:last|previous) (?:message|answer|reply|turn)"
    r"|we(?:'ve)? (?:\w+ed|left|were)\b)|ed earlier\b"
    r"|会話|先ほど|これまでの|对话|会话|刚才|之前讨论|разговор|диалог|обсуд|обсужд|ранее"
)


def word_of_asking(skill: Reading) -> list[Hit]:
    return _first(_ASKING, skill)


def word_of_conversation(skill: Reading) -> list[Hit]:
    return _first(_LOOKING_BACK, skill)


def _first(words: re.Pattern[str], skill: Reading) -> list[Hit]:
    for part in (skill.instructions, skill.headings, skill.description):
        if found := words.search(part.text):
            return [part.hit(found.span())]
    return []
