"""All that is always on, with what each part costs and what would lower that. budget.js repeats the sums."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, product
from typing import Literal, NamedTuple

from catalog_plugin.analysis import addresses, budget
from catalog_plugin.analysis.savings import INSTRUCTION_TOKENS, SHORT_DESCRIPTION_TOKENS
from catalog_plugin.claude import claude_code, listing
from catalog_plugin.claude.frontmatter import edited
from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.catalog import Instruction
from catalog_plugin.core.entries import Agent, Registration, Scope, Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.messages import say
from catalog_plugin.core.options import Options
from catalog_plugin.core.plugins import Plugin
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.words import rounded
from catalog_plugin.site.views import View

# In tokens. A shorter text is not worth an edit.
_LEAST_DESCRIPTION, _LEAST_FILE = 40, 300


class Remedy(NamedTuple):
    kind: Literal["description", "when_to_use", "review", "file", "close", "paths", "import"]
    size: int = 0
    """What is left of the row's text. With 0 the whole row goes."""
    value: int | str = ""
    """What its sentence names."""


@dataclass(frozen=True, eq=False)
class Row:
    """A line of the listing, an agent's line, or an instruction file."""

    name: str
    key: str
    page: str
    group: str
    fixed_tokens: int
    """What stays when its text is cut: a name, and an agent's tools."""
    text_tokens: int
    size: int
    """Of its text: a description's characters, or a file's tokens."""
    remedies: list[Remedy]
    entry: Skill | Agent | None = None
    line: budget.BudgetLine | None = None


class Group(NamedTuple):
    """What is installed as one: a plugin, or a scope of a repository."""

    label: str
    only_in: str
    """The repository in which one must work to have it."""
    tokens: int
    """With nothing else installed."""


class BudgetView:
    def __init__(self, view: View, options: Options) -> None:
        self._view, self._options = view, options
        self.catalog = catalog = view.catalog
        self._count = TokenCounter(options.tokenizer, options.exact)
        self._reviewed = {
            saving.key: saving.edit for saving in catalog.savings if saving.kind == "description"
        }
        self.workplaces = budget.workplaces(catalog, options)
        self.workplace = self.workplaces[0]
        """The one that pages start with."""
        self.fit, self.default_groups = self.workplace.fit, self.workplace.groups
        self.cut_now = Counter(line.group for line in self.fit.cut)
        self.cut_in = grouped(
            (key, place.catalog.repository)
            for place in self.workplaces
            for key in {line.skill.key for line in place.fit.cut}
        )
        """The repositories in which each skill's description is cut."""
        self.windows = sorted({*claude_code.CONTEXT_WINDOWS, options.context_window})
        self._tokens_by_key = cache(self._count_by_key)  # Most owners have the same things installed.

    @cached_property
    def rows(self) -> list[Row]:
        """Of all that can be installed. The skills come first, in the order of admission."""
        files = (
            _file_row(file, part.repository)
            for part in self.catalog.parts
            for file in part.instructions
            if file.at_start
        )
        return [*map(self._skill_row, self.workplace.lines), *self._agent_rows(), *files]

    @cached_property
    def ranking(self) -> list[tuple[Row, int, int]]:
        """The rows of the first workplace, the heaviest first, each with its tokens and the running total."""
        costs = _tokens_kept([row for row in self.rows if row.group in self.default_groups], self.fit.budget)
        rows = sorted(costs, key=lambda row: -costs[row])
        totals = accumulate(costs[row] for row in rows)
        return [(row, costs[row], total) for row, total in zip(rows, totals, strict=True)]

    @property
    def total(self) -> int:
        """The tokens that are always on in the first workplace. A line that is cut counts as its name."""
        return sum(tokens for _, tokens, _ in self.ranking)

    @cached_property
    def numbers(self) -> dict[Row, tuple[object, ...]]:
        """Each row as data for budget.js."""
        return {
            row: (
                *(position, row.group, row.key, row.fixed_tokens, row.text_tokens, row.size),
                row.line.name_characters if row.line else 0,
                row.line.uncapped_characters if row.line and row.line.registration.scope == "plugin" else 0,
                row.entry.usage.runs if row.entry and row.entry.usage else 0,
            )
            for position, row in enumerate(self.rows)
        }

    def _skill_row(self, line: budget.BudgetLine) -> Row:
        skill, name_tokens = line.skill, self._count(listing.line(line.label, ""))
        text_tokens = line.tokens - name_tokens
        remedies = list(self._shortenings(skill, line.text_characters, text_tokens))
        if self.may_be_closed(skill):
            remedies.append(Remedy("close"))
        sizes = name_tokens, text_tokens, line.text_characters
        return Row(line.registration.name, skill.key, skill.page, line.group, *sizes, remedies, skill, line)

    def _agent_rows(self) -> Iterator[Row]:
        group_of = budget.grouping(self.catalog.plugins)
        for agent in (agent for agent in self.catalog.agents if not agent.not_loaded_because):
            text = agent.source.effect.description
            text_tokens = self._count(text)
            sizes = agent.always_on_if_loaded - text_tokens, text_tokens, len(text)
            remedies = list(self._shortenings(agent, len(text), text_tokens))
            for name in agent.registrations or (Registration("library", agent.name),):
                group = group_of(name, agent.repository)
                yield Row(name.name, agent.key, agent.page, group, *sizes, remedies, agent)

    def _shortenings(self, entry: Skill | Agent, size: int, tokens: int) -> Iterator[Remedy]:
        read = entry.source.effect
        if entry.key in self._reviewed:
            text = listing.full_text(edited(entry.source, self._reviewed[entry.key]))
            yield Remedy("review", listing.characters("", text) - listing.characters("", ""))
        elif read.description and tokens >= _LEAST_DESCRIPTION:
            aim = rounded(size * min(tokens // 2, SHORT_DESCRIPTION_TOKENS) // tokens)
            if read.when_to_use and entry.kind != "agent":
                yield Remedy("when_to_use", aim + len(": ") + len(" - "), aim)
            else:
                yield Remedy("description", aim + len(": "), aim)

    def may_be_closed(self, skill: Skill) -> bool:
        """Whether `disable-model-invocation` would be read, and break nothing that is known here."""
        is_named = skill.key in self.catalog.mentions_of or skill.key in self._view.preloaded_by
        is_chosen = skill.fork.reason == "reference" or bool(skill.usage and skill.usage.chosen)
        return skill.user_invocable and not (is_named or is_chosen or skill.source.lost_frontmatter)

    @cached_property
    def groups(self) -> dict[str, Group]:
        """By name, the heaviest first."""
        homes = {budget.plugin_group(plugin): (plugin.label, "") for plugin in self.catalog.plugins}
        for part in self.catalog.parts:
            homes |= _scopes_of(part.repository)
        groups = {
            name: Group(*homes[name], sum(_tokens_kept(rows, self.fit.budget).values()))
            for name, rows in grouped((row.group, row) for row in self.rows).items()
        }
        return dict(sorted(groups.items(), key=lambda item: (-item[1].tokens, item[0])))

    def always_on_of(self, plugin: Plugin) -> int:
        group = self.groups.get(budget.plugin_group(plugin))
        return group.tokens if group else 0

    def share_of(self, entries: Sequence[Skill | Agent]) -> int:
        """Returns their part of the total with their plugins installed, in the workplace where it is most."""
        plugins = {
            budget.plugin_group(plugin) for entry in entries for plugin in self._view.plugins_of(entry)
        }
        setups = {(frozenset(place.groups | plugins), place.fit.budget) for place in self.workplaces}
        keys = {entry.key for entry in entries}
        return max(sum(sum(self._tokens_by_key(*setup)[key]) for key in keys) for setup in setups)

    def _count_by_key(self, groups: frozenset[str], most: int) -> Mapping[str, list[int]]:
        kept = _tokens_kept([row for row in self.rows if row.group in groups], most)
        return grouped((row.key, tokens) for row, tokens in kept.items())

    @cached_property
    def named_in(self) -> dict[str, list[str]]:
        """By each plugin's group, the other plugins and files that mention, preload or fork into it."""
        view, found = self._view, defaultdict(set)
        for entry in self.catalog.entries:
            users = (
                *view.preloaded_by.get(entry.key, ()),
                *view.forking_into.get(entry.key, ()),
                *self.catalog.mentions_of.get(entry.key, ()),
            )
            for plugin, user in product(view.plugins_of(entry), users):
                if plugin.id not in user.plugin_ids:
                    home = user.plugin_ids[0].name if user.plugin_ids else key_of(user.repository, user.path)
                    found[budget.plugin_group(plugin)].add(home)
        return {group: sorted(homes) for group, homes in found.items()}

    @property
    def setting(self) -> str:
        """The line of the settings with which every description fits."""
        options, settings = self._options, self.workplace.catalog.settings
        key, value = budget.setting_for(self.fit.wanted, settings, options.context_window, options.tokenizer)
        return f'"env": {{"{key}": {value}}}' if settings.budget_characters else f'"{key}": {value}'

    def described(self, place: budget.Workplace) -> dict[str, object]:
        """Returns the place as data for budget.js."""
        settings, tokenizer = place.catalog.settings, self._options.tokenizer
        return {
            "ticked": sorted(place.groups) if place.names_plugins else None,
            "budgets": {size: budget.budget_characters(settings, size, tokenizer) for size in self.windows},
            "variable": claude_code.BUDGET_VARIABLE if settings.budget_characters else None,
            "longest": budget.longest_text(settings),
        }


def _tokens_kept(rows: list[Row], most: int) -> dict[Row, int]:
    """Returns what each costs if just these are installed, and the listing may take `most` characters."""
    fit = budget.admit((row.line for row in rows if row.line), {row.group for row in rows}, most)
    cut = {(line.registration.name, line.skill.key) for line in fit.cut}
    return {row: row.fixed_tokens + (0 if (row.name, row.key) in cut else row.text_tokens) for row in rows}


def _file_row(file: Instruction, repository: str) -> Row:
    aim = rounded(min(file.tokens // 2, INSTRUCTION_TOKENS))
    remedies = [Remedy("file", aim, aim)] if file.tokens >= _LEAST_FILE else []
    # An imported AGENTS.md is the project's main instruction file, which every task needs.
    if file.imported_by and file.path not in claude_code.FALLBACK_MEMORY_FILES:
        remedies.append(Remedy("import", value=file.imported_by))
    elif file.path.startswith(f"{claude_code.RULES_FOLDER}/"):
        remedies.append(Remedy("paths"))
    key, page = key_of(repository, file.path), addresses.below(repository, addresses.PROJECT_PAGE)
    return Row(
        key, key, page, budget.scope_group("project", repository), 0, file.tokens, file.tokens, remedies
    )


def _scopes_of(name: str) -> Mapping[str, tuple[str, str]]:
    """Returns the label and the `only_in` of each group of this repository that is no plugin."""
    labels: dict[Scope, str] = {
        "project": say("The project {name}", name=name) if name else say("This project"),
        "nested": say("Nested projects in {name}", name=name) if name else say("Nested projects"),
        "library": say("The library of {name}, once copied", name=name)
        if name
        else say("The library, once copied"),
    }
    return {
        budget.scope_group(scope, name): (label, "" if scope == "library" else name)
        for scope, label in labels.items()
    }
