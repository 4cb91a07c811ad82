import os

import pytest

from tests.support.client import CLIENT, mock_service


@pytest.fixture
def service(tmp_path_factory):
    if not CLIENT.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the client: run `make client`")
    with mock_service(tmp_path_factory.mktemp("home")) as running:
        yield running
