"""From a scan to entries: what each file does, and costs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from catalog_plugin.analysis import addresses, advice
from catalog_plugin.analysis.costs import FileCosts
from catalog_plugin.analysis.entries import Assembler
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.analysis.scripts import PROJECT, Scripts, plugin_surroundings
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.client.editing import edited
from catalog_plugin.config.options import Options
from catalog_plugin.measurements.store import Measurements, load_measurements
from catalog_plugin.model import Agent, Instruction, Plan, Plugin, Problem, Profile, Programs
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan
from catalog_plugin.support.errors import CatalogError
from catalog_plugin.support.workers import Workers


class Proposal(NamedTuple):
    """Advice that has yet to be tried."""

    plan: Plan
    after: tuple[Profile, Named] | None
    """The skill as it would be after the plan's edit."""


@dataclass(frozen=True)
class Analysis:
    entries: tuple[tuple[Profile | Agent, Named], ...]
    """Each with the file that it was made from, by name."""
    proposals: Mapping[str, Proposal]
    """By each skill's path."""
    plugins: tuple[Plugin, ...]
    programs: Programs
    instructions: tuple[Instruction, ...]
    survey: Survey
    lookup: NameLookup
    problems: tuple[Problem, ...]
    """Met in the files around the entries."""


def analyse(scan: Scan, survey: Survey, options: Options, workers: Workers) -> Analysis:
    costs = FileCosts(
        scan, survey.count, workers, counts_support=not survey.findings_only or "on_demand" in options.limits
    )
    measurements, unusable = _measurements(scan, options.measurements)
    assembler = Assembler(scan, survey, costs, measurements)
    pages = addresses.Addresses()
    entries = []
    for file in sorted(scan.files, key=lambda file: file.kind != "skill"):
        page = pages.claim(
            addresses.below(scan.repository, addresses.page_of(file.source.path)), file.source.path
        )
        entries.append(
            (assembler.agent(file, page) if file.kind == "agent" else assembler.skill(file, page), file)
        )
    entries.sort(key=lambda pair: (pair[0].name.casefold(), pair[0].path))
    lookup = survey.lookups[scan.repository]
    proposals = {
        entry.path: _proposal(entry, file, assembler, lookup)
        for entry, file in entries
        if isinstance(entry, Profile)
    }
    scripts = Scripts(scan)
    return Analysis(
        tuple(entries),
        proposals,
        _placed(scan.plugins, survey.plugin_names, pages, scripts),
        scripts.followed(scan.programs, PROJECT),
        costs.instructions,
        survey,
        lookup,
        (*costs.problems, *unusable),
    )


def _proposal(skill: Profile, file: Named, assembler: Assembler, lookup: NameLookup) -> Proposal:
    plan = advice.plan_for(file, skill.fork, skill.needs, skill.execution, lookup)
    if not plan.edit:
        return Proposal(plan, None)
    after = replace(file, source=edited(file.source, plan.edit))
    return Proposal(plan, (assembler.after_edit(skill, after), after))


def _placed(
    plugins: tuple[Plugin, ...], names: Counter[str], pages: addresses.Addresses, scripts: Scripts
) -> tuple[Plugin, ...]:
    placed = [
        plugin
        if plugin.root is None
        else replace(
            plugin,
            page=pages.claim(
                addresses.below(plugin.repository, f"plugin/{addresses.segment(plugin.name)}"), plugin.root
            ),
            programs=scripts.followed(plugin.programs, plugin_surroundings(plugin.root)),
            has_namesake=names[plugin.name] > 1,
        )
        for plugin in plugins
    ]
    return tuple(sorted(placed, key=lambda plugin: plugin.name.casefold()))


def _measurements(scan: Scan, written: str) -> tuple[Measurements, list[Problem]]:
    node = scan.tree.find(written)
    try:
        if node.kind == "file":
            return load_measurements((scan.tree.root / node.path).read_bytes()), []
        if node.kind != "missing":
            raise CatalogError("it is not a file inside the scanned folder")
    except (CatalogError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        message = f"The measurements cannot be used, so pages show assumptions: {cause}."
        fix = "Restore the file, or upgrade if a newer release wrote it."
        return Measurements(), [Problem("unreadable-measurements", node.path, 1, message, fix)]
    return Measurements(), []
