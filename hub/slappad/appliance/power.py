"""Switches the Pi off, through logind, which is the only way open to a service that can gain no privileges."""

import asyncio
import os
import signal
import subprocess
from pathlib import Path
from threading import Event

from slappad.errors import UserError
from slappad.supervisor import aside

#: Where systemd puts the installed kiosk. The polkit rule goes by it too.
CONTROL_GROUP = "/system.slice/slappad.service"
OWN_GROUPS = Path("/proc/self/cgroup")
_PATIENCE_S = 30
_LOGIND = ("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")
# Not `systemctl poweroff`, which tries other ways when logind says no.
_POWER_OFF = ("busctl", "call", "--allow-interactive-authorization=no", *_LOGIND, "PowerOff", "b", "false")
_BY_HAND = 'Run "sudo poweroff" on the Pi'

#: Set from the moment of asking, since systemd may stop the kiosk before logind's answer is read.
shutting_down = Event()


def can_shut_down() -> bool:
    """Only the installed service may, so that a kiosk tried out by hand never switches its computer off."""
    try:
        groups = OWN_GROUPS.read_text(errors="replace").splitlines()
    except OSError:
        return False
    started_by_systemd = os.environ.get("SYSTEMD_EXEC_PID") == str(os.getpid())
    return started_by_systemd and any(line.endswith(f":{CONTROL_GROUP}") for line in groups)


async def shut_down() -> None:
    """Returns once logind has agreed. systemd then stops the kiosk, which saves and closes as at any other stop."""
    if not can_shut_down():
        raise UserError(
            "This kiosk was started by hand, so it leaves the computer on. "
            'Only one that "slappad kiosk install" set up can shut down'
        )
    if shutting_down.is_set():
        return
    shutting_down.set()
    await asyncio.wrap_future(aside(_ask_logind))


def _ask_logind() -> None:
    if refusal := _refusal():
        shutting_down.clear()
        raise UserError(refusal)


def _refusal() -> str | None:
    # Or busctl would report to systemd as if it were the kiosk.
    environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    try:
        done = subprocess.run(
            _POWER_OFF, env=environment, capture_output=True, text=True, errors="replace", timeout=_PATIENCE_S
        )
    except OSError as error:
        return f"The Pi cannot be asked to shut down (busctl: {error.strerror}). {_BY_HAND}"
    except subprocess.TimeoutExpired:
        return f"The Pi did not answer the request to shut down. {_BY_HAND}"
    # Stopping the service stops busctl with it.
    if done.returncode in (0, -signal.SIGTERM):
        return None
    cause = " ".join(done.stderr.split()).removeprefix("Call failed: ").rstrip(".") or f"status {done.returncode}"
    if "authentication" in cause or "denied" in cause:
        return (
            f"The kiosk is not allowed to shut the Pi down ({cause}). {_BY_HAND}. "
            'For next time, run "sudo apt install polkitd", then "slappad kiosk install" again'
        )
    return f"The Pi refused to shut down ({cause}). {_BY_HAND}"
