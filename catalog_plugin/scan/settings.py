"""What the repository's `.claude/settings.json` says about the skill listing."""

from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import Problem, Settings
from catalog_plugin.scan.ignoring import Ignoring
from catalog_plugin.scan.json_file import read_json
from catalog_plugin.scan.tree import Tree

_MOST_CHARACTERS = 10**9


def read_settings(tree: Tree, ignoring: Ignoring, problems: list[Problem]) -> Settings:
    file = read_json(tree, ignoring, claude_code.SETTINGS_FILE, "invalid-settings", problems)
    if file is None or not file.usable:
        return Settings()

    def reject(key: str, expected: str) -> None:
        message = f"`{key}` has a value that Claude Code cannot use."
        problems.append(
            Problem(
                "invalid-settings", file.path, file.line_of(key), message, f"Use {expected}.", subject=key
            )
        )

    def number(key: str, value: object, most: int) -> float | None:
        if isinstance(value, float) and 0 < value <= most:
            return value
        if value is not None:
            reject(key, f"a number above 0, at most {most:,}")
        return None

    overrides = {}
    for name, state in fields.mapping(file.data.get("skillOverrides")).items():
        if state in claude_code.SKILL_OVERRIDES:
            overrides[name] = str(state)
        else:
            reject(name, "one of " + ", ".join(f"`{known}`" for known in claude_code.SKILL_OVERRIDES))
    fixed = fields.mapping(file.data.get("env")).get(claude_code.BUDGET_VARIABLE)
    if isinstance(fixed, str) and fixed.isdecimal():
        fixed = float(fixed)
    budget = number(claude_code.BUDGET_VARIABLE, fixed, _MOST_CHARACTERS)
    cap = number(claude_code.TEXT_CAP_SETTING, file.data.get(claude_code.TEXT_CAP_SETTING), _MOST_CHARACTERS)
    return Settings(
        overrides,
        number(claude_code.FRACTION_SETTING, file.data.get(claude_code.FRACTION_SETTING), 1),
        int(budget) if budget else None,
        int(cap) if cap else None,
    )
