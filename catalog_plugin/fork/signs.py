"""What a text says that it needs, each with the sentence that says so."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from catalog_plugin.claude import claude_code, fields
from catalog_plugin.core.advice import Needs, Sign
from catalog_plugin.core.document import Passage
from catalog_plugin.core.source import Source
from catalog_plugin.fork import patterns

_MOST_MATCHES = 200
_INSIDE_A_WORD = re.compile(r"(?<=\w)[a-z]", re.ASCII)
_UNSPACED_ENDING = re.compile("[` \u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]{1,12}")


class Prose:
    """A body without its code, examples, tables and pointers to other skills."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = [
            passage
            for passage in passages
            if passage.kind != "code" and not passage.is_example
            if not passage.is_aside or passage.kind in ("heading", "quote")
        ]
        texts = [passage.text.replace("\n", " ").replace("’", "'") for passage in self._passages]
        self.as_written = "\n".join(texts)
        self.text = self.as_written.replace("İ", "i").lower()  # Its lower case alone is longer than itself.
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]

    def signs(self, pattern: re.Pattern[str], *, as_written: bool = False) -> Iterator[tuple[str, Sign]]:
        """Yields the matched words that no negation or condition hedges."""
        matches = pattern.finditer(self.as_written if as_written else self.text)
        whole = (match for match in matches if not _INSIDE_A_WORD.match(self.text, match.start()))
        for match in islice(whole, _MOST_MATCHES):
            index = bisect_right(self._starts, match.start()) - 1
            passage, at = self._passages[index], match.start() - self._starts[index]
            before = passage.before(at)
            lead = passage.lead.rpartition(". ")[2] if passage.lead.endswith(":") else ""
            ending = _UNSPACED_ENDING.match(self.text, match.end())
            if not patterns.HEDGE.search(
                f"{lead} {before} {ending[0] if ending else ''}".lower().replace("’", "'")
            ):
                start, end = at - len(before), at + len(passage.after(at)) + 1
                yield match[0], Sign(passage.line_at(start), " ".join(passage.text[start:end].split()))

    def first(self, pattern: re.Pattern[str]) -> Sign | None:
        return next((sign for _, sign in self.signs(pattern)), None)


def needs_in(source: Source, prose: Prose) -> Needs:
    """Returns all that it needs but writing, which is the model's to say."""
    tools: dict[str, Sign] = {}
    for words, sign in prose.signs(patterns.TOOL, as_written=True):
        tool = claude_code.SHELL_TOOL if "`" in words else claude_code.TOOL_ALIASES.get(words, words)
        tools.setdefault(tool, sign)
    for tool in map(fields.tool_name, source.intent.allowed_tools):
        tools.setdefault(tool, Sign(source.line_of("allowed-tools"), ""))
    agents, described = prose.first(patterns.STARTS_AGENTS), source.intent.description.lower()
    request = prose.first(patterns.INPUT)
    return Needs(
        asks=prose.first(patterns.ASKS),
        conversation=prose.first(patterns.LOOKS_BACK),
        request=prose.first(patterns.QUESTION) or (request and request._replace(sure=False)),
        agents=agents and agents._replace(sure=False),
        conventions=bool(patterns.CONVENTIONS.search(f"{described} {prose.text}")),
        tools=tools,
    )
