"""Descriptions that the listing's budget cuts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from catalog_plugin.analysis import budget
from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.model import Plugin, Problem, Settings, Skill
from catalog_plugin.scan.tree import join
from catalog_plugin.support.words import counted


def cut_descriptions(
    skills: Sequence[Skill], plugins: Sequence[Plugin], settings: Settings, options: Options
) -> Iterator[Problem]:
    """A warning needs a set-up that somebody surely has: the project alone, or one plugin alone."""
    window, tokenizer = options.context_window, options.tokenizer
    lines = [line for line in budget.budget_lines(skills, plugins) if line.scope in ("project", "plugin")]
    by_group = defaultdict(list)
    for line in lines:
        by_group[line.group].append(line)

    def fit_and_fix(chosen: Sequence[budget.BudgetLine]) -> tuple[budget.Fit, str]:
        most = budget.budget_characters(settings, window, tokenizer)
        fit = budget.admit(chosen, {line.group for line in chosen}, most)
        key, value = budget.setting_for(fit.wanted, settings, window, tokenizer)
        fix = f"Set `{key}` to {value} in `{claude_code.SETTINGS_FILE}`"
        can_shorten = fit.wanted - most < sum(line.text_characters for line in chosen) / 2
        return (
            fit,
            f"{fix}, or take {fit.wanted - most:,} characters out of the descriptions."
            if can_shorten
            else f"{fix}.",
        )

    warned = set()
    for group in sorted(by_group):
        fit, fix = fit_and_fix(by_group[group])
        where = (
            "this project's skills alone"
            if by_group[group][0].scope == "project"
            else "its plugin alone installed"
        )
        for line in fit.cut:
            message = (
                f"The description of `{line.name}` is cut from the listing, "
                "so Claude sees only its name. With "
                f"{where}, the listing wants {fit.wanted:,} characters and may have {fit.budget:,}."
            )
            if line.skill.path not in warned:
                yield Problem(
                    "description-cut", line.skill.path, line.skill.source.line_of("description"), message, fix
                )
            warned.add(line.skill.path)
    fit, fix = fit_and_fix(lines)
    if more := [line for line in fit.cut if line.skill.path not in warned]:
        plugin = next(plugin for plugin in plugins if plugin.root is not None and plugin.installs)
        path = (
            join(plugin.marketplace_root, claude_code.MARKETPLACE_MANIFEST)
            if plugin.install_id
            else plugin.manifest
        )
        message = (
            f"With every plugin installed, the listing cuts {counted(len(fit.cut), 'description')}, "
            f"such as that of `{more[0].name}`. The budget page names them."
        )
        yield Problem("listing-over-budget", path, 1, message, fix)
