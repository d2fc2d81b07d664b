"""A Pi under a temporary root, with a PATH on which the system's own tools cannot be found."""

import grp
import os
import pwd
import shutil
import sys

from slappad.appliance import machine

ME, ROOT = 1000, 0
CONFIG_TXT = "dtparam=audio=on\n\n[cm5]\ndtoverlay=dwc2\n"
_PLAIN = ("cat", "env", "ln", "mkdir", "mv", "rm", "rmdir", "sed", "sh", "touch", "true")
_WANTS = "$R/etc/systemd/system/multi-user.target.wants"
#: Each keeps as much state as the installer reads back.
_STAND_INS = {
    "sudo": '[ "$1" != -H ] || shift 3; exec "$@"',
    "systemctl": f"case $1 in enable) mkdir -p {_WANTS}; touch {_WANTS}/$2;; disable) rm -f {_WANTS}/$3;; esac",
    "apt-get": '[ "$2" = update ] || { shift 5; for p; do echo "$p installed"; done >>$R/packages; }',
    "dpkg-query": "cat $R/packages",
    "groupadd": "touch $R/groups/$2",
    "groupdel": "rm $R/groups/$1",
    "gpasswd": 'if [ $1 = --add ]; then echo $2 >>$R/groups/$3; else sed -i "/^$2$/d" $R/groups/$3; fi',
    **dict.fromkeys(("apt-mark", "dpkg", "sync", "udevadm"), ""),
}


def live_at(home, monkeypatch):
    """The user pi, with slappad in a virtual environment at home."""
    people = [("pi", ME, home), ("root", ROOT, home), ("nobody", 65534, "/nonexistent")]
    users = [pwd.struct_passwd((name, "x", uid, uid, "", str(folder), "/bin/sh")) for name, uid, folder in people]
    monkeypatch.setattr(pwd, "getpwnam", {user.pw_name: user for user in users}.__getitem__)
    monkeypatch.setattr(pwd, "getpwuid", {user.pw_uid: user for user in users}.__getitem__)
    monkeypatch.setattr(os, "geteuid", lambda: ME)
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "SUDO_USER"):
        monkeypatch.delenv(name, raising=False)
    python_in(home / "slappad", monkeypatch)
    return home


def python_in(folder, monkeypatch):
    python = folder / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))


def become_root(monkeypatch, tmp_path, sudo_user=None):
    monkeypatch.setattr(os, "geteuid", lambda: ROOT)
    monkeypatch.setenv("HOME", str(tmp_path / "root"))
    if sudo_user:
        monkeypatch.setenv("SUDO_USER", sudo_user)


class Pi:
    def __init__(self, root, monkeypatch):
        self.root, self.bin = root, root / "bin"
        self.bin.mkdir()
        for program in _PLAIN:
            (self.bin / program).symlink_to(shutil.which(program))
        for program, script in _STAND_INS.items():
            self.stand_in(program, script)
        files = {
            "commands": "",
            "packages": "polkitd installed\n",
            "groups/audio": "pi\n",
            "groups/input": "",
            "boot/firmware/config.txt": CONFIG_TXT,
            "proc/meminfo": "MemTotal:         928000 kB\n",
            "sys/class/ieee80211/phy0/rfkill0/soft": "0\n",
        }
        for path, text in files.items():
            self.put(path, text)
        monkeypatch.setenv("PATH", str(self.bin))
        monkeypatch.setattr(machine, "ROOT", root)
        monkeypatch.setattr(grp, "getgrnam", self._group)

    def stand_in(self, program, script=None):
        script = _STAND_INS[program] if script is None else script
        self.put(self.bin / program, f'#!/bin/sh\nR={self.root}\necho {program} "$@" >>$R/commands\n{script}\n')
        (self.bin / program).chmod(0o755)

    def put(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def read(self, path):
        return (self.root / path).read_text()

    def ran(self, start):
        return [line for line in self.read("commands").splitlines() if line.startswith(start)]

    def files(self, *folders):
        paths = (
            path for folder in folders or ("boot", "etc", "groups", "usr") for path in (self.root / folder).rglob("*")
        )
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths if path.is_file()}

    def _group(self, name):
        if not (path := self.root / "groups" / name).exists():
            raise KeyError(name)
        return grp.struct_group((name, "x", 1, path.read_text().split()))
