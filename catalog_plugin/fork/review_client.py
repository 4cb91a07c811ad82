"""Runs the user's `claude` with no tools, no attachments and nothing of a repository's set-up."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple

from catalog_plugin.core.errors import CatalogError
from catalog_plugin.fork.review_format import ANSWER_SCHEMA, without_accounts
from catalog_plugin.fork.review_requests import RUBRIC

OLDEST_CLIENT = "2.1.169"
"""The first that has `--safe-mode`."""
_LONGEST_CAUSE = 200
_RETRIES = "3"
_NEVER_ABOUT_THE_TEXT = (401, 402, 404, 429, 529)
_WITHOUT_A_SKILL = "There is no skill to review. This only tests the connection, so give any short answer."


class Response(NamedTuple):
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
        raise CatalogError(
            f"Found no `claude` on the PATH. Install Claude Code {OLDEST_CLIENT} or later, and log in."
        )
    return program


class Client:
    """It may be asked from several threads. `settings` holds what the user chose, by repository."""

    def __init__(
        self,
        program: str,
        empty_folder: Path,
        model: str | None,
        seconds: float,
        settings: Mapping[str, Mapping[str, Any]],
    ) -> None:
        # `--max-budget-usd` is left out, since it withholds an answer that has been paid for.
        self._command = [
            *(program, "--print", "--safe-mode", "--tools", "", "--no-session-persistence"),
            *("--system-prompt-file", str(RUBRIC), "--json-schema", json.dumps(ANSWER_SCHEMA)),
            *("--output-format", "json", *([f"--model={model}"] if model else [])),
        ]
        # Unlike variables, these outrank the user's own settings, as a project's do.
        self._settings_flags: dict[str, list[str]] = {}
        for number, (repository, chosen) in enumerate(settings.items()):
            file = empty_folder / f"settings-{number}.json"
            file.write_text(json.dumps(chosen), encoding="utf-8")
            self._settings_flags[repository] = ["--settings", str(file)]
        self._folder, self._seconds = empty_folder, seconds
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._is_stopped = False
        self.dollars = 0.0
        """What the client says that the requests have cost."""

    def ask(self, prompt: str, repository: str) -> Response:
        result = self._result(prompt, repository)
        usage = result.get("modelUsage") or {}
        if result.get("structured_output") is not None:
            model = max(usage, key=lambda name: usage[name].get("outputTokens", 0), default="unknown")
            return Response(result["structured_output"], model)
        if not (result.get("is_error") and result.get("result")):
            raise NoReviewError("the model gave no answer")
        status, said = result.get("api_error_status"), _brief(str(result["result"]))
        if usage and status is None:
            raise NoReviewError(f"the model gave no answer ({said})")
        # One status, such as 400 or 403, can be about the account or the text. A request with no skill tells.
        if status not in _NEVER_ABOUT_THE_TEXT:
            control = self._result(_WITHOUT_A_SKILL, repository)
            if control.get("modelUsage") or not control.get("is_error"):
                raise NoReviewError(f"the service refused the request ({said})")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise StopError(f"the service limits the rate of requests ({said})")
        if status and status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise StopError(f"the service is failing ({said})")
        raise CatalogError(
            f"`claude` cannot use a model. Check its login, its account and `--model`. It said: {said}"
        )

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for process in (process for process in self._started if process.returncode is None):
                _end_with_children(process)

    def _result(self, prompt: str, repository: str) -> dict[str, Any]:
        output, errors = self._run(prompt, repository)
        try:
            result = json.loads(output)
        except ValueError:
            result = None
        # With `verbose` among the user's settings, the result ends a list of events.
        result = result[-1] if isinstance(result, list) and result else result
        if not isinstance(result, dict):
            raise CatalogError(
                f"`claude` gave no result. `review` needs Claude Code {OLDEST_CLIENT} or later, "
                f"so check `claude --version`. It said: {_brief(errors.decode(errors='replace'))}"
            )
        with self._lock:
            self.dollars += result.get("total_cost_usd") or 0
        return result

    def _run(self, prompt: str, repository: str) -> tuple[bytes, bytes]:
        with self._lock:
            if self._is_stopped:
                raise StopError("it was interrupted")
            process = self._start(repository)
            self._started.append(process)
        with process:
            try:
                return process.communicate(prompt.encode(errors="replace"), timeout=self._seconds)
            except subprocess.TimeoutExpired:
                _end_with_children(process)
                raise NoReviewError(f"no answer came in {self._seconds:g} seconds") from None

    def _start(self, repository: str) -> "subprocess.Popen[bytes]":
        # Without the last variable, an `@path` in a skill would attach that file from anywhere on the disk.
        variables = {
            "CLAUDE_CODE_MAX_RETRIES": _RETRIES,
            **os.environ,
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        }
        try:
            return subprocess.Popen(
                [*self._command, *self._settings_flags.get(repository, ())],
                cwd=self._folder,
                env=variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise CatalogError(f"Cannot start {self._command[0]}: {error.strerror}.") from None


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    # `claude` may be a wrapper, whose child would go on sending.
    if sys.platform == "win32":
        # A bare name would be looked for in the current folder first.
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):  # It has just ended.
            os.killpg(process.pid, signal.SIGKILL)


def _brief(text: str) -> str:
    return textwrap.shorten(without_accounts(text), _LONGEST_CAUSE, placeholder=" ...")
