"""Runs the user's `claude` with no tools, no attachments and nothing of a repository's set-up."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Any, NamedTuple

from catalog_plugin.reviewing.requests import rubric
from catalog_plugin.reviews.answer import SCHEMA
from catalog_plugin.support.errors import CatalogError

_LONGEST_CAUSE = 200
_RETRIES = "3"
_OUT_OF_CAPACITY = (429, 529)


class Answer(NamedTuple):
    value: Any
    model: str


class NoReviewError(Exception):
    """One skill gets no review. The others may."""


class StopError(Exception):
    """No further request would succeed for now."""


def find_client() -> str:
    program = shutil.which("claude")
    # Windows looks in the current folder first, which may be the repository.
    if program is None or not os.path.isabs(program):
        raise CatalogError("Found no `claude` on the PATH. Install Claude Code and log in, then try again.")
    return program


class Client:
    """It may be asked from several threads."""

    def __init__(self, program: str, empty_folder: Path, model: str | None, seconds: float) -> None:
        prompt_file = empty_folder / "rubric.md"
        prompt_file.write_text(rubric(), encoding="utf-8")
        self._command = [
            *(program, "--print", "--safe-mode", "--tools", "", "--no-session-persistence"),
            *("--system-prompt-file", str(prompt_file), "--json-schema", json.dumps(SCHEMA)),
            *("--output-format", "json", *([f"--model={model}"] if model else [])),
        ]
        self._folder, self._seconds = empty_folder, seconds
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_stopped = False
        self.dollars = 0.0
        """What the client says that the requests have cost."""

    def ask(self, prompt: str, most_dollars: float) -> Answer:
        output, errors = self._run(prompt, most_dollars)
        try:
            result = json.loads(output)
        except ValueError:
            result = None
        # With `verbose` among the user's settings, the result ends a list of events.
        result = result[-1] if isinstance(result, list) and result else result
        if not isinstance(result, dict):
            cause = _brief(errors.decode(errors="replace"))
            raise CatalogError(f"`claude` gave no result, and may need an update. It said: {cause}")
        with self._lock:
            self.dollars += result.get("total_cost_usd") or 0
        if result.get("terminal_reason") == "api_error":
            raise _api_error(result.get("api_error_status"), _brief(str(result.get("result"))))
        if result.get("subtype") == "error_max_budget_usd":
            raise StopError("the cap on cost is reached")
        if result.get("structured_output") is None:
            raise NoReviewError("the model gave no answer")
        usage = result.get("modelUsage") or {}
        model = max(usage, key=lambda name: usage[name].get("outputTokens", 0), default="unknown")
        return Answer(result["structured_output"], model)

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for process in self._running:
                process.kill()

    def _run(self, prompt: str, most_dollars: float) -> tuple[bytes, bytes]:
        with self._lock:
            if self._is_stopped:
                raise StopError("it was interrupted")
            process = self._start(most_dollars)
            self._running.add(process)
        try:
            with process:
                try:
                    return process.communicate(prompt.encode(errors="replace"), timeout=self._seconds)
                except subprocess.TimeoutExpired:
                    process.kill()
                    raise NoReviewError(f"no answer came in {self._seconds:g} seconds") from None
        finally:
            with self._lock:
                self._running.discard(process)

    def _start(self, most_dollars: float) -> "subprocess.Popen[bytes]":
        # Without the last variable, an `@path` in a skill would attach that file from anywhere on the disk.
        variables = {
            "CLAUDE_CODE_MAX_RETRIES": _RETRIES,
            **os.environ,
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        }
        try:
            return subprocess.Popen(
                [*self._command, f"--max-budget-usd={most_dollars:f}"],
                cwd=self._folder,
                env=variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise CatalogError(f"Cannot start {self._command[0]}: {error.strerror}.") from None


def _api_error(status: object, said: str) -> Exception:
    if status in _OUT_OF_CAPACITY:
        return StopError(f"the service limits the rate of requests ({said})")
    if status in (None, 401, 403, 404):
        return CatalogError(f"`claude` cannot reach a model. Check its login and `--model`. It said: {said}")
    return NoReviewError(f"the service refused the request ({said})")


def _brief(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_CAUSE]
