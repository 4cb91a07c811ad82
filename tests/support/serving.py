"""A real `serve`, on a free port."""

import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import urlopen


@contextmanager
def serving(root, *command):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    process = subprocess.Popen([sys.executable, "-m", *command, "-a", address], cwd=root)

    def get(path, until=""):
        """Waits until the page has the text."""
        for _ in range(600):
            try:
                with urlopen(f"http://{address}/{path}", timeout=60) as response:
                    text = response.read().decode()
                if until(text) if callable(until) else until in text:
                    return text
            except (URLError, ConnectionError):
                assert process.poll() is None
            time.sleep(0.1)
        raise AssertionError(f"{path} never showed {until}")

    try:
        yield get, f"http://{address}/"
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)
