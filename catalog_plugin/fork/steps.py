"""Tells a normal step from one that is negated, a fallback, or a closing courtesy."""

import re
from typing import Literal, NamedTuple

from catalog_plugin.fork.phrases import Searchable, Span, native_pattern
from catalog_plugin.fork.reading import MOST_HITS, Hit, Part

Standing = Literal["firm", "conditional", "fallback", "void"]

_SENTENCE_END = re.compile(r"[.!?](?: |$)|[。！？\n]")
_CLAUSE_END = re.compile(r"[,;:，；：、—–(]| - | but | then | and |\bи ")
_FORBIDDING = re.compile(r"(?:you (?:must|should) )?(?:never|not|do not|don't|avoid): ?")
# A sentence that carries on a branch: "No path given? Ask.", "If it fails, stop. Ask.", "Fails → stop. Ask."
_BRANCH = re.compile(r"\? $|^if [^.]{1,160}\. $|→ [^.]{0,20}\. $")
_INTERJECTION = re.compile(r"(?:(?<=not)|(?<=never)), [^,]{1,40}, ")
_INDIRECT_QUESTION = re.compile(r" ?(?:if (?:they|you|he|she)|when (?:to|they))\b")
# In "do not go on until the user agrees" the negation belongs to going on.
_UNTIL = ("until", "пока", "未经")
_REACH = 240
_NEGATION_REACH = 64


class Step(NamedTuple):
    hit: Hit
    standing: Standing


def steps(part: Part, cue: str) -> list[Step]:
    return [Step(part.hit(span), _standing(part, span)) for span in part.find(cue)[:MOST_HITS]]


def affirmed(part: Part, cue: str) -> list[Hit]:
    """The hits that no negation cancels."""
    return [part.hit(span) for span in part.find(cue)[:MOST_HITS] if not _is_negated(part, span)]


def _standing(part: Part, span: Span) -> Standing:
    start, end = span
    earlier = part.text[max(start - _REACH, 0) : start]
    before = _SENTENCE_END.split(earlier)[-1]
    after = _SENTENCE_END.split(part.text[end : end + _REACH], 1)[0]
    sentence = Searchable(before + part.text[start:end] + after, part.language)
    introduction = _introduction(part, start)
    is_illustration = any(at < len(before) for at, _ in sentence.find("illustration"))
    is_forbidden = _FORBIDDING.fullmatch(introduction) and not part.text.startswith(_UNTIL, start)
    if _is_negated(part, span) or is_forbidden or is_illustration or sentence.find("closing"):
        return "void"
    if _BRANCH.search(earlier.rpartition("\n")[2]) and not before.strip():
        return "conditional"
    if part.text.startswith(("if ", "only "), start):
        return "firm"  # the condition is the user's consent itself
    # In "ask the user if they agree", "if" opens the question and is no condition on asking it.
    trailing = "" if _INDIRECT_QUESTION.match(after) else after
    context = Searchable(f"{introduction} {before} {trailing}".lstrip(), part.language)
    conditions = context.find("condition")[len(context.find("completion")) :]
    if context.find("skipped_by_flag"):
        return "firm"
    if not conditions:
        # A table's row, an option's line and "or ask" each describe one case among several.
        in_row = part.blocks[part.index_at(start)].kind == "row"
        return "conditional" if in_row or before.endswith(" or ") or before.startswith("`--") else "firm"
    if context.find("fallback"):
        return "fallback"
    leads = conditions[0][0] < len(context.text) - len(trailing)
    limits_a_wait = trailing.startswith(" if ") and not part.text.endswith("user", 0, end)
    return "conditional" if leads or limits_a_wait else "firm"


def _introduction(part: Part, position: int) -> str:
    """The line that a list item continues, such as "If no file is given:"."""
    index = part.index_at(position)
    block = part.blocks[index]
    if block.kind not in ("bullet", "step"):
        return ""
    for earlier in reversed(part.blocks[max(index - 6, 0) : index]):
        if earlier.level < block.level or earlier.kind not in ("bullet", "step"):
            introduces = earlier.kind != "heading" and earlier.text.rstrip().endswith((":", "："))
            return _SENTENCE_END.split(earlier.text[-_REACH:])[-1] if introduces else ""
    return ""


def _is_negated(part: Part, span: Span) -> bool:
    start, end = span
    if part.language == "japanese":
        follows = native_pattern("japanese", "negation")
        return bool(follows and follows.match(part.text[end : end + _NEGATION_REACH]))
    before = _SENTENCE_END.split(part.text[max(start - _NEGATION_REACH, 0) : start])[-1]
    clause = _CLAUSE_END.split(_INTERJECTION.sub(" ", before))[-1]
    if not clause or part.text.startswith(_UNTIL, start):
        return False
    return bool(Searchable(clause, part.language).find("negation"))
