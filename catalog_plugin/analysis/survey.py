"""What is learned once about the files of all repositories, before each is analysed."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from catalog_plugin.analysis.copies import find_copies
from catalog_plugin.analysis.following import Following
from catalog_plugin.analysis.inspection import inspect, judge
from catalog_plugin.analysis.name_lookup import NameLookup, offered_elsewhere
from catalog_plugin.analysis.references.calls import Calls
from catalog_plugin.analysis.references.mentions import Names, find_mentions
from catalog_plugin.analysis.similarity import similar_skills
from catalog_plugin.analysis.stops import Stop, stops_of
from catalog_plugin.config.options import Options
from catalog_plugin.model import Call, Mention
from catalog_plugin.scan.naming import Named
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
        by_key = {file.key: file for file in sorted(files, key=lambda file: file.kind != "agent")}
        support = {scan.repository: scan.support for scan in scans}
        own_files = {key: support[file.repository].get(file.source.path, ()) for key, file in by_key.items()}
        jobs = [
            (file.source, file.kind == "agent", own_files[key], self.count, findings_only)
            for key, file in by_key.items()
        ]
        results = workers.each(inspect, jobs)
        skills = {file.key: file for file in files if file.kind != "agent"}
        self.similar = similar_skills({key: file.source for key, file in skills.items()}, workers)
        self.copies = find_copies(files, self.similar) if scans[1:] else {}
        self.plugins = tuple(plugin for scan in scans for plugin in scan.plugins)
        self.plugin_names = Counter(plugin.name for plugin in self.plugins if plugin.root is not None)
        inspected = dict(zip(by_key, Progress("Analysing", len(jobs)).over(results), strict=True))
        self.inspections = {key: inspection for key, (inspection, _) in inspected.items()}

        offered = offered_elsewhere(files) if scans[1:] else []
        self.lookups: dict[str, NameLookup] = {}
        self.names: dict[str, Names] = {}
        self.calls: dict[str, tuple[Call, ...]] = {}
        self.stops: dict[str, list[Stop]] = {}
        self.mentions: dict[str | None, list[Mention]] = defaultdict(list)
        """By the key of the entry whose files hold them. No finding rests on them."""
        for scan in scans:
            visible = [*scan.files, *(file for file in offered if file.repository != scan.repository)]
            self.lookups[scan.repository] = NameLookup(visible, scan.settings, options)
            self._find_calls(scan, skills)
            if not findings_only:
                names = self.names[scan.repository] = Names(visible)
                for mention in find_mentions(scan, names, self.calls, workers):
                    self.mentions[mention.by].append(mention)

        judged = {key: judgement for key, (_, judgement) in inspected.items() if judgement}
        # A caller's findings can rest on a skill whose own cannot.
        reached = {stop.skill.key for stops in self.stops.values() for stop in stops if stop.skill}
        rest = sorted(reached - judged.keys())
        later = workers.each(judge, [(skills[key].source, own_files[key]) for key in rest])
        self.judgements = judged | dict(zip(rest, later, strict=True))
        trees = {scan.repository: scan.tree for scan in scans}
        self.following = Following(trees, self.inspections, self.judgements, self.stops, workers)

    def _find_calls(self, scan: Scan, skills: Mapping[str, Named]) -> None:
        calls = Calls(self.lookups[scan.repository], self.plugins)
        for file in scan.files:
            inspection = self.inspections[file.key]
            self.calls[file.key] = calls.of(file, inspection.orders)
            self.stops[file.key] = stops_of(file, inspection.destinations, scan, calls, skills)
