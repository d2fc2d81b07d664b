import errno
import os

import pytest

from slappad.config import LIMIT_BYTES, load, parse
from slappad.config.show import as_toml
from slappad.config.syntax import comments
from slappad.errors import UserError
from slappad.textfile import decode
from tests.config.samples import SAVED_AS, VERSION_1
from tests.setup.table import Sensor, Table, piezo

BEFORE = """\
# The kitchen table
[pads]
crosstalk_ms = 3  # a guess

[[player]]  # by the window
name = "Zoë"
pads = [
    17,  # big red
    "BOARD15",  # small red
]
handicap_ms = 250

# by the door
[[player]]
pads = [27, 23]  # blue

[tv]
network = true
"""
AFTER = (
    BEFORE.replace("_ms = 3 ", "_ms = 45 ")
    .replace("17,", '{ pin = 5, sensor = "piezo" },')
    .replace("27, 23", '{ pin = 6, sensor = "piezo" }, 13')
)
LEARNT = [(5, "piezo"), (22, "button"), (6, "piezo"), (13, "button")]
LAYOUTS = {
    "empty": "",
    "only a comment": "# nothing yet",
    "no players": '[display] # panel\ndriver = "sh1106" # cheap\n',
    "dotted keys": 'pads.sensor = "piezo" # all\ntv.port = 1\n',
    "inline section": 'pads = { active = "high" } # all\n',
    "inline players": 'player = [\n  { name = "A", pads = [9, 10] }, # a\n  { name = "B" }, # b\n]\n',
    "no players in a list": "player = []\n",
    "one player": '[[player]]\nname = "Blue" # me\n[tv]\nport = 1\n',
    "players apart": "[[player]] # a\n[pads] # p\nhold_back_ms = 5\n[[player]] # b\n[tv]\n",
    "lone pads": "[[player]]\npads = 9 # a\n[[player]]\npads = { pin = 10 } # b\n",
    "pad tables": '[[player]]\n[[player.pads]] # a\nPin = 9 # b\nActive = "high"\n[[player]]\npads = [{ pin = 4 }]\n',
    "columns to drop": "[[player]]\ncolumns = [ # a\n 7, 8, 9, # b\n 10, 11]\n",
    "what check prints": "\n".join(as_toml(parse(""))),
}


def table():
    return Table(piezo(5, {6: 8}), Sensor(22), piezo(6), Sensor(13))


@pytest.fixture
def saved(path):
    path.parent.mkdir()
    path.write_text(BEFORE, "utf-8")
    return path


def untouched(path):
    return list(path.parent.iterdir()) == [path] and path.read_text("utf-8") == BEFORE


def test_only_what_was_learnt_changes(saved):
    table().set_up(saved)
    assert saved.read_text("utf-8") == AFTER
    table().set_up(saved)
    assert saved.read_text("utf-8") == AFTER


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_was_saved(way, saved):
    saved.write_bytes(SAVED_AS[way](BEFORE))
    table().set_up(saved)
    assert load(saved) == parse(AFTER)
    assert comments(decode(saved.read_bytes(), "")) == comments(BEFORE)
    # With a mark, UTF-16 is saved in the machine's own byte order.
    if ("utf" in way or way in ("crlf", "notepad's unicode")) and way != "utf-16-be with a mark":
        assert saved.read_bytes() == SAVED_AS[way](AFTER)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_however_it_was_laid_out(layout, saved):
    saved.write_text(LAYOUTS[layout])
    table().set_up(saved, players=2, pads=2, columns=False)
    after, before = load(saved), parse(LAYOUTS[layout], unwired=True)
    assert [(wire.pin, wire.sensor) for wire in after.wires] == LEARNT
    assert not any(wire.active_high for wire in after.wires)
    assert (after.tv, after.display, after.names[0]) == (before.tv, before.display, before.names[0])
    assert sorted(comments(saved.read_text())) == sorted(comments(LAYOUTS[layout]))


def test_every_other_key_is_kept(saved):
    saved.write_bytes(VERSION_1.read_bytes())
    Table(*(Sensor(pin, active_high=True) for pin in (22, 23, 24))).set_up(saved, columns=False)
    after, before = load(saved), load(VERSION_1)
    assert [wire.pin for wire in after.wires] == [22, 23, 24]
    learnt = {"pads": {"button_quiet_ms"}, "player": {"__all__": {"pads", "columns"}}}
    assert after.model_dump(exclude=learnt) == before.model_dump(exclude=learnt)


def test_an_edit_made_meanwhile_is_kept(saved):
    busy = table()
    busy.on_say = lambda line: line.startswith("Hit") and saved.write_text(BEFORE + "# new\n", "utf-8")
    busy.set_up(saved)
    assert saved.read_text("utf-8") == AFTER + "# new\n"


def test_ctrl_c_frees_the_pins_and_changes_nothing(saved):
    def interrupt(line):
        if "Blue's pad 2" in line:
            raise KeyboardInterrupt

    stopped = table()
    stopped.on_say = interrupt
    with pytest.raises(KeyboardInterrupt):
        stopped.set_up(saved)
    assert untouched(saved)
    assert not stopped.is_open


@pytest.mark.parametrize("data", [b"[pads\n", b"[pads]\nsenser = 1\n", b"\xff\xff\xff", b"version = 2"])
def test_a_bad_file_is_refused_before_anyone_hits_a_pad(data, saved):
    saved.write_bytes(data)
    idle = table()
    with pytest.raises(UserError, match=r"settings\.toml"):
        idle.set_up(saved)
    assert (saved.read_bytes(), idle.opened) == (data, [])


def test_so_is_a_place_that_cannot_be_written(saved):
    idle = table()
    with pytest.raises(UserError, match="cannot write it"):
        idle.set_up(saved / "settings.toml")
    assert not idle.opened


def test_it_removes_no_player(saved):
    with pytest.raises(UserError, match="has 2 players, and set-up removes nobody"):
        table().set_up(saved, players=1)
    assert untouched(saved)


def test_if_the_disk_is_full_what_was_learnt_is_printed(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    unlucky = table()
    with pytest.raises(UserError, match="No space left on device"):
        unlucky.set_up(saved)
    assert untouched(saved)
    printed = parse("\n".join(unlucky.said[unlucky.said.index("[pads]") :]))
    assert (printed.wires, printed.pads.crosstalk_ms) == (parse(AFTER).wires, 45)


def test_it_never_writes_a_file_too_big_to_read_back(saved):
    data = b"#" * LIMIT_BYTES
    saved.write_bytes(data)
    with pytest.raises(UserError, match="would pass the limit"):
        table().set_up(saved)
    assert saved.read_bytes() == data
