"""All that can be learned from one body alone. The costly step, so it is pure and runs in workers."""

import re
from dataclasses import dataclass

from catalog_plugin.analysis.destinations import Destination, destinations
from catalog_plugin.analysis.file_mentions import FileMention, file_mentions
from catalog_plugin.analysis.passages import passages
from catalog_plugin.analysis.references.orders import Order, orders_in
from catalog_plugin.client import placeholders
from catalog_plugin.fork.needs import own_needs
from catalog_plugin.fork.observation import Observation
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.scoring import may_be_recommended
from catalog_plugin.fork.verdict import conclude
from catalog_plugin.fork.weights import WEIGHTS
from catalog_plugin.markdown.outline import Block, Outline, outline
from catalog_plugin.model import ForkVerdict, Needs, Quote, Source, SupportFile
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.tokens import TokenCounter

_FORK_LINE = re.compile(r"^context:[ \t]*[\"']?fork[\"']?[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Judgement:
    """Of one text alone."""

    verdict: ForkVerdict
    needs: Needs | None
    """None for a plain guide that runs inline: nothing asks what that needs."""


@dataclass(frozen=True)
class Inspection:
    tokens: int
    too_deep_at: int | None
    orders: tuple[Order, ...]
    destinations: tuple[Destination, ...] = ()
    headings: tuple[Block, ...] = ()
    links: tuple[Quote, ...] = ()
    at_paths: tuple[Quote, ...] = ()
    code_lines: tuple[range, ...] = ()
    shell_commands: tuple[Quote, ...] = ()
    accidental_positionals: tuple[placeholders.Accident, ...] = ()
    file_mentions: tuple[FileMention, ...] = ()
    examples: tuple[range, ...] = ()
    """The lines of code blocks that only illustrate."""
    fork_in_prose_at: int | None = None


def inspect(
    source: Source, is_agent: bool, files: tuple[SupportFile, ...], count: TokenCounter, findings_only: bool
) -> tuple[Inspection, Judgement | None]:
    """An agent is not judged. With `findings_only`, nor is a skill whose own findings cannot rest on it."""
    body, first_line = source.readable_body, source.body_line
    parsed = outline(body, first_line)
    pieces = list(passages(parsed))
    orders = orders_in(pieces)
    if is_agent:
        return Inspection(0 if findings_only else count(source.body), parsed.too_deep_at, orders), None
    skill = Reading(source, parsed, files)
    seen, read = Observation(skill), source.effect
    has_fork_keys = _is_meant_to_fork(source) or not read.filled_keys.isdisjoint(("agent", "background"))
    is_judged = not findings_only or has_fork_keys or may_be_recommended(seen, WEIGHTS)
    inspection = Inspection(
        tokens=count(source.body),
        too_deep_at=parsed.too_deep_at,
        orders=orders,
        destinations=destinations(skill, orders),
        headings=tuple(block for block in parsed.blocks if block.kind == "heading" and block.level <= 2),
        links=tuple(link for link in parsed.links if "://" not in link.text),
        at_paths=placeholders.at_paths(body, first_line),
        code_lines=tuple(range(code.line, code.line + code.text.count("\n") + 1) for code in parsed.code),
        shell_commands=placeholders.shell_commands(body, first_line),
        accidental_positionals=placeholders.accidental_positionals(body, first_line),
        file_mentions=file_mentions(pieces),
        examples=tuple(
            range(piece.line, piece.line_at(len(piece.text)))
            for piece in pieces
            if piece.is_example and piece.language not in (None, "!")
        ),
        fork_in_prose_at=_fork_in_prose(parsed) if "context:" in body else None,
    )
    return inspection, _judgement(skill, seen) if is_judged else None


def judge(source: Source, files: tuple[SupportFile, ...]) -> Judgement:
    skill = Reading(source, outline(source.readable_body, source.body_line), files)
    return _judgement(skill, Observation(skill))


def _judgement(skill: Reading, seen: Observation) -> Judgement:
    verdict = conclude(seen, WEIGHTS)
    has_needs = verdict.reason != "reference" or _is_meant_to_fork(skill.source)
    return Judgement(verdict, own_needs(skill) if has_needs else None)


def _is_meant_to_fork(source: Source) -> bool:
    return source.effect.forks or bool(source.effect.fork_verdict)


def needs_of_file(path: str, data: bytes) -> Needs:
    """Of a supporting file."""
    source = read_source(path, data)
    return own_needs(Reading(source, outline(source.readable_body, source.body_line), ()))


def _fork_in_prose(parsed: Outline) -> int | None:
    for block in parsed.blocks:
        if block.kind in ("paragraph", "heading", "html") and (found := _FORK_LINE.search(block.text)):
            return block.line + block.text.count("\n", 0, found.start())
    return None
