"""`skills-catalog check`, whose gate `preview` shares."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from catalog_plugin import pipeline
from catalog_plugin.check.registry import RULE_NAMES, check_rule_names
from catalog_plugin.check.report import FORMATS, as_text, at_or_above, patch, repair_lines, statistics
from catalog_plugin.check.selection import Selection
from catalog_plugin.cli.arguments import pass_choice, tell
from catalog_plugin.cli.check_paths import keys_of, paths_argument, tell_of_unread
from catalog_plugin.core import git
from catalog_plugin.core.catalog import Checkup
from catalog_plugin.core.config_choice import Choice
from catalog_plugin.core.findings import SEVERITIES, Finding, Severity, flattened
from catalog_plugin.core.project import Project
from catalog_plugin.core.words import counted
from catalog_plugin.scan.report import scan_notes

if TYPE_CHECKING:
    from catalog_plugin.diff.model import Changes

format_option = click.option(
    "--format", "form", type=click.Choice(["text", *FORMATS]), default="text", show_default=True
)
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES),
    help="The least severity that fails. By default the `fail_on` option, else error.",
)


def gate_fails(
    project: Project,
    checkups: Sequence[Checkup],
    changes: "Changes | None",
    selection: Selection,
    form: str,
    fail_on: Severity | None,
    *,
    on_grants: bool,
    lists_notes: bool = False,
    counts_rules: bool = False,
) -> bool:
    """Prints the findings and the grants, and returns whether they fail."""
    prefixes = path_prefixes(project, form)
    if not project.sources and not checkups[0].entry_count:
        tell(f"Found no skill, command or agent to check in {project.root}.")
    every = tuple(selection.of(finding for checkup in checkups for finding in checkup.findings))
    findings = _new_in(changes, every, selection) if changes else every
    least = fail_on or project.options.fail_on or "error"
    if counts_rules:
        click.echo(statistics(findings, form))
    elif form == "text":
        click.echo(as_text(findings, prefixes, lists_notes=lists_notes or least == "info"))
    else:
        click.echo(FORMATS[form](findings, prefixes))
    if changes and on_grants and changes.grants:
        from catalog_plugin.diff.wording import grant_lines  # Plain `check` never pays for a comparison.

        for line in grant_lines(changes, prefixes, for_github=form == "github"):
            click.echo(line, err=form in ("json", "sarif"))
        return True
    return bool(at_or_above(findings, least))


def path_prefixes(project: Project, form: str) -> dict[str, str]:
    """A terminal opens paths from where it stands; GitHub needs them from the top of the repository."""
    origin = Path.cwd().resolve() if form == "text" else git.top_level(project.root)
    return {part.name: _prefix(origin, part) for part in project.parts}


def _prefix(origin: Path | None, part: Project) -> str:
    """Even a source that lies outside needs one, or its paths would pass for another's."""
    is_run_from_within = origin is not None and origin.is_relative_to(part.root)
    if not part.name and not is_run_from_within:
        return git.prefix_from(origin, part.root)
    try:
        path = Path(os.path.relpath(part.root, origin)).as_posix()
    except ValueError:  # on another drive
        path = part.root.as_posix()
    return "" if path == "." else f"{path}/"


def _new_in(changes: "Changes", every: tuple[Finding, ...], selection: Selection) -> tuple[Finding, ...]:
    tell(*changes.gaps)
    new = list(selection.of(changes.new_findings))
    if (old := len(every) - len(new)) > 0:
        others = ", or that lie in a source that is not compared" if changes.not_compared else ""
        tell(f"Not shown: {counted(old, 'finding')} that {changes.base} already had{others}.")
    return tuple(sorted(new, key=lambda found: (found.repository, found.path, found.line)))


def _rule_names(context: click.Context, option: click.Parameter, lists: Sequence[str]) -> frozenset[str]:
    names = [name for written in lists for name in written.replace(",", " ").split()]
    if lists and not names:
        raise click.BadParameter("it names no rule.")
    check_rule_names(option.opts[0], names)
    return frozenset(names)


def _unsilenced(project: Project, rules: frozenset[str]) -> Project:
    ignore = tuple(name for name in project.options.ignore if name not in rules)
    sources = tuple(_unsilenced(source, rules) for source in project.sources)
    return replace(project, options=replace(project.options, ignore=ignore), sources=sources)


@click.command("check")
@paths_argument
@format_option
@fail_on_option
@click.option("--base", metavar="REF", help="Report only the findings that are new since this git ref.")
@click.option(
    "--fail-on-grants",
    is_flag=True,
    help="With --base, also fail if something newly runs without asking or is newly pre-approved.",
)
@click.option("--fix", is_flag=True, help="Make the safe edits, then report what is left.")
@click.option(
    "--diff", is_flag=True, help="Print those edits as a patch instead, and exit 1 if there are any."
)
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff, include the unsafe edits.")
@click.option("--notes", is_flag=True, help="List the notes, which text otherwise only counts.")
@click.option(
    "--select", metavar="RULES", multiple=True, callback=_rule_names, help="Report and fix only these rules."
)
@click.option("--ignore", metavar="RULES", multiple=True, callback=_rule_names, help="Leave these rules out.")
@click.option("--statistics", "counts_rules", is_flag=True, help="Print how many findings each rule has.")
@pass_choice
def check_command(
    choice: Choice,
    paths: Sequence[Path],
    form: str,
    fail_on: Severity | None,
    base: str | None,
    fail_on_grants: bool,
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
    notes: bool,
    select: frozenset[str],
    ignore: frozenset[str],
    counts_rules: bool,
) -> None:
    """Report what will not work as written. Exits 0 if clean, 1 on findings, 2 if it could not run.

    PATH is the repository's folder, or files or a skill's folder in it to report on.
    RULES are names, with commas between them.
    """
    if counts_rules and form not in ("text", "json"):
        raise click.UsageError("--statistics prints text or json.")
    if fail_on_grants and base is None:
        raise click.UsageError("--fail-on-grants needs --base, to know what is new.")
    if unsafe_fixes and not (fix or diff):
        raise click.UsageError("--unsafe-fixes needs --diff to show the edits, or --fix to make them.")
    project = _unsilenced(choice.project, select)
    keys, rules = keys_of(paths, project), (select or frozenset(RULE_NAMES)) - ignore
    selection = Selection(rules, tuple(keys.values()) or None, project.options.severity)
    if fix or diff:
        has_edits = _fix_files(project, selection, base, form, saves=not diff, unsafe=unsafe_fixes)
        if diff:
            raise click.exceptions.Exit(int(has_edits))
    catalog, changes = (None, None) if base is None else pipeline.load_changes(project, base)
    checkups = catalog.parts if catalog else pipeline.load_checkups(project)
    tell(*scan_notes(checkups))
    if keys and not tell_of_unread(keys, checkups) and form == "text" and not fail_on_grants:
        return  # "No findings" would say that all is well.
    if gate_fails(
        project,
        checkups,
        changes,
        selection,
        form,
        fail_on,
        on_grants=fail_on_grants,
        lists_notes=notes or bool(select),
        counts_rules=counts_rules,
    ):
        raise click.exceptions.Exit(1)


def _fix_files(
    project: Project, selection: Selection, base: str | None, form: str, *, saves: bool, unsafe: bool
) -> bool:
    """Returns whether there was anything to fix."""
    prefixes, repairs = path_prefixes(project, form), []
    is_wanted = selection.holds if base is None else _if_new(project, selection, base)
    for part in project.parts:
        if not part.root.is_relative_to(project.top or project.root):
            tell(f"Not fixed: the source {part.name}, which lies outside this repository. Run --fix there.")
            continue
        repairs.append(pipeline.fix(project, part.name, is_wanted, saves=saves, unsafe=unsafe))
        for line in () if saves else patch(repairs[-1], prefixes[part.name]):
            click.echo(line.encode())  # As bytes, so that each line keeps its end on Windows too.
    tell(*repair_lines(repairs, prefixes, is_saved=saves, unsafe=unsafe))
    return any(repair.files for repair in repairs)


def _if_new(project: Project, selection: Selection, base: str) -> Callable[[Finding], bool]:
    _, changes = pipeline.load_changes(project, base)
    new = {(found.key, found.rule, found.subject) for found in flattened(changes.new_findings)}
    return lambda found: selection.holds(found) and (found.key, found.rule, found.subject) in new
