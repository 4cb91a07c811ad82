"""Follows one conversation, main or a subagent's, and charges each piece of its text to a run.

A run that waits for its instructions, or for a result from the background, is incomplete until they come.
"""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Literal

from catalog_plugin.claude.claude_code import BUILT_IN_COMMANDS
from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.usage_figures import YEARS
from catalog_plugin.runs import events as e
from catalog_plugin.runs.entry_names import EntryNames
from catalog_plugin.runs.json_lines import Damage, DamageReport, records
from catalog_plugin.runs.run import Run, RunMode, Size, opaque
from catalog_plugin.runs.transcript_files import UNKNOWN_NAME, Tasks, is_agent_file

_NO_END = "its end is not in the transcript"
_IN_BACKGROUND = "it went to the background, and its result is not in the transcript"


class Conversation(DamageReport):
    """Its public figures are complete once it is made."""

    def __init__(self, file: Path, names: EntryNames, counters: Sequence[TokenCounter]) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.tasks: Tasks = {}
        self.days: set[date] = set()
        self.messages = 0
        self.sidechain_messages = 0
        self.failed_calls = 0
        self.in_whole_turns: set[str] = set()
        """The id that a run would get from each reply, in a file that lacks the start of its turn."""
        self._file, self._names, self._counters = file, names, counters
        self._is_main = not is_agent_file(file)
        self._record: e.Record = {}
        self._line = 0
        self._background: dict[tuple[str | None, str], tuple[Run, Run | None]] = {}
        """By agent and channel, each run that may still report, with the run that started it."""
        self._was_prompted = False
        # The present turn.
        self._prompt_id = ""
        self._last_reply: e.Reply | None = None
        self._ending: e.Ending = None
        self._task: Run | None = None
        self._typed: tuple[Run, e.Prompt] | None = None
        self._open: list[Run] = []
        """The inline skills, with the one at work last."""
        self._without_body: dict[str, Run] = {}
        self._pending: dict[str, tuple[e.ToolCall, Run | None, Run | None]] = {}
        """Each call that awaits its result, with the run that made it and the run that it starts."""
        self._follow()

    def _follow(self) -> None:
        seen = set[str]()
        for line, record in records(self._file):
            if isinstance(record, Damage):
                self.note_damage(line, record.cause)
                was_a_message = '"parentUuid"' in record.start and '"message"' in record.start
                if was_a_message and self._ending != "stated":
                    self._spoil(f"line {line} of {self._file.name} is damaged")
                continue
            events = list(e.events(record))
            uuid = e.text_of(record.get("uuid"))
            if not events or (uuid and uuid in seen):
                continue
            seen.add(uuid)
            self.messages += 1
            if (time := e.time_of(record)) and time.year in YEARS:
                self.days.add(time.date())
            if self._is_main and record.get("isSidechain") is True:
                self.sidechain_messages += 1
            else:
                self._read(line, record, events)
        # Text with no stop reason may be a message still being written. For a subagent, its caller knows.
        if self._is_main and self._ending != "stated":
            self._go_on()
        self._end_turn()
        self._record = {}  # No text outlasts the reading.

    def _read(self, line: int, record: e.Record, events: list[e.Event]) -> None:
        self._line, self._record = line, record
        for event in events:
            match event:
                case e.Prompt() | e.Injected() if not self._is_main and not self._without_body:
                    self._brief(event)
                case e.Prompt():
                    self._prompt(event)
                case e.Injected():
                    self._injected(event)
                case e.Output():
                    self._output(event)
                case e.Reply():
                    self._reply(event)
                case e.ToolCall():
                    self._call(event)
                case e.Result():
                    self._result(event)
                case e.Report():
                    self._end_skills_if_answered()
                    self._report(event)
                case "interrupted":
                    self._end_turn("it was interrupted")
                case "turn-over":
                    self._end_skills_if_answered()
                case "turn-goes-on":
                    self._go_on()
        self._prompt_id = e.text_of(record.get("promptId")) or self._prompt_id

    # Who pays

    def _size_of(self, text: str) -> Size:
        return Size(len(text), *(count(text) for count in self._counters))

    def _owner(self) -> Run | None:
        return self._open[-1] if self._open else self._task

    def _spoil(self, gap: str) -> None:
        for run in filter(None, (*self._open, self._task)):
            run.lacks(gap)

    def _charge(self, run: Run | None, part: str, text: str, host: Run | None = None) -> None:
        # `host` is the skill that started the run. The text is part of its cost too, and the subagent's.
        if run is None:
            return
        run.add(part, size := self._size_of(text))
        if host and host in self._open:
            host.add("nested", size)
        if self._task and run is not self._task:
            self._task.add("nested", size)

    def _identity(self, call_id: str = "") -> str:
        # A resumed conversation repeats a record's uuid and time, but not its session's id.
        origin = e.text_of(self._record.get("uuid")) or e.text_of(self._record.get("timestamp"))
        return opaque(origin or f"{self._file.name}:{self._line}", call_id)

    def _new_run(
        self, name: str, mode: RunMode, by: Literal["user", "model"] | None, call_id: str = ""
    ) -> Run:
        return Run(
            self._identity(call_id),
            name,
            mode,
            self._file,
            self._line,
            started=e.time_of(self._record),
            invoked_by=by,
            session_id=e.text_of(self._record.get("sessionId")),
            prompt_id=e.text_of(self._record.get("promptId")) or self._prompt_id,
            call_id=call_id,
        )

    def _start_inline(self, run: Run, gap: str = "its instructions are not in the transcript") -> None:
        self.runs.append(run)
        self._open.append(run)
        self._without_body[run.call_id] = run
        run.gap = gap

    def _give_up_on(self, run: Run) -> None:
        # Only its invocation was seen, so the catalog has to say whether it forked.
        if run.mode == "inline" and self._names.forks(run.name):
            run.mode = "fork"
        run.lacks("its result is not in the transcript")
        self.runs.append(run)

    # Turns

    def _is_answered(self) -> bool:
        return bool(self._ending) and not self._pending

    def _go_on(self) -> None:
        # What was taken for the answer was none.
        self._ending = None
        for run in filter(None, (*self._open, self._task)):
            run.add("commentary", run.main.pop("answer", Size()))

    def _end_skills_if_answered(self) -> None:
        if self._is_answered():
            self._open = []

    def _end_turn(self, gap_unless_answered: str = _NO_END) -> None:
        self._settle_typed(replied=False)
        if not self._is_answered():
            self._spoil("a tool result is not in the transcript" if self._ending else gap_unless_answered)
            self._go_on()
        for call, owner, started in self._pending.values():
            if started:
                self._charge(started, "invocation", call.text, owner)
                self._give_up_on(started)
        self._task = self._ending = self._last_reply = None
        self._open, self._without_body, self._pending = [], {}, {}

    def _brief(self, event: e.Prompt | e.Injected) -> None:
        # A subagent is told its task, then any preloaded skills, and later perhaps another task.
        if self._is_answered():
            self._end_turn()
        if self._task is None:
            mode: RunMode = "fork" if isinstance(event, e.Injected) else "subagent"
            self._task = self._new_run(e.skill_folder(event.text) or UNKNOWN_NAME, mode, None)
            self.tasks.setdefault(opaque(event.text), self._task)
        self._charge(self._task, "instructions", event.text)

    # Typed commands

    def _prompt(self, prompt: e.Prompt) -> None:
        prompt_id = e.text_of(self._record.get("promptId"))
        if prompt.tagged and prompt_id and prompt_id == self._prompt_id and not self._last_reply:
            self._settle_typed(replied=False)  # `/a /b` loads both skills for one turn
        else:
            self._end_turn()
        self._was_prompted = True
        if prompt.command:
            run = self._new_run(prompt.command, "inline", "user")
            self._charge(run, "invocation", prompt.text)
            self._typed = run, prompt  # what follows shows whether it is a skill

    def _settle_typed(self, *, replied: bool) -> None:
        # Neither a body nor any output followed the command.
        typed, self._typed = self._typed, None
        if typed and self._names.in_catalog(typed[0].name, is_agent=False):
            if not replied:
                self._give_up_on(typed[0])
            elif typed[1].tagged:  # otherwise it was sent as an ordinary prompt
                self._start_inline(typed[0])

    def _injected(self, event: e.Injected) -> None:
        if self._typed and (self._typed[1].tagged or e.skill_folder(event.text)):
            self._start_inline(self._typed[0])
            self._typed = None
        if run := self._without_body.pop(event.call_id or next(iter(self._without_body), ""), None):
            run.gap = None
            self._charge(run, "instructions", event.text)
            self._names.identify(run, event.text)
        else:
            self._end_skills_if_answered()  # a scheduled prompt, say

    def _output(self, output: e.Output) -> None:
        typed, self._typed = self._typed, None
        if output.unknown_command or not (typed or output.name):
            return
        run = typed[0] if typed else self._new_run(output.name, "fork", "user")
        run.mode, run.agent_id, run.returned = "fork", output.agent_id, e.time_of(self._record)
        if typed and not self._names.forks(run.name):
            run.may_be_built_in = typed[1].tagged or run.name in BUILT_IN_COMMANDS
        run.add("invocation" if run.agent_id else "answer", self._size_of(output.text))
        run.lacks("it failed" if output.failed else None)
        self._start_apart(run, None, in_background=bool(run.agent_id))

    # Claude's messages

    def _reply(self, reply: e.Reply) -> None:
        self._settle_typed(replied=True)
        is_continued = self._last_reply and reply.message_id == self._last_reply.message_id
        if self._ending == "stated" and not is_continued:
            self._end_skills_if_answered()
            self._go_on()
        if self._task and reply.skill and not self._last_reply:
            self._task.name = reply.skill
        if self._is_main and reply.skill:
            if self._was_prompted:
                self.in_whole_turns.add(self._identity())
            elif not self.runs:
                run = self._new_run(reply.skill, "inline", None)
                self._start_inline(run, "its start is not in the transcript")
        self._last_reply, self._ending, self._without_body = reply, reply.ending, {}
        # Without an attribution, the skill that was loaded last is taken to be at work.
        self._open.sort(key=lambda run: run.name == reply.skill)
        self._charge(self._owner(), "answer", reply.text)

    def _call(self, call: e.ToolCall) -> None:
        if call.id in self._pending:
            return
        self._go_on()
        started = call.starts and self._new_run(*call.starts, "model", call.id)
        if started:
            started.task = opaque(call.prompt)
        else:
            self._charge(self._owner(), "answer" if call.hands_back else "tool_calls", call.text)
        self._pending[call.id] = call, self._owner(), started

    def _result(self, result: e.Result) -> None:
        if result.call_id not in self._pending:
            self._spoil("a tool call is not in the transcript")
            return
        call, owner, started = self._pending.pop(result.call_id)
        if owner:
            owner.images += result.images
        if call.hands_back and not result.failed:
            self._ending = "seeming"
        if started and not result.failed:
            self._begin(started, call, owner, result)
        elif (result.fetched_agent_id, "notification") in self._background:
            self._report(e.Report(result.fetched_agent_id, "notification", result.text, failed=False))
        else:
            self._charge(owner, "tool_results", result.text)
            if started:
                self.failed_calls += 1
                self._charge(owner, "tool_calls", call.text)

    def _begin(self, run: Run, call: e.ToolCall, host: Run | None, result: e.Result) -> None:
        run.name = result.name or run.name
        if run.mode == "inline" and not result.forked:
            self._charge(run, "invocation", call.text)
            self._charge(run, "invocation", result.text)
            self._start_inline(run)
        else:
            run.mode, run.agent_id = "fork" if run.mode == "inline" else "subagent", result.agent_id
            self._charge(run, "invocation", call.text, host)
            self._charge(run, "invocation" if result.background else "answer", result.text, host)
            self._start_apart(run, host, in_background=result.background)

    # Forks and subagents

    def _start_apart(self, run: Run, host: Run | None, *, in_background: bool) -> None:
        self.runs.append(run)
        if in_background:
            run.gap = _IN_BACKGROUND
            self._background.update({(run.agent_id, channel): (run, host) for channel in e.CHANNELS})

    def _report(self, report: e.Report) -> None:
        if awaited := self._background.pop((report.agent_id, report.channel), None):
            run, host = awaited
            self._charge(run, "answer", report.text, host)
            if report.failed or run.gap == _IN_BACKGROUND:
                run.gap = "it failed or was stopped" if report.failed else None
