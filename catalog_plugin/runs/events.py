"""What a transcript's record means. The format is undocumented, so no field is trusted to have its type."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from catalog_plugin.claude import claude_code
from catalog_plugin.claude.fields import mapping
from catalog_plugin.runs.run import RunMode

Record = Mapping[str, object]

_COMMAND_TAG = re.compile(r"<command-name>\s*/?([^<\s]{1,200})\s*</command-name>")
_PLAIN_COMMAND = re.compile(r"/([^\s/]{1,200})(?:\s|$)")
_FORK_LAUNCH = re.compile(r'<forked-skill-launch>[^<]{0,500}?"agentId":\s*"([^"]+)"')
_LAUNCHED_SKILL = re.compile(r'"skillName":\s*"([^"]+)"')
_TASK_ID = re.compile(r"<task-id>([^<]+)</task-id>")
_TASK_STATUS = re.compile(r"<status>([^<]+)</status>")
_AGENT_MESSAGE = re.compile(r'<agent-message from="([^"]+)"')
_SKILL_FOLDER = re.compile(rf"\A{re.escape(claude_code.BASE_DIRECTORY_LINE)}(?:.*[/\\])?(.*)")
_ENDING_REASONS = ("end_turn", "stop_sequence", "refusal")
_NOTIFICATION = "<task-notification>"
_OUTPUT_TAGS = ("<local-command-stdout>", "<local-command-stderr>")
_UNKNOWN_COMMAND = re.compile(r"(<local-command-\w+>)?Unknown (slash )?(command|skill)")

CHANNELS = ("notification", "message")
"""The ways in which a background run's result can arrive. One run may use both."""


class Prompt:
    def __init__(self, text: str) -> None:
        # Inline skills and built-in commands are wrapped in tags; typed forks are not.
        tagged = _COMMAND_TAG.search(text) if text.lstrip().startswith("<command-") else None
        command = tagged or _PLAIN_COMMAND.match(text)
        self.text, self.tagged, self.command = text, bool(tagged), command[1] if command else ""


class Injected(NamedTuple):
    """Text that Claude Code added in the user's place, such as a skill's body."""

    text: str
    call_id: str


class Output:
    """What a typed command printed. It has a name and an id if it says that a fork went to the background."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.failed = text.startswith("<local-command-stderr>")
        self.agent_id = _first(_FORK_LAUNCH, text)
        self.name = self.agent_id and _first(_LAUNCHED_SKILL, text)
        self.unknown_command = bool(_UNKNOWN_COMMAND.match(text))


Ending = Literal["stated", "seeming"] | None
"""Whether a turn is answered. It seems so after text with no stop reason, as older releases write it."""


class Reply(NamedTuple):
    """One record of a message from Claude, short of its calls."""

    message_id: str
    skill: str
    text: str
    ending: Ending


class ToolCall:
    def __init__(self, block: Record) -> None:
        tool, given = text_of(block.get("name")), mapping(block.get("input"))
        self.id, self.prompt = text_of(block.get("id")), text_of(given.get("prompt"))
        self.hands_back = tool == "SubagentHandback"
        self.text = tool
        with suppress(RecursionError):
            self.text += json.dumps(given, ensure_ascii=False, separators=(",", ":"))
        self.starts: tuple[str, RunMode] | None = None
        words = (text_of(given.get("skill")) or text_of(given.get("command"))).split(maxsplit=1)
        if claude_code.RENAMED_TOOLS.get(tool, tool) == "Agent":
            self.starts = text_of(given.get("subagent_type")) or claude_code.DEFAULT_AGENT, "subagent"
        elif tool in ("Skill", "SlashCommand") and words:
            self.starts = words[0].removeprefix("/"), "inline"


class Result:
    def __init__(self, block: Record, details: Record) -> None:
        content, task = _blocks(block.get("content")), mapping(details.get("task"))
        self.call_id, self.text = text_of(block.get("tool_use_id")), _joined(content)
        self.images = sum(item.get("type") in ("image", "document") for item in content)
        self.failed = block.get("is_error") is True or details.get("success") is False
        self.name = text_of(details.get("commandName")) or text_of(details.get("agentType"))
        self.agent_id = text_of(details.get("agentId"))
        self.forked = details.get("status") == "forked" or "(forked execution" in self.text[:500]
        self.background = details.get("status") == "async_launched" or details.get("background") is True
        self.fetched_agent_id = text_of(task.get("task_id")) if task.get("status") == "completed" else None


class Report(NamedTuple):
    """A background run's result."""

    agent_id: str | None
    channel: str
    text: str
    failed: bool


Signal = Literal["interrupted", "turn-over", "turn-goes-on"]
Event = Prompt | Injected | Output | Reply | ToolCall | Result | Report | Signal


def text_of(value: object) -> str:
    return value if isinstance(value, str) else ""


def _first(pattern: re.Pattern[str], text: str) -> str:
    return found[1] if (found := pattern.search(text)) else ""


def skill_folder(text: str) -> str:
    """Returns the name of the folder that a skill's instructions start with, if they do."""
    return _first(_SKILL_FOLDER, text)


def time_of(record: Record) -> datetime | None:
    try:
        time = datetime.fromisoformat(text_of(record.get("timestamp")))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def events(record: Record) -> Iterator[Event]:
    """Yields nothing for bookkeeping and unknown records, some of which repeat the conversation's text."""
    match record.get("type"), record.get("subtype"):
        case "user", _ if record.get("isCompactSummary") is not True:
            yield from _user(record)
        case "assistant", _:
            yield from _assistant(record)
        case "system", "local_command":
            text = text_of(record.get("content"))
            if not text.startswith("<command-"):  # a built-in command's echo
                yield Output(text)
        case "system", "turn_duration":
            yield "turn-over"
        case "attachment", _:
            attachment = mapping(record.get("attachment"))
            if attachment.get("type") == "queued_command":
                yield from _reports(_joined(_blocks(attachment.get("prompt"))))


def _blocks(content: object) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _joined(blocks: list[Record]) -> str:
    return "".join(text_of(block.get("text")) for block in blocks)


def _user(record: Record) -> Iterator[Event]:
    blocks = _blocks(mapping(record.get("message")).get("content"))
    results = [block for block in blocks if block.get("type") == "tool_result"]
    # The details describe one result; with several in a record, there is no telling which.
    details = mapping(record.get("toolUseResult")) if len(results) == 1 else {}
    yield from (Result(block, details) for block in results)
    text = _joined(blocks)
    if text.startswith("[Request interrupted by user"):
        yield "interrupted"
    elif blocks and not results:
        yield from _user_text(text, record)


def _user_text(text: str, record: Record) -> Iterator[Event]:
    call_id = text_of(record.get("sourceToolUseID"))
    is_meta = record.get("isMeta") is True
    if call_id or text.startswith(claude_code.BASE_DIRECTORY_LINE):
        yield Injected(text, call_id)
    elif text.startswith(_OUTPUT_TAGS):
        yield Output(text)
    elif (is_meta or text.startswith("<")) and (reports := list(_reports(text))):
        yield from reports
    elif not is_meta:
        yield Prompt(text)
    elif text.startswith("Stop hook feedback"):
        yield "turn-goes-on"
    elif not text.startswith(("<local-command-caveat>", "<system-reminder>", "Caveat: The messages below")):
        yield Injected(text, "")


def _reports(text: str) -> Iterator[Report]:
    before, *notices = text.split(_NOTIFICATION)
    if agent_id := _first(_AGENT_MESSAGE, before[:1000]):
        yield Report(agent_id, "message", text, failed=False)
        return
    for notice in notices:
        if agent_id := _first(_TASK_ID, notice):
            failed = _first(_TASK_STATUS, notice) not in ("", "completed")
            yield Report(agent_id, "notification", before + _NOTIFICATION + notice, failed)
            before = ""


def _assistant(record: Record) -> Iterator[Event]:
    message = mapping(record.get("message"))
    if record.get("isApiErrorMessage") is True:
        yield from ("turn-over", "turn-goes-on")  # an answer before it holds; else a retry may follow
    elif message.get("model") != "<synthetic>":  # filler that Claude Code writes on resuming
        blocks, stop_reason = _blocks(message.get("content")), text_of(message.get("stop_reason"))
        text = _joined(blocks)
        seeming: Ending = "seeming" if text and not stop_reason else None
        ending: Ending = "stated" if stop_reason in _ENDING_REASONS else seeming
        yield Reply(text_of(message.get("id")), text_of(record.get("attributionSkill")), text, ending)
        yield from (ToolCall(block) for block in blocks if block.get("type") == "tool_use")
