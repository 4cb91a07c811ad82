"""Tells logs from other files, and finds the runs in their OTLP/JSON lines. A line is one export request."""

import os
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path
from typing import Any

from catalog_plugin.claude import telemetry
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.progress import Progress
from catalog_plugin.core.usage_figures import YEARS
from catalog_plugin.runs.json_lines import Damage, DamageReport, distinct, files_at, first_bytes, records
from catalog_plugin.runs.transcript_files import is_named_as_transcript
from catalog_plugin.runs.usage_counts import Group
from catalog_plugin.runs.usage_tally import CountedRun, repository_name

SIGNALS = ("resourceLogs", "resourceMetrics", "resourceSpans", "resourceProfiles")

_Object = dict[str, Any]


class _DamageError(Exception):
    pass


class Logs:
    """Its figures are complete once `runs` has been read to the end."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files = {file: DamageReport() for file in files}
        self.days: set[date] = set()
        """Those on which Claude Code logged anything."""
        self._seen: set[bytes] = set()
        """Digests, since a log can hold millions of runs."""

    def runs(self) -> Iterator[CountedRun]:
        for file in Progress("Reading", len(self.files)).over(self.files):
            for line, request in records(file):
                try:
                    yield from self._runs_in(request)
                except _DamageError as error:
                    self.files[file].note_damage(line, str(error))

    def _runs_in(self, request: _Object | Damage) -> Iterator[CountedRun]:
        if isinstance(request, Damage):
            raise _DamageError(request.cause)
        if request and not any(signal in request for signal in SIGNALS):
            raise _DamageError("not an OTLP request")
        lacks_a_time = False
        for name, event, shared in _events(request):
            time = _time(event)
            if time is None:
                lacks_a_time = True
                continue
            self.days.add(time.date())
            if name in (telemetry.SKILL_EVENT, telemetry.AGENT_EVENT):
                said = shared | _attributes(event)
                run = _run(said, time, "skills" if name == telemetry.SKILL_EVENT else "agents")
                # A resumed conversation repeats its sequence numbers, so the time is part of the key too.
                key = blake2b(ascii((said.get("event.sequence"), run)).encode(), digest_size=12).digest()
                if run and key not in self._seen:
                    self._seen.add(key)
                    yield run
        if lacks_a_time:
            raise _DamageError("an event with no believable time")


def _events(request: _Object) -> Iterator[tuple[str, _Object, dict[str, str]]]:
    """Yields Claude Code's events, each with its name and its resource's attributes."""
    for resource in _objects(request, "resourceLogs"):
        shared = _attributes(resource.get("resource"))
        for scope in _objects(resource, "scopeLogs"):
            for event in _objects(scope, "logRecords"):
                body = _text(event.get("body"))
                if body.startswith(telemetry.EVENT_PREFIX):
                    yield body.removeprefix(telemetry.EVENT_PREFIX), event, shared
                elif shared.get("service.name", telemetry.SERVICE) == telemetry.SERVICE and (
                    name := _attributes(event).get("event.name")
                ):
                    yield name.removeprefix(telemetry.EVENT_PREFIX), event, shared


def _objects(parent: object, key: str) -> list[_Object]:
    # OTLP leaves out what is empty.
    found = (parent.get(key) if isinstance(parent, dict) else parent) or []
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise _DamageError("not an OTLP request")
    return found


def _attributes(parent: object) -> dict[str, str]:
    return {str(item.get("key")): _text(item.get("value")) for item in _objects(parent, "attributes")}


def _text(value: object) -> str:
    # The client writes an integer as a number, and the Collector as a string.
    return str(value.get("stringValue", value.get("intValue", ""))) if isinstance(value, dict) else ""


def _time(event: _Object) -> datetime | None:
    try:
        if nanoseconds := int(event.get("timeUnixNano") or 0):
            time = datetime.fromtimestamp(nanoseconds // 10**6 / 1000, UTC)
        else:
            time = datetime.fromisoformat(_attributes(event).get("event.timestamp", "")).astimezone(UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return None
    return time if time.year in YEARS else None


def _run(said: dict[str, str], time: datetime, group: Group) -> CountedRun | None:
    """Returns None for what comes with Claude Code, even where the catalog has an entry of that name."""
    is_skill = group == "skills"
    if said.get("skill.source" if is_skill else "agent.source") in telemetry.BUILT_IN_SOURCES:
        return None
    name = said.get("skill.name" if is_skill else "agent_type", "")
    plugin = said.get("plugin.name")
    stand_in = telemetry.HIDDEN_SKILL if is_skill else telemetry.HIDDEN_AGENT
    is_hidden = name in ("", stand_in, telemetry.HIDDEN_PLUGIN)
    return CountedRun(
        group,
        None if is_hidden else f"{plugin}:{name}" if plugin and ":" not in name else name,
        time,
        telemetry.TRIGGERS.get(said.get("invocation_trigger", "")) if is_skill else "model",
        said.get("session.id", ""),
        said.get("prompt.id", ""),
        "" if is_skill else said.get("agent_id", ""),  # a skill's event has that of its caller
        next(filter(None, map(said.get, telemetry.PERSON_KEYS)), ""),
        repository_name(said.get(telemetry.REPOSITORY_KEY)),
    )


_LINES_TRIED = 5
_BYTES_TRIED = 512
_UNREADABLE_FORMS = {
    rb"(\x00...)?\x28\xb5\x2f\xfd": (
        "it is compressed with zstd. Leave out the file exporter's `compression`, and use gzip afterwards"
    ),
    rb"\x00...[\n{]": "it is not JSON lines. Give the file exporter `format: json`, and no `encoding`",
    rb".{257}ustar": "it is an archive. Unpack it first",
}


def sort_inputs(paths: Iterable[Path]) -> tuple[list[Path], list[Path], list[Path]]:
    """Returns the logs, the transcripts and the other files."""
    logs, transcripts, others = [], [], []
    found = {path: files_at(path, "a log or a transcript,") for path in paths}
    for file in distinct(chain.from_iterable(found.values())):
        if not os.path.isfile(file):  # a broken link or a pipe
            others.append(file)
        elif _is_log(file):
            logs.append(file)
        elif file in found or is_named_as_transcript(file):  # one that was named itself may have any name
            transcripts.append(file)
        elif not file.name.endswith(".meta.json"):  # those belong to a transcript
            others.append(file)
    return logs, transcripts, others


def _is_log(file: Path) -> bool:
    # A log that cannot be read is refused, since its skills would seem unused.
    start = first_bytes(file, _BYTES_TRIED)
    for form, cause in _UNREADABLE_FORMS.items():
        if re.match(form, start, re.DOTALL):
            raise CatalogError(f"Cannot read {file}: {cause}.")
    for _, record in islice(records(file), _LINES_TRIED):
        if isinstance(record, Damage):
            if record.start.lstrip("{ ").startswith(tuple(f'"{signal}"' for signal in SIGNALS)):
                return True
        elif record:
            return any(signal in record for signal in SIGNALS)
    return False
