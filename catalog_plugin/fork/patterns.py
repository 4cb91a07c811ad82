"""The few patterns beside the model. They find the lines that can be quoted, and match in lower case."""

import re

from catalog_plugin.claude import claude_code

# A match counts only if none of these words stands before it in its sentence, or just after it in
# a language that puts them last.
HEDGE = re.compile(
    r"\b(?:if|unless|when|whether|not|cannot|never|no|without|avoid|only|or|instead|otherwise|see"
    r"|optional\w*|e\.g|si|ne|sans|если|не)\b|n't|場合|ない|禁止|如果|若|不|없|경우|않"
)
_FOR_SOMEONE = r"\w{0,10} (?:for|until) (?:\w+'?s? ){0,3}(?:user|approv|confirm|answer|reply)"
_AGENTS = r"\w{0,10} (?:\S+ ){0,4}agents?\b"
# Each alternative starts with a plain character, which makes a search far faster than `\b` would.
# `Prose` passes over a match that starts inside a word.
ASKS = re.compile(
    r"ask (?:the )?(?:users?|them|me|for (?:approval|confirmation))\b|confirm with the|check with the"
    rf"|wait{_FOR_SOMEONE}|pause{_FOR_SOMEONE}|stop{_FOR_SOMEONE}"
    r"|user(?:'s)? (?:explicit )?(?:approv|confirmation)|approves\b|get (?:\w+ )?(?:approval|sign-off)"
    r"|ユーザーに.{0,12}(?:確認|質問|尋ね|聞)|承認を|询[问問]|詢[问問]|等待?(?:用户|使用者)|спроси|дождись"
    r"|demande[rz]? (?:à l'utilisateur|confirmation)|사용자에게.{0,12}(?:질문|확인|묻|물어)|승인을"
    r"|askuserquestion"
)
LOOKS_BACK = re.compile(
    r"this conversation\b|our(?<!your) conversation\b|current conversation\b|from the conversation\b"
    r"|conversation (?:history|so far)|plan above|we (?:just )?discussed"
    r"|already (?:found|agreed)|just (?:found|agreed)|last (?:answer|reply)|previous (?:answer|reply)"
    r"|この会話|までの会話|本次[对對][话話]|当前[对對][话話]|以上[对對][话話]|обсудил|обсуждал"
    r"|cette conversation|이 대화|지금까지의 대화"
)
STARTS_AGENTS = re.compile(rf"sub-?agent|spawn{_AGENTS}|launch{_AGENTS}|dispatch{_AGENTS}|サブエージェント")
EDITS = re.compile(
    r"(?m)\b(?:^|(?<=[.:,] )|(?<=then )|(?<=and ))(?:edit|modify|update|delete|rename|rewrite|create|save|fix"
    r"|write (?:\S+ ){1,4}to)\b"
)
ONLY_READS = re.compile(r"\b(?:do not|don't|never) (?:modify|change|edit) (?:any|files)")
CONVENTIONS = re.compile(r"claude\.md|agents\.md|convention|coding standard|style guide|guideline|規約|规范")
QUESTION = re.compile(r"answer the user's question")
INPUT = re.compile(
    r"the (?:given|provided|specified|supplied|user's (?:question|request|query|input)"
    r"|user (?:names|provides|gives|specifies))\b"
)
READS_FILE = re.compile(
    r"\b(?:read|follow|load|apply|use|using|against|according to)\b|読|従|读|遵循|按照|прочи"
)

# This one matches the text as written. Names that are ordinary words count only before "tool".
_TOOLS = (
    rf"{tool}\b" if re.search("[a-z][A-Z]", tool) else f"{tool}(?=`? [Tt]ool\\b)"
    for tool in sorted({*claude_code.KNOWN_TOOLS, "Task"})
)
TOOL = re.compile("|".join([*_TOOLS, rf"{claude_code.MCP_PREFIX}[\w-]+", r"Run `\w+ ", r"run `\w+ "]))
