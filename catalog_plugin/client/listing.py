"""The line that each skill and agent adds to every conversation."""

from catalog_plugin.client import claude_code, fields
from catalog_plugin.model import Listed, Registration, Settings, Source, ToolSet
from catalog_plugin.scan.naming import Named
from catalog_plugin.tokens import TokenCounter


def fallback_description(body: str) -> str:
    line = body.lstrip().partition("\n")[0].strip()
    unmarked = line.lstrip("#")
    line = unmarked.strip() if unmarked[:1].isspace() else line
    most = claude_code.FALLBACK_DESCRIPTION_CHARACTERS
    return line if len(line) <= most else line[: most - 3] + "..."


def full_text(source: Source) -> str:
    """Before the cap."""
    description = fields.text(source.fields.get("description")) or fallback_description(source.body)
    parts = (description or claude_code.EMPTY_DESCRIPTION, fields.text(source.fields.get("when_to_use")))
    return " - ".join(filter(None, parts)).replace("\n", " ")


def text_cap(settings: Settings) -> int:
    return settings.description_characters or claude_code.LISTING_TEXT_CHARACTERS


def line(name: str, text: str) -> str:
    """As it is sent."""
    return f"- {name}: {text.replace('<', '&lt;').replace('>', '&gt;')}" if text else f"- {name}"


def agent_line(name: str, description: str, tools: ToolSet) -> str:
    return f"- {name}: {description} (Tools: {', '.join(tools.only) if tools.only else 'All tools'})"


def override(registration: Registration, settings: Settings) -> str | None:
    return settings.overrides.get(registration.name) if registration.scope in ("project", "nested") else None


def listed_lines(
    file: Named, settings: Settings, count: TokenCounter
) -> tuple[tuple[Listed, ...], str | None]:
    """The file's lines, or why it has none."""
    if file.not_loaded_because:
        return (), "Claude Code does not load it"
    text, cap = full_text(file.source), text_cap(settings)
    text = text if len(text) <= cap else text[: cap - 1] + "…"
    lines, reasons = [], []
    for registration in file.registrations or (Registration("library", file.name),):
        if reason := _unlisted_because(file, registration, settings):
            reasons.append(reason)
        else:
            shown = "" if override(registration, settings) == "name-only" else text
            lines.append(Listed(registration, shown, count(line(registration.name, shown))))
    return tuple(lines), None if lines else reasons[0]


def _unlisted_because(file: Named, registration: Registration, settings: Settings) -> str | None:
    read = file.source.fields
    if fields.boolean(read, "disable-model-invocation", default=False):
        return "`disable-model-invocation` is on"
    if (state := override(registration, settings)) in ("off", "user-invocable-only"):
        return f"`skillOverrides` sets it to `{state}`"
    if registration.plugin and not fields.text(read.get("description")):
        return "it is in a plugin and has no description"
    if file.kind == "skill" and fields.words(read.get("paths")):
        return "`paths` holds it back until Claude touches a matching file"
    return None
