"""The adapter to MkDocs."""

from catalog_plugin.plugin.hooks import SkillsCatalogPlugin

__all__ = ["SkillsCatalogPlugin"]
