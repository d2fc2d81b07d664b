"""The text of each system file: the units, the udev rules, and the polkit rule that lets the kiosk power off."""

import grp
import json
import pwd
import re
import shlex
from contextlib import suppress
from pathlib import Path

from slappad.appliance.power import CONTROL_GROUP
from slappad.appliance.service import STATE_FOLDER, Service
from slappad.errors import UserError, printable

#: For the pins, the panel's two buses, the pad board, the microphone and USB pads.
DEVICE_GROUPS = ("gpio", "i2c", "spi", "dialout", "audio", "input")
HOTSPOT_SCRIPT = Path("/etc/slappad/hotspot.sh")

UDEV_RULE = """\
# The slappad pad board, a Pico running MicroPython: ModemManager must not probe it, and the kiosk may open it.
ATTRS{idVendor}=="2e8a", ATTRS{idProduct}=="0005", ENV{ID_MM_DEVICE_IGNORE}="1"
SUBSYSTEM=="tty", ATTRS{idVendor}=="2e8a", ATTRS{idProduct}=="0005", GROUP="dialout", MODE="0660"
"""

_HEADER_RULE = """\
# The pins and the panel's buses, as Raspberry Pi OS has them.
SUBSYSTEM=="gpio", KERNEL=="gpiochip*", GROUP="gpio", MODE="0660"
SUBSYSTEM=="i2c-dev", GROUP="i2c", MODE="0660"
SUBSYSTEM=="spidev", GROUP="spi", MODE="0660"
"""

# logind asks for the second action in place of the first while another user is logged in.
# Bookworm's polkit has no `subject.system_unit`, so the rule reads the control group itself.
_POLKIT_RULE = """\
// The slappad kiosk may power off, and nothing else. Its user's other programs gain nothing.
polkit.addRule(function (action, subject) {{
    if ((action.id == "org.freedesktop.login1.power-off" ||
         action.id == "org.freedesktop.login1.power-off-multiple-sessions") && subject.user == {user}) {{
        try {{
            polkit.spawn(["/bin/grep", "-qxF", "0::{group}", "/proc/" + subject.pid + "/cgroup"]);
            return polkit.Result.YES;
        }} catch (notTheKiosk) {{}}
    }}
    return polkit.Result.NOT_HANDLED;
}});
"""

_UNIT = """\
[Unit]
Description=slappad party kiosk
# Never give up: the fault may be a loose wire.
StartLimitIntervalSec=0

[Service]
Type=notify
{prepare}ExecStart={command}
Restart=always
RestartSec=3
# The game loop feeds the watchdog, so a hung game is restarted too.
WatchdogSec=20
TimeoutStopSec=20
SyslogIdentifier=slappad

{identity}
StateDirectory={state.name}
# lgpio makes a FIFO in the working directory.
WorkingDirectory={state}

# PrivateDevices and ProtectClock are left out, because they would hide the pins, the panel and the board.
NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=strict
ProtectHome=read-only
ReadWritePaths={writable}
PrivateTmp={private_tmp}
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
RestrictNamespaces=yes
RestrictSUIDSGID=yes
LockPersonality=yes

[Install]
WantedBy=multi-user.target
"""

HOTSPOT_UNIT = f"""\
[Unit]
Description=slappad's hotspot, while no known Wi-Fi is there
Wants=NetworkManager.service
After=NetworkManager.service

[Service]
ExecStart=/bin/sh {HOTSPOT_SCRIPT}
ExecStopPost=-nmcli connection delete slappad-hotspot
# How long the hotspot must have had no guest, before it stops to look for known Wi-Fi.
Environment=LOOK_AFTER_S=300
Restart=always
RestartSec=10
ConfigurationDirectory=slappad
RuntimeDirectory=slappad-hotspot
NoNewPrivileges=yes
ProtectSystem=strict
ProtectHome=yes

[Install]
WantedBy=multi-user.target
"""

_TV_UNIT = """\
[Unit]
Description=slappad's TV page on HDMI
After=systemd-user-sessions.service getty@tty1.service
Conflicts=getty@tty1.service
StartLimitIntervalSec=0

[Service]
# A browser that opened too soon would be left on its error page.
# Not exec: a cage that fails would wait for ever for PAM's helper, taking it for its own child.
ExecStart=/bin/bash -c 'until (: </dev/tcp/127.0.0.1/{port}) 2>/dev/null; do sleep 1; done; \\
    trap "kill %%1 2>/dev/null" EXIT; "$$@" & wait' wait \\
    cage -s -- chromium --kiosk --ozone-platform=wayland --no-first-run --noerrdialogs \\
    --autoplay-policy=no-user-gesture-required --disable-background-networking --disable-features=Translate \\
    --password-store=basic --user-data-dir=%t/slappad-tv http://127.0.0.1:{port}/tv
Restart=always
RestartSec=3
SyslogIdentifier=slappad-tv
# A login on the first console, which is how logind hands over the screen.
User={user}
PAMName=login
TTYPath=/dev/tty1
StandardInput=tty-force
StandardOutput=journal
# There may be no keyboard or mouse.
Environment=WLR_LIBINPUT_NO_DEVICES=1 XDG_SESSION_TYPE=wayland
# The browser's files are in memory, so each start is a clean one.
RuntimeDirectory=slappad-tv
# The referee comes first.
Nice=5
OOMScoreAdjust=500

[Install]
WantedBy=multi-user.target
"""
#: Where the kiosk serves this machine, whatever the settings say of the network.
_OWN_PORT = 8765


def unit_text(service: Service) -> str:
    # The host's page saves by renaming a draft over the file, and so needs its folder.
    writable = [service.folder, *[service.settings_path.parent] * service.saves_settings]
    paths = filter(None, (service.python, service.config, service.folder))
    needs_tmp = any(path.is_relative_to(tmp) for path in paths for tmp in ("/tmp", "/var/tmp"))
    return _UNIT.format(
        prepare=_prepare(service),
        command=_command(service),
        identity="\n".join(_identity(service)),
        state=STATE_FOLDER,
        writable=" ".join(_word(f"-{path}") for path in writable),
        private_tmp="no" if needs_tmp else "yes",
    )


def read_unit(text: str) -> Service | None:
    """Whose kiosk a unit of this release or an earlier one runs. Its folder is left to the settings."""
    values: dict[str, list[str]] = {"User": [], "ExecStart": [], "Environment": []}
    try:
        for key, _, value in (line.partition("=") for line in text.splitlines()):
            if key in values:
                values[key] += shlex.split(value.removeprefix(":").replace("%%", "%"))
        user, (python, *words) = pwd.getpwnam(values["User"][0]), values["ExecStart"]
        config = Path(words[words.index("--config") + 1]) if "--config" in words else None
        environment = dict(pair.split("=", 1) for pair in values["Environment"])
    except (LookupError, ValueError):
        return None
    return Service(user, Path(python), config, STATE_FOLDER, environment)


def udev_rules() -> str:
    from slappad.pads.usb import lamps

    return f"{UDEV_RULE}{_HEADER_RULE}# The lamps in Buzz! handsets.\n{lamps.UDEV_RULE}\n"


def tv_unit(user_name: str) -> str:
    return _TV_UNIT.format(user=user_name, port=_OWN_PORT)


def polkit_rule(user_name: str) -> str:
    return _POLKIT_RULE.format(user=json.dumps(user_name), group=CONTROL_GROUP)


def _command(service: Service) -> str:
    if re.search(r"""["'\\]""", str(service.python)):
        raise UserError(f"systemd runs no program with a quote or backslash in its path. Move {service.python}")
    words = [str(service.python), "-P", "-m", "slappad", "kiosk"]
    words += ["--config", str(service.config)] if service.config else []
    return _command_line(words)


def _prepare(service: Service) -> str:
    """A folder that is missing at the start is not made writable, so the user makes it first, outside the sandbox."""
    if service.user is None:
        return ""
    as_user = ["setpriv", f"--reuid={service.user.pw_name}", f"--regid={service.user.pw_gid}", "--init-groups"]
    return f"ExecStartPre=-+{_command_line([*as_user, 'mkdir', '-p', str(service.folder)])}\n"


def _command_line(words: list[str]) -> str:
    # A leading colon stops systemd from expanding variables.
    return ":" * any("$" in word for word in words) + " ".join(map(_word, words))


def _identity(service: Service) -> list[str]:
    lines = [f"User={service.user.pw_name}"] if service.user else ["User=slappad", "DynamicUser=yes"]
    groups = []
    for group in DEVICE_GROUPS:
        # One that does not exist would stop the unit.
        with suppress(KeyError):
            groups.append(grp.getgrnam(group).gr_name)
    lines += [f"SupplementaryGroups={' '.join(groups)}"] if groups else []
    return lines + [f"Environment={_word(f'{name}={value}')}" for name, value in service.environment.items()]


def _word(text: str) -> str:
    if printable(text) != text:
        raise UserError(
            f"{text}: a unit cannot hold a path with control characters or bytes that are not UTF-8. Rename it"
        )
    text = text.replace("%", "%%")
    return text if re.fullmatch(r"[\w/.=%-]+", text, re.ASCII) else '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
