"""Which entry of the catalog a recorded name means, and whether its present body is the one that ran."""

import re
from fnmatch import fnmatchcase

from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Catalog
from catalog_plugin.core.entries import Agent, Entry, Skill
from catalog_plugin.core.grouping import grouped
from catalog_plugin.runs.run import Run

_FOLDER_LINE = re.compile(f"^{re.escape(claude_code.BASE_DIRECTORY_LINE)}.*")


def names_of(entry: Entry) -> tuple[str, ...]:
    return entry.names or (entry.name,)


class EntryNames:
    def __init__(self, catalog: Catalog) -> None:
        # Among namesakes, one that Claude Code loads comes first.
        entries = sorted(catalog.entries, key=lambda entry: not entry.registrations)
        named = [(name, entry) for entry in entries for name in names_of(entry)]
        self._exact = grouped(((name, isinstance(entry, Agent)), (name, entry)) for name, entry in named)
        skills = [(name, entry) for name, entry in named if isinstance(entry, Skill)]
        self._short = grouped(
            (short, (name, skill)) for name, skill in skills for short in (skill.name, skill.alias)
        )
        for name, skill in skills:
            if skill.alias:
                prefix, colon, _ = name.rpartition(":")
                # A command's folders are part of both the prefix and its alias.
                alias = skill.alias.removeprefix(skill.name.rpartition(":")[0] + ":")
                self._exact[prefix + colon + alias, False].append((name, skill))

    def forks(self, name: str) -> bool:
        found = self._exact.get((name, False))
        return bool(found and isinstance(skill := found[0][1], Skill) and skill.execution.mode == "fork")

    def in_catalog(self, name: str, is_agent: bool) -> str | None:
        """Returns the catalog's name for a name or an alias."""
        found = self._exact.get((name, is_agent))
        return found[0][0] if found else None

    def identify(self, run: Run, instructions: str | None = None) -> None:
        # The run gets its entry and catalog name, if it has them.
        exact = self._exact.get((run.name, run.mode == "subagent"), [])
        if instructions is not None and run.mode != "subagent":
            # Without its plugin's prefix, a name could as well be someone's personal skill.
            for name, entry in exact + self._short.get(run.name, []):
                if _is_body_of(entry, instructions):
                    run.name, run.entry, run.same_body = name, entry, True
                    return
            run.same_body = False
        if exact:
            run.name, run.entry = exact[0]


def _is_body_of(entry: Entry, instructions: str) -> bool:
    # Whatever Claude Code substitutes may have become any text. White space is not compared.
    declared = entry.arguments if isinstance(entry, Skill) else ()
    pattern = "|".join([claude_code.SUBSTITUTED, *(rf"\${re.escape(name)}\b" for name in declared)])
    fixed = (" ".join(part.split()) for part in re.split(pattern, entry.source.body, flags=re.DOTALL))
    expected = "*".join(re.sub(r"[*?[]", r"[\g<0>]", part) for part in fixed)
    text = " ".join(_FOLDER_LINE.sub("", instructions).split())
    without_arguments = text.rpartition(claude_code.APPENDED_ARGUMENTS)[0]
    return fnmatchcase(text, expected) or fnmatchcase(without_arguments, expected)
