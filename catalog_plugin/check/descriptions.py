"""What Claude is told about a skill, and what that costs."""

from collections.abc import Iterator

from catalog_plugin.check.checked import Checked, checks
from catalog_plugin.claude import claude_code, listing
from catalog_plugin.core.entries import Entry, Skill
from catalog_plugin.core.findings import Problem, RuleName
from catalog_plugin.scan.frontmatter_edits import quoted_field


@checks(Skill)
def description(checked: Checked[Skill]) -> Iterator[Problem]:
    skill = checked.entry
    if checked.fields.description or skill.source.lost_frontmatter or skill.not_loaded_because:
        return
    is_collection = "description" in checked.fields.filled_keys
    cause, edits = "There is no `description`", []
    fix = "Add a `description` that says what it does and when to use it."
    if is_collection:
        cause, fix = "`description` is a list or mapping, not text", "Write it as one text."
        line = skill.source.line_of("description")
        if checked.text_of(line).rstrip().endswith(("]", "}")):
            edits = quoted_field(skill.source.frontmatter, line)
    if skill.scope == "plugin" and skill.model_invocable:
        message = cause + ", so Claude is never told that this plugin {kind} exists."
        problem = checked.problem("missing-description", "description", message, fix, kind=skill.kind)
    else:
        is_typed = not is_collection and (skill.kind == "command" or not skill.model_invocable)
        rule: RuleName = "described-by-first-line" if is_typed else "missing-description"
        message = cause + ", so it is described by its first line: “{line}”."
        first_line = listing.full_text(skill.source)[:100]
        problem = checked.problem(rule, "description", message, fix, line=first_line)
    yield problem.corrected_by(*edits)


@checks(Skill)
def long_description(checked: Checked[Skill]) -> Iterator[Problem]:
    length, cap = len(listing.full_text(checked.source)), listing.text_cap(checked.scan.settings)
    if length > cap and checked.entry.model_invocable:
        message = "The listing text has {length:,} characters. Claude sees only the first {limit:,}."
        fix = "Move the detail of `description` and `when_to_use` into the body."
        yield checked.problem(
            "description-too-long", "description", message, fix, length=length, limit=cap - 1
        )


@checks(Skill)
def nobody_can_invoke(checked: Checked[Skill]) -> Iterator[Problem]:
    if not (checked.fields.user_invocable or checked.fields.model_invocable):
        message = "It is hidden from users and from Claude, and no agent can preload it."
        fix = "Remove `user-invocable` or `disable-model-invocation`."
        yield checked.problem("nobody-can-invoke", "user-invocable", message, fix)


@checks(Entry)
def internal(checked: Checked[Entry]) -> Iterator[Problem]:
    entry = checked.entry
    if entry.is_internal and checked.scan.publicity.shows(entry.path):
        message = "It is marked as internal, but the option `include` names it, so its text is published."
        fix = "Narrow `include`, or silence this rule."
        yield checked.problem("internal-published", "metadata", message, fix)


@checks(Entry)
def readme(checked: Checked[Entry]) -> Iterator[Problem]:
    entry = checked.entry
    is_readme = entry.kind != "skill" and entry.name.lower().rpartition(":")[2] == "readme"
    is_meant = "description" in entry.source.intent.keys or entry.name.endswith("readme")
    if is_readme and entry.registrations and not is_meant:
        message = "Claude Code loads this README as the {kind} `{name}`."
        fix = "Move it out of the {kind}s folder."
        yield checked.problem("readme-loaded", 1, message, fix, kind=entry.kind, name=entry.label)


@checks(Skill)
def compaction(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, most = checked.entry, claude_code.COMPACTION_TOKENS_PER_SKILL
    if skill.execution.mode == "inline" and skill.cost.body > most:
        body = skill.source.readable_body
        line = skill.source.body_line + body.count("\n", 0, len(body) * most // skill.cost.body)
        message = (
            "The body has about {tokens:,} tokens. After compaction only the first "
            "{limit:,} return, to about this line."
        )
        fix = "Put what matters first, and move the rest into supporting files."
        yield checked.problem(
            "body-cut-by-compaction", line, message, fix, tokens=round(skill.cost.body, -2), limit=most
        )


@checks(Skill)
def token_limits(checked: Checked[Skill]) -> Iterator[Problem]:
    skill, limits = checked.entry, checked.lookup.options.limits
    cost = (checked.costs.with_files_counted(skill) if "on_demand" in limits else skill).cost
    layers = {"always_on": cost.always_on_if_loaded, "on_invoke": cost.on_invoke, "on_demand": cost.on_demand}
    for layer, most in limits.items():
        if layers[layer] > most:
            message = "It costs {tokens:,} tokens " + layer.replace("_", " ") + "; the limit is {limit:,}."
            fix, tokens = "Shorten it, or raise `limits.{subject}`.", layers[layer]
            at = "description" if layer == "always_on" else checked.source.body_line
            yield checked.problem("token-limit-exceeded", at, message, fix, layer, tokens=tokens, limit=most)
