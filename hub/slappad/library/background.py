"""An event loop on a thread of its own, whose findings a program waits for or is called with."""

import atexit
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from math import isnan
from threading import TIMEOUT_MAX
from typing import TYPE_CHECKING, Generic, Protocol, Self, TypeVar

from slappad.app import MOST_WAITING, Relay
from slappad.errors import PartFailed, UserError
from slappad.pads.loop import SourceLoop
from slappad.schema import quote, suggest
from slappad.supervisor import Backlog, OnFailure, Part, PartThread, Supervisor
from slappad.table.news import Dropped

T = TypeVar("T")

#: How long closing waits for a callback to hear what is left.
_PATIENCE_S = 1


class _NeedsNothing(Protocol):
    """With a second `Callable` in `Callback`, mypy would not know the type of a lambda's argument."""

    def __call__(self) -> object: ...


Callback = Callable[[T], object] | _NeedsNothing


class Background(ABC, Generic[T]):
    def __init__(self) -> None:
        """Returns once `_serve` is ready, or raises what it raised."""
        self._backlog: Backlog[T | Dropped] = Backlog(MOST_WAITING, Dropped)
        self._relay: Relay[T] = Relay(self._call_back)
        self._error: BaseException | None = None
        self._opening: Future[SourceLoop] = Future()
        self._thread = PartThread(Part(type(self).__name__, OnFailure.STOP), self._work).start()
        atexit.register(self._close_on_the_way_out)
        try:
            self._opening.result()
        except BaseException:
            self._close_on_the_way_out()
            raise

    @abstractmethod
    def _serve(self) -> None:
        """On the thread: open everything, call `_ready` from the event loop, and run until that is stopped."""

    @abstractmethod
    def _call_back(self, item: T | Dropped) -> None: ...

    @property
    def closed(self) -> bool:
        return self._backlog.closed

    def close(self) -> None:
        """Frees the pins. Any thread may call it, a callback too, and more than once."""
        try:
            self._stop()
            self._relay.close(_PATIENCE_S)
        except KeyboardInterrupt:
            # The program gets its Ctrl-C, but only once the pins are free. One more cuts that short too.
            self._stop()
            self._relay.close(0)
            raise
        finally:
            atexit.unregister(self._close_on_the_way_out)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind in (KeyboardInterrupt, SystemExit):
            self._close_on_the_way_out()
        else:
            self.close()

    # Hidden from type checkers, which would otherwise accept any misspelt name.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            """As gpiozero's devices do: a callback under the wrong name would never be called."""
            kind = type(self)
            if not name.startswith("_") and not hasattr(kind, name):
                callbacks = [each for each in dir(kind) if each.startswith("when_")]
                raise AttributeError(f"{kind.__name__} has no attribute {quote(name)}. {suggest(name, callbacks)}")
            super().__setattr__(name, value)

    def _stop(self) -> None:
        if self._opening.exception() is None:
            turning = self._opening.result()
            turning.wake(turning.stop)
        self._thread.close(None)

    def _close_on_the_way_out(self) -> None:
        """The program is on its way out already, so Ctrl-C could only add a traceback."""
        with suppress(KeyboardInterrupt):
            self.close()

    def _fail(self, reason: PartFailed) -> None:
        def stop(opening: Future[SourceLoop]) -> None:
            if opening.exception() is None:
                opening.result().fail(reason)

        self._opening.add_done_callback(stop)

    def _ready(self, turning: SourceLoop) -> None:
        self._opening.set_result(turning)

    def _tell(self, item: T) -> None:
        self._backlog.put(item)
        self._relay(item)

    def _next(self, timeout: float | None) -> T | Dropped | None:
        """None if the time ran out, or if it is closed and has nothing left."""
        item = self._backlog.get(timeout)
        if item is None and self._error:
            raise self._error
        return item

    def _closed_error(self) -> UserError:
        return UserError(f"this {type(self).__name__} is closed. Make a new one, or stay inside its `with` block.")

    def _work(self) -> None:
        try:
            with Supervisor(self._fail):
                self._serve()
        except BaseException as error:
            self._error = error
            if not self._opening.done():
                self._opening.set_exception(error)
            elif not isinstance(error, PartFailed):
                raise
        finally:
            self._backlog.close()


def check_seconds(name: str, seconds: object, most: float) -> None:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 <= seconds <= most:
        raise UserError(f"{name} is in seconds, from 0 to {most:g}, and cannot be {quote(seconds)}.")


def seconds_to_wait(timeout: float | None) -> float | None:
    """One that is worked out from a deadline may be below 0."""
    if timeout is None:
        return None
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or isnan(timeout):
        raise UserError(f"timeout is in seconds, or None, and cannot be {quote(timeout)}.")
    return None if timeout >= TIMEOUT_MAX else max(0, timeout)


def caller_of(name: str, callback: Callback[T] | None) -> Callable[[T], object] | None:
    """Calls `callback` with its item only if it needs one, as gpiozero does, so that `led.on` will do."""
    if callback is None:
        return None
    function: Callable[..., object] = callback
    if callable(function) and not inspect.iscoroutinefunction(function):
        try:
            signature = inspect.signature(function)
        except ValueError:  # Some built-in functions have none.
            return function
        takes_any = any(each.kind is each.VAR_POSITIONAL for each in signature.parameters.values())
        if not takes_any and _accepts(signature):
            return lambda _: function()
        if _accepts(signature, None):
            return function
    # Or the mistake would show only later, in a log.
    raise UserError(f"{name} must be a plain function that takes one argument or none, or None.")


def _accepts(signature: inspect.Signature, *arguments: object) -> bool:
    try:
        signature.bind(*arguments)
    except TypeError:
        return False
    return True
