"""`--json` for `play` and `kiosk`: a table's news on standard output, for a reader that may stall or go away."""

import json
import logging
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slappad.app import Relay
from slappad.errors import UserError
from slappad.table.news import Dropped, News, as_json

_STDOUT, _STDERR = 1, 2
#: For a reader that is keeping up to have the last lines.
_PATIENCE_S = 0.5

log = logging.getLogger("slappad")

Tell = Relay[News | dict[str, Any]]


@contextmanager
def json_lines() -> Iterator[Tell]:
    """Takes standard output for itself. Whatever else would print there, or draw, goes to standard error."""
    if sys.stdout is None or sys.stderr is None:
        raise UserError("--json needs standard output and standard error, and one of them is closed.")
    writer = _Writer(os.dup(_STDOUT))
    os.dup2(_STDERR, _STDOUT)
    relay: Tell = Relay(writer.write)
    try:
        yield relay
    finally:
        relay.close(_PATIENCE_S if writer.has_room() else 0)


class _Writer:
    """It uses no file object: Python would wait at exit for the lock of one that is blocked."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._gone = False

    def has_room(self, timeout: float | None = 0) -> bool:
        return bool(select.select([], [self._descriptor], [], timeout)[1])

    def write(self, item: News | dict[str, Any] | Dropped) -> None:
        data = (json.dumps(item if isinstance(item, dict) else as_json(item)) + "\n").encode()
        while data and not self._gone:
            try:
                data = data[os.write(self._descriptor, data) :]
            except BlockingIOError:
                self.has_room(None)
            except OSError as error:
                self._gone = True
                log.warning("Cannot print events any more (%s). Play goes on.", error.strerror)
