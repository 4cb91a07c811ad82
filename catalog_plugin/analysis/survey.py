"""What is learned once about the files of all repositories, before each is analysed."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import cached_property

from catalog_plugin.analysis.calls import CallResolver
from catalog_plugin.analysis.copies import find_copies
from catalog_plugin.analysis.inspection import Estimator, Inspection, inspect
from catalog_plugin.analysis.mentions import NameIndex
from catalog_plugin.analysis.name_lookup import NameLookup, offered_elsewhere
from catalog_plugin.analysis.similarity import similar_skills
from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.options import Options
from catalog_plugin.core.progress import Progress
from catalog_plugin.core.workers import Workers
from catalog_plugin.scan.repository import Scan


class Survey:
    """Files are looked up by key, and repositories by name."""

    def __init__(
        self, scans: Sequence[Scan], assessed: Container[str], estimator: Estimator, options: Options,
        workers: Workers, *, counts_agents: bool,
    ) -> None:  # fmt: skip
        """No finding rests on the size of an agent's prompt, so `check` leaves it at 0."""
        self.scans = {scan.repository: scan for scan in scans}
        self.count = TokenCounter(options.tokenizer, options.exact)
        files = [file for scan in scans for file in scan.files]
        # Where one file is an agent and a command, the command's fuller inspection serves both.
        by_key = {file.key: file for file in sorted(files, key=lambda file: file.kind != "agent")}
        jobs = []
        for key, file in by_key.items():
            count = self.count if counts_agents or file.kind != "agent" else None
            jobs.append((file.source, file.kind == "agent", count, estimator if key in assessed else None))
        results = Progress("Analysing", len(jobs)).over(workers.each(inspect, jobs))
        self._inspected = zip(by_key, results, strict=True)
        self.skills = {file.key: file for file in files if file.kind != "agent"}
        self.similar = similar_skills({key: file.source for key, file in self.skills.items()}, workers)
        self.copies = find_copies(files, self.similar) if scans[1:] else {}
        self.plugins = tuple(plugin for scan in scans for plugin in scan.plugins)
        self.plugin_names = Counter(plugin.name for plugin in self.plugins if plugin.root is not None)
        self.bearers = Counter((file.kind == "agent", name) for file in files for name in file.names)
        """How many agents, or how many skills, have each name."""
        offered = offered_elsewhere(files) if scans[1:] else []
        self._visible = {
            scan.repository: [*scan.files, *(file for file in offered if file.repository != scan.repository)]
            for scan in scans
        }
        self.lookups = {
            name: NameLookup(self._visible[name], scan.settings, options) for name, scan in self.scans.items()
        }
        self.resolvers = {name: CallResolver(lookup, self.plugins) for name, lookup in self.lookups.items()}

    @cached_property
    def inspections(self) -> dict[str, Inspection]:
        """It waits for the workers, so whatever needs none of these is best done before."""
        return dict(self._inspected)

    @cached_property
    def names(self) -> dict[str, NameIndex]:
        return {name: NameIndex(files) for name, files in self._visible.items()}
