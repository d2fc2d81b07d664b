import pytest

from slappad.effects.lights import Lights
from slappad.effects.tunes import Tunes
from slappad.engine.events import Cue
from slappad.engine.view import GameView
from slappad.games.slamwich.game import SlamwichView
from slappad.referee.race import Finish, Verdict
from slappad.table.scene import Blank, GameOver, Join, Paused, Player, Scene, Showing, Sound, Title
from slappad.units import MS

#: Seats and places differ, as when only some of the table has joined.
PLAYERS = Player("Blue", 2), Player("Robo", None, "easy"), Player("Yellow", 4)
BLUE, YELLOW, DARK = {2}, {4}, set()


def playing(card=None, muted=False, **view):
    showing = None if card is None else Showing(1, card)
    return Scene(GameView(game="any", counts=(5, 5, 5), **view), PLAYERS, showing=showing, muted=muted)


def changes(effect, from_ms=0, until_ms=60_000):
    """Each new value by its time in ms, looking only when the effect asks to be looked at."""
    found, now_ns, last = {}, from_ms * MS, None
    while now_ns is not None and now_ns < until_ms * MS:
        value, next_ns = effect.at(now_ns)
        if value != last:
            found[now_ns // MS] = last = value
        now_ns = next_ns
    return found


def given(kind, scene, *sounds):
    effect = kind()
    effect.present(scene, sounds, 0)
    return effect


@pytest.mark.parametrize(
    ("scene", "lit"),
    [
        (playing(turn=1), BLUE),
        (playing(turn=2), DARK),
        (playing(turn=3), YELLOW),
        (playing(turn=1, verdict=Verdict((Finish(3, 0, 0), Finish(1, 5, 0)))), YELLOW),
        (Scene(Join((1, 3), 5), PLAYERS), BLUE | YELLOW),
        (Scene(Join((3,), 5), PLAYERS), YELLOW),
        (Scene(Paused("Paused"), PLAYERS), DARK),
        (Scene(Title("slappad", "Slap"), PLAYERS), DARK),
        (Scene(Blank()), DARK),
    ],
)
def test_a_steady_light_needs_no_timer(scene, lit):
    assert given(Lights, scene).at(0) == (lit, None)


def test_the_winner_of_a_race_flickers_and_stays_lit():
    lights = given(Lights, playing(verdict=Verdict((Finish(1, 0, 0),))), Sound(Cue.TAKE, 1))
    assert changes(lights) == {0: BLUE, 70: DARK, 140: BLUE, 210: DARK, 280: BLUE, 350: DARK, 420: BLUE}


def test_the_winner_of_a_game_blinks_and_then_rests_lit():
    lights = given(Lights, Scene(GameOver(3, (0, 0, 55)), PLAYERS), Sound(Cue.WIN, 3))
    assert list(changes(lights).values()) == [YELLOW, DARK] * 10 + [YELLOW]
    assert lights.at(3400 * MS) == (YELLOW, None)


def test_a_slip_is_two_long_blinks():
    assert changes(given(Lights, playing(), Sound(Cue.SLIP, 1))) == {
        0: DARK,
        100: BLUE,
        350: DARK,
        500: BLUE,
        750: DARK,
    }


def test_a_bots_slip_lights_nobody():
    assert changes(given(Lights, playing(), Sound(Cue.SLIP, 2))) == {0: DARK}


def test_a_lock_ticks_in_step_until_it_ends():
    lights = given(Lights, playing(locked=(3,)))
    lights.present(playing(card=1, locked=(3,)), [Sound(Cue.CARD, 1)], 100 * MS)
    assert changes(lights, 100, 900) == {100: DARK, 400: YELLOW, 440: DARK, 800: YELLOW, 840: DARK}
    lights.present(playing(card=1), [], 820 * MS)
    assert lights.at(820 * MS) == (DARK, None)


def test_a_locked_player_can_still_see_that_it_is_their_turn():
    assert changes(given(Lights, playing(locked=(1,), turn=1)), 0, 500) == {0: DARK, 40: BLUE, 400: DARK, 440: BLUE}


@pytest.mark.parametrize("scene", [lambda n: playing(countdown=n), lambda n: Scene(Paused("", countdown=n), PLAYERS)])
def test_everyone_blinks_once_for_each_number_of_a_countdown(scene):
    lights = given(Lights, scene(3))
    lights.present(scene(3), [], 200 * MS)
    assert changes(lights, 200) == {200: BLUE | YELLOW, 250: DARK}
    lights.present(scene(2), [], 1000 * MS)
    assert changes(lights, 1000) == {1000: BLUE | YELLOW, 1250: DARK}


@pytest.mark.parametrize("kind", [Lights, Tunes])
def test_no_card_looks_or_sounds_different_from_another(kind):
    def after(*top):
        view = SlamwichView(game="slamwich", counts=(5, 5, 5), turn=3, top=top)
        return changes(given(kind, Scene(view, PLAYERS, showing=Showing(1, 1)), Sound(Cue.CARD, 1)))

    plain = after("egg", "jelly", "onion")
    assert len(plain) > 1
    assert after("egg", "jelly", "jelly") == after("egg", "jelly", "egg") == after("egg", "jelly", "thief") == plain


@pytest.mark.parametrize(("turn", "lit"), [(1, BLUE), (3, YELLOW)])
def test_the_turn_light_does_not_tell_that_a_thief_has_ended_a_challenge(turn, lit):
    lights = given(Lights, playing(card=1, turn=1))
    lights.present(playing(card=2, turn=turn), [Sound(Cue.CARD, 1)], 1000 * MS)
    assert changes(lights, 1000) == {1000: DARK, 1600: lit}


def test_a_blank_panel_puts_out_lights_and_sound_at_once():
    for kind, off in ((Lights, DARK), (Tunes, 0)):
        effect = given(kind, playing(locked=(1,)), Sound(Cue.TAKE, 3))
        effect.present(Scene(Blank(), PLAYERS), [Sound(Cue.MENU)], MS)
        assert effect.at(MS) == (off, None)


def test_every_cue_has_a_short_tune_that_an_active_buzzer_can_tell_from_the_rest():
    tunes = [changes(given(Tunes, playing(), Sound(cue))) for cue in Cue]
    assert all(tune[0] > 0 and tune[max(tune)] == 0 and max(tune) < 1500 for tune in tunes)
    assert len({tuple((ms, bool(hz)) for ms, hz in tune.items()) for tune in tunes}) == len(Cue)


@pytest.mark.parametrize("cues", [(Cue.TAKE, Cue.WIN), (Cue.WIN, Cue.TAKE), (Cue.CARD, Cue.WIN, Cue.CARD)])
def test_the_greater_news_is_heard(cues):
    assert changes(given(Tunes, playing(), *map(Sound, cues))) == changes(given(Tunes, playing(), Sound(Cue.WIN)))


def test_a_lesser_cue_is_heard_once_the_tune_is_over():
    tunes = given(Tunes, playing(), Sound(Cue.WIN))
    tunes.present(playing(), [Sound(Cue.CARD)], 2000 * MS)
    assert changes(tunes, 2000) == {2000: 1760, 2015: 0}


def test_mute_cuts_a_tune_short_and_leaves_the_lights_on():
    tunes = given(Tunes, playing(), Sound(Cue.WIN))
    tunes.present(playing(muted=True), [Sound(Cue.WIN)], MS)
    assert tunes.at(MS) == (0, None)
    assert given(Lights, playing(turn=1, muted=True)).at(0) == (BLUE, None)
