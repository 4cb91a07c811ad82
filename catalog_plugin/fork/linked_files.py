"""The files of the repository that a skill's body names, and those that it has Claude read on every run."""

import re
from functools import cache, partial
from itertools import islice

from catalog_plugin.analysis import written_paths
from catalog_plugin.analysis.survey import Survey
from catalog_plugin.claude import claude_code
from catalog_plugin.core.entries import EntryFile
from catalog_plugin.core.repositories import key_of
from catalog_plugin.fork import patterns
from catalog_plugin.scan.tree import is_within

_SUFFIX = re.compile(r"\.(?:md|txt|json|ya?ml|csv|tsv)(?![\w/])")
_PATH = re.compile(r"(?<![\w${}./~-])[\w${}./-]{1,200}" + _SUFFIX.pattern)
_MOST_PATHS, _REACH = 200, 240


def linked_files(skill: EntryFile, survey: Survey) -> dict[str, int | None]:
    """Returns each path with the line that seems to order Claude to read it on every run, if one does."""
    found: dict[str, int | None] = {}
    # Only lines with a suffix are searched, since the pattern has to be tried at every word.
    lines = enumerate(skill.source.readable_body.split("\n"), skill.source.body_line)
    paths = (
        (line, match)
        for line, text in lines
        if "." in text and _SUFFIX.search(text)
        for match in _PATH.finditer(text)
    )
    file_named = cache(partial(_file, skill, survey))
    for line, match in islice(paths, _MOST_PATHS):
        path = file_named(match[0])
        if path and path != skill.path and not found.get(path):
            in_code = any(line in code for code in survey.inspections[skill.key].code_lines)
            found[path] = line if not in_code and _orders_reading(match) else None
    return found


def _orders_reading(path: re.Match[str]) -> bool:
    before = path.string[max(path.start() - _REACH, 0) : path.start()].rpartition(". ")[2]
    after = path.string[path.end() : path.end() + _REACH].partition(". ")[0]
    sentence = _PATH.sub("", f"{before} {after}".lower())
    is_hedged = patterns.HEDGE.search(sentence) or path.string.lstrip().startswith("|")
    return bool(patterns.READS_FILE.search(sentence)) and not is_hedged


def _file(skill: EntryFile, survey: Survey, written: str) -> str | None:
    """Returns one that comes with the skill. A bare `README.md` is the user's, and no instruction."""
    plugin_root, scan = skill.plugin_root, survey.scans[skill.repository]
    beside = [file.path for file in scan.support.get(skill.path, ())]
    is_shared = written.startswith(("../", claude_code.PLUGIN_ROOT_VARIABLE, claude_code.PROJECT_FOLDER))
    for place in written_paths.in_body(written, skill):
        if place in beside or (key_of(scan.repository, place) in survey.skills and "/" in written):
            return place
        is_in_plugin = "/" in written and plugin_root and is_within(place, plugin_root)
        if (is_shared or is_in_plugin) and (found := scan.public_file(place)):
            return found
    return min((place for place in beside if place.endswith(f"/{written}")), default=None)
