"""Names typed in the lobby come back at the next start."""

import pytest

from slappad import config
from slappad.config import data_folder
from slappad.engine.bots import BotLevel
from slappad.table.commands import SeatChoice, Start
from slappad.table.lineup import header_for, usual_lineup
from slappad.web.lobby_names import FILE_NAME, LobbyNames, with_names
from tests.web.fake import FULL_TABLE

SETTINGS = config.parse(FULL_TABLE)
PARTY = (SeatChoice(name="Ada"), SeatChoice(name="Robo", bot="easy"), SeatChoice(name="Cy"))


def remember(*seats):
    names = LobbyNames(SETTINGS)
    names.remember(Start(game="slamwich", seats=seats))
    names.close()


def names_at_start(game="slamwich", settings=SETTINGS, add_people=True):
    lineup = with_names(usual_lineup(game, settings, 1, None, BotLevel.MEDIUM), settings, add_people)
    return list(header_for(lineup, settings).names.values())


def test_people_get_their_seats_back_if_there_is_room_until_the_names_are_cleared():
    remember(*PARTY)
    assert names_at_start() == ["Ada", "Bot", "Cy"]
    assert names_at_start("spit") == names_at_start(add_people=False) == ["Ada", "Bot"]
    renamed = config.parse(FULL_TABLE.replace("{ pads = [0", '{ name = "Mum", pads = [0'))
    assert names_at_start(settings=renamed) == ["Mum", "Bot", "Cy"]
    remember(SeatChoice(), SeatChoice())
    assert names_at_start() == ["Red", "Bot"]


def test_a_gap_is_filled_by_a_bot():
    remember(SeatChoice(), SeatChoice(name="Bo"), SeatChoice(bot="easy"), SeatChoice(name="Di"))
    assert names_at_start() == ["Red", "Bo", "Bot", "Di"]


@pytest.mark.parametrize("text", ["", "[1]", '{"names": {"Red": ""}}', "[" * 9000])
def test_a_damaged_file_is_passed_over(text, caplog):
    remember(*PARTY)
    (data_folder(SETTINGS) / FILE_NAME).write_text(text)
    assert names_at_start() == ["Red", "Bot"]
    assert "usual names" in caplog.text


def test_a_disk_that_cannot_be_written_stops_nothing(caplog):
    (data_folder(SETTINGS) / FILE_NAME).mkdir(parents=True)
    remember(*PARTY)
    assert "cannot save the players' names" in caplog.text
