"""The Material set-up for a repository that has no MkDocs site of its own."""

from typing import Any

from catalog_plugin.core.language import language_for
from catalog_plugin.core.messages import say, translated
from catalog_plugin.core.options import PLUGIN_NAME


def _palette(scheme: str, preference: str, icon: str, label: str) -> dict[str, Any]:
    return {
        "media": f"(prefers-color-scheme: {preference})",
        "scheme": scheme,
        "primary": "indigo",
        "accent": "indigo",
        "toggle": {"icon": f"material/{icon}", "name": label},
    }


def default_config(name: str, language: str | None = None, **options: object) -> dict[str, Any]:
    """Returns it without web fonts or `repo_url`, which make Material fetch from other hosts."""
    labels = say("Switch to dark mode"), say("Switch to light mode")
    to_dark, to_light = (translated(label, language_for(language or "en")) for label in labels)
    return {
        "site_name": name,
        "theme": {
            "name": "material",
            "language": language or "en",
            "font": False,
            "features": ["navigation.prune", "navigation.top", "search.highlight"],
            "palette": [
                _palette("default", "light", "weather-night", to_dark),
                _palette("slate", "dark", "weather-sunny", to_light),
            ],
        },
        "plugins": ["search", {PLUGIN_NAME: {"url_prefix": "", **options}}],
    }
