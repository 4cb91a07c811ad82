"""Fits the fork verdict's weights, and measures them on repositories that the fit has not seen.

    python calibration/fit_fork.py CORPUS [--test LABELS] [--write]

CORPUS holds one folder a repository. A label file is a TSV with the columns repo, path, verdict and reason,
and optionally sure.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fork_questions import QUESTIONS
from scipy.optimize import minimize

from catalog_plugin.config.choice import choose
from catalog_plugin.fork import weights as shipped
from catalog_plugin.fork.observation import Observation
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.scoring import BIAS, Question, Weights
from catalog_plugin.fork.verdict import conclude, with_needs
from catalog_plugin.markdown.outline import outline
from catalog_plugin.model import VERDICTS, ForkVerdict, Needs, Skill
from catalog_plugin.pipeline import load_catalog

LABELS = Path(__file__).with_name("fork-labels.tsv")
PULL_PER_SIGNAL = 0.08
"""Of each weight towards 1 or -1. Many signals can fit a house style, so they are held harder."""
UNSURE_LABEL_WEIGHT = 0.4


class Example(NamedTuple):
    repo: str
    path: str
    verdict: str
    label: str
    """The reason where the verdict is unsuitable, else the verdict."""
    sure: bool
    observation: Observation
    needs: Needs


Judged = Sequence[tuple[Example, ForkVerdict]]


def read_examples(labels: Path, corpus: Path) -> list[Example]:
    examples = []
    with labels.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            skill = _skills(corpus / row["repo"])[row["path"]]
            source = skill.source
            observation = Observation(
                Reading(source, outline(source.readable_body, source.body_line), skill.files)
            )
            label = row["reason"] if row["verdict"] == "unsuitable" else row["verdict"]
            sure = row.get("sure") != "no"
            examples.append(
                Example(row["repo"], row["path"], row["verdict"], label, sure, observation, skill.needs)
            )
    return examples


@cache
def _skills(repository: Path) -> Mapping[str, Skill]:
    return {skill.path: skill for skill in load_catalog(choose(repository, isolated=True).project).skills}


def fit(examples: Sequence[Example]) -> Weights:
    # A repository's say grows with the square root of its size, so that no house style dominates.
    sizes = Counter(example.repo for example in examples)
    say = np.array([(1 if e.sure else UNSURE_LABEL_WEIGHT) / max(sizes[e.repo], 20) ** 0.5 for e in examples])
    return {question: _fit_question(question, examples, say / say.mean()) for question in QUESTIONS}


def _fit_question(question: Question, examples: Sequence[Example], say: Any) -> dict[str, float]:
    yes, no, in_favour, against = QUESTIONS[question]
    names = [BIAS, *in_favour, *against]
    prior = np.array([0.0, *[1.0] * len(in_favour), *[-1.0] * len(against)])
    pull = PULL_PER_SIGNAL * len(names)
    seen = np.array([[1.0 if n == BIAS else e.observation[n].strength for n in names] for e in examples])
    answers = np.array([float(example.label in yes) for example in examples])
    say = say * np.array([example.label in yes + no for example in examples])

    def loss(weights: Any) -> tuple[float, Any]:
        scores = seen @ weights
        away = (weights - prior) * np.abs(prior)  # the bias is free
        value = say @ (np.logaddexp(0, scores) - answers * scores) + pull * away @ away
        return value, seen.T @ (say * (1 / (1 + np.exp(-scores)) - answers)) + 2 * pull * away

    signs = [(None, None), *[(0, None)] * len(in_favour), *[(None, 0)] * len(against)]
    fitted = minimize(loss, prior, jac=True, bounds=signs, method="L-BFGS-B").x
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(names, fitted, strict=True)}


def judge(example: Example, weights: Weights) -> ForkVerdict:
    return with_needs(conclude(example.observation, weights), example.needs)


def judge_held_out(training: Sequence[Example], examples: Sequence[Example]) -> Judged:
    """Judges each example with weights fitted without its repository."""
    repos = {example.repo for example in examples}
    weights = {repo: fit([example for example in training if example.repo != repo]) for repo in repos}
    return [(example, judge(example, weights[example.repo])) for example in examples]


def figures(judged: Judged) -> str:
    pairs = [(example.verdict, verdict.verdict) for example, verdict in judged]
    counts = Counter(pairs)
    accuracy = sum(counts[v, v] for v in VERDICTS) / len(pairs)
    f1 = sum(2 * counts[v, v] / max(sum(pair.count(v) for pair in pairs), 1) for v in VERDICTS) / 3
    unsuitable = sum(counts["unsuitable", v] for v in VERDICTS)
    clear = [example.verdict == "unsuitable" for example, verdict in judged if verdict.clear]
    sure = [example.verdict == verdict.verdict for example, verdict in judged if verdict.sure]
    reasons = [e.label == v.reason for e, v in judged if v.reason and e.verdict == "unsuitable"]
    rows = "; ".join(f"{want} {[counts[want, got] for got in VERDICTS]}" for want in VERDICTS)
    return (
        f"{len(pairs)} skills, accuracy {accuracy:.1%}, macro-F1 {f1:.3f}, "
        f"unsuitable badged recommended {counts['unsuitable', 'recommended']}/{unsuitable}\n"
        f"    right when clear {sum(clear)}/{len(clear)}, when sure {sum(sure)}/{len(sure)}, "
        f"reason {sum(reasons)}/{len(reasons)}\n    by label: {rows}"
    )


def write_weights(weights: Weights) -> None:
    lines = [
        '"""Written by calibration/fit_fork.py. Change its inputs, not this file."""\n',
        "from catalog_plugin.fork.scoring import Weights\n",
        "WEIGHTS: Weights = {",
    ]
    for question, fitted in weights.items():
        lines += [f'    "{question}": {{', *(f'        "{n}": {w},' for n, w in fitted.items()), "    },"]
    Path(shipped.__file__).write_text("\n".join([*lines, "}\n"]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--labels", type=Path, default=LABELS, help="the labels to fit on")
    parser.add_argument("--test", type=Path, help="labels to score but never fit on")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    arguments = parser.parse_args()
    training = read_examples(arguments.labels, arguments.corpus)
    weights = fit(training)
    held_out = judge_held_out(training, training)
    print("training, fitted:", figures([(e, judge(e, weights)) for e in training]))
    print("training, repository held out:", figures(held_out))
    print("the same, sure labels only:", figures([pair for pair in held_out if pair[0].sure]))
    if arguments.test:
        test = read_examples(arguments.test, arguments.corpus)
        judged = [(example, judge(example, weights)) for example in test]
        print("test:", figures(judged))
        print("the same, sure labels only:", figures([pair for pair in judged if pair[0].sure]))
    if arguments.write:
        write_weights(weights)


if __name__ == "__main__":
    main()
