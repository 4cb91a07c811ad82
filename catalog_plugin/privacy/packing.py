"""Packs each skill into a zip. Nothing in one can be masked, so in doubt there is none."""

import codecs
import io
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from typing import Literal

from catalog_plugin.analysis.needed_files import needs_of
from catalog_plugin.claude import claude_code
from catalog_plugin.core.catalog import Catalog, DownloadGap, Pack
from catalog_plugin.core.entries import Skill
from catalog_plugin.core.git import converted_to_crlf
from catalog_plugin.privacy.search import Search
from catalog_plugin.privacy.secrets import Secrets
from catalog_plugin.scan import clutter, installer
from catalog_plugin.scan.encoding import readable_text
from catalog_plugin.scan.ignoring import IGNORED
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import Node, UnreadableError, folders_above, is_within, join

# These hidden files and folders exist to hold credentials, often in a form that no search would know.
_KEEPS_CREDENTIALS = re.compile(
    r"(?:^|/)\.(?:[^/]*(?:env|vars|secret|cred|token|pass|auth|key|history|local)"
    r"|(?:net|npm|yarn|pypi|terraform)rc|aws|azure|boto|config/|docker(?!ignore)|gnupg|kube|my\.cnf|s3cfg|ssh"
    r"|mcp\.json|[^/]+/(?:mcp|settings\.local)\.json|claude/settings)",
    re.IGNORECASE,
)
_SAMPLE_ENDINGS = (".example", ".sample", ".template")

Objection = Literal["credential", "unsearchable"]

# Any other binary format may hold compressed or encrypted text, so only these are taken to be searchable.
_PICTURE_OR_FONT = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftypavif|\0\0\x01\0|\0\x01\0\0\0|OTTO|wOF[F2]",
    re.DOTALL,
)
_READABLE_RUN = re.compile(rb"[\t\n\r -~]{8,}")
_ZIP, _PDF = b"PK\x03\x04", b"%PDF-"
_MOST_UNPACKED_BYTES = 16 * 2**20
# No other method can be stopped at the size that a member claims.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def pack_skills(
    catalog: Catalog, scan: Scan, search: Search, secrets: Secrets, saved_files: Collection[str]
) -> dict[str, Pack | DownloadGap]:
    """Returns, by key, the pack of each skill that loads in one repository, or why it has none."""
    return {
        skill.key: secrets.hidden(_pack(skill, scan, search, secrets, saved_files))
        for skill in catalog.skills
        if skill.kind == "skill" and not skill.not_loaded_because
    }


def _pack(
    skill: Skill, scan: Scan, search: Search, secrets: Secrets, saved_files: Collection[str]
) -> Pack | DownloadGap:
    def objection_to(path: str) -> Objection | None:
        try:
            data = scan.tree.read(path)
        except UnreadableError:
            return "unsearchable"
        if path in search.with_secrets:
            return "credential"
        return _objection_to(data, secrets, is_searched=path in search.searched and 0 not in data)

    folder = posixpath.dirname(skill.path)
    listed = {file.name: scan.tree.find(join(folder, file.name)) for file in skill.files}
    paths = {claude_code.SKILL_FILE: skill.path}
    left_out = []
    for name, node in (dict(_contents_of(folder, scan)) | listed).items():
        # A skill at the top of a repository has the catalog's own files beside it.
        if node.path == skill.path or node.path in saved_files:
            continue
        if scan.ignoring.keeps_out(node) or node.path in scan.publicity.withheld:
            left_out.append(DownloadGap("excluded"))
        elif _is_tracked_in(folder, name, node, scan) and (
            name in listed or (_may_be_packed(name, node, folder, scan) and not objection_to(node.path))
        ):
            paths[name] = node.path
        elif scan.checkouts.tracks(node.written) or not _is_hidden(name):
            left_out.append(DownloadGap("left-out", name))
    packed_folders = {above for name in paths for above in folders_above(name)}
    left_out = [gap for gap in left_out if not gap.subject or gap.subject not in packed_folders]
    if gap := next(_unfit(skill, paths, scan), None):
        return gap
    for name, path in paths.items():
        if objection := objection_to(path):
            return DownloadGap(objection, name)
    if secrets.hidden(skill.source) != skill.source:
        return DownloadGap("credential", claude_code.SKILL_FILE)
    contents = {name: scan.tree.read(path) for name, path in paths.items()}
    texts = {name: "" if 0 in data else data.decode(errors="replace") for name, data in contents.items()}
    needs = list(needs_of(skill, texts, scan))
    if firm := next((need for need in needs if need.is_firm), None):
        return firm.gap
    if any(b"\r\n" in data for data in contents.values() if 0 not in data):
        converted = {join(folder, name) for name in converted_to_crlf(scan.tree.root / folder)}
        contents |= {
            name: contents[name].replace(b"\r\n", b"\n") for name in paths if paths[name] in converted
        }
    runnable = tuple(name for name, path in paths.items() if scan.checkouts.has_run_bit(path))
    lacks = (*(need.gap for need in needs), *sorted(left_out))
    reading = installer.read_as_installer(contents[claude_code.SKILL_FILE])
    return Pack(_zipped(contents, runnable), *reading, runnable, tuple(dict.fromkeys(lacks)))


def _contents_of(top: str, scan: Scan) -> Iterator[tuple[str, Node]]:
    """Yields all that git does not ignore, by name. Links, dependencies and other skills are not entered."""
    pending = [top]
    while pending:
        for child in scan.tree.children(pending.pop()):
            is_folder = child.kind == "folder"
            reason = scan.ignoring.reason(child.written, folder=is_folder)
            if reason == IGNORED or clutter.is_tool_state(child.name):
                continue
            is_apart = clutter.reason_not_to_enter(child.path) or (
                join(child.path, claude_code.SKILL_FILE) in scan.support
            )
            if not is_folder or reason or is_apart or child.path != child.written:
                yield posixpath.relpath(child.written, top or "."), child
            elif not clutter.is_built_site(scan.tree.names_in(child.path)):
                pending.append(child.path)


def _is_hidden(name: str) -> bool:
    return "/." in f"/{name}"


def _may_be_packed(name: str, node: Node, folder: str, scan: Scan) -> bool:
    """Of the files that a skill does not list, only hidden ones may. An unsafe one costs it no zip."""
    names = (name, posixpath.relpath(node.path, folder or "."))
    # At the top of a repository, such files are the repository's and not the skill's.
    if not any(map(_is_hidden, names)) or (not folder and name.startswith(".")):
        return False
    keeps_credentials = any(map(_KEEPS_CREDENTIALS.search, names)) and not node.path.endswith(_SAMPLE_ENDINGS)
    return not (keeps_credentials or node.path in scan.setup_files or scan.tree.is_lfs_pointer(node.path))


def _is_tracked_in(folder: str, name: str, file: Node, scan: Scan) -> bool:
    """A link counts if git tracks both it and its target, and the target lies in the skill's folder."""
    written = join(folder, name)
    ways = (way for way in (written, *folders_above(written)) if way != folder and is_within(way, folder))
    tracks = scan.checkouts.tracks
    return (
        file.kind == "file" and is_within(file.path, folder) and tracks(file.path) and any(map(tracks, ways))
    )


def _unfit(skill: Skill, paths: Mapping[str, str], scan: Scan) -> Iterator[DownloadGap]:
    """Yields the reasons that need no file's text."""
    folder, checkouts = posixpath.dirname(skill.path), scan.checkouts
    if skill.source.intent.is_internal:
        yield DownloadGap("internal")
    if posixpath.basename(skill.path) != claude_code.SKILL_FILE:
        yield DownloadGap("misnamed", posixpath.basename(skill.path))
    if not checkouts.tracks(skill.path):
        yield DownloadGap("untracked")
    absent = (*checkouts.unfetched_submodules, *checkouts.not_checked_out, *scan.tree.unreadable_folders)
    if any(is_within(path, folder) for path in absent):
        yield DownloadGap("not-checked-out")
    if len(paths) > installer.MOST_FILES or sum(map(scan.tree.size, paths.values())) > installer.MOST_BYTES:
        yield DownloadGap("too-large")
    for name, path in paths.items():
        if "\\" in name or name[1:2] == ":":
            yield DownloadGap("misnamed", name)
        if scan.tree.is_lfs_pointer(path):
            yield DownloadGap("lfs-pointer", name)


def _zipped(contents: Mapping[str, bytes], runnable: Collection[str]) -> bytes:
    """It has no dates and no compression, since builds of zlib compress the same bytes differently."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(contents):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, whose modes these are
            member.external_attr = (stat.S_IFREG | (0o755 if name in runnable else 0o644)) << 16
            archive.writestr(member, contents[name])
    return buffer.getvalue()


def _objection_to(
    data: bytes, secrets: Secrets, *, in_archive: bool = False, is_searched: bool = False
) -> Objection | None:
    """Returns why a file may not be published byte for byte, where no credential in it could be hidden.

    With `is_searched`, the caller has searched it as plain text already.
    """
    if data.startswith(_ZIP):
        return "unsearchable" if in_archive else _in_archive(data, secrets)
    if _PICTURE_OR_FONT.match(data):
        text, is_searched = _readable_runs(data), False
    else:
        is_text = 0 not in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if not is_text or data.startswith(_PDF) or "\0" in (text := readable_text(data)):
            return "unsearchable"
    known = secrets if is_searched else secrets.with_those_in([text])
    return "credential" if known.hidden_in(text, "") != text else None


def _readable_runs(data: bytes) -> str:
    # Without its zero bytes, text in UTF-16 shows as well.
    return b"\n".join(
        _READABLE_RUN.findall(data + b"\0" + data.replace(b"\0\0", b"\1").replace(b"\0", b""))
    ).decode()


def _in_archive(data: bytes, secrets: Secrets) -> Objection | None:
    # Office documents are zip files too.
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            is_bounded = all(member.compress_type in _BOUNDED_METHODS for member in members)
            if not is_bounded or sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
                return "unsearchable"
            contents = [archive.comment, *(member.comment + member.filename.encode() for member in members)]
            for member in members:
                with archive.open(member) as stream:
                    contents.append(stream.read(member.file_size))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError):
        return "unsearchable"
    return next(filter(None, (_objection_to(item, secrets, in_archive=True) for item in contents)), None)
