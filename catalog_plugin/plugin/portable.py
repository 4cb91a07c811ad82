"""Turns off what Material needs a web server for. Opened as a file, it would stop all the scripts."""

from mkdocs.config.defaults import MkDocsConfig


def make_portable(config: MkDocsConfig) -> None:
    if features := config.theme.get("features"):
        config.theme["features"] = [name for name in features if not name.startswith("navigation.instant")]
    config.extra.pop("version", None)
    offline = config.plugins.get("material/offline")
    search = config.plugins.get("material/search")
    if search and not (offline and offline.config["enabled"]):
        search.config["enabled"] = False
        del config.plugins["material/search"]  # the theme asks only whether it is listed
