"""The real Claude Code client from npm, with no login of this machine, against a mock on loopback."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import forking

# Never the `claude` on the PATH, which would be the developer's own. `make client` installs this one.
CLIENT = Path(__file__).parents[2] / ".tools/client/node_modules/.bin/claude"


class ToolCall(NamedTuple):
    name: str
    input: dict


class Cut(NamedTuple):
    """A reply that ends for this reason, such as `refusal`."""

    reason: str


class Failure(NamedTuple):
    status: int
    message: str


def answer(*quotes, **changes):
    return {
        "quotes": list(quotes),
        "needs": [],
        "tools": [],
        "calls": [],
        "summary": "It searches widely, and only its table is needed.",
        "verdict": "recommended",
        "reason": None,
        "sure": True,
        "argument_hint": "",
        "description": "",
    } | changes


def prompt_of(request):
    content = request["messages"][0]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


class _Messages(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/v1/logs":
            self.server.logs.append(request)
            self._send(200, "application/json", "{}")
            return
        self.server.requests.append(request | {"headers": dict(self.headers)})
        reply = self.server.reply(prompt_of(request))
        reply = Failure(reply, f"Status {reply}") if isinstance(reply, int) else reply
        if isinstance(reply, Failure):
            error = {"type": "error", "error": {"type": "api_error", "message": reply.message}}
            self._send(reply.status, "application/json", json.dumps(error))
        elif reply is not None:
            events = (
                f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(request["model"], reply)
            )
            self._send(200, "text/event-stream", "".join(events))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("retry-after", "0")
        self.end_headers()
        self.wfile.write(text.encode())


def _events(model, reply):
    if isinstance(reply, str | Cut):
        text, reason = (reply, "end_turn") if isinstance(reply, str) else ("No.", reply.reason)
        start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    else:
        reason = "tool_use"
        call = reply if isinstance(reply, ToolCall) else ToolCall("StructuredOutput", reply)
        start = {"type": "tool_use", "id": f"toolu_{os.urandom(4).hex()}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    usage = {"input_tokens": 10_000, "output_tokens": 100}
    message = {
        "id": f"msg_{os.urandom(4).hex()}",
        "role": "assistant",
        "model": model,
        "content": [],
        "usage": usage,
    }
    return [
        {"type": "message_start", "message": {"type": "message", **message}},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


class Service:
    """`reply` turns a prompt into an answer, a tool call, plain text, an HTTP status, or None for silence."""

    def __init__(self, server, home):
        self.requests, self._server = server.requests, server
        programs = home / "bin"
        programs.mkdir(parents=True)
        (programs / "claude").symlink_to(CLIENT)
        (programs / "git").symlink_to(shutil.which("git"))
        self.variables = {
            "PATH": str(programs),
            "HOME": str(home),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def remove_client(self):
        Path(self.variables["PATH"], "claude").unlink()

    def replies(self, reply):
        self._server.reply = reply if callable(reply) else lambda prompt: reply

    def start(self, root, *arguments, stdin=subprocess.PIPE):
        command = [sys.executable, "-m", "catalog_plugin", "review", str(root), *map(str, arguments)]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=self.variables, cwd=root, text=True, **pipes)

    def review(self, root, *arguments, expect=0, typed=""):
        if forking.MODULES:
            command = ["review", str(root), *map(str, arguments)]
            process = forking.run_forked("catalog_plugin", command, root, self.variables, typed)
            output, errors = process.stdout, process.stderr
        else:
            process = self.start(root, *arguments)
            output, errors = process.communicate(typed)
        assert process.returncode == expect, output + errors
        assert "Traceback" not in errors
        return output + errors

    def converse(self, root, prompt, *calls, flags=(), **variables):
        """One conversation with telemetry on, in which the model makes these calls and then answers."""
        script = iter(calls)
        self.replies(lambda _: next(script, "Done."))
        telemetry = {
            "CLAUDE_CODE_ENABLE_TELEMETRY": "1",
            "OTEL_LOGS_EXPORTER": "otlp",
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
            "OTEL_EXPORTER_OTLP_ENDPOINT": self.variables["ANTHROPIC_BASE_URL"],
        }
        done = subprocess.run(
            [CLIENT, "-p", prompt, "--allowedTools", "Skill", *flags],
            env=self.variables | telemetry | variables,
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def save_logs(self, file):
        """Writes what the client has sent so far, as a Collector's file exporter does."""
        file.write_text("".join(json.dumps(request) + "\n" for request in self._server.logs))
        return file

    @property
    def transcripts(self):
        return Path(self.variables["HOME"], ".claude/projects")


@contextmanager
def mock_service(home):
    if not CLIENT.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the client: run `make client`")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Messages) as server:
        server.requests, server.logs = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Service(server, home)
        finally:
            server.shutdown()
