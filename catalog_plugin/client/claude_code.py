"""Facts about the Claude Code client. They change between releases, so they all live here."""

import re

CHECKED_VERSION = "2.1.358"

# Files

SKILL_FILE = "SKILL.md"
PROJECT_FOLDER = ".claude"
WORKTREES_FOLDER = "worktrees"
SETTINGS_FILE = ".claude/settings.json"
MEMORY_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
MANIFEST_FOLDER = ".claude-plugin"
PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE_MANIFEST = ".claude-plugin/marketplace.json"

# Frontmatter

SKILL_FIELDS = (
    "name", "description", "when_to_use", "argument-hint", "arguments", "disable-model-invocation",
    "user-invocable", "allowed-tools", "disallowed-tools", "model", "effort", "context", "agent",
    "background", "hooks", "paths", "shell", "metadata", "license", "compatibility",
)  # fmt: skip
AGENT_FIELDS = (
    "name", "description", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills",
    "mcpServers", "hooks", "memory", "background", "effort", "isolation", "color", "initialPrompt",
)  # fmt: skip
SKILL_BOOLEANS = ("disable-model-invocation", "user-invocable", "background")
IGNORED_ON_PLUGIN_AGENTS = ("hooks", "mcpServers", "permissionMode")
TRUE_WORDS = frozenset({"true", "yes", "on", "1"})
FALSE_WORDS = frozenset({"false", "no", "off", "0"})
RETRY_QUOTES_VALUE = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
ALIAS_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")

# The open Agent Skills specification

SPEC_FIELDS = frozenset({"name", "description", "license", "compatibility", "metadata", "allowed-tools"})
SPEC_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*")
SPEC_DESCRIPTION_CHARACTERS = 1024

# Execution

DEFAULT_AGENT = "general-purpose"
EXPLORE_AGENT = "Explore"
READ_ONLY_AGENTS = (EXPLORE_AGENT, "Plan")
BUILT_IN_AGENTS = (*READ_ONLY_AGENTS, DEFAULT_AGENT, "claude", "statusline-setup", "claude-code-guide")
EDIT_TOOLS = frozenset({"Edit", "Write", "NotebookEdit"})
AGENT_TOOL = "Agent"
READ_ONLY_AGENTS_LACK = EDIT_TOOLS | {AGENT_TOOL}
ASK_TOOL = "AskUserQuestion"
PLAN_MODE, LEAVE_PLAN_TOOL = "plan", "ExitPlanMode"
MODES_THAT_ASK = ("", "default", PLAN_MODE)
SUBAGENTS_LACK = frozenset(
    {ASK_TOOL, "EnterPlanMode", LEAVE_PLAN_TOOL, "ScheduleWakeup", "TaskOutput", "Workflow"}
)
BACKGROUND_TOOLS = frozenset({
    "Read", "Grep", "Glob", "Bash", "PowerShell", "Edit", "Write", "NotebookEdit", "WebFetch", "WebSearch",
    "TodoWrite", "Skill", "ToolSearch", "EnterWorktree", "ExitWorktree", "Monitor", "TaskStop",
    "SendMessage", "Artifact", "Agent",
})  # fmt: skip
FOREGROUND_TOOLS = frozenset({
    "LSP", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "CronCreate", "CronDelete", "CronList",
    "ListMcpResourcesTool", "ReadMcpResourceTool",
})  # fmt: skip
MEMORY_TOOLS = ("Edit", "Write")
READING_TOOLS = frozenset(
    {"Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "TodoWrite", "LSP", "ToolSearch"}
)
KNOWN_TOOLS = BACKGROUND_TOOLS | FOREGROUND_TOOLS | SUBAGENTS_LACK
SHELL_TOOL, WRITE_TOOL, MCP_PREFIX = "Bash", "Write", "mcp__"
RENAMED_TOOLS = {"Task": "Agent", "MultiEdit": "Edit"}

# The skill listing

LISTING_TEXT_CHARACTERS = 1536
FALLBACK_DESCRIPTION_CHARACTERS = 100
EMPTY_DESCRIPTION = "Skill"
SKILL_OVERRIDES = ("on", "name-only", "user-invocable-only", "off")
BUDGET_FRACTION = 0.01
FRACTION_SETTING = "skillListingBudgetFraction"
TEXT_CAP_SETTING = "skillListingMaxDescChars"
BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
BUDGET_CHARACTERS_PER_TOKEN = {"current": 3, "legacy": 4}
BUNDLED_LISTING_CHARACTERS = 6350
CONTEXT_WINDOWS = (200_000, 1_000_000)
DEFAULT_CONTEXT_WINDOW = 1_000_000

# Invocation

BASE_DIRECTORY_LINE = "Base directory for this skill: "
SKILL_DIRECTORY_VARIABLE = "${CLAUDE_SKILL_DIR}"
ARGUMENTS_VARIABLE = "$ARGUMENTS"
APPENDED_ARGUMENTS = " ARGUMENTS:"
SUBSTITUTED = r"\\(?=\$)|\$ARGUMENTS(?:\[\d+\])?|\$\d+|\$\{[\w.]+\}|!`[^`]+`|```!.*?```"
PLUGIN_ROOT_VARIABLE = "${CLAUDE_PLUGIN_ROOT}"
COMPACTION_TOKENS_PER_SKILL = 5000
BUILT_IN_COMMANDS = frozenset({
    "add-dir", "agents", "clear", "compact", "config", "context", "cost", "doctor", "effort", "exit",
    "export", "help", "hooks", "login", "logout", "mcp", "memory", "model", "permissions", "plugin",
    "rename", "resume", "rewind", "status", "usage",
})  # fmt: skip
