"""Numbers as pages show them, and the parts of the inline-against-fork chart."""

from dataclasses import dataclass
from typing import Literal

from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.model import Measured, Skill


def rounded(tokens: int) -> int:
    """Two figures: an estimate has no more."""
    return round(tokens, 2 - len(str(tokens))) if tokens >= 100 else tokens


def file_size(size: int) -> str:
    return f"{size} B" if size < 1000 else f"{size / 1e3:.1f} kB" if size < 1e6 else f"{size / 1e6:.1f} MB"


@dataclass(frozen=True)
class CostPart:
    label: str
    tokens: int
    basis: Literal["counted", "assumed", "measured"]


@dataclass(frozen=True)
class Bar:
    label: str
    parts: tuple[CostPart, ...]

    @property
    def total(self) -> int:
        return sum(part.tokens for part in self.parts)


def best_measured(skill: Skill) -> Measured | None:
    return max(skill.measured, key=lambda runs: (not runs.changed_since, runs.runs), default=None)


def run_parts(skill: Skill, options: Options) -> tuple[CostPart, CostPart, CostPart]:
    """Instructions, working steps and answer."""
    instructions = CostPart("instructions", skill.cost.on_invoke, "counted")
    if measured := best_measured(skill):
        return (
            instructions,
            CostPart("working steps", measured.steps, "measured"),
            CostPart("answer", measured.answer, "measured"),
        )
    return (
        instructions,
        CostPart("working steps", options.assumed_steps, "assumed"),
        CostPart("answer", options.assumed_answer, "assumed"),
    )


def saving(skill: Skill, options: Options) -> int:
    """What a fork would keep out of the main conversation."""
    instructions, steps, _ = run_parts(skill, options)
    return instructions.tokens + steps.tokens


def chart(skill: Skill, options: Options) -> tuple[Bar, ...]:
    instructions, steps, answer = run_parts(skill, options)
    inline = Bar("Inline: stays in the conversation", (instructions, steps, answer))
    if skill.fork.verdict == "unsuitable" and skill.execution.mode == "inline":
        return (inline,)
    start = skill.fork_start
    would_skip_memory = (
        skill.execution.mode == "inline" and skill.advice.plan.agent in claude_code.READ_ONLY_AGENTS
    )
    start_up = (
        CostPart("agent prompt", start.agent_prompt or 0, "counted"),
        CostPart("preloaded skills", start.preloads, "counted"),
        CostPart("CLAUDE.md", 0 if would_skip_memory else start.memory, "counted"),
    )
    return (
        inline,
        Bar("Fork: stays in the conversation", (answer,)),
        Bar(
            "Fork: paid inside it, then dropped",
            (*(part for part in start_up if part.tokens), instructions, steps),
        ),
    )
