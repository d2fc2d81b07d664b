"""Real cards: the table says who was first, and nothing else."""

import json

import pytest

from slappad import Doubt, Finished, GameResult, UserError
from slappad.records.record import parse_record
from slappad.records.replay import Replay
from slappad.referee.signals import Loss
from slappad.testing import VirtualTable
from slappad.units import MS
from tests.table.evening import labels, seated, slap_twice

PIEZOS = "[pads]\nsensor = 'piezo'"


def margins(table):
    return [(finish.seat, finish.margin_ns / MS) for finish in table.view.verdict.finishes]


def at_a_kiosk(**options):
    return VirtualTable(**options).join(1, 2).choose("Real cards").until("game").wait(500)


def test_any_pad_slaps_and_each_players_first_hit_has_its_margin():
    table = VirtualTable("real_cards", players=4).flip(3, then_ms=14).slap(1, then_ms=300).flip(1, then_ms=1180)
    assert margins(table.slap(2, then_ms=5)) == [(3, 0), (1, 14), (2, 1494)]
    assert [(each.finish.seat, each.won) for each in table.events(Finished)] == [(3, True), (1, False), (2, False)]


def test_the_result_stays_up_until_the_next_race_however_long_that_is():
    table = at_a_kiosk().slap(2, then_ms=3_600_000)
    assert (table.screen, margins(table)) == ("game", [(2, 0)])
    assert margins(table.slap(1, then_ms=1501)) == [(1, 0)]
    assert (margins(table.slap(2)), table.view.races) == ([(2, 0)], 3)


def test_a_tie_is_drawn_by_lot():
    table = VirtualTable("real_cards")
    verdicts = [table.slap(1, then_ms=0).slap(2, then_ms=2000).view.verdict for _ in range(20)]
    assert ({each.tie for each in verdicts}, {each.winner for each in verdicts}) == ({"draw"}, {1, 2})


@pytest.mark.parametrize(("before_ms", "doubt"), [(200, Doubt.LOSS), (1600, None)])
def test_edges_lost_just_before_a_race_put_it_in_doubt(before_ms, doubt):
    table = VirtualTable("real_cards")
    table._pads.send([Loss(table._loop.now_ns, table._loop.now_ns + MS)])
    assert table.wait(before_ms).slap(1).view.verdict.doubt is doubt


def test_a_handicap_counts_but_none_is_worked_out():
    settings = "table.handicaps = 'auto'\nplayer = [{ handicap_ms = 100 }, {}]"
    table = VirtualTable("real_cards", settings=settings)
    for _ in range(10):
        assert margins(table.slap(1, then_ms=60).slap(2, then_ms=2000)) == [(2, 0), (1, 40)]


def test_it_has_no_bots_and_no_deal():
    with pytest.raises(UserError, match="Real cards has no bots"):
        VirtualTable("real_cards", bots=["easy"])
    with pytest.raises(UserError, match="Real cards has none"):
        VirtualTable("real_cards", hands=[[], []])


def test_a_kiosk_offers_it_to_two_or_more_and_asks_nothing_else():
    assert "Real cards" not in labels(VirtualTable().join(1))
    assert VirtualTable().join(1, 2).choose("Real cards").screen == "lesson"


@pytest.mark.parametrize("settings", ["", PIEZOS])
def test_the_pads_end_it_with_no_score_and_a_record_that_replays(settings, tmp_path):
    heard = []
    with at_a_kiosk(settings=settings, folder=tmp_path, listener=heard.append) as table:
        table.slap(2, then_ms=40).slap(1, then_ms=5000)
        for _ in range(4 if settings else 1):
            table.press(1, **({"then_ms": 250} if settings else {"held_ms": 3000, "then_ms": 3100}))
        finishes = table.events(Finished)
        table.wait(500).press(1).choose("End the game").until(lambda: "twice" in table.view.text)
        slap_twice(table, 1).until("title")
        assert (table.scores.all_time, [news for news in heard if isinstance(news, GameResult)]) == ((), [])
        assert labels(table.join(1, 2))[0] == "Slamwich"
    (path,) = (tmp_path / "records").glob("*.jsonl")
    replay = Replay(parse_record(path.read_text(), path.name))
    assert ([item for item in replay.run() if isinstance(item, Finished)], replay.difference) == (finishes, None)


def test_a_typed_record_replays():
    lines = [
        {"slappad": 1, "game": "real_cards", "players": 2},
        {"ms": 900, "pad": "2.flip"},
        {"ms": 2400, "pad": "1.slap"},
    ]
    replay = Replay(parse_record("\n".join(map(json.dumps, lines)), "typed"))
    assert [(item.finish.seat, item.won) for item in replay.run() if isinstance(item, Finished)] == [
        (2, True),
        (1, True),
    ]


def test_once_it_is_quiet_it_gives_way_to_someone_who_wants_the_table():
    table = at_a_kiosk(players=4).slap(1).press(3).wait(600_000)
    assert table.screen == "game"
    assert table.press(4, then_ms=2500).view.reason == "Anyone there?"
    assert 4 in seated(table.until("menu", seconds=15).until("game"))
