"""Descriptions that the listing's budget cuts, and those that ask to be chosen by the same phrase."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from catalog_plugin.analysis import budget
from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.findings import Problem, Value, stated
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.words import counted
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import join

_QUOTED = re.compile(
    r'"[^"]{2,80}"|“[^”]{2,80}”|「[^」]{2,80}」|«[^»]{2,80}»'
    r"|(?<!\w)'\w(?:[^']|'(?=\w)){1,80}?'(?!\w)"
)
# What is quoted ends no sentence, unless a full stop closes the quotation.
_SENTENCE = re.compile(rf"""(?:{_QUOTED.pattern}|.)+?(?:[.!?;]\s|[。；]|(?<=\.["”」»'])|$)""", re.DOTALL)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:not (?:use|trigger|activate|invoke|for|when|on)|never"
    r"|don't|avoid|instead|see|unlike|rather than|except)\b"
    r"|使用しない|不要|не использ",
    re.IGNORECASE,
)
_MOST_NAMED = 5


def phrases_in(text: str) -> Iterator[str]:
    """Yields the quoted phrases, but not those of a sentence that sends the request elsewhere."""
    for sentence in _SENTENCE.findall(text) if _QUOTED.search(text) else ():
        if not _POINTS_ELSEWHERE.search(_QUOTED.sub("\0", sentence)):
            quoted = (" ".join(found[1:-1].casefold().split()) for found in _QUOTED.findall(sentence))
            yield from (phrase.strip(".,;:!?、。 ") for phrase in quoted if any(map(str.isalpha, phrase)))


def shared_triggers(skills: Iterable[Skill]) -> Iterator[Problem]:
    # The listed skills of the project and of its plugins can all be installed at once.
    claims: dict[str, dict[str, Skill]] = defaultdict(dict)
    for skill in skills:
        if skill.listing and skill.scope in ("project", "plugin") and not skill.deprecation:
            for phrase in phrases_in(skill.listing):
                # Skills that are described in the very same words have a note of their own.
                claims[phrase].setdefault(skill.listing, skill)
    for phrase, by_listing in claims.items():
        # Plugins of one name are installed instead of each other.
        rivals = {skill.label: skill for skill in by_listing.values()}
        message = "{count} skills ask to be chosen for “{subject}”, so Claude may take any of them: `{names}`"
        message += " and others." if len(rivals) > _MOST_NAMED else "."
        fix = "Keep the phrase in one description, or say in each when it applies."
        names = tuple(rivals)[:_MOST_NAMED]
        for skill in rivals.values() if len(rivals) > 1 else ():
            at = skill.source.line_of("description")
            problem = stated(
                "shared-trigger", skill.path, at, message, fix, phrase, count=len(rivals), names=names
            )
            yield replace(problem, cause=("", 0, problem.rule, phrase))


def cut_descriptions(
    skills: Sequence[Skill], plugins: Sequence[Plugin], scan: Scan, options: Options
) -> Iterator[Problem]:
    # A warning needs a set-up that somebody surely has: the project alone, or one plugin alone.
    settings, window, tokenizer = scan.settings, options.context_window, options.tokenizer
    lines = [
        line
        for line in budget.budget_lines(skills, plugins)
        if line.registration.scope in ("project", "plugin")
    ]

    def fit_and_fix(chosen: Sequence[budget.BudgetLine]) -> tuple[budget.Admission, str, dict[str, Value]]:
        most = budget.budget_characters(settings, window, tokenizer)
        fit = budget.admit(chosen, {line.group for line in chosen}, most)
        key, value = budget.setting_for(fit.wanted, settings, window, tokenizer)
        place = " under `env`" if key == claude_code.BUDGET_VARIABLE else ""
        fix = f"Set `{{setting}}` to {{value}}{place} in `{claude_code.SETTINGS_FILE}`"
        if any(line.registration.scope == "plugin" for line in chosen):
            fix += ", here and in each project that installs as much"
        if fit.wanted - most < sum(line.text_characters for line in chosen) / 2:
            fix += ", or take {excess:,} characters out of the descriptions and `when_to_use`"
        fix += "."
        if scan.ignoring.is_ignored(claude_code.SETTINGS_FILE):
            fix += (
                " Git ignores that file, so neither your team nor this check reads it: "
                f"run `git add -f {claude_code.SETTINGS_FILE}`."
            )
        figures = {"wanted": fit.wanted, "budget": fit.budget, "excess": fit.wanted - most}
        return fit, fix, {"setting": key, "value": value, **figures}

    warned: dict[str, Problem] = {}
    for group, in_group in sorted(grouped((line.group, line) for line in lines).items()):
        fit, fix, data = fit_and_fix(in_group)
        where = (
            "this project's skills alone"
            if in_group[0].registration.scope == "project"
            else "its plugin alone installed"
        )
        message = (
            "The description of `{name}` is cut from the listing, so Claude sees only its name. "
            f"With {where}, the listing wants {{wanted:,}} characters and may have {{budget:,}}."
        )
        for line in fit.cut:
            at = line.skill.source.line_of("description")
            problem = stated(
                "description-cut", line.skill.path, at, message, fix, name=line.registration.name, **data
            )
            warned.setdefault(problem.path, replace(problem, cause=("", 0, problem.rule, group)))
    yield from warned.values()
    fit, fix, data = fit_and_fix(lines)
    if more := [line for line in fit.cut if line.skill.path not in warned]:
        plugin = next(plugin for plugin in plugins if plugin.root is not None and plugin.installs)
        marketplace = join(plugin.marketplace_root, claude_code.MARKETPLACE_MANIFEST)
        path = marketplace if plugin.install_id else plugin.manifest
        message = (
            f"With every plugin installed, the listing cuts {counted(len(fit.cut), 'description')}, "
            "such as that of `{name}`. The budget page names them."
        )
        yield stated("listing-over-budget", path, 1, message, fix, name=more[0].registration.name, **data)
