"""What patterns make of one text alone. It is costly, so it is pure and runs in workers."""

from dataclasses import dataclass

from catalog_plugin.analysis.destinations import Destination, destinations
from catalog_plugin.analysis.references.orders import Order
from catalog_plugin.fork.needs import own_needs
from catalog_plugin.fork.reading import Reading
from catalog_plugin.fork.verdict import conclude
from catalog_plugin.markdown.outline import outline
from catalog_plugin.model import ForkVerdict, Needs, Source, SupportFile
from catalog_plugin.scan.frontmatter import read_source


@dataclass(frozen=True)
class Estimate:
    verdict: ForkVerdict
    needs: Needs | None
    """None for a plain guide that runs inline: nothing asks what that needs."""
    destinations: tuple[Destination, ...]


def estimate(
    source: Source, files: tuple[SupportFile, ...], orders: tuple[Order, ...], may_fork: bool
) -> Estimate:
    """`may_fork` says that the file, its author or a review may have it fork, whatever the estimate."""
    skill = _reading(source, files)
    verdict = conclude(skill)
    needs = own_needs(skill) if may_fork or verdict.reason != "reference" else None
    return Estimate(verdict, needs, destinations(skill, orders))


def needs_of_file(path: str, data: bytes) -> Needs:
    """Of a supporting file."""
    return own_needs(_reading(read_source(path, data), ()))


def _reading(source: Source, files: tuple[SupportFile, ...]) -> Reading:
    return Reading(source, outline(source.readable_body, source.body_line), files)
