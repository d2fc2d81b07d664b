"""Runs in the guest, and does what guest.py asks over a virtual serial port."""

import fcntl
import os
import pickle
import signal
import subprocess
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Queue
from tempfile import TemporaryFile, mkdtemp
from threading import Thread

from tests.rig import usb
from tests.rig.header import Drive, Script, Step

LINES = 28
EVIOCGRAB = 0x40044590


class Process:
    def __init__(self, command):
        self.errors = TemporaryFile("w+")  # noqa: SIM115
        self.child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self.errors, text=True
        )
        self.lines = Queue()
        self.reader = Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        for line in self.child.stdout:
            self.lines.put(line.rstrip("\n"))
        self.lines.put(None)


class Agent:
    def __init__(self):
        self._processes = {}
        self._scripts = {}
        self._controllers = {}
        self._keys = count()
        # Only an idle guest's clock follows the host's. So this runs during scripts, to keep a stall out of their gaps.
        self._spinner = subprocess.Popen(["chrt", "--idle", "0", "/run/spin"])

    def reset(self):
        """Stop everything, let go of the lines, and move to an empty home."""
        for process in self._processes.values():
            process.child.kill()
            process.child.wait()
        for script in self._scripts.values():
            script.abandon()
        self._processes, self._scripts = {}, {}
        for socket in list(self._controllers):
            self.unplug_usb(socket)
        self.finish(self.begin(Step(0, line, Drive.LET_GO) for line in range(LINES)))
        self.plug(True)
        os.environ["HOME"] = mkdtemp()
        os.chdir(os.environ["HOME"])
        Path.cwd().chmod(0o755)

    def plug(self, plugged):
        self.write("/sys/module/header/parameters/plugged", "Y" if plugged else "N")

    def plug_usb(self, kind, socket):
        """`kind` names a class of usb.py."""
        self._controllers[socket] = getattr(usb, kind)(socket)

    def unplug_usb(self, socket):
        self._controllers.pop(socket).unplug()

    def report_usb(self, reports):
        """Each is (nanoseconds from now, socket, buttons pressed, buttons released). Returns when each was sent."""
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(50))
        start_ns, sent = time.monotonic_ns(), []
        try:
            for at_ns, socket, pressed, released in reports:
                time.sleep(max(0, start_ns + at_ns - time.monotonic_ns()) / 1e9)
                sent.append(self._controllers[socket].report(pressed, released))
        finally:
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        return sent

    def can_grab_usb(self, socket):
        with Path(self._controllers[socket].node).open("rb") as node, suppress(OSError):
            return fcntl.ioctl(node, EVIOCGRAB, 1) == 0
        return False

    def usb_outputs(self, socket):
        return self._controllers[socket].outputs

    def write(self, path, text):
        Path(path).write_text(text)

    def read(self, pattern):
        """The text of each file in the home that matches."""
        return {str(path): path.read_text() for path in sorted(Path().glob(pattern))}

    def held_lines(self):
        """Who holds each line that is in use."""
        import gpiod

        with gpiod.Chip(str(next(Path("/dev").glob("gpiochip*")))) as chip:
            return {line.offset: line.consumer for line in map(chip.get_line_info, range(LINES)) if line.used}

    def begin(self, steps, spin=True):
        if spin:
            self._spinner.send_signal(signal.SIGCONT)
        key = next(self._keys)
        self._scripts[key] = Script(steps)
        return key

    def finish(self, key):
        played = self._scripts.pop(key).finish()
        if not self._scripts:
            self._spinner.send_signal(signal.SIGSTOP)
        return played

    def spawn(self, command):
        process = Process(command)
        self._processes[process.child.pid] = process
        return process.child.pid

    def line(self, pid, timeout):
        return self._processes[pid].lines.get(timeout=timeout)

    def signal(self, pid, number):
        self._processes[pid].child.send_signal(number)

    def wait(self, pid, timeout):
        process = self._processes[pid]
        status = process.child.wait(timeout)
        process.reader.join()
        process.errors.seek(0)
        return status, [line for line in process.lines.queue if line is not None], process.errors.read()


def serve():
    while not (ports := list(Path("/dev").glob("vport*"))):
        time.sleep(0.01)
    agent, port = Agent(), os.open(ports[0], os.O_RDWR)
    with os.fdopen(port, "rb") as requests, os.fdopen(os.dup(port), "wb") as replies:
        reply = "ready"
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            method, arguments = pickle.load(requests)
            try:
                reply = getattr(agent, method)(*arguments)
            except Exception as error:
                reply = error


if __name__ == "__main__":
    serve()
