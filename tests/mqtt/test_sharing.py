import json
import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from functools import partial

import pytest

from slappad.mqtt import connection as mqtt_connection
from slappad.mqtt import sharing
from slappad.mqtt.messages import Games, Have, SharedGame, Summary
from slappad.scores import file as scores_file
from slappad.scores import night
from slappad.scores.file import ScoresFile
from slappad.scores.night import Moment
from slappad.scores.tables import FinishedGame
from slappad.table.scene import Standing
from slappad.testing import VirtualTable
from tests.mqtt.broker import Broker, Table, until
from tests.scores.test_released_file import RELEASE_1_1, SAVED, released_file
from tests.scores.test_scores import HOUR, VERSION_1, game, play, stored

pytestmark = pytest.mark.slow

WEEK = 168 * HOUR


def agree(tables, tonight, all_time=None):
    expected = tonight, tonight if all_time is None else all_time
    until(lambda: all(each.wins() == expected and each.leaderboards == tables[0].leaderboards for each in tables))


def online(*tables):
    until(lambda: all(each.connection.online for each in tables))
    return tables


def history(folder, results, ended):
    """Games that were played without MQTT."""
    with scores_file.writing(folder / "scores.sqlite3", check=False) as tables:
        tables.write([FinishedGame(result, ended) for result in results], ended)


def message(*results, age_s=0.0):
    games = tuple(SharedGame.of(result, age_s) for result in results)
    return Games(sender="other", kind="games", games=games).model_dump_json()


def test_tables_share_one_leaderboard(table):
    tables = online(*map(table, "abc"))
    tables[0].play(game(1, reactions=(300, 500.25)))
    tables[1].play(game(2, reactions=(900,)))
    tables[2].play(game(3, "Blue", "Red"))
    agree(tables, {"Red": 2, "Blue": 1})
    assert tables[2].scores.tonight[0] == Standing("Red", 3, 2, 300, 500.25, 1)


def test_a_game_counts_once_however_often_it_comes(table, listener):
    (first,) = online(table("a"))
    first.play(game("own"))
    for retain in (False, False, True):
        listener.publish("slappad/x/scores", message(game("own"), game("theirs"), game("theirs")), retain)
    agree([first], {"Red": 2})
    first.close()
    (again,) = online(table("a"))
    again.play(game("theirs"))
    listener.publish("slappad/x/scores", message(game("last", "Blue", "Red")))
    agree([again], {"Red": 2, "Blue": 1})


def test_tables_that_were_cut_off_catch_up_both_ways_on_a_broker_that_forgot_everything(table, broker):
    a, b = online(table("a"), table("b"))
    a.play(game(0))
    agree([a, b], {"Red": 1})
    broker.close()
    until(lambda: not a.connection.online and not b.connection.online)
    a.play(game(1, "Ann"))
    b.play(game(2, "Bo"))
    broker.start()
    agree([a, b], {"Red": 1, "Ann": 1, "Bo": 1})


def test_a_new_table_gets_the_games_of_one_that_has_gone_from_a_third(table):
    a, b = online(table("a"), table("b"))
    a.play(game(1))
    agree([a, b], {"Red": 1})
    a.close()
    agree([b, table("c")], {"Red": 1})


def test_a_game_that_was_lost_on_the_way_is_fetched_at_the_next_round(table, monkeypatch):
    a, b = online(table("a"), table("b"))
    a.play(game(1))
    agree([a, b], {"Red": 1})
    with monkeypatch.context() as lossy:
        lossy.setattr(a.connection, "publish", lambda topic, payload: None)
        a.play(game(2))
    a.skip(sharing.HAVE_EVERY_S)
    agree([a, b], {"Red": 2})


def test_a_table_that_never_answers_does_not_hold_up_the_others(table, listener, tmp_path):
    (a,) = online(table("a"))
    listener.publish("slappad/x/scores", Have(sender="mute", summary=Summary(games=99)).model_dump_json())
    until(lambda: listener.heard("slappad/pi/scores/mute"))
    history(tmp_path / "b", [game(1)], Moment(0, "long ago", 0))
    b = table("b")
    until(lambda: any(b.connection.topics.run in text for text in listener.heard("slappad/pi/scores")))
    a.skip(sharing.ANSWER_S)
    agree([a, b], {}, {"Red": 1})


def test_thousands_of_games_pass_through_a_broker_with_a_short_queue(keep, tmp_path):
    broker, chance = keep(Broker(tmp_path, "allow_anonymous true", "max_queued_messages 10")), random.Random(1)
    results = [game(number, reactions=tuple(chance.uniform(100, 900) for _ in range(5))) for number in range(3000)]
    for folder, played in (("a", results[:2000]), ("b", results[2000:]), ("whole", results)):
        history(tmp_path / folder, played, Moment(0, "long ago", 0))
    tables = [keep(Table(broker.section(), tmp_path / folder)) for folder in "abc"]
    agree(tables, {}, {"Red": 3000})
    assert tables[2].scores.all_time == stored(tmp_path / "whole").all_time


def test_games_of_release_1_0_and_any_played_with_mqtt_off_are_shared_whole(table, tmp_path):
    (folder := tmp_path / "a").mkdir()
    with closing(sqlite3.connect(folder / "scores.sqlite3")) as sql:
        sql.executescript(VERSION_1)
    a, b = table("a"), table("b")
    a.play(game("c", reactions=(100, 200)))
    agree([a, b], {"Red": 1}, {"Red": 2})
    a.close()
    play(ScoresFile(folder), game("d", reactions=(200, 900)), a.now())
    agree([table("a"), b], {"Red": 2}, {"Red": 3})
    assert b.scores.all_time == (Standing("Red", 4, 3, 100, 300, 3), Standing("Blue", 2, 0, None, None, 2))


def test_a_file_that_release_1_0_wrote_reaches_another_table_whole(table, tmp_path):
    released_file(tmp_path / "a")
    before = stored(tmp_path / "a").all_time
    tables = table("a"), table("b")
    agree(tables, {}, {"Zoë": 5})
    assert tables[1].scores.all_time == before


def test_a_table_of_release_1_1_with_the_same_games_has_the_same_checksums_and_gets_the_same_page(
    table, listener, tmp_path
):
    have, want, page = map(json.loads, (RELEASE_1_1 / "shared/messages.jsonl").read_text("utf-8").splitlines())
    shutil.copytree(RELEASE_1_1 / "shared", tmp_path / "a")
    (a,) = online(table("a", **asdict(SAVED)))
    assert json.loads(until(lambda: listener.heard("slappad/pi/scores"))[0])["summary"] == have["summary"]
    for groups in (want["groups"], [1] * 256):
        listener.publish("slappad/x/scores", json.dumps(want | {"groups": groups, "sender": f"old{groups[0]}"}))
    same, other = (until(partial(listener.heard, f"slappad/pi/scores/old{first}")) for first in (want["groups"][0], 1))
    assert json.loads(same[0])["games"] == []
    ages = {"age_s": pytest.approx(0, abs=3 * 24 * HOUR)}
    assert json.loads(other[0])["games"] == [game | ages for game in page["games"]]
    assert a.faults == []


def test_a_game_that_was_open_when_its_folder_was_copied_counts_for_each_table_that_finishes_it(table, tmp_path):
    settings = "[[player]]\nname = 'Ada'\n[[player]]\nname = 'Bo'\n[slamwich]\ntime_limit_s = 20"
    with VirtualTable(folder=tmp_path / "a", settings=settings) as kiosk:
        kiosk.press(1).wait(100).press(2).until("game").wait(2000)
    for copy in "bc":
        shutil.copytree(tmp_path / "a", tmp_path / copy)
    wins = Counter()
    for folder, paces in (("a", {1: 300, 2: 900}), ("b", {1: 900, 2: 300}), ("c", {1: 350, 2: 900})):
        with VirtualTable(folder=tmp_path / folder, settings=settings) as kiosk:
            kiosk.wait(500).press(1).until("game").play(paces).wait(100)
            wins[kiosk.scores.tonight[0].name] += 1
    tables = [table(folder, boot=Moment.now().boot) for folder in "abc"]
    agree(tables, wins)
    assert [row.games for row in tables[0].scores.all_time] == [3, 3]


def test_a_game_beyond_the_limits_is_cut_to_them_and_counts_once(table):
    a, b = online(table("a"), table("b"))
    a.play(game("odd id!", "a\x1bb", reactions=(1e9, *[400] * 1001)))
    b.play(game(2))
    until(lambda: b.wins()[1] == {r"a\x1bb": 1, "Red": 1} and a.wins()[1] == {"a\x1bb": 1, "Red": 1})


@pytest.mark.parametrize(
    ("ntp", "booted_again", "ago_s", "is_tonight"),
    [
        pytest.param(False, False, HOUR, True, id="an hour ago"),
        pytest.param(False, False, 7 * HOUR, False, id="seven hours ago"),
        pytest.param(False, True, 60, False, id="last week, on a clock that has stood still since"),
        pytest.param(True, True, HOUR, True, id="before a reboot, with NTP"),
        pytest.param(True, True, WEEK, False, id="last week, with NTP"),
        pytest.param(True, True, -WEEK, True, id="dated in the future"),
    ],
)
def test_which_games_are_tonights(table, tmp_path, monkeypatch, ntp, booted_again, ago_s, is_tonight):
    monkeypatch.setattr(night, "clock_is_set", lambda: ntp)
    history(tmp_path / "a", [game(1)], Moment(1e9 - ago_s, "earlier" if booted_again else "a", 30 - ago_s))
    tables = table("a", wall_s=1e9, uptime_s=30), table("b", wall_s=5, uptime_s=5)
    tables[1].play(game(2, "Bo"))
    agree(tables, {"Bo": 1} | ({"Red": 1} if is_tonight else {}), {"Bo": 1, "Red": 1})


def test_a_table_that_rebooted_learns_from_the_others_which_games_are_tonights(table):
    a, b = table("a"), table("b")
    a.play(game(1))
    agree([a, b], {"Red": 1})
    a.close()
    agree([table("a", boot="second", wall_s=30, uptime_s=30), b], {"Red": 1})


def test_games_join_tonight_when_ntp_sets_the_clock(table, tmp_path, monkeypatch):
    history(tmp_path / "a", [game(1)], Moment(time.time() - HOUR, "earlier", 0))
    a, b = table("a", uptime_s=30), table("b")
    agree([a, b], {}, {"Red": 1})
    monkeypatch.setattr(night, "clock_is_set", lambda: True)
    a.skip(0)
    agree([a, b], {"Red": 1})


def test_tonight_lasts_while_any_table_plays_and_then_ends(table):
    tables = online(table("a"), table("b"))
    for number in (1, 2, 3):
        tables[0].play(game(number))
        agree(tables, {"Red": number})
        for each in tables:
            each.skip(4 * HOUR)
    for each in tables:
        each.skip(2 * HOUR + 60)
    agree(tables, {}, {"Red": 3})


def test_a_retained_game_is_not_taken_for_tonights(table, listener):
    listener.publish("slappad/x/scores", message(game(1)), retain=True)
    agree([table("a")], {}, {"Red": 1})


def test_a_table_whose_disk_failed_catches_up_once_it_is_mended(table, tmp_path):
    (tmp_path / "b").write_text("a file in the folder's way")
    a, b = online(table("a"), table("b"))
    a.play(game(1))
    b.keeper.add(game(2, "Bo"), lambda: None)
    agree([b], {"Bo": 1})
    (tmp_path / "b").unlink()
    b.skip(15)
    agree([a, b], {"Red": 1, "Bo": 1})
    assert b.faults == ["Scores: disk error", None]


def test_bad_messages_are_dropped_and_only_the_first_few_logged(table, listener, caplog):
    (a,) = online(table("a"))
    good = json.loads(message(game(1, "Eve")))
    for payload in [json.dumps(good | {"padding": "x" * size}) for size in (300_000, 2_000_000)] + ["\x1b[2J"] * 50:
        listener.publish("slappad/x/scores", payload)
    listener.publish("slappad/x/scores", message(game(2)))
    agree([a], {"Red": 1})
    assert caplog.text.count("is dropped") == mqtt_connection.MOST_LOGGED
    assert caplog.text.count("larger than 256 KiB") == 1
    assert "No more is logged" in caplog.messages[-1]
    assert a.connection.logins == 1
