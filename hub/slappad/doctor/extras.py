"""The installation, the data folder, the games, the microphone and the broker. Play goes on without any one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile

from slappad.appliance import install
from slappad.config import Settings, data_folder
from slappad.doctor.finding import Finding, State, logged
from slappad.errors import UserError
from slappad.pads.chip import on_a_pi
from slappad.plugins import GAMES
from slappad.textfile import is_absent

MOUNTS = Path("/proc/self/mounts")
MICROPHONE_WAIT_S = 90
_MB = 1_000_000


def installation(settings: Settings) -> Iterator[Finding]:
    if unit := install.installed():
        faults = [Finding(State.WARNING, fault) for fault in install.faults(unit)]
        yield from faults or [Finding(State.OK, "every step is in place, and the kiosk starts at boot.")]


def data(settings: Settings) -> Iterator[Finding]:
    folder = data_folder(settings).absolute()
    nearest = next(path for path in (folder, *folder.parents) if not is_absent(path))
    try:
        with TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(b"slappad")
            os.fsync(trial.fileno())
        free_mb = shutil.disk_usage(nearest).free / _MB
        locked = [path for path in folder.glob("*") if not os.access(path, os.W_OK)]
    except OSError as error:
        raise UserError(
            f"cannot write in {folder} ({error.strerror}), so scores and records are not kept. "
            "Mend that, or set store.folder to another folder."
        ) from None
    if locked:
        raise UserError(f"cannot write {locked[0]}. If it was made under sudo, run `sudo chown -R $USER {folder}`.")
    if free_mb < settings.store.records_mb:
        text = f"{folder} has {free_mb:,.0f} MB free, less than records may take. Make room, or lower store.records_mb."
        yield Finding(State.WARNING, text)
    else:
        yield Finding(State.OK, f"{folder} can be written, and has {free_mb:,.0f} MB free.")
    # Elsewhere an overlay is likely to be a container's, and not in memory.
    if _file_system(nearest.resolve()) in (("tmpfs", "overlay") if on_a_pi() else ("tmpfs",)):
        yield Finding(
            State.WARNING,
            "it is in memory, so scores vanish at power-off. "
            "Turn off the overlay file system in `sudo raspi-config`, or set store.folder to a real disk.",
        )


def games(settings: Settings) -> Iterator[Finding]:
    yield Finding(State.OK, f"{', '.join(kind.TITLE for kind in GAMES.values())}.")
    yield from (Finding(State.BROKEN, str(failure)) for failure in GAMES.failures)


def microphone(settings: Settings) -> Iterator[Finding]:
    if not any(settings.rules(game).wants_shouts for game in GAMES):
        return
    from slappad.microphone import Microphone

    faults: SimpleQueue[str | None] = SimpleQueue()
    device = Microphone(settings.sound.microphone, lambda: None, faults.put)
    with logged() as warnings:
        device.open()
        try:
            fault = faults.get(timeout=MICROPHONE_WAIT_S)
        except Empty:
            fault = "it does not start. Unplug it and plug it in again"
        finally:
            device.close()
    if fault:
        raise UserError(warnings[0].getMessage() if warnings else fault)
    yield Finding(State.OK, "sound arrives, and the speech model loads.")


def broker(settings: Settings) -> Iterator[Finding]:
    if not settings.mqtt.broker:
        return
    from slappad.mqtt.connection import BrokerError, BrokerFault, Packet, Session, Topics, broker_name

    topics, heard = Topics(settings.mqtt), set()
    try:
        with closing(Session(settings.mqtt, topics, lambda packet: heard.add(packet.topic))) as session:
            # With no will, so that a kiosk which is running stays online.
            session.open(will=False)
            session.publish(Packet(topics.to(topics.run), b"{}"))
            if not session.wait_for(lambda: topics.to(topics.run) in heard):
                raise BrokerError(BrokerFault.FORBIDDEN)
            session.say_goodbye()
            with suppress(BrokerError):
                session.turn()
    except BrokerError as error:
        raise UserError(error.explain(settings.mqtt)) from None
    how = "over TLS" if settings.mqtt.encrypted else "unencrypted"
    yield Finding(State.OK, f"{broker_name(settings.mqtt)} passes on messages, {how}. This table is {topics.table}.")


def _file_system(path: Path) -> str | None:
    kinds = {}
    with suppress(OSError):
        for _, place, kind, *_ in map(str.split, MOUNTS.read_text(errors="replace").splitlines()):
            kinds[Path(place.replace("\\040", " "))] = kind
    return next((kinds[place] for place in (path, *path.parents) if place in kinds), None)
