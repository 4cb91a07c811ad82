site_name: mkdocs-skills-catalog
site_description: A handbook of your Claude Code skills, showing what each will really do and cost.

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.tabs
    - navigation.top
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins:
  - search
  - skills-catalog:
      title: Example catalog
      fail_on: warning

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences

validation:
  anchors: warn
  omitted_files: warn

nav:
  - Manual:
      - Get started:
          - index.md
          - concepts.md
          - handbook.md
      - Publish:
          - publishing.md
          - privacy.md
          - finding-skills.md
          - downloads.md
          - repositories.md
          - export.md
          - templates.md
      - Keep it healthy:
          - findings.md
          - diff.md
          - set-up.md
          - costs.md
          - fork-badge.md
          - reviews.md
          - measuring.md
          - usage.md
      - Look up:
          - options.md
          - commands.md
          - json.md
          - scanning.md
          - grants.md
          - tokens.md
          - performance.md
          - development.md
