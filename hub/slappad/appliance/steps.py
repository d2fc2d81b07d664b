"""An installation, as a list of steps. The installer, its dry run, its undoing and the doctor all read `STEPS`.

`make install` loads this before any of slappad's dependencies are there, so those are imported on use.
"""

import grp
import hashlib
import pwd
import re
import secrets
import shutil
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from slappad.appliance import unit
from slappad.appliance.machine import Machine
from slappad.appliance.service import Service
from slappad.errors import UserError

if TYPE_CHECKING:
    from slappad.config import Settings
    from slappad.setup.edit import Change

UNIT_PATH = Path("/etc/systemd/system/slappad.service")
RULE_PATH = Path("/etc/udev/rules.d/70-slappad.rules")
POLKIT_PATH = Path("/etc/polkit-1/rules.d/60-slappad.rules")
TV_PATH = UNIT_PATH.with_name("slappad-tv.service")
HOTSPOT_PATH = UNIT_PATH.with_name("slappad-hotspot.service")
WIFI_PATH = Path("/etc/slappad/hotspot")
BOOT_PATH = Path("/boot/firmware/config.txt")
MODULES_PATH = Path("/etc/modules-load.d/slappad.conf")
COMMAND_PATH = Path("/usr/local/bin/slappad")
#: There from a change that needs a restart until that restart.
RESTART_PATH = Path("/run/slappad-restart")
#: In the user's home.
OWN_VENV = Path(".local/lib/slappad")


@dataclass(frozen=True)
class Job:
    """What is wanted, and where."""

    machine: Machine
    service: Service
    user: pwd.struct_passwd
    hotspot: bool = False
    tv: bool = False
    #: The clone to install the program from. Without one, the program is left as it is.
    source: Path | None = None
    #: None until the program that can read them is installed.
    settings: "Settings | None" = None

    @property
    def on_a_pi(self) -> bool:
        return self.machine.has(BOOT_PATH)


class Step(ABC):
    """`apply` and `undo` are safe to run again, also after stopping half-way."""

    #: What `undo` does.
    undoing = ""

    @abstractmethod
    def title(self, job: Job) -> str:
        """What `apply` does."""

    def wanted(self, job: Job) -> bool:
        return True

    def obstacle(self, job: Job) -> str | None:
        """Why it could not work here, with the remedy."""
        return None

    @abstractmethod
    def done(self, job: Job) -> bool: ...

    @abstractmethod
    def apply(self, job: Job) -> None: ...

    def present(self, machine: Machine) -> bool:
        """Whether there is anything to undo."""
        return False

    def undo(self, machine: Machine) -> None:
        raise NotImplementedError


class Packages(Step):
    undoing = "Give up the packages that were added, for `sudo apt autoremove` to remove"

    def title(self, job: Job) -> str:
        return f"Install the system's packages: {' '.join(self._missing(job) or self._names(job))}"

    def wanted(self, job: Job) -> bool:
        return bool(shutil.which("apt-get"))

    def done(self, job: Job) -> bool:
        return not self._missing(job)

    def apply(self, job: Job) -> None:
        missing = self._missing(job)
        job.machine.note_added("package", missing)
        quietly = ("env", "DEBIAN_FRONTEND=noninteractive")
        # The first finishes what a power cut left. If either fails, the install may work still, or will say why not.
        job.machine.run(*quietly, "sh", "-c", "dpkg --configure -a; apt-get -qq update; true")
        job.machine.run(
            *(*quietly, "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300", "install", "--no-install-recommends"),
            *missing,
            remedy="Check the Pi's network and its free space, and run this again",
        )

    def present(self, machine: Machine) -> bool:
        return bool(machine.added("package"))

    def undo(self, machine: Machine) -> None:
        # Removing one would take with it whatever has come to need it since.
        if names := self._installed(machine, machine.added("package")):
            machine.run("apt-mark", "auto", *names)
        machine.forget_added("package")

    def _names(self, job: Job) -> list[str]:
        needs = {
            "polkitd": True,
            "python3-venv": job.source is not None,
            "avahi-daemon python3-spidev": job.on_a_pi,
            # Only Raspberry Pi OS has it.
            "python3-lgpio": job.machine.has("/etc/rpi-issue"),
            "dnsmasq-base iw network-manager wpasupplicant": job.hotspot,
            "cage chromium fonts-dejavu-core libpam-systemd xwayland": job.tv,
        }
        return [name for names, needed in needs.items() if needed for name in names.split()]

    def _missing(self, job: Job) -> list[str]:
        installed = self._installed(job.machine, self._names(job))
        return [name for name in self._names(job) if name not in installed]

    def _installed(self, machine: Machine, names: list[str]) -> list[str]:
        states = machine.ask("dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *names)
        return [name for name in names if f"{name} installed" in states.splitlines()]


class Program(Step):
    """A copy, so that the clone can be moved, and `git pull` changes nothing under a running kiosk."""

    undoing = f"Remove {COMMAND_PATH}, and the program if it is in ~/{OWN_VENV}"

    def title(self, job: Job) -> str:
        return f"Install slappad in {job.service.python.parents[1]}, and as {COMMAND_PATH}"

    def wanted(self, job: Job) -> bool:
        return job.source is not None

    def done(self, job: Job) -> bool:
        command = job.machine.path(COMMAND_PATH)
        linked = command.is_symlink() and command.readlink() == job.service.python.with_name("slappad")
        return linked and job.machine.read(self._stamp(job)) == self._digest(job)

    def apply(self, job: Job) -> None:
        machine, python = job.machine, job.service.python
        machine.run("rm", "-f", self._stamp(job), user=job.user)
        if not machine.ask(python, "-m", "pip", "--version"):
            # The system's lgpio and spidev, and wheels, so that nothing has to compile.
            machine.run(sys.executable, "-m", "venv", "--system-site-packages", python.parents[1], user=job.user)
        machine.run(
            *(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"),
            f"{job.source}[mqtt]",
            user=job.user,
            remedy="Check the Pi's network, its clock and its free space, and run this again",
        )
        machine.run("ln", "-sfn", python.with_name("slappad"), machine.path(COMMAND_PATH))
        machine.write(self._stamp(job), self._digest(job), user=job.user)

    def present(self, machine: Machine) -> bool:
        return machine.path(COMMAND_PATH).is_symlink()

    def undo(self, machine: Machine) -> None:
        venv = machine.path(COMMAND_PATH).readlink().parent.parent
        if venv.is_absolute() and venv.match(str(OWN_VENV)):
            machine.run("rm", "-rf", venv)
        machine.remove(COMMAND_PATH)

    def _stamp(self, job: Job) -> Path:
        return job.service.python.parents[1] / "slappad-source"

    def _digest(self, job: Job) -> str:
        assert job.source
        # A new release of the system brings a new Python, which sees none of the old one's packages.
        digest = hashlib.sha256(str(job.service.python.resolve()).encode())
        for pattern in ("pyproject.toml", "hub/**/*", "firmware/**/*"):
            for path in sorted(job.source.glob(pattern)):
                if path.is_file() and "__pycache__" not in path.parts:
                    digest.update(bytes(path.relative_to(job.source)) + path.read_bytes())
        return digest.hexdigest()


class Groups(Step):
    """The unit names its own groups. These let the same user run `slappad setup` and `slappad doctor`."""

    undoing = "Leave the groups that were joined, and remove those that were made"

    def title(self, job: Job) -> str:
        return f"Add {job.user.pw_name} to the groups {', '.join(self._missing(job) or unit.DEVICE_GROUPS)}"

    def done(self, job: Job) -> bool:
        return not self._missing(job)

    def apply(self, job: Job) -> None:
        machine, user = job.machine, job.user.pw_name
        for group in self._missing(job):
            if _members(group) is None:
                machine.note_added("group", [group])
                machine.run("groupadd", "--system", group)
            machine.note_added("member", [f"{user} {group}"])
            machine.run("gpasswd", "--add", user, group)

    def present(self, machine: Machine) -> bool:
        return bool(machine.added("member") or machine.added("group"))

    def undo(self, machine: Machine) -> None:
        for user, group in map(str.split, machine.added("member")):
            if user in (_members(group) or ()):
                machine.run("gpasswd", "--delete", user, group)
        for group in machine.added("group"):
            if _members(group) == []:
                machine.run("groupdel", group)
        machine.forget_added("member")
        machine.forget_added("group")

    def _missing(self, job: Job) -> list[str]:
        user = job.user.pw_name
        return [group for group in unit.DEVICE_GROUPS if user not in (_members(group) or ())]


def _members(group: str) -> list[str] | None:
    try:
        return grp.getgrnam(group).gr_mem
    except KeyError:
        return None


class Bus(Step):
    undoing = f"Take slappad's lines out of {BOOT_PATH}"
    _FIRST, _LAST = "# slappad: the panel's bus. Uninstalling removes these lines.", "# slappad: end"
    _OURS = re.compile(rf"^{re.escape(_FIRST)}.*?^{_LAST}\r?\n?", re.MULTILINE | re.DOTALL)
    # Before the Pi 5, the bus's clock is cut from the core's, which slows when idle. These are each core's full speed.
    _HOLD = "[pi0]\ncore_freq_min=400\n[pi3]\ncore_freq_min=400\n[pi4]\ncore_freq_min=500\n[all]\n"

    def title(self, job: Job) -> str:
        return f"Turn on the panel's bus at a speed that holds, in {BOOT_PATH}"

    def wanted(self, job: Job) -> bool:
        if job.settings is None:
            return job.on_a_pi
        # Other buses are turned on by overlays, which are their owner's affair.
        display = job.settings.display
        is_usual = display.i2c_port == 1 if display.bus == "i2c" else display.spi_port == 0
        return job.on_a_pi and display.is_panel and is_usual

    def done(self, job: Job) -> bool:
        boot = job.machine.read(BOOT_PATH).replace("\r", "")
        return self._lines(job) in boot and job.machine.has(MODULES_PATH)

    def apply(self, job: Job) -> None:
        theirs = self._OURS.sub("", job.machine.read(BOOT_PATH))
        job.machine.write(RESTART_PATH, "")
        job.machine.write(MODULES_PATH, "i2c-dev\n")
        job.machine.write(BOOT_PATH, theirs + ("" if theirs.endswith("\n") else "\n") + self._lines(job))

    def present(self, machine: Machine) -> bool:
        return machine.has(MODULES_PATH) or self._FIRST in machine.read(BOOT_PATH)

    def undo(self, machine: Machine) -> None:
        if self._OURS.search(boot := machine.read(BOOT_PATH)):
            machine.write(BOOT_PATH, self._OURS.sub("", boot))
        machine.remove(MODULES_PATH)

    def _lines(self, job: Job) -> str:
        on_spi = job.settings is not None and job.settings.display.bus == "spi"
        # Whoever has set the core's speed, as for a serial port, has a reason.
        is_set = re.search(r"^\s*(core|gpu)_freq", self._OURS.sub("", job.machine.read(BOOT_PATH)), re.MULTILINE)
        i2c = "dtparam=i2c_arm=on\ndtparam=i2c_arm_baudrate=400000\n" + ("" if is_set else self._HOLD)
        bus = "dtparam=spi=on\n" if on_spi else i2c
        return f"{self._FIRST}\n[all]\n{bus}{self._LAST}\n"


class Home(Step):
    """The data folder and the settings. Undoing leaves both."""

    _NEW = "# slappad's settings. After a change: sudo systemctl restart slappad\n"

    def title(self, job: Job) -> str:
        if job.settings is None:
            return "Make the data folder and the settings, if they are missing"
        keys = ", ".join(f"{change.section}.{change.key}" for change in self._changes(job))
        settings = f"; for phones, set {keys} in {job.service.settings_path}" if keys else ""
        return f"Keep scores in {job.service.folder}{settings}"

    def done(self, job: Job) -> bool:
        return job.machine.has(job.service.folder) and not self._changes(job)

    def apply(self, job: Job) -> None:
        from slappad.config import LIMIT_BYTES
        from slappad.setup.edit import with_values
        from slappad.textfile import read_text

        remedy = "Set store.folder to one that the kiosk's user can write"
        job.machine.run("mkdir", "-p", job.service.folder, user=job.user, remedy=remedy)
        if changes := self._changes(job):
            path = job.service.settings_path.resolve()
            text, mode = (read_text(path, LIMIT_BYTES), path.stat().st_mode) if path.exists() else (self._NEW, 0o600)
            job.machine.write(path, with_values(text, str(path), changes), mode, job.user)

    def _changes(self, job: Job) -> "list[Change]":
        """Only keys that are not written. An upgrade changes none, unless a new hotspot or TV would be of no use."""
        from pydantic import SecretStr

        from slappad.setup.edit import Change

        assert job.settings
        machine, tv, kiosk = job.machine, job.settings.tv, job.settings.kiosk
        is_first = not machine.has(UNIT_PATH)
        changes = []
        if "network" not in tv.model_fields_set and (is_first or (job.hotspot and not machine.has(HOTSPOT_PATH))):
            changes.append(Change("tv", "network", True))
        # Names change whom the scores go to, so a table that has been played at is not given them.
        if "guest_names" not in kiosk.model_fields_set and is_first and not machine.has(job.service.folder / "records"):
            changes.append(Change("kiosk", "guest_names", True))
        # A PIN that the kiosk makes shows only on a panel, and there may be none.
        if kiosk.host_pin is None and (is_first or (job.tv and not machine.has(TV_PATH))):
            changes.append(Change("kiosk", "host_pin", SecretStr(str(100_000 + secrets.randbelow(900_000)))))
        return changes


class Files(Step):
    """Files that are slappad's alone. A unit among them starts at boot."""

    paths: tuple[Path, ...]

    @abstractmethod
    def texts(self, job: Job) -> tuple[str, ...]:
        """One for each path."""

    def done(self, job: Job) -> bool:
        files = zip(self.paths, self.texts(job), strict=True)
        enabled = (job.machine.has(f"{path.parent}/multi-user.target.wants/{path.name}") for path in self._units())
        return all(job.machine.read(path) == text for path, text in files) and all(enabled)

    def apply(self, job: Job) -> None:
        for path, text in zip(self.paths, self.texts(job), strict=True):
            job.machine.write(path, text)
        for path in self._units():
            job.machine.run("systemctl", "enable", path.name)

    def present(self, machine: Machine) -> bool:
        return any(map(machine.has, self.paths))

    def undo(self, machine: Machine) -> None:
        for path in filter(machine.has, self._units()):
            machine.run("systemctl", "disable", "--now", path.name)
        machine.remove(*self.paths)

    def _units(self) -> list[Path]:
        return [path for path in self.paths if path.suffix == ".service"]


class Permissions(Files):
    paths = (RULE_PATH, POLKIT_PATH)
    undoing = f"Remove {RULE_PATH} and {POLKIT_PATH}"

    def title(self, job: Job) -> str:
        return f"Let the kiosk use its devices, and shut down: {RULE_PATH}, {POLKIT_PATH}"

    def texts(self, job: Job) -> tuple[str, ...]:
        return unit.udev_rules(), unit.polkit_rule(job.user.pw_name)

    def done(self, job: Job) -> bool:
        try:
            return super().done(job)
        except PermissionError:
            # Only root may look among polkit's rules. The other file was as it should be.
            return True


class Hotspot(Files):
    paths = (WIFI_PATH, unit.HOTSPOT_SCRIPT, HOTSPOT_PATH)
    undoing = "Stop the hotspot, and remove it"
    #: None can be taken for another on the panel.
    _LETTERS = "abcdefhkmnprstuwxyz"

    def title(self, job: Job) -> str:
        return f"Make a hotspot whenever no known Wi-Fi is there: {HOTSPOT_PATH}"

    def wanted(self, job: Job) -> bool:
        return job.hotspot

    def obstacle(self, job: Job) -> str | None:
        radios = job.machine.path("/sys/class/ieee80211")
        if not any(radios.glob("*")):
            return "this computer has no Wi-Fi radio to make a hotspot with. Plug one in, or give --no-hotspot"
        if {switch.read_text().strip() for switch in radios.glob("*/rfkill*/soft")} == {"1"}:
            return (
                "the Wi-Fi radio is off, as it is until it has a country. "
                "Run `sudo raspi-config nonint do_wifi_country GB`, with your own country's code"
            )
        name, password, *_ = *map(str.strip, self._wifi(job).splitlines()), "", ""
        if not (1 <= len(name.encode(errors="replace")) <= 32 and re.fullmatch("[ -~]{8,63}", password)):
            return f"{WIFI_PATH} needs a name, and on the next line a password of 8 to 63 plain characters. Mend it"
        return None

    def texts(self, job: Job) -> tuple[str, ...]:
        return self._wifi(job), Path(__file__).with_name("hotspot.sh").read_text(), unit.HOTSPOT_UNIT

    def _wifi(self, job: Job) -> str:
        password = "".join(secrets.choice(self._LETTERS) for _ in range(8))
        return job.machine.read(WIFI_PATH) or f"slappad-{10 + secrets.randbelow(90)}\n{password}\n"


class KioskUnit(Files):
    paths = (UNIT_PATH,)
    undoing = f"Stop the kiosk, and remove {UNIT_PATH}"

    def title(self, job: Job) -> str:
        return f"Run the kiosk at every boot, as {job.user.pw_name} with {job.service.settings_path}: {UNIT_PATH}"

    def obstacle(self, job: Job) -> str | None:
        try:
            self.texts(job)
        except UserError as error:
            return str(error)
        return None

    def texts(self, job: Job) -> tuple[str, ...]:
        return (unit.unit_text(job.service),)


class Tv(Files):
    paths = (TV_PATH,)
    undoing = "Stop showing the TV page on HDMI"
    #: Less than a Pi of 1 GB has left once the GPU has had its share, and more than one of 512 MB has at all.
    _LEAST_MB = 600

    def title(self, job: Job) -> str:
        return f"Show the TV page on HDMI, in place of the login prompt: {TV_PATH}"

    def wanted(self, job: Job) -> bool:
        return job.tv

    def obstacle(self, job: Job) -> str | None:
        total = re.search(r"MemTotal: *(\d+) kB", job.machine.read("/proc/meminfo"))
        if total and (mb := int(total[1]) // 1024) < self._LEAST_MB:
            return (
                f"this computer has {mb} MB of memory, and the TV's browser needs 1 GB. "
                "Give --no-tv, and open the TV page on a smart TV, a tablet or a laptop"
            )
        if job.machine.ask("systemctl", "is-active", "display-manager").strip() == "active":
            return (
                "a desktop has the screen. Run `sudo systemctl set-default multi-user.target` and restart, "
                "or give --no-tv and open the TV page in its browser"
            )
        return None

    def texts(self, job: Job) -> tuple[str, ...]:
        return (unit.tv_unit(job.user.pw_name),)

    def undo(self, machine: Machine) -> None:
        super().undo(machine)
        machine.run("sh", "-c", "systemctl start --no-block getty@tty1; true")


PROGRAM = Program()
STEPS = (Packages(), PROGRAM, Groups(), Permissions(), Bus(), Home(), Hotspot(), KioskUnit(), Tv())
