"""Descriptions that the listing's budget cuts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from catalog_plugin.analysis import budget
from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.model import Plugin, Problem, Profile, Settings, stated
from catalog_plugin.model.findings import Value
from catalog_plugin.scan.tree import join
from catalog_plugin.support.words import counted


def cut_descriptions(
    skills: Sequence[Profile], plugins: Sequence[Plugin], settings: Settings, options: Options
) -> Iterator[Problem]:
    """A warning needs a set-up that somebody surely has: the project alone, or one plugin alone."""
    window, tokenizer = options.context_window, options.tokenizer
    lines = [line for line in budget.budget_lines(skills, plugins) if line.scope in ("project", "plugin")]
    by_group = defaultdict(list)
    for line in lines:
        by_group[line.group].append(line)

    def fit_and_fix(chosen: Sequence[budget.BudgetLine]) -> tuple[budget.Fit, str, dict[str, Value]]:
        most = budget.budget_characters(settings, window, tokenizer)
        fit = budget.admit(chosen, {line.group for line in chosen}, most)
        key, value = budget.setting_for(fit.wanted, settings, window, tokenizer)
        fix = f"Set `{{setting}}` to {{value}} in `{claude_code.SETTINGS_FILE}`"
        can_shorten = fit.wanted - most < sum(line.text_characters for line in chosen) / 2
        fix += ", or take {excess:,} characters out of the descriptions." if can_shorten else "."
        figures = {"wanted": fit.wanted, "budget": fit.budget, "excess": fit.wanted - most}
        return fit, fix, {"setting": key, "value": value, **figures}

    warned = set()
    for group in sorted(by_group):
        fit, fix, data = fit_and_fix(by_group[group])
        where = (
            "this project's skills alone"
            if by_group[group][0].scope == "project"
            else "its plugin alone installed"
        )
        for line in fit.cut:
            message = (
                "The description of `{name}` is cut from the listing, so Claude sees only its name. "
                f"With {where}, the listing wants {{wanted:,}} characters and may have {{budget:,}}."
            )
            if line.skill.path not in warned:
                at = line.skill.source.line_of("description")
                yield stated("description-cut", line.skill.path, at, message, fix, name=line.name, **data)
            warned.add(line.skill.path)
    fit, fix, data = fit_and_fix(lines)
    if more := [line for line in fit.cut if line.skill.path not in warned]:
        plugin = next(plugin for plugin in plugins if plugin.root is not None and plugin.installs)
        path = (
            join(plugin.marketplace_root, claude_code.MARKETPLACE_MANIFEST)
            if plugin.install_id
            else plugin.manifest
        )
        message = (
            f"With every plugin installed, the listing cuts {counted(len(fit.cut), 'description')}, "
            "such as that of `{name}`. The budget page names them."
        )
        yield stated(
            "listing-over-budget", path, 1, message, fix, name=more[0].name, cut=len(fit.cut), **data
        )
