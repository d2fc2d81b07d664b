from collections import defaultdict
from dataclasses import replace
from string import ascii_letters

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slappad.config.sections import DisplaySettings
from slappad.display.canvas import Canvas
from slappad.display.font import BOLD, LARGE, REGULAR, TINY, fold, sheet
from slappad.display.render import render
from slappad.display.roster import Roster
from slappad.table.scene import Player
from tests.display.looking import shows
from tests.display.scenes import KIOSK, changed

fonts = st.sampled_from([TINY, REGULAR, BOLD, LARGE])
texts = st.text(max_size=80) | st.text("Wil éÅệŁ…-李", max_size=80)


def roster(*names):
    return Roster([Player(name, place) for place, name in enumerate(names, 1)])


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Zoe\u0308", "Zoë"),
        ("Ka\u02bbiulani", "Ka'iulani"),
        ("O’Neil", "O'Neil"),
        ("Sam 🎉", "Sam"),
        ("\uff21nn", "Ann"),
        ("李小龙", "Blue"),
        ("Наташа 2", "Blue"),
        ("🎉", "Blue"),
        ("Maximiliana the Great", "Maximilian…"),
    ],
)
def test_names_degrade_gracefully(name, drawn):
    assert roster("Red", name).name(2) == drawn


def test_names_that_would_look_alike_get_their_seats():
    players = roster("Zoë", "Zoe", "Al")
    assert [players.name(seat) for seat in (1, 2, 3)] == ["1 Zoë", "2 Zoe", "Al"]


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        *[("Jürgen", "Jurgen"), ("José", "Jose"), ("Łukasz", "Lukasz"), ("Åsa", "Asa"), ("Nguyễn", "Nguyen")],
        *[("Søren", "Soren"), ("Weiß", "Weiss"), ("Đặng", "Dang"), ("Iş\u0131k", "Isik")],
    ],
)
def test_a_winner_keeps_their_accents_and_only_the_tiny_font_drops_them(name, plain):
    scene = changed(KIOSK["game-over"], winner=1)
    players = Player(name, 1), Player(plain, 2), *scene.players[2:]
    frame = render(replace(scene, players=players), DisplaySettings())
    ours, theirs = (sprite.crop(sprite.getbbox()) for sprite in map(LARGE.sprite, (name, plain)))
    assert (shows(ours, frame), TINY.spelling(name)) == (True, plain)
    assert ours != theirs


@pytest.mark.parametrize("font", [REGULAR, BOLD, LARGE], ids=["regular", "bold", "large"])
def test_no_two_letters_are_drawn_alike(font):
    # Only the large font has room for one accent above another.
    stacked = "ấầẩẫậắằẳẵặếềểễệốồổỗộớờởỡợ" * (font is LARGE)
    small = "àáâãäåāăąæçćčďđèéêëēėęěğìíîïīłľñńňòóôõöőøœřśşšșťțùúûüūůűươýÿźżžþðạả" + stacked
    letters = ascii_letters + small + small.upper().replace("Ð", "") + "ß\u0131İ"
    looks = defaultdict(set)
    for letter in letters:
        (canvas := Canvas(24, 24)).text(letter, 4, [font])
        looks[canvas.image.tobytes()].add(letter.lower())
    # A capital that shrinks under its accent can be the small letter's shape.
    assert [twins for twins in looks.values() if len(twins) > 1] == []


def test_a_notice_keeps_its_point_whatever_the_name():
    assert roster("Red", "李小龙").retell("李小龙's pad 1 is stuck") == "Blue's pad 1 is stuck"
    assert TINY.width(roster("W" * 40).retell(f"{'W' * 40}'s pad 1 is stuck")) <= 126
    assert fold("李小龙's pad 1 is stuck") == "?'s pad 1 is stuck"


def test_no_two_characters_share_a_glyph():
    for name in ("tiny", "regular", "counts"):
        glyphs = sheet(name)
        assert len({(glyph.size, glyph.tobytes()) for glyph in glyphs.values()}) == len(glyphs), name


@given(fonts, texts, st.integers(20, 128))
def test_wrapping_keeps_every_letter_within_the_width(font, text, width):
    lines = font.wrap(text, width)
    assert all(font.width(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == font.spelling(text).replace(" ", "")


@given(fonts, texts, st.integers(1, 100), st.sampled_from(["left", "centre", "right"]))
def test_a_line_never_leaves_its_place(font, text, width, align):
    canvas = Canvas(140, 20)
    canvas.text(text, 0, [font], x=20, width=width, align=align)
    left, _, right, _ = canvas.image.getbbox() or (20, 0, 20, 0)
    assert 20 <= left <= right <= 20 + width


@given(texts, st.integers(10, 100), st.integers(8, 40))
def test_a_paragraph_never_leaves_its_box(text, width, height):
    canvas = Canvas(140, 80)
    canvas.paragraph(text, 20, 20, width, height)
    left, top, right, bottom = canvas.image.getbbox() or (20, 20, 20, 20)
    assert 20 <= left <= right <= 20 + width
    assert 20 <= top <= bottom <= 20 + height
