"""The folder of records: their names, the cap on their size, and which of them are unfinished business."""

import os
import re
from contextlib import suppress
from pathlib import Path

from slappad.deprecated import OldAttribute
from slappad.records.locks import lock

#: Numbered, not dated: a Pi's clock can jump either way.
_NAME = re.compile(r"(\d{6,})-[a-z0-9_-]+\.(jsonl|damaged)")


class RecordFolder:
    """Methods raise `OSError`, unless they say otherwise.

    Other hubs may share the folder. Each locks the marks of its own games, and leaves the others' games alone.
    """

    folder = OldAttribute("path")

    def __init__(self, folder: Path, cap_bytes: int) -> None:
        self.path = folder / "records"
        self.cap_bytes = cap_bytes
        #: Holds an empty file of the same name for each game that is not yet over and in the scores.
        self._open = self.path / "open"
        self._sizes: dict[Path, int] | None = None
        self._total = 0
        self._locks: dict[Path, int] = {}

    def unfinished(self) -> list[Path]:
        """Oldest first. Never raises."""
        try:
            return [self.path / mark.name for mark in _numbered(self._open)]
        except OSError:
            return []

    def claim(self, path: Path) -> bool:
        """Make an unfinished game this hub's, unless another is playing it or has just settled it. Never raises."""
        if path not in self._locks:
            with suppress(OSError):
                if (descriptor := lock(self._open / path.name)) is not None:
                    self._locks[path] = descriptor
        return path in self._locks

    def release(self, path: Path) -> None:
        """Leave an unfinished game to whichever hub starts next."""
        if (descriptor := self._locks.pop(path, None)) is not None:
            os.close(descriptor)

    def close(self) -> None:
        for path in list(self._locks):
            self.release(path)

    def create(self, game: str) -> Path:
        self._open.mkdir(parents=True, exist_ok=True)
        sizes = self._survey()
        number = max(map(_number, sizes), default=0)
        while True:
            number += 1
            path = self.path / f"{number:06}-{game}.jsonl"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        try:
            self._mark(path)
        except OSError:
            # Or each new try would leave another empty record.
            self.settle(path)
            path.unlink()
            raise
        sizes[path] = 0
        return path

    def forget(self, path: Path) -> None:
        """Someone has deleted this record, and perhaps others. Never raises."""
        self.settle(path)
        self._sizes = None

    def make_room(self, path: Path, more_bytes: int) -> None:
        """`path` is about to grow: delete the oldest other records until that fits under the cap."""
        sizes = self._survey()
        sizes[path] = sizes.get(path, 0) + more_bytes
        self._total += more_bytes
        while self._total > self.cap_bytes:
            oldest = next((other for other in sizes if other != path and not self._is_anothers(other)), None)
            if oldest is None:
                break
            oldest.unlink(missing_ok=True)
            self.settle(oldest)
            self._total -= sizes.pop(oldest)

    def settle(self, path: Path) -> None:
        """Nothing more is to be done about this game. Never raises: a mark left behind is only looked at again."""
        with suppress(OSError):
            (self._open / path.name).unlink()
        self.release(path)

    def _mark(self, path: Path) -> None:
        # It is locked before it bears a name that another hub would look at.
        draft = self._open / f"{path.name}.new"
        draft.touch()
        if (descriptor := lock(draft)) is not None:
            self._locks[path] = descriptor
        draft.replace(self._open / path.name)
        for folder in (self.path, self._open):
            _sync(folder)

    def _is_anothers(self, path: Path) -> bool:
        return (self._open / path.name).exists() and not self.claim(path)

    def _survey(self) -> dict[Path, int]:
        if self._sizes is None:
            self._sizes = {path: path.stat().st_size for path in _numbered(self.path)}
            self._total = sum(self._sizes.values())
        return self._sizes


def _numbered(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if _NAME.fullmatch(path.name) and path.is_file()), key=_number)


def _number(path: Path) -> int:
    return int(path.name.partition("-")[0])


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
