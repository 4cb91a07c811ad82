"""The catalog for people at a terminal."""

from catalog_plugin.model import Catalog, Execution
from catalog_plugin.report.terminal import counted, table

PLACES_SEARCHED = (
    "`.claude/skills/`, `.claude/commands/` and `.claude/agents/`, at any depth",
    "plugins named by `.claude-plugin/plugin.json` or `.claude-plugin/marketplace.json`",
    "`agents/` at the top, and `commands/` beside `skills/`",
    "any other `SKILL.md`",
)


def mode_label(execution: Execution) -> str:
    if execution.mode == "inline":
        return "inline"
    return "fork, background" if execution.background else "fork, awaited"


def catalog_table(catalog: Catalog) -> str:
    parts = []
    if catalog.skills:
        header = ("SKILL", "SCOPE", "MODE", "AGENT", "FORK", "ALWAYS ON", "ON INVOKE", "ON DEMAND")
        rows: list[tuple[str | int, ...]] = [
            (
                skill.label,
                "not loaded" if skill.not_loaded_because else skill.scope,
                mode_label(skill.execution),
                skill.execution.agent or "-",
                skill.fork.verdict + ("" if skill.fork.sure else "?"),
                *(skill.cost.always_on, skill.cost.on_invoke, skill.cost.on_demand),
            )
            for skill in catalog.skills
        ]
        parts.append(table(header, rows))
    if catalog.agents:
        rows = [
            (
                a.label,
                "not loaded" if a.not_loaded_because else a.scope,
                a.model or "-",
                a.always_on,
                a.prompt_tokens,
            )
            for a in catalog.agents
        ]
        parts.append(table(("AGENT", "SCOPE", "MODEL", "ALWAYS ON", "PROMPT"), rows))
    if remote := [(plugin.name, plugin.remote) for plugin in catalog.plugins if plugin.remote]:
        parts.append(table(("REMOTE PLUGIN", "SOURCE"), remote))
    if not catalog.entries:
        parts.append("No skills found. Looked in:\n" + "\n".join(f"  {place}" for place in PLACES_SEARCHED))
    counts = [
        (len(catalog.skills), "skill"),
        (len(catalog.agents), "agent"),
        (len(catalog.findings), "finding"),
    ]
    summary = ", ".join(counted(*count) for count in counts) + ". Costs are in tokens."
    if catalog.skipped:
        summary += f" {counted(len(catalog.skipped), 'path')} skipped (see --skipped)."
    return "\n\n".join([*parts, summary])


def skipped_table(catalog: Catalog) -> str:
    rows = [(skipped.path, skipped.reason) for skipped in catalog.skipped]
    return table(("SKIPPED", "WHY"), rows) if rows else "Nothing was skipped."
