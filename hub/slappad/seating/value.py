"""Tonight's guests, their places, the queue and the final. Each event is a method that returns the next value."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from slappad.errors import UserError
from slappad.names import guest_name, person
from slappad.schema import Name
from slappad.seating.places import CALLED, EMPTY, HELD, PLAYING, READY, On, PhoneClaim, Place, PlaceState
from slappad.units import SECOND

#: With nothing happening for this long, a night is over: its scores, and its guests.
NIGHT_GAP_S = 6 * 3600
MOST_PHONES = 200
MOST_QUEUED = 50
CLAIM_NS = 30 * SECOND
#: Rounds of calls for one deal, so that a queue of people who have gone home cannot keep the table waiting.
MOST_CALLS = 2


@dataclass(frozen=True, slots=True)
class Guest:
    id: int
    name: Name
    #: Any text that only one phone can give.
    phone: str | None = None
    hidden: bool = False
    #: Not heard from since a restart that may have come a week later.
    in_doubt: bool = False


class Told(StrEnum):
    """What happened to a guest, that they did not do themselves."""

    MISSED_CALL = "missed"
    NO_SLAP = "no-slap"
    GAVE_WAY = "gave-way"
    FINAL_OFF = "final-off"
    REMOVED = "removed"
    RENAMED = "renamed"
    MERGED = "merged"
    FREED = "freed"
    HIDDEN = "hidden"


class Note(NamedTuple):
    told: Told
    #: The name that the host has given, which outlasts the night, for a phone that is asleep.
    name: Name | None = None


@dataclass(frozen=True, slots=True)
class LatestDeal:
    id: str = ""
    #: Who was dealt to at each place, whatever has become of the place since.
    guests: Mapping[int, int | None] = field(default_factory=dict)
    winner: int | None = None
    #: The winner's seat in the game, while they are a stranger who has yet to be asked their name.
    unnamed: int | None = None


@dataclass(frozen=True)
class Seating:
    """Places count from 1, and guests go by their ids. What cannot be done raises `UserError`, for whoever asked."""

    places: Mapping[int, Place]
    guests: Mapping[int, Guest] = field(default_factory=dict)
    queue: tuple[int, ...] = ()
    final: tuple[int, ...] = ()
    #: The latest.
    deal: LatestDeal = field(default_factory=LatestDeal)
    #: Rounds of calls since then.
    calls: int = 0
    #: By phone, until it next asks for something.
    notes: Mapping[str, Note] = field(default_factory=dict)
    #: None leaves it to the settings.
    muted: bool | None = None
    #: Restored on a Pi with no clock, so these may be last week's guests.
    in_doubt: bool = False
    last_id: int = 0

    @staticmethod
    def empty(places: int) -> "Seating":
        return Seating(dict.fromkeys(range(1, places + 1), Place()))

    # Questions

    def at(self, *states: PlaceState) -> list[int]:
        return [number for number, place in self.places.items() if place.state in states]

    def named(self, name: str) -> Guest | None:
        return self._by_name.get(person(name))

    def with_phone(self, phone: str) -> Guest | None:
        return self._by_phone.get(phone)

    def place_of(self, guest: int) -> int | None:
        return next((number for number, place in self.places.items() if place.guest == guest), None)

    def claim_of(self, guest: int) -> int | None:
        return next((n for n, place in self.places.items() if place.claim and place.claim.guest == guest), None)

    def names(self, guests: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.guests[guest].name for guest in guests)

    def shown_at(self, number: int) -> str | None:
        """The name of whoever has the place, or is asking for it."""
        place = self.places[number]
        guest = self.guests.get(place.claim.guest if place.claim else place.guest or 0)
        return guest.name if guest and not guest.hidden else None

    @cached_property
    def waiting(self) -> tuple[int, ...]:
        """The queue, without those who are in for the next deal."""
        ready = {self.places[number].guest for number in self.at(READY)}
        return tuple(guest for guest in self.queue if guest not in ready)

    @property
    def is_wanted(self) -> bool:
        """Someone is waiting for a game. Last week's queue is not."""
        return bool(self.at(READY) or (not self.in_doubt and (self.queue or self.final)))

    @property
    def has_room_for_final(self) -> bool:
        """If not, those who are in already play first."""
        others = [number for number in self.at(READY) if self.places[number].guest not in self.final]
        return not self.in_doubt and 0 < len(self.final) <= len(self.places) - len(others)

    def can_claim(self, guest: int, number: int) -> bool:
        place, own = self.places.get(number), self.place_of(guest)
        if own and self.places[own].state in (CALLED, PLAYING):
            return own == number and self.places[own].state is CALLED
        if place is None or (place.claim and place.claim.guest != guest):
            return False
        if self._is_asked_who_won(number):
            return guest not in self.deal.guests.values()
        free = sum(not self.places[each].claim for each in self.at(EMPTY))
        is_next = bool(self.claim_of(guest)) or free > self._ahead_of(guest)
        return place.state is EMPTY and is_next and not self._holds_up_final(number, guest)

    def can_seat_at(self, number: int) -> bool:
        return number in self.at(EMPTY, READY) and not self.places[number].guest

    # From a phone

    def sign_in(self, phone: str, typed: str) -> "Seating":
        """A phone that changes its name is a new guest, and gives up its place or its turn."""
        name, old = guest_name(typed), self.with_phone(phone)
        if (new := self.named(name)) and new.hidden:
            raise UserError("The host has put that name away. Choose another.")
        if new and new.phone not in (None, phone):
            raise UserError(f"{name} is on another phone. Add an initial, or ask the host to free the name.")
        if not old and len(self._by_phone) >= MOST_PHONES:
            raise UserError(f"This party has {MOST_PHONES} phones already. You can still play with the pads.")
        seating = self._withdraw(old.id)._with_guest(replace(old, phone=None)) if old and old != new else self
        seating, guest = seating._enter(name)
        return seating._with_guest(replace(seating.guests[guest], phone=phone))

    def claim(self, guest: int, number: int, now_ns: int) -> "Seating":
        if not self.can_claim(guest, number):
            raise UserError("That place is taken just now. Choose another, or join the queue.")
        seating = self.drop_claim(guest)
        return seating._with_place(number, replace(self.places[number], claim=PhoneClaim(guest, now_ns + CLAIM_NS)))

    def join_queue(self, name: str) -> "Seating":
        """The host can do this too, for a guest with no phone."""
        seating, guest = self._enter(name)
        if guest not in self.queue:
            if (own := self.place_of(guest)) and not self.places[own].leaving:
                raise UserError(f"{name} has a place already.")
            if len(self.queue) >= MOST_QUEUED:
                raise UserError(f"The queue is full, with {MOST_QUEUED} guests. Try again after the next game.")
            seating = replace(seating, queue=(*self.queue, guest))
        return seating

    def leave(self, guest: int) -> "Seating":
        """Getting up after a game is not giving up the final."""
        own = self.place_of(guest)
        stays_in_final = own in self.at(PLAYING, HELD)
        return self._withdraw(guest, stays_in_final)

    def drop_claim(self, guest: int) -> "Seating":
        number = self.claim_of(guest)
        return self._with_place(number, replace(self.places[number], claim=None)) if number else self

    def heard_from(self, phone: str) -> "Seating":
        """It has seen its note, and its guest is surely here tonight."""
        seating = replace(self, notes={each: note for each, note in self.notes.items() if each != phone})
        guest = self.with_phone(phone)
        return seating._with_guest(replace(guest, in_doubt=False)) if guest and guest.in_doubt else seating

    # From the host

    def seat(self, name: str, number: int) -> "Seating":
        """At an Empty place, or at one where a stranger has slapped."""
        seating, guest = self._enter(name)
        if self.place_of(guest) in self.at(PLAYING):
            raise UserError(f"{name} is playing just now.")
        if not self.can_seat_at(number):
            raise UserError("That place is taken just now. Choose another, or use the queue.")
        return seating._sit(guest, number)

    def remove(self, guest: int) -> "Seating":
        return self._withdraw(guest)._tell([guest], Told.REMOVED)

    def move(self, name: str, index: int) -> "Seating":
        """To `index` among those who are `waiting`, from 0."""
        if (guest := self.named(name)) is None or guest.id not in self.waiting:
            raise UserError(f"{name} is no longer in the queue.")
        waiting = [each for each in self.waiting if each != guest.id]
        waiting.insert(index, guest.id)
        return replace(self, queue=(*(each for each in self.queue if each not in waiting), *waiting))

    def free(self, guest: int) -> "Seating":
        """Another phone can take the name, and with it any place or turn."""
        return self.drop_claim(guest)._tell([guest], Told.FREED)._with_guest(replace(self.guests[guest], phone=None))

    def hide(self, hidden: Collection[str]) -> "Seating":
        """Exactly those whose `person` is among these."""
        seating = self
        for guest in self.guests.values():
            if (hide := person(guest.name) in hidden) != guest.hidden:
                seating = seating._withdraw(guest.id)._tell([guest.id], Told.HIDDEN) if hide else seating
                seating = seating._with_guest(replace(guest, hidden=hide, phone=None))
        return seating

    def rename(self, old: str, new: str) -> "Seating":
        """If `new` is a guest already, the two become one, with the better place and the earlier turn."""
        notes = {
            phone: note._replace(name=new) if person(note.name or "") == person(old) else note
            for phone, note in self.notes.items()
        }
        seating, guest, other = replace(self, notes=notes), self.named(old), self.named(new)
        if guest is None:
            return seating
        if other is None or other is guest:
            return seating._with_guest(replace(guest, name=new))._tell([guest.id], Told.RENAMED, new)
        if {guest.id, other.id} <= {self.places[number].guest for number in self.at(PLAYING)}:
            raise UserError(f"{guest.name} and {other.name} are playing each other. Merge them after the game.")
        return seating._merge(guest, other)

    def set_final(self, names: Iterable[str]) -> "Seating":
        """With no names, there is none. Whoever has been called from the queue keeps their turn."""
        seating, final = self, []
        for name in names:
            seating, guest = seating._enter(name)
            final.append(guest)
        return seating._set_final(final) if final or self.final else self

    def clear_table(self) -> "Seating":
        """Whoever is in the queue or the final will be called again."""
        booked = {self.places[number].guest for number in self.at(READY)} - {*self.queue, *self.final}
        return self.dropped()._all(On.LEAVE)._tell(booked, Told.REMOVED)

    def keep_night(self) -> "Seating":
        return replace(self, guests={key: replace(g, in_doubt=False) for key, g in self.guests.items()}, in_doubt=False)

    def new_night(self) -> "Seating":
        """Those at the table, or on their way to it, are tonight's already."""
        seating = replace(self, queue=(), final=(), calls=0)._all(On.CALL_ENDS)
        for guest in self.guests.values():
            if guest.in_doubt or not (seating.place_of(guest.id) or seating.claim_of(guest.id)):
                # Last week's guest did not make the slap that took their place.
                if (own := seating.place_of(guest.id)) and seating.places[own].state is READY:
                    seating = seating._with_place(own, Place(READY))
                seating = seating._withdraw(guest.id)._with_guest(replace(guest, phone=None))
        lasting = {phone: note for phone, note in self.notes.items() if note.name or not self.with_phone(phone)}
        deal = replace(self.deal, unnamed=None) if self.in_doubt else self.deal
        return replace(seating, notes=lasting, deal=deal).keep_night()

    # From the table

    def slap(self, number: int, has_read_call: bool = False) -> "Seating":
        """It changes nothing at a place that is kept for someone else."""
        place = self.places[number]
        guest = place.claim.guest if place.claim and place.state is EMPTY else place.guest
        if place.state is CALLED:
            # Whoever gave way may still be slapping for a rematch. A phone says whose slap it is, or else the screen.
            needs_no_phone = guest in self.final or not self.guests[guest or 0].phone
            is_theirs = place.claim or guest == self.deal.guests.get(number) or (needs_no_phone and has_read_call)
            return self._on(On.SLAP, [number]) if is_theirs else self
        if place.state not in (EMPTY, HELD) or self._holds_up_final(number, guest):
            return self
        return self._sit(guest, number) if guest else self._on(On.SLAP, [number])

    def call(self, labels: Sequence[str] = ()) -> "Seating":
        """Keep places for the finalists, or else for the head of the queue. `labels` are the places' own names."""
        if self.in_doubt:
            return self
        if self.final:
            return self._call_final(labels) if self.has_room_for_final else self
        callable_ = [guest for guest in self.queue if not self.place_of(guest)] if self.calls < MOST_CALLS else []
        # Losers give way, the longest there first, until half of the table is new. The rest is for those with no phone.
        theirs = [n for n, place in self.places.items() if place.guest in self.queue and place.state is not HELD]
        empty = [n for n in self.at(EMPTY) if not (claim := self.places[n].claim) or claim.guest in callable_]
        needed = min(len(callable_), (len(self.places) + 1) // 2 - len(theirs)) - len(empty)
        losers = [number for number in self._may_give_way() if number != self.deal.winner or len(self.places) == 1]
        losers = losers[: max(0, needed)]
        return self._give_way(losers)._call(callable_, [*empty, *losers])

    def calls_over(self) -> "Seating":
        """Whoever has not come is out of the final, or else loses their turn."""
        absent = [guest for number in self.at(CALLED) if (guest := self.places[number].guest)]
        seating = self._all(On.CALL_ENDS)
        if not self.final:
            queue = tuple(guest for guest in self.queue if guest not in absent)
            seating = replace(seating, queue=queue, calls=self.calls + 1)
        elif absent:
            seating = replace(seating._set_final([g for g in self.final if g not in absent]), calls=MOST_CALLS)
        return seating._tell(absent, Told.MISSED_CALL)

    def offer_over(self) -> "Seating":
        return replace(self._all(On.OFFER_ENDS), deal=replace(self.deal, unnamed=None))

    def nobody_came(self) -> "Seating":
        """The table is idle, so the calls can begin again."""
        return replace(self.offer_over(), calls=0, deal=LatestDeal(self.deal.id))

    def dealt(self, game_id: str, names: Mapping[int, str | None]) -> "Seating":
        """To these places. The names, or None for strangers, decide only if a page or a record made the line-up."""
        seating = self.result()._all(On.CALL_ENDS)
        for number, name in names.items():
            if name:
                seating, guest = seating._enter(name, even_hidden=True)
                seating = seating._sit(guest, number)
            elif seating.places[number].guest:
                seating = seating._on(On.LEAVE, [number])
        seating = seating._on(On.SLAP, names)._on(On.DEAL, names).offer_over()
        guests = {number: seating.places[number].guest for number in names}
        for guest in filter(None, guests.values()):
            seating = seating.drop_claim(guest)
        queue = tuple(guest for guest in seating.queue if guest not in guests.values())
        phones = {seating.guests[guest].phone for guest in guests.values() if guest}
        notes = {phone: note for phone, note in seating.notes.items() if phone not in phones}
        notes |= {p: Note(Told.RENAMED, note.name) for p, note in seating.notes.items() if p in phones and note.name}
        return replace(seating, queue=queue, deal=LatestDeal(game_id, guests), calls=0, notes=notes)

    def final_begins(self) -> "Seating":
        return replace(self, final=())

    def result(self, winner: int | None = None, unnamed: int | None = None) -> "Seating":
        if not self.at(PLAYING):
            return self
        return replace(self._all(On.RESULT), deal=replace(self.deal, winner=winner, unnamed=unnamed))

    def dropped(self) -> "Seating":
        return self._all(On.DROP).offer_over()

    def bookings_lapse(self, but: Collection[int] = ()) -> "Seating":
        """A guest with a name is called instead, ahead of the queue. The wait so far counts as a round of calls."""
        lapsed = [number for number in self.at(READY) if number not in but]
        guests = [guest for number in lapsed if (guest := self.places[number].guest)]
        return replace(self._on(On.BOOKING_LAPSES, lapsed), queue=(*dict.fromkeys((*guests, *self.queue)),), calls=1)

    def name_winner(self, name: str | None) -> "Seating":
        """They play on under that name, unless they have a place or a turn already."""
        number, seating = self.deal.winner or 0, replace(self, deal=replace(self.deal, unnamed=None))
        if is_theirs := self._is_asked_who_won(number):
            seating = seating._with_place(number, replace(self.places[number], claim=None))
        if not name:
            return seating
        seating, guest = seating._enter(name)
        if is_theirs and not self.place_of(guest) and guest not in self.queue:
            seating = seating._with_place(number, replace(seating.places[number], guest=guest))
        return replace(seating, deal=replace(seating.deal, guests={**self.deal.guests, number: guest}))

    def at_time(self, now_ns: int) -> "Seating":
        """A claim runs out, unless it answers a call, which has a clock of its own."""
        seating = self
        for place in self.places.values():
            if place.claim and place.claim.until_ns <= now_ns and place.state is not CALLED:
                seating = seating.drop_claim(place.claim.guest)._tell([place.claim.guest], Told.NO_SLAP)
        return seating

    def restarted(self, places: int, now_ns: int, in_doubt: bool) -> "Seating":
        """As read from the disk, at a table that may have been rewired. In doubt, it takes a slap to be in again."""
        kept = {number: self.places.get(number, Place()) for number in range(1, places + 1)}
        for number, place in kept.items():
            place = replace(place, claim=place.claim and PhoneClaim(place.claim.guest, now_ns + CLAIM_NS))
            if in_doubt:
                place = replace(place.after(On.CALL_ENDS), claim=None)
                place = replace(place, state=HELD) if place.state is READY else place
            kept[number] = place
        guests = {key: replace(guest, in_doubt=in_doubt) for key, guest in self.guests.items()}
        final = self.final[:places] if places > 1 else ()
        deal = self.deal if self.deal.guests.keys() <= kept.keys() else LatestDeal()
        doubt = in_doubt and bool(guests)
        return replace(self, places=kept, guests=guests, final=final, deal=deal, in_doubt=doubt)

    def tidied(self) -> "Seating":
        """Without the guests who have no phone and no part in anything."""
        here = self.mentioned
        guests = {key: guest for key, guest in self.guests.items() if guest.phone or key in here}
        return self if len(guests) == len(self.guests) else replace(self, guests=guests)

    @property
    def mentioned(self) -> set[int]:
        at_places = (each for p in self.places.values() for each in (p.guest, p.claim and p.claim.guest))
        return {*filter(None, (*at_places, *self.deal.guests.values(), *self.queue, *self.final))}

    # Steps that the events share

    @cached_property
    def _by_name(self) -> dict[str, Guest]:
        return {person(guest.name): guest for guest in self.guests.values()}

    @cached_property
    def _by_phone(self) -> dict[str, Guest]:
        return {guest.phone: guest for guest in self.guests.values() if guest.phone}

    def _ahead_of(self, guest: int) -> int:
        """How many in the queue have a better right to an Empty place."""
        if self.in_doubt or self.calls >= MOST_CALLS:
            return 0
        ahead = self.queue[: self.queue.index(guest)] if guest in self.queue else self.queue
        placed = {each for p in self.places.values() for each in (p.guest, p.claim and p.claim.guest)}
        return len(set(ahead) - placed)

    def _holds_up_final(self, number: int, guest: int | None) -> bool:
        return self.has_room_for_final and not self._with_place(number, Place(READY, guest)).has_room_for_final

    def _is_asked_who_won(self, number: int) -> bool:
        return bool(self.deal.unnamed) and number == self.deal.winner and self.places[number].state is HELD

    def _may_give_way(self) -> list[int]:
        held = [number for number in self.at(HELD) if not self._is_asked_who_won(number)]
        return sorted(held, key=lambda number: -self.places[number].games_in_a_row)

    def _give_way(self, numbers: Collection[int]) -> "Seating":
        return self._on(On.OFFER_ENDS, numbers)._tell([self.places[n].guest for n in numbers], Told.GAVE_WAY)

    def _call(self, guests: Iterable[int], numbers: Collection[int]) -> "Seating":
        """In order, as far as the places go. Whoever has claimed one of them is called to that."""
        seating, guests = self, list(guests)
        chosen = {number: guest for guest in guests if (number := self.claim_of(guest) or 0) in numbers}
        others = [guest for guest in guests if guest not in chosen.values()]
        chosen |= dict(zip([number for number in numbers if number not in chosen], others, strict=False))
        for number, guest in chosen.items():
            if self.claim_of(guest) != number:
                seating = seating.drop_claim(guest)._with_place(number, Place())
            seating = seating._on(On.CALL, [number], guest)
        return seating

    def _call_final(self, labels: Sequence[str]) -> "Seating":
        """Finalists who have just played keep their places. Other players give way, as far as there is need."""
        seating = self
        for number in self.at(HELD):
            if (guest := self.places[number].guest) in self.final:
                seating = seating._on(On.OFFER_ENDS, [number]).drop_claim(guest)._on(On.CALL, [number], guest)
        for number, own in enumerate(map(self.named, labels), 1):
            if own and own.id in self.final and not seating.place_of(own.id) and number in seating.at(EMPTY):
                seating = seating._call([own.id], [number])
        absent = [guest for guest in self.final if not seating.place_of(guest)]
        empty = sorted(seating.at(EMPTY), key=lambda number: bool(self.places[number].claim))[: len(absent)]
        needed = seating._may_give_way()[: len(absent) - len(empty)]
        return seating._give_way(needed)._call(absent, [*empty, *needed])

    def _set_final(self, final: Collection[int]) -> "Seating":
        final = (*dict.fromkeys(final),) if len(set(final)) > 1 else ()
        cancelled = [n for n in self.at(CALLED) if self.places[n].guest not in final]
        seating = self._on(On.CALL_ENDS, cancelled) if final or self.final else self
        return replace(seating, final=final)._tell([] if final else self.final, Told.FINAL_OFF)

    def _sit(self, guest: int, number: int) -> "Seating":
        """From any other place that they had."""
        own, seating = self.place_of(guest), self.drop_claim(guest)
        if own != number:
            seating = seating._on(On.LEAVE, [own] if own else [])._with_place(number, Place())
        return seating._on(On.SLAP, [number], guest)

    def _withdraw(self, guest: int, stays_in_final: bool = False) -> "Seating":
        own = self.place_of(guest)
        seating = self.drop_claim(guest)._on(On.LEAVE, [own] if own else [])
        seating = replace(seating, queue=tuple(each for each in self.queue if each != guest))
        return seating if stays_in_final else seating._set_final([each for each in self.final if each != guest])

    def _merge(self, guest: Guest, into: Guest) -> "Seating":
        def same(each: int) -> int:
            return into.id if each == guest.id else each

        order = (HELD, CALLED, READY, PLAYING)
        both = [number for each in (guest, into) if (number := self.place_of(each.id))]
        both.sort(key=lambda number: order.index(self.places[number].state))
        seating = self.drop_claim(guest.id)._on(On.LEAVE, both[:-1])
        for number in both[-1:]:
            seating = seating.drop_claim(into.id)
            seating = seating._with_place(number, replace(seating.places[number], guest=into.id))
        seating = seating._set_final([*map(same, self.final)])
        seating = seating._tell([guest.id], Told.MERGED if into.phone else Told.RENAMED, into.name)
        guests = {**self.guests, into.id: replace(into, phone=into.phone or guest.phone, hidden=False)}
        del guests[guest.id]
        dealt = {number: each and same(each) for number, each in self.deal.guests.items()}
        queue = (*dict.fromkeys(map(same, self.queue)),)
        seating = replace(seating, guests=guests, queue=queue, deal=replace(self.deal, guests=dealt))
        return seating.hide({person(each.name) for each in self.guests.values() if each.hidden})

    def _enter(self, name: str, even_hidden: bool = False) -> tuple["Seating", int]:
        if guest := self.named(name):
            if guest.hidden and not even_hidden:
                raise UserError(f"{guest.name} is hidden. Show the name again first.")
            return (self._with_guest(replace(guest, in_doubt=False)) if guest.in_doubt else self), guest.id
        return replace(self._with_guest(Guest(self.last_id + 1, name)), last_id=self.last_id + 1), self.last_id + 1

    def _tell(self, guests: Iterable[int | None], told: Told, name: str | None = None) -> "Seating":
        notes = dict(self.notes)
        for phone in filter(None, (self.guests[guest].phone for guest in guests if guest)):
            earlier = notes.pop(phone, Note(told)).name
            notes[phone] = Note(told, None if told in (Told.FREED, Told.HIDDEN) else name or earlier)
        return self if notes == self.notes else replace(self, notes=dict([*notes.items()][-2 * MOST_PHONES :]))

    def _on(self, event: On, numbers: Iterable[int], guest: int | None = None) -> "Seating":
        changed = {number: self.places[number].after(event, guest) for number in numbers}
        return replace(self, places={**self.places, **changed})

    def _all(self, event: On) -> "Seating":
        return self._on(event, self.places)

    def _with_place(self, number: int, place: Place) -> "Seating":
        return replace(self, places={**self.places, number: place})

    def _with_guest(self, guest: Guest) -> "Seating":
        return replace(self, guests={**self.guests, guest.id: guest})
