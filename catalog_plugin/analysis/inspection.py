"""All that can be learned from one body alone. The costly step, so it is pure and runs in workers."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from catalog_plugin.analysis import call_wording
from catalog_plugin.analysis.file_mentions import FileMention, file_mentions
from catalog_plugin.analysis.passages import passages
from catalog_plugin.client import placeholders
from catalog_plugin.fork.needs import own_needs
from catalog_plugin.fork.observation import Observation
from catalog_plugin.fork.pointers import pointers
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.scoring import may_be_recommended
from catalog_plugin.fork.sentences import Sentences
from catalog_plugin.fork.verdict import conclude
from catalog_plugin.fork.weights import WEIGHTS
from catalog_plugin.markdown.outline import Block, Outline, outline
from catalog_plugin.model import ForkVerdict, Needs, Quote, Source, SupportFile
from catalog_plugin.scan.frontmatter import read_source
from catalog_plugin.tokens import TokenCounter

_NOT_JUDGED = ForkVerdict("possible", None, "", sure=False)
_FORK_LINE = re.compile(r"^context:[ \t]*[\"']?fork[\"']?[ \t]*$", re.MULTILINE)


class Destination(NamedTuple):
    """A file or skill that a text sends Claude to."""

    kind: Literal["file", "skill"]
    target: str
    sentence: Quote
    always: bool


@dataclass(frozen=True)
class Inspection:
    tokens: int
    too_deep_at: int | None
    verdict: ForkVerdict = _NOT_JUDGED
    """From this text alone."""
    is_judged: bool = True
    """False where no finding of its own can rest on its verdict or needs, and both were left out."""
    needs: Needs | None = None
    """None where nothing asks for them."""
    destinations: tuple[Destination, ...] = ()
    headings: tuple[Block, ...] = ()
    links: tuple[Quote, ...] = ()
    mentions: tuple[Quote, ...] = ()
    code_lines: tuple[range, ...] = ()
    shell_commands: tuple[Quote, ...] = ()
    accidental_positionals: tuple[placeholders.Accident, ...] = ()
    calls: tuple[call_wording.Mention, ...] = ()
    file_mentions: tuple[FileMention, ...] = ()
    examples: tuple[range, ...] = ()
    """The lines of code blocks that only illustrate."""
    fork_in_prose_at: int | None = None


def inspect(
    source: Source,
    is_agent: bool,
    files: tuple[SupportFile, ...],
    count: TokenCounter,
    findings_only: bool = False,
) -> Inspection:
    body, first_line = source.readable_body, source.body_line
    parsed = outline(body, first_line)
    pieces = list(passages(parsed))
    calls = call_wording.mentions(pieces)
    if is_agent:
        return Inspection(0 if findings_only else count(source.body), parsed.too_deep_at, calls=calls)
    skill = Reading(source, parsed, files)
    seen, read = Observation(skill), source.effect
    is_meant_to_fork = read.forks or bool(read.fork_verdict)
    has_fork_keys = is_meant_to_fork or "agent" in read.filled_keys or "background" in read.filled_keys
    is_judged = not findings_only or has_fork_keys or may_be_recommended(seen, WEIGHTS)
    verdict = conclude(seen, WEIGHTS) if is_judged else _NOT_JUDGED
    # Most skills are plain guides that run inline, and nothing asks what those need.
    has_needs = is_judged and (verdict.reason != "reference" or is_meant_to_fork)
    return Inspection(
        tokens=count(source.body),
        too_deep_at=parsed.too_deep_at,
        verdict=verdict,
        is_judged=is_judged,
        needs=own_needs(skill) if has_needs else None,
        destinations=_destinations(skill, quoted=has_needs),
        headings=tuple(block for block in parsed.blocks if block.kind == "heading" and block.level <= 2),
        links=tuple(link for link in parsed.links if "://" not in link.text),
        mentions=placeholders.mentions(body, first_line),
        code_lines=tuple(range(code.line, code.line + code.text.count("\n") + 1) for code in parsed.code),
        shell_commands=placeholders.shell_commands(body, first_line),
        accidental_positionals=placeholders.accidental_positionals(body, first_line),
        calls=calls,
        file_mentions=file_mentions(pieces),
        examples=tuple(
            range(piece.line, piece.line_at(len(piece.text)))
            for piece in pieces
            if piece.is_example and piece.language not in (None, "!")
        ),
        fork_in_prose_at=_fork_in_prose(parsed) if "context:" in body else None,
    )


def needs_of_file(path: str, data: bytes) -> Needs:
    """Of a supporting file."""
    source = read_source(path, data)
    return own_needs(Reading(source, outline(source.readable_body, source.body_line), ()))


def _destinations(skill: Reading, *, quoted: bool) -> tuple[Destination, ...]:
    sentences = Sentences(skill.source)
    return tuple(
        Destination(kind, target, sentences.around(hit) if quoted else Quote(hit.line, hit.words), always)
        for kind, target, hit, always in pointers(skill)
    )


def _fork_in_prose(parsed: Outline) -> int | None:
    for block in parsed.blocks:
        if block.kind in ("paragraph", "heading", "html") and (found := _FORK_LINE.search(block.text)):
            return block.line + block.text.count("\n", 0, found.start())
    return None
