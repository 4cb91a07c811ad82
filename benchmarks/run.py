"""Times the product beside its baseline and its floor, and prints a Markdown table.

python benchmarks/run.py SKILLS_FOLDER [--rival PATH_TO_CC_PLUGIN_CATALOG]
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import searching
import timing
import workloads

CATALOG = (sys.executable, "-m", "catalog_plugin")
MKDOCS = (sys.executable, "-m", "mkdocs", "build", "--quiet")

Row = tuple[str, str, str, bool]


class Benchmark:
    def __init__(self, source: Path, scratch: Path, runs: int, rival: str | None) -> None:
        self.source, self.scratch, self.runs, self.rival = source, scratch, runs, rival
        self.site = scratch / "site"

    def skills(self, count: int) -> Path:
        folder = self.scratch / f"skills-{count}"
        return (
            folder if folder.exists() else workloads.product(folder, workloads.replicas(self.source, count))
        )

    def build(self, repo: Path) -> timing.Command:
        return (*CATALOG, "build", repo, "-d", self.site)

    def floor(self) -> timing.Command:
        return (*MKDOCS, "-f", workloads.floor(self.scratch / "floor", 1000) / "mkdocs.yml", "-d", self.site)

    def medians(self, *commands: timing.Command, runs: int | None = None) -> list[float]:
        """The commands take turns, so that a busy moment of the machine touches them alike."""
        rounds = [[self.cold(command) for command in commands] for _ in range(runs or self.runs)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    def cold(self, command: timing.Command) -> float:
        shutil.rmtree(self.site, ignore_errors=True)
        return timing.seconds(command, self.scratch)

    def site_megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.site.rglob("*") if file.is_file()) / 1e6

    def against_floor(self) -> Iterator[Row]:
        own, floor = self.medians(self.build(self.skills(1000)), self.floor())
        result = f"{own:.2f} s against {floor:.2f} s: {own / floor:.2f} times"
        yield "Cold build, 1,000 skills", "at most 2.5 times the floor", result, own <= 2.5 * floor

    def against_baseline(self) -> Iterator[Row]:
        config = (
            workloads.baseline(self.scratch / "baseline", workloads.replicas(self.source, 1000))
            / "mkdocs.yml"
        )
        own, baseline = self.medians(
            self.build(self.skills(1000)), (*MKDOCS, "-f", config, "-d", self.site), runs=1
        )
        result = f"{own:.2f} s against {baseline:.1f} s: {baseline / own:.1f} times"
        yield "Cold build, 1,000 skills", "5 times faster than the baseline", result, baseline >= 5 * own

    def against_rival(self) -> Iterator[Row]:
        if self.rival:
            rival_build = (
                self.rival,
                "build",
                self.source,
                "-o",
                self.site,
                "--marketplace-format",
                "claude",
                "--marketplace-repository",
                "team/skills",
            )
            own, rival = self.medians(self.build(self.source), rival_build)
            result = f"{own:.2f} s against {rival:.2f} s: {rival / own:.2f} times"
            yield (
                "Cold build, the whole repository",
                "2 times faster than cc-plugin-catalog",
                result,
                rival >= 2 * own,
            )

    def scaling(self) -> Iterator[Row]:
        (small,), small_size = self.medians(self.build(self.skills(500))), self.site_megabytes()
        (large,), large_size = self.medians(self.build(self.skills(5000))), self.site_megabytes()
        index = (self.site / "catalog-assets/search-index.js").stat().st_size / 1e6
        memory = timing.peak_mebibytes(self.build(self.skills(5000)), self.scratch)
        result = f"{small:.2f} s to {large:.1f} s: {large / small:.1f} times"
        yield "500 to 5,000 skills, time", "at most 11 times", result, large <= 11 * small
        result = f"{small_size:.0f} MB to {large_size:.0f} MB: {large_size / small_size:.1f} times"
        yield "500 to 5,000 skills, size", "at most 11 times", result, large_size <= 11 * small_size
        yield "Peak memory, 5,000 skills", "under 500 MiB", f"{memory:.0f} MiB", memory < 500
        yield "Search index, 5,000 skills", "under 5 MB", f"{index:.1f} MB", index < 5

    def search(self) -> Iterator[Row]:
        self.cold((*self.build(self.skills(5000)), "--portable"))
        first, slowest = searching.answer_milliseconds(self.site, self.runs)
        result = f"{slowest:.0f} ms; {first / 1000:.1f} s from opening the page"
        yield "The slowest of seven searches, 5,000 skills", "under 100 ms", result, slowest < 100

    def rebuild(self) -> Iterator[Row]:
        repo = self.skills(1000)
        file = min(repo.rglob("SKILL.md"))
        own = statistics.median(
            timing.rebuild_seconds((*CATALOG, "serve", repo), self.scratch, file, self.runs)
        )
        (floor,) = self.medians(self.floor())
        result = f"{own:.2f} s against {floor:.2f} s: {own / floor:.2f} times"
        yield (
            "Rebuild after one edit, 1,000 skills",
            "at most 1.5 times the floor",
            result,
            own <= 1.5 * floor,
        )

    def check(self) -> Iterator[Row]:
        repo = self.skills(181)
        check, build = self.medians((*CATALOG, "check", repo), self.build(repo))
        result = f"{check:.2f} s against {build:.2f} s: {check / build:.2f}"
        yield "`check`, 181 skills", "at most a third of their build", result, check <= build / 3

    def misspelt(self) -> Iterator[Row]:
        right, wrong = self.medians(
            *(
                (*CATALOG, "check", workloads.forks(self.scratch / spelling, 1000, spelling))
                for spelling in ("reviewer", "reveiwer")
            )
        )
        result = f"{wrong:.2f} s against {right:.2f} s: {wrong / right:.2f} times"
        yield "`check`, 1,000 misspelt agents", "at most 2 times the right names", result, wrong <= 2 * right

    def awkward(self) -> Iterator[Row]:
        def build_time(name: str, unit: str, size: int) -> float:
            text = f"---\ndescription: Awkward\n---\n{unit * (size // len(unit))}"
            return self.medians(
                self.build(workloads.product(self.scratch / f"{name}-{size}", {"one": text})), runs=1
            )[0]

        pairs = {
            name: [build_time(name, unit, size) for size in (150_000, 600_000)]
            for name, unit in AWKWARD.items()
        }
        name, (small, large) = max(pairs.items(), key=lambda pair: pair[1][1])
        result = f"slowest of {len(pairs)} shapes ({name}): {small:.2f} s to {large:.2f} s"
        holds = all(large <= 4 * small for small, large in pairs.values())
        yield "One awkward body, 150 kB to 600 kB", "at most 4 times", result, holds


AWKWARD = {
    "links": "[a](b/c.md#d) ",
    "brackets": "[[a ",
    "unclosed links": "[a](",
    "one word": "a",
    "dotted word": "a.",
    "sentences on one line": "Ask the user to confirm, then report. ",
    "emphasis": "*a _b ",
    "backticks": "`a.md` `` ",
    "tags": "<a <!-- ",
    "headings": "## Step\n",
    "table rows": "| a | b |\n|---|---|\n",
    "fences": "```python\nx = (1,\n```\n",
    "mentions": "@./a !`b` $1.5 awk '",
    "addresses": "http://a.b/(c) www.",
    "calls": "Invoke the `a` skill, use b agent, subagent_type: c. ",
    "paths": "Read `references/a.md` ${CLAUDE_SKILL_DIR}/a/",
    "shell commands": '!`a " b | c` $1 ',
    "pipes in code": "| `a|b` | c | d |\n|-|-|-|\n| `a|b` | c | d |\n\n",
    "anchors": "<a id=a <i ",
    "Japanese": "ユーザーに確認する",
    "spaces": " \t",
}


def main() -> None:
    measures: dict[str, Callable[[Benchmark], Iterator[Row]]] = {
        "baseline": Benchmark.against_baseline,
        "floor": Benchmark.against_floor,
        "rival": Benchmark.against_rival,
        "scaling": Benchmark.scaling,
        "search": Benchmark.search,
        "rebuild": Benchmark.rebuild,
        "check": Benchmark.check,
        "misspelt": Benchmark.misspelt,
        "awkward": Benchmark.awkward,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skills", type=Path, help="a repository of real skills")
    parser.add_argument("--rival", help="the cc-plugin-catalog command; without it that row is left out")
    parser.add_argument("--runs", type=int, default=5, help="how many runs each median is taken from")
    parser.add_argument("--only", nargs="+", choices=measures, default=list(measures))
    arguments = parser.parse_args()
    print("| Measure | Target | Result | Met |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.skills.resolve(), Path(scratch), arguments.runs, arguments.rival)
        for name in arguments.only:
            for *cells, met in measures[name](benchmark):
                print(f"| {' | '.join(cells)} | {'yes' if met else 'no'} |", flush=True)


if __name__ == "__main__":
    main()
