"""Tokens in the files around a skill: supporting files, attachments and instruction files."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from catalog_plugin.analysis import written_paths
from catalog_plugin.claude import claude_code
from catalog_plugin.claude.tokens import TokenCounter
from catalog_plugin.core.catalog import Instruction
from catalog_plugin.core.entries import Attachment, EntryFile, Skill
from catalog_plugin.core.findings import Problem
from catalog_plugin.core.source import Quote
from catalog_plugin.core.workers import Workers
from catalog_plugin.scan.encoding import client_text, encoding_problem, text_of
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import UnreadableError, join


class FileCosts:
    def __init__(self, scan: Scan, count: TokenCounter, workers: Workers) -> None:
        self._scan, self._count, self._workers = scan, count, workers
        self.tokens = cache(self._tokens)
        self.instructions = tuple(
            Instruction(
                file.path, not file.paths, count(file.text), file.digest, file.paths, file.imported_by
            )
            for file in scan.instructions
        )
        self.memory = sum(file.tokens for file in self.instructions if file.at_start)

    def _tokens(self, path: str) -> int | None:
        """Returns None for a file that is binary or unreadable."""
        text = text_of(self._scan.tree, path, client_text)
        return None if text is None else self._workers.once(self._count, text)

    def with_files_counted(self, skill: Skill) -> Skill:
        files = tuple(
            replace(file, tokens=self.tokens(file.path)) if file.kind in ("markdown", "text") else file
            for file in skill.files
        )
        attached = {attachment.path for attachment in skill.attachments}
        on_demand = sum(file.tokens or 0 for file in files if file.path not in attached)
        must_read = sum(self.tokens(path) or 0 for path in skill.required_files if path not in attached)
        return replace(skill, files=files, cost=replace(skill.cost, on_demand=on_demand, must_read=must_read))

    def problems_in(self, skill: Skill) -> Iterator[Problem]:
        """Yields the problems of its Markdown files. Large or binary data is only listed as not counted."""
        paths = [*(file.path for file in skill.files), *(file.path for file in skill.attachments)]
        for path in (path for path in paths if path and path.endswith(".md")):
            try:
                yield from filter(None, [encoding_problem(path, self._scan.tree.read(path))])
            except UnreadableError as error:
                yield error.problem

    def attachments(self, skill: EntryFile, at_paths: tuple[Quote, ...]) -> tuple[Attachment, ...]:
        """Returns the `@path`s that name a file, each once. Decorators and handles name none."""
        found: dict[str, Attachment] = {}
        folder = posixpath.dirname(skill.path)
        for line, written in at_paths:
            target = written.partition("#")[0]
            if target in found or not target:
                continue
            if target.startswith((claude_code.SKILL_DIRECTORY_VARIABLE, claude_code.PLUGIN_ROOT_VARIABLE)):
                path = self._scan.public_file(written_paths.in_body(target, skill)[0])
            elif skill.scope != "plugin" and (path := self._scan.public_file(target)):
                pass  # for a plugin, the project root is the user's and not this one
            elif target.startswith(("./", "../", "~/", "/")) or self._scan.public_file(join(folder, target)):
                path = None
            else:
                continue
            is_repeat = path and any(other.path == path for other in found.values())
            found[target] = Attachment(
                line, written, path, self.tokens(path) or 0 if path and not is_repeat else 0
            )
        return tuple(found.values())
