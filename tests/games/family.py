"""Adults and children at a live game, as the kiosk's "With kids" sets it up."""

from dataclasses import replace
from types import SimpleNamespace

from slappad import config
from slappad.engine.bots import SKILLS, BotLevel, Skill
from slappad.engine.chance import Chance
from slappad.table.commands import SeatChoice, Start
from slappad.table.equipment import Clock, Equipment, Speaker
from slappad.table.header import Live
from slappad.table.lineup import header_for
from slappad.table.live_game import LiveGame
from slappad.table.match import Match
from slappad.table.tally import Leveller
from slappad.units import SECOND

ADULT = SKILLS[BotLevel.HARD]
CHILDREN_MS = (800, 1200, 1600)
_TWO_PADS = config.parse("player = [{}, {}, { pads = [5, 6] }, { pads = [12, 13] }]")
_ONE_PAD = config.parse("player = [{ pads = [17] }, { pads = [22] }]")


def child(reaction_ms, blunders=0.1):
    return Skill(reaction_ms, move_ms=3 * ADULT.move_ms, notices=0.7, blunders=blunders)


def sandbagger(seconds):
    """An adult who plays like a very small child for this long, and then as well as they can."""

    def seat_them(game, seat, chance):
        bot = game.bot(seat, ADULT, chance)
        look, feigned = bot.look, replace(ADULT, reaction_ms=1800, move_ms=2200)

        def feign(now_ns):
            bot.skill = feigned if now_ns < seconds * SECOND else ADULT
            look(now_ns)

        bot.look = feign
        return bot

    return seat_them


def play(game, people, seed, one_pad=False, journal=None, most_ms=None, **rules):
    """One game from a cold start. Each person is a `Skill`, makes a bot, or is None and does nothing."""
    settings = _ONE_PAD if one_pad else _TWO_PADS
    rules = {"preset": "party", "pace": "slow", **rules}
    start = Start(game=game, seats=(SeatChoice(),) * len(people), rules=rules, handicaps="auto")
    match = Match(header_for(start, settings, seed=seed, live=Live(id="test")))
    for seat, person in enumerate(people, 1):
        chance = Chance(seed, f"person {seat}")
        if person:
            skilled = isinstance(person, Skill)
            match.seat_bots(match.game.bot(seat, person, chance) if skilled else person(match.game, seat, chance))
    journal = SimpleNamespace(write=journal or (lambda _: None), finish=lambda _: None)
    clock, leveller = (
        Clock(0),
        Leveller.of(config.parse(f"table.most_handicap_ms = {most_ms}") if most_ms else settings),
    )
    live = LiveGame(settings, journal, clock, Equipment(settings.tv, "pin"), Speaker(True), match, leveller)
    live.resume()
    while not live.game.winner:
        clock.now_ns = live.deadline()
        assert clock.now_ns < 3600 * SECOND, "the game did not finish"
        live.advance()
    return live


def share(game, first, others, games, **options):
    """The share of games that `first` wins, from each seat in turn."""
    wins = 0
    for seed in range(games):
        at = seed % (len(others) + 1)
        wins += play(game, [*others[:at], first, *others[at:]], seed, **options).game.winner == at + 1
    return wins / games
