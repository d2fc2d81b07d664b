"""What loads once the panel has given a sign of life: the table, records, scores, microphone and watchdog."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, closing
from contextvars import copy_context
from functools import partial
from time import monotonic_ns
from typing import TYPE_CHECKING

from slappad.app import Relay, RunOptions
from slappad.app.loop import HubLoop
from slappad.app.party import PartyKeeper
from slappad.appliance import power
from slappad.appliance.notify import Notifier
from slappad.appliance.signs import Signs
from slappad.config import Settings, data_folder
from slappad.deprecated import old_keywords
from slappad.microphone import Microphone
from slappad.pads.source import Source
from slappad.pads.watch import PadsChanged, PadWatch
from slappad.plugins import GAMES
from slappad.records.folder import RecordFolder
from slappad.records.keeper import RecordKeeper
from slappad.records.recovery import recover
from slappad.records.story import latest_story
from slappad.scores.keeper import ScoreKeeper
from slappad.supervisor import OnFailure, Part, current_supervisor, start_task
from slappad.table.core import TableCore
from slappad.table.directors.base import Director
from slappad.table.directors.kiosk import Kiosk
from slappad.table.equipment import Clock, Equipment, NoScreen
from slappad.table.guard import GameFailed
from slappad.table.news import Listener
from slappad.table.scene import Wifi
from slappad.table.stages.base import Stage
from slappad.units import SECOND

if TYPE_CHECKING:
    from slappad.web.server import Web

#: By then a race has its verdict, and the panel has that.
_AFTER_RACE_S = 0.04
HOUSEKEEPING = Part("Housekeeping", OnFailure.RESTART)
SHUTTING_DOWN = Part("Shutting down", OnFailure.SKIP, "Cannot shut down")


@old_keywords(plan="options", driver="hub_loop")
def open_table(options: RunOptions, source: Source, hub_loop: HubLoop, parts: AsyncExitStack) -> TableCore:
    settings, kiosk, folder = options.settings, options.lineup is None, data_folder(options.settings)
    scores, announcers = _open_scores(settings, hub_loop, parts)
    record_folder = RecordFolder(folder, round(settings.store.records_mb * 1_000_000))
    interrupted = recover(record_folder, scores, settings, kiosk)
    soon = partial(_between_races, hub_loop)
    records = RecordKeeper(record_folder, scores, partial(hub_loop.disk_fault, "records"), kiosk, soon=soon)
    records.open()
    parts.callback(records.close)
    hub_loop.tell_story = partial(latest_story, records)
    clock = Clock(monotonic_ns())
    equipment = Equipment(settings.tv, "software" if source.software_stamps else "pin", _without_a_screen(options))
    if kiosk:
        director: Director = _open_kiosk(
            Kiosk(settings, records, clock, equipment, options.seed), options, scores, hub_loop, parts
        )
    else:
        director = Director(settings, records, clock, equipment, options.seed, options.lineup)
    # Whatever else is to hear of the games joins here. It closes after `drop_game`, and so hears the last one end.
    director.listeners += (*options.listeners, *announcers)
    first: Iterable[Stage] = ()
    if interrupted:
        records.carry_on(interrupted)
        scores.resume(interrupted.match.header)
        first = director.carry_on(interrupted.match, interrupted.history)
    if not kiosk:
        # A kiosk that is stopped leaves its game open, to carry on with at the next start.
        parts.callback(director.drop_game)
    table = TableCore(director, first, _log_failure)
    if kiosk and power.can_shut_down():
        # A hit may come from a library's own thread, which knows no supervisor.
        table.shut_down = partial(copy_context().run, start_task, SHUTTING_DOWN, power.shut_down)
    return table


def _between_races(hub_loop: HubLoop, call: Callable[[], object]) -> None:
    """Soon, but put off once more for a race that has begun since. A chattering pad cannot put it off for good."""
    later = partial(asyncio.get_running_loop().call_later, _AFTER_RACE_S)
    later(lambda: later(call) if hub_loop.is_about_to_turn() else call())


def _log_failure(failure: GameFailed) -> None:
    logging.getLogger("slappad").error("%s It is set aside, with no score.", failure, exc_info=failure.raised)


def _open_kiosk(
    kiosk: Kiosk, options: RunOptions, scores: ScoreKeeper, hub_loop: HubLoop, parts: AsyncExitStack
) -> Director:
    kiosk.scorebook = scores
    keeper = PartyKeeper(
        kiosk, scores, hub_loop, asyncio.get_running_loop(), data_folder(options.settings), options.web
    )
    parts.callback(keeper.close)
    kiosk.watchers.append(hub_loop.wake)
    if options.web:
        hub_loop.party, kiosk.new_pin = keeper.party, keeper.party.keys.panel_pin
    return kiosk


def _open_scores(settings: Settings, hub_loop: HubLoop, parts: AsyncExitStack) -> tuple[ScoreKeeper, list[Listener]]:
    """With a broker, the scores are shared, and there is a listener that tells it of each game."""
    arguments = data_folder(settings), hub_loop.new_scores, partial(hub_loop.disk_fault, "scores")
    scores: ScoreKeeper
    announcers: list[Listener] = []
    if settings.mqtt.broker:
        from slappad.mqtt.announcer import Announcer
        from slappad.mqtt.sharing import SharedKeeper

        scores = parts.enter_context(closing(SharedKeeper(settings.mqtt, *arguments)))
        announcers.append(parts.enter_context(closing(Relay(Announcer(scores.connection).hear))))
    else:
        scores = parts.enter_context(closing(ScoreKeeper(*arguments)))
    scores.open()
    return scores, announcers


def _without_a_screen(options: RunOptions) -> NoScreen | None:
    if options.settings.display.driver != "none":
        return NoScreen.PANEL_UNPLUGGED
    return NoScreen.PAGE_HIDDEN if options.settings.pads.simulated and options.web else None


class Housekeeping:
    """Once a second: shows which parts have failed, feeds the watchdog, and minds the devices and TV address."""

    @old_keywords(driver="hub_loop")
    def __init__(
        self,
        table: TableCore,
        hub_loop: HubLoop,
        web: "Web | None",
        tell_systemd: bool = True,
        watch: PadWatch | None = None,
    ) -> None:
        self._watch = watch
        self._table = table
        self._hub_loop = hub_loop
        self._web = web
        self._signs = Signs(table.settings)
        self._notifier = Notifier(enabled=tell_systemd)
        self._microphone: Microphone | None = None
        self._supervisor = current_supervisor()
        self._task: asyncio.Task[None] | None = None

    def open(self) -> None:
        self._notifier.ready()
        self._round()
        self._task = start_task(HOUSEKEEPING, self._go_round)

    def close(self) -> None:
        if not isinstance(self._hub_loop.error, PadsChanged):
            self._notifier.stopping()
        if self._task:
            self._task.cancel()
        if self._microphone:
            self._microphone.close()

    async def _go_round(self) -> None:
        while True:
            await asyncio.sleep(min(SECOND, self._notifier.interval_ns or SECOND) / SECOND)
            if self._hub_loop.is_about_to_turn():
                await asyncio.sleep(_AFTER_RACE_S)
            self._round()

    def _round(self) -> None:
        self._mind_microphone()
        self._mind_pads()
        director = self._table.director
        director.signs = self._signs.current(bool(director.live_game))
        if self._web:
            self._web.wifi = next((sign for sign in director.signs if isinstance(sign, Wifi)), None)
        invite = self._web.invite if self._web else None
        director.tv_url = invite.url if invite else None
        for part, notice in self._supervisor.notices.items():
            self._table.notify(part, notice)
        # The watchdog is fed only by a loop that can still judge.
        self._hub_loop.turn()
        if self._supervisor.needed_parts_live:
            self._notifier.feed()

    def _mind_pads(self) -> None:
        table = self._table
        if self._watch and self._watch.has_changed(
            monotonic_ns(), table.equipment.outage, bool(table.director.live_game)
        ):
            self._hub_loop.fail(PadsChanged())

    def _mind_microphone(self) -> None:
        table, settings, live_game = self._table, self._table.settings, self._table.director.live_game
        rules = [live_game.game.rules] if live_game else [settings.rules(game) for game in GAMES]
        wanted = any(each.wants_shouts for each in rules)
        fault = self._hub_loop.microphone_fault
        table.notify("microphone", fault.notice if fault and wanted else None)
        if wanted and self._microphone is None:
            self._microphone = Microphone(
                settings.sound.microphone, self._hub_loop.shout, self._hub_loop.microphone_report
            )
            self._microphone.open()
