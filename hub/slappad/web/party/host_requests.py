"""What the host sees of the party, what they may ask for, and the doing of it."""

from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, Literal

from pydantic import Field

from slappad.errors import UserError
from slappad.names import guest_name, person
from slappad.outputs import HubControls
from slappad.schema import Model, Name
from slappad.seating.places import CALLED
from slappad.table.commands import Action
from slappad.table.directors.kiosk import Kiosk
from slappad.web.audience import one_key
from slappad.web.party import Party

HostAction = Literal["quit", "skip", "mute", "unmute", "final", "no-final", "new-night", "keep-night", "shut-down"]
#: How to wait for the scores' worker.
Wait = Callable[[Future[Any]], Awaitable[Any]]


class QueueMove(Model):
    name: Name
    index: int = Field(ge=0, le=1000)


class GuestAt(Model):
    name: Name
    place: int


class NameChange(Model):
    old: Name
    new: str


class HostRequest(Model):
    """One message from the host's page. It has one of these keys."""

    action: HostAction | None = None
    queue: Name | None = None
    seat: GuestAt | None = None
    finalists: tuple[Name, ...] | None = None
    move: QueueMove | None = None
    remove: Name | None = None
    free: Name | None = None
    rename: NameChange | None = None
    merge: NameChange | None = None
    hide: Name | None = None
    unhide: Name | None = None

    @staticmethod
    def read(text: str) -> "HostRequest":
        return one_key(text, HostRequest, '{"action": "mute"}')


def host_view(party: Party) -> dict[str, object]:
    """The message `party`, but for its `notice` and `addresses`."""
    kiosk, seating, labels = party.kiosk, party.kiosk.seating, party.kiosk.settings.names
    game = None
    if live_game := kiosk.live_game:
        players = [player.name for player in kiosk.as_named(live_game.players)]
        game = {"id": seating.deal.id, "title": live_game.header.kind.TITLE, "players": players}
    called = {seating.places[number].guest: labels[number - 1] for number in seating.at(CALLED)}
    staying = {n: place for n, place in seating.places.items() if place.state is not CALLED and not place.leaving}
    contenders, final_size = kiosk.contenders()
    return {
        "game": game,
        "muted": kiosk.speaker.muted,
        "queue": [{"name": seating.guests[guest].name, "called": called.get(guest)} for guest in seating.waiting],
        "seated": [
            {"name": seating.guests[place.guest].name, "place": labels[number - 1]}
            for number, place in staying.items()
            if place.guest
        ],
        "places": labels,
        "open": [number for number in seating.places if seating.can_seat_at(number)],
        "finalists": seating.names(seating.final),
        "contenders": [{"name": row.name, "wins": row.wins, "rank": row.rank} for row in contenders],
        "final_size": final_size,
        "in_doubt": seating.in_doubt or kiosk.scores.night_in_doubt,
        "can_shut_down": party.can_shut_down,
    }


async def obey_host(hub: HubControls, party: Party, request: HostRequest, wait: Wait) -> str | None:
    """Returns words for what was done, where the page would not show it. Raises `UserError`."""
    kiosk, seating = party.kiosk, party.kiosk.seating
    kiosk.keep_awake()
    if request.action:
        return await _act(hub, party, request.action)
    if change := request.rename or request.merge:
        return await _rename(party, change, request.merge is not None, wait)
    if name := request.hide or request.unhide:
        # The seating follows the scores.
        await wait(party.scores.hide(name, request.hide is not None))
        kiosk.advance()
        return f"{name} is {'hidden' if request.hide else 'shown again'}."
    if request.queue:
        kiosk.seating = seating.join_queue(_shown(kiosk, request.queue))
    elif request.seat:
        kiosk.seating = seating.seat(_shown(kiosk, request.seat.name), request.seat.place)
    elif request.finalists is not None:
        kiosk.call_final([_shown(kiosk, name) for name in request.finalists])
    elif request.move:
        kiosk.seating = seating.move(request.move.name, request.move.index)
    elif request.remove and (guest := seating.named(request.remove)):
        kiosk.seating = seating.remove(guest.id)
    elif request.free:
        kiosk.seating = seating.free(guest.id) if (guest := seating.named(request.free)) else seating
        return f"{request.free} is free for another phone."
    return None


def _shown(kiosk: Kiosk, typed: str) -> str:
    """A name that the table may show, spelt as it is tonight."""
    if person(typed) in kiosk.scores.hidden:
        raise UserError(f"{typed} is hidden. Show the name again first.")
    return kiosk.names().get(person(typed)) or guest_name(typed)


async def _act(hub: HubControls, party: Party, action: HostAction) -> str | None:
    kiosk = party.kiosk
    match action:
        case "quit" | "skip" | "mute" | "unmute":
            hub.command(Action(action))
        case "final":
            kiosk.call_final()
        case "no-final":
            kiosk.seating = kiosk.seating.set_final(())
        case "keep-night":
            kiosk.keep_night()
        case "new-night":
            kiosk.new_night()
            return "A new night has begun."
        case "shut-down":
            await party.shut_down()
    return None


async def _rename(party: Party, change: NameChange, may_merge: bool, wait: Wait) -> str:
    kiosk, scored = party.kiosk, await wait(party.scores.names())
    known = kiosk.names() | {person(each.name): each.name for each in scored}
    if person(change.old) not in known:
        raise UserError(f"Nobody is called {change.old} any more.")
    other = known.get(person(change.new)) if person(change.new) != person(change.old) else None
    if other and not may_merge:
        raise UserError(f"{other} is somebody already. To merge the two, choose that name from the list.")
    # Both change in one instant, so a game is either under way for the scores, or dealt under the new name.
    kiosk.seating = kiosk.seating.rename(change.old, new := other or guest_name(change.new))
    await wait(party.scores.rename(change.old, new, filter(None, [kiosk.seating.deal.id])))
    return f"{change.old} is now {new}."
