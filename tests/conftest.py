import os
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# A shell ignores Ctrl-C in a background job, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The first is the same engine with no user interface, and opens pages sooner.
BROWSER_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# A test's page is gone before optimising its scripts has paid off.
NO_OPTIMISER = "--js-flags=--no-turbofan --no-maglev"


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
    # The slow files start first, so that the quick ones keep every core busy to the end.
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would order the files by their number of tests


@pytest.fixture
def tmp_path(tmp_path, request):
    """Emptied unless the test failed. A run would leave gigabytes of sites, for a later one to delete."""
    failures = request.session.testsfailed
    yield tmp_path
    if request.session.testsfailed == failures:
        shutil.rmtree(tmp_path, ignore_errors=True)
        tmp_path.mkdir(exist_ok=True)  # Its name stays taken, since some tests build beside it.


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright  # only browser tests need it

    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium on PATH, and CHROMIUM is not set."
        )
    with sync_playwright() as playwright:
        flags = [ONLY_LOOPBACK, "--no-proxy-server", "--disable-gpu", NO_OPTIMISER]
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, tmp_path):  # The pages have to close before their files go.
    """Pages that fail the test on a console error, and on a request to another host, which is never sent."""
    contexts, problems = [], []

    def note_other_host(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            problems.append(f"request to {request.url}")

    def open_page(**options):
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        contexts.append(context)
        context.on("request", note_other_host)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "console",
            lambda message: message.type == "error" and problems.append(f"{message.text} {message.location}"),
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def actionlint():
    if missing := [tool for tool in ("actionlint", "shellcheck") if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Put {' and '.join(missing)} on the PATH.")

    def lint(*files):
        done = subprocess.run(["actionlint", *files], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    return lint


@pytest.fixture
def page(open_page):
    return open_page()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def serve_folder():
    servers = []

    def serve(folder):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}/"

    yield serve
    with ThreadPoolExecutor(len(servers) or 1) as pool:  # Each takes up to half a second to notice.
        pool.map(ThreadingHTTPServer.shutdown, servers)
    for server in servers:
        server.server_close()
