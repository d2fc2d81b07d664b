"""Start-up time, idle CPU and memory of the real command, with stand-ins for the pins and the I2C bus."""

import compileall
import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import slappad
from tests.bench.row import Row

ON_THE_PINS = '[pads]\nsource = "gpiod"\n'
PEER = "import gpiozero, luma.oled.device, serial, time; print(time.monotonic_ns())"


@contextmanager
def hub(settings, *arguments):
    with TemporaryDirectory() as folder:
        path = Path(folder, "settings.toml")
        path.write_text(f"{settings}\n[store]\nfolder = '{folder}'\n")
        command = [sys.executable, "-m", "tests.bench.stand_ins", *arguments, "--config", path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.terminate()


def line_with(process, word):
    return next(line for line in process.stdout if word in line)


def memory_mb(pid, kind="VmHWM"):
    line = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(kind))
    return int(line.split()[1]) * 1024 / 1e6


def _cpu_s(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _start_ms():
    """To the first frame, and until the hub itself says that it is ready for a slap."""
    began_ns, times = time.monotonic_ns(), {}
    with hub(ON_THE_PINS, "play", "--no-web") as process:
        while len(times) < 2:
            line = next(process.stdout)
            # Two threads print these, and one may land inside the other's line.
            if frame := re.search(r"frame (\d+)", line):
                times["frame"] = int(frame[1])
            if "The pads are ready" in line:
                times["ready"] = time.monotonic_ns()
    return [(times[what] - began_ns) / 1e6 for what in ("frame", "ready")]


def _peer_ms():
    began_ns = time.monotonic_ns()
    return (int(subprocess.check_output([sys.executable, "-c", PEER])) - began_ns) / 1e6


def _start_row(turns):
    # As pip did for the peer. A checkout may have no bytecode.
    compileall.compile_dir(Path(slappad.__file__).parent, quiet=1)
    frame, ours, peer = map(statistics.median, zip(*((*_start_ms(), _peer_ms()) for _ in range(turns)), strict=True))
    return Row(
        "Start to ready for a slap, without the web page",
        f"{ours:.0f} ms, {ours / peer:.1f}× as long; first frame at {frame:.0f} ms",
        f"importing gpiozero, luma.oled and serial: {peer:.0f} ms",
        "reported",
        None,
        {"slappad": ours, "imports alone": peer},
        "ms",
    )


def _idle_rows(seconds):
    with hub(ON_THE_PINS, "kiosk", "--port", "0") as process:
        line_with(process, "http")
        time.sleep(2)
        before = _cpu_s(process.pid)
        time.sleep(seconds)
        share, peak = (_cpu_s(process.pid) - before) / seconds, memory_mb(process.pid)
    return [
        Row("Idle CPU: a kiosk's attract screen, pages served", f"{share:.2%} of a core", "", "under 1%", share < 0.01),
        Row("Peak memory of that kiosk", f"{peak:.0f} MB", "", "under 80 MB", peak < 80),
    ]


def measure() -> list[Row]:
    return [_start_row(turns=45), *_idle_rows(seconds=30)]
