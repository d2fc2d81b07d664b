import pytest

from tests.appliance.pi import Pi, live_at


@pytest.fixture
def home(tmp_path, monkeypatch):
    return live_at(tmp_path / "home" / "pi", monkeypatch)


@pytest.fixture
def pi(home, tmp_path, monkeypatch):
    return Pi(tmp_path, monkeypatch)
