"""Runs `python -m MODULE` without paying for Python's start each time.

A parent imports the libraries and compiles the templates once. Each command is a fork of it: a process of its
own, with its own arguments, folder, environment, output and exit code, so no command sees another's state.
"""

import atexit
import gc
import json
import os
import pkgutil
import runpy
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

PROJECT = Path(__file__).parents[2]
# Windows cannot fork, and on macOS it is not safe.
MODULES = ("catalog_plugin", "mkdocs") if sys.platform == "linux" else ()
_SECONDS_ALLOWED = 300
_ENVIRONMENT = dict(os.environ)  # before any test has changed it
_IMPORTED_LATE = (
    "material.plugins.search.plugin",
    "markdown.extensions.fenced_code",
    "markdown.extensions.tables",
    "concurrent.futures.process",
)
_SAMPLE = """---
description: Finds dead code. Use when asked to "tidy up".
allowed-tools: Bash(git status *)
contxt: fork
---
# Steps
Search every file under $ARGUMENTS, and report each finding. See [the notes](notes.md).
Use the `b` skill, then the `gone` agent, on !`git status`.
"""


def run_forked(module, arguments, cwd, env, typed=""):
    """Not for several threads at once."""
    parent = _parent()
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_text(typed, encoding="utf-8")
        request = [module, arguments, os.path.abspath(cwd or "."), env, list(map(str, streams))]
        print(json.dumps(request), file=parent.stdin, flush=True)
        status = int(parent.stdout.readline())
        texts = (output.read_text(encoding="utf-8") for output in streams[1:])
        return subprocess.CompletedProcess([module, *arguments], status, *texts)


@cache
def _parent():
    parent = subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=PROJECT,
        env={**_ENVIRONMENT, "NO_MKDOCS_2_WARNING": "1"},
    )
    atexit.register(parent.communicate)
    return parent


def _warm_up():
    """MkDocs builds nothing here, because it would keep that build's plugins for the next."""
    import catalog_plugin
    from catalog_plugin.core.config_choice import choose
    from catalog_plugin.pipeline import build_site
    from catalog_plugin.site.compiling import CompiledTemplates
    from tests.support.repositories import agent, commit, hooks, skill, write

    for module in pkgutil.walk_packages(catalog_plugin.__path__, "catalog_plugin."):
        if not module.name.endswith(".__main__"):
            import_module(module.name)
    for name in _IMPORTED_LATE:
        import_module(name)

    # What was compiled at the last install is out of date once a template is edited.
    compile_templates = runpy.run_path(str(PROJECT / "hatch_build.py"))["compiled_templates"]
    CompiledTemplates.shared("catalog").compiled.update(compile_templates(PROJECT))
    _read_themes_once()

    # The more of the pipeline this reaches, the fewer patterns and libraries each command has to load.
    base = {
        ".claude-plugin/plugin.json": {"name": "kit"},
        "skills/a/SKILL.md": skill(),
        "skills/b/SKILL.md": skill(),
        "agents/c.md": agent("c"),
    }
    edits = {
        "skills/a/SKILL.md": _SAMPLE,
        "skills/a/notes.md": "Notes",
        "hooks/hooks.json": {"hooks": hooks("sh ${CLAUDE_PLUGIN_ROOT}/lint.sh")},
        "lint.sh": "make lint",
    }
    with tempfile.TemporaryDirectory() as folder:
        build_site(choose(write(commit(write(Path(folder), base)), edits)).project, "main")
    gc.freeze()


def _read_themes_once():
    """Listing Material's files and compiling the templates would take a third of each small build."""
    from jinja2 import FileSystemLoader, TemplateError
    from mkdocs.theme import Theme

    from catalog_plugin.site.compiling import CompiledTemplates

    list_afresh, new_environment = FileSystemLoader.list_templates, Theme.get_env
    installed = Theme("material").dirs[0]
    # MkDocs lists the theme to copy its assets, and then drops all 14,000 names in `.icons`.
    names = [name for name in list_afresh(FileSystemLoader(installed)) if not name.startswith(".icons/")]

    def list_templates(loader):
        if installed not in loader.searchpath:
            return list_afresh(loader)
        others = FileSystemLoader([folder for folder in loader.searchpath if folder != installed])
        return sorted({*names, *list_afresh(others)})

    def get_env(theme):
        environment = new_environment(theme)
        environment.bytecode_cache = CompiledTemplates.shared(f"theme {theme.name}")
        return environment

    FileSystemLoader.list_templates, Theme.get_env = list_templates, get_env
    for templates in (Theme(name).get_env() for name in ("material", "mkdocs")):
        for name in templates.list_templates(extensions=["html"]):
            with suppress(TemplateError):  # some need the filters of Material's own plugins
                templates.get_template(name)


def _serve():
    """Returns in each fork, with what that is to run."""
    while line := sys.stdin.readline():
        if (child := os.fork()) == 0:
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def _become(module, arguments, cwd, env, streams):
    signal.alarm(_SECONDS_ALLOWED)
    for number, path in enumerate(streams):
        with open(path, "wb" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None  # It is then chosen anew, from this environment.
    sys.path[0], sys.argv[1:] = cwd, arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def _main():
    code = None

    @atexit.register  # first, so that it runs after the command's own handlers
    def leave_without_freeing_every_module():
        sys.stdout.flush()
        sys.stderr.flush()
        if isinstance(code, int):
            os._exit(code)

    _warm_up()
    try:
        _become(*_serve())
        code = 0
    except SystemExit as stop:
        code = stop.code or 0
        raise


if __name__ == "__main__":
    _main()
