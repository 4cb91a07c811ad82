"""Packs the running copy of this package as a wheel, with no build tool and no network."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

from catalog_plugin.support.errors import CatalogError

DISTRIBUTION = "mkdocs-skills-catalog"
PACKAGE = Path(__file__).resolve().parent.parent

_WHEEL = "Wheel-Version: 1.0\nGenerator: skills-catalog\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def installed() -> metadata.Distribution:
    try:
        return metadata.distribution(DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise CatalogError(
            "This copy was not installed with pip, so nothing says how a runner could install it. "
            "Give its git URL with --install."
        ) from None


def packed_wheel() -> tuple[str, bytes]:
    """Its file name and content. The same copy always gives the same bytes."""
    distribution = installed()
    stem = f"{DISTRIBUTION.replace('-', '_')}-{distribution.version}"
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (distribution.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", archive.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
