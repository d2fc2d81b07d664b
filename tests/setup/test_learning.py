import pytest

from slappad.config import load
from slappad.errors import UserError
from slappad.units import MS, SECOND
from tests.setup.table import BOUNCY, CLEAN, Sensor, Table, piezo, toggles

ONE = {"players": 1, "pads": 1}


def wiring(path):
    return [(wire.pin, wire.sensor, "high" if wire.active_high else "low") for wire in load(path).wires]


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("seed", range(5))
def test_it_learns_pin_sensor_and_polarity(path, seed):
    table = Table(
        piezo(13, {4: 3}),
        Sensor(6, BOUNCY, active_high=True),
        piezo(4, {13: 0.5}, active_high=True),
        Sensor(26, BOUNCY),
        seed=seed,
    )
    table.set_up(path)
    assert wiring(path) == [(13, "piezo", "low"), (6, "button", "high"), (4, "piezo", "high"), (26, "button", "low")]
    assert "  GPIO13: a piezo, active-low, that rings for up to 38.2 ms." in table.said
    assert "  GPIO26: a button, active-low, that bounces for up to 3.0 ms." in table.said
    assert not table.is_open


@pytest.mark.parametrize("active_high", [False, True])
def test_it_notices_a_normally_closed_button(path, active_high):
    table = Table(Sensor(5, BOUNCY, active_high, normally_closed=True), Sensor(6))
    table.set_up(path, players=1, pads=2)
    assert [(wire.active_high, wire.normally_closed) for wire in load(path).wires] == [
        (active_high, True),
        (False, False),
    ]
    assert "  GPIO5: a button, normally closed, that bounces for up to 3.0 ms." in table.said


def test_six_players_with_columns_for_two(path):
    Table(*(Sensor(pin) for pin in range(4, 26))).set_up(path, players=6, columns=True)
    settings = load(path)
    assert [wire.pin for wire in settings.wires] == list(range(4, 26))
    assert [len(player.columns) for player in settings.player] == [5, 5, 0, 0, 0, 0]


@pytest.mark.parametrize("hesitation_s", [9, 10, 12, 40])
def test_a_player_may_take_their_time(path, hesitation_s):
    Table(Sensor(5), hesitation_ns=hesitation_s * SECOND).set_up(path, **ONE)
    assert wiring(path) == [(5, "button", "low")]


@pytest.mark.parametrize("seed", range(5))
def test_an_eager_player_who_never_pauses(path, seed):
    table = Table(Sensor(5, BOUNCY, active_high=True), seed=seed, pace_ns=500 * MS)
    table.set_up(path, **ONE)
    assert wiring(path) == [(5, "button", "high")]
    assert not any("keep still" in line for line in table.said)


@pytest.mark.parametrize(
    ("sensor", "key", "expected"),
    [
        (Sensor(5, BOUNCY), "button_quiet_ms", 20),
        (Sensor(5, (0, 80, 110, 111)), "button_quiet_ms", 50),
        (Sensor(5, (0, 60, 160, 220)), "button_quiet_ms", 20),
        (piezo(5), "piezo_quiet_ms", 50),
        (piezo(5, times_ms=(0, 1, 20, 21, 91, 92)), "piezo_quiet_ms", 110),
        (piezo(5), "crosstalk_ms", 0),
    ],
    ids=["usual bounce", "late bounce", "double tap", "usual ring", "rebound", "no ghosts"],
)
def test_quiet_times_outlast_the_longest_gap_and_never_fall_below_the_defaults(path, sensor, key, expected):
    Table(sensor).set_up(path, **ONE)
    assert getattr(load(path).pads, key) == expected


def during(table, cue, changes):
    """Add `changes(now)` the first time that a line has `cue`."""

    def on_say(line):
        if cue in line:
            table.add(changes(table.now_ns))
            table.on_say = lambda line: None

    table.on_say = on_say


def test_a_stray_hit_and_a_pad_that_is_already_known_are_not_learnt(path):
    table = Table(Sensor(5), Sensor(6), hesitation_ns=3 * SECOND)
    during(table, "Blue", lambda ns: toggles(5, ns + 100 * MS, CLEAN) + toggles(9, ns + SECOND, CLEAN))
    table.set_up(path, pads=1)
    assert [pin for pin, *_ in wiring(path)] == [5, 6]
    assert "  That was Red's pad 1." in table.said


def test_a_pin_that_starts_to_chatter_is_named_and_ignored(path):
    table = Table(Sensor(5))
    during(table, "2 of 5", lambda ns: toggles(9, ns, range(0, 60_000, 30)))
    table.set_up(path, **ONE)
    assert wiring(path) == [(5, "button", "low")]
    assert "  GPIO9 will not keep still, and is ignored until it does." in table.said


@pytest.mark.parametrize("start_ms", [-100, 800])
def test_a_button_that_was_leant_on_is_not_taken_for_active_high(path, start_ms):
    table = Table(Sensor(5, (0, 200)), hesitation_ns=2 * SECOND)
    table.add(toggles(5, table.now_ns + start_ms * MS, (0, 1500)))
    table.set_up(path, **ONE)
    assert wiring(path) == [(5, "button", "low")]


def test_a_ghost_that_no_setting_can_cover_is_warned_of(path):
    table = Table(piezo(5, {6: 4}), Sensor(6))
    table.set_up(path, pads=1)
    assert any("sets off Blue's pad 1" in line and "WILL count as a hit" in line for line in table.said)
    assert load(path).pads.crosstalk_ms == 0


def test_silence_ends_in_a_message(path):
    with pytest.raises(UserError, match="no hit was heard on Blue's pad 1 in 120 s"):
        Table(Sensor(5)).set_up(path, pads=1)
    assert not path.exists()


def test_it_keeps_off_pins_that_have_another_use(path, lines, tmp_path):
    write(path, '[display]\nbus = "spi"\n[sound]\nbuzzer = 12\n[[player]]\nled = 17\n')
    lines[4] = '"onewire"'
    del lines[27]
    (tmp_path / "i2c-1").touch()
    (tmp_path / "cmdline").write_text("console=ttyAMA0,115200 rootwait")
    table = Table(Sensor(5))
    table.set_up(path, pads=1)
    assert [list(pins) for pins in table.opened] == [[5, 6, 13, 16, 18, 19, 20, 21, 22, 23, 26]]
    assert 'Not listening to GPIO4: "onewire".' in table.said


def test_it_does_not_compete_with_the_kiosk(path, lines):
    lines[17] = '"slappad"'
    with pytest.raises(UserError, match="another slappad has the pads"):
        Table().set_up(path)


def test_a_table_too_big_for_the_pins_is_refused_at_once(path):
    with pytest.raises(UserError, match="22 pads will not fit on 16 free pins"):
        Table().set_up(path, players=6, columns=True, board=True)


@pytest.mark.parametrize(
    "text",
    [
        '[pads]\nsource = "board"\n',
        '[pads]\nsource = "board"\n[[player]]\npads = [17]\n[[player]]\npads = [17]\n[[player]]\n',
        '[[player]]\nname = "A"\n[[player]]\nname = "B"\n[[player]]\nname = "C"\n',
    ],
)
def test_pins_that_are_missing_or_wrong_are_what_it_is_for(path, text):
    write(path, text)
    Table(Sensor(4), Sensor(5), Sensor(6)).set_up(path, players=3, pads=1)
    assert [pin for pin, *_ in wiring(path)] == [4, 5, 6]
