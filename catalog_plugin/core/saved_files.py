"""Loads the files that commands save. Causes are worded to follow the file's name.

msgspec is slow to import, so it and the modules that declare a format wait until there is a file to read.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from catalog_plugin.core.errors import CatalogError


def replace_file(file: Path, content: bytes) -> None:
    target = Path(os.path.realpath(file))  # a link stays a link
    temporary = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        raise CatalogError(f"Cannot save to {file}: {error.strerror}. Nothing was changed.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


T = TypeVar("T")

# A value is never repeated, since it may be long.
_PLAIN_WORDS = {
    "^Expected": "must be",
    "^Object missing required field": "lacks the key",
    "^Object contains unknown field": "has the unknown key",
    "^Invalid enum value .*": "has an unknown value",
    ", got ": ", not ",
    r"`object( \| null)?`": "an object",
    r"`array( \| null)?`": "a list",
    r"`str( \| null)?`": "text",
    r"`int( \| null)?`": "a whole number",
    r"`bool( \| null)?`": "true or false",
}


def load_saved(
    data: bytes, form: type[T], kind: str, version_key: str, newest: int, strict: bool = True
) -> T:
    """Returns the file's JSON as a `form`, or raises CatalogError with the place and the cause."""
    try:
        # Unlike msgspec's parser, this one takes a byte order mark and UTF-16, and names the line.
        document = json.loads(data)
    except json.JSONDecodeError as error:
        raise CatalogError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError) as error:
        raise CatalogError(f"it is not valid JSON ({error})") from None
    version = document.pop(version_key, None) if isinstance(document, dict) else None
    if type(version) is int and version > newest:
        raise CatalogError(f"a newer release wrote it, in format {version}; upgrade mkdocs-skills-catalog")
    if version not in (newest, str(newest)):
        raise CatalogError(f'it is not {kind}: expected {{"{version_key}": {newest}, ...}}')
    return converted(document, form, "the file", strict)


def converted(value: object, form: type[T], place: str, strict: bool = True) -> T:
    """Returns the JSON value as a `form`, or raises CatalogError, which calls the value `place`."""
    import msgspec

    try:
        return msgspec.convert(value, form, strict=strict, dec_hook=lambda kind, written: kind(written))
    except UnicodeEncodeError:
        raise CatalogError(f"{place} holds half of a surrogate pair") from None
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `")
    for pattern, words in _PLAIN_WORDS.items():
        cause = re.sub(pattern, words, cause)
    keys = "".join(f"`{key}` of " for key in reversed(re.findall(r"\.(\w+)", path)))
    raise CatalogError(f"{keys}{place} {cause}")


def read_before_saving(file: Path, load: Callable[[bytes], T]) -> T | None:
    """Returns what the file holds, or None if it is absent. Raises CatalogError if it may not be replaced."""
    try:
        if file.exists() and not file.is_file():
            raise CatalogError("it is not a regular file")
        if not file.parent.is_dir():
            raise CatalogError(f"there is no folder {file.parent}")
        return load(file.read_bytes()) if file.exists() else None
    except (OSError, CatalogError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CatalogError(f"Cannot save to {file}: {cause}. Nothing was changed.") from None
