"""Reads text files as editors on any system save them, and saves them back the same way."""

import json
import os
import tempfile
from pathlib import Path

from slappad.errors import UserError


def is_absent(path: Path) -> bool:
    """Nothing is there. A broken link or a folder that we may not enter is not absence, and fails when read."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def read_text(path: Path, limit_bytes: int) -> str:
    return decode(read_bytes(path, limit_bytes), str(path))


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({error.strerror}). Check the path and its permissions.") from None
    if len(data) > limit_bytes:
        raise UserError(f"{path}: larger than the limit of {limit_bytes // 1024:,} KiB. Is it the right file?")
    return data


def decode(data: bytes, name: str) -> str:
    """Text with `\\n` line ends and no byte order mark."""
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise UserError(f"{name}, line {line}: not {error.encoding.upper()} text. Save the file as UTF-8.") from None
    # DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def encode_like(text: str, original: bytes) -> bytes:
    """`text` with the encoding, byte order mark and line ends of `original`."""
    encoding = json.detect_encoding(original)
    return text.replace("\n", "\r\n" if "\r\n" in original.decode(encoding) else "\n").encode(encoding)


def replace_file(path: Path, data: bytes, private: bool = False) -> None:
    """Whatever interrupts this, the file holds all of its old contents or all of the new. Raises `OSError`."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        old = path.stat() if path.exists() else None
        draft.chmod(0o600 if private else old.st_mode if old else 0o644)
        if old and hasattr(os, "geteuid") and os.geteuid() == 0:
            # Under sudo, the file stays its owner's.
            os.chown(draft, old.st_uid, old.st_gid)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
