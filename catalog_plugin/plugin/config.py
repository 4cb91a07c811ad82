"""The shared options, as a MkDocs configuration scheme."""

from typing import Any

from mkdocs.config.base import BaseConfigOption, PlainConfigSchema, ValidationError

from catalog_plugin.config.options import PARSERS, Parser


class _Option(BaseConfigOption[Any]):
    def __init__(self, parse: Parser) -> None:
        super().__init__()
        self._parse = parse

    def run_validation(self, value: object) -> Any:
        try:
            return None if value is None else self._parse(value)
        except ValueError as error:
            raise ValidationError(str(error)) from None


SCHEME: PlainConfigSchema = tuple((name, _Option(parse)) for name, parse in PARSERS.items())
