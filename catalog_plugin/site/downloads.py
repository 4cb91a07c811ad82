"""What each skill's page offers to download, and the index that `npx skills add` reads."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from catalog_plugin.check.portability import SPEC_FIELDS
from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Catalog, DownloadGap, Pack
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.project import Project
from catalog_plugin.core.words import counted
from catalog_plugin.scan import installer
from catalog_plugin.site.values import SiteFile

_FOLDER = "catalog-assets/downloads"
_HASH_DIGITS = 8


@dataclass(frozen=True)
class Download:
    name: str
    """It is that of no other download, and becomes the installed folder's."""
    file: str
    """Below the URL prefix."""
    pack: Pack
    description: str
    claude_settings: tuple[str, ...]
    """What it uses that Claude Code defines, and the Agent Skills specification does not."""
    command: str | None = None
    powershell_command: str | None = None


class Downloads:
    def __init__(
        self, project: Project, catalog: Catalog, packs: Mapping[str, Pack | DownloadGap], *, is_preview: bool
    ) -> None:
        """A preview has no line and no index: its `site_url` leads to the published skills, not its own."""
        self._project, self._has_index = project, project.options.downloads and not is_preview
        self.refused = {key: gap for key, gap in packs.items() if isinstance(gap, DownloadGap)}
        packed = [(skill, pack) for skill in catalog.skills if isinstance(pack := packs.get(skill.key), Pack)]
        url = project.host.site_url if self._has_index else None
        self.offered = {
            skill.key: Download(
                name,
                f"{_FOLDER}/{_with_hash(skill)}.zip",
                pack,
                skill.description or skill.name,
                _claude_settings(skill),
                *(_commands(url, name) if url and not pack.installer_refusal else ()),
            )
            for (skill, pack), name in zip(packed, _distinct_names(packed), strict=True)
        }

    def files(self) -> Iterator[SiteFile]:
        return (SiteFile(download.file, download.pack.archive) for download in self.offered.values())

    def index(self) -> bytes | None:
        """Returns the installer's index. Its addresses are relative, so that it holds under any path."""
        if not self._has_index:
            return None
        up = "../" * installer.INDEX_FILE.count("/")
        skills = [
            {
                "name": download.name,
                "type": "archive",
                "description": _shortened(download.description),
                "url": up + quote(self._project.file_url(download.file)),
                "digest": f"sha256:{hashlib.sha256(download.pack.archive).hexdigest()}",
            }
            for download in self.offered.values()
            if not download.pack.installer_refusal
        ]
        return json.dumps({"$schema": installer.INDEX_SCHEMA, "skills": skills}, indent=1).encode() + b"\n"

    def notes(self) -> Iterator[str]:
        """Yields lines for the build's log."""
        if self.refused:
            yield f"{counted(len(self.refused), 'skill')} got no zip. Each one's page says why."
        if self._has_index and not self._project.host.site_url:
            yield "Pages have no `npx skills add` line: the site's address is unknown. Set `site_url`."


def _commands(url: str, name: str) -> tuple[str, str]:
    """Returns it for a POSIX shell and for PowerShell. The variable keeps the address from skills.sh."""
    address = quote(url.rstrip("/"), safe=":/%@")  # That leaves nothing which either shell would read.
    line = f"npx skills add {address} --skill {name}"
    return f"DISABLE_TELEMETRY=1 {line}", f"$env:DISABLE_TELEMETRY=1; {line}"


def _distinct_names(packed: Sequence[tuple[Skill, Pack]]) -> list[str]:
    """Returns for each the first of its possible names that `--skill` would match with no other skill."""
    claims = Counter(name for skill, pack in packed for name in {*_names_for(skill), pack.installer_name})
    return [
        next((name for name in _names_for(skill) if name and claims[name] == 1), _with_hash(skill))
        for skill, _ in packed
    ]


def _names_for(skill: Skill) -> tuple[str, ...]:
    in_plugin = *skill.plugins[:1], skill.name
    return _slug(skill.name), _slug(*in_plugin), _slug(skill.repository, *in_plugin)


def _slug(*words: str, longest: int = installer.NAME_CHARACTERS) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower()))[:longest].rstrip("-")


def _with_hash(skill: Skill) -> str:
    start = _slug(skill.name, longest=installer.NAME_CHARACTERS - _HASH_DIGITS - 1) or "skill"
    return f"{start}-{hashlib.sha256(skill.key.encode()).hexdigest()[:_HASH_DIGITS]}"


def _shortened(description: str) -> str:
    units = description.encode("utf-16-le", "replace")[: 2 * installer.DESCRIPTION_UNITS]
    return units.decode("utf-16-le", "ignore")


def _claude_settings(skill: Skill) -> tuple[str, ...]:
    keys = skill.source.effect.keys
    variables = (claude_code.ARGUMENTS_VARIABLE, claude_code.SKILL_DIRECTORY_VARIABLE)
    is_used = {
        **{key: key in claude_code.SKILL_FIELDS and key not in SPEC_FIELDS for key in keys},
        **{variable: variable in skill.source.body for variable in variables},
        "!`command`": bool(skill.shell_commands),
        "@file": any(attachment.path for attachment in skill.attachments),
    }
    return tuple(name for name in is_used if is_used[name])
