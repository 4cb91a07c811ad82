"""The last steps of a comparison, which keep what is private out of it and ready it for the site."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from catalog_plugin.core.entries import Skill
from catalog_plugin.core.git import hunks
from catalog_plugin.core.plugins import Declaration
from catalog_plugin.core.repositories import key_of
from catalog_plugin.core.words import HIDDEN
from catalog_plugin.diff.model import Change, Changes, FileChange, Grant
from catalog_plugin.privacy import credentials
from catalog_plugin.privacy.public_files import findings_without_texts
from catalog_plugin.privacy.secrets import Secrets


def hidden_changes(changes: Changes, secrets: Secrets) -> Changes:
    # A comparison also reads files that no catalog does, such as a script that another one runs.
    texts = (text for change in changes.every for file in change.files for text in file.texts or ())
    declared = (secret for change in changes.every for secret in _declared_secrets(change))
    return secrets.with_those_in(texts).plus(declared).hidden(changes)


def _declared_secrets(change: Change) -> Iterator[credentials.Secret]:
    sides = [side for detail in change.details for side in (detail.before, detail.after)]
    for item in (*sides, *(grant.subject for grant in change.grants)):
        if isinstance(item, Declaration) and item.keys:
            yield from (
                found._replace(path=item.path) for found in credentials.in_setup(item.value, item.keys[-1])
            )


def for_the_site(changes: Changes, withheld: Collection[str], packed: Collection[str]) -> Changes:
    """Returns them with only public texts, and git's hunks for those.

    `withheld` are the keys of files withheld now, which the base may lack. `packed` are those of the skills
    that can be downloaded.
    """
    if any(detail.key == "downloads" for c in changes.setup if c.kind == "options" for detail in c.details):
        packed = ()  # The base's scripts were not published.
    files = [(file, change) for change in changes.every for file in change.files]
    files += [(change.main_file, change) for change in changes.entries if change.main_file]
    skills = (change.after for change in changes.entries if isinstance(change.after, Skill))
    in_zips = {
        (skill.repository, file.path) for skill in skills if skill.key in packed for file in skill.files
    }
    public = (file for file, c in files if file.is_public or (c.repository, file.path) in in_zips)
    texts = list({file.texts for file in public if file.texts})
    lines = dict(zip(texts, hunks(texts), strict=True))  # Git is started once, for all files.

    def shown(file: FileChange) -> FileChange:
        return replace(file, lines=lines[file.texts]) if file.texts in lines else replace(file, texts=None)

    private = [change for change in changes.entries if change.is_private]
    earlier = {change.before.key for change in private if change.before}
    earlier.update(key_of(change.repository, file.path) for change in private for file in change.files)
    entries = (
        replace(
            change,
            files=tuple(map(shown, change.files)),
            main_file=change.main_file and shown(change.main_file),
            grants=tuple(map(_without_command, change.grants)) if change.is_private else change.grants,
        )
        for change in changes.entries
    )
    return replace(
        changes,
        setup=tuple(replace(change, files=tuple(map(shown, change.files))) for change in changes.setup),
        entries=tuple(entries),
        new_findings=findings_without_texts(changes.new_findings, withheld),
        fixed_findings=findings_without_texts(changes.fixed_findings, {*withheld, *earlier}),
    )


def _without_command(grant: Grant) -> Grant:
    if isinstance(grant.subject, Declaration) and grant.subject.kind == "command":
        return grant._replace(subject=replace(grant.subject, value=HIDDEN))
    return grant
