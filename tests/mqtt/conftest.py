from contextlib import ExitStack, closing

import pytest

from slappad.scores import night
from tests.mqtt.broker import Broker, Listener, Table


@pytest.fixture(autouse=True)
def no_ntp(monkeypatch):
    monkeypatch.setattr(night, "clock_is_set", lambda: False)


@pytest.fixture
def keep():
    """Closes what it is given, when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def broker(keep, tmp_path):
    return keep(Broker(tmp_path))


@pytest.fixture
def listener(keep, broker):
    return keep(Listener(broker))


@pytest.fixture
def table(keep, broker, tmp_path):
    """Starts a table. Each has the same name on the broker, as new Pis do, and a boot of its own."""
    return lambda folder, **moment: keep(
        Table(broker.section("table = 'pi'"), tmp_path / folder, **{"boot": folder} | moment)
    )
