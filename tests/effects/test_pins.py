import subprocess
import sys
import threading
import time

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPin, MockPWMPin

from slappad import config
from slappad.effects import Effects
from slappad.engine.events import Cue
from slappad.errors import UserError
from slappad.table.scene import Player, Scene, Sound
from slappad.units import MS, SECOND
from tests.effects.test_lights_and_tunes import playing

PATIENCE_S = 60
WIRING = """
sound = { buzzer = 12, buzzer_type = "%s" }
player = [{ led = 5 }, { led = 6 }, { pads = [20] }, { pads = [21] }]
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Table:
    """Effects on mock pins, with a clock that moves only when a test moves it."""

    def __init__(self, buzzer="passive", pin_class=MockPWMPin, **options):
        self.pins = MockFactory(pin_class=pin_class)
        self.now_ns = 0
        self.effects = Effects(config.parse(WIRING % buzzer), lambda: self.pins, clock=lambda: self.now_ns, **options)
        self.red, self.blue, self.buzzer = map(self.pins.pin, (5, 6, 12))

    def __enter__(self):
        self.effects.open()
        return self

    def __exit__(self, *error):
        self.effects.close()


def test_the_light_is_the_one_at_the_players_place_and_a_place_need_not_have_one():
    with Table() as table:
        table.effects.present(playing(turn=1), [])
        until(lambda: table.blue.state)
        table.effects.present(playing(turn=3), [])
        until(lambda: not table.blue.state)
        assert [change.state for change in table.red.states] == [0]


def test_a_passive_buzzer_plays_pitches_and_then_stops_its_pwm():
    with Table() as table:
        table.effects.present(playing(), [Sound(Cue.SLIP, 1)])
        for ms, frequency, duty in ((0, 659, 0.5), (120, 659, 0), (200, 392, 0.5), (500, None, 0)):
            table.now_ns = ms * MS
            until(lambda wanted=(frequency, duty): (table.buzzer.frequency, table.buzzer.state) == wanted)


def test_an_active_buzzer_is_switched_and_needs_no_pwm():
    with Table("active", MockPin) as table:
        table.effects.present(playing(), [Sound(Cue.COUNTDOWN)])
        until(lambda: table.buzzer.state)
        table.now_ns = SECOND
        until(lambda: not table.buzzer.state)


def test_closing_in_mid_tune_leaves_the_pins_off_and_free_and_the_factory_open():
    with Table() as table:
        other = LED(26, pin_factory=table.pins, initial_value=True)
        table.effects.present(playing(turn=1), [Sound(Cue.WIN, 1)])
        until(lambda: table.buzzer.state and table.blue.state)
    assert (table.blue.state, table.buzzer.state, table.buzzer.frequency) == (0, 0, None)
    assert other.is_lit
    for pin in (5, 6, 12):
        LED(pin, pin_factory=table.pins).close()


def test_an_idle_worker_sleeps_with_no_timer():
    table, waits = Table(), []
    drive = table.effects._drive
    table.effects._drive = lambda pins: waits.append(drive(pins)) or waits[-1]
    with table:
        table.effects.present(playing(turn=1), [Sound(Cue.CARD, 3)])
        until(lambda: table.buzzer.state)
        table.now_ns = SECOND
        until(lambda: table.blue.state and waits[-1] is None)


def test_a_pin_that_hangs_does_not_hold_up_the_game():
    stuck, freed = threading.Event(), threading.Event()

    class SlowPin(MockPWMPin):
        def _set_state(self, value):
            if value:
                stuck.set()
                freed.wait(PATIENCE_S)
            super()._set_state(value)

    with Table(pin_class=SlowPin) as table:
        table.effects.present(playing(turn=1), [])
        assert stuck.wait(PATIENCE_S)
        table.effects.present(Scene(playing(turn=1).body, (Player("Red", 1),)), [])
        assert not table.blue.state
        freed.set()
        until(lambda: table.red.state and not table.blue.state)


def test_a_pin_that_fails_is_reported_once_and_used_again_when_it_works(caplog):
    failures = [OSError("no such device")] * 2

    class LoosePin(MockPWMPin):
        def _set_state(self, value):
            if value and failures:
                raise failures.pop()
            super()._set_state(value)

    with Table(pin_class=LoosePin) as table:
        until(lambda: table.effects.present(playing(turn=1), []) or table.blue.state)
    assert caplog.text.count("no such device") == 1


def test_a_light_that_fails_in_play_is_on_the_screen_until_it_works_and_stops_nothing_else():
    notices, loose = {}, {"GPIO6"}

    class LoosePin(MockPWMPin):
        def _set_state(self, value):
            if value and self.info.name in loose:
                raise OSError("no such device")
            super()._set_state(value)

    with Table(pin_class=LoosePin, on_fault=notices.__setitem__) as table:
        table.effects.present(playing(turn=1), [Sound(Cue.GO)])
        until(lambda: table.buzzer.state)
        assert notices == {"player[2].led": "Blue's light failed"}
        loose.clear()
        table.effects.present(playing(turn=1), [])
        until(lambda: table.blue.state and notices == {"player[2].led": None})


def test_what_cannot_be_claimed_is_reported_and_the_rest_work(caplog):
    notices = {}
    table = Table(pin_class=MockPin, on_fault=notices.__setitem__)
    with LED(5, pin_factory=table.pins), table:
        table.effects.present(playing(turn=1), [Sound(Cue.GO)])
        until(lambda: table.blue.state)
    assert notices == {"player[1].led": "Red's light failed", "sound.buzzer": "The buzzer failed"}
    assert "GPIO5 cannot be driven" in caplog.text
    assert "needs PWM" in caplog.text


def test_a_factory_that_cannot_start_is_reported(caplog):
    notices = {}
    effects = Effects(config.parse(WIRING % "active"), lambda: __import__("absent"), on_fault=notices.__setitem__)
    effects.open()
    effects.present(playing(turn=1), [Sound(Cue.GO)])
    effects.close()
    assert list(notices.values()) == ["No lights or buzzer"]
    assert "No module named 'absent'" in caplog.text


@pytest.mark.parametrize("buzzer", ["passive", "active"])
def test_a_tick_sounds_even_if_the_worker_comes_to_it_late(buzzer):
    table = Table(buzzer)
    with table:
        table.effects._worker.put((freed := threading.Event()).wait)
        table.effects.present(playing(), [Sound(Cue.CARD)])
        table.now_ns = 100 * MS
        freed.set()
        until(lambda: any(change.state for change in table.buzzer.states))


def test_a_busy_pin_is_named_and_the_others_are_given_back():
    table = Table()
    with LED(6, pin_factory=table.pins), pytest.raises(UserError, match=r"player\[2\].led: GPIO6.*choose another pin"):
        table.effects.open()
    with table:
        assert table.red.function == "output"


def test_a_passive_buzzer_without_pwm_gets_a_remedy():
    with pytest.raises(UserError, match='buzzer_type = "active"'):
        Table(pin_class=MockPin).effects.open()


def test_a_factory_that_cannot_start_gets_a_remedy():
    def factory():
        raise ImportError("No module named 'lgpio'")

    with pytest.raises(UserError, match=r"No module named 'lgpio'.*install python3-lgpio"):
        Effects(config.parse(WIRING % "active"), factory).open()


def test_with_nothing_wired_gpiozero_is_not_even_imported():
    code = """
import sys, threading
from slappad import config, effects
from slappad.table.scene import Blank, Scene
nothing = effects.Effects(config.parse(""), sys.exit)
nothing.open()
nothing.present(Scene(Blank()), [])
print("gpiozero" in sys.modules, threading.active_count())
nothing.close()
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False 1\n"


def test_the_hub_starts_although_its_buzzer_cannot(tmp_path):
    # The mock factory's usual pins have no PWM.
    (settings := tmp_path / "settings.toml").write_text(
        'pads = { source = "gpiozero", pin_factory = "mock" }\ndisplay.driver = "none"\nsound.buzzer = 12'
    )
    command = [sys.executable, "-m", "slappad", "play", "--port", "0", "--config", settings]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as hub:
        greeting = hub.stdout.readline()
        hub.terminate()
        errors = hub.communicate()[1]
    assert (greeting.startswith("The pads are ready"), hub.returncode) == (True, 0), errors
    assert "The buzzer failed, and play goes on: sound.buzzer: a passive buzzer needs PWM" in errors
