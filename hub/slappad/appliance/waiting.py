"""A kiosk whose pad board is not there yet says so, and waits for it."""

import logging
import signal
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack
from threading import Event
from time import monotonic

from slappad.appliance.notify import Notifier
from slappad.display.trouble import Trouble
from slappad.errors import UserError
from slappad.supervisor import aside
from slappad.units import SECOND

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_RETRY_S = 0.5
_BEAT_S = 10

log = logging.getLogger("slappad")


def wait_for_board(connect: Callable[[], None], show: Callable[[Trouble], None]) -> bool:
    """Calls `connect` until it raises no `UserError`. Returns False if a signal ended the wait first."""
    notifier, stop = Notifier(), Event()
    feed_s = min(SECOND, notifier.interval_ns or SECOND) / SECOND
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        # A silent port takes seconds to give up on, and the watchdog must be fed meanwhile.
        trying = aside(lambda: _keep_trying(connect, show, notifier, stop))
        while not wait([trying], feed_s).done:
            notifier.feed()
    if not (connected := trying.result()):
        notifier.stopping()
    return connected


def _keep_trying(connect: Callable[[], None], show: Callable[[Trouble], None], notifier: Notifier, stop: Event) -> bool:
    logged = None
    while True:
        try:
            connect()
        except UserError as fault:
            if logged is None:
                # Or systemd would give up on the start after 90 s.
                notifier.ready()
            # Another device's words differ each time, and are no reason to say it all again.
            if (reason := str(fault).partition('"')[0]) != logged:
                logged = reason
                log.warning("Waiting for the pad board: %s", fault)
            show(Trouble("Waiting for the pads", str(fault), int(monotonic() / _BEAT_S)))
        else:
            return True
        if stop.wait(_RETRY_S):
            return False
