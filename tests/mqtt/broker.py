"""A real Mosquitto on loopback, and tables and listeners to put on it."""

import getpass
import socket
import subprocess
import threading
import time
from dataclasses import replace

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from slappad import config
from slappad.mqtt.sharing import SharedKeeper
from slappad.scores.night import Moment
from slappad.table.scene import Scores
from tests import needs

PATIENCE_S = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.005)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Broker:
    """It keeps nothing across a restart."""

    def __init__(self, folder, *lines):
        self.port = free_port()
        self._file = folder / "mosquitto.conf"
        lines = (f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1", *(lines or ["allow_anonymous true"]))
        self._file.write_text("\n".join(lines) + "\n")
        self.start()

    def start(self):
        command = [needs.program("mosquitto", "/usr/sbin/mosquitto"), "-c", self._file]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        until(self._is_listening)

    def close(self):
        self.process.kill()
        self.process.wait()

    def section(self, *lines):
        return "\n".join(("[mqtt]", f"broker = '127.0.0.1:{self.port}'", *lines, ""))

    def _is_listening(self):
        assert self.process.poll() is None, "mosquitto has stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Listener:
    """Some other program on the broker."""

    def __init__(self, broker, topic="slappad/#"):
        self.messages, ready = [], threading.Event()
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_connect = lambda client, *_: client.subscribe(topic)
        self._client.on_subscribe = lambda *_: ready.set()
        self._client.on_message = lambda _client, _data, message: self.messages.append(message)
        self._client.connect("127.0.0.1", broker.port)
        self._client.loop_start()
        assert ready.wait(PATIENCE_S)

    def heard(self, topic):
        return [message.payload.decode() for message in list(self.messages) if message.topic == topic]

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(PATIENCE_S)

    def close(self):
        self._client.disconnect()


class Table:
    """The scores of one table, as the hub runs them. `skipped_s` moves its clocks on."""

    def __init__(self, section, folder, **moment):
        self.scores, self.faults, self.skipped_s, self.moment = Scores(), [], 0, moment
        settings = config.parse(section).mqtt
        self.keeper = SharedKeeper(settings, folder, self._show, self.faults.append, clock=self.now)
        self.connection = self.keeper.connection
        self.keeper.open()

    def now(self):
        now = replace(Moment.now(), **self.moment)
        return replace(now, wall_s=now.wall_s + self.skipped_s, uptime_s=now.uptime_s + self.skipped_s)

    def skip(self, seconds):
        self.skipped_s += seconds
        assert self.keeper.catch_up(PATIENCE_S)

    def play(self, result):
        saved = threading.Event()
        self.keeper.add(result, saved.set)
        assert saved.wait(PATIENCE_S)

    @property
    def leaderboards(self):
        scores = self.scores
        return scores.tonight, scores.all_time

    def wins(self):
        """Tonight's, and all time's."""
        return tuple({row.name: row.wins for row in rows if row.wins} for rows in self.leaderboards)

    def close(self):
        self.keeper.close()

    def _show(self, scores):
        self.scores = scores
