"""One game's record on its way to a disk that may be full, read-only or gone."""

import json
import os
from contextlib import suppress
from pathlib import Path

from slappad.deprecated import old_keywords
from slappad.records.folder import RecordFolder
from slappad.records.record import LIMIT_BYTES
from slappad.textfile import replace_file


def mend(path: Path, damaged: bytes, sound: bytes) -> None:
    """The original is kept beside it. Raises `OSError`."""
    replace_file(path.with_suffix(".damaged"), damaged)
    replace_file(path, sound)


class RecordFile:
    """What cannot be written waits in memory, so the file is always the start of the true record."""

    @old_keywords(shelf="folder")
    def __init__(self, folder: RecordFolder, game: str, path: Path | None = None, size: int = 0) -> None:
        """To carry on with a record, give its `path`, and the `size` of its sound part."""
        self.path = path
        #: It reached the most that a record may hold, and the rest of the game is left out.
        self.is_full = False
        self._folder = folder
        self._game = game
        self._room = min(LIMIT_BYTES, folder.cap_bytes) - size
        #: All of it, because whoever makes room on a full disk may well delete the file.
        self._data = bytearray()
        #: What the file holds, and its sound part, until the disk lets it be mended.
        self._unmended: tuple[bytes, bytes] | None = None
        if path:
            with suppress(OSError):
                found = path.read_bytes()
                sound = (found + b"\n")[:size] if size else found
                self._data += sound
                self._unmended = None if sound == found else (found, sound)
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
        if self.path and self._unmended and self.path.exists():
            # Whatever was added after a bad line could never be read.
            mend(self.path, *self._unmended)
        self._unmended = None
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
