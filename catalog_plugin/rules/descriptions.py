"""What Claude is told about a skill, and what that costs."""

from collections.abc import Iterator

from catalog_plugin.client import claude_code, fields, listing
from catalog_plugin.model import Problem, Skill
from catalog_plugin.rules.case import Case


def description(case: Case[Skill]) -> Iterator[Problem]:
    skill, value = case.entry, case.fields.get("description")
    if fields.text(value) or skill.source.lost_frontmatter or skill.not_loaded_because:
        return
    cause = "`description` is a list or mapping, not text" if value else "There is no `description`"
    fix = "Put it in quotes." if value else "Add a `description` that says what it does and when to use it."
    if skill.scope == "plugin" and skill.model_invocable:
        message = f"{cause}, so Claude is never told that this plugin {skill.kind} exists."
        yield case.problem("missing-description", "description", message, fix)
        return
    message = f"{cause}, so it is described by its first line: “{listing.full_text(skill.source)[:100]}”."
    is_typed = not value and (skill.kind == "command" or not skill.model_invocable)
    yield case.problem(
        "described-by-first-line" if is_typed else "missing-description", "description", message, fix
    )


def long_description(case: Case[Skill]) -> Iterator[Problem]:
    length, cap = len(listing.full_text(case.file.source)), listing.text_cap(case.scan.settings)
    if length > cap and case.entry.model_invocable:
        message = f"The listing text has {length:,} characters. Claude sees only the first {cap - 1:,}."
        yield case.problem("description-too-long", "description", message, "Move the detail into the body.")


def nobody_can_invoke(case: Case[Skill]) -> Iterator[Problem]:
    hidden = not fields.boolean(case.fields, "user-invocable", default=True)
    if hidden and fields.boolean(case.fields, "disable-model-invocation", default=False):
        message = "It is hidden from users and from Claude, and no agent can preload it."
        fix = "Remove `user-invocable` or `disable-model-invocation`."
        yield case.problem("nobody-can-invoke", "user-invocable", message, fix)


def readme(case: Case[Skill]) -> Iterator[Problem]:
    skill = case.entry
    if skill.kind == "command" and skill.registrations and skill.name.lower().rpartition(":")[2] == "readme":
        is_meant = "description" in skill.source.declared or skill.name.endswith("readme")
        if not is_meant:
            message = f"Claude Code loads this README as the command `/{skill.label}`."
            yield case.problem("readme-loaded", 1, message, "Move it out of the commands folder.")


def compaction(case: Case[Skill]) -> Iterator[Problem]:
    skill, most = case.entry, claude_code.COMPACTION_TOKENS_PER_SKILL
    if skill.execution.mode == "inline" and skill.cost.body > most:
        body = skill.source.readable_body
        line = skill.source.body_line + body.count("\n", 0, len(body) * most // skill.cost.body)
        message = (
            f"The body has about {round(skill.cost.body, -2):,} tokens. After compaction only the first "
            f"{most:,} return, to about this line."
        )
        fix = "Put what matters first, and move the rest into supporting files."
        yield case.problem("body-cut-by-compaction", line, message, fix)


def token_limits(case: Case[Skill]) -> Iterator[Problem]:
    cost = case.entry.cost
    layers = {"always_on": cost.always_on_if_loaded, "on_invoke": cost.on_invoke, "on_demand": cost.on_demand}
    for layer, most in case.options.limits.items():
        if layers[layer] > most:
            message = f"It costs {layers[layer]:,} tokens {layer.replace('_', ' ')}; the limit is {most:,}."
            at = "description" if layer == "always_on" else case.file.source.body_line
            yield case.problem("token-limit-exceeded", at, message, f"Shorten it, or raise `limits.{layer}`.")


CHECKS = (description, long_description, nobody_can_invoke, readme, compaction, token_limits)
