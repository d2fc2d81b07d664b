from contextlib import closing

import pytest

from tests.pads.usb.sockets import Sockets


@pytest.fixture
def sockets(tmp_path, monkeypatch):
    with closing(Sockets(tmp_path / "usb", monkeypatch)) as sockets:
        yield sockets
