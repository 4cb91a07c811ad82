"""The Jinja environment. Everything is escaped unless a renderer marked it as HTML."""

import json
from collections.abc import MutableMapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup

from catalog_plugin.analysis.chooser import CHOOSER
from catalog_plugin.client import claude_code
from catalog_plugin.config.options import Options
from catalog_plugin.markdown.highlight import code_block, diff_block
from catalog_plugin.report.catalog_table import PLACES_SEARCHED
from catalog_plugin.report.terminal import counted
from catalog_plugin.rules.registry import rule, rule_names
from catalog_plugin.site import figures, wording

TEMPLATES = Path(__file__).with_name("templates")


class CompiledTemplates(BytecodeCache):
    """Kept in memory between rebuilds. Jinja drops an entry whose source has changed."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}

    @staticmethod
    @cache
    def shared(environment_name: str) -> "CompiledTemplates":
        """Compiled code depends on its environment's settings, so each has its own."""
        return CompiledTemplates()

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key in self._compiled:
            bucket.bytecode_from_string(self._compiled[bucket.key])

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of mappings is walked at every include. A copy will do: globals are set first."""
        return {**self.globals, **(d or {})}


def attribute_json(value: object) -> Markup:
    """For an attribute in single quotes."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return Markup(escape(text, quote=False).replace("'", "&#39;"))


def environment(options: Options, overrides: Path | None) -> Environment:
    """An override can extend the template that it replaces as `default/NAME`."""
    built_in = FileSystemLoader(TEMPLATES)
    loaders = [
        *([FileSystemLoader(overrides)] if overrides else []),
        built_in,
        PrefixLoader({"default": built_in}),
    ]
    env = _Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        bytecode_cache=CompiledTemplates.shared("catalog"),
    )
    env.filters.update(
        ticks=wording.ticks,
        counted=counted,
        number=lambda number: f"{number:,}",
        tokens=lambda tokens: f"{tokens if options.exact else figures.rounded(tokens):,}",
        rough=lambda tokens: f"{figures.rounded(tokens):,}",
        file_size=figures.file_size,
        code_block=lambda code, language: Markup(code_block(code + "\n", language)),
        diff_block=lambda lines: Markup(diff_block(lines)),
        attribute_json=attribute_json,
    )
    env.globals.update(
        options=options,
        claude_code=claude_code,
        figures=figures,
        wording=wording,
        rule=rule,
        rule_names=rule_names,
        chooser=CHOOSER,
        places_searched=PLACES_SEARCHED,
    )
    return env
