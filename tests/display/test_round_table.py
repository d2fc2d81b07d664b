"""Slamwich on a panel that lies flat among the players."""

from dataclasses import replace
from itertools import combinations

import pytest
from PIL import ImageChops, ImageDraw

from slappad import config
from slappad.config.sections import DisplaySettings
from slappad.display.edges import spots
from slappad.display.font import BOLD, COUNTS
from slappad.display.render import render
from slappad.display.roster import SHAPES, Roster, shape_picture
from slappad.games.slamwich.art import any_way_up
from slappad.table.scene import Player
from slappad.testing import VirtualTable
from slappad.web.messages import hello
from tests.display.looking import places, shows
from tests.display.scenes import NAMES, SLAMWICH, SPIT, changed, slamwich

ROUND = DisplaySettings(seating="round")
#: How far to turn the picture to see it as from each edge.
BOTTOM, LEFT, TOP, RIGHT = 0, 90, 180, 270
EDGES = {
    2: (BOTTOM, TOP),
    3: (BOTTOM, LEFT, RIGHT),
    4: (BOTTOM, LEFT, TOP, RIGHT),
    5: (BOTTOM, LEFT, TOP, TOP, RIGHT),
    6: (BOTTOM, BOTTOM, LEFT, TOP, TOP, RIGHT),
}


def nearest_band(scene, edge):
    seen = render(scene, ROUND).rotate(edge, expand=True)
    return seen.crop((0, seen.height - 8, seen.width, seen.height))


def seated(wired, *taken, **fields):
    """A bot has no place."""
    scene = slamwich("egg", counts=tuple(range(21, 21 + len(taken))), **fields)
    players = tuple(Player(NAMES[place - 1], place) if place else Player("Bot", None, "easy") for place in taken)
    return replace(scene, players=players, places=NAMES[:wired])


@pytest.mark.parametrize("wired", EDGES)
def test_each_place_has_its_count_and_turn_on_its_own_edge_whoever_else_plays(wired):
    found = {place: set() for place in range(1, wired + 1)}
    for taken in {*combinations(found, 2), tuple(found)}:
        for seat, place in enumerate(taken, 1):
            edge, count = EDGES[wired][place - 1], COUNTS.sprite(str(20 + seat))
            waiting, to_flip = (nearest_band(seated(wired, *taken, turn=turn), edge) for turn in (None, seat))
            assert places(count, waiting) and not places(count, to_flip) and shows(count, to_flip)
            found[place] |= set(places(shape_picture(SHAPES[place - 1]), waiting))
    assert all(len(where) == 1 for where in found.values())


def test_places_that_share_an_edge_run_clockwise():
    for edge, left, right in ((BOTTOM, "square", "circle"), (TOP, "diamond", "star")):
        band = nearest_band(seated(6, 1, 2, 3, 4, 5, 6, turn=None), edge)
        assert places(shape_picture(left), band) < places(shape_picture(right), band)


@pytest.mark.parametrize("wired", range(1, 7))
def test_bots_take_spots_of_their_own_and_move_nobody_to_another_edge(wired):
    for people in ((), (1,), (wired,), tuple(range(1, wired + 1))):
        alone = spots(Roster(seated(wired, *people).players, NAMES[:wired]), len(people))
        for bots in range(1, 7 - len(people)):
            players = seated(wired, *people, *[None] * bots).players
            found = spots(Roster(players, NAMES[:wired]), len(players))
            assert [spot.edge for spot in found[: len(people)]] == [spot.edge for spot in alone]
            assert all(
                one.edge != other.edge or {one.half, other.half} == {0, 1} for one, other in combinations(found, 2)
            )


def test_the_table_tells_the_panel_of_places_that_are_not_playing():
    table = VirtualTable(players=4).join(2, 4).until("game")
    assert shows(shape_picture("square"), nearest_band(table._screen.scene, LEFT))
    assert shows(shape_picture("star"), nearest_band(table._screen.scene, RIGHT))


@pytest.mark.parametrize("size", [30, 27, 24, 21])
@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_muncher_has_a_spot_for_each_flip(number, size):
    card, blobs = any_way_up(f"muncher-{number}", size).convert("L"), 0
    for at in [(x, y) for x in range(size) for y in range(size)]:
        if card.getpixel(at) == 255:
            before = card.copy()
            ImageDraw.floodfill(card, at, 0)
            left, top, right, bottom = ImageChops.difference(before, card).getbbox()
            blobs += 0 < left < right < size and 0 < top < bottom < size and right - left > 2
    assert blobs == number


@pytest.mark.parametrize("name", ["play", "slip", "muncher", "thief", "six", "explained"])
@pytest.mark.parametrize(("notice", "size"), [("", 30), ("A pad is stuck", 27)])
def test_the_cards_are_whole_and_the_top_one_is_largest(name, notice, size):
    image = render(replace(SLAMWICH[name], notice=notice), ROUND)
    oldest, older, top = SLAMWICH[name].body.top
    first, second = (places(any_way_up(card, size - 6), image)[0] for card in (oldest, older))
    assert first < second < places(any_way_up(top, size), image)[0]


@pytest.mark.parametrize("name", ["verdict", "tie", "munched", "slip", "thief", "muncher", "party", "explained"])
def test_the_far_side_reads_the_same_words(name):
    words = render(SLAMWICH[name], ROUND).crop((10, 8, 118, 56))
    if not SLAMWICH[name].body.take:
        words.paste(0, (0, 9, 108, 39))
    assert words.getbbox()
    assert words.tobytes() == words.rotate(180).tobytes()


def test_the_verdict_names_the_winner_and_the_margin(words):
    assert shows(BOLD.sprite("Red takes 9").crop((0, 0, 50, 7)), render(SLAMWICH["verdict"], ROUND).rotate(180))
    assert "Slamwich! Blue +14 ms" in words(SLAMWICH["verdict"], ROUND)


def test_other_news_does_not_hide_what_is_owed(words):
    assert "owe 2" in words(changed(SLAMWICH["muncher"], slip=SLAMWICH["slip"].body.slip), ROUND)


def test_spit_is_played_face_to_face():
    assert render(SPIT["play"], ROUND) == render(SPIT["play"], DisplaySettings())
    assert '"face-to-face"' in hello(config.parse("[display]\nseating = 'round'"), ()).text
