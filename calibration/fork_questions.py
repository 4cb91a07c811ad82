"""The five questions behind a fork verdict, and which signals have a say in each."""

from collections.abc import Mapping
from typing import NamedTuple

from catalog_plugin.fork.scoring import Question

TASKS = ("recommended", "possible")


class Inputs(NamedTuple):
    yes: tuple[str, ...]
    """Labels. A skill may have obstacles besides its label, so only a task answers no."""
    no: tuple[str, ...]
    in_favour: tuple[str, ...]
    against: tuple[str, ...] = ()


QUESTIONS: Mapping[Question, Inputs] = {
    "reference": Inputs(
        ("reference", "continuity"),
        TASKS,
        (
            "headlined_as_knowledge",
            "triggered_by_topic",
            "background_knowledge",
            "guide_headings",
            "many_topics",
            "gives_advice",
            "reference_files",
            "brief_rules",
        ),
        (
            "described_as_investigation",
            "described_as_edit",
            "described_as_operation",
            "named_for_inquiry",
            "named_for_action",
            "takes_arguments",
            "numbered_orders",
            "step_headings",
            "procedure_heading",
            "output_heading",
            "gives_orders",
            "runs_a_script",
            "ends_in_report",
            "opens_with_investigation",
            "reads_widely",
            "brief_assignment",
            "output_template",
            "command_file",
            "typed_by_user",
            "opens_with_order",
            "opens_with_assignment",
            "promises_findings",
            "starts_agents",
        ),
    ),
    "interactive": Inputs(
        ("interactive",),
        TASKS,
        (
            "asks_user",
            "waits_for_user",
            "scripted_questions",
            "dialogue_headings",
            "described_as_dialogue",
            "command_file",
            "typed_by_user",
        ),
        ("grades_findings",),
    ),
    "history": Inputs(
        ("history",),
        TASKS,
        (
            "works_on_conversation",
            "described_by_conversation",
        ),
    ),
    "continuity": Inputs(
        ("continuity",),
        TASKS,
        (
            "lasts_beyond_task",
            "imposes_discipline",
            "demands_tests_first",
        ),
    ),
    "payoff": Inputs(
        ("recommended",),
        ("possible",),
        (
            "described_as_investigation",
            "promises_findings",
            "starts_agents",
            "named_for_inquiry",
            "output_heading",
            "grades_findings",
            "reads_widely",
            "mostly_investigates",
            "leaves_files_alone",
            "saves_files",
            "gives_orders",
            "brief_inquiry",
            "command_file",
        ),
        (
            "described_as_operation",
            "named_for_action",
            "opens_with_change",
            "may_edit",
            "changes_files",
            "runs_a_script",
            "described_as_craft",
            "triggered_by_topic",
        ),
    ),
}
