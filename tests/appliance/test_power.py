import asyncio
import os

import pytest
from gpiozero.pins.mock import MockFactory

from slappad import Table
from slappad.appliance import power
from slappad.appliance.out_of_order import GOODBYE
from slappad.cli import kiosk
from slappad.display.trouble import render_trouble
from slappad.errors import UserError
from tests.appliance.logind import Logind
from tests.display.controller import Controller, wire_up
from tests.pads.board.pretend import wait_for


@pytest.fixture(autouse=True)
def logind(tmp_path, monkeypatch):
    return Logind(tmp_path, monkeypatch)


def shut_down():
    asyncio.run(power.shut_down())


def test_the_service_asks_logind_once(logind):
    shut_down()
    shut_down()
    (request,) = logind.requests()
    assert request.endswith("org.freedesktop.login1.Manager PowerOff b false")


@pytest.mark.parametrize(
    "group",
    [
        "0::/user.slice/user-1000.slice/session-2.scope",
        "0::/user.slice/user-1000.slice/user@1000.service/app.slice/slappad.service",
        "0::/system.slice/ci-runner.service",
        "0::/machine.slice/box.scope/system.slice/slappad.service",
        None,
    ],
)
def test_a_kiosk_that_is_not_the_installed_service_never_asks(logind, group):
    logind.groups.write_text(group) if group else logind.groups.unlink()
    with pytest.raises(UserError, match=r"started by hand.*slappad kiosk install"):
        shut_down()
    assert (logind.requests(), power.shutting_down.is_set()) == ([], False)


def test_nor_does_a_program_that_the_service_started(logind, monkeypatch):
    monkeypatch.setenv("SYSTEMD_EXEC_PID", str(os.getppid()))
    with pytest.raises(UserError, match="started by hand"):
        shut_down()
    assert not logind.requests()


@pytest.mark.parametrize(
    ("cause", "message"),
    [
        ("Interactive authentication required.", r"not allowed.*sudo poweroff.*slappad kiosk install"),
        ("Access denied", r"not allowed.*apt install polkitd"),
        ("Operation inhibited", r"refused to shut down \(Operation inhibited\).*sudo poweroff"),
    ],
)
def test_a_refusal_gives_cause_and_remedy_and_may_be_tried_again(logind, cause, message):
    logind.refuse(cause)
    with pytest.raises(UserError, match=message):
        shut_down()
    assert not power.shutting_down.is_set()
    logind.answer("exit 0")
    shut_down()
    assert len(logind.requests()) == 2


def test_a_missing_or_silent_logind_is_reported(logind, monkeypatch):
    monkeypatch.setattr(power, "_PATIENCE_S", 0.05)
    logind.answer("exec /bin/sleep 60")
    with pytest.raises(UserError, match="did not answer"):
        shut_down()
    logind.program.unlink()
    with pytest.raises(UserError, match="busctl: No such file"):
        shut_down()


def test_being_stopped_before_the_answer_is_no_refusal(logind):
    logind.answer("kill -TERM $$")
    shut_down()
    assert power.shutting_down.is_set()


def test_the_event_loop_turns_while_logind_thinks(logind, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    logind.answer(f"read word < {gate}")

    async def ask_and_open_the_gate():
        asking = asyncio.create_task(power.shut_down())
        while not logind.requests():
            await asyncio.sleep(0.001)
        assert not asking.done()
        gate.write_text("go\n")
        await asking

    asyncio.run(ask_and_open_the_gate())


@pytest.mark.parametrize("asked", [True, False])
def test_the_panel_says_when_to_pull_the_plug_only_after_a_shutdown(monkeypatch, tmp_path, asked):
    panel = wire_up(monkeypatch, Controller())
    (settings := tmp_path / "settings.toml").write_text('pads.source = "gpiod"')
    monkeypatch.setattr(kiosk, "host", lambda *_, **__: asked and shut_down())
    kiosk.app(["--config", str(settings), "--no-web"], standalone_mode=False)
    assert any(panel.shows(render_trouble(GOODBYE._replace(beat=beat))) for beat in range(8)) == asked
    assert panel.held == set()


def running_kiosk(folder):
    settings = {"display": {"driver": "none"}, "store": {"folder": str(folder)}}
    return Table(kiosk=True, settings=settings, pin_factory=MockFactory(), web=False)


def test_the_pads_of_the_installed_kiosk_ask_logind_and_a_refusal_reaches_the_screen(logind, tmp_path, caplog):
    logind.refuse()
    with running_kiosk(tmp_path) as running:
        table = running._hub_loop._hub.table
        running._hub_loop.wake(table.shut_down)
        wait_for(lambda: "Cannot shut down" in table._notices.values())
    assert len(logind.requests()) == 1
    assert "apt install polkitd" in caplog.text


def test_the_pads_of_any_other_kiosk_cannot(logind, tmp_path):
    logind.groups.unlink()
    with running_kiosk(tmp_path) as running:
        assert running._hub_loop._hub.table.shut_down is None
