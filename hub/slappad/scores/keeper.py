"""Keeps the scores on a thread of its own, because an SD card can stall for seconds."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path
from secrets import token_hex
from typing import TypeVar

from slappad.errors import UserError
from slappad.names import guest_name, person
from slappad.scores.answers import KnownName, OwnResults, as_csv
from slappad.scores.file import ScoresError, ScoresFault, ScoresFile, storable_name
from slappad.scores.night import Moment
from slappad.scores.tables import Edit, ScoreTables
from slappad.supervisor import OnFailure, Part, Worker, current_supervisor
from slappad.table.header import Header
from slappad.table.news import GameResult
from slappad.table.scene import Scores

#: How often a fault is tried again, and the clock looked at.
RETRY_S = 15.0
#: Questions and edits by hand that wait for the worker.
MOST_WAITING = 200
_CLOSE_WAIT_S = 10
_KEEPING = Part("Keeping the scores", OnFailure.RESTART, notice="Cannot save scores")
_LISTENER = Part("A listener to the scores", OnFailure.SKIP)

_Answer = TypeVar("_Answer")


class ScoreKeeper:
    """Every callback comes from the worker: `on_scores` first with what is stored, then each on a change.

    Calls return at once, and take effect in order. On an event loop, `await asyncio.wrap_future(answer)`: it may raise
    a `UserError`. An edit is answered once `on_scores` has had it. On a failing disk, it then waits with the games.
    """

    def __init__(
        self,
        folder: Path,
        on_scores: Callable[[Scores], None],
        on_fault: Callable[[str | None], None],
        *,
        clock: Callable[[], Moment] = Moment.now,
        retry_s: float = RETRY_S,
    ) -> None:
        self._file = ScoresFile(folder)
        self._on_scores = on_scores
        self._on_fault = on_fault
        self._clock = clock
        self._retry_s = retry_s
        self._scores: Scores | None = None
        self._fault: ScoresFault | None = None
        self._worker = Worker(_KEEPING, idle=self._settle, last=lambda: self._settle(is_last=True))
        self._worker.put(self._settle)

    def open(self) -> None:
        self._worker.start()

    def close(self) -> None:
        """Makes a last try at whatever is unsaved, and waits for it unless the disk hangs."""
        self._worker.close(_CLOSE_WAIT_S)

    def catch_up(self, patience_s: float) -> bool:
        """Wait until every game so far has been tried, and the callbacks have heard of it."""
        try:
            self._worker.ask(self._settle).result(patience_s)
        except TimeoutError:
            return False
        return True

    def add(self, result: GameResult, saved: Callable[[], None]) -> None:
        """`saved` is called when the game is on the disk, also if it was there already."""
        ended = self._clock()
        self._worker.put(lambda: self._file.add(result, ended, saved))

    def resume(self, header: Header) -> None:
        """A copy of the data folder may carry on with this game too, so its result is stored under an id of its own."""
        if mark := header.live:
            new_id = f"{mark.id}-{token_hex(4)}"
            self._worker.put(lambda: self._file.edit(lambda tables: tables.resume(mark.id, new_id)))

    def name_player(self, game_id: str, seat: int, name: str) -> None:
        """Credit a stranger's seat, counted from 1, whether or not the game's result has come yet."""
        name = storable_name(name)
        self._worker.put(lambda: self._file.edit(lambda tables: tables.name_player(game_id, seat, name)))

    def rename(self, old: str, new: str, under_way: Iterable[str] = ()) -> Future[str]:
        """Merges the two if `new` is in the scores already. Answers with the name as the scores now spell it.

        `under_way` has the ids of games that have been dealt, and may not be stored yet: they follow the rename.
        `old` need not be in the scores, since a guest's first game may be one of those.
        """
        old, new, at, games = storable_name(old), storable_name(new), self._clock(), tuple(under_way)

        def rename() -> str:
            # A name from the settings may be longer than a guest's, and can still be merged into.
            known = self._look(lambda tables, _: tables.people.find(new))
            spelt = known if known and person(old) != person(known) else guest_name(new)
            self._edit(lambda tables: tables.rename(old, spelt, at, games))
            return spelt

        return self._ask(rename)

    def hide(self, name: str, hidden: bool = True) -> Future[None]:
        """Keep a name off the leaderboards, even one that has yet to finish a game. Its games still count."""
        return self._ask(self._edit, lambda tables: tables.people.hide(storable_name(name), hidden))

    def keep_night(self) -> Future[None]:
        """The night that is in doubt goes on. Does nothing if none is."""
        at = self._clock()
        return self._ask(self._edit, lambda tables: tables.keep_night(at))

    def new_night(self) -> Future[None]:
        at = self._clock()
        return self._ask(self._edit, lambda tables: tables.start_night(at))

    def names(self) -> Future[tuple[KnownName, ...]]:
        """Everyone, the hidden too, in alphabetical order."""
        return self._ask(self._look, ScoreTables.names)

    def results(self, name: str) -> Future[OwnResults]:
        return self._ask(self._look, lambda tables, now: tables.results(storable_name(name), now))

    def csv(self) -> Future[str]:
        """What `slappad scores --csv` prints."""
        return self._ask(self._look, lambda tables, now: as_csv(tables.scores(now)))

    def _ask(self, job: Callable[..., _Answer], *arguments: object) -> Future[_Answer]:
        why = "busy. Try again in a moment"
        if self._worker.waiting < MOST_WAITING:
            if not (answer := self._worker.ask(lambda: job(*arguments))).cancelled():
                return answer
            why = "closed, because slappad is stopping"
        refusal: Future[_Answer] = Future()
        refusal.set_exception(UserError(f"The scores are {why}."))
        return refusal

    def _edit(self, edit: Edit) -> None:
        self._file.edit(edit)
        self._settle()

    def _look(self, question: Callable[[ScoreTables, Moment], _Answer]) -> _Answer:
        self._settle()
        try:
            with self._file.view(now := self._clock()) as tables:
                return question(tables, now)
        except ScoresError as error:
            raise UserError(f"The scores cannot be read: {error}. {error.fault.remedy}.") from None

    def _settle(self, is_last: bool = False) -> float:
        """Returns the seconds until it should be called again."""
        file = self._file
        if file.due(now := self._clock()) or (is_last and file.fault):
            for saved in file.settle(now):
                _tell(saved)
            if file.scores != self._scores:
                self._scores = file.scores
                _tell(self._on_scores, file.scores)
            if file.fault is not self._fault:
                self._fault = file.fault
                _tell(self._on_fault, file.fault and file.fault.notice)
        return self._retry_s


def _tell(listener: Callable[..., None], *news: object) -> None:
    try:
        listener(*news)
    except Exception as error:
        current_supervisor().failed(_LISTENER, error)
