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
      - index.md
      - handbook.md
      - finding-skills.md
      - templates.md
      - options.md
      - commands.md
      - scanning.md
      - set-up.md
      - findings.md
      - costs.md
      - tokens.md
      - fork-badge.md
      - measuring.md
      - diff.md
      - publishing.md
      - repositories.md
      - export.md
      - performance.md
      - development.md
