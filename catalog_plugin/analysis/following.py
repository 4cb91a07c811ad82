"""Adds to a skill's own needs those of the files and skills that it sends Claude to."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from catalog_plugin.analysis import written_paths
from catalog_plugin.analysis.inspection import Destination, Inspection, needs_of_file
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.client import claude_code
from catalog_plugin.model import Needs, Obstacle, Sign
from catalog_plugin.scan.naming import Named
from catalog_plugin.scan.repository import Scan
from catalog_plugin.scan.tree import UnreadableError, is_within
from catalog_plugin.support.workers import Workers

_SHORT_TOKENS = 800
_MOST_HOPS = 3
_MOST_FOLLOWED = 40


class Stop(NamedTuple):
    """Where a destination leads."""

    destination: Destination
    path: str
    skill: Named | None


class Following:
    def __init__(
        self,
        scan: Scan,
        lookup: NameLookup,
        inspections: Mapping[str, Inspection],
        judge: Callable[[str], None],
        workers: Workers,
        peers: Mapping[str, "Following"],
    ) -> None:
        """`judge` completes an inspection. `peers` holds each repository's, since calls cross them."""
        self._judge, self._peers = judge, peers
        self._scan, self._lookup, self._inspections, self._workers = scan, lookup, inspections, workers
        self._skills = {file.source.path: file for file in scan.files if file.kind != "agent"}
        self._stops: dict[str, list[Stop]] = {}
        self._of_files: dict[str, Needs] = {}
        self._of_skills: dict[tuple[str, int], Needs] = {}

    def required_files(self, skill: Named) -> set[str]:
        return {
            stop.path
            for stop in self._stops_of(skill)
            if stop.destination.always and stop.destination.kind == "file"
        }

    def needs(self, skill: Named, hops: int = _MOST_HOPS) -> Needs:
        if skill.repository != self._scan.repository:
            return self._peers[skill.repository].needs(skill, hops)
        key = skill.source.path, hops
        if key not in self._of_skills:
            if hops < _MOST_HOPS:  # its caller's findings can rest on it
                self._judge(skill.key)
            self._of_skills[key] = self._followed(skill, hops)
        return self._of_skills[key]

    def _followed(self, skill: Named, hops: int) -> Needs:
        inspection = self._inspections[skill.key]
        needs = inspection.needs
        if needs is None:
            return Needs()
        stops = sorted(self._stops_of(skill), key=lambda stop: not stop.destination.always)
        for stop in stops[:_MOST_FOLLOWED] if hops else ():
            theirs = self.needs(stop.skill, hops - 1) if stop.skill else self._needs_of_file(stop.path)
            # A short skill is what it points to. A long one may take no more than a part of it.
            needs = self._with(needs, theirs, stop, is_short=inspection.tokens < _SHORT_TOKENS)
        has_more = stops[_MOST_FOLLOWED:] or any(place.kind == "skill" for place in inspection.destinations)
        return (
            replace(needs, only_reads=None)
            if has_more or needs.writes or needs.agents or needs.acts
            else needs
        )

    def _with(self, needs: Needs, theirs: Needs, stop: Stop, *, is_short: bool) -> Needs:
        destination = stop.destination
        runs_apart = bool(destination.kind == "skill" and stop.skill and stop.skill.source.effect.forks)
        is_adopted = is_short and destination.always and not runs_apart

        def work(own: Sign | None, sign: Sign | None, *, is_confirmed: bool = True) -> Sign | None:
            sure = bool(sign and sign.sure and is_adopted and is_confirmed)
            is_news = own is None or sure > own.sure
            return sign._replace(sure=sure, via=destination.sentence) if sign and is_news else own

        def obstacle(own: Sign | None, sign: Sign | None, reason: Obstacle) -> Sign | None:
            if (
                sign is None
                or runs_apart
                or not (is_adopted or (sign.sure and (is_short or destination.always)))
            ):
                return own
            # Another skill's verdict has weighed its own signs already.
            is_confirmed = (
                not stop.skill or sign.via or self._inspections[stop.skill.key].verdict.reason == reason
            )
            return work(own, sign, is_confirmed=bool(is_confirmed))

        return replace(
            needs,
            asks=obstacle(needs.asks, theirs.asks, "interactive"),
            conversation=obstacle(needs.conversation, theirs.conversation, "history"),
            writes=work(needs.writes, theirs.writes),
            agents=work(needs.agents, theirs.agents),
            acts=work(needs.acts, theirs.acts),
        )

    def _needs_of_file(self, path: str) -> Needs:
        if path not in self._of_files:
            self._of_files[path] = Needs()
            with suppress(UnreadableError):  # the costs report such a file
                if path.endswith(".md"):
                    self._of_files[path] = self._workers.once(needs_of_file, path, self._scan.tree.read(path))
        return self._of_files[path]

    def _stops_of(self, skill: Named) -> list[Stop]:
        path = skill.source.path
        if path not in self._stops:
            self._stops[path] = [
                stop for stop in self._find_stops(skill) if not stop.skill or stop.skill.key != skill.key
            ]
        return self._stops[path]

    def _find_stops(self, skill: Named) -> Iterator[Stop]:
        for destination in self._inspections[skill.key].destinations:
            if destination.kind == "skill":
                if called := self._lookup.skill(destination.target, skill):
                    yield Stop(destination, called.source.path, called)
            elif path := self._file(destination.target, skill):
                yield Stop(destination, path, self._skills.get(path))

    def _file(self, written: str, skill: Named) -> str | None:
        """One that comes with the skill. A bare `README.md` is the user's, and no instruction."""
        path, plugin_root = skill.source.path, skill.plugin_root
        own = {file.path for file in self._scan.support.get(path, ())}
        for place in written_paths.candidates(written, path, posixpath.dirname(path), plugin_root):
            if place in own or (place in self._skills and "/" in written):
                return place
            is_shared = written.startswith(
                ("../", claude_code.PLUGIN_ROOT_VARIABLE, claude_code.PROJECT_FOLDER)
            )
            is_in_plugin = "/" in written and plugin_root and is_within(place, plugin_root)
            if (is_shared or is_in_plugin) and (found := self._scan.public_file(place)):
                return found
        return next((place for place in sorted(own) if place.endswith(f"/{written}")), None)
