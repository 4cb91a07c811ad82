"""From transcripts to runs: reads each conversation, and joins forks and subagents to their callers."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.grouping import grouped
from catalog_plugin.core.progress import Progress
from catalog_plugin.core.usage_figures import YEARS
from catalog_plugin.runs import events
from catalog_plugin.runs.conversation import Conversation
from catalog_plugin.runs.entry_names import EntryNames
from catalog_plugin.runs.json_lines import records
from catalog_plugin.runs.run import Run, fullness
from catalog_plugin.runs.transcript_files import (
    UNKNOWN_NAME,
    AgentFiles,
    agent_id_of,
    is_agent_file,
    transcripts_at,
)
from catalog_plugin.runs.usage_counts import Group
from catalog_plugin.runs.usage_tally import CountedRun


class Transcripts:
    def __init__(
        self, paths: Iterable[Path], names: EntryNames, counters: Sequence[TokenCounter] = ()
    ) -> None:
        """The runs have tokens only if there is a counter for each tokenizer, since that is slow."""
        self._names = names
        files = transcripts_at(paths)
        self.files = {
            file: Conversation(file, names, counters) for file in Progress("Reading", len(files)).over(files)
        }
        self.days = {day for read in self.files.values() for day in read.days}
        runs = [run for read in self.files.values() for run in read.runs]
        in_whole_turns = {run_id for read in self.files.values() for run_id in read.in_whole_turns}
        # A run whose start is missing is no run of its own if another file has that start.
        runs = self._joined([run for run in runs if run.invoked_by or run.id not in in_whole_turns])
        for run in runs:
            if run.entry is None:
                names.identify(run)
        # Of two readings of a run, as in a conversation and its resumption, the fuller one is kept.
        fullest = (
            max(readings, key=lambda run: fullness(run.complete, run.main, run.fork))
            for readings in grouped((run.id, run) for run in runs).values()
        )
        self.runs = sorted(fullest, key=lambda run: (str(run.started), run.line, run.id))

    def counted_runs(self) -> Iterator[CountedRun]:
        """Yields the runs as `usage` counts them, complete or not. One without a time is noted as damage."""
        for run in self.runs:
            if run.started is None or run.started.year not in YEARS:
                self.files[run.file].note_damage(run.line, "a run with no believable time")
                continue
            group: Group = "agents" if run.mode == "subagent" else "skills"
            name = None if run.name == UNKNOWN_NAME else run.name
            yield CountedRun(
                group, name, run.started, run.invoked_by, run.session_id, run.prompt_id, run.agent_id
            )

    def _joined(self, runs: list[Run]) -> list[Run]:
        """Returns the runs with their work in subagents' files, and one for each file without a caller."""
        files = AgentFiles({file: read.tasks for file, read in self.files.items() if is_agent_file(file)})
        callers: dict[str, Run] = {}
        for run in runs:
            agent = None if run.mode == "inline" else files.of(run)
            if agent and agent.file != run.file:
                self._join(run, agent)
                callers.setdefault(agent.agent_id, run)
            elif run.mode != "inline":
                run.lacks("its subagent file is missing")
        strays = {agent.agent_id: agent for agent in files.agents if agent.agent_id not in callers}
        for agent in strays.values():
            agent.lacks("no conversation that was read holds a successful call to it")
            self._join(agent, agent)
        callers |= strays
        for run in runs:
            if is_agent_file(run.file):
                run.within = callers[agent_id_of(run.file)].name
        return [*(run for run in runs if run.agent_id or not run.may_be_built_in), *strays.values()]

    def _join(self, run: Run, agent: Run) -> None:
        run.agent_id, run.prompt_id = agent.agent_id, run.prompt_id or agent.prompt_id
        tasks = self.files[agent.file].tasks
        # An agent that is resumed adds its next task to the same file.
        if work := tasks.get(run.task) or next(iter(tasks.values()), None):
            run.fork, run.images = work.main, work.images
            run.lacks(work.gap and f"in its subagent file, {work.gap}")
            self._names.identify(run, _task_of(work) if run.mode == "fork" else None)
        else:
            run.lacks("its subagent file holds no task")


def _task_of(work: Run) -> str:
    """Reads it again, since the instructions of all forks together may not fit in memory."""
    record = next((record for line, record in records(work.file) if line == work.line), None)
    found = events.events(record) if isinstance(record, dict) else ()
    return "".join(event.text for event in found if isinstance(event, events.Prompt | events.Injected))
