"""A power cut changes nothing of who is where."""

import json
import shutil
from pathlib import Path

import pytest

from slappad import config
from slappad.scores.night import Moment
from slappad.table.commands import SeatChoice, Start
from slappad.testing import VirtualTable
from slappad.web.lobby_names import with_names
from tests.seating.party import NAMED, called, playing, queue, results, sit, waiting
from tests.table.evening import names, prompted, won


def test_who_is_seated_and_called_and_mute_outlast_a_restart(kiosk):
    playing(table := kiosk(), "Ada", "Bob")
    cy, _ = queue(table, "Cy", "Di")
    called(won(table)).press(1).host.do("mute")
    table.wait(300).restart()
    assert (table.view.called, table.view.joined, table.scene.muted) == ((2,), (1,), True)
    sit(table, cy, 2)
    assert (names(table.until("game")), waiting(table)) == (["Ada", "Cy"], ["Di"])


def test_so_does_a_pending_final_and_a_rename_in_mid_game(kiosk):
    playing(table := kiosk(), "Aad", "Bob")
    table.host.rename("Aad", "Ada").final("Bob", "Cy")
    assert names(table.wait(300).restart().wait(500).press(1).until("game")) == ["Ada", "Bob"]
    assert (names(called(won(table), "The final")), results(table)["Ada"]) == (["Cy", "Bob"], (1, 1))


def test_a_change_that_had_not_reached_the_disk_is_lost(kiosk):
    ada = (table := kiosk()).phone("Ada")
    assert table.restart() and ada.sees["name"] is None


@pytest.mark.parametrize("claimed", [False, True])
def test_a_game_that_nobody_claimed_is_not_scored_by_a_restart(kiosk, claimed):
    playing(table := kiosk(), "Ada", "Bob")
    assert table.play({1: 300}, seconds=3).until("game over").view.prompt == "Slap to keep the score"
    assert bool(results((table.press(1) if claimed else table).restart())) == claimed


def test_a_winner_who_was_spelling_is_asked_again(kiosk):
    table = won(kiosk().join(1, 2).until("game")).choose("Initials").restart()
    assert results(table.choose("Initials").wait(500).press(1).until("join")) == {"A": (1, 1)}


@pytest.mark.parametrize(("answer", "name", "queued"), [("New party", "Red", []), ("Same party", "Ada", ["Cy"])])
def test_with_no_clock_the_table_asks_whether_the_party_is_the_same(kiosk, answer, name, queued):
    playing(table := kiosk(), "Ada", "Bob")
    prompted(won(table)).press(1)
    queue(table, "Cy")
    assert table.wait(300).restart(has_clock=False).wait(1000).screen != "join"
    table.press(1).choose(answer)
    assert (names(table)[0], waiting(table), bool(table.scores.tonight)) == (name, queued, bool(queued))


def test_going_on_with_an_unfinished_game_does_not_make_it_the_same_party(kiosk):
    ada, _ = playing(table := kiosk(), "Ada", "Bob")
    table.wait(1000).restart(has_clock=False).wait(1000).press(1).until("game")
    assert (ada.sees["name"], names(prompted(won(table)).press(1).press(2).until("game"))) == (None, ["Red", "Blue"])


def test_the_question_goes_once_the_host_has_answered_it(kiosk):
    ada = (table := kiosk()).phone("Ada")
    table.wait(300).restart(has_clock=False).press(1).until("menu").host.do("keep-night")
    assert (table.screen, ada.sees["name"]) == ("join", "Ada")


def test_a_week_later_the_table_is_empty(kiosk):
    ada = sit(table := kiosk(), "Ada", 1)
    table.command("mute").wait(300).restart(off_s=7 * 86_400)
    assert (table.screen, table.scene.muted, ada.sees["name"]) == ("title", False, None)


def test_a_table_that_has_lost_a_place_keeps_the_rest(tmp_path):
    with VirtualTable(players=3, settings=NAMED, folder=tmp_path) as table:
        sit(table, "Ada", 1), sit(table, "Cy", 3)
    with VirtualTable(players=2, settings=NAMED, folder=tmp_path) as table:
        assert names(table.until("game")) == ["Ada", "Bot"]


def test_the_files_of_release_1_1_open_whole(tmp_path, monkeypatch):
    """It was stopped in Ada's game with Bob, while three phones waited and the host had freed a fourth."""
    shutil.copytree(Path(__file__).with_name("release-1.1"), tmp_path, dirs_exist_ok=True)
    saved = json.loads((tmp_path / "guests.json").read_text())
    monkeypatch.setattr(Moment, "now", lambda: Moment(saved["guests_at"]["wall_s"] + 60, "next boot", 30))
    with VirtualTable(settings=NAMED, folder=tmp_path) as table:
        seating = table._director.seating
        assert (names(table), waiting(table)) == (["Ada", "Bob"], ["Zoë", "D'Arcy"])
        assert {guest.phone: guest.name for guest in seating.guests.values()}.items() == {
            (phone, name) for phone, name in saved["guests"]["phones"].items() if name != "D\u2019Arcy"
        }
        assert list(seating.notes) == saved["released"] != []
    settings, pair = config.parse(f"store.folder = '{tmp_path}'"), Start(game="slamwich", seats=(SeatChoice(),) * 2)
    assert [seat.name for seat in with_names(pair, settings, add_people=False).seats] == ["Zoë", "Sam"]
