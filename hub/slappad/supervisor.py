"""Starts every thread and task, so that none can fail unheard. A lint rule bans any other way.

Each belongs to a `Part`, which declares what its failure does. Whatever is made inside `with Supervisor(...)`, or on a
thread or task that was, answers to that supervisor. Anywhere else, a failure has no hub to stop and is only logged.
"""

import asyncio
import logging
import threading
import traceback
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from time import monotonic
from typing import Any, Generic, Self, TypeVar

from slappad.errors import PartFailed

T = TypeVar("T")
Job = Callable[[], object]

#: The wait before a restart doubles from the first to the longest, until the part has had that long without a failure.
FIRST_WAIT_S, LONGEST_WAIT_S = 0.1, 30.0
#: How long a notice stays up once its part is running again.
NOTICE_S = 10.0
#: A worker that has been at one job for this long counts as dead.
STUCK_S = 60.0

log = logging.getLogger("slappad")


class OnFailure(Enum):
    #: Give up that job. A thread or a task is a single job.
    SKIP = auto()
    #: Start again, after a wait.
    RESTART = auto()
    #: Stop the hub, which raises `PartFailed`.
    STOP = auto()


@dataclass(frozen=True)
class Part:
    #: As it would start a sentence: "The display".
    name: str
    on_failure: OnFailure
    #: What the screens say of a failure, if it affects play.
    notice: str = ""
    #: There is no play without it, so the watchdog is not fed while it waits to restart, or is stuck.
    needed: bool = False


class Supervisor:
    def __init__(self, stop: Callable[[PartFailed], object] = lambda _: None) -> None:
        """`stop` is called on the thread that failed."""
        self._stop = stop
        self._lock = threading.Lock()
        self._logged: set[object] = set()
        #: For each part that has failed: when it runs again, and how long it waited for that.
        self._restarts: dict[Part, tuple[float, float]] = {}
        #: When each worker began the job that it is at.
        self.busy_since: dict[Part, float] = {}

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    @property
    def notices(self) -> dict[Part, str | None]:
        """For each part that has failed, what the screens should say now."""
        now, restarts = monotonic(), self._restarts.copy()
        return {part: part.notice if now < back + NOTICE_S else None for part, (back, _) in restarts.items()}

    @property
    def needed_parts_live(self) -> bool:
        now = monotonic()
        down = [part for part, (back, _) in self._restarts.copy().items() if now < back]
        stuck = [part for part, since in self.busy_since.copy().items() if now > since + STUCK_S]
        return not any(part.needed or part.on_failure is OnFailure.STOP for part in down + stuck)

    def failed(self, part: Part, error: BaseException) -> float | None:
        """Does what the part declares. Returns the seconds until it may go on, or None if it may not."""
        # The next frame or hit will most likely fail in the same way, and an SD card should not fill with that.
        kind = part, type(error), *((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
        with self._lock:
            is_new = kind not in self._logged
            self._logged.add(kind)
            now, wait_s = monotonic(), 0.0
            if part.on_failure is OnFailure.STOP:
                wait_s = inf
            elif part.on_failure is OnFailure.RESTART:
                back, waited_s = self._restarts.get(part, (-inf, 0))
                wait_s = min(2 * waited_s, LONGEST_WAIT_S) if now < back + LONGEST_WAIT_S else FIRST_WAIT_S
            self._restarts[part] = now + wait_s, wait_s
        if is_new:
            log.error("%s failed. %s", part.name, _WHAT_FOLLOWS[part.on_failure], exc_info=error)
        if part.on_failure is not OnFailure.STOP:
            return wait_s
        reason = PartFailed(f"{part.name} failed: {traceback.format_exception_only(error)[0].strip()}")
        reason.__cause__ = error
        self._stop(reason)
        return None

    def watch_callbacks(self, loop: asyncio.AbstractEventLoop) -> None:
        """A timer or other callback on the loop belongs to no task, so what it raises is skipped."""

        def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
            if error := context.get("exception"):
                self.failed(Part("A call on the event loop", OnFailure.SKIP), error)
            else:
                loop.default_exception_handler(context)

        loop.set_exception_handler(handle)


_WHAT_FOLLOWS = {
    OnFailure.SKIP: "Play goes on.",
    OnFailure.RESTART: "It will be started again.",
    OnFailure.STOP: "slappad cannot go on without it.",
}
_current: ContextVar[Supervisor] = ContextVar("supervisor")


def current_supervisor() -> Supervisor:
    return _current.get(None) or Supervisor()


def start_task(part: Part, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
    """On the running event loop. Keep the task, and cancel it to end it."""
    supervisor = current_supervisor()

    async def run() -> None:
        while True:
            try:
                await work()
                return
            except (Exception, SystemExit) as error:
                wait_s = supervisor.failed(part, error)
            if not wait_s:
                return
            await asyncio.sleep(wait_s)

    return asyncio.create_task(run(), name=part.name)


def aside(work: Callable[[], T]) -> Future[T]:
    """One slow call, on a thread. Its caller must wait for the future, which has the result or the error."""
    future: Future[T] = _promise()
    threading.Thread(target=copy_context().run, args=(_keep, future, work), name="aside", daemon=True).start()
    return future


class PartThread:
    """Runs `work`, which should return once `closing` is set."""

    def __init__(self, part: Part, work: Job) -> None:
        self.closing = threading.Event()
        self._ended = threading.Event()
        self._part = part
        self._work = work
        self.supervisor = current_supervisor()
        self._thread = threading.Thread(target=copy_context().run, args=(self._run,), name=part.name, daemon=True)

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> Self:
        self._thread.start()
        return self

    def close(self, patience_s: float | None) -> None:
        """Waits this long for it to end. Any thread may call it, its own too, and more than once."""
        self.closing.set()
        # Before Python 3.13, a `join` that Ctrl-C cuts short leaves the thread marked as ended.
        if self.is_alive and threading.current_thread() is not self._thread and self._ended.wait(patience_s):
            self._thread.join()

    def _run(self) -> None:
        while True:
            try:
                self._work()
                break
            except BaseException as error:
                wait_s = self.supervisor.failed(self._part, error)
            if not wait_s or self.closing.wait(wait_s):
                break
        self._ended.set()


class Backlog(Generic[T]):
    """A queue that never holds up its writer. Past `most`, the oldest make way, and `gap(how_many)` stands for them."""

    def __init__(self, most: int | None = None, gap: Callable[[int], T] | None = None) -> None:
        self.closed = False
        self._items: deque[T] = deque(maxlen=most)
        self._gap = gap
        self._dropped = 0
        self._changed = threading.Condition(threading.Lock())

    def __len__(self) -> int:
        return len(self._items)

    def put(self, item: T, quietly: bool = False) -> bool:
        """False if it is closed. A reader that is waiting is not woken for what is put `quietly`."""
        with self._changed:
            if not self.closed:
                self._dropped += len(self._items) == self._items.maxlen
                self._items.append(item)
                self._changed.notify(0 if quietly else 1)
            return not self.closed

    def nudge(self) -> None:
        with self._changed:
            self._changed.notify()

    def get(self, timeout: float | None = None) -> T | None:
        """None after `timeout` seconds, or once it is closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._items or self.closed, timeout)
            dropped, self._dropped = self._dropped, 0
            if dropped and self._gap:
                return self._gap(dropped)
            return self._items.popleft() if self._items else None

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()


class Worker(PartThread):
    """Does jobs in order. A job that fails is never tried again, whatever the part declares."""

    def __init__(
        self,
        part: Part,
        *,
        idle: Callable[[], float | None] = lambda: None,
        last: Job = lambda: None,
        most: int | None = None,
        on_dropped: Callable[[int], object] = lambda _: None,
    ) -> None:
        """`idle` runs at the start and whenever no job is left. It may return the seconds until it is due again.

        `last` runs as the thread ends. With `most`, only that many of the newest jobs wait.
        """
        super().__init__(part, self._do_jobs)
        self._idle, self._last = idle, last
        self._given_up = False
        self._jobs: Backlog[Job] = Backlog(most, lambda count: lambda: on_dropped(count))

    @property
    def waiting(self) -> int:
        return len(self._jobs)

    def put(self, job: Job, quietly: bool = False) -> bool:
        """Returns at once. False if the worker is closed. A job that is put `quietly` may wait for the next `wake`."""
        return self._jobs.put(job, quietly)

    def wake(self) -> None:
        """Have the jobs done, and then `idle` run."""
        if self.waiting:
            self._jobs.nudge()
        else:
            self.put(lambda: None)

    def ask(self, job: Callable[[], T]) -> Future[T]:
        """The future has the job's result or its error. It is cancelled if the worker is closed."""
        future: Future[T] = _promise()
        if not self.put(lambda: _keep(future, job)):
            future = Future()
            future.cancel()
            future.set_running_or_notify_cancel()
        return future

    def close(self, patience_s: float | None) -> None:
        """The jobs that are waiting are still done."""
        self.closing.set()
        self._jobs.close()
        super().close(patience_s)

    def _do_jobs(self) -> None:
        while not self._given_up:
            rest_s = 0 if self.waiting else self._attempt(self._idle)
            if job := self._jobs.get(rest_s):
                self._attempt(job)
            elif self._jobs.closed and not self.waiting:
                break
        self._attempt(self._last)

    def _attempt(self, job: Callable[[], Any]) -> Any:
        """After a failure, returns what `idle` would: 0 to restart it, or None to leave it until the next job."""
        try:
            self.supervisor.busy_since[self._part] = monotonic()
            return job()
        except BaseException as error:
            wait_s = self.supervisor.failed(self._part, error)
        finally:
            self.supervisor.busy_since.pop(self._part, None)
        if wait_s is None:
            self._given_up = True
            self._jobs.close()
        elif wait_s:
            self.closing.wait(wait_s)
            return 0
        return None


def _promise() -> Future[Any]:
    future: Future[Any] = Future()
    # It cannot be cancelled now, so a page that is closed does not take back its edit.
    future.set_running_or_notify_cancel()
    return future


def _keep(promise: Future[T], work: Callable[[], T]) -> None:
    try:
        promise.set_result(work())
    except BaseException as error:
        promise.set_exception(error)
