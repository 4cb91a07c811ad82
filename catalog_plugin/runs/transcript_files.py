"""Finds the transcripts under the paths that the user named, and the file of each fork and subagent."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from catalog_plugin.claude.fields import mapping
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.grouping import grouped
from catalog_plugin.runs import events
from catalog_plugin.runs.json_lines import distinct, files_at, files_below
from catalog_plugin.runs.run import Run, opaque

UNKNOWN_NAME = "(unknown)"
Tasks = dict[str, Run]
"""The work in each of a subagent's turns, by the hash of its prompt."""

_SUFFIX = ".jsonl"
_AGENT_PREFIX = "agent-"
_LARGEST_META = 2**20


class AgentFiles:
    def __init__(self, tasks: Mapping[Path, Tasks]) -> None:
        self.agents = sorted(map(_run_in, tasks, tasks.values()), key=lambda agent: str(agent.started))
        """Earlier ones first, since they may have started the later ones."""
        self._by_clue = grouped(
            (clue, agent)
            for agent in self.agents
            for clue in (_session_folder(agent.file), agent.agent_id, agent.prompt_id)
            if clue
        )

    def of(self, run: Run) -> Run | None:
        """Returns the one of `agents` in whose file the run worked."""
        session = _session_folder(run.file)
        if run.agent_id:
            copies = self._by_clue[run.agent_id]
            return max(copies, key=lambda agent: _session_folder(agent.file) == session, default=None)
        if run.mode == "subagent":
            return next((agent for agent in self._by_clue[session] if agent.call_id == run.call_id), None)
        # A typed fork leaves no id behind, but shares its prompt's. Forks that it starts come later.
        nearby = self._by_clue[run.prompt_id] or self._by_clue[session]
        return next((agent for agent in nearby if _could_be(agent, run)), None)


def _could_be(agent: Run, fork: Run) -> bool:
    start, end = fork.started, fork.returned
    if agent.mode != "fork" or agent.call_id not in ("", fork.call_id):
        return False
    if agent.prompt_id and fork.prompt_id:
        is_earlier = fork.call_id and start and agent.started and agent.started < start
        return agent.prompt_id == fork.prompt_id and not is_earlier
    return bool(start and end and agent.started and start <= agent.started <= end)


def _run_in(file: Path, tasks: Tasks) -> Run:
    """Returns what a subagent's file, and its `.meta.json`, say without its caller."""
    meta, agent_id = _meta(file), agent_id_of(file)
    name = events.text_of(meta.get("agentType")) or UNKNOWN_NAME
    run = Run(opaque(agent_id), name, "subagent", file, 1, None, None, agent_id=agent_id)
    run.call_id = events.text_of(meta.get("toolUseId"))
    if first := next(iter(tasks.values()), None):
        run.mode, run.started, run.prompt_id = first.mode, first.started, first.prompt_id
        run.name = first.name if first.mode == "fork" else name
    return run


def _meta(file: Path) -> events.Record:
    """Returns {} if it is unreadable. It is only a hint: a run that needed it is reported as incomplete."""
    with (
        suppress(OSError, ValueError, RecursionError),
        file.with_name(f"{_stem(file)}.meta.json").open("rb") as stream,
    ):
        return mapping(json.loads(stream.read(_LARGEST_META)))
    return {}


def is_agent_file(file: Path) -> bool:
    return file.name.startswith(_AGENT_PREFIX)


def agent_id_of(file: Path) -> str:
    return _stem(file).removeprefix(_AGENT_PREFIX)


def _session_folder(file: Path) -> Path:
    if not is_agent_file(file):
        return file.parent / _stem(file)
    return next((folder.parent for folder in file.parents if folder.name == "subagents"), file.parent)


def _stem(file: Path) -> str:
    return Path(file.name.removesuffix(".gz")).stem


def is_named_as_transcript(file: Path) -> bool:
    return file.name.removesuffix(".gz").lower().endswith(_SUFFIX)


def transcripts_at(paths: Iterable[Path]) -> list[Path]:
    return distinct(file for path in paths for file in _named_by(path))


def _named_by(path: Path) -> list[Path]:
    files = files_at(path, f"a transcript ({_SUFFIX})")
    if files == [path]:
        subagents = _session_folder(path) / "subagents"
        has_subagents = not is_agent_file(path) and os.path.isdir(subagents)
        return [path, *filter(is_named_as_transcript, files_below(subagents) if has_subagents else ())]
    if transcripts := list(filter(is_named_as_transcript, files)):
        return transcripts
    raise CatalogError(f"{path} holds no transcripts ({_SUFFIX} files).")
