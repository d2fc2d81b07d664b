"""The computer that is being installed on: its files, its commands, and a list of what was added to it."""

import os
import pwd
import shlex
import shutil
import subprocess
from pathlib import Path

from slappad.errors import UserError

#: Tests install under a folder of their own.
ROOT = Path("/")
#: The packages and groups that were not there before, so that undoing takes away no others.
ADDED_PATH = Path("/etc/slappad/added")
MEND_IT = "Mend that, and run this again"
#: A power cut leaves the old file or the new one. Not chmod, since the boot partition has no modes.
_WRITE = (
    'set -e; umask 22; mkdir -p "${1%/*}"; rm -f "$1.new"; umask "$2"; cat >"$1.new"; sync "$1.new"; mv "$1.new" "$1"'
)
_LAST_LINES = 4


class Machine:
    """Reading needs no privileges. Every change goes through `run`."""

    def __init__(self) -> None:
        #: Set once the changes have been announced. Until then, nothing may ask for a password.
        self.changing = False

    def path(self, path: Path | str) -> Path:
        return Path(path) if Path(path).is_relative_to(ROOT) else ROOT / Path(path).relative_to("/")

    def has(self, path: Path | str) -> bool:
        return os.path.lexists(self.path(path))

    def read(self, path: Path | str) -> str:
        """Empty if there is no such file. Writing the text back gives the same bytes."""
        try:
            return self.path(path).read_bytes().decode(errors="surrogateescape")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except PermissionError:
            if not self.changing:
                raise
            return self.run("sh", "-c", 'cat "$1" 2>/dev/null; true', "sh", self.path(path))

    def ask(self, *command: Path | str) -> str:
        """What a command that changes nothing prints, whether or not it succeeds."""
        try:
            return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
        except OSError:
            return ""

    def begin_changes(self) -> None:
        for program in (*_sudo(None)[:1], "systemctl", "udevadm"):
            if not shutil.which(program):
                raise UserError(
                    f'{program} was not found. The service needs Linux with systemd; without, run "slappad kiosk"'
                )
        self.changing = True
        # So that sudo's question, or its refusal, comes first.
        self.run("true")

    def run(
        self, *command: Path | str, user: pwd.struct_passwd | None = None, text: str = "", remedy: str = MEND_IT
    ) -> str:
        """As `user`, or else as root, with `text` as its input."""
        assert self.changing
        words = [*_sudo(user), *map(str, command)]
        try:
            # sudo asks for its password on the terminal, not on these pipes.
            done = subprocess.run(words, input=text, capture_output=True, encoding="utf-8", errors="surrogateescape")
        except OSError as error:
            raise UserError(f"{words[0]} cannot be run: {error.strerror}. {MEND_IT}") from None
        if done.returncode:
            last_lines = (done.stderr.strip() or done.stdout.strip()).splitlines()[-_LAST_LINES:]
            cause = " ".join(" ".join(last_lines).split()).rstrip(".") or f"status {done.returncode}"
            raise UserError(f"{'writing' if _WRITE in words else shlex.join(words)} failed: {cause}. {remedy}")
        return done.stdout

    def write(self, path: Path | str, text: str, mode: int = 0o644, user: pwd.struct_passwd | None = None) -> None:
        self.run("sh", "-c", _WRITE, "sh", self.path(path), f"{~mode & 0o777:03o}", user=user, text=text)

    def remove(self, *paths: Path | str) -> None:
        self.run("rm", "-f", *map(self.path, paths))

    def added(self, kind: str) -> list[str]:
        lines = (line.partition(" ") for line in self.read(ADDED_PATH).splitlines())
        return [name for its_kind, _, name in lines if its_kind == kind]

    def note_added(self, kind: str, names: list[str]) -> None:
        """Before adding them, in case that stops half-way."""
        if new := [name for name in names if name not in self.added(kind)]:
            self.write(ADDED_PATH, self.read(ADDED_PATH) + "".join(f"{kind} {name}\n" for name in new))

    def forget_added(self, kind: str) -> None:
        if kept := [line for line in self.read(ADDED_PATH).splitlines(True) if not line.startswith(f"{kind} ")]:
            self.write(ADDED_PATH, "".join(kept))
        else:
            self.remove(ADDED_PATH)


def _sudo(user: pwd.struct_passwd | None) -> list[str]:
    if os.geteuid() == (user.pw_uid if user else 0):
        return []
    return ["sudo", "-H", "-u", user.pw_name] if user else ["sudo"]
