import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slappad import config
from slappad.errors import UserError
from slappad.names import guest_name, is_blank, person
from slappad.table.commands import SeatChoice, Start
from slappad.table.lineup import header_for
from tests import needs

SCOTLAND, WALES = ("🏴" + "".join(chr(0xE0000 + ord(tag)) for tag in f"{land}\x7f") for land in ("gbsct", "gbwls"))


@pytest.mark.parametrize(
    "spellings",
    [
        ["D'Arcy", *(f"d{mark}arcy" for mark in "\u2019\u2018\u02bc\u2032\uff07\ua78c`\xb4")],
        ["Jo-Ann", *(f"Jo{dash}Ann" for dash in "\u2010\u2011\u2013\u2014\u2212\uff0d")],
        ['Al "Fast"', "Al \u201cFast\u201d", "Al ''Fast''", "Al \u2033Fast\u2033"],
        ["Ada", " ADA\xa0", "A\u034fda", "\uff21da", "\U0001d400da", "\u0410da", "\u0391d\u0430", "Ada\u2800"],
        ["Zoë", "Zoe\u0308", "Zoe\u034f\u0308", "ZO\u0401", "Zoe\u200d\u0308"],
        ["Apa", "\u0410\u0440\u0430"],
        ["\u0110an", "\xd0an"],
        ["❤", "❤\ufe0f", "❤\ufe0e"],
        ["葛", "葛\U000e0100"],
    ],
    ids=lambda spellings: ascii(spellings[0]),
)
def test_what_is_drawn_alike_is_one_name(spellings):
    assert len({person(each) for each in spellings} | {person(guest_name(each)) for each in spellings}) == 1


def test_what_is_drawn_differently_is_not():
    names = ["Jürgen", "Jurgen", "D'Arcy", "DArcy", "D Arcy", "Łukasz", "Lukasz"]
    names += ["Anna", "Αννα", "Анна", "Том", "Tom"]  # noqa: RUF001
    names += ["👍", "👍🏽", "🏴", SCOTLAND, WALES, "🇫🇷", "🇮🇹", "か", "が"]
    assert len(set(map(person, names))) == len(names)


@pytest.mark.parametrize(
    "name",
    ["👩\u200d🚀", "❤\ufe0f", "1\ufe0f\u20e3", SCOTLAND, "علی\u200cپور", "ශ්\u200dරී", "葛\U000e0100城", "ᠨᠠ\u180eᠠ"],
)
def test_emoji_and_scripts_keep_what_shapes_them(name):
    assert guest_name(name) == name


def test_every_default_ignorable_is_ignored_and_is_no_name_alone():
    script = 'print join " ", grep { chr =~ /\\p{Default_Ignorable_Code_Point}/ } 0 .. 0x1FFFF, 0xE0000 .. 0xE0FFF'
    ignorables = [chr(int(code)) for code in subprocess.check_output([needs.program("perl"), "-e", script]).split()]
    assert len(ignorables) > 4000
    for each in (*ignorables, "\u2800", "\ufffc", "\U0001d159", "\0"):
        assert (person(f"A{each}da"), is_blank(f"{each} {each}")) == ("ada", True), ascii(each)
        with pytest.raises(UserError, match="Type a name"):
            guest_name(each)


@given(st.text(max_size=8).map("A{}".format))
def test_tidying_a_name_leaves_it_the_same_persons(typed):
    name = guest_name(typed)
    assert (guest_name(name), person(name)) == (name, person(typed))


def test_a_name_that_draws_nothing_is_refused_in_a_line_up_and_gives_way_in_the_settings(caplog):
    settings = config.parse("[[player]]\nname = 'Ada'\n[[player]]\nname = '\u3164'")
    assert (settings.names, len(caplog.messages)) == (("Ada", "Blue"), 1)
    with pytest.raises(UserError, match="can be seen"):
        header_for(Start(game="spit", seats=(SeatChoice(name="\u034f"), SeatChoice())), settings)
