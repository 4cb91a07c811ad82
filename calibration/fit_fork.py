"""Fits the estimate's weights, and measures them on repositories that the fit has not seen.

    python calibration/fit_fork.py CORPUS [--test LABELS] [--write]

CORPUS holds one folder a repository, without saved reviews.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fork_labels import Label, figures, labelled
from sklearn.linear_model import LogisticRegression

from catalog_plugin.fork import weights as shipped
from catalog_plugin.fork.needs import own_needs
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.scoring import BIAS, OUTCOMES, Weights
from catalog_plugin.fork.signals import SIGNALS
from catalog_plugin.fork.verdict import conclude, with_needs
from catalog_plugin.markdown.outline import outline
from catalog_plugin.model import VERDICTS, ForkVerdict, Needs, Source, SupportFile
from catalog_plugin.scan.frontmatter import read_source

LABELS = Path(__file__).with_name("fork-labels.tsv")
CASES = Path(__file__).with_name("fork-cases.jsonl")
"""Skills of a few lines, of which public repositories have too few."""
UNSURE_LABEL_WEIGHT, CASE_WEIGHT = 0.4, 2.0
CANDIDATE_WEIGHT = 1.5
"""The model can lean towards a candidate, since any word of caution then rules one out."""
LARGE_FILE_BYTES = 40_000


class Example(NamedTuple):
    label: Label
    reading: Reading
    needs: Needs
    strengths: list[float]


def example(label: Label, source: Source, files: Sequence[SupportFile], needs: Needs | None) -> Example:
    reading = Reading(source, outline(source.readable_body, source.body_line), files)
    strengths = [signal(reading).strength for signal in SIGNALS.values()]
    # The catalog leaves out the needs of what the shipped weights take for a guide.
    return Example(label, reading, needs if needs and needs != Needs() else own_needs(reading), strengths)


def read_examples(labels: Path, corpus: Path) -> list[Example]:
    return [
        example(label, skill.source, skill.files, skill.needs) for label, skill in labelled(labels, corpus)
    ]


def read_cases() -> Iterator[Example]:
    for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()):
        outcome, text = case["outcome"], f"---\ndescription: {case['description']}\n---\n\n{case['body']}\n"
        label = Label("", outcome if outcome in VERDICTS else "unsuitable", outcome, sure=True)
        name = case.get("file")
        files = [SupportFile(f"skills/x/{name}", name, "markdown", LARGE_FILE_BYTES)] if name else []
        yield example(label, read_source("skills/x/SKILL.md", text.encode()), files, None)


def fit(examples: Sequence[Example]) -> Weights:
    # A repository's say grows with the square root of its size, so that no house style dominates.
    labels = [example.label for example in examples]
    sizes = Counter(label.repo for label in labels)
    say = [
        (CASE_WEIGHT if not label.repo else 1 if label.sure else UNSURE_LABEL_WEIGHT)
        / max(sizes[label.repo], 20) ** 0.5
        for label in labels
    ]
    model = LogisticRegression(
        C=1, max_iter=1000, class_weight={OUTCOMES.index("recommended"): CANDIDATE_WEIGHT}
    ).fit(
        [example.strengths for example in examples],
        [OUTCOMES.index(label.outcome) for label in labels],
        sample_weight=[own * len(say) / sum(say) for own in say],
    )
    rows = zip([BIAS, *SIGNALS], [model.intercept_, *model.coef_.T], strict=True)
    return {name: tuple(round(float(weight), 2) + 0.0 for weight in row) for name, row in rows}


def judged(examples: Sequence[Example], weights: Weights) -> list[tuple[Label, ForkVerdict]]:
    return [(own.label, with_needs(conclude(own.reading, weights), own.needs)) for own in examples]


def write_weights(weights: Weights) -> None:
    lines = [
        '"""Written by calibration/fit_fork.py. Change its inputs, not this file."""\n',
        "from catalog_plugin.fork.scoring import Weights\n",
        f"# The columns are {', '.join(OUTCOMES)}.",
        "WEIGHTS: Weights = {",
        *(f'    "{name}": {row},' for name, row in weights.items()),
        "}\n",
    ]
    Path(shipped.__file__).write_text("\n".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--test", type=Path, help="labels to score but never fit on")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    arguments = parser.parse_args()
    real, cases = read_examples(LABELS, arguments.corpus), list(read_cases())
    weights, held_out = fit([*real, *cases]), []
    for repo in sorted({example.label.repo for example in real}):
        others = [example for example in [*real, *cases] if example.label.repo != repo]
        held_out += judged([example for example in real if example.label.repo == repo], fit(others))
    print("training, each repository held out:", figures(held_out))
    if arguments.test:
        test = judged(read_examples(arguments.test, arguments.corpus), weights)
        print("test:", figures(test))
        print("the same, sure labels only:", figures([pair for pair in test if pair[0].sure]))
    if arguments.write:
        write_weights(weights)


if __name__ == "__main__":
    main()
