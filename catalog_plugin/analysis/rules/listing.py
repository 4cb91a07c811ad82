"""What Claude is told about a skill, and what that costs."""

from collections.abc import Iterator

from catalog_plugin import claude_code
from catalog_plugin.analysis import listing
from catalog_plugin.analysis.rules.subject import Subject
from catalog_plugin.model import Problem, Skill
from catalog_plugin.scan import fields


def description(subject: Subject[Skill]) -> Iterator[Problem]:
    skill, value = subject.entry, subject.fields.get("description")
    if fields.text(value) or skill.source.lost_frontmatter or skill.not_loaded_because:
        return
    cause = "`description` is a list or mapping, not text" if value else "There is no `description`"
    fix = "Put it in quotes." if value else "Add a `description` that says what it does and when to use it."
    if skill.scope == "plugin" and skill.model_invocable:
        message = f"{cause}, so Claude is never told that this plugin {skill.kind} exists."
        yield subject.problem("missing-description", "description", message, fix)
        return
    message = f"{cause}, so it is described by its first line: “{listing.full_text(skill.source)[:100]}”."
    is_typed = not value and (skill.kind == "command" or not skill.model_invocable)
    yield subject.problem(
        "described-by-first-line" if is_typed else "missing-description", "description", message, fix
    )


def long_description(subject: Subject[Skill]) -> Iterator[Problem]:
    length, cap = len(listing.full_text(subject.file.source)), listing.text_cap(subject.scan.settings)
    if length > cap and subject.entry.model_invocable:
        message = f"The listing text has {length:,} characters. Claude sees only the first {cap - 1:,}."
        yield subject.problem(
            "description-too-long", "description", message, "Move the detail into the body."
        )


def nobody_can_invoke(subject: Subject[Skill]) -> Iterator[Problem]:
    hidden = not fields.boolean(subject.fields, "user-invocable", default=True)
    if hidden and fields.boolean(subject.fields, "disable-model-invocation", default=False):
        message = "It is hidden from users and from Claude, and no agent can preload it."
        fix = "Remove `user-invocable` or `disable-model-invocation`."
        yield subject.problem("nobody-can-invoke", "user-invocable", message, fix)


def readme(subject: Subject[Skill]) -> Iterator[Problem]:
    skill = subject.entry
    if skill.kind == "command" and skill.registrations and skill.name.lower().rpartition(":")[2] == "readme":
        is_meant = "description" in skill.source.declared or skill.name.endswith("readme")
        if not is_meant:
            message = f"Claude Code loads this README as the command `/{skill.label}`."
            yield subject.problem("readme-loaded", 1, message, "Move it out of the commands folder.")


def compaction(subject: Subject[Skill]) -> Iterator[Problem]:
    skill, most = subject.entry, claude_code.COMPACTION_TOKENS_PER_SKILL
    if skill.execution.mode == "inline" and skill.cost.body > most:
        body = skill.source.readable_body
        line = skill.source.body_line + body.count("\n", 0, len(body) * most // skill.cost.body)
        message = (
            f"The body has about {round(skill.cost.body, -2):,} tokens. After compaction only the first "
            f"{most:,} return, to about this line."
        )
        fix = "Put what matters first, and move the rest into supporting files."
        yield subject.problem("body-cut-by-compaction", line, message, fix)


def token_limits(subject: Subject[Skill]) -> Iterator[Problem]:
    cost = subject.entry.cost
    layers = {"always_on": cost.always_on_if_loaded, "on_invoke": cost.on_invoke, "on_demand": cost.on_demand}
    for layer, most in subject.options.limits.items():
        if layers[layer] > most:
            message = f"It costs {layers[layer]:,} tokens {layer.replace('_', ' ')}; the limit is {most:,}."
            at = "description" if layer == "always_on" else subject.file.source.body_line
            yield subject.problem(
                "token-limit-exceeded", at, message, f"Shorten it, or raise `limits.{layer}`."
            )


CHECKS = (description, long_description, nobody_can_invoke, readme, compaction, token_limits)
