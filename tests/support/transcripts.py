"""Builds small Claude Code transcripts, and reads them back through the real command."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.support.repositories import agent, run, skill, write

BODY = "Count the sheep in $ARGUMENTS and report the total.\n"
FORK = "description: Counts sheep\ncontext: fork"
REPO = {
    ".claude/skills/herd/SKILL.md": skill(body=BODY),
    ".claude/skills/shear/SKILL.md": skill(body=BODY),
    ".claude/skills/scout/SKILL.md": skill(FORK, BODY),
    ".claude/agents/collie.md": agent("collie"),
}

_serial = count(1)


def loaded(name, body=BODY):
    """A skill's instructions as Claude receives them."""
    folder = f"/home/pat/farm/.claude/skills/{name}"
    return f"Base directory for this skill: {folder}\n\n{body.replace('$ARGUMENTS', 'the barn')}"


class Transcript:
    """Each method adds records and returns the transcript."""

    def __init__(self, day="2026-03-01"):
        self.records, self.agents = [], {}
        self.day, self.prompt_id, self.last_call = day, None, None

    def add(self, kind, **fields):
        serial = next(_serial)
        time = datetime.fromisoformat(self.day).replace(tzinfo=UTC) + timedelta(milliseconds=serial)
        stamp = time.isoformat().replace("+00:00", "Z")
        self.records.append(
            {"parentUuid": None, "type": kind, "uuid": f"u{serial}", "timestamp": stamp} | fields
        )
        return self

    def user(self, content, **fields):
        return self.add(
            "user", promptId=self.prompt_id, message={"role": "user", "content": content}, **fields
        )

    def assistant(self, block, stop, message_id=None, **fields):
        message = {"id": message_id or f"m{next(_serial)}", "content": [block], "stop_reason": stop}
        return self.add("assistant", message=message, **fields)

    def prompt(self, text="How many sheep?"):
        self.prompt_id = f"p{next(_serial)}"
        return self.user(text)

    def say(self, text="Twelve.", stop="end_turn", **fields):
        return self.assistant({"type": "text", "text": text}, stop, **fields)

    def call(self, tool="Read", given=None, call_id=None, **fields):
        self.last_call = call_id or f"t{next(_serial)}"
        block = {"type": "tool_use", "id": self.last_call, "name": tool, "input": given or {"file_path": "a"}}
        return self.assistant(block, "tool_use", **fields)

    def result(self, content, details=None, call_id=None, **block):
        block |= {"type": "tool_result", "tool_use_id": call_id or self.last_call, "content": content}
        return self.user([block], toolUseResult=details or {"stdout": content})

    def step(self, size, **fields):
        """A tool call whose result has `size` characters."""
        return self.call(**fields).result("x" * size)

    def command(self, name):
        return self.prompt(f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>")

    def printed(self, text, after=""):
        content = f"<local-command-stdout>{text}</local-command-stdout>{after}"
        return self.add("system", subtype="local_command", content=content)

    def typed(self, name="herd", instructions=None):
        return self.command(name).user([{"type": "text", "text": instructions or loaded(name)}], isMeta=True)

    def invoked(self, name="herd"):
        self.call("Skill", {"skill": name}).result(f"Launching skill: {name}", {"commandName": name})
        return self.user(loaded(name), isMeta=True, sourceToolUseID=self.last_call)

    def child(self, agent_id, task, meta, **fields):
        """Starts the transcript of a fork or subagent, and returns that."""
        child = Transcript(self.day)
        child.prompt_id, child.agents = self.prompt_id, self.agents
        self.agents[agent_id] = child, meta
        return child.user(task, **fields)

    def typed_fork(self, size, name="scout", agent_id="a1"):
        self.prompt(f"/{name} the barn")
        self.child(agent_id, loaded(name), {}, isMeta=True).step(size).say()
        return self.printed("Twelve.")

    def invoked_fork(self, size, name="scout", agent_id="a1", **details):
        self.call("Skill", {"skill": name})
        self.child(agent_id, loaded(name), {}, isMeta=True).step(size).say()
        return self.result("Twelve.", {"status": "forked", "agentId": agent_id, **details})

    def delegate(self, work, name="collie", agent_id="a1", status="completed", tool="Agent"):
        """`work` is given the subagent's transcript to fill."""
        self.call(tool, {"subagent_type": name, "prompt": "Count."})
        work(self.child(agent_id, "Count.", {"agentType": name, "toolUseId": self.last_call}))
        return self.result([{"type": "text", "text": "Twelve."}], {"status": status, "agentId": agent_id})

    def text(self):
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in self.records)

    def save(self, folder, name="session"):
        files = {f"{name}.jsonl": self.text()}
        for agent_id, (child, meta) in self.agents.items():
            for record in child.records:
                record["isSidechain"] = True
            files[f"{name}/subagents/agent-{agent_id}.jsonl"] = child.text()
            files[f"{name}/subagents/agent-{agent_id}.meta.json"] = meta
        return write(folder, files) / f"{name}.jsonl"


def notification(agent_id, status="completed"):
    fields = f"<task-id>{agent_id}</task-id><status>{status}</status><result>Twelve.</result>"
    return f"<task-notification>{fields}</task-notification>"


def measured(repo, *paths):
    return json.loads(run("measure", *paths, "--repo", repo, "--format", "json").stdout)["runs"]


def characters(found, side, part="tool_results"):
    size = found[side] and found[side][part]
    return size and size["characters"]


def brief(runs):
    """Each run's name and mode, then its tool results in main and in the fork, or why it is incomplete."""
    return [
        (
            found["name"],
            found["mode"],
            found["incomplete_because"] or (characters(found, "main"), characters(found, "fork")),
        )
        for found in runs
    ]
