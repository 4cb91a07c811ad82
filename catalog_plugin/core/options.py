"""The options that the plugin and the commands share, and their validation."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from catalog_plugin.core.entries import Tokenizer
from catalog_plugin.core.errors import CatalogError
from catalog_plugin.core.findings import SEVERITIES, Severity
from catalog_plugin.core.messages import say
from catalog_plugin.core.suggestions import did_you_mean

PLUGIN_NAME = "skills-catalog"
BASE_VARIABLE = "SKILLS_CATALOG_BASE"
REPO_VARIABLE = "_SKILLS_CATALOG_REPO"  # hands the command's REPO to the plugin
GUIDES = (
    "inline-or-fork",
    "reference-or-task",
    "skill-or-subagent",
    "which-agent",
    "background-or-wait",
    "passing-context",
    "what-a-skill-costs",
    "common-mistakes",
)
LIMITED_COSTS = ("always_on", "on_invoke", "on_demand")

Parser = Callable[[Any], Any]


def _accept(expected: str, test: Callable[[Any], object], convert: Parser = lambda value: value) -> Parser:
    def parse(value: Any) -> Any:
        if not test(value):
            raise CatalogError(f"expected {expected}, got {value!r}.")
        return convert(value)

    return parse


def _one_of(*choices: str) -> Parser:
    return _accept(" or ".join(choices), lambda value: value in choices)


def _at_least(least: int) -> Parser:
    return _accept(f"a whole number from {least}", lambda value: type(value) is int and value >= least)


def _mapping(expected: str, parse_key: Parser, parse_value: Parser) -> Parser:
    return _accept(
        f"a mapping {expected}",
        lambda value: isinstance(value, dict),
        lambda value: {parse_key(key): parse_value(item) for key, item in value.items()},
    )


def _table(keys: tuple[str, ...], parse_value: Parser) -> Parser:
    return _mapping(f"with keys among {', '.join(keys)}", _one_of(*keys), parse_value)


_text = _accept("text", lambda value: isinstance(value, str))
_flag = _accept("true or false", lambda value: isinstance(value, bool))
_texts = _accept(
    "a list of text", lambda value: isinstance(value, list) and all(isinstance(v, str) for v in value), tuple
)
_url_prefix = _accept(
    "a path such as `team/skills`",
    lambda value: isinstance(value, str) and re.fullmatch(r"/?([\w-][\w.-]*(/|$))*", value),
    lambda value: value.strip("/"),
)
_guide = _accept("a page in docs/, or false", lambda value: value is False or isinstance(value, str))
_severities = _mapping("such as `{broken-link: error}`", _text, _one_of(*SEVERITIES))


def _guides(value: Any) -> dict[str, Any]:
    if isinstance(value, bool):
        return {} if value else dict.fromkeys(GUIDES, False)
    return dict(_table(GUIDES, _guide)(value))


def _parsed(kind: Any, written: Mapping[Any, Any], owner: str, noun: str) -> Any:
    """Returns an instance of `kind`, a dataclass whose fields name their parsers."""
    parsers, values = {option.name: option.metadata["parse"] for option in fields(kind)}, {}
    for name, value in written.items():
        if name not in parsers:
            raise CatalogError(f"{owner} has no {noun} `{name}`.{did_you_mean(str(name), parsers)}")
        try:
            if value is not None:
                values[name] = parsers[name](value)
        except CatalogError as error:
            raise CatalogError(f"{noun.capitalize()} `{name}` of {owner}: {error}") from None
    return kind(**values)


_source_name = _accept(
    "up to 60 letters, digits, `-` and `_`",
    lambda value: isinstance(value, str) and re.fullmatch(r"[^\W_][\w-]{0,59}", value),
)
_web_address = _accept(
    "an address such as `https://github.com/acme/shop`, without credentials",
    lambda value: isinstance(value, str) and re.fullmatch(r"https?://[\w.:-]+/[\w./~%+-]+", value),
)


@dataclass(frozen=True)
class SourceOptions:
    """One item of `sources`."""

    name: str = field(default="", metadata={"parse": _source_name})
    root: str = field(default="", metadata={"parse": _text})
    repo_url: str | None = field(default=None, metadata={"parse": _web_address})
    branch: str | None = field(default=None, metadata={"parse": _text})
    include: tuple[str, ...] = field(default=(), metadata={"parse": _texts})
    exclude: tuple[str, ...] = field(default=(), metadata={"parse": _texts})


def _sources(value: Any) -> tuple[SourceOptions, ...]:
    _accept("a list of repositories", lambda items: isinstance(items, list) and items)(value)
    sources: dict[str, SourceOptions] = {}
    for number, item in enumerate(value, 1):
        if not (isinstance(item, dict) and item.get("name") and item.get("root")):
            raise CatalogError(
                f"item {number} needs a `name` and a `root`, as in `{{name: shop, root: ../shop}}`."
            )
        source = _parsed(SourceOptions, item, f"item {number}", "key")
        if sources.setdefault(source.name.casefold(), source) is not source:
            raise CatalogError(f"two items are named `{source.name}`.")
    return tuple(sources.values())


@dataclass(frozen=True)
class Options:
    root: str = field(default=".", metadata={"parse": _text})
    """The folder to scan, from the folder of mkdocs.yml."""
    sources: tuple[SourceOptions, ...] = field(default=(), metadata={"parse": _sources})
    """Several repositories to scan, in place of `root`."""
    include: tuple[str, ...] = field(default=(), metadata={"parse": _texts})
    """Patterns, as in .gitignore, for paths to scan although they would be left out."""
    exclude: tuple[str, ...] = field(default=(), metadata={"parse": _texts})
    """Patterns for paths to leave out."""
    title: str = field(default=say("Skills"), metadata={"parse": _text})
    """The section's title."""
    url_prefix: str = field(default="catalog", metadata={"parse": _url_prefix})
    """The folder of the site that holds the catalog."""
    nav_position: int | None = field(default=None, metadata={"parse": _at_least(0)})
    """How many top-level items stand before the section; by default all."""
    guides: Mapping[str, str | bool] = field(default_factory=dict, metadata={"parse": _guides})
    """False for no guides, or for single guides a replacement page or false."""
    supporting_pages: bool = field(default=True, metadata={"parse": _flag})
    """Whether a skill's supporting Markdown files get pages."""
    source_pages: bool = field(default=False, metadata={"parse": _flag})
    """Whether scripts and other text files get pages."""
    downloads: bool = field(default=False, metadata={"parse": _flag})
    """Whether skills get a zip, and the site an index for `npx skills add`."""
    templates: str | None = field(default=None, metadata={"parse": _text})
    """A folder whose templates override the catalog's."""
    ignore: tuple[str, ...] = field(default=(), metadata={"parse": _texts})
    """Rules that report nothing."""
    severity: Mapping[str, Severity] = field(default_factory=dict, metadata={"parse": _severities})
    """By rule, where it is not to be the rule's own."""
    external_agents: tuple[str, ...] = field(default=(), metadata={"parse": _texts})
    """Agents that users have from elsewhere."""
    external_skills: tuple[str, ...] = field(default=(), metadata={"parse": _texts})
    """Skills that users have from elsewhere."""
    fail_on: Severity | None = field(default=None, metadata={"parse": _one_of(*SEVERITIES)})
    """The least severity that fails a build."""
    context_window: int = field(default=1_000_000, metadata={"parse": _at_least(1)})
    """In tokens; it sets the listing's budget."""
    tokenizer: Tokenizer = field(default="current", metadata={"parse": _one_of("current", "legacy")})
    """`legacy` counts for models before Opus 4.7."""
    exact: bool = field(default=False, metadata={"parse": _flag})
    """Count with ctok instead of estimating."""
    limits: Mapping[str, int] = field(
        default_factory=dict, metadata={"parse": _table(LIMITED_COSTS, _at_least(0))}
    )
    """The most tokens that one skill may cost."""
    assumed_steps: int = field(default=3400, metadata={"parse": _at_least(0)})
    """Tokens of working steps in a run that nobody measured."""
    assumed_answer: int = field(default=300, metadata={"parse": _at_least(0)})
    """Tokens in the answer of such a run."""
    measurements: str = field(default="skills-measurements.json", metadata={"parse": _text})
    """The file that `measure` saved, from the scanned root."""
    reviews: str = field(default="skills-reviews.json", metadata={"parse": _text})
    """The file that `review` saves, from the scanned root."""
    usage: str = field(default="skills-usage.json", metadata={"parse": _text})
    """The file that `usage` saves, from the scanned root."""
    workers: int = field(default=0, metadata={"parse": _at_least(0)})
    """Processes to use; 0 chooses by the machine and the work."""

    @property
    def saved_files(self) -> tuple[str, ...]:
        return self.measurements, self.reviews, self.usage


def parse_options(written: object) -> Options:
    if not isinstance(written, Mapping):
        raise CatalogError(f"The options of `{PLUGIN_NAME}` must be a mapping, got {written!r}.")
    ours = {name: value for name, value in written.items() if name != "enabled"}  # MkDocs's own switch
    options: Options = _parsed(Options, ours, f"`{PLUGIN_NAME}`", "option")
    if options.sources and options.root != Options.root:
        raise CatalogError(
            f"Give `{PLUGIN_NAME}` either `root` or `sources`, where each item has its own `root`."
        )
    return options
