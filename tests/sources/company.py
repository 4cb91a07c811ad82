"""A marketplace and two products, each with its own remote, and the handbook over them."""

from tests.support.repositories import agent, commit, git, marketplace, skill, write
from tests.support.sites import PNG, handbook

STEPS = "".join(f"{number}. Check that part {number} of the release is signed.\n" for number in range(1, 9))
KIT = "plugins/kit"
SOURCES = [
    {"name": "market", "root": "../market"},
    {"name": "shop", "root": "checkouts/shop", "exclude": ["drafts/"]},
    {
        "name": "billing",
        "root": "checkouts/billing",
        "repo_url": "https://gitlab.com/acme/billing",
        "branch": "stable",
    },
]
FILES = {
    "market": {
        ".claude-plugin/marketplace.json": marketplace(
            {"name": "kit", "source": f"./{KIT}"}, {"name": "extra", "source": "./plugins/extra"}, name="acme"
        ),
        f"{KIT}/agents/reviewer.md": agent("reviewer", "tools: Read, Grep"),
        f"{KIT}/skills/lint/SKILL.md": skill("description: Lints " + "code " * 40),
        "plugins/extra/skills/tidy/SKILL.md": skill("description: Tidies " + "rows " * 40),
        ".claude/agents/keeper.md": agent("keeper"),
        "CODEOWNERS": "* @acme/platform\n",
    },
    "shop": {
        ".claude/skills/audit/SKILL.md": skill("description: Audits\ncontext: fork\nagent: kit:reviewer"),
        ".claude/skills/release/SKILL.md": skill(
            "description: Releases",
            f"Invoke the `kit:lint` skill.\n\n{STEPS}\n![Flow](flow.png) [Notes](/NOTES.txt)\n",
        ),
        ".claude/skills/release/flow.png": PNG,
        ".claude/settings.json": {
            "enabledPlugins": {"kit@acme": True, "extra@acme": False},
            "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6500"},
        },
        "CLAUDE.md": "Prices are in cents.\n",
        "NOTES.txt": "Notes",
        "drafts/idea/SKILL.md": skill("description: UNPUBLISHED"),
        ".github/CODEOWNERS": "* @acme/shop\n",
    },
    "billing": {
        ".claude/skills/release/SKILL.md": skill(
            "description: Releases", f"{STEPS}9. Tell finance.\n![Flow](flow.png)\n"
        ),
        ".claude/skills/release/flow.png": PNG + b"billing",
        ".claude/skills/keep/SKILL.md": skill("description: Keeps\ncontext: fork\nagent: keeper"),
        "drafts/idea/SKILL.md": skill("description: An idea"),
    },
}


def company(folder, files=None, **options):
    """Returns the handbook's folder."""
    root = folder / "handbook"
    own = {".gitignore": "checkouts/\nsite/\n", **(files or {})}
    commit(handbook(root, own, {"sources": SOURCES, **options}, repo_url=None))
    git(root, "remote", "add", "origin", "https://github.com/acme/handbook")
    for month, source in enumerate(SOURCES, 1):
        checkout = write((root / source["root"]).resolve(), FILES[source["name"]])
        commit(checkout, date=f"2026-0{month}-01T12:00:00")
        git(checkout, "remote", "add", "origin", f"git@github.com:acme/{source['name']}.git")
    return root
