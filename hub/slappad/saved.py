"""The one way to keep a small value as JSON between runs, when losing it is a nuisance and no reason to stop."""

import json
import logging
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import Generic, TypeVar

from slappad.errors import UserError
from slappad.schema import Model
from slappad.supervisor import OnFailure, Part, Worker
from slappad.textfile import is_absent, read_bytes, replace_file

M = TypeVar("M", bound=Model)

RETRY_S = 15.0
_LARGEST = 256 * 1024
_CLOSE_WAIT_S = 5

log = logging.getLogger("slappad")


def read_saved(path: Path, model: type[M], otherwise: str) -> M | None:
    """None if there is no file, or none that can be used. The log then gives the cause, and `otherwise`."""
    try:
        if not is_absent(path):
            return model.parse(json.loads(read_bytes(path, _LARGEST)), str(path))
    except UserError as error:
        log.warning("%s %s", error, otherwise)
    except (ValueError, RecursionError):
        log.warning("%s: it is damaged. %s", path, otherwise)
    return None


class Saver(Generic[M]):
    """Writes the newest value from a worker, whole or not at all, and tries again until the disk takes it."""

    def __init__(
        self, path: Path, what: str, on_fault: Callable[[M | None], object] = lambda _: None, private: bool = False
    ) -> None:
        """`what` is for the log: "the guest list". The worker gives `on_fault` what it cannot save, and later None."""
        self._path, self._what, self._on_fault, self._private = path, what, on_fault, private
        self._wanted: M | None = None
        self._written: M | None = None
        self._failing = False
        self._worker = Worker(Part(f"Saving {what}", OnFailure.SKIP), idle=self._write, last=self._write).start()

    def save(self, value: M) -> None:
        self._wanted = value
        self._worker.wake()

    def catch_up(self, patience_s: float) -> bool:
        """Wait until the newest value has been written, or has failed to be."""
        return not wait([self._worker.ask(self._write)], patience_s).not_done

    def close(self) -> None:
        self._worker.close(_CLOSE_WAIT_S)

    def _write(self) -> float | None:
        value = self._wanted
        if value is None or (value == self._written and not self._failing):
            return None
        try:
            replace_file(self._path, value.model_dump_json().encode(), self._private)
        except OSError as error:
            if not self._failing:
                log.warning("%s: cannot save %s (%s). Play goes on.", self._path, self._what, error.strerror)
            self._failing = True
            self._on_fault(value)
            return RETRY_S
        if self._failing:
            self._on_fault(None)
        self._written, self._failing = value, False
        return None
