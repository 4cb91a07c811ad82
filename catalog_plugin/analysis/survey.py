"""What is learned once about the files of all repositories, before each is analysed."""

from collections import Counter
from collections.abc import Sequence

from catalog_plugin.analysis.copies import find_copies
from catalog_plugin.analysis.following import Following
from catalog_plugin.analysis.inspection import inspect
from catalog_plugin.analysis.name_lookup import NameLookup, offered_elsewhere
from catalog_plugin.analysis.similarity import similar_skills
from catalog_plugin.config.options import Options
from catalog_plugin.scan.repository import Scan
from catalog_plugin.support.progress import Progress
from catalog_plugin.support.workers import Workers
from catalog_plugin.tokens import TokenCounter


class Survey:
    """Files are looked up by key, and repositories by name."""

    def __init__(
        self, scans: Sequence[Scan], options: Options, workers: Workers, *, findings_only: bool = False
    ) -> None:
        self.findings_only = findings_only
        self.count = TokenCounter(options.tokenizer, options.exact)
        files = [file for scan in scans for file in scan.files]
        # Where one file is an agent and a command, the command's fuller inspection serves both.
        self._jobs = {
            file.key: (file.source, file.kind == "agent", scan.support.get(file.source.path, ()), self.count)
            for scan in scans
            for file in sorted(scan.files, key=lambda file: file.kind != "agent")
        }
        results = workers.each(inspect, [(*job, findings_only) for job in self._jobs.values()])
        skills = {file.key: file.source for file in files if file.kind != "agent"}
        self.similar = similar_skills(skills, workers)
        self.copies = find_copies(files, self.similar) if scans[1:] else {}
        self.plugins = tuple(plugin for scan in scans for plugin in scan.plugins)
        self.plugin_names = Counter(plugin.name for plugin in self.plugins if plugin.root is not None)
        inspected = Progress("Analysing", len(self._jobs)).over(results)
        self.inspections = dict(zip(self._jobs, inspected, strict=True))
        offered = offered_elsewhere(files) if scans[1:] else []
        self.lookups: dict[str, NameLookup] = {}
        self.followings: dict[str, Following] = {}
        for scan in scans:
            visible = [*scan.files, *(file for file in offered if file.repository != scan.repository)]
            lookup = self.lookups[scan.repository] = NameLookup(visible, scan.settings, options)
            self.followings[scan.repository] = Following(
                scan, lookup, self.inspections, self._judge, workers, self.followings
            )

    def _judge(self, key: str) -> None:
        if not self.inspections[key].is_judged:
            self.inspections[key] = inspect(*self._jobs[key])
