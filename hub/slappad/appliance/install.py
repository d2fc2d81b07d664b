"""Works through the steps: to install, to say what that would change, to undo it, and for the doctor."""

import shlex
import socket
from collections.abc import Callable, Iterator
from dataclasses import replace

from slappad.appliance.machine import ADDED_PATH, Machine
from slappad.appliance.service import Service, describe, settings_of
from slappad.appliance.steps import (
    HOTSPOT_PATH,
    POLKIT_PATH,
    PROGRAM,
    RESTART_PATH,
    RULE_PATH,
    STEPS,
    TV_PATH,
    UNIT_PATH,
    WIFI_PATH,
    Job,
    Step,
)
from slappad.appliance.unit import read_unit
from slappad.errors import UserError

__all__ = ["POLKIT_PATH", "RULE_PATH", "UNIT_PATH", "install", "uninstall"]

Say = Callable[[str], None]
#: Those that need only the standard library, and so can run before the program is there.
FIRST_STEPS = STEPS[: STEPS.index(PROGRAM) + 1]
_START = "Start the kiosk"
_DRY = "This was a dry run: nothing has changed."
_DEVICES = [f"--subsystem-match={kind}" for kind in ("gpio", "i2c-dev", "leds", "spidev", "tty")]


def install(
    service: Service, hotspot: bool | None = None, tv: bool | None = None, dry_run: bool = False, say: Say = print
) -> None:
    """Safe to run again, which is how a change of settings file or folder takes effect."""
    job = replace(job_for(service, hotspot, tv), settings=settings_of(service))
    if announce(job, dry_run, say):
        carry_out(job, STEPS, say)
        finish(job, say)


def job_for(service: Service, hotspot: bool | None, tv: bool | None) -> Job:
    """An option that is None stays as it was installed."""
    if service.user is None:
        raise UserError("the kiosk does not run as root. Run this as an ordinary user, or name one with --user")
    machine = Machine()
    hotspot = machine.has(HOTSPOT_PATH) if hotspot is None else hotspot
    return Job(machine, service, service.user, hotspot, machine.has(TV_PATH) if tv is None else tv)


def announce(job: Job, dry_run: bool, say: Say) -> bool:
    """Refuses what could not work, and says what will change. Returns whether to go on."""
    for step in STEPS:
        if step.wanted(job) and (obstacle := step.obstacle(job)):
            raise UserError(obstacle)
    say("This would:" if dry_run else "This will:")
    for step in STEPS:
        if change := _change(job, step):
            say(f"  - {change}")
    say(f"  - {_START}")
    say(_DRY if dry_run else "")
    return not dry_run


def carry_out(job: Job, steps: tuple[Step, ...], say: Say) -> None:
    job.machine.begin_changes()
    wanted = [step for step in STEPS if step.wanted(job)]
    for step in steps:
        # Asked anew, since one step can make work for the next.
        change = _change(job, step)
        if step in wanted:
            aside = " already done" if not change else " this takes some minutes" if step in FIRST_STEPS else ""
            say(f"[{wanted.index(step) + 1}/{len(wanted) + 1}] {step.title(job)} ...{aside}")
            if change:
                step.apply(job)
        elif change:
            say(f"{change} ...")
            step.undo(job.machine)


def finish(job: Job, say: Say) -> None:
    """Puts every file into effect, whether it was written by this run or by one that stopped short."""
    machine = job.machine
    last = sum(step.wanted(job) for step in STEPS) + 1
    say(f"[{last}/{last}] {_START} ...")
    _reload(machine)
    machine.run("udevadm", "trigger", "--settle", "--action=add", *_DEVICES)
    remedy = "The kiosk is installed but did not start, and keeps trying. For the cause: journalctl -u slappad -n 20"
    machine.run("systemctl", "restart", UNIT_PATH.name, remedy=remedy)
    if job.tv:
        machine.run("systemctl", "restart", TV_PATH.name)
    if job.hotspot:
        # Not a restart: this may be running over the hotspot.
        machine.run("systemctl", "start", HOTSPOT_PATH.name)
    for line in _what_next(job):
        say(line)


def uninstall(dry_run: bool = False, with_program: bool = False, say: Say = print) -> None:
    """Leaves settings, records and scores. Safe to run again, and after only part of an install."""
    machine = Machine()
    steps = [step for step in reversed(STEPS) if (with_program or step is not PROGRAM) and step.present(machine)]
    if dry_run:
        for line in ("This would:", *(f"  - {step.undoing}" for step in steps), _DRY):
            say(line)
        return
    machine.begin_changes()
    for number, step in enumerate(steps, 1):
        say(f"[{number}/{len(steps)}] {step.undoing} ...")
        step.undo(machine)
    if machine.has(ADDED_PATH.parent):
        machine.run("rmdir", "--ignore-fail-on-non-empty", machine.path(ADDED_PATH.parent))
    _reload(machine)
    say("The kiosk is stopped, and no longer starts at boot. Your settings, records and scores are where they were.")


def installed() -> Service | None:
    """As its unit has it, and so with no word of its folder."""
    return read_unit(Machine().read(UNIT_PATH))


def faults(unit: Service) -> Iterator[str]:
    """What is amiss with the installed kiosk, each with its remedy. Changes nothing, and asks for no password."""
    assert unit.user
    service = replace(describe(unit.config, unit.user.pw_name, unit.environment), python=unit.python)
    job = replace(job_for(service, None, None), settings=settings_of(service))
    again = shlex.join(["slappad", "kiosk", "install", *_config_option(service)])
    for step in STEPS:
        if step.wanted(job) and (obstacle := step.obstacle(job)):
            yield f"{obstacle}."
        elif change := _change(job, step):
            yield f"still to do: {change}. Run `{again}`."
    if job.machine.has(RESTART_PATH):
        yield "the panel's bus waits for a restart. Run `sudo reboot`."


def _change(job: Job, step: Step) -> str | None:
    if step.wanted(job):
        cannot_tell = job.settings is None and step not in FIRST_STEPS
        return step.title(job) if cannot_tell or not step.done(job) else None
    return step.undoing if step not in FIRST_STEPS and step.present(job.machine) else None


def _reload(machine: Machine) -> None:
    machine.run("udevadm", "control", "--reload")
    machine.run("systemctl", "daemon-reload")
    # The host's next move is often to pull the plug.
    machine.run("sync")


def _config_option(service: Service) -> list[str]:
    return ["--config", str(service.config)] if service.config else []


def _what_next(job: Job) -> Iterator[str]:
    service, settings = job.service, settings_of(job.service)
    yield ""
    yield "The kiosk is running, and starts at every boot."
    if settings.tv.network:
        site = f"http://{socket.gethostname().partition('.')[0]}.local:{settings.tv.port}"
        yield f"  The TV page:     {site}/tv"
        yield f"  The host's page: {site}/host"
    else:
        yield "  Phones cannot reach it until you set network = true under [tv]."
    if pin := settings.kiosk.host_pin:
        is_new = job.settings and job.settings.kiosk.host_pin is None
        yield f"  The host's PIN:  {pin.get_secret_value() if is_new else 'host_pin, in its settings'}"
    if job.hotspot:
        yield "  The hotspot:     {}, password {}".format(*job.machine.read(WIFI_PATH).splitlines())
    fixed = "" if service.saves_settings else " (the host's page cannot save a file there)"
    yield f"  Its settings:    {service.settings_path}{fixed}"
    yield f"  Its scores:      {shlex.join(['slappad', 'scores', *_config_option(service)])}"
    yield "  Its log:         journalctl -u slappad"
    yield f"  To undo it:      {'make uninstall' if job.source else 'slappad kiosk uninstall'}"
    if not settings.names_pads:
        yield "Plug in USB buzzers, or wire buttons (hardware/starter). The cards show on a panel, or the TV page."
    if job.machine.has(RESTART_PATH):
        yield ""
        yield "Restart once, to turn on the panel's bus: sudo reboot"
