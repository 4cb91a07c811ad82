"""Tells a normal step from one that is negated, a fallback, or a closing courtesy."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from catalog_plugin.fork.phrases import Searchable, Span, native_pattern
from catalog_plugin.fork.reading import MOST_HITS, Hit, Part, Reading, Standing

_SENTENCE_END = re.compile(r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?: |$)|[。！？\n]")
_CLAUSE_END = re.compile(r"[,;:，；：、—–(]| - | but | then | and |\bи ")
_FORBIDDING = re.compile(r"(?:you (?:must|should) )?(?:never|not|do not|don't|avoid): ?")
# A sentence that carries on a branch: "No path given? Ask.", "If it fails, stop. Ask.", "Fails → stop. Ask."
_BRANCH = re.compile(r"\? $|^if [^.]{1,160}\. $|^if [^.:]{1,80}: .*\. $|→ [^.]{0,20}\. $")
# "Report the forms that ask the user twice" and "check whether it waits for approval" order no such thing.
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(?:that|which|who) (?:(?!you\b)[a-z'-]+ )??$(?<!after that )(?<!with that )"
    r"|\b(?:whether|where) (?!you\b)(?:(?!then\b|and\b)[a-z'`-]+ ){1,5}$"
    r"|\b(?:that|which) (?:[a-z'-]+ ){1,6}(?:without|or|to) $"
    r"|\b(?:check|verify|confirm|ensure|sure) that (?!you\b)(?:[a-z'`-]+ ){1,4}$"
    r"|\b(?:they|users?|people) (?:[a-z]+ly |also )?$"
)
_ASIDE = re.compile(r"\((?!if |unless |only |or )[^()]*\)?")
_CASE = re.compile(r"→|^`.*`.*(?: --|—|:) ")
_ABOUT_US = re.compile(r"(?:you|we|i)\b")
_RELYING = re.compile(r"\b(?:rely|depend|assume)\b")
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
    return [Step(part.hit(span), standing_of(part, span)) for span in part.find(cue)[:MOST_HITS]]


def with_standing(skill: Reading, cues: Sequence[str], standing: Standing) -> list[Hit]:
    """One hit a line."""
    parts = (skill.instructions, skill.headings)
    found = [step for part in parts for cue in cues if part.find(cue) for step in steps(part, cue)]
    return list({step.hit.line: step.hit for step in found if step.standing == standing}.values())


def affirmed(part: Part, cue: str) -> list[Hit]:
    """The hits that no negation cancels."""
    return [part.hit(span) for span in part.find(cue)[:MOST_HITS] if not _is_negated(part, span)]


def standing_of(part: Part, span: Span) -> Standing:
    if span not in part.standings:
        part.standings[span] = _standing(part, span)
    return part.standings[span]


def _standing(part: Part, span: Span) -> Standing:
    start, end = span
    earlier = part.text[max(start - _REACH, 0) : start]
    before = _SENTENCE_END.split(earlier)[-1]
    after = _SENTENCE_END.split(part.text[end : end + _REACH], 1)[0]
    sentence = Searchable(before + part.text[start:end] + after, part.language)
    introduction = _introduction(part, start)
    is_illustration = any(at < len(before) for at, _ in sentence.find("illustration"))
    is_forbidden = _FORBIDDING.fullmatch(introduction) and not part.text.startswith(_UNTIL, start)
    if is_forbidden or is_illustration or sentence.find("closing"):
        return "void"
    # "Skip what you already read" and "check whether we covered it" both count on it having happened.
    is_about_us = _ABOUT_US.match(part.text, start) and not _RELYING.search(before)
    if not is_about_us and (_is_negated(part, span) or _ABOUT_SOMETHING_ELSE.search(before)):
        return "void"
    line = part.text[max(part.starts[part.index_at(start)], start - 2 * _REACH) : start]
    if _BRANCH.search(line) and not before.strip():
        return "fallback" if Searchable(line + after, part.language).find("fallback") else "conditional"
    if part.text.startswith(("if ", "only "), start):
        return "firm"  # the condition is the user's consent itself
    # In "ask the user if they agree", "if" opens the question and is no condition on asking it.
    trailing = "" if _INDIRECT_QUESTION.match(after) else _ASIDE.sub("", after)
    context = Searchable(f"{introduction} {before} {trailing}".lstrip(), part.language)
    conditions = context.find("condition")[len(context.find("completion")) :]
    if context.find("skipped_by_flag"):
        return "firm"
    has_other_way = after.startswith((" (or ", ", or "))
    if not conditions or has_other_way:
        # A table's row, an option's line and "or ask" each describe one case among several.
        kind = part.blocks[part.index_at(start)].kind
        if kind == "bullet" and _CASE.search(before):
            return "conditional"
        is_one_case = kind == "row" or has_other_way or before.endswith(" or ") or before.startswith("`--")
        return "alternative" if is_one_case else "firm"
    # The cause follows "if", but stands before the word for it in Japanese and Chinese.
    cause_from = 0 if part.language in ("japanese", "chinese") else conditions[0][0]
    if any(at >= cause_from for at, _ in context.find("fallback")):
        return "fallback"
    leads = conditions[0][0] < len(context.text) - len(trailing)
    limits_a_wait = (
        (trailing.startswith((" if ", " when ")) and not part.text.endswith("ask the user", 0, end))
        or " only " in trailing
        or part.text.startswith("ask before", start)
    )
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
