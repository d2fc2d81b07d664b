"""One game's record on its way to a disk that may be full, read-only or gone."""

import json
import os
from contextlib import suppress
from pathlib import Path

from slappad.deprecated import old_keywords
from slappad.records.folder import RecordFolder
from slappad.records.record import LIMIT_BYTES


class RecordFile:
    """What cannot be written waits in memory, so the file is always the start of the true record."""

    @old_keywords(shelf="folder")
    def __init__(self, folder: RecordFolder, game: str, path: Path | None = None, size: int = 0) -> None:
        self.path = path
        #: It reached the most that a record may hold, and the rest of the game is left out.
        self.is_full = False
        self._folder = folder
        self._game = game
        self._room = min(LIMIT_BYTES, folder.cap_bytes) - size
        #: All of it, because whoever makes room on a full disk may well delete the file.
        self._data = bytearray()
        if path:
            with suppress(OSError):
                self._data += path.read_bytes()
        self._has_first_line = path is None or bool(self._data)
        self._written = self._counted = len(self._data)
        self._settled = False

    @property
    def bytes_held(self) -> int:
        return len(self._data)

    def add(self, line: object) -> None:
        data = (json.dumps(line) + "\n").encode()
        self.is_full |= len(data) > self._room
        if not self.is_full:
            self._room -= len(data)
            self._data += data

    def settle(self) -> None:
        """The game is never to be carried on with or scored again, even if its file is yet to be made."""
        self._settled = True
        if path := self.path:
            self._folder.settle(path)

    def flush(self) -> None:
        """Returns once it would survive a power cut. Raises `OSError`."""
        if self._written == len(self._data):
            return
        if self.path and self._has_first_line and not self.path.exists():
            self._folder.forget(self.path)
            self.path, self._written, self._counted = None, 0, 0
        if self.path is None:
            self.path = self._folder.create(self._game)
            if self._settled:
                self.settle()
        more, self._counted = len(self._data) - self._counted, len(self._data)
        self._folder.make_room(self.path, more)
        # Never creating it: were it deleted just now, a new file would lack the first line.
        descriptor = os.open(self.path, os.O_WRONLY | os.O_APPEND)
        try:
            while self._written < len(self._data):
                self._written += os.write(descriptor, self._data[self._written :])
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
