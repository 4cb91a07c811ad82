"""The catalog for people at a terminal."""

from catalog_plugin.client import claude_code
from catalog_plugin.model import Catalog
from catalog_plugin.report.terminal import table
from catalog_plugin.support.words import MODE_LABELS, counted

_PROJECT = claude_code.PROJECT_FOLDER
PLACES_SEARCHED = (
    f"`{_PROJECT}/skills/`, `{_PROJECT}/commands/` and `{_PROJECT}/agents/`, at any depth",
    f"plugins named by `{claude_code.PLUGIN_MANIFEST}` or `{claude_code.MARKETPLACE_MANIFEST}`",
    "`agents/` at the top, and `commands/` beside `skills/`",
    f"any other `{claude_code.SKILL_FILE}`",
)


def catalog_table(catalog: Catalog) -> str:
    parts = []
    if catalog.skills:
        header = ("SKILL", "SCOPE", "MODE", "AGENT", "FORK", "ALWAYS ON", "ON INVOKE", "ON DEMAND")
        rows: list[tuple[str | int, ...]] = [
            (
                skill.label,
                "not loaded" if skill.not_loaded_because else skill.scope,
                MODE_LABELS[skill.execution.style],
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
