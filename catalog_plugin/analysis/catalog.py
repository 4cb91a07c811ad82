"""From a project to its catalog."""

from collections.abc import Callable
from dataclasses import replace

from catalog_plugin.analysis import addresses
from catalog_plugin.analysis.costs import FileCosts
from catalog_plugin.analysis.entries import Assembler
from catalog_plugin.analysis.inspection import inspect
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.config.project import Project
from catalog_plugin.measurements.store import Measurements, load_measurements
from catalog_plugin.model import Agent, Catalog, Problem, Skill
from catalog_plugin.rules import Case, check_rule_names, find_all
from catalog_plugin.scan.repository import Scan, scan
from catalog_plugin.support.errors import CatalogError
from catalog_plugin.support.progress import Progress
from catalog_plugin.support.workers import Workers
from catalog_plugin.tokens import TokenCounter


def load_catalog(project: Project) -> Catalog:
    workers = Workers(project.options.workers)
    try:
        return analyse(project, scan(project, workers), workers)
    finally:
        workers.close()


def _measurements(scanned: Scan, written: str) -> Measurements:
    node = scanned.tree.find(written)
    try:
        if node.kind == "file":
            return load_measurements((scanned.tree.root / node.path).read_bytes())
        if node.kind != "missing":
            raise CatalogError("it is not a file inside the scanned folder")
    except (CatalogError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        message = f"The measurements cannot be used, so pages show assumptions: {cause}."
        fix = "Restore the file, or upgrade if a newer release wrote it."
        scanned.problems.append(Problem("unreadable-measurements", node.path, 1, message, fix))
    return Measurements()


def analyse(
    project: Project, scanned: Scan, workers: Workers, meanwhile: Callable[[], None] = lambda: None
) -> Catalog:
    """`meanwhile` may queue further workers, to keep the workers busy while this process assembles."""
    options = project.options
    check_rule_names(options.ignore)
    count = TokenCounter(options.tokenizer, options.exact)
    jobs = [(file.source, scanned.support.get(file.source.path, ()), count) for file in scanned.files]
    results = Progress("Analysing", len(jobs)).over(workers.each(inspect, jobs))
    meanwhile()
    inspections = {file.source.path: result for file, result in zip(scanned.files, results, strict=True)}
    lookup = NameLookup(scanned.files, scanned.settings, options)
    assembler = Assembler(
        scanned,
        lookup,
        inspections,
        FileCosts(scanned, count, workers),
        count,
        _measurements(scanned, options.measurements),
    )
    pages = addresses.Addresses()
    subjects = []
    for file in sorted(scanned.files, key=lambda file: file.kind != "skill"):
        path = file.source.path
        page = pages.claim(addresses.page_of(path), path)
        entry = assembler.agent(file, page) if file.kind == "agent" else assembler.skill(file, page)
        subjects.append(
            Case(entry, file, inspections[path], assembler.plugin_root(file), lookup, scanned, options)
        )
    entries = sorted(
        (subject.entry for subject in subjects), key=lambda entry: (entry.name.casefold(), entry.path)
    )
    plugins = [
        replace(plugin, page=pages.claim(f"plugin/{addresses.segment(plugin.name)}", plugin.root))
        if plugin.root is not None
        else plugin
        for plugin in scanned.plugins
    ]
    return Catalog(
        skills=tuple(entry for entry in entries if isinstance(entry, Skill)),
        agents=tuple(entry for entry in entries if isinstance(entry, Agent)),
        plugins=tuple(sorted(plugins, key=lambda plugin: plugin.name.casefold())),
        findings=find_all(subjects, scanned, options),
        skipped=tuple(scanned.skipped),
        settings=scanned.settings,
        notes=tuple(scanned.notes),
    )
