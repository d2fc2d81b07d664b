"""Any evening of pads, phones, the host, waiting and power cuts, judged by what the screens and the scores say.

For a deeper search, with new examples each time: `EVENINGS=2000 pytest tests/seating/test_any_evening.py`.
"""

import os
import tempfile
from contextlib import suppress
from dataclasses import replace

from hypothesis import HealthCheck, Phase, event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from slappad import GameEnded, GameResult, GameStarted, UserError
from slappad.table.scene import Join
from slappad.testing import VirtualTable

SETTINGS = '[kiosk]\nguest_names = true\ngames = ["slamwich", "spit"]\n[slamwich]\ntime_limit_s = 9\n'
#: The settings call a place Red, too.
NAMES = ("Ada", "Bob", "Cyd", "Dee", "Eve", "Red")
SPARE_NAMES = ("Gran", "Zoë")
#: The guest list reaches the disk this long after a change.
SAVED_MS = 250
names, any_name = st.sampled_from(NAMES), st.sampled_from(NAMES + SPARE_NAMES)
places = st.integers(0, 11)
stops = st.sampled_from(("lesson", "game", "won", "won", "offer", "offer", "left"))


class Person:
    """Whoever is behind a name, through renames and merges."""

    def __init__(self):
        self.games = self.wins = 0
        self.hidden = False
        #: They have a turn in the queue, or a place in the next game.
        self.is_owed = False


class Evening(RuleBasedStateMachine):
    @initialize(
        size=st.sampled_from((2, 2, 3, 4)), seed=st.integers(1, 3), first=st.lists(names, max_size=2), then=stops
    )
    def switch_on(self, size, seed, first, then):
        self.folder = tempfile.TemporaryDirectory()
        self.table = VirtualTable(
            players=size, settings=SETTINGS, seed=seed, folder=self.folder.name, listener=self.hear
        )
        self.places = range(1, size + 1)
        self.phones = {name: self.table.phone(name) for name in NAMES}
        self.people = {}
        #: Names that must be on no screen: the hidden, and those that the host has changed.
        self.banned = set()
        #: Of the latest game: who is in each seat, its id, and whether it is still to be scored.
        self.seats, self.game_id, self.unscored = [], None, False
        self.unnamed_win = None
        self.slapped_ms, self.here, self.by_host = {}, set(), False
        self.faults, self.deals = [], 0
        self.queued = set()
        self.saved()
        self.watch()
        for number, name in enumerate(first):
            self.a_phone_claims(name, number, slaps=True)
        self.a_game_goes_as_far_as(then, {0, 1}, seed)

    def watch(self):
        self.scene = self.table.scene
        self.table._hub.outputs.append(self)

    def person(self, name):
        return self.people.setdefault(name, Person())

    # Every scene and every game, as they happen

    def present(self, scene, sounds):
        last, self.scene, body = self.scene, scene, scene.body
        text = repr((replace(scene, body=replace(body, places=())) if isinstance(body, Join) else scene, scene.places))
        self.faults += [f"{name} is on the screen: {text}" for name in self.banned - {"Red"} if name in text]
        # A call is missed only when its last second is over.
        if isinstance(last.body, Join) and last.body.seconds <= 1:
            for place in set(last.body.called) - set(last.body.joined):
                self.person(last.places[place - 1]).is_owed = False

    def hear(self, news):
        if isinstance(news, GameStarted) and news.header.live.id != self.game_id:
            self.game_id, self.unscored, self.unnamed_win = news.header.live.id, True, None
            self.dealt(list(news.header.seated.values()))
        elif isinstance(news, GameResult):
            self.unscored = False
            for person, player in zip(self.seats, news.players, strict=True):
                if person:
                    person.games += 1
                    person.wins += player.won
                elif player.won and not player.bot:
                    self.unnamed_win = self.game_id
            event("a game is won")
        elif isinstance(news, GameEnded) and self.unscored and not self.by_host:
            self.here = {place for place, ms in self.slapped_ms.items() if self.table.now_ms - ms <= 61_000}
            event("a game is left")

    def dealt(self, seats):
        self.deals += 1
        self.seats = [None if seat.bot or seat.stranger else self.person(seat.name) for seat in seats]
        for seat, person in zip(seats, self.seats, strict=True):
            if seat.place and (seat.name != self.scene.places[seat.place - 1] or seat.place not in self.scene.booked):
                self.faults.append(f"{seat} was dealt to, but the screens said {self.scene}")
            if seat.place and seat.place not in self.here:
                self.faults.append(f"{seat} was dealt to, and nobody has been there since a game was left")
            if person:
                person.is_owed = False
            if person and person.hidden:
                self.faults.append(f"{seat} is hidden")
        event(f"a deal after {self.scene.body.heading}" if isinstance(self.scene.body, Join) else "a deal")

    # Pads and time

    def is_asked_name(self):
        return self.table.screen == "menu" and self.table.view.title.startswith(("Who won", "Your initials"))

    def slap(self, place, pad=1):
        if self.is_asked_name() and self.table.scene.places and place == self.table._director.seating.deal.winner:
            return
        self.here.add(place)
        self.slapped_ms[place] = self.table.now_ms
        holders = [you["name"] for you in self.views() if you.get("place") == place]
        self.table.press(place, pad, then_ms=100)
        for name in holders:
            rivals = [you for you in self.views() if you.get("place") == place and you["name"] != name]
            assert not rivals, f"{name} slapped at their own place, and it went to {rivals}"

    def place(self, number):
        return self.places[number % len(self.places)]

    @rule(number=places, pad=st.sampled_from((1, 1, 2)))
    def somebody_slaps(self, number, pad):
        self.slap(self.place(number), pad)

    @rule(ms=st.sampled_from((500, 2100, 5000, 21_000, 130_000)))
    def time_passes(self, ms):
        self.table.wait(ms)

    @rule(screen=st.sampled_from(("join", "menu", "game", "game", "game over")))
    def everyone_waits_for(self, screen):
        with suppress(AssertionError):
            self.table.until(screen, seconds=30)

    @rule(stop=stops, slappers=st.sets(places, max_size=3), winner=places, waiting=st.lists(names, max_size=2))
    def a_game_goes_as_far_as(self, stop, slappers, winner, waiting=()):
        self.the_called_come()
        self.table.wait(1500 if self.table.screen == "join" else 0)
        for number in slappers:
            self.slap(self.place(number))
        self.everyone_waits_for("lesson" if stop == "lesson" else "game")
        self.phones_queue(waiting)
        self.nobody_loses_a_turn_unless_they_missed_a_call()
        if self.table.screen == "game" and stop == "left":
            self.table.until(lambda: self.table.screen != "game")
        elif self.table.screen == "game" and stop != "game":
            self.a_game_is_played(winner, 2100 if stop == "offer" else 0)

    @precondition(lambda self: self.table.screen == "game")
    @rule(seat=places, then_ms=st.sampled_from((0, 2100)))
    def a_game_is_played(self, seat, then_ms):
        people = [number for number, player in enumerate(self.table.scene.players, 1) if player.place]
        self.table.play({each: 300 if each == people[seat % len(people)] else 900 for each in people}, seconds=30)
        if self.table.screen == "game over" and self.table.view.prompt == "Slap to keep the score" and seat % 2:
            self.slap(self.table.scene.players[people[0] - 1].place)
        if self.table.wait(then_ms) and self.is_asked_name() and seat % 3:
            self.the_winner_gives_a_name(seat)

    @precondition(is_asked_name)
    @rule(choice=places)
    def the_winner_gives_a_name(self, choice):
        table, labels = self.table, [option.label for option in self.table.view.options]
        place, label = table._director.seating.deal.winner, labels[choice % len(labels)]
        if table.view.seconds < 2:
            return
        self.here.add(place)
        table.choose(label, place)
        if label == "Initials":
            # Not one letter, which would be found within other names.
            self.may_use(label := "AA")
            table.wait(500)
            for _ in label:
                table.press(place, then_ms=300).press(place, 2, then_ms=500)
            table.press(place, 2, then_ms=10)
        # Initials that are a rival's, or hidden, are no name.
        if label != "Skip" and self.unnamed_win and self.person(label) not in self.seats:
            self.unnamed_win = None
            self.person(label).games += 1
            self.person(label).wins += 1
            if table.screen == "game over":
                assert table.scene.players[table.view.winner - 1].name == label
            event("a winner gives a name")

    # Phones

    def views(self):
        return [phone.sees for phone in self.phones.values()]

    def ask(self, page, **message):
        """Whether the hub obeyed."""
        try:
            page.send(**message)
        except UserError:
            return False
        return True

    def saved(self):
        self.table.wait(SAVED_MS)

    @rule(who=names, name=any_name)
    def a_phone_gives_a_name(self, who, name):
        old = self.phones[who].sees["name"]
        if name in self.banned and not self.person(name).hidden:
            self.banned.discard(name)
        if self.ask(self.phones[who], name=name) and old not in (None, name):
            self.person(old).is_owed = False
        self.saved()

    @rule(who=names, number=places, slaps=st.sampled_from((True, True, False)))
    def a_phone_claims(self, who, number, slaps):
        place, you = self.place(number), self.phones[who].sees
        was_free = bool(you["name"]) and you["places"][place - 1]["free"]
        assert self.ask(self.phones[who], claim=place) == was_free
        if was_free and slaps and you["places"][place - 1]["state"] != "held":
            self.slap(place)
            now = self.phones[who].sees
            assert now["place"] == place or self.table.host.sees["finalists"], f"{you} claimed {place}, and has {now}"
        self.saved()

    @rule(who=st.lists(names, min_size=1, max_size=3))
    def phones_queue(self, who):
        for each in who:
            self.ask(self.phones[each], action="queue")
        self.saved()

    @rule(who=names)
    def a_phone_leaves(self, who):
        if self.ask(self.phones[who], action="leave"):
            self.person(self.phones[who].sees["name"]).is_owed = False
        self.saved()

    @rule()
    def the_called_come(self):
        for phone in self.phones.values():
            if place := phone.sees.get("called"):
                phone.claim(place)
                self.slap(place)
        self.saved()

    # The host

    @rule(action=st.sampled_from(("skip", "quit", "mute", "unmute", "final", "no-final", "new-night", "keep-night")))
    def the_host_acts(self, action):
        before, booked, self.by_host = self.table.host.sees, self.booked(), True
        self.ask(self.table.host, action=action)
        self.by_host = False
        if action in ("skip", "quit", "new-night"):
            queued = {row["name"] for row in before["queue"]} if action != "new-night" else set()
            seated = booked if action == "new-night" or before["game"] else set()
            seated = set() if action == "new-night" and before["in_doubt"] else seated
            for name, person in self.people.items():
                person.is_owed &= name in queued or (name in seated and action != "quit")
        if action == "new-night" and not before["in_doubt"]:
            assert self.table.host.sees["seated"] == before["seated"]
        if action in ("no-final", "quit"):
            assert getattr(self.table.view, "heading", "") != "The final"
        self.phones_return()

    def phones_return(self):
        """As the page does when the hub has forgotten its name."""
        for name, phone in self.phones.items():
            if not (you := phone.sees)["name"] and not you["released"]:
                name = (you["note"] and you["note"]["name"]) or name
                if name not in self.banned:
                    self.ask(phone, name=name)
        self.saved()

    @rule(finalists=st.lists(any_name, min_size=2, max_size=3, unique=True), then=st.sampled_from((None, None, "hide")))
    def the_host_calls_a_final(self, finalists, then):
        self.ask(self.table.host, finalists=[name for name in finalists if self.may_use(name)])
        if then:
            self.the_host_picks_on(0, then)
        self.saved()

    def booked(self):
        scene, seated = self.table.scene, self.table.host.sees["seated"]
        return {row["name"] for row in seated} & {scene.places[place - 1] for place in scene.booked}

    def may_use(self, name):
        if not self.person(name).hidden:
            self.banned.discard(name)
        return True

    @rule(name=any_name, number=st.none() | places)
    def the_host_adds(self, name, number):
        self.may_use(name)
        if number is None:
            self.ask(self.table.host, queue=name)
        elif self.ask(self.table.host, seat={"name": name, "place": self.place(number)}):
            self.here.add(self.place(number))
        self.saved()

    def aimed(self, name):
        """A number stands for someone who is in the final, in the queue or at the table."""
        party = self.table.host.sees
        busy = party["finalists"] or [row["name"] for row in (*party["queue"], *party["seated"])] or NAMES
        return name if isinstance(name, str) else busy[name % len(busy)]

    @rule(name=places | any_name, verb=st.sampled_from(("hide", "remove", "free", "hide", "unhide", "move")))
    def the_host_picks_on(self, name, verb):
        name = self.aimed(name)
        person, phones = self.person(name), [phone for phone in self.phones.values() if phone.sees["name"] == name]
        if verb == "unhide" and person.hidden:
            self.banned.discard(name)
        self.ask(self.table.host, **{verb: {"name": name, "index": 0} if verb == "move" else name})
        person.hidden = {"hide": True, "unhide": False}.get(verb, person.hidden)
        person.is_owed &= verb not in ("remove", "hide")
        self.banned |= {name} if verb == "hide" else set()
        if told := {"remove": "removed", "free": "freed", "hide": "hidden"}.get(verb):
            assert all(phone.sees["note"]["told"] == told for phone in phones)
        self.saved()

    @rule(old=places | any_name, new=any_name, plays_on=st.sampled_from((True, False)))
    def the_host_renames(self, old, new, plays_on):
        old = self.aimed(old)
        was, into = self.person(old), self.person(new)
        if old == new or was.hidden:
            return
        self.may_use(new)
        if self.ask(self.table.host, merge={"old": old, "new": new}):
            into.games, into.wins = into.games + was.games, into.wins + was.wins
            is_playing = self.unscored and self.table.host.sees["game"] and {was, into} & set(self.seats)
            into.is_owed = (into.is_owed or was.is_owed) and not into.hidden and not is_playing
            self.seats = [into if each is was else each for each in self.seats]
            del self.people[old]
            self.banned.add(old)
            event("a rename")
        self.saved()
        if plays_on and self.table.screen == "game":
            self.a_game_is_played(1, 0)

    # The power

    def summary(self):
        party = self.table.host.sees
        phones = [(you["name"], you.get("booked") and you["place"], you.get("position")) for you in self.views()]
        return phones, [row["name"] for row in party["queue"]], party["finalists"], party["muted"], party["game"]

    def calls(self):
        return [you.get("called") for you in self.views()]

    @rule()
    def the_power_blips(self):
        earlier, now = None, (self.summary(), self.calls())
        while now != earlier:
            self.saved()
            earlier, now = now, (self.summary(), self.calls())
        (before, called), was_won = now, self.table._director.live_game
        was_won, was_in_doubt = was_won and was_won.game.winner, self.table.host.sees["in_doubt"]
        self.table.restart()
        self.watch()
        if not was_in_doubt:
            assert self.summary() == ((*before[:-1], None) if was_won else before)
            assert all(you.get("called") == place for you, place in zip(self.views(), called, strict=True) if place)

    @rule()
    def the_power_goes_before_the_last_slap_is_saved(self):
        self.table.restart()
        self.watch()
        self.forgive_bookings()

    @rule(answer=st.sampled_from(("keep-night", "new-night")))
    def the_power_goes_on_a_pi_with_no_clock(self, answer):
        self.saved()
        self.table.restart(has_clock=False)
        self.watch()
        self.forgive_bookings()
        self.the_host_acts(answer)

    def forgive_bookings(self):
        queued = {row["name"] for row in self.table.host.sees["queue"]}
        for name, person in self.people.items():
            person.is_owed &= name in queued or name in self.queued

    # What must always hold

    @invariant()
    def the_screens_name_those_dealt_to_and_nobody_hidden(self):
        assert self.faults == []
        text = repr([[place["guest"] for place in you.get("places", ())] + [you["name"]] for you in self.views()])
        party = self.table.host.sees
        text += repr((party["queue"], party["seated"], party["finalists"], party["game"], self.table.scene.places))
        assert [name for name in self.banned - {"Red"} if name in text] == []

    @invariant()
    def a_guest_has_one_place_at_most_and_a_stranger_is_no_guest(self):
        self.table._hub.present_again()
        shown = self.table.host.sees and self.table.scene.places
        assert len(set(shown)) == len(shown)
        for you in self.views():
            if you["name"] in shown:
                assert shown.index(you["name"]) + 1 == (you["place"] or you["called"])
            else:
                assert not (you.get("place") or you.get("called"))

    @invariant()
    def nobody_loses_a_turn_unless_they_missed_a_call(self):
        party, booked = self.table.host.sees, self.booked()
        self.queued = {row["name"] for row in party["queue"]}
        owed = {name for name, person in self.people.items() if person.is_owed}
        assert owed - self.queued - booked - set(party["finalists"]) == set()
        for name in self.queued | booked - set(party["finalists"]):
            self.person(name).is_owed = True

    @invariant()
    def every_win_goes_to_its_winner_once(self):
        counted = {
            name: (each.games, each.wins) for name, each in self.people.items() if each.games and not each.hidden
        }
        assert {row.name: (row.games, row.wins) for row in self.table.scores.all_time} == counted

    def two_willing_guests_are_dealt_to_within_two_minutes(self):
        """They have no phones. They slap where the screen says to, and take the first choice of each menu."""
        table, began_ms, pair = self.table, self.table.now_ms, {1, 2}
        deals, asked = self.deals, False
        while self.deals == deals or not pair <= {player.place for player in table.scene.players}:
            assert table.now_ms - began_ms <= 120_000, table
            deals, is_question = self.deals, getattr(table.view, "reason", "") == "Anyone there?"
            if table.screen not in ("game", "paused") or (is_question and not asked):
                for place in sorted(pair if is_question else pair - set(table.scene.booked)):
                    self.slap(place)
                if table.screen in ("menu", "lesson") and pair <= set(table.scene.booked):
                    self.slap(1, 2)
                    if table.screen == "lesson":
                        self.slap(2)
            asked = is_question
            table.wait(1000)
        event(f"willing guests wait under {20 * (1 + (table.now_ms - began_ms) // 20_000):.0f} s")

    def teardown(self):
        if hasattr(self, "table"):
            try:
                if not self.faults:
                    self.two_willing_guests_are_dealt_to_within_two_minutes()
                    assert self.faults == []
            finally:
                self.table.close()
                self.folder.cleanup()


TestAnyEvening = Evening.TestCase
TestAnyEvening.settings = settings(
    max_examples=int(os.environ.get("EVENINGS", 15)),
    stateful_step_count=25,
    derandomize="EVENINGS" not in os.environ,
    # Shrinking takes minutes, and the steps of a failure are printed without it.
    phases=[Phase.generate],
    report_multiple_bugs=False,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
