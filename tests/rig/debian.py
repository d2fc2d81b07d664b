"""The rig's guest, booted from a disk of its own into Debian, with real systemd, logind and polkit."""

import hashlib
import socket
import subprocess
from pathlib import Path
from tempfile import mkdtemp

from PIL import Image

from tests.needs import missing
from tests.rig.guest import RIG, SOURCES, Guest, is_built

PROJECT = SOURCES.parents[1]
#: Only a failing test waits this long.
PATIENCE_S = 2400


def built(suite):
    if is_built():
        digest = hashlib.sha256((SOURCES / "build-debian").read_bytes() + (RIG / "kernel").read_bytes())
        if (folder := RIG.with_name(f"{suite}-{digest.hexdigest()[:12]}")).joinpath("wheels").exists():
            return folder
    return missing(f"the rig's Debian disk (run tests/rig/build-debian {suite} as root on Debian 12)")


class Disk:
    """A fresh copy of the built disk. Read it only while no guest has it."""

    def __init__(self, folder, suite):
        self.built, self.path = built(suite), folder / "disk"
        #: The guest can read this as /opt/shared.
        self.shared = folder / "shared"
        self.shared.mkdir()
        subprocess.run(["cp", "--sparse=always", self.built / "disk", self.path], check=True)

    def share_clone(self, name, commit=None):
        """What installing needs of the project, as it is now or as it was."""
        wanted = ["LICENSE", "Makefile", "README.md", "firmware", "hub", "pyproject.toml"]
        archive = self.shared / f"{name}.tar"
        if commit is None:
            subprocess.run(["tar", "-cf", archive, "--exclude=__pycache__", *wanted], cwd=PROJECT, check=True)
        elif subprocess.run(["git", "archive", "-o", archive, commit, *wanted], cwd=PROJECT).returncode:
            missing(f"commit {commit} in this clone's history")

    def was_unmounted(self):
        return "needs_recovery" not in self._debugfs("features")

    def copy_of(self, folder):
        copies = Path(mkdtemp(dir=self.path.parent))
        self._debugfs(f'rdump {folder} "{copies}"')
        return copies / Path(folder).name

    def _debugfs(self, request):
        command = ["/sbin/debugfs", "-R", request, self.path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class Debian(Guest):
    boot_patience_s = PATIENCE_S

    def __init__(self, disk, with_a_screen=False):
        super().__init__()
        self._disk, self._monitor = disk, disk.path.with_name("monitor")
        screen = {"-m": "2G", "-vga": "virtio", "-monitor": f"unix:{self._monitor},server,nowait"}
        self._more = screen if with_a_screen else {}

    def _options(self):
        options, disk = super()._options(), self._disk
        lent = f'project="{PROJECT}" shared="{disk.shared}" wheels="{disk.built}/wheels"'
        return options | {
            # Emulating the widest registers is slower than doing without them.
            "-cpu": "Nehalem",
            "-initrd": disk.built / "ramdisk",
            "-append": f"{options['-append']} {lent}",
            "-drive": f"file={disk.path},format=raw,if=virtio",
            **self._more,
        }

    def ask(self, method, *arguments, timeout=PATIENCE_S):
        return super().ask(method, *arguments, timeout=timeout)

    def shell(self, script, user="root"):
        """What the script printed. It must succeed."""
        done = self.run("runuser", "-l", user, "-s", "/bin/sh", "-c", f"set -e; {script}", timeout=PATIENCE_S)
        assert done.status == 0, (script, done)
        return "\n".join(done.lines)

    def photograph(self):
        path = self._monitor.with_name("screen.ppm")
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(self._monitor))
            monitor.sendall(f"screendump {path}\n".encode())
            heard = b""
            while heard.count(b"(qemu)") < 2:
                heard += monitor.recv(4096)
        with Image.open(path) as picture:
            return picture.copy()

    def last_words(self):
        """Waits for the machine to go off, and returns its console."""
        self._qemu.wait(PATIENCE_S)
        return self._console.read()
