"""The verdict on one text. It is costly, so it is pure and runs in workers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from catalog_plugin.claude import claude_code, shell
from catalog_plugin.core.advice import (
    OBSTACLES,
    Estimate,
    Evidence,
    ForkVerdict,
    Needs,
    Obstacle,
    Sign,
)
from catalog_plugin.core.document import Document, parse_markdown
from catalog_plugin.core.messages import say
from catalog_plugin.core.source import Source
from catalog_plugin.fork import patterns
from catalog_plugin.fork.model import (
    Category,
    Chances,
    Features,
    Model,
    chances_of,
    features_of,
    shipped_model,
)
from catalog_plugin.fork.signs import Prose, needs_in

BRIEF_CHARACTERS = 800
_SURE_FROM = 0.7
_LEAST_KNOWN_SHARE = 0.5
_SURELY_READS_BELOW = 0.2

_READS_LIKE: Mapping[Category, str] = {
    "recommended": say("It reads like research or a review, whose working steps you do not need afterwards."),
    "possible": say("It reads like a task that would work in a fork, but save little there."),
    "reference": say("It reads like knowledge, not a task, so a fork would have nothing to deliver."),
    "interactive": say("It reads like a task that asks the user, which a fork cannot do."),
    "history": say("It reads like work on the conversation, which a fork cannot see."),
    "continuity": say("It reads like a rule for the rest of the conversation, which a fork cannot set."),
}
_QUOTED: Mapping[Obstacle, tuple[str, str]] = {
    "interactive": (
        say("It asks someone"),
        say("It seems to ask someone or wait for them, which a fork cannot do."),
    ),
    "history": (say("It looks back"), say("It seems to rely on the conversation, which a fork cannot see.")),
}


class Observations(NamedTuple):
    """All that is known of a text before the model is asked."""

    features: Features
    needs: Needs
    only_reads_below: float
    """The chance of writing below which it is taken to only read."""
    is_empty: bool


def estimate(source: Source, document: Document | None = None) -> Estimate:
    return judged(read(source, document), shipped_model())


def read(source: Source, document: Document | None = None) -> Observations:
    """Returns what the model is asked about. The body is parsed here, unless `document` holds it."""
    document = document or parse_markdown(source.readable_body, source.body_line)
    prose = Prose(document.passages)
    needs = needs_in(source, prose)
    edits = [sign for _, sign in prose.signs(patterns.EDITS)]
    is_brief = len(source.readable_body) <= BRIEF_CHARACTERS
    runs_something = "run `" in prose.text or any(code.language in shell.LANGUAGES for code in document.code)
    # The model alone is often wrong about writing, so `Explore` needs more than that in its favour.
    if edits or runs_something or needs.agents or needs.tools.keys() - claude_code.READING_TOOLS:
        only_reads_below = 0.0
    elif patterns.ONLY_READS.search(prose.text):
        only_reads_below = 1 / 2
    else:
        only_reads_below = _SURELY_READS_BELOW if is_brief or source.intent.allowed_tools else 0.0
    return Observations(
        features_of(source, document, needs, len(edits)),
        replace(needs, writes=edits[0]._replace(sure=False)) if edits and is_brief else needs,
        only_reads_below,
        is_empty=not (prose.text or document.code or any(block.kind == "row" for block in document.blocks)),
    )


def judged(observed: Observations, model: Model) -> Estimate:
    words, needs = observed.features.prose, observed.needs
    if observed.is_empty or sum(map(model.terms.__contains__, words)) < _LEAST_KNOWN_SHARE * len(words):
        why = (
            say("Its body is empty.")
            if observed.is_empty
            else say("Most of its words are unknown to the estimate.")
        )
        return Estimate(
            outranked(ForkVerdict("possible", None, why, sure=False, is_assessed=False), needs), needs
        )
    chances = chances_of(observed.features, model)
    verdict = outranked(_verdict(chances, observed, model), needs)
    if chances.writes >= 1 / 2 and verdict.reason != "reference":
        # A brief text that orders an edit leaves little room for doubt.
        is_sure = bool(needs.writes) or chances.writes >= model.warns_from["writes"]
        needs = replace(needs, writes=(needs.writes or Sign(0, ""))._replace(sure=is_sure))
    return Estimate(verdict, replace(needs, only_reads=chances.writes < observed.only_reads_below))


def _verdict(chances: Chances, observed: Observations, model: Model) -> ForkVerdict:
    chance = chances.categories
    risk = sum(chance[obstacle] for obstacle in OBSTACLES)
    signs: dict[Obstacle, Sign | None] = {
        "interactive": observed.needs.asks,
        "history": observed.needs.conversation,
    }
    if risk >= max(chance["recommended"], chance["possible"]):
        reason = max(OBSTACLES, key=chance.__getitem__)
        if reason in signs:  # An obstacle with a line to show comes before one without.
            reason = max(signs, key=lambda obstacle: (bool(signs[obstacle]), chance[obstacle]))
        verdict = ForkVerdict(
            "unsuitable",
            reason,
            _READS_LIKE[reason],
            sure=risk >= _SURE_FROM,
            clear=risk >= model.warns_from["unsuitable"],
        )
        return _quoting(verdict, reason, sign) if (sign := signs.get(reason)) else verdict
    # A missed fork only costs tokens, but a wrong one breaks the skill.
    for reason, sign in signs.items():
        if sign:
            return _quoting(ForkVerdict("possible", None, "", sure=False), reason, sign)
    task: Literal["recommended", "possible"] = (
        "recommended" if chance["recommended"] > chance["possible"] else "possible"
    )
    return ForkVerdict(task, None, _READS_LIKE[task], sure=chance[task] >= _SURE_FROM)


def _quoting(verdict: ForkVerdict, reason: Obstacle, sign: Sign) -> ForkVerdict:
    label, summary = _QUOTED[reason]
    return replace(verdict, summary=summary, evidence=(Evidence(sign.line, sign.text, label),))


def tool_that_forks_lack(needs: Needs) -> str | None:
    """Of several, an order to ask the user says most, wherever it stands."""
    lacking = (tool for tool, sign in needs.tools.items() if sign.sure and tool in claude_code.SUBAGENTS_LACK)
    return max(
        lacking, key=lambda tool: (bool(needs.tools[tool].text), tool == claude_code.ASK_TOOL), default=None
    )


def outranked(verdict: ForkVerdict, needs: Needs) -> ForkVerdict:
    # A tool that no fork has rules `recommended` out. An order to ask with one settles the estimate.
    tool = tool_that_forks_lack(needs)
    if tool is None or verdict.verdict == "unsuitable":
        return verdict
    sign = needs.tools[tool]
    if sign.text:
        summary = say("It names `{tool}`, which no fork has.", tool=tool)
    else:
        summary = say("It declares `{tool}`, which no fork has.", tool=tool)
    evidence = (Evidence(sign.line, sign.text, say("It names the tool")),) if sign.text else ()
    if tool == claude_code.ASK_TOOL and sign.text and verdict.basis == "estimate":
        return ForkVerdict("unsuitable", "interactive", summary, evidence)
    if verdict.verdict == "possible" and verdict.basis != "estimate":
        return verdict
    return ForkVerdict(
        "possible", None, summary, evidence or verdict.evidence, sure=False, basis=verdict.basis
    )
