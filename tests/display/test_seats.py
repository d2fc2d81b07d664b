"""Shapes, labels and explanations, in each of Slamwich's layouts and on the plain screen."""

from dataclasses import replace
from itertools import combinations

import pytest
from PIL import ImageChops

from slappad.config.sections import DisplaySettings
from slappad.display.font import REGULAR, TINY, Font
from slappad.display.render import render
from slappad.display.roster import SHAPES, Roster, shape_picture
from slappad.engine.events import Reason
from slappad.engine.view import GameView
from slappad.engine.why import Explanation
from slappad.games.slamwich.thief import Called, ShoutAwaited, ThiefReason
from slappad.pile.events import PileReason, Slipped
from slappad.table.scene import GameOver, Join, Player, Scene
from slappad.testing import VirtualTable
from tests.display.looking import shows
from tests.display.scenes import NAMES, SLAMWICH, SPIT, changed, players, race, slamwich

USUAL, ROUND = DisplaySettings(), DisplaySettings(seating="round")
PLAIN = Scene(GameView(game="whist", counts=(3, 4, 5)), players(3))
LAYOUTS = [(SLAMWICH["play"], USUAL), (SLAMWICH["play"], ROUND), (PLAIN, USUAL)]


@pytest.mark.parametrize(
    ("places", "colours"),
    [
        ((3, 5), "Green Purple"),
        ((1, None, None), "Red Blue Green"),
        ((2, None, None), "Blue Red Green"),
        ((None, 1, 3, None), "Blue Red Green Yellow"),
    ],
)
def test_people_keep_their_places_shape_and_a_bot_has_its_seats_or_a_spare_one(places, colours):
    roster = Roster([Player("Al", place) for place in places])
    for seat, colour in enumerate(colours.split(), 1):
        assert (roster.colour(seat), roster.shape(seat)) == (colour, shape_picture(SHAPES[NAMES.index(colour)]))


@pytest.mark.parametrize("size", [7, 13])
def test_no_two_shapes_are_alike(size):
    for one, other in combinations(SHAPES, 2):
        apart = ImageChops.logical_xor(shape_picture(one, size), shape_picture(other, size)).histogram()[-1]
        assert apart >= size * size / 7, (one, other)


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_seats_shape_is_on_the_join_game_and_winners_screens(seats):
    counts = (9,) * seats
    for body in (
        Join((1,), 3),
        GameOver(1, counts),
        slamwich("egg", counts=counts).body,
        GameView(game="", counts=counts),
    ):
        image = render(Scene(body, players(seats, (250,))), USUAL)
        assert all(shows(shape_picture(shape), image) for shape in SHAPES[:seats]), body


@pytest.mark.parametrize("width", range(15, 60))
def test_a_label_is_never_a_stump(width):
    roster = Roster([*players(6, (0, 0, 250)), Player("Christina", None)])
    for seat in range(1, 8):
        name = roster.tag(seat, width).removesuffix("+250").strip()
        assert name in ("", roster.name(seat)) or (name.endswith("…") and len(name) > 5)
        assert TINY.width(roster.tag(seat, width)) <= width


@pytest.mark.parametrize(("scene", "settings"), LAYOUTS)
def test_every_explanation_is_whole_even_after_a_long_name(scene, settings, words, monkeypatch):
    slips = [Slipped(0, 1, "egg", False, early, 0, ban).explain() for early in (False, True) for ban in (0, 3)]
    shorten = Font.shorten

    def never_cut(font, text, width, *args):
        assert why.words not in text or font.width(text) <= width
        return shorten(font, text, width, *args)

    monkeypatch.setattr(Font, "shorten", never_cut)
    scene = replace(scene, players=(Player("Christopher Robin", 1), *scene.players[1:]))
    for why in (*slips, *(Explanation.of(1, reason) for reason in (*Reason, *PileReason, *ThiefReason))):
        assert why.words.lower() in words(changed(scene, explanations=(why,)), settings).lower()


@pytest.mark.parametrize(("scene", "settings"), LAYOUTS)
def test_a_second_explanation_leaves_a_word_at_its_seat(scene, settings, words):
    both = (Explanation(1, "", "No match", "slip", True), Explanation(3, "", "Flipped out of turn", "wait"))
    said = words(changed(scene, explanations=both), settings).lower().split(" | ")
    assert "red: no match" in said and "wait" in said and "slip" not in said


@pytest.mark.parametrize("scene", [SLAMWICH["verdict"], SLAMWICH["thief"], changed(PLAIN, verdict=race())])
def test_a_free_hit_gives_way_to_a_verdict_or_a_call(scene, words):
    said = words(changed(scene, explanations=(Explanation(3, "", "Pile already taken", "late"),)))
    assert "already" not in said and "late" in said


def test_words_about_the_call_take_its_place(words):
    reasons = (ThiefReason.NO_CALL, ThiefReason.NO_SHOUT, ThiefReason.SHOUT_FIRST)
    for why in (Called(0, 1).explain(), ShoutAwaited(0, 1).explain(), *(Explanation.of(1, each) for each in reasons)):
        assert why.words in words(changed(SLAMWICH["thief"], explanations=(why,)))


@pytest.mark.parametrize("settings", [USUAL, ROUND])
@pytest.mark.parametrize("seats", range(2, 7))
def test_gentle_help_is_marked_at_every_seat(seats, settings, words):
    helped = tuple(replace(player, gentle=True) for player in players(seats, (250,)))
    assert words(replace(slamwich("egg", counts=(9,) * seats), players=helped), settings).count("♥") == seats


@pytest.mark.parametrize("body", [Join((1,), 3), GameOver(1, (9, 0)), SLAMWICH["verdict"].body])
def test_a_long_name_is_whole_where_there_is_room(body, words):
    assert "Christopher" in words(Scene(body, (Player("Christopher", 1), *players(3)[1:])))


def test_spit_has_shapes_and_no_stumps(words):
    named = (Player("Christopher", 3, handicap_ms=250), Player("Maximiliana", 4))
    assert shows(shape_picture("triangle"), render(replace(SPIT["play"], players=named), USUAL))
    assert shows(shape_picture("star"), render(replace(SPIT["play"], players=named), USUAL).rotate(180))
    assert "Green(+250) gets 9, Yellow 21" in words(replace(SPIT["verdict"], players=named))


def test_a_flip_out_of_turn_is_explained_on_the_panel():
    table = VirtualTable("slamwich", players=2, seed=1).wait(1000)
    seat = 3 - table.view.turn
    table.press(seat, 2, then_ms=100)
    assert shows(REGULAR.sprite(f"{NAMES[seat - 1]}: Flipped out of turn"), table.panel)
