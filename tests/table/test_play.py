"""What `slappad play` does around a game."""

from types import SimpleNamespace

import pytest

from slappad import GameEnded, GameResult, GameStarted, config
from slappad.engine.events import Cue
from slappad.errors import UserError
from slappad.games.slamwich.cards import pattern
from slappad.games.slamwich.game import SlamwichView
from slappad.games.spit.view import SpitView
from slappad.referee.race import Doubt
from slappad.referee.signals import Loss, Pad, WiredPad
from slappad.table.commands import SeatChoice, Start
from slappad.table.lineup import header_for, seat_pads
from slappad.table.scene import Blank, GameOver, Paused, Title
from slappad.table.screens import Screen
from slappad.testing import VirtualTable
from slappad.units import MS
from tests.table.chatter import rulings

TWO = (SeatChoice(), SeatChoice())
PIEZOS = "[pads]\nsensor = 'piezo'"


def playing(game="slamwich", **options):
    return VirtualTable(game, then_ms=500, **options)


def flip_to_a_pattern(table):
    while table.view.resting or not pattern(table.view.top):
        table.wait(600).flip(table.view.turn or 1, then_ms=100)
    return table


def only(kind, heard):
    return [news for news in heard if isinstance(news, kind)]


def switch_on_the_tv(table):
    table._driver.screen_live(Screen.TV, True)
    return table.wait(5)


def cues_of(table):
    """From now on."""
    cues = []
    table._hub.outputs.append(SimpleNamespace(present=lambda _, sounds: cues.extend(sound.cue for sound in sounds)))
    return cues


def test_a_slap_starts_the_game_and_costs_nothing():
    table = playing().command("quit")
    assert table.view == Title("Slamwich", "Slap to play")
    assert table.press(2).view.counts == (27, 27)


def test_the_panel_goes_dark_when_nobody_plays():
    assert playing("spit").command("quit").wait(301_000).view == Blank()


def test_reactions_count_from_when_the_panel_had_the_card():
    table = flip_to_a_pattern(playing(lag_ms=60)).slap(1, then_ms=100)
    assert table.view.slip.early
    slow = flip_to_a_pattern(playing(lag_ms=60)).wait(300).slap(1)
    assert slow.view.verdict.finishes[0].reaction_ns == (400 - 4.25 - 60) * MS


def test_a_verdict_is_given_as_soon_as_the_hold_back_and_the_proof_allow():
    table = flip_to_a_pattern(playing()).wait(300).slap(2, then_ms=0)
    assert table.wait(4.24).view.verdict is None
    assert table.wait(0.01).view.verdict.winner == 2


def test_a_stalled_hub_gives_the_same_verdict_later():
    table = flip_to_a_pattern(playing()).wait(300).stall(900)
    assert table.slap(2, then_ms=0.4).slap(1, then_ms=898.6).view.verdict is None
    assert [(f.seat, f.margin_ns) for f in table.wait(1).view.verdict.finishes] == [(2, 0), (1, 400_000)]


def test_lost_edges_put_the_verdict_in_doubt():
    table = flip_to_a_pattern(playing()).wait(300)
    table._pads.send([Loss(table._loop.now_ns, table._loop.now_ns + MS)])
    assert table.wait(5).slap(1).view.verdict.doubt is Doubt.LOSS


def unplug(table, for_ms=2000):
    return table.unplug("pads").wait(for_ms).plug_in("pads").wait(3100)


def test_a_take_on_a_pattern_that_showed_while_the_board_was_away_is_in_doubt():
    table = unplug(flip_to_a_pattern(playing()).wait(300)).wait(200).slap(2)
    assert table.view.verdict.doubt is Doubt.LOSS
    assert flip_to_a_pattern(table.wait(1500)).wait(200).slap(2).view.verdict.doubt is None


def test_a_pattern_that_comes_straight_after_the_board_is_back_is_not_in_doubt():
    flips = flip_to_a_pattern(playing()).view.laid
    table = playing()
    while table.wait(600).view.laid < flips - 1:
        table.flip(table.view.turn or 1, then_ms=100)
    table = unplug(table)
    assert table.flip(table.view.turn, then_ms=200).slap(2).view.verdict.doubt is None


def test_a_slap_that_was_heard_just_before_the_board_went_counts():
    table = flip_to_a_pattern(playing()).wait(300)
    table.stall(100)
    assert unplug(table.slap(2, then_ms=50)).events("take")[-1].verdict.winner == 2


def test_the_lead_moves_left_at_each_rematch_and_the_deal_is_new():
    heard = []
    table = playing(players=3, listener=heard.append)
    leads = [table.view.turn] + [table.wait(1000).command("rematch").view.turn for _ in range(3)]
    assert (leads, [news.header.seed for news in only(GameStarted, heard)], len(only(GameEnded, heard))) == (
        [1, 2, 3, 1],
        [1, 2, 3, 4],
        3,
    )


def test_the_chosen_dealer_deals_first_and_the_deal_moves_left():
    table = playing(players=3)
    table._driver.command(Start(game="slamwich", seats=(SeatChoice(),) * 3, dealer=1))
    assert [table.wait(500).view.turn] + [table.wait(1000).command("rematch").view.turn for _ in range(2)] == [2, 3, 1]
    with pytest.raises(UserError, match="no seat 3 to deal"):
        header_for(Start(game="slamwich", seats=TWO, dealer=3), config.parse(""))


def test_slaps_left_over_from_the_last_race_do_not_start_a_rematch():
    heard = []
    table = playing(listener=heard.append).play({1: 300, 2: 700})
    assert table.view == GameOver(1, (55, 0))
    assert table.slap(2, then_ms=2000).view.prompt
    assert table.slap(2).view.turn == 2
    (result,) = only(GameResult, heard)
    assert [(player.name, player.won) for player in result.players] == [("Red", True), ("Blue", False)]
    assert 200 < min(result.players[0].reactions_ms) < 500 < min(result.players[1].reactions_ms)


def test_a_pause_hides_the_cards_stops_the_clock_and_counts_back_in():
    table = playing().wait(5000).command("pause")
    assert (table.wait(600_000).view, table._screen.scene.showing) == (Paused("Paused", "Slap to go on"), None)
    assert [table.slap(2, then_ms=then).view.countdown for then in (100, 1000, 1000)] == [3, 2, 1]
    assert table.wait(3000).view.laid == 0
    assert (table.wait(1000).view.laid, table.events("slip")) == (1, [])


@pytest.mark.parametrize(("held_ms", "pauses"), [(2400, False), (2600, True), (4900, True), (16_000, False)])
def test_holding_a_button_and_letting_go_pauses(held_ms, pauses):
    assert isinstance(playing().flip(2, held_ms=held_ms, then_ms=held_ms + 1500).view, Paused) == pauses


def test_four_knocks_on_a_piezo_pause_but_only_when_hits_are_free():
    def knock(table):
        for _ in range(4):
            table.press(1, then_ms=250)
        return table.view

    assert isinstance(knock(playing(settings=PIEZOS)), Paused)
    assert isinstance(knock(playing(settings=PIEZOS).flip(1)), SlamwichView)
    assert isinstance(knock(playing()), SlamwichView)
    assert isinstance(knock(playing("spit", settings=PIEZOS).wait(2400)), SpitView)


def test_an_unplugged_board_pauses_until_it_is_back():
    table = playing().wait(7000).stall(2000).unplug("pads")
    assert table.wait(60_000).command("resume").view == Paused("Pad board unplugged")
    table.plug_in("pads")
    assert (table.wait(100).view.countdown, table.wait(3000).view.laid) == (3, 0)


def test_an_unplugged_panel_pauses_and_replugging_brings_the_game_back():
    table = playing().flip(1).unplug("panel")
    assert table.wait(60_000).view == Paused("Display unplugged")
    assert table.plug_in("panel").wait(3100).view.laid == 1


def test_with_another_screen_live_an_unplugged_panel_stops_nothing():
    table = switch_on_the_tv(playing()).unplug("panel")
    table._screen.kind = Screen.TV
    assert table.flip(1, then_ms=8600).view.laid == 2


def test_a_screen_that_is_live_but_shows_nothing_holds_the_game():
    table = playing()
    table._screen.kind = None
    assert table.flip(1).wait(60_000).view.laid == 1


@pytest.mark.parametrize(("watched", "early"), [("true", True), ("false", False)])
def test_when_players_watch_the_tv_its_lag_is_allowed_for(watched, early):
    table = switch_on_the_tv(playing(settings=f"[tv]\nwatched = {watched}\nlag_ms = 150", lag_ms=1))
    table._screen.kind = Screen.TV if watched == "true" else Screen.PANEL
    table.command("rematch")
    assert bool(flip_to_a_pattern(table).wait(100).slap(1).view.slip) == early


def test_a_stuck_pad_is_named_while_the_others_play_on():
    table = playing().slap(2, held_ms=20_000, then_ms=5100)
    assert table.notice == "Blue's pad 1 is stuck"
    assert table.flip(1).view.laid == 1
    assert table.wait(16_000).notice == ""


def test_a_chattering_pad_is_set_aside_and_named():
    def chatter(ms):
        for _ in range(ms // 30):
            table.slap(2, held_ms=5, then_ms=30)
        return len(table._journal.items)

    table = playing()
    assert chatter(2000) == chatter(3000)
    assert table.notice == "Blue's pad 1 is chattering"


def test_a_pad_chattering_at_5_khz_changes_no_verdict():
    (quiet, _), (noisy, notice) = rulings(20, noisy=False), rulings(20, noisy=True)
    assert (noisy, notice) == (quiet, "Green's pad 1 is chattering")
    assert len(quiet) > 2


def test_several_notices_take_turns():
    table = playing()
    table._driver.disk_fault("a", "One")
    table._driver.disk_fault("b", "Two")
    assert {table.wait(3000).notice for _ in range(2)} == {"One", "Two"}


def test_automatic_handicaps_level_a_child_with_an_adult_and_are_shown():
    def takes(handicaps):
        table = playing(settings=f"table.handicaps = '{handicaps}'", rules={"preset": "party", "time_limit_s": 700})
        table.play({1: 210, 2: 510}, seconds=650)
        slaps = [take.seat for take in table.events("take") if take.verdict]
        return slaps.count(2) / len(slaps), [player.handicap_ms for player in table._screen.scene.players]

    assert takes("fixed") == (0, [0, 0])
    share, shown = takes("auto")
    assert 0.3 < share < 0.7
    assert shown == [pytest.approx(300, abs=120), 0]


def test_nobody_is_held_back_for_a_slow_bot():
    table = playing(bots=["easy"], settings="[table]\nhandicaps = 'auto'", rules={"preset": "party"})
    assert table.play({1: 400}, seconds=170)._screen.scene.players[0].handicap_ms == 0


def test_a_card_sounds_the_same_whatever_it_is():
    cues = cues_of(table := playing())
    flip_to_a_pattern(table)
    assert set(cues) <= {Cue.CARD, Cue.TAKE}
    assert cues[-1] is Cue.CARD


def test_spit_counts_down_aloud():
    cues = cues_of(table := playing("spit").command("quit"))
    table.press(1, then_ms=3100)
    assert cues[1:5] == [Cue.COUNTDOWN] * 3 + [Cue.GO]


@pytest.mark.parametrize(("seating", "role"), [("face-to-face", "right"), ("side-by-side", "left")])
def test_each_players_pad_belongs_to_the_pile_on_its_side(seating, role):
    settings = config.parse(f"[display]\nseating = '{seating}'")
    kind = header_for(Start(game="spit", seats=TWO), settings).kind
    assert seat_pads(settings, kind, 1, 1)[WiredPad(1, "pad1")] == Pad(1, "left")
    assert seat_pads(settings, kind, 2, 2)[WiredPad(2, "pad1")] == Pad(2, role)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"game": "whist", "seats": TWO}, 'no game called "whist"'),
        ({"game": "spit", "seats": (*TWO, SeatChoice(bot="easy"))}, "Spit is for 2 players, not 3"),
        ({"game": "slamwich", "seats": (*TWO, SeatChoice())}, "Player 3 has no pads"),
        ({"game": "spit", "seats": TWO, "rules": {"controls": "select"}}, "Red needs five column buttons"),
        ({"game": "spit", "seats": TWO, "rules": {"contrls": "select"}}, 'Did you mean "controls"'),
        ({"game": "slamwich", "seats": (SeatChoice(name="Blue"), SeatChoice())}, "the same name"),
    ],
)
def test_a_line_up_that_cannot_be_played_is_refused_and_the_game_goes_on(start, message):
    heard = []
    table = playing(listener=heard.append).flip(1)
    with pytest.raises(UserError, match=message):
        table._driver.command(Start(**start))
    assert (table.wait(100).view.laid, only(GameEnded, heard)) == (1, [])


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_piezo_and_a_button_with_one_stamp_tie_though_one_proves_itself_sooner(order):
    settings = "player = [{ pads = [{ pin = 5, sensor = 'piezo' }, 6] }, {}]"
    table = (
        flip_to_a_pattern(playing(settings=settings)).wait(300).slap(order[0], then_ms=0).slap(order[1], then_ms=500)
    )
    assert sorted((finish.seat, finish.margin_ns) for finish in table.view.verdict.finishes) == [(1, 0), (2, 0)]


@pytest.mark.parametrize(("slap_ms", "pictures"), [(1, [True]), (10, [False, True])])
def test_a_picture_that_a_waiting_press_outdates_is_not_sent_ahead_of_the_verdict(slap_ms, pictures):
    table, sent = VirtualTable("slamwich", hands=[["egg", "bacon", "jelly"], ["egg", "onion"]]).flip(1).flip(2), []
    table._hub.outputs.append(SimpleNamespace(present=lambda scene, sounds: sent.append((scene, sounds))))
    table.flip(1, then_ms=slap_ms).slap(2, then_ms=50)
    assert [bool(scene.body.verdict) for scene, _ in sent] == pictures
    assert [sound.cue for _, sounds in sent for sound in sounds] == ["card", "take"]


def test_one_press_after_another_holds_a_picture_back_for_5_ms_at_most():
    table, sent = VirtualTable("slamwich", players=6), []
    table._hub.outputs.append(SimpleNamespace(present=lambda scene, sounds: sent.append(table.now_ms)))
    began_ms = table.now_ms
    for seat in range(1, 7):
        table.flip(seat, then_ms=3)
    assert sent[0] - began_ms == pytest.approx(4.25 + 5, abs=0.1)


@pytest.mark.parametrize(
    "leave",
    [
        lambda: playing().command("pause"),
        lambda: playing().unplug("pads"),
        lambda: playing(rules={"preset": "strict"}).flip(1),
        lambda: VirtualTable().join(1, 2).until("game").unplug("pads"),
        lambda: VirtualTable().join(1, 2).choose("Real cards").until("game").wait(500).slap(1),
    ],
    ids=["paused", "unplugged", "nobody flips", "a kiosk unplugged", "real cards"],
)
def test_no_pixel_of_a_screen_that_is_left_stays_lit(leave):
    table = leave().wait(5000)
    picture = table.panel
    table.wait(300_000)
    frames = [table.wait(5000).panel.convert("L").tobytes() for _ in range(40)]
    assert all(any(frame) for frame in frames)
    assert max(sum(map(bool, pixel)) for pixel in zip(*frames, strict=True)) <= len(frames) // 4
    assert table.panel != picture


def test_a_slap_wakes_a_dozing_panel():
    table = playing(rules={"preset": "strict"}).flip(1).wait(400_000)
    assert (bool(table._screen.scene.dozing), table.flip(1)._screen.scene.dozing) == (True, 0)
