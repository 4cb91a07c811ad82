"""Which descriptions fit the listing's budget in each repository. budget.js repeats `admit` in the page."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from catalog_plugin.claude import claude_code, listing
from catalog_plugin.core.catalog import Catalog, Settings
from catalog_plugin.core.entries import Listed, Registration, Scope, Skill, Tokenizer
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Plugin


@dataclass(frozen=True)
class BudgetLine(Listed):
    skill: Skill
    group: str
    """A plugin's, or a scope's in a repository. It names a tick box in the budget page's address."""
    name_characters: int


@dataclass(frozen=True)
class Admission:
    budget: int
    wanted: int
    """Characters that the listing would take uncut."""
    kept: tuple[BudgetLine, ...]
    cut: tuple[BudgetLine, ...]


def plugin_group(plugin: Plugin) -> str:
    return f"plugin:{plugin.label}"


def scope_group(scope: Scope, repository: str) -> str:
    return f"{scope}:{repository}" if repository else scope


def grouping(plugins: Iterable[Plugin]) -> Callable[[Registration, str], str]:
    """Returns a function that finds the group from a name and its entry's repository."""
    groups = {plugin.id: plugin_group(plugin) for plugin in plugins}
    return lambda name, repository: (
        groups[name.plugin_id] if name.plugin_id else scope_group(name.scope, repository)
    )


def budget_characters(settings: Settings, window: int, tokenizer: Tokenizer) -> int:
    per_token = claude_code.BUDGET_CHARACTERS_PER_TOKEN[tokenizer]
    fraction = settings.budget_fraction or claude_code.BUDGET_FRACTION
    return settings.budget_characters or math.floor(window * per_token * fraction + 1e-6)


def setting_for(characters: int, settings: Settings, window: int, tokenizer: Tokenizer) -> tuple[str, str]:
    """Returns the key and the value that make the budget so large."""
    if settings.budget_characters:
        return claude_code.BUDGET_VARIABLE, f'"{characters}"'
    thousandths = math.ceil(characters * 1000 / (window * claude_code.BUDGET_CHARACTERS_PER_TOKEN[tokenizer]))
    return claude_code.FRACTION_SETTING, f"{thousandths / 1000:g}"


def budget_lines(skills: Iterable[Skill], plugins: Iterable[Plugin]) -> list[BudgetLine]:
    """Returns the lines in the order of admission: a new user's, by name."""
    group_of = grouping(plugins)
    lines = (
        BudgetLine(
            **vars(listed),
            skill=skill,
            group=group_of(listed.registration, skill.repository),
            name_characters=listing.characters(listed.label, "") + 1,
        )
        for skill in skills
        for listed in skill.listed
    )
    return sorted(
        lines, key=lambda line: (line.registration.name.casefold(), line.registration.name, line.skill.path)
    )


def default_groups(lines: Iterable[BudgetLine]) -> set[str]:
    """Returns the project and every plugin; failing those, whatever there is."""
    scopes = {line.group: line.registration.scope for line in lines}
    return {group for group, scope in scopes.items() if scope in ("project", "plugin")} or set(scopes)


def admit(lines: Iterable[BudgetLine], groups: Collection[str], budget: int) -> Admission:
    chosen = [line for line in lines if line.group in groups]
    fixed = claude_code.BUNDLED_LISTING_CHARACTERS + sum(line.name_characters for line in chosen)
    room = budget - fixed
    kept, cut = [], []
    for line in chosen:
        if line.text_characters > max(room, 0):
            cut.append(line)
        elif line.text_characters:
            room -= line.text_characters
            kept.append(line)
    return Admission(budget, fixed + sum(line.text_characters for line in chosen), tuple(kept), tuple(cut))


@dataclass(frozen=True)
class Workplace:
    catalog: Catalog
    """The repository's own."""
    groups: set[str]
    """What is installed there, as far as the files say."""
    names_plugins: bool
    """Whether its settings choose among the plugins."""
    lines: list[BudgetLine]
    """All of the catalog's, with the plugins' descriptions capped as its settings say."""
    fit: Admission


def workplaces(catalog: Catalog, options: Options) -> list[Workplace]:
    """Returns one for each repository, those with a project first."""
    lines = budget_lines(catalog.skills, catalog.plugins)
    places = [_workplace(part, catalog, lines, options) for part in catalog.parts]
    projects = {entry.repository for entry in catalog.entries if entry.scope == "project"}
    return sorted(places, key=lambda place: not (place.catalog.repository in projects or place.names_plugins))


def longest_text(settings: Settings) -> int:
    return listing.text_cap(settings) + len(": ")


def _workplace(part: Catalog, catalog: Catalog, lines: list[BudgetLine], options: Options) -> Workplace:
    enabled = part.settings.enabled_plugins if catalog.members else {}
    plugins = (plugin for plugin in catalog.plugins if not enabled or enabled.get(plugin.install_id or ""))
    groups = {scope_group("project", part.repository), *map(plugin_group, plugins)}
    if catalog.members:
        lines = [
            _capped(line, part.settings) if line.registration.scope == "plugin" else line for line in lines
        ]
    else:
        groups |= default_groups(lines)
    most = budget_characters(part.settings, options.context_window, options.tokenizer)
    return Workplace(part, groups, bool(enabled), lines, admit(lines, groups, most))


def _capped(line: BudgetLine, settings: Settings) -> BudgetLine:
    text = min(line.uncapped_characters, longest_text(settings))
    tokens = line.tokens * (line.name_characters + text) // (line.name_characters + line.text_characters)
    return replace(line, text_characters=text, tokens=tokens)
