"""Every example on the API page, as it is written there."""

import re
import signal
import time
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event, Thread

import pytest

import slappad
from tests.pads.board.pretend import wait_for
from tests.pads.usb.sockets import BUZZ, Sockets, red

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/developers/api.md").read_text()
EXAMPLES = dict(re.findall(r"^### ([^\n]*)\n(?:(?!^#).)*?```python\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
TESTED = []


def example(heading):
    TESTED.append(heading)
    return pytest.mark.parametrize("code", [EXAMPLES[heading]], ids=[heading])


@contextmanager
def tapping(factory, *pins):
    """These pins in turn, again and again, once something listens to them."""
    done = Event()

    def tap():
        while not done.wait(0.45):
            for pin in map(factory.pin, pins):
                if pin.when_changed:
                    pin.drive_low()
                    time.sleep(0.02)
                    pin.drive_high()

    (thread := Thread(target=tap)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@example("A quiz buzzer")
def test_the_quiz(code, tmp_path, monkeypatch, capsys):
    asked, answers, clear = [], iter("nyy"), slappad.Pads.clear
    with closing(Sockets(tmp_path, monkeypatch)) as sockets:
        buzz, rounds = sockets.plug(BUZZ, 1), iter([(1, 2), (1, 3), (4, 1)])

        def clear_and_press(pads, *arguments, **keywords):
            # The teacher takes a while over an answer.
            time.sleep(0.2 if asked else 0)
            clear(pads, *arguments, **keywords)
            ns = time.monotonic_ns()
            for index, handset in enumerate(next(rounds), 1):
                buzz.tap(red(handset), ns=ns + index * 20_000_000)

        monkeypatch.setattr(slappad.Pads, "clear", clear_and_press)
        exec(code, {"input": lambda question: asked.append(question) or next(answers)})
    assert asked == ["Is Red right? ", "Is Green right? ", "Is Yellow right? "]
    assert capsys.readouterr().out == "What is 6 × 7?\nA point to Green\nWhere is Lima?\nA point to Yellow\n"
    assert len(list(filter(None, code.splitlines()))) <= 10


@example("Light the winner's LED")
def test_the_light(code, mock, monkeypatch):
    monkeypatch.setattr(signal, "pause", lambda: wait_for(lambda: mock.pin(6).state))
    with tapping(mock, 27):
        exec(code, names := {})
    names["pads"].close()
    assert names["lights"].value == (0, 1)


@example("With no Pi")
def test_mock_pins(code, mock, capsys):
    exec(code, {})
    assert capsys.readouterr().out == "27\n"


@example("Follow a game")
def test_following_a_game(code, capsys):
    exec(code, {})
    assert re.search(r"^Dealt: .*^(Bot \d) wins the game.\nWell done, \1\n$", capsys.readouterr().out, re.S | re.M)


@example("Run the kiosk beside your own code")
def test_the_kiosk(code, mock, monkeypatch, capsys):
    monkeypatch.setattr(signal, "pause", lambda: wait_for(lambda: "'event': 'start'" in capsys.readouterr().out, 60))
    with tapping(mock, 22, 23):
        exec(code, names := {})
    assert names["table"].wait_for_news(0).header.names == {1: "Red", 2: "Blue"}


def test_a_recording_has_the_news_and_the_last_state():
    game = slappad.Recording(ROOT / "tests/records/version-1/slamwich.jsonl")
    winners = {
        game.header.names[news.finish.seat] for news in game.news if isinstance(news, slappad.Finished) and news.won
    }
    assert winners and len(game.state["cards"]) == len(game.header.names) and not game.differs


def test_no_example_is_left_out():
    assert list(EXAMPLES) == TESTED and PAGE.count("```python") == len(TESTED)


def test_every_name_that_is_offered_is_on_this_page_or_the_games_one():
    pages = PAGE + (ROOT / "docs/developers/games.md").read_text()
    assert [name for name in slappad.__all__ if not re.search(rf"\b{name}\b", pages)] == []
