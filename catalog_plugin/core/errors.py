"""The one error that users see."""

from click import ClickException


class CatalogError(ClickException):
    """The work cannot go on. The message says why and what to do."""

    exit_code = 2
