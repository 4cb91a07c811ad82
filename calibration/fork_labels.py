"""Reads labelled skills, and scores verdicts against their labels."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from catalog_plugin.config.choice import choose
from catalog_plugin.model import VERDICTS, ForkVerdict, Skill
from catalog_plugin.pipeline import load_catalog


class Label(NamedTuple):
    repo: str
    verdict: str
    outcome: Any
    """The reason where the verdict is unsuitable, else the verdict."""
    sure: bool


def rows(file: Path) -> Iterator[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def labelled(labels: Path, corpus: Path) -> list[tuple[Label, Skill]]:
    """`labels` has the columns repo, path, verdict and reason, and optionally sure."""
    found = []
    for row in rows(labels):
        outcome = row["reason"] if row["verdict"] == "unsuitable" else row["verdict"]
        label = Label(row["repo"], row["verdict"], outcome, row.get("sure") != "no")
        found.append((label, _skills(corpus / row["repo"])[row["path"]]))
    return found


@cache
def _skills(repository: Path) -> Mapping[str, Skill]:
    return {skill.path: skill for skill in load_catalog(choose(repository, isolated=True).project).skills}


def figures(judged: Sequence[tuple[Label, ForkVerdict]]) -> str:
    pairs = [(label.verdict, verdict.verdict) for label, verdict in judged]
    counts = Counter(pairs)
    accuracy = sum(counts[v, v] for v in VERDICTS) / len(pairs)
    f1 = sum(2 * counts[v, v] / max(sum(pair.count(v) for pair in pairs), 1) for v in VERDICTS) / 3
    unsuitable = sum(counts["unsuitable", v] for v in VERDICTS)
    clear = [label.verdict == "unsuitable" for label, verdict in judged if verdict.clear]
    sure = [label.verdict == verdict.verdict for label, verdict in judged if verdict.sure]
    table = "; ".join(f"{want} {[counts[want, got] for got in VERDICTS]}" for want in VERDICTS)
    return (
        f"{len(pairs)} skills, accuracy {accuracy:.1%}, macro-F1 {f1:.3f}, "
        f"unsuitable badged recommended {counts['unsuitable', 'recommended']}/{unsuitable}\n"
        f"    right when clear {sum(clear)}/{len(clear)}, when sure {sum(sure)}/{len(sure)}\n"
        f"    by label: {table}"
    )
